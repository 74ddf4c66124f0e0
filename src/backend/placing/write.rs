//! Compares what placing gives with what is stored, and gathers only the differences for writing.

use compact_str::ToCompactString;
use foldhash::HashMap;

use super::singles;
use crate::backend::layout::own::address;
use crate::backend::layout::{Layout, Own, hold};
use crate::backend::store::{Batch, Store, Table};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::place::{Cause, Placed, Placement, SourceRow};
use crate::model::value::{EMPTY, Row, Text, flag_text};

/// One table's stored rows for a batch of source keys, and what must be written to it.
pub struct Target {
    pub table: Table,
    /// The field that holds the source key, or its address.
    key_field: usize,
    stored: HashMap<Text, Vec<Row>>,
    outdated: Batch,
    new: Batch,
    /// How many keys' rows differ, and the first such key.
    pub differing: (u64, Text),
}

impl Target {
    fn new(table: Table, key_field: usize) -> Self {
        Self {
            table,
            key_field,
            stored: HashMap::default(),
            outdated: Batch::default(),
            new: Batch::default(),
            differing: (0, EMPTY),
        }
    }

    fn read(&mut self, store: &mut Store, keys: &Batch) -> Result<()> {
        for row in store.find(&self.table.by(&[self.key_field]), keys)? {
            self.stored.entry(row[self.key_field].clone()).or_insert_with(|| Vec::with_capacity(1)).push(row);
        }
        Ok(())
    }

    pub fn stored(&self, key: &str) -> &[Row] {
        self.stored.get(key).map_or(&[], Vec::as_slice)
    }

    /// Makes `rows` the key's rows. Returns whether that changes anything.
    pub fn set(&mut self, key: &str, rows: &[Row]) -> bool {
        let stored = self.stored.get(key).map_or(&[][..], Vec::as_slice);
        // Rows that are only added to, as a master's earlier versions are, stay where they are.
        let kept = if rows.starts_with(stored) { stored.len() } else { 0 };
        if kept < stored.len() {
            self.outdated.push(key);
        }
        rows[kept..].iter().for_each(|row| self.new.extend(row));
        let differs = kept < stored.len() || kept < rows.len();
        if differs && self.differing.0 == 0 {
            self.differing.1 = key.into();
        }
        self.differing.0 += u64::from(differs);
        differs
    }

    pub fn write(&self, store: &mut Store) -> Result<()> {
        store.delete(&self.table, &[self.key_field], &self.outdated)?;
        store.insert(&self.table, &self.new)
    }
}

/// Every table that a feed's placements are written to. Countries are those of the layout.
pub struct Targets {
    pub loaded: Vec<Target>,
    pub past: Vec<Target>,
    pub holds: Target,
    pub waits: Target,
}

impl Targets {
    /// `keys` are the source keys that may have been placed before. `trusting` skips look-ups that find nothing
    /// unless the tables were changed by hand.
    pub fn read(store: &mut Store, layout: &Layout, feed: &Feed, mut keys: Vec<&Text>, trusting: bool) -> Result<Self> {
        let mut targets = Self {
            loaded: layout.countries.iter().map(|country| Target::new(layout.loaded(feed, country), 0)).collect(),
            past: Vec::new(),
            holds: Target::new(layout.holds(feed), 0),
            waits: Target::new(layout.own(Own::Waits), 2),
        };
        targets.holds.read(store, &singles(keys.iter().copied()))?;
        let position = |row: &Row| (row[hold::COUNTRY].clone(), row[2].len(), row[2].clone());
        targets.holds.stored.values_mut().filter(|rows| rows.len() > 1).for_each(|rows| rows.sort_by_key(position));
        if feed.manual_release {
            targets.waits.read(store, &Batch::of(keys.iter().map(|key| [address(&[&feed.name, key])])))?;
        }
        // A fact stands in one place: held, or in one country.
        let in_one_place = trusting && feed.kind == Kind::Fact;
        keys.retain(|key| !in_one_place || targets.holds.stored(key).iter().all(|row| row[hold::CAUSES].is_empty()));
        for (country, loaded) in layout.countries.iter().zip(&mut targets.loaded) {
            loaded.read(store, &singles(keys.iter().copied()))?;
            if feed.kind == Kind::Master {
                let mut past = Target::new(layout.past(feed, country), 0);
                past.read(
                    store,
                    &singles(keys.iter().copied().filter(|key| !trusting || loaded.stored.contains_key(*key))),
                )?;
                past.stored.values_mut().for_each(|rows| rows.sort_by(|a, b| a.last().cmp(&b.last())));
                targets.past.push(past);
            }
            keys.retain(|key| !in_one_place || !loaded.stored.contains_key(*key));
        }
        Ok(targets)
    }

    pub fn all(&self) -> impl Iterator<Item = &Target> {
        self.loaded.iter().chain(&self.past).chain([&self.holds, &self.waits])
    }
}

fn placed_row(key: &Text, mut values: Row, deleted: bool, rest: impl IntoIterator<Item = Text>) -> Row {
    values.insert(0, key.clone());
    values.push(flag_text(deleted));
    values.extend(rest);
    values
}

/// For a row of [`Layout::loaded`], which ends with the flag, the version's start, when it replaced a legacy row, and
/// the run.
pub fn is_flagged_deleted(row: &Row) -> bool {
    row[row.len() - 4] == "1"
}

/// The row of [`Layout::loaded`], and those of [`Layout::past`].
pub fn country_rows(source: &SourceRow, placed: Placed) -> (Row, Vec<Row>) {
    let past = placed
        .past
        .into_iter()
        .map(|past| placed_row(&source.key, past.values, past.deleted, [past.valid_from, past.valid_to]));
    let rest = [placed.valid_from, placed.replaced_on, source.run.clone()];
    (placed_row(&source.key, placed.values, placed.deleted, rest), past.collect())
}

/// The rows of [`Layout::holds`]. A row that stays held keeps its age, also when it gets a country.
pub fn hold_rows(key: &Text, placement: &mut Placement, stored: &[Row], now: &Text) -> Vec<Row> {
    placement.holds.sort_by(|a, b| a.country.cmp(&b.country));
    let mut rows = Vec::with_capacity(placement.holds.len());
    for holds in placement.holds.chunk_by(|a, b| a.country == b.country) {
        let earlier =
            |country: &str| stored.iter().find(|row| row[hold::COUNTRY] == country && !row[hold::CAUSES].is_empty());
        let since = earlier(&holds[0].country).or(earlier("")).map_or(now, |row| &row[hold::SINCE]);
        let mut names: Vec<&str> =
            holds.iter().map(|hold| hold.cause).filter(|cause| !cause.is_bridge()).map(Cause::name).collect();
        names.sort_unstable();
        names.dedup();
        let mut causes = Text::from(names.join(", "));
        for (position, hold) in holds.iter().enumerate() {
            let mut row = Row::with_capacity(hold::SINCE + 1);
            row.extend([key.clone(), hold.country.clone(), position.to_compact_string(), hold.cause.name().into()]);
            row.extend([hold.value.clone(), hold.subject.clone(), hold.detail.clone(), std::mem::take(&mut causes)]);
            row.extend(if hold.cause.is_bridge() {
                [EMPTY; 3]
            } else {
                [placement.amount.clone(), placement.currency.clone(), since.clone()]
            });
            rows.push(row);
        }
    }
    rows
}
