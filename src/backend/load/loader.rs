//! One feed's runs from start to end: each reads its source, takes its locks, and is recorded.

use std::time::{Duration, Instant};

use super::absent::first_deleted;
use super::basis::last_run;
use super::input::Chosen;
use super::job::Job;
use super::rejected::{RejectsOf, store_rejects};
use super::request::{LoadRequest, Run};
use super::run_record::Started;
use super::sifting::{Intake, Sifting};
use super::{drop_folder, input};
use crate::backend::tables::locks;
use crate::backend::tables::transaction::Tx;
use crate::backend::workspace::session::Session;
use crate::config::FeedSource;
use crate::error::{Error, ErrorKind, Result};
use crate::model::definition::Mode;
use crate::model::diff::Counts;
use crate::model::types::FeedName;
use crate::progress::Watch;
use crate::read::{Copies, Input, check_is_no_url};

/// The runs of one call. Other writers may get their turn before each of them.
struct Series<'a> {
    request: &'a LoadRequest,
    doing: String,
    /// These three as they were when the inputs were chosen.
    source: FeedSource,
    mode: Mode,
    runs_per_file: bool,
    are_new_files: bool,
    /// The feed's last loaded run, unless another writer has come between.
    last_run: Option<i64>,
    is_overtaken: bool,
    /// For the next run.
    notes: Vec<String>,
}

/// What [`fetch_source`] has left of a feed's pipes and query, or why they cannot be read.
pub type Fetched = Result<Copies>;

/// At least one run. One that is refused, or whose source cannot be read, is `Ok` with its `refusal`.
pub fn load(session: &mut Session, request: &LoadRequest) -> Result<Vec<Run>> {
    load_fetched(session, request, &Ok(Copies::keeping()))
}

pub fn load_fetched(session: &mut Session, request: &LoadRequest, fetched: &Fetched) -> Result<Vec<Run>> {
    for file in request.files.iter().flatten() {
        check_is_no_url(file)?;
    }
    let (mut series, inputs) = Series::choose(session, request)?;
    if request.dry_run && inputs.len() > 1 {
        let fetched = series.fetch(session, inputs);
        return rehearsed(session, request, |session, request| load_fetched(session, request, &fetched));
    }
    let (count, mut runs) = (inputs.len(), Vec::new());
    for (index, input) in inputs.into_iter().enumerate() {
        let must_answer = runs.is_empty() && index + 1 == count;
        let input = fetched.clone().and(input);
        let loaded = series.run(session, input, fetched.clone().unwrap_or_default(), must_answer);
        if !gather(&mut runs, &request.feed, loaded.map(Vec::from_iter))? {
            break;
        }
    }
    Ok(runs)
}

/// A rehearsal reads under all locks, so whatever may keep it waiting is copied before it begins.
pub fn fetch_source(session: &mut Session, request: &LoadRequest) -> Fetched {
    let (series, inputs) = Series::choose(session, request)?;
    series.fetch(session, inputs)
}

/// Adds what came of a load to the runs before it, and says whether to go on. Only a cancel stops the rest.
pub fn gather(runs: &mut Vec<Run>, feed: &FeedName, loaded: Result<Vec<Run>>) -> Result<bool> {
    match loaded {
        Ok(more) => runs.extend(more),
        Err(error) if runs.is_empty() => return Err(error),
        // The runs before this one are stored, so the answer must still tell of them.
        Err(error) => runs.push(Run { feed: feed.clone(), refusal: Some(error), ..Run::default() }),
    }
    Ok(!runs.last().and_then(|run| run.refusal.as_ref()).is_some_and(|error| error.kind == ErrorKind::Cancelled))
}

/// A dry run in which each run sees what those before it would have loaded.
pub fn rehearsed(
    session: &mut Session,
    request: &LoadRequest,
    work: impl FnOnce(&mut Session, &LoadRequest) -> Result<Vec<Run>>,
) -> Result<Vec<Run>> {
    session.check_may_write()?;
    let for_real = LoadRequest { dry_run: false, ..request.clone() };
    let runs = session.rehearse("previewing a load", |session| work(session, &for_real))?;
    Ok(runs.into_iter().map(|run| Run { run: None, ..run }).collect())
}

