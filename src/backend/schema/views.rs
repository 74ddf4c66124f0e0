//! The views that reports read. Each reads tables alone, never another view, so that any one can be replaced.

pub mod as_adopted;
pub mod published;
mod their_types;
mod unique_key;

use compact_str::format_compact;

use self::unique_key::UniqueKey;
use crate::backend::tables::layout::{Layout, SOURCE_KEY};
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::stand_ins::StandIn;
use crate::backend::tables::{purged_rows, steward_tables};
use crate::db::{Dialect, Field, Name, Record, SqlType, Table, dialect, literal, quote};
use crate::model::definition::{Feed, IdColumn, Kind};
use crate::model::id::{DUMMY, Storage};
use crate::model::language;
use crate::model::place::{FIRST_MOMENT, LAST_MOMENT};
use crate::model::steward::StewardTable;
use crate::model::types::CountryCode;

/// Whether SQLite's decimals come as stored, or as numbers that compare and sum in floating point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    Numbers,
}

pub struct View {
    pub name: Name,
    pub fields: Vec<Field>,
    /// For a country's view or a sharded one, the union view, whose order of columns it shares.
    pub part_of: Option<Name>,
    /// One group per country, since SQLite allows a compound 500 terms.
    groups: Vec<Vec<Branch>>,
    /// Citus can run the whole of it shard by shard.
    on_workers: bool,
    unique_key: Option<UniqueKey>,
}

/// An expression per field, and what follows FROM.
struct Branch {
    cells: Vec<String>,
    from: String,
}

impl View {
    /// Its query, with the fields at these positions.
    pub fn select(&self, dialect: Dialect, order: &[usize]) -> String {
        let union = self.union(dialect, order);
        match &self.unique_key {
            Some(key) => key.declared_over(&union, order.iter().map(|&at| &self.fields[at])),
            None => union,
        }
    }

    fn union(&self, dialect: Dialect, order: &[usize]) -> String {
        let names: Vec<_> = self.fields.iter().map(|field| quote(&field.name)).collect();
        // Only a union's first branch names the columns. SQLite parses every view whenever it opens the file.
        let chain = |branches: &mut dyn Iterator<Item = &Branch>| {
            let mut text = String::new();
            for (position, branch) in branches.enumerate() {
                text += if position == 0 { "SELECT " } else { "\nUNION ALL SELECT " };
                if self.on_workers {
                    // Citus sends filters and sums to the workers only through a union with the distribution column.
                    text.extend(["t.", SOURCE_KEY, ", "]);
                }
                for (column, &at) in order.iter().enumerate() {
                    text.extend([if column == 0 { "" } else { ", " }, &branch.cells[at]]);
                    if position == 0 {
                        text.extend([" AS ", &names[at]]);
                    }
                }
                text += branch.from.as_str();
            }
            text
        };
        match self.groups.as_slice() {
            [] => {
                let cells = self.fields.iter().map(|field| dialect.cast("NULL", field.kind)).collect();
                chain(&mut std::iter::once(&Branch { cells, from: " WHERE 1 = 0".into() }))
            }
            groups if self.on_workers => {
                let shown: Vec<_> = order.iter().map(|&at| names[at].as_str()).collect();
                format!("SELECT {} FROM ({}) on_workers", shown.join(", "), chain(&mut groups.iter().flatten()))
            }
            groups if groups.iter().map(Vec::len).sum::<usize>() <= 500 => chain(&mut groups.iter().flatten()),
            groups => groups
                .iter()
                .map(|group| format!("SELECT * FROM ({}) country", chain(&mut group.iter())))
                .collect::<Vec<_>>()
                .join("\nUNION ALL "),
        }
    }

    /// The positions of its fields: first those that an earlier object had, in that one's order.
    pub fn order_after(&self, present: &[Field]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.fields.len()).collect();
        order.sort_by_key(|&field| {
            present.iter().position(|known| known.name == self.fields[field].name).unwrap_or(usize::MAX)
        });
        order
    }

    pub fn query(&self, dialect: Dialect) -> String {
        self.select(dialect, &(0..self.fields.len()).collect::<Vec<_>>())
    }
}

/// Where the rows of a branch come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Legacy,
    Loaded,
    Past,
    StandIns,
}

/// One feed's rows in one country, which every branch calls `t`.
struct CountryView<'a> {
    layout: &'a Layout,
    feed: &'a Feed,
    code: &'a CountryCode,
    versions: bool,
    precision: Precision,
}

