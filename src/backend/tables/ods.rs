//! The ODS: each feed's rows as the source sent them, with a master's earlier versions in a second table.

use std::collections::BTreeSet;

use compact_str::ToCompactString;
use foldhash::HashMap;

use super::keyed_read::{KeyForm, KeyedRead};
use super::layout::{Layout, SOURCE_KEY, id_probe, value_cells};
use super::transaction::{BATCH, Tx};
use crate::db::{Batch, Cells, Lookup, Table, quote};
use crate::error::Result;
use crate::model::definition::{Column, Feed, Kind};
use crate::model::diff::Stored;
use crate::model::key::{RowHasher, cells_of, hash_text};
use crate::model::place::{SourceRow, Version};
use crate::model::value::{Row, Text, flag_text};

/// The cells that a row of either table starts with.
fn read_version(feed: &Feed, cells: &mut Cells<'_>) -> Result<(Text, Version)> {
    let key = cells.take(SOURCE_KEY)?;
    let values = cells.values(feed.columns.len());
    let since = cells.take("_dmr")?;
    Ok((key, Version { values, since, deleted: cells.take("_deleted_fg in the ODS")? }))
}

fn push_version(batch: &mut Batch, key: &str, version: &Version) {
    batch.push(key);
    batch.extend(&version.values);
    batch.push(&version.since);
    batch.push(&flag_text(version.deleted));
}

pub fn read_stored(feed: &Feed, row: &mut [Text]) -> Result<Stored> {
    let mut cells = Cells::of(row);
    let (key, current) = read_version(feed, &mut cells)?;
    let created = cells.take("_dcr")?;
    cells.take::<Text>("_deleted_on")?;
    let delete_stamp = cells.take("_delete_stamp")?;
    let hash = cells.take("_update_hash")?;
    let run = cells.take("_run in the ODS")?;
    Ok(Stored { row: SourceRow { key, current, past: Vec::new(), created, run }, hash, delete_stamp })
}

/// New versions on their way into the ODS.
#[derive(Default)]
pub struct NewVersions {
    replaced: Batch,
    current: Batch,
    past: Batch,
}

impl NewVersions {
    pub fn push(&mut self, stored: &Stored, replaces_a_row: bool) {
        let row = &stored.row;
        if replaces_a_row {
            self.replaced.push(&row.key);
        }
        push_version(&mut self.current, &row.key, &row.current);
        let deleted_on = if row.current.deleted { row.current.since.as_str() } else { "" };
        for cell in [&row.created, deleted_on, &stored.delete_stamp, &stored.hash, &row.run.to_compact_string()] {
            self.current.push(cell);
        }
    }

    pub fn push_ended(&mut self, key: &str, version: &Version) {
        push_version(&mut self.past, key, version);
    }

    pub fn write(self, tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
        let table = tx.layout.ods(feed);
        tx.store.delete(&table, &[SOURCE_KEY], &self.replaced)?;
        tx.store.insert(&table, &self.current)?;
        tx.store.insert(&tx.layout.ods_past(feed), &self.past)
    }
}

pub fn has_rows(tx: &mut Tx<'_>, feed: &Feed) -> Result<bool> {
    tx.store.any(&tx.layout.ods(feed).sql, &[])
}

/// In key order, masters with their earlier versions.
pub fn fetch(tx: &mut Tx<'_>, feed: &Feed, keys: &Batch) -> Result<Vec<Stored>> {
    fetch_by(tx, feed, &[SOURCE_KEY], keys)
}

/// A unit is what is placed together: a source key, or for a text its key without the language.
fn unit_columns(feed: &Feed) -> Vec<&str> {
    match feed.kind {
        Kind::Text => feed.names(&feed.warehouse_key()),
        Kind::Master | Kind::Fact => vec![SOURCE_KEY],
    }
}

fn select_units(feed: &Feed, table: &Table) -> String {
    let columns: Vec<_> = unit_columns(feed).into_iter().map(quote).collect();
    format!("SELECT {} FROM {}", columns.join(", "), table.sql)
}

pub fn fetch_units(tx: &mut Tx<'_>, feed: &Feed, units: &Batch) -> Result<Vec<Stored>> {
    fetch_by(tx, feed, &unit_columns(feed), units)
}

fn fetch_by(tx: &mut Tx<'_>, feed: &Feed, columns: &[&str], keys: &Batch) -> Result<Vec<Stored>> {
    let mut rows = Vec::new();
    tx.store.lookup(&tx.layout.ods(feed).by(columns), keys, |row| {
        rows.push(read_stored(feed, row)?);
        Ok(())
    })?;
    rows.sort_unstable_by(|a, b| a.row.key.cmp(&b.row.key));
    if feed.kind != Kind::Master {
        return Ok(rows);
    }
    let changed = rows.iter().map(|stored| &stored.row).filter(|row| row.created != row.current.since);
    let keys = Batch::singles(changed.map(|row| &row.key));
    tx.store.lookup(&tx.layout.ods_past(feed).by(&[SOURCE_KEY]), &keys, |row| {
        let (key, version) = read_version(feed, &mut Cells::of(row))?;
        if let Ok(at) = rows.binary_search_by(|stored| stored.row.key.cmp(&key)) {
            rows[at].row.past.push(version);
        }
        Ok(())
    })?;
    for stored in &mut rows {
        stored.row.past.sort_unstable_by(|a, b| a.since.cmp(&b.since));
    }
    Ok(rows)
}

