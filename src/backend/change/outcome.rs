//! What a change does, or would do.

use serde::{Deserialize, Serialize};

use super::entry::{Entries, LoggedEdit};
use crate::backend::placing::preview::Preview;
use crate::backend::tables::transaction::Tx;
use crate::model::finding::{Finding, Level};

/// A faulty file of a million rows is no clearer for a million findings.
pub const MOST_FINDINGS: usize = 1000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub committed: bool,
    pub change: Option<i64>,
    /// With `approval`, the number of the proposal that the change became.
    pub proposal: Option<i64>,
    /// The change that this one takes back.
    pub undoes: Option<i64>,
    /// Errors, warnings that were not accepted, or an outdated preview stand in its way.
    pub blocked: bool,
    pub summary: String,
    /// The steps of an `apply`, or how a file was read.
    pub notes: Vec<String>,
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
    /// The first 200 edits.
    pub edits: Vec<LoggedEdit>,
    pub findings: Vec<Finding>,
    pub preview: Preview,
    /// Of all its edits, in any order.
    #[serde(skip)]
    pub fingerprint: u64,
    /// It erases values, whose bytes must leave the file after the commit.
    #[serde(skip)]
    pub erases: bool,
}

impl Outcome {
    pub fn is_empty(&self) -> bool {
        self.added + self.changed + self.removed == 0
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error)
    }

    pub(in crate::backend) fn find(&mut self, finding: Finding) {
        // Errors are counted apart, so that no number of warnings can hide one.
        if self.findings.len() < MOST_FINDINGS || (finding.level == Level::Error && !self.has_errors()) {
            self.findings.push(finding);
        }
    }
}

/// A change that is worked out, but not checked against the stored state yet.
pub struct Plan {
    pub entries: Entries,
    pub outcome: Outcome,
    /// Its entries come from the log, so the rows that they were made for may have changed. Any other plan is made
    /// under its locks, or found by `Planning::plan` to still hold.
    pub is_replayed: bool,
}

impl Plan {
    pub fn new(tx: &Tx<'_>) -> Self {
        Self { entries: Entries::new(tx), outcome: Outcome::default(), is_replayed: false }
    }
}
