//! What a row would be if one run had never happened.
//!
//! The journal has only what each run changed. A later run that left a row alone may have confirmed it, or may not have
//! mentioned it, and without the earlier run those two end differently. So each run also records its [`Coverage`]. From
//! both, [`without_run`] works out what each later run said of the row, and loads that again over the earlier version.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::definition::Feed;
use super::diff::{Effect, Incoming, LineKind, Place, Stamp, Stored, effect};
use super::key::parse_hash;
use super::row_hash::RowHasher;
use super::value::{Text, day_of};

/// A run lists at most this many keys. Past that, an undo across it may be refused.
pub const MOST_LISTED: usize = 10_000;

/// The stored rows that a run spoke for, whether it had a line for them or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    NoFile,
    /// A delta speaks only for its own lines.
    OwnLines,
    All,
    /// Those of a window. `from` is the earliest value that the run deleted from, if it came to look for one.
    Dates {
        column: Text,
        first_day: Text,
        last_day: Option<Text>,
        from: Option<Text>,
    },
    /// `passed_over` are those of which a newer file was loaded already.
    Slices {
        loaded: BTreeSet<Text>,
        passed_over: BTreeSet<Text>,
    },
    Unknown,
}

/// What became of a line that changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdleLine {
    Unchanged,
    /// It was older than the stored version, or rejected, and its values are not kept.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub extent: Extent,
    /// The lines that changed nothing, but for unchanged ones within extent. None where they were too many.
    pub idle: Option<BTreeMap<Text, IdleLine>>,
}

pub struct LaterRun {
    pub run: i64,
    pub as_of: Text,
    pub coverage: Coverage,
    /// The keys of its rejected lines; the empty key for any that could not be read.
    pub rejected: BTreeSet<Text>,
    /// Its coverage differs from the stored one.
    pub is_amended: bool,
}

/// What a run said of one key.
enum Statement {
    Line(Incoming),
    /// Its extract lacked the key.
    Lacked,
    Unknown,
}

impl Coverage {
    /// That of a run that found no new file.
    pub fn of_no_file() -> Self {
        Self { extent: Extent::NoFile, idle: Some(BTreeMap::new()) }
    }

    pub fn is_of_no_file(&self) -> bool {
        self.extent == Extent::NoFile
    }
}

impl Extent {
    /// Whether this run passed over a slice that the earlier one had loaded. Those lines are not kept.
    pub fn gave_way_to(&self, earlier: &Extent) -> bool {
        match (self, earlier) {
            (Extent::Slices { passed_over, .. }, Extent::Slices { loaded, .. }) => !passed_over.is_disjoint(loaded),
            _ => false,
        }
    }

    /// Whether the row is live in a slice that the run did not replace.
    fn leaves_to_another_slice(&self, row: &Stored) -> bool {
        matches!(self, Extent::Slices { loaded, .. } if !row.row.current.deleted && !loaded.contains(&row.slice))
    }

    /// Whether a live row that the extract lacked was deleted for that. None where that cannot be told.
    fn deletes(&self, feed: &Feed, row: &Stored) -> Option<bool> {
        match self {
            Extent::NoFile | Extent::OwnLines => Some(false),
            Extent::All => Some(true),
            Extent::Slices { passed_over, .. } if passed_over.contains(&row.slice) => None,
            Extent::Slices { loaded, .. } => Some(loaded.contains(&row.slice)),
            Extent::Dates { from, .. } => match self.date_inside(feed, row)? {
                None => Some(false),
                Some("") => Some(true),
                Some(date) => from.as_ref().map(|from| date >= from.as_str()),
            },
            Extent::Unknown => None,
        }
    }

    /// The row's date, if it lies in the window. An empty one does.
    fn date_inside<'a>(&self, feed: &Feed, row: &'a Stored) -> Option<Option<&'a str>> {
        let Extent::Dates { column, first_day, last_day, .. } = self else { return None };
        let date = row.row.current.values[feed.column(column)?].as_str();
        let is_inside =
            day_of(date) >= first_day.as_str() && last_day.as_ref().is_none_or(|last| day_of(date) <= last.as_str());
        Some((date.is_empty() || is_inside).then_some(date))
    }

    /// Whether a live row that the run left alone must have been in its extract.
    fn confirms(&self, feed: &Feed, row: &Stored) -> Option<bool> {
        match self {
            // No row of the window was absent, or the run would have looked for its earliest date.
            Extent::Dates { from: None, .. } => Some(self.date_inside(feed, row)?.is_some()),
            _ => self.deletes(feed, row),
        }
    }
}

/// The line that makes this version, or that leaves it unchanged.
fn line_of(feed: &Feed, version: &Stored) -> Incoming {
    let mut values = version.row.current.values.clone();
    let place = version.place.unwrap_or(Place { part: 0, line: 0 });
    if !version.row.current.deleted {
        return Incoming {
            place,
            kind: LineKind::Row,
            values,
            hash: parse_hash(&version.hash),
            slice: version.slice.clone(),
        };
    }
    for (column, value) in values.iter_mut().enumerate() {
        if feed.latest_by == Some(column) && !version.delete_stamp.is_empty() {
            value.clone_from(&version.delete_stamp);
        } else if feed.latest_by != Some(column) && !feed.key.contains(&column) {
            value.clear();
        }
    }
    Incoming {
        place,
        kind: LineKind::Delete,
        hash: RowHasher::new(feed).hash(&values),
        values,
        slice: version.slice.clone(),
    }
}

