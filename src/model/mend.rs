//! Cells that a steward has corrected. The ODS keeps what the source sent, and placing lays the mends over it.
//!
//! A rejected line's mended cells may be no values at all, so they are *withheld*: the ODS has them empty, and the mend
//! remembers their text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::definition::Feed;
use super::place::{SourceRow, Version};
use super::typing::{Flaw, Typing};
use super::value::{EMPTY, Row, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mend {
    pub column: usize,
    pub sent: Text,
    pub mended: Text,
    /// The run that wrote the version which was mended.
    pub run: i64,
    pub is_withheld: bool,
}

/// One key's mends, oldest first, with what the source has sent since.
#[derive(Clone, Debug, Default)]
pub struct RowMends {
    pub mends: Vec<Mend>,
    /// From the oldest mend's version on, oldest first.
    pub versions: Vec<SourceRow>,
    /// The column and the run, where a withheld cell came empty.
    pub emptied: Vec<(usize, i64)>,
}

impl Mend {
    fn in_the_ods(&self) -> &str {
        if self.is_withheld { "" } else { &self.sent }
    }
}

impl RowMends {
    /// The first run that sent another value for the cell.
    fn lapsed_by(&self, mend: &Mend) -> Option<i64> {
        let differing = self.versions.iter().filter(|row| row.current.values[mend.column] != mend.in_the_ods());
        let emptied = self.emptied.iter().filter(|(column, _)| mend.is_withheld && *column == mend.column);
        differing.map(|row| row.run).chain(emptied.map(|(_, run)| *run)).filter(|run| *run > mend.run).min()
    }

    /// Of each column, the latest mend that has not lapsed.
    fn lasting(&self, applies: impl Fn(&Mend) -> bool) -> Vec<&Mend> {
        let lasting = self.mends.iter().filter(|mend| self.lapsed_by(mend).is_none() && applies(mend));
        lasting.map(|mend| (mend.column, mend)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Those that change the row's current version.
    pub fn in_force(&self, row: &SourceRow) -> Vec<&Mend> {
        self.lasting(|mend| {
            row.current.values[mend.column] == mend.in_the_ods() && (!mend.is_withheld || row.run >= mend.run)
        })
    }

    /// The run that a new mend names: a cell that came empty has no version of its own.
    pub fn last_run(&self, of_current_version: i64) -> i64 {
        self.emptied.iter().map(|(_, run)| *run).fold(of_current_version, i64::max)
    }

    /// Those that let a line in which would be rejected.
    pub fn withholding(&self) -> Vec<Mend> {
        self.lasting(|mend| mend.is_withheld).into_iter().cloned().collect()
    }

    /// A master's earlier version stays as it was mended, also after the mend has lapsed.
    fn covers(&self, mend: &Mend, past: &Version) -> bool {
        let since = |run: i64| self.versions.iter().find(|row| row.run >= run).map(|row| &row.current.since);
        past.values[mend.column] == mend.in_the_ods()
            && (!mend.is_withheld || since(mend.run).is_some_and(|from| past.since >= *from))
            && self.lapsed_by(mend).and_then(since).is_none_or(|until| past.since < *until)
    }

    /// Gives one version of the journal the values that it was placed with, even if the mend has lapsed since.
    pub fn lay_over_version(&self, typing: &Typing<'_>, row: &mut SourceRow) {
        let covers = |mend: &&Mend| {
            row.current.values[mend.column] == mend.in_the_ods()
                && (!mend.is_withheld || row.run >= mend.run)
                && self.lapsed_by(mend).is_none_or(|lapsed| row.run < lapsed)
        };
        let covering: Vec<_> = self.mends.iter().filter(covers).collect();
        lay_over(typing, &covering, &mut row.current.values);
    }

    pub fn lay_over(&self, typing: &Typing<'_>, row: &mut SourceRow) {
        let in_force = self.in_force(row);
        lay_over(typing, &in_force, &mut row.current.values);
        for past in &mut row.past {
            let covering: Vec<_> = self.mends.iter().filter(|mend| self.covers(mend, past)).collect();
            lay_over(typing, &covering, &mut past.values);
        }
    }
}

/// Where a formula fails on the mended values, only the withheld cells are filled: the load has tried those.
fn lay_over(typing: &Typing<'_>, mends: &[&Mend], values: &mut Row) {
    if mends.is_empty() {
        return;
    }
    let mut mended = values.clone();
    for mend in mends {
        mended[mend.column] = mend.mended.clone();
    }
    if typing.compute(&mut mended).is_ok() {
        *values = mended;
    } else if mends.iter().any(|mend| !mend.is_withheld) {
        lay_over(typing, &mends.iter().copied().filter(|mend| mend.is_withheld).collect::<Vec<_>>(), values);
    }
}

/// Types a line with these mends' values, as a load would, and then leaves their cells empty for the ODS.
pub fn withhold(typing: &Typing<'_>, mends: &[&Mend], erased: &[usize], values: &mut [Text]) -> Result<(), Flaw> {
    let mut settled = erased.to_vec();
    for mend in mends {
        values[mend.column] = mend.mended.clone();
        settled.push(mend.column);
    }
    typing.rest_without(values, &settled)?;
    for mend in mends {
        values[mend.column] = EMPTY;
    }
    typing.compute(values).map(drop)
}

pub fn why_unmendable(feed: &Feed, column: usize) -> Option<&'static str> {
    if feed.key.contains(&column) {
        Some("is part of the key")
    } else if feed.columns[column].compute.is_some() {
        Some("is computed from other columns")
    } else if feed.slice.contains(&column) {
        Some("says which slice the row is in")
    } else if feed.latest_by == Some(column) {
        Some("says which version is the latest")
    } else {
        None
    }
}

/// What is kept of a rejected line, so that it can be mended though it never comes again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RejectedCells {
    /// Which of its run's files.
    pub part: u32,
    /// The slice that the file's name gives.
    pub file_slice: Text,
    /// By column, as read; for an unreadable one, its text.
    pub cells: BTreeMap<Text, Text>,
    pub unreadable: Vec<Text>,
}

impl RejectedCells {
    pub fn row(&self, feed: &Feed) -> Row {
        feed.columns.iter().map(|column| self.cells.get(&column.name).cloned().unwrap_or_default()).collect()
    }
}
