//! The loads that run in the background while the steward goes on working.

use super::chrome::hint;
use super::commands::{Command, key_for};
use super::context::Context;
use super::jobs::{Report, Task};
use super::text::Line;
use super::theme::Slot;
use super::widgets::progress;
use crate::backend::{LoadRequest, Progress, Run};
use crate::error::{Error, ErrorKind};
use crate::model::value::Text;
use crate::model::words::{counted, grouped};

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

    pub fn start(&self, dry_run: bool, cx: &mut Context) -> Task<Vec<Run>> {
        let load = self.clone();
        cx.jobs.run(move |backend| match load {
            Load::AllFeeds => backend.load_all(&LoadRequest { dry_run, ..LoadRequest::default() }),
            Load::One(request) => Ok(vec![backend.load(&LoadRequest { dry_run, ..request })?]),
        })
    }
}

pub struct Loading {
    feed: Text,
    task: Task<Vec<Run>>,
}

impl Loading {
    pub fn cancel(&self) {
        self.task.cancel();
    }

    pub fn line(&self, with_key: bool, room: usize) -> Line {
        let start = Line::of(Slot::Active, format!("Loading {}: ", self.feed));
        if self.task.is_cancelled() {
            return start.and(Slot::Warning, "cancelling…");
        }
        let cancel = if with_key {
            Line::plain("  ").then(hint(key_for(Command::CancelLoad), "cancel"))
        } else {
            Line::default()
        };
        let mut report = self.task.report();
        if let Some(Report { progress: Progress::Working { step, .. }, .. }) = &mut report {
            *step = step.trim_end_matches(&format!(" {}", self.feed)).to_owned();
        }
        let progress = progress::line(report, room.saturating_sub(start.width() + cancel.width()));
        start.then(progress).then(cancel)
    }
}

pub fn start(cx: &mut Context, load: &Load) {
    cx.loading = Some(Loading { feed: load.name().into(), task: load.start(false, cx) });
}

pub fn sync(cx: &mut Context) {
    let Some(answer) = cx.loading.as_ref().and_then(|loading| loading.task.finished()) else { return };
    let Some(Loading { feed, .. }) = cx.loading.take() else { return };
    let runs = answer.unwrap_or_else(|error| vec![Run { feed, refusal: Some(error), ..Run::default() }]);
    cx.writes += 1;
    cx.notice = Some(outcome(&runs));
}

fn outcome(runs: &[Run]) -> Line {
    let loaded: Vec<&Run> = runs.iter().filter(|run| run.refusal.is_none()).collect();
    let also = if loaded.is_empty() {
        String::new()
    } else {
        format!(" ({} loaded)", counted(loaded.len() as u64, "other feed"))
    };
    if let Some((feed, error)) = runs.iter().find_map(|run| Some((&run.feed, run.refusal.as_ref()?))) {
        return match error.kind {
            ErrorKind::Cancelled => Line::signed(
                Slot::Warning,
                '!',
                format!(
                    "Cancelled: {feed} {} unchanged{also}",
                    if feed == Load::AllFeeds.name() { "are" } else { "is" }
                ),
            ),
            kind => {
                let fate = if kind == ErrorKind::InDoubt { "may or may not be loaded" } else { "was not loaded" };
                Line::error(&Error { message: format!("{feed} {fate}{also}: {error}"), place: None, ..error.clone() })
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
    if rejected > 0 { Line::signed(Slot::Warning, '!', text) } else { Line::signed(Slot::Good, '✓', text) }
}
