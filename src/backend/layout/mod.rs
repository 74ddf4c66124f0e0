//! The tables and views that a definition and its countries call for.

pub mod adopted;
pub mod citus;
pub mod late_indexes;
pub mod own;
pub mod rights;
mod sync;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::format_compact;

pub use own::Own;
pub use sync::Sync;
pub use views::Precision;

use super::store::{Dialect, Field, Lookup, Name, SqlType, Table, quote};
use crate::config::{Config, OWN_SCHEMA};
use crate::model::definition::{Column, Definition, Feed, Kind};
use crate::model::id::Storage;
use crate::model::value::Text;
use adopted::Adoption;

pub const SOURCE_KEY: &str = "_source_key";

#[derive(Clone)]
pub struct Layout {
    pub dialect: Dialect,
    pub config: Arc<Config>,
    /// The countries that have tables.
    pub countries: Vec<Text>,
    /// By country, the languages of its texts in order of preference.
    pub languages: BTreeMap<Text, Vec<Text>>,
    /// By feed and country.
    pub adoptions: BTreeMap<(Text, Text), Adoption>,
}

/// A table with what is needed to create it.
pub struct TablePlan {
    pub table: Table,
    pub key: Vec<usize>,
    /// Each as it stands after `CREATE INDEX name ON table`.
    pub indexes: Vec<String>,
    /// It holds imported history, which loads never write.
    pub is_legacy: bool,
}

/// The cells of a row of a feed's holds.
pub mod hold {
    pub const COUNTRY: usize = 1;
    pub const CAUSE: usize = 3;
    pub const VALUE: usize = 4;
    pub const SUBJECT: usize = 5;
    pub const DETAIL: usize = 6;
    /// All causes in this country, on its first row alone.
    pub const CAUSES: usize = 7;
    pub const AMOUNT: usize = 8;
    pub const CURRENCY: usize = 9;
    pub const SINCE: usize = 10;
}

fn fields<const N: usize>(list: [(&str, SqlType); N]) -> impl Iterator<Item = Field> {
    list.map(|(name, kind)| Field::new(name, kind)).into_iter()
}

fn column_list(feed: &Feed, columns: &[usize]) -> String {
    format!("({})", columns.iter().map(|&column| quote(&feed.columns[column].name)).collect::<Vec<_>>().join(", "))
}

impl Layout {
    pub fn definition(&self) -> &Definition {
        &self.config.definition
    }

    pub fn own(&self, own: Own) -> Table {
        own.table(self.dialect)
    }

    /// The type of a column under warehouse IDs.
    pub fn stored_type(&self, column: &Column) -> SqlType {
        match self.definition().domain_of(column).map(|domain| domain.storage) {
            None => column.kind.into(),
            Some(Storage::Smallint) => SqlType::Smallint,
            Some(Storage::Integer) => SqlType::Integer,
            Some(Storage::Bigint) => SqlType::Bigint,
            Some(Storage::Text) => SqlType::Text,
            Some(Storage::Padded(_)) => SqlType::Padded,
        }
    }

    pub fn in_warehouse(&self, feed: &Feed, suffix: &str) -> Name {
        Name::new(&self.definition().schemas.warehouse, format_compact!("{}{suffix}", feed.name))
    }

    pub fn in_country(&self, feed: &Feed, country: &str, suffix: &str) -> Name {
        let schema = format_compact!("{}_{}", self.definition().schemas.warehouse, country.to_ascii_lowercase());
        Name { schema, name: format_compact!("{}{suffix}", feed.name) }
    }

    /// The source key comes first in every table of a feed, then the feed's columns.
    fn keyed(&self, name: Name, rest: impl Iterator<Item = Field>) -> Table {
        Table::new(self.dialect, name, fields([(SOURCE_KEY, SqlType::Code)]).chain(rest).collect())
    }

