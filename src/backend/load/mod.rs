//! One run of one feed: one transaction over the ODS, every country, the held rows and whatever depends on them.

mod extract;
mod input;
mod merge;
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
use super::held;
use super::layout::late_indexes;
use super::placing::{Placing, Preview, Purpose};
use super::sort::Sorter;
use super::transaction::{BATCH, Tx};
use super::watch::Watch;
use crate::config::FeedSource;
use crate::error::{Error, ErrorKind, Result};
use crate::model::definition::{Feed, Mode};
use crate::model::diff::{Counts, too_many, too_many_deletes};
use crate::model::place::FIRST_MOMENT;
use crate::model::value::{Text, parse_date};
use crate::model::words::{counted, grouped};
use crate::source::Input;
use merge::Merge;
use reading::Reading;
use runs::Started;
use sieve::Sieve;
use window::Deletable;

#[derive(Clone, Debug, Default)]
pub struct LoadRequest {
    pub feed: Text,
    /// Instead of the feed's source.
    pub files: Option<Vec<PathBuf>>,
    pub as_of: Option<NaiveDateTime>,
    pub window: Option<(NaiveDate, NaiveDate)>,
    pub allow_deletes: bool,
    pub allow_rejects: bool,
    /// What a person saw before lifting a guard, which stays lifted only that far: the file may have changed since.
    pub previewed: Option<Counts>,
    pub dry_run: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Guard {
    Deletes,
    Rejects,
}

impl Guard {
    fn name(self) -> &'static str {
        if self == Guard::Deletes { "deletes" } else { "rejects" }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Run {
    /// None for a dry run.
    pub run: Option<i64>,
    pub feed: Text,
    #[serde(flatten)]
    pub counts: Counts,
    /// Why nothing was loaded.
    pub refusal: Option<Error>,
    /// The guard that refused, which `allow_deletes` or `allow_rejects` lifts.
    pub guard: Option<Guard>,
    pub reading: String,
    pub notes: Vec<String>,
    /// The first 20.
    pub rejects: Vec<Reject>,
    /// What the run did to rows that were already loaded, such as facts that waited for its masters.
    pub preview: Preview,
}

struct Job<'a> {
    request: &'a LoadRequest,
    source: FeedSource,
    input: Result<Input>,
    parts: Vec<Text>,
    run: Run,
    /// The first rejects, for the record of a run that is refused.
    sample: Sorter,
}

impl Backend {
    /// A run that is refused, or whose source cannot be read, is `Ok` with its `refusal`.
    pub fn load(&mut self, request: &LoadRequest) -> Result<Run> {
        self.writing(&format!("loading {}", request.feed), |backend| {
            let source = backend.source_of(&request.feed)?;
            let folder = backend.workspace.folder();
            let input = input::resolve(folder, &request.feed, source.source.as_ref(), request.files.as_deref());
            let parts = input.as_ref().map_or(Vec::new(), |input| input::part_names(folder, input));
            let run = Run { feed: request.feed.clone(), ..Run::default() };
            let mut job = Job { request, source, input, parts, run, sample: Sorter::new(usize::MAX) };
            let started = backend.write(|tx| {
                let started = Started::new(tx, request, job.parts.join(", ").into())?;
                if !request.dry_run {
                    started.record_start(tx, &job.run)?;
                    job.run.run = Some(started.run);
                }
                Ok(started)
            })?;
            let Err(error) = backend.write(|tx| job.load(tx, &started)) else { return Ok(job.run) };
            if error.kind == ErrorKind::InDoubt {
                return Err(error);
            }
            if job.run.guard.is_none() {
                // What a guard refused is worth seeing whole; how far a failed run got is not.
                job.run.counts = Counts { read: job.run.counts.read, ..Counts::default() };
            }
            job.run.refusal = Some(error.clone());
            if !request.dry_run {
                // The record is written even after a cancel. Where that fails too, the run shows as interrupted.
                let watch = backend.store.watch.clone();
                backend.store.set_watch(Watch::default());
                let _ = backend.write(|tx| {
                    rejects::store(tx, (started.run, &request.feed, &started.as_of), job.sample.finish()?, None)?;
                    started.record_end(tx, &job.run)
                });
                backend.store.set_watch(watch);
            }
            if error.kind == ErrorKind::Cancelled { Err(error) } else { Ok(job.run) }
        })
    }

