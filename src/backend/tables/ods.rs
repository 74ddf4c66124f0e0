//! The ODS: each row's current version, wherever it stands, and the rows that have a value.

use std::collections::BTreeSet;

use compact_str::format_compact;
use foldhash::HashMap;

use super::journal::{JournalWrites, read_version};
use super::layout::{Layout, SOURCE_KEY, id_probe, value_cells};
use super::portions::{Portions, Room};
use super::transaction::{BATCH, Tx};
use super::{journal, purged_rows};
use crate::db::{Batch, Lookup, Store, quote};
use crate::error::{Error, Result};
use crate::model::definition::{Column, Feed, Kind};
use crate::model::diff::{Stored, past_versions};
use crate::model::key::{hash_text, key_of_parts};
use crate::model::row_hash::RowHasher;
use crate::model::value::{Row, Text};
use crate::model::words::quoted;

pub fn has_rows(tx: &mut Tx<'_>, feed: &Feed) -> Result<bool> {
    tx.store.any(&tx.layout.current(feed).sql, &[])
}

/// In key order, without earlier versions. A key whose version is lost is an error.
pub fn fetch_in(store: &mut Store, layout: &Layout, feed: &Feed, keys: &Batch) -> Result<Vec<Stored>> {
    fetch_within(store, layout, feed, keys, &mut Room::unlimited())
}

pub fn fetch_within(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    keys: &Batch,
    room: &mut Room,
) -> Result<Vec<Stored>> {
    let current = journal::current_of(store, layout, feed, keys)?;
    let (purged, kept): (Vec<_>, Vec<_>) = current.iter().partition(|current| current.is_purged());
    let wanted = kept.iter().map(|current| (current.run, &current.key));
    let mut rows = journal::versions_within(store, layout, feed, wanted, room)?;
    if !purged.is_empty() {
        let read_back = purged_rows::read_back(store, layout, feed, &purged)?;
        rows.extend(read_back.into_iter().filter(|stored| room.admits(&stored.row.current.values)));
    }
    if room.is_overrun() {
        return Ok(Vec::new());
    }
    rows.sort_unstable_by(|a, b| a.row.key.cmp(&b.row.key));
    for (at, current) in current.into_iter().enumerate() {
        let Some(stored) = rows.get_mut(at).filter(|stored| stored.row.key == current.key) else {
            let table = if current.is_purged() { "its country's table" } else { "the journal" };
            return Err(Error::refused(format!(
                "the {} row {} is missing from {table}",
                feed.name,
                quoted(&current.key)
            ))
            .hint("was it deleted by hand? Its values cannot be computed: restore them from a backup"));
        };
        stored.hash = current.hash;
    }
    Ok(rows)
}

pub fn fetch(tx: &mut Tx<'_>, feed: &Feed, keys: &Batch) -> Result<Vec<Stored>> {
    fetch_in(tx.store, &tx.layout, feed, keys)
}

/// Gives masters their earlier versions.
pub fn add_past(store: &mut Store, layout: &Layout, feed: &Feed, rows: &mut [Stored], room: &mut Room) -> Result<()> {
    if feed.kind != Kind::Master {
        return Ok(());
    }
    let mut earlier = journal::earlier_versions_within(store, layout, feed, rows, |_| false, room)?;
    for Stored { row, .. } in rows {
        if let Some(earlier) = earlier.remove(&row.key) {
            row.past = past_versions(earlier.into_iter().map(|stored| stored.row).collect(), &row.current);
        }
    }
    Ok(())
}

/// A unit is what is placed together: a source key, or for a text its key without the language.
fn select_units(feed: &Feed, from: &str) -> String {
    let columns = if feed.kind == Kind::Text { feed.names(&feed.warehouse_key()) } else { vec![SOURCE_KEY] };
    format!("SELECT {} FROM {from} t", columns.into_iter().map(quote).collect::<Vec<_>>().join(", "))
}

/// In key order, masters with their earlier versions.
pub fn fetch_units(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    units: &Batch,
    room: &mut Room,
) -> Result<Vec<Stored>> {
    if feed.kind == Kind::Text {
        let table = layout.journal(feed);
        let by_unit = table.probes(&feed.names(&feed.warehouse_key()));
        let keys = store.find_as(&Lookup::new(format!("SELECT {SOURCE_KEY} FROM {}", table.sql), by_unit), units)?;
        let keys = Batch::singles(keys.into_iter().collect::<BTreeSet<Text>>());
        return fetch_within(store, layout, feed, &keys, room);
    }
    let mut rows = fetch_within(store, layout, feed, units, room)?;
    add_past(store, layout, feed, &mut rows, room)?;
    Ok(rows)
}