    fn source_fields(feed: &Feed) -> impl Iterator<Item = Field> {
        feed.columns.iter().map(|column| Field::new(column.name.clone(), column.kind.into()))
    }

    fn stored_fields(&self, feed: &Feed) -> impl Iterator<Item = Field> {
        feed.columns.iter().map(|column| Field::new(column.name.clone(), self.stored_type(column)))
    }

    fn placed_fields(&self, feed: &Feed) -> impl Iterator<Item = Field> {
        let source = |(column, _): (usize, _)| {
            Field::new(format_compact!("{}_source", feed.columns[column].name), SqlType::Text)
        };
        let flags = fields([("_deleted_fg", SqlType::Smallint), ("_valid_from", SqlType::Timestamp)]);
        self.stored_fields(feed).chain(feed.id_columns().map(source)).chain(flags)
    }

    pub fn ods(&self, feed: &Feed) -> Table {
        let own = fields([
            ("_dmr", SqlType::Timestamp),
            ("_deleted_fg", SqlType::Smallint),
            ("_dcr", SqlType::Timestamp),
            ("_deleted_on", SqlType::Timestamp),
            ("_delete_stamp", SqlType::Text),
            ("_update_hash", SqlType::Text),
            ("_run", SqlType::Bigint),
        ]);
        self.keyed(Name::new(&self.definition().schemas.ods, feed.name.clone()), Self::source_fields(feed).chain(own))
    }

    /// A master's earlier versions, under source IDs.
    pub fn ods_past(&self, feed: &Feed) -> Table {
        let name = Name::new(&self.definition().schemas.ods, format_compact!("{}_past", feed.name));
        let own = fields([("_dmr", SqlType::Timestamp), ("_deleted_fg", SqlType::Smallint)]);
        self.keyed(name, Self::source_fields(feed).chain(own))
    }

    /// A row per cause for which a source row is held, discarded or bridged in a country.
    pub fn holds(&self, feed: &Feed) -> Table {
        let code = |name| (name, SqlType::Code);
        let own = fields([
            code("country"),
            ("position", SqlType::Smallint),
            code("cause"),
            code("value"),
            code("subject"),
            code("detail"),
            code("causes"),
            code("amount"),
            code("currency"),
            code("since"),
        ]);
        self.keyed(Name::new(OWN_SCHEMA, format_compact!("holds_{}", feed.name)), own)
    }

    pub fn loaded(&self, feed: &Feed, country: &str) -> Table {
        let own = fields([("_replaced_on", SqlType::Timestamp), ("_run", SqlType::Bigint)]);
        self.keyed(self.in_country(feed, country, "_loaded"), self.placed_fields(feed).chain(own))
    }

    /// A master's earlier versions, under one country's IDs.
    pub fn past(&self, feed: &Feed, country: &str) -> Table {
        let own = fields([("_valid_to", SqlType::Timestamp)]);
        self.keyed(self.in_country(feed, country, "_past"), self.placed_fields(feed).chain(own))
    }

    /// Imported history.
    pub fn legacy(&self, feed: &Feed, country: &str) -> Table {
        self.keyed(self.in_country(feed, country, "_legacy"), self.stored_fields(feed))
    }

    pub fn adoption(&self, feed: &Feed, country: &str) -> Option<&Adoption> {
        self.adoptions.get(&(feed.name.clone(), country.into()))
    }

    /// A country's legacy rows, imported or adopted, as they stand after FROM; an alias must follow.
    pub fn legacy_rows(&self, feed: &Feed, country: &str) -> String {
        match self.adoption(feed, country).filter(|adoption| adoption.in_reach) {
            Some(adoption) => format!("({})", adoption.select(self, feed)),
            None => self.legacy(feed, country).sql,
        }
    }

    /// The ODS's tables that hold source IDs of this feed.
    pub fn source_tables(&self, feed: &Feed) -> Vec<Table> {
        [self.ods(feed)].into_iter().chain((feed.kind == Kind::Master).then(|| self.ods_past(feed))).collect()
    }

