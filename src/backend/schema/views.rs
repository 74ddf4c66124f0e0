//! The views that reports read. Each reads tables alone, never another view, so that any one can be replaced.

pub mod as_adopted;
mod country;
pub mod published;
mod their_types;
mod unique_key;

use compact_str::format_compact;

use self::country::{CountryView, Part};
use self::unique_key::UniqueKey;
use crate::backend::tables::layout::{Layout, SOURCE_KEY};
use crate::backend::tables::{purged_rows, steward_tables};
use crate::db::{Dialect, Field, Name, SqlType, Table, literal, quote};
use crate::model::definition::{Feed, Kind};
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
            let cell = self.shown(format!("t.{}", quote(&field.name)), field.kind, Precision::Numbers);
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

    fn shown(&self, cell: String, kind: SqlType, precision: Precision) -> String {
        if kind == SqlType::Decimal && precision == Precision::Numbers { self.dialect.as_number(&cell) } else { cell }
    }
}