type RunInput = Result<Option<Input>>;

impl<'a> Series<'a> {
    fn choose(session: &mut Session, request: &'a LoadRequest) -> Result<(Self, Vec<RunInput>)> {
        let doing = format!("loading {}", request.feed);
        session.check_may_write()?;
        session.check_is_applied(&doing)?;
        let source = session.source_of(&request.feed)?;
        let folder = session.workspace.folder().to_owned();
        session.read(|tx| {
            let feed = tx.layout.feed(&request.feed)?;
            let (mode, runs_per_file) = (feed.mode, input::runs_per_file(feed, &source));
            let (last_run, mut notes) = (last_run(tx, &request.feed)?, Vec::new());
            let chosen = input::choose(tx, &folder, &source, request, &mut notes);
            let are_new_files = chosen.as_ref().is_ok_and(|chosen| chosen.are_new_files);
            let inputs = match chosen {
                Ok(Chosen { inputs, .. }) if inputs.is_empty() => vec![Ok(None)],
                Ok(Chosen { inputs, .. }) => inputs.into_iter().map(|input| Ok(Some(input))).collect(),
                Err(error) => vec![Err(error)],
            };
            let is_overtaken = false;
            Ok((
                Self { request, doing, source, mode, runs_per_file, are_new_files, last_run, is_overtaken, notes },
                inputs,
            ))
        })
    }

