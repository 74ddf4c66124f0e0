//! Deletes the stored rows that a full extract lacks, but for those that are older than anything it shows.
//!
//! The window counts days back from the run's date in UTC, and the source from its own. An extract that starts a day
//! later than the window says nothing about that day.

use std::collections::BTreeMap;

use compact_str::ToCompactString;
use foldhash::HashSet;

use super::merge::Merge;
use crate::backend::tables::journal;
use crate::backend::tables::ods_window::{DateColumn, Window};
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::definition::{Kind, Mode};
use crate::model::value::{EMPTY, Text, day_of};
use crate::spill::Sorter;

const ROWS_NAMED: usize = 20;

#[derive(Default)]
pub struct Absent {
    /// Older than the extract's earliest row.
    pub kept: u64,
    /// The extract has no date inside the window at all.
    pub shows_no_date: bool,
    /// The earliest value of the window's date from which rows were deleted, if any row was absent.
    pub deleted_from: Option<Text>,
    /// For each date of a fact, how many rows were deleted on each day.
    pub deletes_by_day: Vec<(DateColumn, BTreeMap<Text, u64>)>,
}

/// `empties_window`: a person has said that an extract without any date is right.
pub fn delete(
    tx: &mut Tx<'_>,
    window: &Window<'_>,
    mut keys: Sorter,
    merge: &mut Merge<'_>,
    empties_window: bool,
) -> Result<Absent> {
    let mut absent = Absent::default();
    if keys.count() == 0 {
        return Ok(absent);
    }
    let mut starts = Vec::new();
    for date in window.rolling_dates().into_iter().filter(|_| merge.feed.mode == Mode::Full) {
        let start;
        (start, keys) = earliest_shown(tx, window, &date, keys)?;
        absent.shows_no_date |= start.is_none();
        // With no date to start from, either every absent row goes or none does.
        absent.deleted_from =
            Some(start.clone().unwrap_or(if empties_window { EMPTY } else { char::MAX.to_compact_string() }));
        if start.is_some() || !empties_window {
            starts.push((date, start));
        }
    }
    if merge.feed.kind == Kind::Fact && merge.feed.mode == Mode::Full {
        absent.deletes_by_day = window.dating_columns().into_iter().map(|date| (date, BTreeMap::new())).collect();
    }
    let mut keys = keys.finish()?;
    while let Some(mut batch) = keys.next_keys(BATCH)? {
        let mut older = HashSet::default();
        for (date, start) in &starts {
            let dates = window.dates_of(tx.store, date, &batch)?.into_iter();
            older.extend(
                dates.filter(|(_, value)| start.as_ref().is_none_or(|start| value < start)).map(|(key, _)| key),
            );
        }
        absent.kept += older.len() as u64;
        batch.retain(|key| !older.contains(key));
        for (date, deletes) in &mut absent.deletes_by_day {
            for (_, value) in window.dates_of(tx.store, date, &batch)? {
                *deletes.entry(day_of(&value).into()).or_default() += 1;
            }
        }
        merge.delete(tx, batch)?;
    }
    merge.flush(tx)?;
    Ok(absent)
}

/// The earliest value of a date that the extract shows inside the window. Also gives the absent keys back.
///
/// The extract's lines are stored by now, so each live row is either shown or absent. Of all their dates in order, the
/// first that the absent rows do not account for is a shown one's.
fn earliest_shown(
    tx: &mut Tx<'_>,
    window: &Window<'_>,
    date: &DateColumn,
    keys: Sorter,
) -> Result<(Option<Text>, Sorter)> {
    let mut keys = keys.finish()?;
    let (mut keys_again, mut absent_dates) = (tx.sorter(16), tx.sorter(16));
    while let Some(batch) = keys.next_keys(BATCH)? {
        for (_, value) in window.dates_of(tx.store, date, &batch)? {
            absent_dates.push_key(&value)?;
        }
        for key in batch {
            keys_again.push_key(&key)?;
        }
    }
    let count = absent_dates.count();
    let mut absent_dates = absent_dates.finish()?;
    let mut earliest = None;
    window.earliest(tx.store, date, count + 1, |value| {
        if absent_dates.is_at(&value) {
            return absent_dates.advance();
        }
        earliest.get_or_insert(value);
        Ok(())
    })?;
    Ok((earliest, keys_again))
}

/// The first rows that a run has deleted, each by its key and label, or without a key by all its values.
pub fn first_deleted(tx: &mut Tx<'_>, feed: &str, run: i64) -> Result<Vec<String>> {
    let layout = tx.layout.clone();
    let feed = layout.feed(feed)?;
    let mut shown: Vec<usize> = if feed.key.is_empty() { (0..feed.columns.len()).collect() } else { feed.key.clone() };
    shown.extend(feed.label.filter(|label| !shown.contains(label)));
    let (mut names, mut last_key) = (Vec::new(), None);
    while names.len() < ROWS_NAMED {
        let versions = journal::of_run(tx, feed, run, last_key.as_ref(), BATCH)?;
        let Some(last) = versions.last() else { break };
        last_key = Some(last.row.key.clone());
        for row in versions.iter().map(|version| &version.row.current).filter(|row| row.deleted) {
            names.push(shown.iter().map(|column| row.values[*column].as_str()).collect::<Vec<_>>().join("  "));
        }
    }
    names.truncate(ROWS_NAMED);
    Ok(names)
}