/// What rows are looked for by.
#[derive(Clone, Copy)]
pub enum By<'a> {
    SourceKey,
    Id(usize),
    Columns(&'a [usize]),
}

/// The units in which, in any version, one of these values stands.
pub fn each_unit_with(
    tx: &mut Tx<'_>,
    feed: &Feed,
    by: By<'_>,
    values: &Batch,
    mut each: impl FnMut(&mut Row) -> Result<()>,
) -> Result<()> {
    for table in tx.layout.source_tables(feed) {
        let probes = match by {
            By::SourceKey => table.probes(&[SOURCE_KEY]),
            By::Id(column) => vec![id_probe(feed, column)],
            By::Columns(columns) => table.probes(&feed.names(columns)),
        };
        tx.store.lookup(&Lookup::new(select_units(feed, &table), probes), values, &mut each)?;
    }
    Ok(())
}

pub fn each_unit(tx: &mut Tx<'_>, feed: &Feed, each: impl FnMut(&mut Row) -> Result<()>) -> Result<()> {
    tx.store.each(&select_units(feed, &tx.layout.ods(feed)), &[], each)
}

/// Without earlier versions.
pub fn each_stored(tx: &mut Tx<'_>, feed: &Feed, mut each: impl FnMut(Stored) -> Result<()>) -> Result<()> {
    tx.store.each(&tx.layout.ods(feed).select(), &[], |row| each(read_stored(feed, row)?))
}

/// Its rows are read with [`read_stored`].
pub fn by_key(layout: &Layout, feed: &Feed) -> KeyedRead<'static> {
    KeyedRead { lookup: Lookup::by_code(layout.ods(feed).select(), SOURCE_KEY), form: KeyForm::AsTheyAre }
}

/// By source key, the run that wrote its current version.
pub fn runs_of(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<HashMap<Text, i64>> {
    let statement = format!("SELECT {SOURCE_KEY}, _run FROM {}", tx.layout.ods(feed).sql);
    let runs: Vec<(Text, i64)> = tx.store.find_as(&Lookup::by_code(statement, SOURCE_KEY), &Batch::singles(keys))?;
    Ok(runs.into_iter().collect())
}

/// Each value that a column has in any version, at least once.
pub fn each_distinct(
    tx: &mut Tx<'_>,
    feed: &Feed,
    column: usize,
    mut each: impl FnMut(Text) -> Result<()>,
) -> Result<()> {
    for table in tx.layout.source_tables(feed) {
        let statement = format!("SELECT DISTINCT {} FROM {}", quote(&feed.columns[column].name), table.sql);
        tx.store.each_as(&statement, &[], &mut each)?;
    }
    Ok(())
}

pub fn has_values(tx: &mut Tx<'_>, feed: &Feed, column: &Column) -> Result<bool> {
    for table in tx.layout.source_tables(feed) {
        if tx.store.any(&format!("{} WHERE {} IS NOT NULL", table.sql, quote(&column.name)), &[])? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn clear_delete_stamps(tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
    let table = tx.layout.ods(feed).sql;
    tx.store.execute(&format!("UPDATE {table} SET _delete_stamp = NULL WHERE _delete_stamp IS NOT NULL"), &[])
}

/// How many rows a rewrite has changed.
#[derive(Default)]
pub struct Rewritten {
    pub current: u64,
    pub past: u64,
}

/// Lets `change` alter the values of every version, and say whether it has. The hashes follow.
pub fn rewrite(tx: &mut Tx<'_>, feed: &Feed, mut change: impl FnMut(&mut [Text]) -> Result<bool>) -> Result<Rewritten> {
    let mut hasher = RowHasher::new(feed);
    let mut rewritten = Rewritten::default();
    for table in tx.layout.source_tables(feed) {
        let hash_at = table.position("_update_hash");
        let mut changed = tx.queue(8);
        tx.store.each(&table.select(), &[], |row| {
            let values = &mut row[value_cells(feed)];
            if !change(values)? {
                return Ok(());
            }
            match hash_at {
                Some(at) => {
                    row[at] = hash_text(hasher.hash(values));
                    rewritten.current += 1;
                }
                None => rewritten.past += 1,
            }
            changed.push(row)
        })?;
        let key = [SOURCE_KEY, "_dmr"];
        let key_cells: Vec<usize> = key.iter().filter_map(|name| table.position(name)).collect();
        let mut changed = changed.finish()?;
        while let Some(rows) = changed.next_batch(BATCH)? {
            tx.store.delete(&table, &key, &Batch::of(rows.iter().map(|row| cells_of(row, &key_cells))))?;
            tx.store.insert(&table, &Batch::of(rows))?;
        }
    }
    Ok(rewritten)
}