impl LaterRun {
    fn note_idle(&mut self, feed: &Feed, found: &Stored, effect: Effect) {
        let Coverage { extent, idle } = &mut self.coverage;
        let Some(listed) = idle else { return };
        let is_unchanged = effect == Effect::Unchanged;
        if is_unchanged && !found.row.current.deleted && extent.confirms(feed, found) == Some(true) {
            return;
        }
        listed.insert(found.row.key.clone(), if is_unchanged { IdleLine::Unchanged } else { IdleLine::Lost });
        idle.take_if(|listed| listed.len() > MOST_LISTED);
        self.is_amended = true;
    }

    /// For a key of which it wrote no version, given the one that it found.
    fn statement(&self, feed: &Feed, found: &Stored) -> Statement {
        let key = &found.row.key;
        let Coverage { extent, idle } = &self.coverage;
        let has_unreadable_keys = *extent != Extent::OwnLines && !feed.key.is_empty() && self.rejected.contains("");
        if self.rejected.contains(key) || has_unreadable_keys {
            return Statement::Unknown;
        }
        match idle.as_ref().and_then(|idle| idle.get(key)) {
            Some(IdleLine::Unchanged) => return Statement::Line(line_of(feed, found)),
            Some(IdleLine::Lost) => return Statement::Unknown,
            None => {}
        }
        // Without the list, only a run that sees every row, and sees no versions, can be read.
        let is_plain = feed.latest_by.is_none() && matches!(extent, Extent::All | Extent::Slices { .. });
        if idle.is_none() && !is_plain {
            return Statement::Unknown;
        }
        match extent.confirms(feed, found) {
            None => Statement::Unknown,
            Some(true) if !found.row.current.deleted => Statement::Line(line_of(feed, found)),
            Some(_) => Statement::Lacked,
        }
    }
}

/// Whether every later run would treat the two alike.
fn have_converged(one: Option<&Stored>, other: &Stored) -> bool {
    one.is_some_and(|one| {
        (one.row.current.deleted, &one.hash, &one.delete_stamp, &one.slice)
            == (other.row.current.deleted, &other.hash, &other.delete_stamp, &other.slice)
    })
}

/// One key's versions in the journal, around the run that is taken back.
pub struct KeyHistory<'a> {
    pub before: Option<&'a Stored>,
    pub taken_back: &'a Stored,
    /// Oldest first.
    pub later: &'a [Stored],
}

/// The versions that would follow `before`. The error is the first later run of which that cannot be told.
///
/// A later run whose line no longer changes anything loses its version. Its coverage then lists the line, or the next
/// undo would take it that the run never mentioned the key.
pub fn without_run(feed: &Feed, history: &KeyHistory<'_>, later_runs: &mut [LaterRun]) -> Result<Vec<Stored>, i64> {
    let mut versions: Vec<Stored> = Vec::new();
    let mut found = history.taken_back;
    let mut written = history.later.iter().peekable();
    for run in later_runs {
        let state = versions.last().or(history.before);
        let own_version = written.next_if(|version| version.row.run == run.run);
        let statement = match own_version {
            Some(version) if version.row.current.deleted && version.place.is_none() => Statement::Lacked,
            Some(version) => Statement::Line(line_of(feed, version)),
            None if have_converged(state, found) => continue,
            None => run.statement(feed, found),
        };
        let (effect, line) = match (statement, state) {
            (Statement::Unknown, _) => return Err(run.run),
            // It would have rejected the line, and an undo makes no rejects.
            (Statement::Line(_), Some(state)) if run.coverage.extent.leaves_to_another_slice(state) => {
                return Err(run.run);
            }
            (Statement::Line(line), _) => (effect(feed, &line, state), Some(line)),
            (Statement::Lacked, Some(state)) if !state.row.current.deleted => {
                let was_deleted_so = own_version.is_some() && have_converged(Some(state), found);
                let is_deleted = was_deleted_so || run.coverage.extent.deletes(feed, state).ok_or(run.run)?;
                (if is_deleted { Effect::Delete } else { Effect::Unchanged }, None)
            }
            (Statement::Lacked, _) => (Effect::Unchanged, None),
        };
        if effect == Effect::Blanks {
            return Err(run.run);
        }
        let has_written_line = line.is_some() && own_version.is_some();
        if effect.is_written() {
            let mut next = state.cloned().unwrap_or_else(|| Stored::new(history.taken_back.row.key.clone()));
            next.advance(feed, effect, line, Stamp { run: run.run, as_of: &run.as_of });
            next.row.past.clear();
            if own_version.is_none() && !next.row.current.deleted {
                // The run's own line is not known, since it changed nothing at the time.
                next.place = None;
            }
            versions.push(next);
        } else if let Some(state) = state.filter(|_| has_written_line) {
            run.note_idle(feed, state, effect);
        }
        found = own_version.unwrap_or(found);
    }
    Ok(versions)
}
