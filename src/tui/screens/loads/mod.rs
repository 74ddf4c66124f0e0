//! Loads: the runs with their counts, rejects and [`changes`], the sources' [`files`], the [`targets`] that follow
//! the warehouse, and the start of a load, of its undo or of the set-up.

mod changes;
mod files;
mod pane;
mod targets;

use std::path::is_separator;

use ratatui::layout::Rect;

use self::changes::{CHANGES, Changes};
use self::files::{FILES, Files};
use self::pane::Pane;
use self::targets::Targets;
use super::grid_screen::{GridScreen, inspect};
use crate::backend::{Change, Dataset, FeedInfo, FileState, Query};
use crate::error::Result;
use crate::model::status::RunStatus;
use crate::model::types::FeedName;
use crate::model::words::grouped;
use crate::tui::commands::{Command, FeedCommand, Scope, key_for};
use crate::tui::dialogs::{Choice, Chooser, FilePicker, LoadPreview, Review};
use crate::tui::render::canvas::{Canvas, padded, split_left, split_top};
use crate::tui::render::text::{StyledLine, sentence, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::setup::SetUp;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec, Mark, UNREADABLE};

static RUNS: GridSpec = GridSpec {
    scopes: &[Scope::Loads],
    lead: &["run", "feed", "status", "as_of", "read", "rejected", "held"],
    times: &["as_of"],
    empty: "Nothing is loaded yet. n previews a feed's source, o picks a file, and F sets up feeds and history.",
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

#[derive(Default)]
pub struct Loads {
    files: Files,
    changes: Changes,
    pane: Pane,
    targets: Targets,
}

fn shows(grid: &Grid, spec: &GridSpec) -> bool {
    std::ptr::eq(grid.spec, spec)
}

/// Why the row at the cursor has no run that is loaded.
fn lacks_a_loaded_run(grid: &Grid) -> Option<&'static str> {
    let row = grid.current()?;
    if shows(grid, &RUNS) {
        (row.parsed("status").ok() != Some(RunStatus::Loaded)).then_some("Nothing of this run is loaded")
    } else if shows(grid, &FILES) {
        (row.parsed("state").ok() != Some(FileState::Loaded)).then_some("This file is not loaded")
    } else {
        Some("Go back to the list first")
    }
}

impl GridScreen for Loads {
    const TITLE: &'static str = "Loads";
    const ABOUT: &'static str = "Every run, newest first; under the grid its counts add up to the rows read. A load is \
        previewed before it starts, runs while you go on working, and changes nothing if it is cancelled or refused. \
        A loaded run can be taken back. The Files view says what has become of each source's files. \
        Above the runs stands each target of publishing, and how far behind it is.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Runs", Dataset::Runs, &RUNS), Files::grid()]
    }

    fn is_listing(&self, _cx: &Context) -> bool {
        self.files.is_pending() || self.changes.is_pending()
    }

    fn sync(&mut self, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid_mut();
        self.targets.sync(cx);
        if shows(grid, &FILES) {
            self.files.sync(grid, cx);
        } else {
            // Files come without a change to the database, so the view looks again each time that it is opened.
            self.files = Files::default();
        }
        let loaded = grid.current().filter(|_| shows(grid, &RUNS) && lacks_a_loaded_run(grid).is_none());
        self.pane.sync(loaded.and_then(|run| run.parsed("run").ok()), cx);
        if shows(grid, &CHANGES) {
            self.changes.sync(grid, cx);
        } else {
            self.changes = Changes::default();
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, browser: &mut Browser, cx: &Context) {
        let targets = if shows(browser.grid(), &RUNS) { self.targets.lines(cx) } else { Vec::new() };
        let (top, area) = split_top(area, targets.len());
        canvas.lines(padded(top), &targets);
        self.pane.is_shown = area.width >= pane::ROOM_NEEDED && shows(browser.grid(), &RUNS);
        if self.pane.is_shown {
            let (list, beside) = split_left(area, usize::from(area.width) * 3 / 5);
            browser.draw(canvas, list, cx);
            return self.pane.draw(canvas, beside);
        }
        let room = padded(area).width;
        let heading = match browser.grid() {
            grid if shows(grid, &CHANGES) => self.changes.heading(room.into()),
            grid if shows(grid, &FILES) => self.files.heading(room.into()),
            _ => Vec::new(),
        };
        let heading = wrap_all(&heading, room);
        let (top, rest) = split_top(area, heading.len());
        canvas.lines(padded(top), &heading);
        browser.draw(canvas, rest, cx);
    }

    fn obstacle(&self, command: Command, grid: &Grid, cx: &Context) -> Option<&'static str> {
        let guarded = || grid.current().is_some_and(|run| has_guard(&run));
        match command {
            Command::Load | Command::LoadFile if cx.catalog.feeds.is_empty() => {
                Some("There is no feed yet; F adds one")
            }
            Command::Publish if cx.catalog.targets.is_empty() => Some("keybridge.toml has no target under [publish]"),
            Command::ConfirmRun if !guarded() => Some("No guard refused this run"),
            Command::RunChanges | Command::UndoRun => lacks_a_loaded_run(grid),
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
                cx.open(Chooser::new("Load a file into which feed? The file comes next", choices));
            }
            Command::ConfirmRun | Command::RunChanges | Command::UndoRun => {
                match grid.current().map(|row| row.parsed("run")) {
                    Some(Ok(run)) if command == Command::ConfirmRun => LoadPreview::of_refused_run(run, cx),
                    Some(Ok(run)) if command == Command::UndoRun => cx.open(Review::of(Change::UndoRun(run))),
                    Some(Ok(run)) => {
                        self.changes = Changes::of(run);
                        browser.open(self.changes.grid());
                    }
                    Some(Err(error)) => cx.fail(&error),
                    None => {}
                }
            }
            Command::Publish => targets::publish(cx),
            Command::Feed(FeedCommand::SetUp) => cx.open(SetUp::default()),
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
                let word = match *column {
                    "inserted" => "new",
                    "superseded" => "replaced by a later line",
                    "filtered" => "filtered out",
                    "held" => "held in all",
                    word => word,
                };
                parts.push(format!("{} {word}", grouped(count)));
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
