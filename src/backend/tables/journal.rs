//! `keybridge.journal_FEED` has every version that a run wrote, and a load only appends to it. `keybridge.current_FEED` is
//! a narrow table that says which version of each key is the current one, and keeps its hash.
//!
//! Each version names the run of the one before it, so a key's versions are found without an index that every load
//! would have to write to.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::layout::{Layout, SOURCE_KEY};
use super::portions::Room;
use super::transaction::Tx;
use crate::db::{Batch, Cells, Column, FromRow, Params, Record, Store, Updates, record};
use crate::error::Result;
use crate::model::definition::{Feed, Mode};
use crate::model::diff::{Place, Stored};
use crate::model::place::{SourceRow, Version};
use crate::model::value::{EMPTY, Row, Text, flag_text};

record! {
    /// A row of [`Layout::current`].
    pub struct CurrentVersion in "the current versions" {
        pub key: Text,
        pub run: i64,
        pub deleted: bool,
        pub hash: Text,
        pub slice: Text,
        /// This and the next four keep what only the journal had, once the version is purged.
        pub purged_since: Text,
        /// Empty where it equals `purged_since`.
        pub purged_created: Text,
        pub purged_file: Option<u32>,
        pub purged_line: Option<u64>,
        pub purged_amount: Text,
    }
}

impl CurrentVersion {
    pub fn of(stored: &Stored) -> Self {
        let row = &stored.row;
        let if_purged = |text: &Text| if stored.purged { text.clone() } else { EMPTY };
        let place = stored.place.filter(|_| stored.purged);
        Self {
            key: row.key.clone(),
            run: row.run,
            deleted: row.current.deleted,
            hash: stored.hash.clone(),
            slice: stored.slice.clone(),
            purged_since: if_purged(&row.current.since),
            purged_created: if row.created == row.current.since { EMPTY } else { if_purged(&row.created) },
            purged_file: place.map(|place| place.part + 1),
            purged_line: place.map(|place| place.line),
            purged_amount: if_purged(&stored.purged_amount),
        }
    }

    pub fn is_purged(&self) -> bool {
        !self.purged_since.is_empty()
    }
}

/// Files count from 1 here, as in `run_files`.
pub fn place_of(file: Option<u32>, line: Option<u64>) -> Option<Place> {
    Some(Place { part: file?.checked_sub(1)?, line: line? })
}

/// Without its hash, which only a current version has stored.
pub fn read_version(feed: &Feed, row: &mut [Text]) -> Result<Stored> {
    let mut cells = Cells::of(row);
    let key = cells.take(SOURCE_KEY)?;
    let values = cells.values(feed.columns.len());
    let current = Version { values, since: cells.take("_dmr")?, deleted: cells.take("_deleted_fg in the journal")? };
    let created = cells.take("_dcr")?;
    let delete_stamp = cells.take("_delete_stamp")?;
    let run = cells.take("_run in the journal")?;
    Ok(Stored {
        row: SourceRow { key, current, past: Vec::new(), created, run },
        hash: EMPTY,
        delete_stamp,
        follows: cells.take("_follows in the journal")?,
        place: place_of(cells.take("_file in the journal")?, cells.take("_line in the journal")?),
        slice: cells.take("_slice")?,
        purged: false,
        purged_amount: EMPTY,
    })
}

/// Changes to both tables, gathered for one batch of keys.
#[derive(Default)]
pub struct JournalWrites {
    removed_versions: Batch,
    versions: Batch,
    removed_current: Batch,
    current: Batch,
    /// The keys whose current version changes.
    keys: Vec<Text>,
    moved_current: Updates,
}

impl JournalWrites {
    pub fn append(&mut self, stored: &Stored) {
        let Stored { row, delete_stamp, follows, place, slice, .. } = stored;
        self.versions.push(&row.key);
        self.versions.extend(&row.current.values);
        let numbers = [
            row.run.to_cell(),
            follows.to_cell(),
            place.map(|place| place.part + 1).to_cell(),
            place.map(|place| place.line).to_cell(),
        ];
        for cell in [&row.current.since, &flag_text(row.current.deleted), &row.created, delete_stamp] {
            self.versions.push(cell);
        }
        self.versions.extend(&numbers);
        self.versions.push(slice);
    }

