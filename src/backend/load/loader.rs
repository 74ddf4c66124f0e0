//! Runs from start to end: the lock, the record of each, and several feeds in turn.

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

/// A run that is refused, or whose source cannot be read, is `Ok` with its `refusal`.
pub fn load(session: &mut Session, request: &LoadRequest) -> Result<Run> {
    for file in request.files.iter().flatten() {
        check_is_no_url(file)?;
    }
    session.writing(&format!("loading {}", request.feed), |session| {
        let source = session.source_of(&request.feed)?;
        let folder = session.workspace.folder().to_owned();
        let mut run = Run { feed: request.feed.clone(), ..Run::default() };
        let mode = session.read(|tx| Ok(tx.layout.feed(&request.feed)?.mode))?;
        let input = session.read(|tx| Ok(input::choose(tx, &folder, &source, request, &mut run.notes)))?;
        let part_names = input.iter().flatten().flat_map(|input| input::part_names(&folder, input)).collect();
        let mut job = Job { request, source, input, part_names, run, first_rejects: Vec::new() };
        // Confirming a refused delta must not load again what this run has passed over.
        let chosen = match &job.input {
            Ok(Some(Input::Files(files))) if mode == Mode::Delta => Some(files.clone()),
            _ => request.files.clone(),
        };
        let started = session.write(|tx| {
            let started = Started::new(tx, request, chosen.as_deref(), job.part_names.join(", ").into())?;
            if !request.dry_run {
                started.record_start(tx, &job.run)?;
                job.run.run = Some(started.run);
            }
            Ok(started)
        })?;
        match session.write(|tx| job.load(tx, &started)) {
            Ok(()) => Ok(job.run),
            Err(error) if error.kind == ErrorKind::InDoubt => Err(error),
            Err(error) => record_refusal(session, job, &started, error),
        }
    })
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

/// In a dry run, each feed sees what those before it would have loaded.
pub fn load_all(session: &mut Session, options: &LoadRequest) -> Result<Vec<Run>> {
    let needs_apply = session.needs_apply()?;
    let config = session.latest_config()?;
    let mut feeds: Vec<FeedName> =
        session.read(|tx| Ok(tx.layout.definition().feeds.iter().map(|feed| feed.name.clone()).collect()))?;
    feeds.retain(|feed| config.sources.get(feed).is_some_and(|settings| settings.source.is_some()));
    if feeds.is_empty() {
        let hint = match needs_apply {
            true => "`keybridge apply` takes up the edits to keybridge.toml",
            false => "`keybridge feed add FILE` adds one",
        };
        return Err(Error::usage("there is no feed with a source").hint(hint));
    }
    if !options.dry_run {
        return load_in_turn(session, feeds, options);
    }
    session.check_may_write()?;
    let for_real = LoadRequest { dry_run: false, ..options.clone() };
    let runs = session.rehearse("previewing a load", |session| load_in_turn(session, feeds, &for_real))?;
    Ok(runs.into_iter().map(|run| Run { run: None, ..run }).collect())
}

fn load_in_turn(session: &mut Session, feeds: Vec<FeedName>, options: &LoadRequest) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for feed in feeds {
        match load(session, &LoadRequest { feed: feed.clone(), ..options.clone() }) {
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
