//! Loads: the runs with their counts and rejects, and the start of a load or of a history import.

use std::path::is_separator;

use super::grid_screen::{GridScreen, inspect};
use crate::backend::{Dataset, FeedInfo, Query};
use crate::error::Result;
use crate::model::status::RunStatus;
use crate::model::types::FeedName;
use crate::model::words::grouped;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::dialogs::{self, Choice, Chooser, FilePicker, LoadPreview};
use crate::tui::render::text::{StyledLine, sentence};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec, Mark, UNREADABLE};

const RUNS: GridSpec = GridSpec {
    scopes: &[Scope::Loads],
    lead: &["run", "feed", "status", "as_of", "read", "rejected", "held"],
    times: &["as_of"],
    empty: "Nothing is loaded yet. n previews a feed's source, o picks a file, and H imports legacy history.",
    mark: |run| mark(run).unwrap_or(Some(UNREADABLE)),
    note: Some(describe),
    ..GridSpec::PLAIN
};

const REJECTS: GridSpec = GridSpec {
    scopes: &[Scope::Loads],
    lead: &["line", "column", "raw", "message"],
    empty: "This run rejected no row.",
    note: Some(|reject| {
        let place = format!("{}, line {}: ", reject.get("file"), reject.get("line"));
        Ok(StyledLine::of(Slot::Heading, place).and(Slot::Text, reject.get("message")))
    }),
    ..GridSpec::PLAIN
};

pub struct Loads;

impl GridScreen for Loads {
    const TITLE: &'static str = "Loads";
    const ABOUT: &'static str = "Every run, newest first; under the grid its counts add up to the rows read. A load is \
        previewed before it starts, runs while you go on working, and changes nothing if it is cancelled or refused.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Runs", Dataset::Runs, &RUNS)]
    }

    fn obstacle(&self, command: Command, grid: &Grid, cx: &Context) -> Option<&'static str> {
        let guarded = || grid.current().is_some_and(|run| has_guard(&run));
        match command {
            Command::Load | Command::LoadFile if cx.catalog.feeds.is_empty() => {
                Some("keybridge.toml describes no feed yet")
            }
            Command::ConfirmRun if !guarded() => Some("No guard refused this run"),
            _ => None,
        }
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid();
        let selected = grid.current().filter(|_| grid.query().dataset == Dataset::Runs).map(|row| RunRow::read(&row));
        match command {
            Command::Enter => match selected {
                Some(Ok(run)) if run.rejected > 0 => browser.open(rejects(run.number)),
                Some(_) | None => inspect(grid, cx),
            },
            Command::Load => {
                let mut choices = vec![Choice::new("All feeds", "masters first", LoadPreview::of_all_feeds)];
                choices.extend(feeds(cx, LoadPreview::of_feed));
                cx.open(Chooser::new("Preview a load from its source", choices));
            }
            Command::LoadFile => {
                let choices = feeds(cx, |feed, cx| {
                    cx.open(FilePicker::new(format!("A file for {feed}"), move |file, cx| {
                        LoadPreview::of_file(feed, file, cx)
                    }));
                });
                cx.open(Chooser::new("Load a file into which feed?", choices));
            }
            Command::ConfirmRun => match selected {
                Some(Ok(run)) => LoadPreview::of_refused_run(run.number, cx),
                Some(Err(error)) => cx.fail(&error),
                None => {}
            },
            Command::ImportHistory => dialogs::import_history(cx),
            _ => {}
        }
    }

    fn show(&mut self, query: &Query, browser: &mut Browser) -> bool {
        match query.dataset {
            Dataset::Rejects { run } => browser.show_opened(rejects(run), query),
            _ => browser.show(query),
        }
    }
}

fn feeds(cx: &Context, chosen: fn(FeedName, &mut Context)) -> Vec<Choice> {
    let choice = |feed: &FeedInfo| {
        let name = feed.name.clone();
        Choice::new(feed.name.as_str(), &feed.source, move |cx| chosen(name, cx))
    };
    cx.catalog.feeds.iter().map(choice).collect()
}

fn rejects(run: i64) -> Grid {
    Grid::new(format!("Rejects of run {run}"), Dataset::Rejects { run }, &REJECTS)
}

/// The cells of a run that decide its mark and what its keys do.
struct RunRow {
    number: i64,
    status: RunStatus,
    rejected: u64,
}

impl RunRow {
    fn read(row: &GridRow) -> Result<Self> {
        Ok(Self { number: row.parsed("run")?, status: row.parsed("status")?, rejected: row.parsed("rejected")? })
    }
}

fn has_guard(run: &GridRow) -> bool {
    !run.get("guard").is_empty()
}

fn mark(row: &GridRow) -> Result<Option<Mark>> {
    let run = RunRow::read(row)?;
    Ok(match run.status {
        RunStatus::Loaded if run.rejected > 0 => Some(('!', Slot::Warning)),
        RunStatus::Loaded => None,
        RunStatus::Running | RunStatus::Cancelled | RunStatus::Undone => Some(('-', Slot::Muted)),
        RunStatus::Refused | RunStatus::Failed | RunStatus::Interrupted => Some(('✗', Slot::Error)),
    })
}

fn describe(run: &GridRow) -> Result<StyledLine> {
    let status: RunStatus = run.parsed("status")?;
    Ok(match status {
        RunStatus::Loaded => reconciliation(run)?,
        RunStatus::Running => StyledLine::plain(format!("{} is running it now.", run.get("author"))),
        RunStatus::Undone => {
            StyledLine::plain("Taken back: nothing of it is left. ").and(Slot::Muted, run.get("source"))
        }
        RunStatus::Cancelled => StyledLine::plain("Cancelled: nothing was loaded. The counts say how far it came."),
        RunStatus::Refused | RunStatus::Failed | RunStatus::Interrupted => {
            let mut line = StyledLine::of(Slot::Error, format!("✗ {}. ", sentence(status.into())));
            if has_guard(run) {
                line = line.and(Slot::Key, format!("{} previews it unguarded. ", key_for(Command::ConfirmRun)));
            }
            line.and(Slot::Text, message(run))
        }
    })
}

/// Why the run was not loaded, as a sentence. A file's name at its start keeps its case.
fn message(run: &GridRow) -> String {
    let message = run.get("message");
    let mut names =
        run.get("source").split(", ").flat_map(|path| [Some(path), path.rsplit(is_separator).next()]).flatten();
    if names.any(|name| !name.is_empty() && message.starts_with(name)) { message.to_owned() } else { sentence(message) }
}

/// How the counts add up to the rows that were read.
fn reconciliation(run: &GridRow) -> Result<StyledLine> {
    let counts = |columns: &[&str]| -> Result<Vec<String>> {
        let mut parts = Vec::new();
        for column in columns {
            let count: u64 = run.parsed(column)?;
            if count > 0 {
                parts.push(format!("{} {column}", grouped(count)));
            }
        }
        Ok(parts)
    };
    let read: u64 = run.parsed("read")?;
    let parts = counts(&["inserted", "updated", "restored", "unchanged", "superseded", "filtered", "rejected"])?;
    let besides: String = counts(&["deleted", "held"])?.iter().map(|part| format!("; {part}")).collect();
    Ok(StyledLine::of(Slot::Heading, format!("{} read", grouped(read)))
        .and(Slot::Text, format!(": {}{besides}. ", parts.join(" + ")))
        .and(Slot::Muted, run.get("source")))
}
