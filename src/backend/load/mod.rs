//! Loads. One run of one feed is one transaction over the ODS, every country, the held rows and what depends on them.

mod absent;
mod delivery;
mod extract;
mod guards;
mod input;
mod job;
mod merge;
mod packet;
mod reading;
pub(super) mod rejects;
pub(super) mod runs;
mod sieve;
mod window;

use std::path::PathBuf;

use chrono::{NaiveDate, NaiveDateTime};
use serde::Serialize;

pub(super) use extract::cell;
pub(super) use input::matching;
pub use rejects::Reject;

use super::Backend;
use super::placing::Preview;
use super::watch::Watch;
use crate::config::FeedSource;
use crate::error::{Error, ErrorKind, Result};
use crate::model::definition::Mode;
use crate::model::diff::Counts;
use crate::model::guard::Guard;
use crate::model::value::Text;
use crate::source::{Input, check_is_no_url};
use job::Job;
use rejects::RejectsOf;
use runs::Started;

#[derive(Clone, Debug, Default)]
pub struct LoadRequest {
    pub feed: Text,
    /// Instead of the feed's source.
    pub files: Option<Vec<PathBuf>>,
    pub as_of: Option<NaiveDateTime>,
    pub window: Option<(NaiveDate, NaiveDate)>,
    pub allow_deletes: bool,
    pub allow_rejects: bool,
    pub allow_incomplete: bool,
    /// Loads a delta that was loaded before.
    pub again: bool,
    /// What a person saw before lifting a guard, which stays lifted only that far: the file may have changed since.
    pub previewed: Option<Counts>,
    pub dry_run: bool,
}

impl LoadRequest {
    pub fn lifts_a_guard(&self) -> bool {
        self.allow_deletes || self.allow_rejects || self.allow_incomplete || self.again
    }

    fn lifts(&self, guard: Guard, counts: &Counts) -> bool {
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
    pub feed: Text,
    #[serde(flatten)]
    pub counts: Counts,
    /// Absent rows inside the window that were not deleted, since the extract shows nothing as old.
    pub kept: u64,
    /// Why nothing was loaded.
    pub refusal: Option<Error>,
    /// The guard that refused, which the request can lift.
    pub guard: Option<Guard>,
    pub reading: String,
    pub notes: Vec<String>,
    /// The first 20.
    pub rejects: Vec<Reject>,
    /// What the run did to rows that were already loaded, such as facts that waited for its masters.
    pub preview: Preview,
}

impl Backend {
    /// A run that is refused, or whose source cannot be read, is `Ok` with its `refusal`.
    pub fn load(&mut self, request: &LoadRequest) -> Result<Run> {
        request.files.iter().flatten().try_for_each(|file| check_is_no_url(file))?;
        self.writing(&format!("loading {}", request.feed), |backend| {
            let source = backend.source_of(&request.feed)?;
            let folder = backend.workspace.folder().to_owned();
            let mut run = Run { feed: request.feed.clone(), ..Run::default() };
            let mode = backend.read(|tx| Ok(tx.layout.feed(&request.feed)?.mode))?;
            let input = backend.read(|tx| Ok(input::choose(tx, &folder, &source, request, &mut run.notes)))?;
            let part_names = input.iter().flatten().flat_map(|input| input::part_names(&folder, input)).collect();
            let mut job = Job { request, source, input, part_names, run, first_rejects: Vec::new() };
            // Confirming a refused delta must not load again what this run has passed over.
            let chosen = match &job.input {
                Ok(Some(Input::Files(files))) if mode == Mode::Delta => Some(files.clone()),
                _ => request.files.clone(),
            };
            let files = chosen.as_deref();
            let started = backend.write(|tx| {
                let started = Started::new(tx, request, files, job.part_names.join(", ").into())?;
                if !request.dry_run {
                    started.record_start(tx, &job.run)?;
                    job.run.run = Some(started.run);
                }
                Ok(started)
            })?;
            match backend.write(|tx| job.load(tx, &started)) {
                Ok(()) => Ok(job.run),
                Err(error) if error.kind == ErrorKind::InDoubt => Err(error),
                Err(error) => backend.record_refusal(job, &started, error),
            }
        })
    }

    fn record_refusal(&mut self, mut job: Job<'_>, started: &Started, error: Error) -> Result<Run> {
        if job.run.guard.is_none() {
            // What a guard refused is worth seeing whole; how far a failed run got is not.
            job.run.counts = Counts { read: job.run.counts.read, ..Counts::default() };
            job.run.kept = 0;
            job.first_rejects.clear();
            job.run.rejects.clear();
        }
        job.run.refusal = Some(error.clone());
        if !job.request.dry_run {
            // The record is written even after a cancel. Where that fails too, the run shows as interrupted.
            let watch = self.store.watch.clone();
            self.store.set_watch(Watch::default());
            let _ = self.write(|tx| {
                let of = RejectsOf { run: started.run, feed: &job.run.feed, since: &started.as_of };
                rejects::store(tx, of, &job.first_rejects, 0, None)?;
                started.record_end(tx, &job.run)
            });
            self.store.set_watch(watch);
        }
        if error.kind == ErrorKind::Cancelled { Err(error) } else { Ok(job.run) }
    }

    /// Loads every feed that has a source, masters and parents first, each as `options` say but for their feed.
    /// A refused feed stops no other. In a dry run, each feed sees what those before it would have loaded.
    pub fn load_all(&mut self, options: &LoadRequest) -> Result<Vec<Run>> {
        let catalog = self.catalog()?;
        let feeds: Vec<Text> =
            catalog.feeds.into_iter().filter(|feed| !feed.source.is_empty()).map(|feed| feed.name).collect();
        if feeds.is_empty() {
            let hint = match catalog.needs_apply {
                true => "`keybridge apply` takes up the edits to keybridge.toml",
                false => "`keybridge feed add FILE` adds one",
            };
            return Err(Error::usage("there is no feed with a source").hint(hint));
        }
        if !options.dry_run {
            return self.load_in_turn(feeds, options);
        }
        self.check_may_write()?;
        let for_real = LoadRequest { dry_run: false, ..options.clone() };
        let runs = self.rehearse("previewing a load", |backend| backend.load_in_turn(feeds, &for_real))?;
        Ok(runs.into_iter().map(|run| Run { run: None, ..run }).collect())
    }

    fn load_in_turn(&mut self, feeds: Vec<Text>, options: &LoadRequest) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for feed in feeds {
            match self.load(&LoadRequest { feed: feed.clone(), ..options.clone() }) {
                Ok(run) => runs.push(run),
                Err(error) if runs.is_empty() => return Err(error),
                // The feeds before this one are stored, so the answer must still tell of them.
                Err(error) => {
                    let is_cancelled = error.kind == ErrorKind::Cancelled;
                    runs.push(Run { feed, refusal: Some(error), ..Run::default() });
                    if is_cancelled {
                        break;
                    }
                }
            }
        }
        Ok(runs)
    }

    /// The file's `source` and `read` count where there is a file, since edits to them need no `apply`.
    pub(super) fn source_of(&mut self, feed: &str) -> Result<FeedSource> {
        let stored = self.read(|tx| tx.layout.feed(feed).map(|_| tx.layout.config.clone()))?;
        Ok(self.workspace.file.as_ref().unwrap_or(&stored).sources.get(feed).cloned().unwrap_or_default())
    }
}