    /// The file's `source` and `read` count where there is a file, since edits to them need no `apply`.
    pub(super) fn source_of(&mut self, feed: &str) -> Result<FeedSource> {
        let stored = self.read(|tx| tx.layout.feed(feed).map(|_| tx.layout.config.clone()))?;
        Ok(self.workspace.file.as_ref().unwrap_or(&stored).sources.get(feed).cloned().unwrap_or_default())
    }
}

impl Job<'_> {
    fn load(&mut self, tx: &mut Tx<'_>, started: &Started) -> Result<()> {
        let (layout, request, as_of) = (tx.layout.clone(), self.request, &started.as_of);
        let feed = layout.feed(&request.feed)?;
        check_stamp(tx, feed, as_of, request.as_of.is_none())?;
        let deletable = Deletable::new(&layout, feed, parse_date(as_of).unwrap_or_default(), request.window)?;
        let reading = Reading::start(tx, feed, self.input.clone()?, self.source.read.clone(), self.parts.clone())?;
        let mut sieve = Sieve::new(tx, feed);
        if feed.mode == Mode::Full {
            deletable.read(tx.store, &mut sieve)?;
        }
        let mut extract = reading.finish(|packet| sieve.sift(packet))?;
        let sifted = sieve.finish()?;
        let live = sifted.live;
        self.run.reading = std::mem::take(&mut extract.reading);
        self.run.counts = Counts { read: extract.read, filtered: extract.filtered, ..Counts::default() };
        let relevant = extract.read - extract.filtered;
        if feed.mode == Mode::Full && relevant == 0 && !request.allow_deletes {
            let hint = if extract.filtered > 0 { "check the feed's `filter`" } else { "check the export" };
            return Err(self.refuse(
                Guard::Deletes,
                "the extract has no rows".into(),
                &format!("{hint}; if it is truly empty, pass --allow-deletes"),
            ));
        }

        let mut placing = Placing::new(tx, Purpose::Update, as_of.clone());
        if feed.mode == Mode::Full {
            rejects::clear_all(tx, &feed.name, &mut placing.totals)?;
        }
        let first_load = !tx.store.any(&layout.ods(feed).sql, &[])?;
        let delete_absent = extract.unreadable_keys == 0 || request.allow_deletes;
        let (counts, parts, rejects) = (&mut self.run.counts, &self.parts, &mut extract.rejects);
        let mut merge = Merge {
            feed,
            placing: &mut placing,
            as_of,
            run: started.run,
            parts,
            first_load,
            delete_absent,
            counts,
            rejects,
        };
        let deletes = merge.run(tx, sifted)?;
        self.run.counts.rejected = extract.rejects.count();
        let rejects = self.note_rejects(tx, extract.rejects)?;
        self.guard(relevant, deletes.inside_window, live)?;
        if !self.run.counts.reconciles(deletes.by_flag) {
            return Err(
                Error::environment("the run's counts do not reconcile").hint("nothing was changed; please report this")
            );
        }
        if feed.mode == Mode::Full && !delete_absent {
            let (unreadable, spared) = (counted(extract.unreadable_keys, "key"), counted(deletes.spared, "absent row"));
            self.run.notes.push(format!(
                "{unreadable} could not be read, so none of {spared} was deleted; --allow-deletes deletes them"
            ));
        }
        if first_load && !late_indexes::build(tx.store, &layout, feed)? {
            self.run
                .notes
                .push("this login may not build the feed's indexes; have its owner run `keybridge rebuild`".into());
        }
        rejects::store(tx, (started.run, &feed.name, as_of), rejects.finish()?, Some(&mut placing.totals))?;
        self.run.preview = placing.finish(tx, Some(feed))?;
        self.run.counts.held = held::summary(tx, &feed.name)?.rows;
        if request.dry_run { Ok(()) } else { started.record_end(tx, &self.run) }
    }

    /// Keeps the first rejects for the answer and for a refusal's record, and passes all on.
    fn note_rejects(&mut self, tx: &Tx<'_>, rejects: Sorter) -> Result<Sorter> {
        let (mut rejects, mut all) = (rejects.finish()?, tx.sorter(16));
        while let Some((_, row)) = rejects.next_row()? {
            if self.run.rejects.len() < 20 {
                self.run.rejects.push(Reject::from_row(&row));
            }
            if self.sample.count() < BATCH as u64 {
                self.sample.push_row("", &row)?;
            }
            all.push_row("", &row)?;
        }
        Ok(all)
    }

    fn guard(&mut self, relevant: u64, deletes: u64, live: u64) -> Result<()> {
        let (Counts { rejected, deleted, .. }, seen) =
            (self.run.counts, self.request.previewed.unwrap_or(self.run.counts));
        if too_many(rejected, relevant) && !(self.request.allow_rejects && rejected <= seen.rejected) {
            let message = format!("{} of {} were rejected", grouped(rejected), counted(relevant, "row"));
            return Err(self.refuse(
                Guard::Rejects,
                message,
                "mend the extract or the feed, or load the good rows with --allow-rejects",
            ));
        }
        if too_many_deletes(deletes, live) && !(self.request.allow_deletes && deleted <= seen.deleted) {
            let message = format!("the extract would delete {} of {}", grouped(deletes), counted(live, "live row"));
            return Err(self.refuse(
                Guard::Deletes,
                message,
                "is it cut short? If those rows are truly gone, pass --allow-deletes",
            ));
        }
        Ok(())
    }

    fn refuse(&mut self, guard: Guard, message: String, hint: &str) -> Error {
        self.run.guard = Some(guard);
        Error::refused(message).hint(hint)
    }
}

/// Versions follow each other in time, so a feed's stamps must too.
fn check_stamp(tx: &mut Tx<'_>, feed: &Feed, as_of: &Text, by_the_clock: bool) -> Result<()> {
    let last = runs::last_stamp(tx, &feed.name)?;
    if *as_of > tx.now {
        Err(Error::refused(format!("{as_of} lies in the future"))
            .hint(format!("times are UTC, where it is now {}", tx.now)))
    } else if *as_of < last {
        let hint = if by_the_clock {
            "this machine's clock is behind: set it, or wait"
        } else {
            "load a feed's extracts oldest first"
        };
        Err(Error::refused(format!("{as_of} is earlier than the last run of {}, {last}", feed.name)).hint(hint))
    } else if as_of.as_str() <= FIRST_MOMENT {
        Err(Error::refused(format!("{as_of} is too early")).hint("every master's first version begins on 1900-01-01"))
    } else {
        Ok(())
    }
}