    /// The tables whose rows cannot be computed again, each with whether it holds legacy rows.
    pub fn irreplaceable(&self, feed: &Feed) -> Vec<(Table, bool)> {
        let imported = self.countries.iter().filter(|country| self.adoption(feed, country).is_none());
        let legacy = imported.map(|country| (self.legacy(feed, country), true));
        self.source_tables(feed).into_iter().map(|table| (table, false)).chain(legacy).collect()
    }

    /// The tables that placing fills.
    pub fn computed(&self, feed: &Feed) -> Vec<TablePlan> {
        let irreplaceable = self.irreplaceable(feed);
        self.tables(feed)
            .into_iter()
            .filter(|plan| irreplaceable.iter().all(|(table, _)| *table != plan.table))
            .collect()
    }

    /// The indexed expression that finds rows by an ID. A key of one column is the source key itself.
    pub fn id_probe(feed: &Feed, column: usize) -> (String, SqlType) {
        if feed.key == [column] {
            (SOURCE_KEY.into(), SqlType::Code)
        } else {
            (quote(&feed.columns[column].name), SqlType::Text)
        }
    }

    /// Finds ODS rows by some of the feed's columns.
    pub fn ods_by(&self, feed: &Feed, columns: &[usize]) -> Lookup {
        self.ods(feed).by(&columns.iter().map(|column| column + 1).collect::<Vec<_>>())
    }

    /// What placing again must be able to find in the ODS without a scan.
    fn source_indexes(feed: &Feed) -> Vec<String> {
        let mut lists: Vec<Vec<usize>> = Vec::new();
        lists.extend(feed.parent().map(|(_, on)| on.to_vec()));
        lists.extend(feed.language().map(|_| feed.warehouse_key()));
        for (column, _) in feed.id_columns() {
            if feed.key != [column] && !lists.iter().any(|list| list[0] == column) {
                lists.push(vec![column]);
            }
        }
        if let Some(column) = feed.routing_column().filter(|column| !lists.iter().any(|list| list[0] == *column)) {
            lists.push(vec![column]);
        }
        lists.iter().map(|list| column_list(feed, list)).collect()
    }

    pub fn tables(&self, feed: &Feed) -> Vec<TablePlan> {
        let plan = |table: Table, second_key: Option<&str>, indexes: Vec<String>| {
            let second = second_key.and_then(|name| table.fields.iter().position(|field| field.name == name));
            TablePlan { table, key: [0].into_iter().chain(second).collect(), indexes, is_legacy: false }
        };
        let is_master = feed.kind == Kind::Master;
        let by_key = column_list(feed, &feed.warehouse_key());
        let by_cause = format!("(cause, value, country, {SOURCE_KEY})");
        let mut plans = vec![
            plan(self.ods(feed), None, Self::source_indexes(feed)),
            TablePlan { table: self.holds(feed), key: vec![0, 1, 2], indexes: vec![by_cause], is_legacy: false },
        ];
        plans.extend(is_master.then(|| plan(self.ods_past(feed), Some("_dmr"), Self::source_indexes(feed))));
        for country in &self.countries {
            // Reports look masters and texts up by key; the views look for the facts that replace legacy ones.
            let by_key_where_needed = match feed.kind {
                Kind::Fact if feed.replaces_legacy => vec![format!("{by_key} WHERE _replaced_on IS NOT NULL")],
                Kind::Fact => Vec::new(),
                _ => vec![by_key.clone()],
            };
            plans.push(plan(self.loaded(feed, country), None, by_key_where_needed));
            plans.extend(is_master.then(|| plan(self.past(feed, country), Some("_valid_from"), vec![by_key.clone()])));
            if self.adoption(feed, country).is_none() {
                plans.push(TablePlan {
                    is_legacy: true,
                    ..plan(self.legacy(feed, country), None, vec![by_key.clone()])
                });
            }
        }
        plans
    }
}