impl Layout {
    pub fn views(&self, feed: &Feed) -> Vec<View> {
        let mut views = vec![
            self.union_view(feed, None, false, Precision::Numbers),
            self.held_view(feed),
            self.ods_view(feed),
            self.ods_by_country_view(feed),
        ];
        if feed.kind == Kind::Master {
            views.push(self.union_view(feed, None, true, Precision::Numbers));
        }
        if self.definition().citus && feed.large && feed.kind == Kind::Fact {
            views.push(self.sharded_view(feed));
        }
        for country in &self.countries {
            views.push(self.union_view(feed, Some(country), false, Precision::Numbers));
            if self.adoption(feed, country).is_some() {
                let fields: Vec<_> = self.stored_fields(feed).collect();
                let cells = fields.iter().map(|field| format!("t.{}", quote(&field.name))).collect();
                let branch = Branch { cells, from: format!(" FROM {} t", self.legacy_rows(feed, country)) };
                views.push(View {
                    name: self.legacy(feed, country).name,
                    fields,
                    part_of: None,
                    groups: vec![vec![branch]],
                    on_workers: false,
                    unique_key: None,
                });
            }
        }
        views
    }

    /// Legacy and loaded rows together, of one country or of all.
    pub fn union_view(&self, feed: &Feed, only: Option<&CountryCode>, versions: bool, precision: Precision) -> View {
        let mut fields = vec![Field::new("country_code", SqlType::Text)];
        fields.extend(self.stored_fields(feed));
        for (column, _) in feed.id_columns() {
            let derived = |suffix| Field::new(format_compact!("{}{suffix}", feed.columns[column].name), SqlType::Text);
            fields.extend(["_source", "_global", "_key"].map(derived));
            fields.extend(feed.columns[column].is_coded().then(|| derived("_code")));
        }
        fields.push(Field::new("_deleted_fg", SqlType::Smallint));
        let mut parts = self.current_parts(feed);
        if feed.kind == Kind::Master {
            fields.push(Field::new("_inferred", SqlType::Smallint));
        }
        if versions {
            fields.extend(["_valid_from", "_valid_to"].map(|name| Field::new(name, SqlType::Timestamp)));
            parts.push(Part::Past);
        }
        let countries = self.countries.iter().filter(|country| only.is_none_or(|only| only == *country));
        let group = |code: &CountryCode| {
            parts
                .iter()
                .map(|part| CountryView { layout: self, feed, code, versions, precision }.branch(*part))
                .collect()
        };
        let name = match only {
            Some(country) => self.in_country(feed, country, ""),
            None => self.in_warehouse(feed, if versions { "_versions" } else { "" }),
        };
        View {
            name,
            groups: countries.map(group).collect(),
            on_workers: false,
            unique_key: UniqueKey::of(self, feed).filter(|_| precision == Precision::Numbers),
            fields,
            part_of: only.map(|_| self.in_warehouse(feed, "")),
        }
    }

    fn current_parts(&self, feed: &Feed) -> Vec<Part> {
        let mut parts = vec![Part::Legacy, Part::Loaded];
        if feed.kind == Kind::Master && self.definition().references_to(feed.index).next().is_some() {
            parts.push(Part::StandIns);
        }
        parts
    }

    /// A feed's name may be too long for the longest endings. PostgreSQL then cuts the name in every statement.
    fn as_the_database_keeps(&self, mut name: Name) -> Name {
        if self.dialect == Dialect::Postgres {
            name.name.truncate(63);
        }
        name
    }

    /// The union view in the form that Citus filters and sums on the workers. It then refuses any join to it, so the
    /// union view itself cannot have this form.
    fn sharded_view(&self, feed: &Feed) -> View {
        let is_ours = |country: &CountryCode| self.adoption(feed, country).is_none();
        let on_workers = !self.countries.is_empty() && self.countries.iter().all(is_ours);
        let union = self.union_view(feed, None, false, Precision::Numbers);
        View { name: self.in_warehouse(feed, "_sharded"), part_of: Some(union.name.clone()), on_workers, ..union }
    }

    pub fn ods_view(&self, feed: &Feed) -> View {
        let Table { name, fields, .. } = self.ods(feed);
        let branch = Branch { cells: fields.iter().map(purged_rows::ods_cell).collect(), from: self.ods_source(feed) };
        View { name, fields, part_of: None, groups: vec![vec![branch]], on_workers: false, unique_key: None }
    }