    fn intake(&self, session: &Session, input: RunInput, copies: Copies) -> Intake<'a> {
        let folder = session.workspace.folder().to_owned();
        Intake { request: self.request, folder, source: self.source.clone(), input, copies }
    }

    fn fetch(&self, session: &mut Session, inputs: Vec<RunInput>) -> Fetched {
        let copies = Copies::keeping();
        for input in inputs.into_iter().flatten().flatten() {
            copies.drain_pipes(&input, &session.store.watch.cancel)?;
            if matches!(input, Input::Query { .. }) {
                self.intake(session, Ok(Some(input)), copies.clone()).sift(session).read?;
            }
        }
        Ok(copies)
    }

    /// None where another writer has loaded the files meanwhile, unless it `must_answer`.
    fn run(
        &mut self,
        session: &mut Session,
        input: RunInput,
        copies: Copies,
        must_answer: bool,
    ) -> Result<Option<Run>> {
        let (request, doing) = (self.request, self.doing.clone());
        let mut intake = self.intake(session, input, copies);
        let clock = Instant::now();
        let mut sifting = intake.sift(session);
        let reading = clock.elapsed();
        let needed = |definition: &_| locks::for_run(definition, &request.feed);
        if sifting.read.as_ref().is_err_and(|error| error.kind == ErrorKind::Cancelled) {
            // It is worth a record, but no wait.
            let _ = session.watched_by(Watch::impatient(), |session| {
                session.locked_for(&doing, needed, |session| self.write(session, &intake, sifting, reading))
            });
            return Err(Error::cancelled());
        }
        session.locked_for(&doing, needed, |session| {
            let clock = Instant::now();
            session.check_is_applied(&doing)?;
            intake.source = session.source_of(&request.feed)?;
            let (has_lost_files, is_outdated) = session.read(|tx| {
                self.check_takes_files_alike(tx, &intake.source)?;
                Ok((self.leave_out_loaded_files(tx, &mut intake)?, sifting.is_outdated(tx)?))
            })?;
            if has_lost_files && intake.input == Ok(None) && !must_answer {
                return Ok(None);
            }
            if has_lost_files || is_outdated {
                sifting = intake.sift_again(session, sifting);
            }
            self.write(session, &intake, sifting, reading + clock.elapsed()).map(Some)
        })
    }

    /// One of several files must not be taken for a whole extract.
    fn check_takes_files_alike(&self, tx: &Tx<'_>, source: &FeedSource) -> Result<()> {
        let feed = tx.layout.feed(&self.request.feed)?;
        if (feed.mode, input::runs_per_file(feed, source)) == (self.mode, self.runs_per_file) {
            return Ok(());
        }
        Err(Error::refused(format!("the mode of {} was changed while its source was read", feed.name))
            .hint("nothing of this file was loaded; load again"))
    }

    /// Says whether another writer has loaded any of the drop folder's files that were chosen as new.
    fn leave_out_loaded_files(&mut self, tx: &mut Tx<'_>, intake: &mut Intake<'_>) -> Result<bool> {
        self.is_overtaken |= last_run(tx, &self.request.feed)? != self.last_run;
        let Ok(Some(Input::Files(files))) = &intake.input else { return Ok(false) };
        if !(self.are_new_files && self.is_overtaken) {
            return Ok(false);
        }
        let layout = tx.layout.clone();
        let feed = layout.feed(&self.request.feed)?;
        let new = drop_folder::new_files(tx.store, &intake.folder, feed, files.clone(), &mut Vec::new())?;
        let gone = files.len() - new.len();
        if gone > 0 {
            let note = "passed over files that another load has dealt with meanwhile".to_owned();
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
            intake.input = Ok((!new.is_empty()).then_some(Input::Files(new)));
        }
        Ok(gone > 0)
    }

    /// Under the locks.
    fn write(
        &mut self,
        session: &mut Session,
        intake: &Intake<'_>,
        sifting: Sifting,
        reading: Duration,
    ) -> Result<Run> {
        let (request, part_names) = (self.request, intake.part_names());
        let file = part_names.first().filter(|_| self.runs_per_file).cloned();
        let run = Run { feed: request.feed.clone(), file, notes: std::mem::take(&mut self.notes), ..Run::default() };
        let mut job = Job { request, folder: &intake.folder, source: &intake.source, run, first_rejects: Vec::new() };
        // Confirming a refused run must not load again what this one has passed over.
        let files = match &intake.input {
            Ok(Some(Input::Files(files))) if self.runs_per_file || self.mode == Mode::Delta => Some(files),
            _ => request.files.as_ref(),
        };
        let Sifting { as_of, read, .. } = sifting;
        let started = session.write(|tx| {
            let source = part_names.join(", ").into();
            let started = Started::new(tx, request, files.map(Vec::as_slice), source, as_of, reading)?;
            if !request.dry_run {
                started.record_start(tx, &job.run)?;
                job.run.run = Some(started.run);
            }
            Ok(started)
        })?;
        let loaded = read.and_then(|read| {
            session.write(|tx| {
                let loaded = job.load(tx, &started, read);
                // Only now, before the rollback, does the journal show them.
                let is_preview = request.dry_run || tx.store.is_rehearsing();
                if is_preview && job.run.counts.deleted > 0 && (loaded.is_ok() || job.run.guard.is_some()) {
                    job.run.deleted_rows = first_deleted(tx, &request.feed, started.run)?;
                }
                loaded
            })
        });
        match loaded {
            Ok(()) => {
                self.last_run = Some(started.run);
                Ok(job.run)
            }
            Err(error) if error.kind == ErrorKind::InDoubt => Err(error),
            Err(error) => record_refusal(session, job, &started, error),
        }
    }
}

fn record_refusal(session: &mut Session, mut job: Job<'_>, started: &Started, error: Error) -> Result<Run> {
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
        let _ = session.watched_by(Watch::default(), |session| {
            session.write(|tx| {
                let of = RejectsOf { run: started.run, feed: &job.run.feed, since: &started.as_of };
                store_rejects(tx, of, &job.first_rejects, 0, None)?;
                started.record_end(tx, &job.run)
            })
        });
    }
    if error.kind == ErrorKind::Cancelled { Err(error) } else { Ok(job.run) }
}
