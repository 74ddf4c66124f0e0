//! Runs from start to end: the lock, the record of each, and several feeds in turn.

use super::absent::first_deleted;
use super::input;
use super::job::Job;
use super::rejected::{RejectsOf, store_rejects};
use super::request::{LoadRequest, Run};
use super::run_record::Started;
use crate::backend::workspace::session::Session;
use crate::error::{Error, ErrorKind, Result};
use crate::model::definition::Mode;
use crate::model::diff::Counts;
use crate::model::types::FeedName;
use crate::progress::Watch;
use crate::read::{Input, check_is_no_url};

/// At least one run. One that is refused, or whose source cannot be read, is `Ok` with its `refusal`.
pub fn load(session: &mut Session, request: &LoadRequest) -> Result<Vec<Run>> {
    for file in request.files.iter().flatten() {
        check_is_no_url(file)?;
    }
    if request.dry_run {
        session.check_may_write()?;
        let source = session.source_of(&request.feed)?;
        if session.read(|tx| Ok(input::runs_per_file(tx.layout.feed(&request.feed)?, &source)))? {
            return rehearsed(session, request, load);
        }
    }
    session.writing(&format!("loading {}", request.feed), |session| {
        let source = session.source_of(&request.feed)?;
        let folder = session.workspace.folder().to_owned();
        let mut notes = Vec::new();
        session.read(|tx| tx.layout.feed(&request.feed).map(drop))?;
        let inputs = match session.read(|tx| Ok(input::choose(tx, &folder, &source, request, &mut notes)))? {
            Ok(inputs) if inputs.is_empty() => vec![Ok(None)],
            Ok(inputs) => inputs.into_iter().map(|input| Ok(Some(input))).collect(),
            Err(error) => vec![Err(error)],
        };
        in_turn(inputs.into_iter().map(|input| (request.feed.clone(), input)), |feed, input| {
            let part_names = input.iter().flatten().flat_map(|input| input::part_names(&folder, input)).collect();
            let run = Run { feed, notes: std::mem::take(&mut notes), ..Run::default() };
            let (folder, source) = (folder.clone(), source.clone());
            let job = Job { request, folder, source, input, part_names, run, first_rejects: Vec::new() };
            Ok(vec![run_job(session, job)?])
        })
    })
}

fn run_job(session: &mut Session, mut job: Job<'_>) -> Result<Run> {
    let request = job.request;
    let started = session.write(|tx| {
        let feed = tx.layout.feed(&request.feed)?;
        let runs_per_file = input::runs_per_file(feed, &job.source);
        // Confirming a refused run must not load again what this one has passed over.
        let chosen = match &job.input {
            Ok(Some(Input::Files(files))) if runs_per_file || feed.mode == Mode::Delta => Some(files.clone()),
            _ => request.files.clone(),
        };
        job.run.file = job.part_names.first().filter(|_| runs_per_file).cloned();
        let started = Started::new(tx, request, chosen.as_deref(), job.part_names.join(", ").into())?;
        if !request.dry_run {
            started.record_start(tx, &job.run)?;
            job.run.run = Some(started.run);
        }
        Ok(started)
    })?;
    let loaded = session.write(|tx| {
        let loaded = job.load(tx, &started);
        // Only now, before the rollback, does the journal show them.
        let is_preview = request.dry_run || tx.store.is_rehearsing();
        if is_preview && job.run.counts.deleted > 0 && (loaded.is_ok() || job.run.guard.is_some()) {
            job.run.deleted_rows = first_deleted(tx, &request.feed, started.run)?;
        }
        loaded
    });
    match loaded {
        Ok(()) => Ok(job.run),
        Err(error) if error.kind == ErrorKind::InDoubt => Err(error),
        Err(error) => record_refusal(session, job, &started, error),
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
        let watch = session.store.watch.clone();
        session.store.set_watch(Watch::default());
        let _ = session.write(|tx| {
            let of = RejectsOf { run: started.run, feed: &job.run.feed, since: &started.as_of };
            store_rejects(tx, of, &job.first_rejects, 0, None)?;
            started.record_end(tx, &job.run)
        });
        session.store.set_watch(watch);
    }
    if error.kind == ErrorKind::Cancelled { Err(error) } else { Ok(job.run) }
}

pub fn load_all(session: &mut Session, options: &LoadRequest) -> Result<Vec<Run>> {
    let needs_apply = session.needs_apply()?;
    let config = session.latest_config()?;
    let mut feeds: Vec<FeedName> =
        session.read(|tx| Ok(tx.layout.definition().feeds.iter().map(|feed| feed.name.clone()).collect()))?;
    feeds.retain(|feed| config.sources.get(feed).is_some_and(|settings| settings.has_source()));
    if feeds.is_empty() {
        let hint = match needs_apply {
            true => "`keybridge apply` takes up the edits to keybridge.toml",
            false => "`keybridge feed add FILE` adds one",
        };
        return Err(Error::usage("there is no feed with a source").hint(hint));
    }
    let each_feed = |session: &mut Session, options: &LoadRequest| {
        in_turn(feeds.into_iter().map(|feed| (feed, ())), |feed, ()| {
            load(session, &LoadRequest { feed, ..options.clone() })
        })
    };
    if options.dry_run { rehearsed(session, options, each_feed) } else { each_feed(session, options) }
}

/// A dry run in which each run sees what those before it would have loaded.
fn rehearsed(
    session: &mut Session,
    request: &LoadRequest,
    work: impl FnOnce(&mut Session, &LoadRequest) -> Result<Vec<Run>>,
) -> Result<Vec<Run>> {
    session.check_may_write()?;
    let for_real = LoadRequest { dry_run: false, ..request.clone() };
    let runs = session.rehearse("previewing a load", |session| work(session, &for_real))?;
    Ok(runs.into_iter().map(|run| Run { run: None, ..run }).collect())
}

/// Only a cancel stops the rest.
fn in_turn<T>(
    turns: impl Iterator<Item = (FeedName, T)>,
    mut load_one: impl FnMut(FeedName, T) -> Result<Vec<Run>>,
) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for (feed, turn) in turns {
        match load_one(feed.clone(), turn) {
            Ok(more) => runs.extend(more),
            Err(error) if runs.is_empty() => return Err(error),
            // The runs before this one are stored, so the answer must still tell of them.
            Err(error) => runs.push(Run { feed, refusal: Some(error), ..Run::default() }),
        }
        if runs.last().and_then(|run| run.refusal.as_ref()).is_some_and(|error| error.kind == ErrorKind::Cancelled) {
            break;
        }
    }
    Ok(runs)
}
