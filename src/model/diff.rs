//! What an extract's rows mean for the ODS: what each changes, and the counts of a run.

use std::cmp::Ordering;

use chrono::{Days, NaiveDate};
use serde::Serialize;

use super::definition::{Feed, Kind, Mode};
use super::key::hash_text;
use super::place::{SourceRow, Version};
use super::value::{Row, Text, trim};

/// Where a line stands in an extract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Which of the extract's files.
    pub part: u32,
    pub line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Row,
    /// It matches `delete_when`.
    Delete,
    /// It is rejected, but its key is present all the same.
    Rejected,
    /// It is rejected, and may or may not have this key. It only keeps the stored row from being deleted.
    Doubtful,
}

/// A line of an extract.
#[derive(Clone, Debug)]
pub struct Incoming {
    pub place: Place,
    pub kind: LineKind,
    pub values: Row,
    pub hash: u128,
}

impl Incoming {
    pub fn is_delete(&self) -> bool {
        self.kind == LineKind::Delete
    }

    /// Whether it is a change log's row that brings nothing but its key and stamp, as archiving writes them.
    pub fn is_bare(&self, feed: &Feed) -> bool {
        let is_change_log = feed.mode == Mode::Delta && !feed.delete_when.is_empty();
        is_change_log && self.kind == LineKind::Row && !has_content(feed, &self.values)
    }
}

/// Whether a row has a value beside its key, its stamp and the columns that `filter` and `delete_when` look at.
pub fn has_content(feed: &Feed, values: &[Text]) -> bool {
    let is_tested = |column: usize| {
        feed.delete_when.iter().chain(&feed.filter).any(|test| test.header == feed.columns[column].header)
    };
    (0..values.len()).any(|column| {
        !trim(&values[column]).is_empty()
            && !feed.key.contains(&column)
            && feed.latest_by != Some(column)
            && !is_tested(column)
    })
}

/// A row of the ODS with what only loads need.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub row: SourceRow,
    pub hash: Text,
    /// The `latest_by` value of the delete, since a deleted row keeps its own values.
    pub delete_stamp: Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub read: u64,
    pub inserted: u64,
    pub updated: u64,
    pub restored: u64,
    pub unchanged: u64,
    pub superseded: u64,
    pub filtered: u64,
    pub rejected: u64,
    pub deleted: u64,
    /// The feed's source rows that are now held in any country.
    pub held: u64,
}

impl Counts {
    pub const NAMES: [&str; 10] = [
        "read",
        "inserted",
        "updated",
        "restored",
        "unchanged",
        "superseded",
        "filtered",
        "rejected",
        "deleted",
        "held",
    ];

    pub fn values(&self) -> [u64; 10] {
        let Self { read, inserted, updated, restored, unchanged, superseded, filtered, rejected, deleted, held } =
            *self;
        [read, inserted, updated, restored, unchanged, superseded, filtered, rejected, deleted, held]
    }

    pub fn changed(&self) -> u64 {
        self.inserted + self.updated + self.restored + self.deleted
    }

    pub fn reconciles(&self, deleted_by_flag: u64) -> bool {
        let written = self.inserted + self.updated + self.restored + deleted_by_flag;
        self.read == written + self.unchanged + self.superseded + self.filtered + self.rejected
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Insert,
    Update,
    Restore,
    Delete,
    /// A delete of a key that is unknown or deleted already: only its stamp is kept.
    Tombstone,
    Unchanged,
    Superseded,
    /// A bare row that would blank the stored values, and is rejected.
    Blanks,
}

pub fn effect(feed: &Feed, incoming: &Incoming, stored: Option<&Stored>) -> Effect {
    let Some(stored) = stored else { return if incoming.is_delete() { Effect::Tombstone } else { Effect::Insert } };
    let age = feed.latest_by.map_or(Ordering::Equal, |column| {
        let known =
            if stored.delete_stamp.is_empty() { &stored.row.current.values[column] } else { &stored.delete_stamp };
        feed.columns[column].kind.compare(&incoming.values[column], known)
    });
    match (incoming.is_delete(), stored.row.current.deleted) {
        _ if age.is_lt() => Effect::Superseded,
        _ if incoming.is_bare(feed) && has_content(feed, &stored.row.current.values) => Effect::Blanks,
        (true, true) if age.is_gt() => Effect::Tombstone,
        (true, true) => Effect::Unchanged,
        (true, false) => Effect::Delete,
        (false, true) if stored.row.created.is_empty() => Effect::Insert,
        (false, true) => Effect::Restore,
        (false, false) if hash_text(incoming.hash) == stored.hash => Effect::Unchanged,
        (false, false) => Effect::Update,
    }
}

/// The run that writes a version, and its time.
#[derive(Clone, Copy, Debug)]
pub struct Stamp<'a> {
    pub run: i64,
    pub as_of: &'a Text,
}

impl Effect {
    pub fn is_written(self) -> bool {
        !matches!(self, Effect::Unchanged | Effect::Superseded | Effect::Blanks)
    }
}

impl Stored {
    /// A key that has no version yet.
    pub fn new(key: Text) -> Self {
        Self { row: SourceRow { key, ..SourceRow::default() }, ..Self::default() }
    }

    /// Makes the next version the current one. Without a line, the row is absent from a full extract.
    /// Returns whether a master's version has ended, and is now the last of its past ones.
    pub fn advance(&mut self, feed: &Feed, effect: Effect, line: Option<Incoming>, stamp: Stamp<'_>) -> bool {
        let row = &mut self.row;
        self.delete_stamp = match (&line, feed.latest_by) {
            (Some(line), Some(column)) if line.is_delete() => line.values[column].clone(),
            _ => Text::default(),
        };
        if effect == Effect::Tombstone && !row.created.is_empty() {
            return false;
        }
        // A version replaces one with the same stamp.
        let ends_a_version = feed.kind == Kind::Master && !row.created.is_empty() && row.current.since != stamp.as_of;
        if ends_a_version {
            row.past.push(row.current.clone());
        }
        let values = match line.filter(|_| effect != Effect::Delete) {
            Some(line) => {
                self.hash = hash_text(line.hash);
                line.values
            }
            None => std::mem::take(&mut row.current.values),
        };
        let deleted = matches!(effect, Effect::Delete | Effect::Tombstone);
        row.current = Version { values, deleted, since: stamp.as_of.clone() };
        row.run = stamp.run;
        if effect == Effect::Insert {
            row.created = stamp.as_of.clone();
        }
        ends_a_version
    }
}

/// The first of the `days` days that end on `run_date`.
pub fn window_start(run_date: NaiveDate, days: u32) -> NaiveDate {
    let earliest = NaiveDate::from_ymd_opt(1, 1, 1).unwrap_or_default();
    run_date.checked_sub_days(Days::new(days.saturating_sub(1).into())).map_or(earliest, |start| start.max(earliest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_includes_the_runs_own_day() {
        assert_eq!(window_start("2026-03-01".parse().unwrap(), 45).to_string(), "2026-01-16");
    }
}
