//! The tables that a definition and its countries call for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use compact_str::format_compact;

use super::adoptions::Adoption;
use super::holds;
use crate::config::Config;
use crate::db::{Arrangement, Dialect, Field, Name, Probe, SqlType, Table, quote};
use crate::error::{Error, Result};
use crate::model::definition::{Column, Definition, Feed, Kind, Mode, OWN_SCHEMA};
use crate::model::id::Storage;
use crate::model::types::{CountryCode, FeedName};
use crate::model::typing::System;
use crate::model::value::Text;
use crate::model::words::{did_you_mean, quoted};

pub const SOURCE_KEY: &str = "_source_key";

#[derive(Clone)]
pub struct Layout {
    pub dialect: Dialect,
    pub config: Arc<Config>,
    /// The countries that have tables.
    pub countries: Vec<CountryCode>,
    /// By country, the languages of its texts in order of preference.
    pub languages: BTreeMap<CountryCode, Vec<Text>>,
    /// By feed and country.
    pub adoptions: BTreeMap<(FeedName, CountryCode), Adoption>,
    /// The feeds that have been purged, each with its last purged run.
    pub purged: BTreeMap<FeedName, i64>,
    /// The feeds that have mends.
    pub mended: BTreeSet<FeedName>,
}

/// A table with what is needed to create it.
pub struct TablePlan {
    pub table: Table,
    pub key: Vec<&'static str>,
    /// Each as it stands after `CREATE INDEX name ON table`.
    pub indexes: Vec<String>,
    /// It holds imported history, which loads never write.
    pub is_legacy: bool,
    pub arrangement: Arrangement,
}

/// A table whose rows cannot be computed again.
pub struct Irreplaceable {
    pub table: Table,
    /// Whose IDs it holds.
    pub system: System,
}

/// Where a feed's own columns stand in a row of any of its tables but the holds: right after the source key.
pub fn value_cells(feed: &Feed) -> std::ops::RangeInclusive<usize> {
    1..=feed.columns.len()
}

/// The indexed expression that finds rows by an ID. A key of one column is the source key itself.
pub fn id_probe(feed: &Feed, column: usize) -> Probe {
    if feed.key == [column] {
        (SOURCE_KEY.into(), SqlType::Code)
    } else {
        (quote(&feed.columns[column].name), SqlType::Text)
    }
}

/// The fiscal year of the ID in `column`. `prefix` is the table's alias with its point.
pub fn year_expression(feed: &Feed, column: usize, prefix: &str) -> String {
    let year = feed.columns[column].id.and_then(|id| id.year);
    year.map_or("''".into(), |year| format!("{prefix}{}", quote(&feed.columns[year].name)))
}

fn fields<const N: usize>(list: [(&str, SqlType); N]) -> impl Iterator<Item = Field> {
    list.map(|(name, kind)| Field::new(name, kind)).into_iter()
}

fn column_list(feed: &Feed, columns: &[usize]) -> String {
    format!("({})", columns.iter().map(|&column| quote(&feed.columns[column].name)).collect::<Vec<_>>().join(", "))
}

impl Layout {
    /// What follows the values in a row of [`Self::loaded`].
    pub const LOADED_ENDING: [(&str, SqlType); 4] = [
        ("_deleted_fg", SqlType::Smallint),
        ("_valid_from", SqlType::Timestamp),
        ("_replaced_on", SqlType::Timestamp),
        ("_run", SqlType::Bigint),
    ];
    /// The same for [`Self::past`].
    pub const PAST_ENDING: [(&str, SqlType); 3] =
        [("_deleted_fg", SqlType::Smallint), ("_valid_from", SqlType::Timestamp), ("_valid_to", SqlType::Timestamp)];

    pub fn definition(&self) -> &Definition {
        &self.config.definition
    }

