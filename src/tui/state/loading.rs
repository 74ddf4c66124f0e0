//! The loads that run in the background while the steward goes on working.

use indexmap::IndexMap;

use crate::backend::{LoadRequest, Run};
use crate::error::{Error, ErrorKind};
use crate::model::types::FeedName;
use crate::model::words::{counted, grouped, printable};
use crate::tui::commands::{Command, FeedCommand, key_for};
use crate::tui::jobs::{Jobs, ProgressReport, Task};
use crate::tui::render::hints;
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

/// A hint that names a command which is a step of the set-up names that step's keys.
pub fn naming_the_step(error: &Error) -> Error {
    let key = |command| key_for(Command::Feed(command));
    let step = |command| format!("{} on the Loads screen, then {},", key(FeedCommand::SetUp), key(command));
    let hint = error.hint.as_ref().map(|hint| {
        hint.replace("`keybridge apply`", &step(FeedCommand::Apply))
            .replace("`keybridge feed add FILE`", &step(FeedCommand::AddFeed))
    });
    Error { hint, ..error.clone() }
}

/// The runs' files, where each of them has one.
fn files_of(runs: &[&Run]) -> Option<Vec<String>> {
    runs.iter().map(|run| run.file.as_ref().map(|file| printable(file).to_string())).collect()
}

fn outcome(runs: &[Run]) -> StyledLine {
    let loaded: Vec<&Run> = runs.iter().filter(|run| run.refusal.is_none()).collect();
    // A run counts all of its feed's held rows, so only each feed's last one is summed.
    let held: IndexMap<&FeedName, u64> = loaded.iter().map(|run| (&run.feed, run.counts.held)).collect();
    if let Some(Run { feed, file, guard, refusal: Some(error), .. }) = runs.iter().find(|run| run.refusal.is_some()) {
        let files = loaded.iter().filter(|run| run.feed == *feed).count();
        let feeds = held.keys().filter(|other| **other != feed).count();
        let others = [(files, "other file"), (feeds, "other feed")].into_iter().filter(|(count, _)| *count > 0);
        let others: Vec<_> = others.map(|(count, what)| counted(count as u64, what)).collect();
        let mut besides = Vec::from_iter((!others.is_empty()).then(|| format!("{} loaded", others.join(" and "))));
        let more_refused = runs.len() - loaded.len() - 1;
        besides.extend((more_refused > 0).then(|| format!("{} more not loaded", grouped(more_refused))));
        let also = if besides.is_empty() { String::new() } else { format!(" ({})", besides.join(", ")) };
        let name = file.as_ref().map_or(feed.to_string(), |file| format!("{} of {feed}", printable(file)));
        return match error.kind {
            ErrorKind::Cancelled if files > 0 => {
                StyledLine::signed(Slot::Warning, '!', format!("Cancelled: the rest of {feed} is not loaded{also}"))
            }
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
                    (Some(_), Some(hint)) => Some(hints::reworded(hint)),
                    _ => naming_the_step(error).hint,
                };
                // The notice names the file already.
                let why = error.to_string();
                let why = file.as_ref().and_then(|file| why.strip_prefix(&format!("{file}: "))).unwrap_or(&why);
                StyledLine::error(&Error {
                    message: format!("{name} {fate}{also}: {why}"),
                    hint,
                    place: None,
                    ..error.clone()
                })
            }
        };
    }
    let sum = |count: fn(&Run) -> u64| loaded.iter().map(|run| count(run)).sum::<u64>();
    let files = files_of(&loaded).filter(|_| held.len() == 1).unwrap_or_default();
    let name = match (runs.first().filter(|_| held.len() == 1), files.len()) {
        (Some(run), 0) => run.feed.to_string(),
        (Some(run), files) => format!("{} of {}", counted(files as u64, "file"), run.feed),
        (None, _) => counted(held.len() as u64, "feed"),
    };
    let mut text = format!("Loaded {name}: {} read", grouped(sum(|run| run.counts.read)));
    let rejected = sum(|run| run.counts.rejected);
    for (count, word) in [
        (sum(|run| run.counts.inserted), "new"),
        (sum(|run| run.counts.updated), "updated"),
        (sum(|run| run.counts.deleted), "deleted"),
        (rejected, "rejected"),
        (sum(|run| run.preview.released), "released"),
        (held.values().sum(), "held in all"),
    ] {
        if count > 0 {
            text += &format!(", {} {word}", grouped(count));
        }
    }
    // Last, since a long list is cut at the end of the line.
    if !files.is_empty() {
        text += &format!(" ({})", files.join(", "));
    }
    if rejected > 0 {
        StyledLine::signed(Slot::Warning, '!', text)
    } else {
        StyledLine::signed(Slot::Good, '✓', text)
    }
}