    pub fn remove(&mut self, run: i64, key: &str) {
        self.removed_versions.push(&run.to_cell());
        self.removed_versions.push(key);
    }

    pub fn add_key(&mut self, stored: &Stored) {
        CurrentVersion::of(stored).write_to(&mut self.current);
        self.keys.push(stored.row.key.clone());
    }

    pub fn remove_key(&mut self, key: &str) {
        self.removed_current.push(key);
        self.keys.push(key.into());
    }

    /// For a key that may have a current version.
    pub fn set_current(&mut self, stored: &Stored) {
        self.removed_current.push(&stored.row.key);
        self.add_key(stored);
    }

    /// The same, in place, for a key whose current version `was` this.
    pub fn move_current(&mut self, was: &CurrentVersion, stored: &Stored) {
        self.moved_current.push(|before| was.write_to(before), |after| CurrentVersion::of(stored).write_to(after));
        self.keys.push(stored.row.key.clone());
    }

    /// Puts a purged version back.
    pub fn restore(&mut self, stored: Stored) {
        let stored = Stored { purged: false, ..stored };
        self.append(&stored);
        self.set_current(&stored);
    }

    pub fn write(self, tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
        let (journal, current) = (tx.layout.journal(feed), tx.layout.current(feed));
        tx.touched.rows(feed, &self.keys);
        if feed.mode == Mode::Full && !self.keys.is_empty() {
            tx.outdated_lines.insert(feed.name.clone());
        }
        tx.store.delete(&journal, &["_run", SOURCE_KEY], &self.removed_versions)?;
        tx.store.insert(&journal, &self.versions)?;
        tx.store.delete(&current, &[SOURCE_KEY], &self.removed_current)?;
        tx.store.update(&current, &self.moved_current)?;
        tx.store.insert(&current, &self.current)
    }
}

/// In key order.
pub fn current_of(store: &mut Store, layout: &Layout, feed: &Feed, keys: &Batch) -> Result<Vec<CurrentVersion>> {
    let mut found: Vec<CurrentVersion> = store.find_as(&layout.current(feed).by(&[SOURCE_KEY]), keys)?;
    found.sort_unstable_by(|a, b| a.key.cmp(&b.key));
    Ok(found)
}

/// The versions with these runs and keys, in no order.
pub fn versions<'a>(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    wanted: impl Iterator<Item = (i64, &'a Text)>,
) -> Result<Vec<Stored>> {
    versions_within(store, layout, feed, wanted, &mut Room::unlimited())
}

pub fn versions_within<'a>(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    wanted: impl Iterator<Item = (i64, &'a Text)>,
    room: &mut Room,
) -> Result<Vec<Stored>> {
    let mut by_run: BTreeMap<i64, Vec<&Text>> = BTreeMap::new();
    for (run, key) in wanted {
        by_run.entry(run).or_default().push(key);
    }
    let table = layout.journal(feed);
    let mut found = Vec::new();
    let mut keep = |row: &mut Row| {
        if room.admits(row) {
            found.push(read_version(feed, row)?);
        }
        Ok(())
    };
    let mut pairs = Batch::default();
    for (run, keys) in by_run {
        // PostgreSQL takes any one run for small, and would filter all of it. So scattered keys go as pairs.
        if !store.read_stretch(&table.within(&format!("_run = {run}")), &Batch::singles(&keys), &mut keep)? {
            for key in keys {
                pairs.extend(&[run.to_cell(), key.clone()]);
            }
        }
    }
    store.lookup(&table.by(&["_run", SOURCE_KEY]), &pairs, keep)?;
    Ok(found)
}

/// For each of these versions, those before it back to the first one that `is_enough`, oldest first.
pub fn earlier_versions(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    latest: &[Stored],
    is_enough: impl Fn(&Stored) -> bool,
) -> Result<HashMap<Text, Vec<Stored>>> {
    earlier_versions_within(store, layout, feed, latest, is_enough, &mut Room::unlimited())
}