    pub fn feed(&self, name: &str) -> Result<&Feed> {
        self.definition().feed(name).ok_or_else(|| {
            let names = self.definition().feeds.iter().map(|feed| feed.name.as_str());
            let hint = did_you_mean(name, names, "`keybridge feed add FILE` adds one");
            Error::usage(format!("there is no feed {}", quoted(name))).hint(hint)
        })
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

    pub fn in_country(&self, feed: &Feed, country: &CountryCode, suffix: &str) -> Name {
        let schema = format_compact!("{}_{}", self.definition().schemas.warehouse, country.to_ascii_lowercase());
        Name { schema, name: format_compact!("{}{suffix}", feed.name) }
    }

    /// Whether a name in a country's schema is that of a feed's loaded, past or legacy rows.
    pub fn is_country_table(&self, name: &str) -> bool {
        name.rsplit_once('_').is_some_and(|(feed, suffix)| {
            matches!(suffix, "loaded" | "past" | "legacy") && self.definition().feed(feed).is_some()
        })
    }

    /// The source key comes first in every table of a feed, then the feed's columns.
    fn keyed(&self, name: Name, rest: impl Iterator<Item = Field>) -> Table {
        Table::new(self.dialect, name, fields([(SOURCE_KEY, SqlType::Code)]).chain(rest).collect())
    }

    pub fn source_fields(feed: &Feed) -> impl Iterator<Item = Field> {
        feed.columns.iter().map(|column| Field::new(column.name.clone(), column.kind.into()))
    }

    pub fn stored_fields(&self, feed: &Feed) -> impl Iterator<Item = Field> {
        feed.columns.iter().map(|column| Field::new(column.name.clone(), self.stored_type(column)))
    }

    pub fn placed_fields(&self, feed: &Feed) -> impl Iterator<Item = Field> {
        let source = |(column, _): (usize, _)| {
            Field::new(format_compact!("{}_source", feed.columns[column].name), SqlType::Text)
        };
        let code = |column: usize| Field::new(format_compact!("{}_code", feed.columns[column].name), SqlType::Text);
        self.stored_fields(feed).chain(feed.id_columns().map(source)).chain(feed.coded_columns().map(code))
    }

    /// The view of each row's current version.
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
        self.keyed(Name::new(&self.definition().schemas.ods, feed.name.text()), Self::source_fields(feed).chain(own))
    }

    /// Every version that a run has written.
    pub fn journal(&self, feed: &Feed) -> Table {
        let name = Name::new(OWN_SCHEMA, format_compact!("journal_{}", feed.name));
        let own = fields([
            ("_dmr", SqlType::Timestamp),
            ("_deleted_fg", SqlType::Smallint),
            ("_dcr", SqlType::Timestamp),
            ("_delete_stamp", SqlType::Text),
            ("_run", SqlType::Bigint),
            ("_follows", SqlType::Bigint),
            ("_file", SqlType::Integer),
            ("_line", SqlType::Bigint),
            ("_slice", SqlType::Text),
        ]);
        self.keyed(name, Self::source_fields(feed).chain(own))
    }

    /// Which version of each row is the current one.
    pub fn current(&self, feed: &Feed) -> Table {
        let own = fields([
            ("_run", SqlType::Bigint),
            ("_deleted_fg", SqlType::Smallint),
            ("_update_hash", SqlType::Text),
            ("_slice", SqlType::Text),
            ("_purged_dmr", SqlType::Timestamp),
            ("_purged_dcr", SqlType::Timestamp),
            ("_purged_file", SqlType::Integer),
            ("_purged_line", SqlType::Bigint),
            ("_purged_amount", SqlType::Text),
        ]);
        self.keyed(Name::new(OWN_SCHEMA, format_compact!("current_{}", feed.name)), own)
    }

    pub fn is_purged(&self, feed: &Feed) -> bool {
        self.purged.contains_key(&feed.name)
    }

    pub fn holds(&self, feed: &Feed) -> Table {
        holds::table(self.dialect, feed)
    }

    pub fn loaded(&self, feed: &Feed, country: &CountryCode) -> Table {
        let own = fields(Self::LOADED_ENDING);
        self.keyed(self.in_country(feed, country, "_loaded"), self.placed_fields(feed).chain(own))
    }

    /// A master's earlier versions, under one country's IDs.
    pub fn past(&self, feed: &Feed, country: &CountryCode) -> Table {
        let own = fields(Self::PAST_ENDING);
        self.keyed(self.in_country(feed, country, "_past"), self.placed_fields(feed).chain(own))
    }

    /// Imported history.
    pub fn legacy(&self, feed: &Feed, country: &CountryCode) -> Table {
        self.keyed(self.in_country(feed, country, "_legacy"), self.stored_fields(feed))
    }