    /// Each source row that is not deleted, once for each country in which it is placed or held, or else without one.
    fn ods_by_country_view(&self, feed: &Feed) -> View {
        let text = |expression: &str| self.dialect.cast(expression, SqlType::Text);
        let mut routes = vec![format!(
            "SELECT {SOURCE_KEY}, {} AS country_code FROM {} WHERE causes <> ''",
            text("NULLIF(country, '')"),
            self.holds(feed).sql
        )];
        for country in &self.countries {
            // A master that has moved to another country stays behind as a deleted one.
            let (code, loaded) = (text(&literal(country)), self.loaded(feed, country).sql);
            routes.push(format!("SELECT {SOURCE_KEY}, {code} FROM {loaded} WHERE _deleted_fg = 0"));
        }
        let Table { name, fields, .. } = self.ods(feed);
        let cells = ["r.country_code".to_owned()].into_iter().chain(fields.iter().map(purged_rows::ods_cell)).collect();
        let from = format!(
            "{} LEFT JOIN ({}) r ON r.{SOURCE_KEY} = c.{SOURCE_KEY} WHERE c._deleted_fg = 0",
            self.ods_source(feed),
            routes.join("\nUNION ALL ")
        );
        View {
            name: self.as_the_database_keeps(Name::new(&name.schema, format_compact!("{}_by_country", name.name))),
            fields: [vec![Field::new("country_code", SqlType::Text)], fields].concat(),
            part_of: None,
            groups: vec![vec![Branch { cells, from }]],
            on_workers: false,
            unique_key: None,
        }
    }

    fn held_view(&self, feed: &Feed) -> View {
        let cast = |expression: &str, kind| self.dialect.cast(expression, kind);
        let mut columns =
            vec![(Field::new("country_code", SqlType::Text), cast("NULLIF(h.country, '')", SqlType::Text))];
        columns.extend(Self::source_fields(feed).map(|field| {
            let cell = self.shown(&format!("t.{}", quote(&field.name)), field.kind, Precision::Numbers);
            (field, cell)
        }));
        columns.push((Field::new("_causes", SqlType::Text), cast("h.causes", SqlType::Text)));
        columns.push((Field::new("_since", SqlType::Timestamp), cast("h.since", SqlType::Timestamp)));
        let (holds, ods) = (self.holds(feed).sql, self.ods_rows(feed));
        let from = format!(" FROM {holds} h JOIN {ods} t ON t.{SOURCE_KEY} = h.{SOURCE_KEY} WHERE h.causes <> ''");
        let (fields, cells) = columns.into_iter().unzip();
        View {
            name: self.in_warehouse(feed, "_held"),
            fields,
            part_of: None,
            groups: vec![vec![Branch { cells, from }]],
            on_workers: false,
            unique_key: None,
        }
    }

    pub fn reference_view(&self, table: StewardTable) -> View {
        let kind = |column: &str| match column {
            "valid_from" | "valid_to" => SqlType::Date,
            "year" | "from_year" | "to_year" => SqlType::Integer,
            _ => SqlType::Text,
        };
        let fields: Vec<_> = table.columns().iter().map(|column| Field::new(*column, kind(column))).collect();
        let cells = fields
            .iter()
            .map(|field| self.dialect.cast(&format!("NULLIF({}, '')", quote(&field.name)), field.kind))
            .collect();
        // PostgreSQL would let a DELETE through a view of one table; OFFSET keeps this one read-only.
        let barrier = if self.dialect == Dialect::Postgres { " OFFSET 0" } else { "" };
        let from = format!(" FROM {}{barrier}", steward_tables::table(self.dialect, table).sql);
        View {
            name: Name::new(&self.definition().schemas.reference, table.into_str()),
            fields,
            part_of: None,
            groups: vec![vec![Branch { cells, from }]],
            on_workers: false,
            unique_key: None,
        }
    }

    fn shown(&self, cell: &str, kind: SqlType, precision: Precision) -> String {
        if kind == SqlType::Decimal && precision == Precision::Numbers {
            self.dialect.as_number(cell)
        } else {
            cell.to_owned()
        }
    }
}

/// A stored ID and its year, as expressions of type text.
struct IdText {
    old_id: String,
    year: Option<String>,
}

impl IdText {
    /// `cell` gives a column's expression.
    fn new(layout: &Layout, column: usize, id: IdColumn, cell: impl Fn(usize) -> String) -> Self {
        let text = |column| format!("CAST({} AS text)", cell(column));
        let is_padded = matches!(layout.definition().domains[id.domain].storage, Storage::Padded(_));
        let old_id = if is_padded { dialect::without_zeros(&text(column)) } else { text(column) };
        Self { old_id, year: id.year.map(text) }
    }

