//! The branches that one country's legacy, loaded, past and stand-in rows give to a feed's views.

use super::{Branch, Precision};
use crate::backend::tables::layout::Layout;
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::stand_ins::StandIn;
use crate::db::{Dialect, Record, SqlType, dialect, literal, quote};
use crate::model::definition::{Feed, IdColumn, Kind};
use crate::model::id::{DUMMY, Storage};
use crate::model::language;
use crate::model::place::{FIRST_MOMENT, LAST_MOMENT};
use crate::model::types::CountryCode;

/// Where the rows of a branch come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Legacy,
    Loaded,
    Past,
    StandIns,
}

/// One feed's rows in one country, which every branch calls `t`.
pub(super) struct CountryView<'a> {
    pub layout: &'a Layout,
    pub feed: &'a Feed,
    pub code: &'a CountryCode,
    pub versions: bool,
    pub precision: Precision,
}

/// A stored ID and its year, as expressions of type text.
pub(super) struct IdText {
    old_id: String,
    year: Option<String>,
}

impl IdText {
    /// `cell` gives a column's expression.
    pub fn new(layout: &Layout, column: usize, id: IdColumn, cell: impl Fn(usize) -> String) -> Self {
        let text = |column| format!("CAST({} AS text)", cell(column));
        let is_padded = matches!(layout.definition().domains[id.domain].storage, Storage::Padded(_));
        let old_id = if is_padded { dialect::without_zeros(&text(column)) } else { text(column) };
        Self { old_id, year: id.year.map(text) }
    }

    fn dated(&self, id: &str) -> String {
        self.year.as_ref().map_or(id.to_owned(), |year| format!("{year} || ':' || {id}"))
    }

    /// `prefix` gives the country and a colon.
    pub fn key(&self, prefix: &str) -> String {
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

pub fn from_where(table: &str, joins: &str, conditions: &[String]) -> String {
    let filter = if conditions.is_empty() { String::new() } else { format!(" WHERE {}", conditions.join(" AND ")) };
    format!(" FROM {table} t{joins}{filter}")
}

impl CountryView<'_> {
    fn cast(&self, expression: &str, kind: SqlType) -> String {
        self.layout.dialect.cast(expression, kind)
    }

    pub fn branch(&self, part: Part) -> Branch {
        let (layout, feed) = (self.layout, self.feed);
        let mut cells = vec![self.cast(&literal(self.code), SqlType::Text)];
        let mut joins = String::new();
        let is_joined = self.versions && part == Part::Legacy && feed.can_replace_legacy();
        for (column, declared) in feed.columns.iter().enumerate() {
            let value = match part {
                Part::Legacy | Part::Loaded | Part::Past if !is_joined => layout.dialect.column_of("t", &declared.name),
                _ => self.value(part, column),
            };
            cells.push(layout.shown(value, layout.stored_type(declared), self.precision));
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
                Part::Legacy if is_joined => {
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
    pub fn source(&self, part: Part, joins: &str) -> String {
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
    pub fn shown_legacy(&self, mut rows: String) -> (String, Vec<String>) {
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

    pub fn value(&self, part: Part, column: usize) -> String {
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