    pub fn adoption(&self, feed: &Feed, country: &CountryCode) -> Option<&Adoption> {
        self.adoptions.get(&(feed.name.clone(), country.clone()))
    }

    /// The tables with a user's values that cannot be computed again.
    pub fn irreplaceable(&self, feed: &Feed) -> Vec<Irreplaceable> {
        let mut tables = vec![Irreplaceable { table: self.journal(feed), system: System::New }];
        for country in self.countries.iter().filter(|country| self.adoption(feed, country).is_none()) {
            tables.push(Irreplaceable { table: self.legacy(feed, country), system: System::Legacy });
        }
        tables
    }

    /// The tables that placing fills.
    pub fn computed(&self, feed: &Feed) -> Vec<Table> {
        let irreplaceable = self.irreplaceable(feed);
        let tables = self.tables(feed).into_iter().map(|plan| plan.table);
        let tables = tables.filter(|table| *table != self.current(feed));
        tables.filter(|table| irreplaceable.iter().all(|kept| kept.table != *table)).collect()
    }

    /// What placing again must be able to find in the ODS without a scan.
    fn source_indexes(feed: &Feed) -> Vec<String> {
        let mut lists: Vec<Vec<usize>> = Vec::new();
        lists.extend(feed.parent().map(|(_, on)| on.to_vec()));
        lists.extend(feed.language().map(|_| feed.warehouse_key()));
        let ids = feed.id_columns().map(|(column, _)| column).filter(|column| feed.key != [*column]);
        for column in ids.chain(feed.routing_column()) {
            if !lists.iter().any(|list| list.first() == Some(&column)) {
                lists.push(vec![column]);
            }
        }
        lists.iter().map(|list| column_list(feed, list)).collect()
    }

    pub fn tables(&self, feed: &Feed) -> Vec<TablePlan> {
        let plan = |table: Table, key: &[&'static str], indexes: Vec<String>, arrangement| TablePlan {
            table,
            key: key.to_vec(),
            indexes,
            is_legacy: false,
            arrangement,
        };
        let is_master = feed.kind == Kind::Master;
        let by_key = column_list(feed, &feed.warehouse_key());
        // Without the cause, so that releasing a row to a stand-in leaves the index as it is.
        let by_value = format!("(value, country, {SOURCE_KEY})");
        let mut of_current = Vec::new();
        if feed.mode == Mode::Slice {
            of_current.push("(_slice)".into());
        }
        if feed.is_sliced_by_file() {
            of_current.push("(_update_hash)".into());
        }
        let mut plans = vec![
            // By run first, so that a run only appends.
            plan(self.journal(feed), &["_run", SOURCE_KEY], Self::source_indexes(feed), Arrangement::Plain),
            plan(self.current(feed), &[SOURCE_KEY], of_current, Arrangement::UpdatedInPlace),
            plan(self.holds(feed), &[SOURCE_KEY, "country", "position"], vec![by_value], Arrangement::UpdatedAllAtOnce),
        ];
        for country in &self.countries {
            // Reports look masters and texts up by key; the views look for the facts that replace legacy ones.
            let by_key_where_needed = match feed.kind {
                Kind::Fact if feed.replaces_legacy => vec![format!("{by_key} WHERE _replaced_on IS NOT NULL")],
                Kind::Fact => Vec::new(),
                _ => vec![by_key.clone()],
            };
            plans.push(plan(
                self.loaded(feed, country),
                &[SOURCE_KEY],
                by_key_where_needed,
                Arrangement::UpdatedInPlace,
            ));
            if is_master {
                // By its end first, so that a load only appends, and does not touch a page for each master.
                let (key, indexes) = (["_valid_to", SOURCE_KEY], vec![format!("({SOURCE_KEY})"), by_key.clone()]);
                plans.push(plan(self.past(feed, country), &key, indexes, Arrangement::SmallIndexes));
            }
            if self.adoption(feed, country).is_none() {
                let indexes = if feed.key.is_empty() { Vec::new() } else { vec![by_key.clone()] };
                let legacy = plan(self.legacy(feed, country), &[SOURCE_KEY], indexes, Arrangement::Plain);
                plans.push(TablePlan { is_legacy: true, ..legacy });
            }
        }
        plans
    }
}
