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
    /// See [`Feed::slice_of`].
    pub slice: Text,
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
        let column = &feed.columns[column];
        feed.delete_when.iter().chain(&feed.filter).any(|test| test.name == column.name || test.name == column.header)
    };
    (0..values.len()).any(|column| {
        !trim(&values[column]).is_empty()
            && !feed.key.contains(&column)
            && feed.latest_by != Some(column)
            && feed.columns[column].compute.is_none()
            && !is_tested(column)
    })
}

/// A version in the journal, with what only loads need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stored {
    pub row: SourceRow,
    pub hash: Text,
    /// The `latest_by` value of the delete, since a deleted row keeps its own values.
    pub delete_stamp: Text,
    /// The run of the version before it.
    pub follows: Option<i64>,
    /// None where no line made it, as when a row is absent from a full extract.
    pub place: Option<Place>,
    pub slice: Text,
    /// The journal no longer has it, and it was read back from its country's table.
    pub purged: bool,
    /// What a purged fact's country table is reconciled with.
    pub purged_amount: Text,
}

/// What a version did to its row, as a person would say it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RowEffect {
    Inserted,
    Updated,
    Restored,
    Deleted,
}

/// None for a version that only notes a delete of what was not there.
pub fn effect_between(before: Option<&SourceRow>, after: &SourceRow) -> Option<RowEffect> {
    let was_deleted = before.filter(|before| !before.created.is_empty()).map(|before| before.current.deleted);
    match (was_deleted, after.current.deleted) {
        (Some(false), true) => Some(RowEffect::Deleted),
        (_, true) => None,
        (None, false) => Some(RowEffect::Inserted),
        (Some(true), false) => Some(RowEffect::Restored),
        (Some(false), false) => Some(RowEffect::Updated),
    }
}

/// A master's earlier versions, from all that the journal has before the current one, oldest first.
/// A version replaces one with the same stamp, and the record of a delete of nothing is none.
pub fn past_versions(earlier: Vec<SourceRow>, current: &Version) -> Vec<Version> {
    let mut past: Vec<Version> = Vec::new();
    for row in earlier.into_iter().filter(|row| !row.created.is_empty()) {
        past.pop_if(|last| last.since == row.current.since);
        past.push(row.current);
    }
    past.pop_if(|last| last.since == current.since);
    past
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
        (false, false) if hash_text(incoming.hash) == stored.hash && incoming.slice == stored.slice => {
            Effect::Unchanged
        }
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
    /// A master's version that ends becomes the last of its past ones.
    pub fn advance(&mut self, feed: &Feed, effect: Effect, line: Option<Incoming>, stamp: Stamp<'_>) {
        let row = &mut self.row;
        self.follows = Some(row.run).filter(|run| *run != 0);
        self.place = line.as_ref().map(|line| line.place);
        self.purged = false;
        row.run = stamp.run;
        self.delete_stamp = match (&line, feed.latest_by) {
            (Some(line), Some(column)) if line.is_delete() => line.values[column].clone(),
            _ => Text::default(),
        };
        if effect == Effect::Tombstone && !row.created.is_empty() {
            return;
        }
        // A version replaces one with the same stamp.
        if feed.kind == Kind::Master && !row.created.is_empty() && row.current.since != stamp.as_of {
            row.past.push(row.current.clone());
        }
        let values = match line.filter(|_| effect != Effect::Delete) {
            Some(line) => {
                self.hash = hash_text(line.hash);
                self.slice = line.slice;
                line.values
            }
            None => std::mem::take(&mut row.current.values),
        };
        let deleted = matches!(effect, Effect::Delete | Effect::Tombstone);
        row.current = Version { values, deleted, since: stamp.as_of.clone() };
        if effect == Effect::Insert {
            row.created = stamp.as_of.clone();
        }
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
