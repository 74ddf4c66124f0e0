//! Loads every feed that has a source. Those with a lock in common keep their order, and the others go side by side.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::loader::{fetch_source, gather, load, load_fetched, rehearsed};
use super::request::{LoadRequest, Run};
use crate::backend::tables::locks;
use crate::backend::workspace::session::Session;
use crate::db::{Dialect, Locks};
use crate::error::{Error, ErrorKind, Result};
use crate::model::types::FeedName;
use crate::progress::{Progress, Watch};
use crate::thread;

/// Each takes a connection, and one of the server's processors.
const MOST_AT_ONCE: usize = 4;
/// With less, a load's fixed buffers would outweigh its share.
const LEAST_MEMORY: usize = 64 << 20;

struct Turn {
    feed: FeedName,
    locks: Locks,
}

impl Turn {
    fn request(&self, options: &LoadRequest) -> LoadRequest {
        LoadRequest { feed: self.feed.clone(), ..options.clone() }
    }
}

enum Stage {
    Waiting,
    Loading,
    Done(Result<Vec<Run>>),
}

/// What the threads share. `stages` is by turn.
struct Board {
    turns: Vec<Turn>,
    stages: Mutex<Vec<Stage>>,
    turn_ended: Condvar,
}

pub fn load_all(session: &mut Session, options: &LoadRequest) -> Result<Vec<Run>> {
    let needs_apply = session.needs_apply()?;
    let config = session.latest_config()?;
    let stored = session.read(|tx| Ok(tx.layout.config.clone()))?;
    let mut turns = Vec::new();
    for feed in &stored.definition.feeds {
        if config.sources.get(&feed.name).is_some_and(|settings| settings.has_source()) {
            turns.push(Turn { feed: feed.name.clone(), locks: locks::for_run(&stored.definition, &feed.name) });
        }
    }
    if turns.is_empty() {
        let hint = match needs_apply {
            true => "`keybridge apply` takes up the edits to keybridge.toml",
            false => "`keybridge feed add FILE` adds one",
        };
        return Err(Error::usage("there is no feed with a source").hint(hint));
    }
    if options.dry_run {
        let fetched: Vec<_> = turns.iter().map(|turn| fetch_source(session, &turn.request(options))).collect();
        return rehearsed(session, options, |session, options| {
            one_by_one(&turns, |index| load_fetched(session, &turns[index].request(options), &fetched[index]))
        });
    }
    let most_beside = turns.iter().map(|turn| count_unrelated(&turns, turn)).max().unwrap_or(0);
    let at_once = (1 + most_beside).min(MOST_AT_ONCE).min(session.workspace.memory / LEAST_MEMORY);
    if at_once < 2 || session.store.dialect == Dialect::Sqlite || session.store.is_rehearsing() {
        return one_by_one(&turns, |index| load(session, &turns[index].request(options)));
    }
    session.check_may_write()?;
    session.check_is_applied("loading")?;
    side_by_side(session, options, turns, at_once)
}

fn count_unrelated<'a>(turns: impl IntoIterator<Item = &'a Turn>, turn: &Turn) -> usize {
    turns.into_iter().filter(|other| !other.locks.conflicts_with(&turn.locks)).count()
}

fn one_by_one(turns: &[Turn], mut load_turn: impl FnMut(usize) -> Result<Vec<Run>>) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for (index, turn) in turns.iter().enumerate() {
        if !gather(&mut runs, &turn.feed, load_turn(index))? {
            break;
        }
    }
    Ok(runs)
}