pub fn earlier_versions_within(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    latest: &[Stored],
    is_enough: impl Fn(&Stored) -> bool,
    room: &mut Room,
) -> Result<HashMap<Text, Vec<Stored>>> {
    let step_back =
        |version: &Stored| Some((version.follows.filter(|_| !is_enough(version))?, version.row.key.clone()));
    let mut wanted: Vec<(i64, Text)> = latest.iter().filter_map(step_back).collect();
    let mut earlier: HashMap<Text, Vec<Stored>> = HashMap::default();
    while !wanted.is_empty() && !room.is_overrun() {
        let found = versions_within(store, layout, feed, wanted.iter().map(|(run, key)| (*run, key)), room)?;
        // A version only ever follows an earlier run's, so a table that was edited by hand cannot lead in a circle.
        wanted = found.iter().filter(|version| version.follows < Some(version.row.run)).filter_map(step_back).collect();
        wanted.sort_unstable();
        for version in found {
            earlier.entry(version.row.key.clone()).or_default().push(version);
        }
    }
    for versions in earlier.values_mut() {
        versions.reverse();
    }
    Ok(earlier)
}

/// A run's versions in key order, `most` at a time: those after the key `after`.
pub fn of_run(tx: &mut Tx<'_>, feed: &Feed, run: i64, after: Option<&Text>, most: usize) -> Result<Vec<Stored>> {
    let mut params = Params::default();
    let mut statement = format!("{} WHERE _run = {}", tx.layout.journal(feed).select(), params.bind(run));
    if let Some(after) = after {
        statement += &format!(" AND {SOURCE_KEY} > {}", params.bind(after));
    }
    let mut rows = tx.store.rows(&format!("{statement} ORDER BY {SOURCE_KEY} LIMIT {most}"), &params.0)?;
    rows.iter_mut().map(|row| read_version(feed, row)).collect()
}

/// The run and key of each version that one of these runs has replaced.
pub fn each_replaced(
    tx: &mut Tx<'_>,
    feed: &Feed,
    by_runs: std::ops::RangeInclusive<i64>,
    each: impl FnMut((i64, Text)) -> Result<()>,
) -> Result<()> {
    let table = tx.layout.journal(feed).sql;
    let statement =
        format!("SELECT _follows, {SOURCE_KEY} FROM {table} WHERE _run BETWEEN $1 AND $2 AND _follows IS NOT NULL");
    tx.store.each_as(&statement, &[(*by_runs.start()).into(), (*by_runs.end()).into()], each)
}

/// The live rows of these slices.
pub fn each_in_slices<'a>(
    tx: &mut Tx<'_>,
    feed: &Feed,
    slices: impl Iterator<Item = &'a Text>,
    mut each: impl FnMut(CurrentVersion) -> Result<()>,
) -> Result<()> {
    tx.store.lookup(&tx.layout.current(feed).by(&["_slice"]), &Batch::singles(slices), |row| {
        let current = CurrentVersion::from_row(row)?;
        if current.deleted { Ok(()) } else { each(current) }
    })
}

/// How many live rows have each of these hashes.
pub fn count_by_hash(tx: &mut Tx<'_>, feed: &Feed, hashes: &Batch) -> Result<HashMap<Text, u64>> {
    let mut counts = HashMap::default();
    for current in tx.store.find_as::<CurrentVersion>(&tx.layout.current(feed).by(&["_update_hash"]), hashes)? {
        *counts.entry(current.hash).or_default() += u64::from(!current.deleted);
    }
    Ok(counts)
}

/// `condition` is on the columns of [`Layout::current`].
pub(super) fn each_key(
    tx: &mut Tx<'_>,
    feed: &Feed,
    condition: &str,
    each: impl FnMut(&mut Row) -> Result<()>,
) -> Result<()> {
    tx.store.each(&format!("SELECT {SOURCE_KEY} FROM {} WHERE {condition}", tx.layout.current(feed).sql), &[], each)
}