/// What rows are looked for by.
#[derive(Clone, Copy)]
pub enum By<'a> {
    SourceKey,
    Id(usize),
    Columns(&'a [usize]),
}

/// Whether a search also reads through the country tables for purged facts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PurgedFacts {
    Included,
    LeftOut,
}

/// The units in which, in any version, one of these values stands.
pub fn each_unit_with(
    tx: &mut Tx<'_>,
    feed: &Feed,
    (by, purged): (By<'_>, PurgedFacts),
    values: &Batch,
    mut each: impl FnMut(&mut Row) -> Result<()>,
) -> Result<()> {
    let journal = tx.layout.journal(feed);
    let probes = match by {
        By::Id(column) if feed.key != [column] => vec![id_probe(feed, column)],
        By::Columns(columns) => journal.probes(&feed.names(columns)),
        By::SourceKey | By::Id(_) => {
            let lookup = match feed.kind {
                Kind::Text => Lookup::by_code(select_units(feed, &tx.layout.ods_rows(feed)), SOURCE_KEY),
                _ => tx.layout.current(feed).only(&[SOURCE_KEY]).by(&[SOURCE_KEY]),
            };
            return tx.store.lookup(&lookup, values, each);
        }
    };
    let lookup = Lookup::new(select_units(feed, &journal.sql), probes.clone());
    tx.store.lookup(&Lookup { table: Some(journal.sql), ..lookup }, values, &mut each)?;
    for part in tx.layout.purged_parts(feed).iter().filter(|_| purged == PurgedFacts::Included) {
        let lookup = Lookup { indexed: false, ..Lookup::new(select_units(feed, part), probes.clone()) };
        tx.store.lookup(&lookup, values, &mut each)?;
    }
    Ok(())
}

pub fn each_unit(tx: &mut Tx<'_>, feed: &Feed, each: impl FnMut(&mut Row) -> Result<()>) -> Result<()> {
    let table = if feed.kind == Kind::Text { tx.layout.journal(feed) } else { tx.layout.current(feed) };
    tx.store.each(&select_units(feed, &table.sql), &[], each)
}

/// Which current versions are wanted.
#[derive(Clone, Copy)]
pub enum Which {
    All,
    Purged,
    /// The live ones that this run or an earlier one wrote, and that are not purged.
    KeptUpTo(i64),
}

/// A batch at a time, in key order. `each` may write.
pub fn each_batch(
    tx: &mut Tx<'_>,
    feed: &Feed,
    which: Which,
    mut each: impl FnMut(&mut Tx<'_>, Vec<Stored>) -> Result<()>,
) -> Result<()> {
    let condition = match which {
        Which::All => "1 = 1".into(),
        Which::Purged => "_purged_dmr IS NOT NULL".into(),
        Which::KeptUpTo(run) => format!("_run <= {run} AND _deleted_fg = 0 AND _purged_dmr IS NULL"),
    };
    let mut keys = tx.sorter(8);
    journal::each_key(tx, feed, &condition, |key| keys.push_key(&key_of_parts(key)))?;
    let total = keys.count();
    let mut keys = keys.finish()?;
    let mut done = 0;
    let mut portions = Portions::for_reading(tx);
    while let Some(mut batch) = keys.next_keys(BATCH)? {
        while !batch.is_empty() {
            tx.store.watch.working(&format!("reading {}", feed.name), (done, total), done)?;
            let (count, rows) = portions
                .read(&batch, |keys, room| fetch_within(tx.store, &tx.layout, feed, &Batch::singles(keys), room))?;
            batch.drain(..count);
            done += count as u64;
            each(tx, rows)?;
        }
    }
    Ok(())
}

/// Writes every purged fact back to the journal, before something changes all of a feed's rows.
pub fn restore_purged(tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
    if !tx.layout.is_purged(feed) {
        return Ok(());
    }
    each_batch(tx, feed, Which::Purged, |tx, rows| {
        let mut writes = JournalWrites::default();
        for stored in rows {
            writes.restore(stored);
        }
        writes.write(tx, feed)
    })
}

/// By source key, the run that wrote its current version.
pub fn runs_of(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<HashMap<Text, i64>> {
    let narrow = tx.layout.current(feed).only(&[SOURCE_KEY, "_run"]);
    Ok(tx.store.find_as::<(Text, i64)>(&narrow.by(&[SOURCE_KEY]), &Batch::singles(keys))?.into_iter().collect())
}

/// The first source keys that start so.
pub fn keys_starting(tx: &mut Tx<'_>, feed: &Feed, start: &str, most: usize) -> Result<Vec<Text>> {
    let statement = format!(
        "SELECT {SOURCE_KEY} FROM {} WHERE {SOURCE_KEY} >= $1 AND {SOURCE_KEY} < $2 ORDER BY {SOURCE_KEY} LIMIT {most}",
        tx.layout.current(feed).sql
    );
    tx.store.select(&statement, &[start.into(), format_compact!("{start}{}", char::MAX).into()])
}

/// Where all versions' values stand, as each does after FROM.
pub fn all_versions(layout: &Layout, feed: &Feed) -> Vec<String> {
    [layout.journal(feed).sql].into_iter().chain(layout.purged_parts(feed)).collect()
}

/// Each value that a column has in any version, at least once.
pub fn each_distinct(
    tx: &mut Tx<'_>,
    feed: &Feed,
    column: usize,
    mut each: impl FnMut(Text) -> Result<()>,
) -> Result<()> {
    for part in all_versions(&tx.layout, feed) {
        let statement = format!("SELECT DISTINCT {} FROM {part} t", quote(&feed.columns[column].name));
        tx.store.each_as(&statement, &[], &mut each)?;
    }
    Ok(())
}

pub fn has_values(tx: &mut Tx<'_>, feed: &Feed, column: &Column) -> Result<bool> {
    for part in all_versions(&tx.layout, feed) {
        if tx.store.any(&format!("{part} t WHERE {} IS NOT NULL", quote(&column.name)), &[])? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn clear_delete_stamps(tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
    let table = tx.layout.journal(feed).sql;
    tx.store.execute(&format!("UPDATE {table} SET _delete_stamp = NULL WHERE _delete_stamp IS NOT NULL"), &[])
}

/// How many versions a rewrite has changed.
#[derive(Default)]
pub struct Rewritten {
    pub current: u64,
    pub past: u64,
}

/// Lets `change` alter the values of every version, and say whether it has. The hashes follow.
pub fn rewrite(tx: &mut Tx<'_>, feed: &Feed, mut change: impl FnMut(&mut [Text]) -> Result<bool>) -> Result<Rewritten> {
    restore_purged(tx, feed)?;
    let mut changed = tx.queue(8);
    tx.store.each(&tx.layout.journal(feed).select(), &[], |row| {
        if change(&mut row[value_cells(feed)])? { changed.push(row) } else { Ok(()) }
    })?;
    let mut changed = changed.finish()?;
    let mut rewritten = Rewritten::default();
    while let Some(mut rows) = changed.next_batch(BATCH)? {
        let versions = rows.iter_mut().map(|row| read_version(feed, row)).collect::<Result<Vec<_>>>()?;
        let count = versions.len() as u64;
        let current = replace_versions(tx, feed, versions)?;
        rewritten.current += current;
        rewritten.past += count - current;
    }
    Ok(rewritten)
}

/// Stores other values for versions that are in the journal. Returns how many of them are current.
pub fn replace_versions(tx: &mut Tx<'_>, feed: &Feed, versions: Vec<Stored>) -> Result<u64> {
    let current_runs = runs_of(tx, feed, &versions.iter().map(|version| version.row.key.clone()).collect())?;
    let mut hasher = RowHasher::new(feed);
    let mut writes = JournalWrites::default();
    let mut current = 0;
    for mut version in versions {
        writes.remove(version.row.run, &version.row.key);
        writes.append(&version);
        if current_runs.get(&version.row.key) == Some(&version.row.run) {
            version.hash = hash_text(hasher.hash(&version.row.current.values));
            writes.set_current(&version);
            current += 1;
        }
    }
    writes.write(tx, feed)?;
    Ok(current)
}
