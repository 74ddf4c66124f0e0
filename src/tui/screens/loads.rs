//! Loads: the runs with their counts and rejects, and the start of a load or of a history import.

use super::Desk;
use crate::backend::{Dataset, Query};
use crate::model::value::Text;
use crate::model::words::grouped;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::context::Context;
use crate::tui::dialogs::{self, Choice, Chooser, FilePicker, LoadPreview};
use crate::tui::text::{Line, sentence};
use crate::tui::theme::Slot;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, Look, Record};

const RUNS: Look = Look {
    scopes: &[Scope::Loads],
    lead: &["run", "feed", "status", "as_of", "read", "rejected", "held"],
    times: &["as_of"],
    empty: "Nothing is loaded yet. n previews a feed's source, o picks a file, and H imports legacy history.",
    mark: |run| match run.number("rejected") {
        _ if went_wrong(run) => Some(('✗', Slot::Error)),
        _ if run.get("status") != "loaded" => Some(('-', Slot::Muted)),
        0 => None,
        _ => Some(('!', Slot::Warning)),
    },
    note: Some(reconciliation),
    ..Look::PLAIN
};

const REJECTS: Look = Look {
    scopes: &[Scope::Loads],
    lead: &["line", "column", "raw", "message"],
    empty: "This run rejected no row.",
    note: Some(|reject| {
        let place = format!("{}, line {}: ", reject.get("file"), reject.get("line"));
        Line::of(Slot::Heading, place).and(Slot::Text, reject.get("message"))
    }),
    ..Look::PLAIN
};

pub struct Loads;

impl Desk for Loads {
    const TITLE: &'static str = "Loads";
    const ABOUT: &'static str = "Every run, newest first; under the grid its counts add up to the rows read. A load is \
        previewed before it starts, runs while you go on working, and changes nothing if it is cancelled or refused.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Runs", Dataset::Runs, &RUNS)]
    }

    fn obstacle(&self, command: Command, grid: &Grid, cx: &Context) -> Option<&'static str> {
        let guarded = || grid.current().is_some_and(|run| !run.get("guard").is_empty());
        match command {
            Command::Load | Command::LoadFile if cx.catalog.feeds.is_empty() => {
                Some("keybridge.toml describes no feed yet")
            }
            Command::ConfirmRun if !guarded() => Some("No guard refused this run"),
            _ => None,
        }
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let record = browser.grid().current();
        let run = record.map_or(0, |run| run.number("run"));
        match command {
            Command::Enter if record.is_some_and(|run| run.number("rejected") > 0) => browser.open(rejects(run)),
            Command::Enter => _ = browser.run(Command::Inspect, cx),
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
            Command::ConfirmRun => LoadPreview::of_refused_run(run, cx),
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

fn feeds(cx: &Context, chosen: fn(Text, &mut Context)) -> Vec<Choice> {
    let choice = |feed: &crate::backend::FeedInfo| {
        let name = feed.name.clone();
        Choice::new(feed.name.as_str(), &feed.source, move |cx| chosen(name, cx))
    };
    cx.catalog.feeds.iter().map(choice).collect()
}

fn rejects(run: i64) -> Grid {
    Grid::new(format!("Rejects of run {run}"), Dataset::Rejects { run }, &REJECTS)
}

fn went_wrong(run: &Record) -> bool {
    !matches!(run.get("status"), "loaded" | "running" | "cancelled")
}

fn reconciliation(run: &Record) -> Line {
    let status = sentence(run.get("status"));
    match run.get("status") {
        "loaded" => {}
        "running" => return Line::plain(format!("{} is running it now.", run.get("author"))),
        "cancelled" => return Line::plain("Cancelled: nothing was loaded. The counts say how far it came."),
        _ => {
            let confirm = if run.get("guard").is_empty() {
                String::new()
            } else {
                format!("{} previews it unguarded. ", key_for(Command::ConfirmRun))
            };
            return Line::of(Slot::Error, format!("✗ {status}. "))
                .and(Slot::Key, confirm)
                .and(Slot::Text, sentence(run.get("message")));
        }
    }
    let count = |column: &&str| (run.number(column) > 0).then(|| format!("{} {column}", grouped(run.number(column))));
    let parts = ["inserted", "updated", "restored", "unchanged", "superseded", "filtered", "rejected"];
    let parts: Vec<String> = parts.iter().filter_map(count).collect();
    let besides: String = ["deleted", "held"].iter().filter_map(count).map(|part| format!("; {part}")).collect();
    Line::of(Slot::Heading, format!("{} read", grouped(run.number("read"))))
        .and(Slot::Text, format!(": {}{besides}. ", parts.join(" + ")))
        .and(Slot::Muted, run.get("source"))
}
