//! What a front end asks of a load, and what it gets back.

use std::path::PathBuf;

use chrono::{NaiveDate, NaiveDateTime};
use serde::Serialize;

use super::rejected::Reject;
use crate::backend::placing::preview::Preview;
use crate::error::Error;
use crate::model::diff::Counts;
use crate::model::guard::Guard;
use crate::model::types::FeedName;
use crate::model::value::Text;

#[derive(Clone, Debug, Default)]
pub struct LoadRequest {
    pub feed: FeedName,
    /// Instead of the feed's source.
    pub files: Option<Vec<PathBuf>>,
    /// For every file, instead of the one that its name or its headers suggest.
    pub layout: Option<Text>,
    pub as_of: Option<NaiveDateTime>,
    pub window: Option<(NaiveDate, NaiveDate)>,
    pub allow_deletes: bool,
    pub allow_rejects: bool,
    pub allow_incomplete: bool,
    /// Loads a file that was loaded or taken back before, or that is older than what it replaces.
    pub again: bool,
    /// What a person saw before lifting a guard, which stays lifted only that far: the file may have changed since.
    pub previewed: Option<Counts>,
    pub dry_run: bool,
}

impl LoadRequest {
    pub fn lifts_a_guard(&self) -> bool {
        self.allow_deletes || self.allow_rejects || self.allow_incomplete || self.again
    }

    pub(super) fn lifts(&self, guard: Guard, counts: &Counts) -> bool {
        let seen = self.previewed.as_ref().unwrap_or(counts);
        let is_as_seen = Counts { held: seen.held, ..*counts } == *seen;
        match guard {
            Guard::Deletes => self.allow_deletes && counts.deleted <= seen.deleted,
            Guard::Rejects => self.allow_rejects && counts.rejected <= seen.rejected,
            Guard::Incomplete => self.allow_incomplete && is_as_seen,
            Guard::Again => self.again && is_as_seen,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Run {
    /// None for a dry run.
    pub run: Option<i64>,
    pub feed: FeedName,
    /// Where each file is a run of its own.
    pub file: Option<Text>,
    #[serde(flatten)]
    pub counts: Counts,
    /// Absent rows inside the window that were not deleted, since the extract shows nothing as old.
    pub kept: u64,
    /// Why nothing was loaded.
    pub refusal: Option<Error>,
    /// The guard that refused, which the request can lift.
    pub guard: Option<Guard>,
    /// In a preview, the first rows that it would delete, each by its key and label.
    #[serde(skip)]
    pub deleted_rows: Vec<String>,
    pub reading: String,
    pub notes: Vec<String>,
    /// The first 20.
    pub rejects: Vec<Reject>,
    /// What the run did to rows that were already loaded, such as facts that waited for its masters.
    pub preview: Preview,
}