    fn dated(&self, id: &str) -> String {
        self.year.as_ref().map_or(id.to_owned(), |year| format!("{year} || ':' || {id}"))
    }

    /// `prefix` gives the country and a colon.
    fn key(&self, prefix: &str) -> String {
        format!("{prefix} || {}", self.dated(&self.old_id))
    }
}

/// That two rows have one key. An ID in a key is never empty; other parts may be.
fn same_key(feed: &Feed, alias: &str, theirs: &[String]) -> String {
    let part = |(column, theirs): (usize, &String)| {
        let ours = format!("{alias}.{}", quote(&feed.columns[column].name));
        match feed.columns[column].id {
            Some(_) => format!("{ours} = {theirs}"),
            None => format!("({ours} = {theirs} OR ({ours} IS NULL AND {theirs} IS NULL))"),
        }
    };
    feed.warehouse_key().into_iter().zip(theirs).map(part).collect::<Vec<_>>().join(" AND ")
}

fn cells_of(feed: &Feed, alias: &str, columns: &[usize]) -> Vec<String> {
    columns.iter().map(|&column| format!("{alias}.{}", quote(&feed.columns[column].name))).collect()
}

fn from_where(table: &str, joins: &str, conditions: &[String]) -> String {
    let filter = if conditions.is_empty() { String::new() } else { format!(" WHERE {}", conditions.join(" AND ")) };
    format!(" FROM {table} t{joins}{filter}")
}