fn side_by_side(session: &mut Session, options: &LoadRequest, turns: Vec<Turn>, at_once: usize) -> Result<Vec<Run>> {
    // A server that has no more connections to give gets fewer loads at once.
    let others: Vec<Session> = (1..at_once).map_while(|_| session.another().ok()).collect();
    let at_once = 1 + others.len();
    let stages = Mutex::new(turns.iter().map(|_| Stage::Waiting).collect());
    let board = Arc::new(Board { turns, stages, turn_ended: Condvar::new() });
    std::thread::scope(|scope| {
        for mut other in others {
            let board = &board;
            // The threads that do start take this one's turns.
            let _ = thread::builder().spawn_scoped(scope, move || board.work(&mut other, options, at_once));
        }
        board.work(session, options, at_once);
    });
    let stages = std::mem::take(&mut *board.stages());
    let is_any_stored = stages.iter().any(|stage| matches!(stage, Stage::Done(Ok(_))));
    let mut runs = Vec::new();
    for (turn, stage) in board.turns.iter().zip(stages) {
        match stage {
            Stage::Done(Ok(more)) => runs.extend(more),
            Stage::Done(Err(error)) if is_any_stored => {
                runs.push(Run { feed: turn.feed.clone(), refusal: Some(error), ..Run::default() });
            }
            Stage::Done(Err(error)) => return Err(error),
            Stage::Waiting | Stage::Loading => {}
        }
    }
    Ok(runs)
}

/// Ends a turn also when its thread panics, so that the others do not wait for ever.
struct OpenTurn<'a> {
    board: &'a Board,
    index: usize,
    outcome: Result<Vec<Run>>,
}

impl Drop for OpenTurn<'_> {
    fn drop(&mut self) {
        self.board.stages()[self.index] = Stage::Done(std::mem::replace(&mut self.outcome, Ok(Vec::new())));
        self.board.turn_ended.notify_all();
    }
}

impl Board {
    fn stages(&self) -> MutexGuard<'_, Vec<Stage>> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(self: &Arc<Self>, session: &mut Session, options: &LoadRequest, at_once: usize) {
        let (memory, watch) = (session.workspace.memory, session.store.watch.clone());
        while let Some(index) = self.next_turn() {
            let mut open = OpenTurn { board: self, index, outcome: Err(Error::cancelled()) };
            let turn = &self.turns[index];
            // Of any n loads that run together, each has at most an nth. One that can have none beside it has all.
            let beside = {
                let stages = self.stages();
                let unfinished = self.turns.iter().zip(&*stages).filter(|(_, stage)| !matches!(stage, Stage::Done(_)));
                count_unrelated(unfinished.map(|(other, _)| other), turn)
            };
            session.set_memory(memory / at_once.min(1 + beside));
            open.outcome =
                session.watched_by(self.watch_of(index, &watch), |session| load(session, &turn.request(options)));
        }
        session.set_memory(memory);
    }

    /// Waits until some feed has no related one before it that is unfinished. None at the end, or after a cancel.
    fn next_turn(&self) -> Option<usize> {
        let mut stages = self.stages();
        loop {
            if stages.iter().any(Stage::is_cancelled) || !stages.iter().any(|stage| matches!(stage, Stage::Waiting)) {
                return None;
            }
            let is_ready = |&index: &usize| {
                let mut before = self.turns.iter().zip(stages.iter()).take(index);
                matches!(stages[index], Stage::Waiting)
                    && before.all(|(earlier, stage)| {
                        matches!(stage, Stage::Done(_)) || !earlier.locks.conflicts_with(&self.turns[index].locks)
                    })
            };
            if let Some(index) = (0..stages.len()).find(is_ready) {
                stages[index] = Stage::Loading;
                return Some(index);
            }
            stages = self.turn_ended.wait(stages).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// A front end shows one bar, so only the first of the loads under way reports its steps.
    fn watch_of(self: &Arc<Self>, index: usize, watch: &Watch) -> Watch {
        let (board, report) = (self.clone(), watch.progress.clone());
        let progress = move |progress: Progress| {
            let first = board.stages().iter().position(|stage| matches!(stage, Stage::Loading));
            if first == Some(index) || matches!(progress, Progress::Waiting { .. }) {
                report(progress);
            }
        };
        Watch { cancel: watch.cancel.clone(), progress: Arc::new(progress) }
    }
}

impl Stage {
    fn is_cancelled(&self) -> bool {
        let error = match self {
            Stage::Done(Err(error)) => Some(error),
            Stage::Done(Ok(runs)) => runs.last().and_then(|run| run.refusal.as_ref()),
            Stage::Waiting | Stage::Loading => None,
        };
        error.is_some_and(|error| error.kind == ErrorKind::Cancelled)
    }
}
