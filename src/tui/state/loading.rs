//! The loads that run in the background while the steward goes on working.

use crate::backend::{Guard, LoadRequest, Run};
use crate::error::{Error, ErrorKind};
use crate::model::types::FeedName;
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, key_for};
use crate::tui::jobs::{Jobs, ProgressReport, Task};
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;

/// What to load.
#[derive(Clone)]
pub enum Load {
    AllFeeds,
    One(LoadRequest),
}

impl Load {
    pub fn name(&self) -> &str {
        match self {
            Load::AllFeeds => "all feeds",
            Load::One(request) => &request.feed,
        }
    }

    pub fn start(&self, dry_run: bool, jobs: &mut Jobs) -> Task<Vec<Run>> {
        let load = self.clone();
        jobs.run(move |backend| match load {
            Load::AllFeeds => backend.load_all(&LoadRequest { dry_run, ..LoadRequest::default() }),
            Load::One(request) => backend.load(&LoadRequest { dry_run, ..request }),
        })
    }
}

pub struct Loading {
    pub feed: FeedName,
    task: Task<Vec<Run>>,
}

impl Loading {
    pub fn start(load: &Load, jobs: &mut Jobs) -> Self {
        Self { feed: load.name().into(), task: load.start(false, jobs) }
    }

    pub fn cancel(&self) {
        self.task.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.task.is_cancelled()
    }

    pub fn report(&self) -> Option<ProgressReport> {
        self.task.report()
    }

    /// The notice that says how the load ended, once it has.
    pub fn finished(&self) -> Option<StyledLine> {
        let runs = match self.task.finished()? {
            Ok(runs) => runs,
            Err(error) => vec![Run { feed: self.feed.clone(), refusal: Some(error), ..Run::default() }],
        };
        Some(outcome(&runs))
    }
}

/// A guard's hint names the option that lifts it on the command line. Here a key does that.
fn naming_the_key(hint: &str, guard: Guard) -> String {
    let option = match guard {
        Guard::Deletes => "--allow-deletes",
        Guard::Rejects => "--allow-rejects",
        Guard::Incomplete => "--allow-incomplete",
        Guard::Again => "--again",
    };
    let key = format!("{} on the Loads screen", key_for(Command::ConfirmRun));
    hint.replace(&format!("pass {option}"), &format!("confirm the run with {key}")).replace(option, &key)
}

fn outcome(runs: &[Run]) -> StyledLine {
    let loaded: Vec<&Run> = runs.iter().filter(|run| run.refusal.is_none()).collect();
    let also = if loaded.is_empty() {
        String::new()
    } else {
        format!(" ({} loaded)", counted(loaded.len() as u64, "other feed"))
    };
    if let Some(Run { feed, guard, refusal: Some(error), .. }) = runs.iter().find(|run| run.refusal.is_some()) {
        return match error.kind {
            ErrorKind::Cancelled => StyledLine::signed(
                Slot::Warning,
                '!',
                format!(
                    "Cancelled: {feed} {} unchanged{also}",
                    if feed == Load::AllFeeds.name() { "are" } else { "is" }
                ),
            ),
            kind => {
                let fate = if kind == ErrorKind::InDoubt { "may or may not be loaded" } else { "was not loaded" };
                let hint = match (guard, &error.hint) {
                    (Some(guard), Some(hint)) => Some(naming_the_key(hint, *guard)),
                    _ => error.hint.clone(),
                };
                StyledLine::error(&Error {
                    message: format!("{feed} {fate}{also}: {error}"),
                    hint,
                    place: None,
                    ..error.clone()
                })
            }
        };
    }
    let sum = |count: fn(&Run) -> u64| loaded.iter().map(|run| count(run)).sum::<u64>();
    let name = if let [run] = runs { run.feed.to_string() } else { counted(runs.len() as u64, "feed") };
    let mut text = format!("Loaded {name}: {} read", grouped(sum(|run| run.counts.read)));
    let rejected = sum(|run| run.counts.rejected);
    for (count, word) in [
        (sum(|run| run.counts.inserted), "new"),
        (sum(|run| run.counts.updated), "updated"),
        (sum(|run| run.counts.deleted), "deleted"),
        (rejected, "rejected"),
        (sum(|run| run.preview.released), "released"),
        (sum(|run| run.counts.held), "held"),
    ] {
        if count > 0 {
            text += &format!(", {} {word}", grouped(count));
        }
    }
    if rejected > 0 {
        StyledLine::signed(Slot::Warning, '!', text)
    } else {
        StyledLine::signed(Slot::Good, '✓', text)
    }
}