impl CountryView<'_> {
    fn cast(&self, expression: &str, kind: SqlType) -> String {
        self.layout.dialect.cast(expression, kind)
    }

    fn branch(&self, part: Part) -> Branch {
        let (layout, feed) = (self.layout, self.feed);
        let mut cells = vec![self.cast(&literal(self.code), SqlType::Text)];
        let mut joins = String::new();
        for column in 0..feed.columns.len() {
            let kind = layout.stored_type(&feed.columns[column]);
            cells.push(layout.shown(&self.value(part, column), kind, self.precision));
        }
        for (column, id) in feed.id_columns() {
            cells.extend(self.derived(part, column, id, &mut joins).map(|cell| self.cast(&cell, SqlType::Text)));
            cells.extend(id.partner.map(|_| self.partners_code(part, column)));
        }
        let placed = matches!(part, Part::Loaded | Part::Past);
        cells.push(if placed { "t._deleted_fg".into() } else { self.cast("0", SqlType::Smallint) });
        if feed.kind == Kind::Master {
            let inferred = if part == Part::StandIns { "CASE WHEN t.source_id = '' THEN 0 ELSE 1 END" } else { "0" };
            cells.push(self.cast(inferred, SqlType::Smallint));
        }
        let key = cells_of(feed, "t", &feed.warehouse_key());
        if self.versions {
            let [first, last] =
                [FIRST_MOMENT, LAST_MOMENT].map(|moment| self.cast(&literal(moment), SqlType::Timestamp));
            cells.push(if placed { "t._valid_from".into() } else { first });
            cells.push(match part {
                Part::Past => "t._valid_to".into(),
                Part::Legacy if feed.can_replace_legacy() => {
                    joins += &format!(" LEFT JOIN {} ON {}", self.successors(feed), Self::succeeds(feed, &key));
                    format!("COALESCE(l._replaced_on, {last})")
                }
                _ => last,
            });
            if layout.dialect == Dialect::Sqlite && self.precision == Precision::Numbers {
                // SQLite compares text, in which a fact's date would come before its own midnight.
                for cell in cells.iter_mut().rev().take(2) {
                    *cell = format!(
                        "CASE WHEN substr({cell}, 11) = ' 00:00:00' THEN substr({cell}, 1, 10) ELSE {cell} END"
                    );
                }
            }
        }
        Branch { cells, from: self.source(part, &joins) }
    }

    /// FROM and WHERE for the rows of a part that the views show.
    fn source(&self, part: Part, joins: &str) -> String {
        let (layout, feed) = (self.layout, self.feed);
        let (table, conditions) = match part {
            Part::Legacy if self.versions => (layout.legacy_rows(feed, self.code), Vec::new()),
            Part::Legacy => self.shown_legacy(layout.legacy_rows(feed, self.code)),
            Part::Loaded => (
                layout.loaded(feed, self.code).sql,
                feed.replaces_legacy.then(|| "t._deleted_fg = 0".to_owned()).into_iter().collect(),
            ),
            Part::Past => (layout.past(feed, self.code).sql, Vec::new()),
            Part::StandIns => (StandIn::table(layout.dialect).sql, self.stand_in_conditions()),
        };
        from_where(&table, joins, &conditions)
    }

    /// What to read in place of these legacy rows, and the conditions under which one of them is shown.
    fn shown_legacy(&self, mut rows: String) -> (String, Vec<String>) {
        let feed = self.feed;
        let mut conditions: Vec<_> = self.replaced(feed, "t").iter().map(|test| format!("NOT {test}")).collect();
        // Showing a text in two languages would double every fact that is joined to it.
        if let Some((rank, others_rank)) = self.language_rank("t").zip(self.language_rank("b")) {
            let key = cells_of(feed, "t", &feed.warehouse_key());
            if self.layout.adoption(feed, self.code).is_none() {
                let same = same_key(feed, "b", &key);
                conditions
                    .push(format!("NOT EXISTS (SELECT 1 FROM {rows} b WHERE {same} AND ({others_rank}) < ({rank}))"));
            } else {
                // Their table may lack an index, so it is sorted once, and not searched for each of its rows.
                let by_key = if key.is_empty() { String::new() } else { format!("PARTITION BY {} ", key.join(", ")) };
                rows = format!("(SELECT t.*, RANK() OVER ({by_key}ORDER BY {rank}) AS _rank FROM {rows} t)");
                let ids: Vec<_> =
                    feed.warehouse_key().into_iter().filter(|&at| feed.columns[at].id.is_some()).collect();
                let lacks_id: String = cells_of(feed, "t", &ids).iter().map(|id| format!(" OR {id} IS NULL")).collect();
                conditions.push(format!("(t._rank = 1{lacks_id})"));
            }
        }
        (rows, conditions)
    }

    fn value(&self, part: Part, column: usize) -> String {
        let kind = self.layout.stored_type(&self.feed.columns[column]);
        match part {
            // The CASE keeps the planner from casting another feed's IDs before it has filtered them out.
            Part::StandIns if self.feed.key == [column] => {
                self.cast(&format!("CASE WHEN t.feed = {} THEN t.id END", literal(&self.feed.name)), kind)
            }
            Part::StandIns => self.cast("NULL", kind),
            _ => format!("t.{}", quote(&self.feed.columns[column].name)),
        }
    }

    fn partners_code(&self, part: Part, column: usize) -> String {
        let code = format!("t.{}", quote(&format!("{}_code", self.feed.columns[column].name)));
        self.cast(if matches!(part, Part::Loaded | Part::Past) { &code } else { "NULL" }, SqlType::Text)
    }

    /// An ID column's `_source`, `_global` and `_key`.
    fn derived(&self, part: Part, column: usize, id: IdColumn, joins: &mut String) -> [String; 3] {
        let domain = &self.layout.definition().domains[id.domain];
        let text = IdText::new(self.layout, column, id, |column| self.value(part, column));
        let (old_id, dated) = (&text.old_id, |id: &str| text.dated(id));
        let key = text.key(&literal(&format!("{}:", self.code)));
        let source = match part {
            Part::Loaded | Part::Past => format!("t.{}", quote(&format!("{}_source", self.feed.columns[column].name))),
            Part::StandIns if self.feed.key == [column] => "NULLIF(t.source_id, '')".into(),
            Part::StandIns | Part::Legacy => "NULL".into(),
        };
        let global = match part {
            Part::Loaded | Part::Past => dated(&source),
            Part::StandIns => format!("COALESCE({source}, {key})"),
            Part::Legacy if !domain.renumbered => dated(old_id),
            Part::Legacy => {
                let (mappings, m) =
                    (format!("{} m{column}", StoredMapping::table(self.layout.dialect).sql), format!("m{column}"));
                let mapped = format!(
                    "{m}.old_id = {old_id} AND {m}.domain = {} AND {m}.country = {} AND {m}.year = {} AND {m}.role <> 'rekey'",
                    literal(&domain.name),
                    literal(self.code),
                    text.year.as_deref().unwrap_or("''"),
                );
                // Each is the form that the database leaves out of a query that does not ask for the column.
                let new_id = match self.layout.dialect {
                    Dialect::Sqlite => format!("(SELECT {m}.new_id FROM {mappings} WHERE {mapped})"),
                    Dialect::Postgres => {
                        *joins += &format!(" LEFT JOIN {mappings} ON {mapped}");
                        format!("{m}.new_id")
                    }
                };
                format!("COALESCE({}, {key})", dated(&new_id))
            }
        };
        [source, global, key]
    }

    fn successors(&self, feed: &Feed) -> String {
        let loaded = self.layout.loaded(feed, self.code).sql;
        if !self.layout.definition().citus {
            return format!("{loaded} l");
        }
        // Citus joins distributed tables only on their source keys. OFFSET has it gather these rows first instead.
        let key = cells_of(feed, "l", &feed.warehouse_key()).join(", ");
        format!("(SELECT {key}, l._replaced_on FROM {loaded} l WHERE l._replaced_on IS NOT NULL OFFSET 0) l")
    }

    fn succeeds(feed: &Feed, key: &[String]) -> String {
        format!("l._replaced_on IS NOT NULL AND {}", same_key(feed, "l", key))
    }

    fn replaced_by_key(&self, feed: &Feed, key: &[String]) -> Option<String> {
        feed.can_replace_legacy()
            .then(|| format!("EXISTS (SELECT 1 FROM {} WHERE {})", self.successors(feed), Self::succeeds(feed, key)))
    }

    /// The tests, any of which says that a loaded row has taken the place of the legacy row `alias`, or of its header.
    fn replaced(&self, feed: &Feed, alias: &str) -> Vec<String> {
        let own = self.replaced_by_key(feed, &cells_of(feed, alias, &feed.warehouse_key()));
        own.into_iter().chain(self.header_replaced(feed, alias)).collect()
    }

    /// Two expressions by which the legacy text `alias` sorts before those in a language that the country likes less.
    fn language_rank(&self, alias: &str) -> Option<String> {
        let language = quote(&self.feed.columns[self.feed.language()?].name);
        let preferred = self.layout.languages.get(self.code)?;
        let mut ranks = String::new();
        for (rank, code) in preferred.iter().enumerate() {
            for spelling in language::spellings_of(code) {
                ranks += &format!(" WHEN {} THEN {rank}", literal(&spelling));
            }
        }
        let code = format!("CAST({alias}.{language} AS text)");
        let by_code = self.layout.dialect.by_bytes(&format!("COALESCE({code}, '')"));
        Some(format!("CASE {code}{ranks} ELSE {} END, {by_code}", preferred.len()))
    }

    fn header_replaced(&self, item: &Feed, alias: &str) -> Vec<String> {
        let Some((parent, on)) = item.parent() else { return Vec::new() };
        let (parent, key, header) =
            (&self.layout.definition().feeds[parent], cells_of(item, alias, on), format!("{alias}p"));
        let mut tests: Vec<_> = self.replaced_by_key(parent, &key).into_iter().collect();
        let further_up = self.header_replaced(parent, &header);
        if !further_up.is_empty() {
            let (headers, same) = (self.layout.legacy_rows(parent, self.code), same_key(parent, &header, &key));
            let replaced = format!("FROM {headers} {header} WHERE ({})", further_up.join(" OR "));
            tests.push(match self.layout.definition().citus {
                true => {
                    let key = cells_of(parent, &header, &parent.warehouse_key()).join(", ");
                    format!("EXISTS (SELECT 1 FROM (SELECT {key} {replaced} OFFSET 0) {header} WHERE {same})")
                }
                false => format!("EXISTS (SELECT 1 {replaced} AND {same})"),
            });
        }
        tests
    }

    /// A legacy master -1 serves as the dummy.
    fn stand_in_conditions(&self) -> Vec<String> {
        let legacy = self.layout.legacy_rows(self.feed, self.code);
        let Some(key) = self.feed.key.first().map(|&column| &self.feed.columns[column]) else { return Vec::new() };
        let dummy = self.cast(&literal(DUMMY), self.layout.stored_type(key));
        let as_dummy = format!("SELECT 1 FROM {legacy} g WHERE g.{} = {dummy}", quote(&key.name));
        vec![
            format!("t.feed = {} AND t.country = {}", literal(&self.feed.name), literal(self.code)),
            // The first form keeps PostgreSQL from running a report in parallel, and Citus refuses the second.
            if self.layout.definition().citus || self.layout.dialect == Dialect::Sqlite {
                format!("(t.source_id <> '' OR NOT EXISTS ({as_dummy}))")
            } else {
                format!("NOT EXISTS ({as_dummy} AND t.source_id = '')")
            },
        ]
    }
}
