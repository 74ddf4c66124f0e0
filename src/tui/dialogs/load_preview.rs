//! Previews a load by running it and rolling back, and lets the steward start it.

use std::path::PathBuf;

use ratatui::layout::Rect;

use super::waiting::wait_for;
use crate::backend::{Guard, LoadRequest, Run};
use crate::error::Result;
use crate::model::types::FeedName;
use crate::model::words::grouped;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::jobs::Task;
use crate::tui::render::canvas::{Canvas, dialog_width};
use crate::tui::render::text::{self, StyledLine, sentence, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::state::loading::{Load, Loading, naming_the_step};
use crate::tui::widgets::scroll::Scroll;
use crate::tui::widgets::{preview, progress};

const REJECTS_SHOWN: usize = 5;

pub struct LoadPreview {
    title: String,
    load: Load,
    runs: Option<Result<Vec<Run>>>,
    task: Option<Task<Vec<Run>>>,
    scroll: Scroll,
}

impl LoadPreview {
    fn open(title: String, load: Load, cx: &mut Context) {
        if cx.loading.is_some() {
            return cx.warn("A load is running; wait for it, or cancel it");
        }
        cx.open(Self { title, load, runs: None, task: None, scroll: Scroll::default() });
    }

    pub fn of_all_feeds(cx: &mut Context) {
        Self::open("Preview: nothing is loaded yet".into(), Load::AllFeeds, cx);
    }

    pub fn of_feed(feed: FeedName, cx: &mut Context) {
        let request = LoadRequest { feed, ..LoadRequest::default() };
        Self::open("Preview: nothing is loaded yet".into(), Load::One(request), cx);
    }

    pub fn of_file(feed: FeedName, file: PathBuf, cx: &mut Context) {
        let title =
            format!("Preview of {}: nothing is loaded yet", file.file_name().unwrap_or_default().to_string_lossy());
        Self::open(title, Load::One(LoadRequest { feed, files: Some(vec![file]), ..LoadRequest::default() }), cx);
    }

    pub fn of_refused_run(run: i64, cx: &mut Context) {
        wait_for(
            "Finding the run",
            cx,
            move |backend| backend.confirmation(run),
            move |request, cx| {
                Self::open(format!("Confirm run {run}: this is what it would do"), Load::One(request), cx);
            },
        );
    }

    fn lifts_a_guard(&self) -> bool {
        matches!(&self.load, Load::One(request) if request.lifts_a_guard())
    }

    fn lines(&self, room: usize) -> Vec<StyledLine> {
        let heading = |name: &str, width: usize| StyledLine::of(Slot::Heading, text::padded(name, width + 2)).hanging();
        let whole = heading(self.load.name(), text::width(self.load.name()));
        match (&self.runs, &self.task) {
            (Some(Ok(runs)), _) => {
                let width = runs.iter().map(|run| text::width(&run.feed)).max().unwrap_or(0);
                let is_one_feed = runs.iter().all(|run| run.feed == runs[0].feed);
                runs.iter().flat_map(|run| described(heading(&run.feed, width), run, is_one_feed)).collect()
            }
            (Some(Err(error)), _) => vec![whole.then(StyledLine::error(&naming_the_step(error)))],
            (None, Some(task)) => {
                let room = room.saturating_sub(whole.width());
                vec![whole.then(progress::line(task.report(), room))]
            }
            (None, None) => vec![whole],
        }
    }
}

fn described(feed: StyledLine, run: &Run, in_full: bool) -> Vec<StyledLine> {
    let counts = &run.counts;
    let file = run.file.as_ref().map(|file| format!("{}: ", text::safe(file))).unwrap_or_default();
    let mut line = feed.and(Slot::Heading, file).and(Slot::Text, format!("{} read", grouped(counts.read)));
    for (count, word, slot) in [
        (counts.inserted, "new", Slot::Added),
        (counts.updated, "updated", Slot::Changed),
        (counts.restored, "restored", Slot::Changed),
        (counts.unchanged, "unchanged", Slot::Text),
        (counts.superseded, "superseded", Slot::Text),
        (counts.filtered, "filtered", Slot::Text),
        (counts.deleted, "deleted", Slot::Removed),
        (counts.rejected, "rejected", Slot::Error),
        (counts.held, "held in all", Slot::Warning),
    ] {
        if count > 0 {
            line = line.and(Slot::Text, ", ").and(slot, format!("{} {word}", grouped(count)));
        }
    }
    let mut lines = vec![line];
    if let Some(refusal) = &run.refusal {
        let confirm = |what| {
            format!(
                "Would be refused: {refusal}. If {what}, start it and confirm the refused run with {}.",
                key_for(Command::ConfirmRun)
            )
        };
        lines.push(match run.guard {
            Some(Guard::Deletes) => StyledLine::signed(Slot::Error, '✗', confirm("these deletes are right")),
            Some(Guard::Rejects) => StyledLine::signed(Slot::Error, '✗', confirm("these rejects are right")),
            Some(Guard::Incomplete) => StyledLine::signed(Slot::Error, '✗', confirm("the file is whole")),
            Some(Guard::Again) => StyledLine::signed(Slot::Error, '✗', confirm("it is meant to count again")),
            None => StyledLine::error(&naming_the_step(refusal)),
        });
    }
    if !run.deleted_rows.is_empty() {
        let some = if counts.deleted > run.deleted_rows.len() as u64 { "The first rows" } else { "The rows" };
        lines.push(StyledLine::of(Slot::Heading, format!("{some} that it would delete:")));
        lines.extend(run.deleted_rows.iter().map(|row| StyledLine::signed(Slot::Removed, '-', text::safe(row))));
    }
    lines.extend(run.notes.iter().map(|note| StyledLine::signed(Slot::Warning, '!', sentence(note))));
    if in_full {
        let reject = |reject: &crate::backend::Reject| {
            StyledLine::signed(Slot::Error, '✗', format!("line {}: {}", reject.line, reject.message))
        };
        lines.extend(run.rejects.iter().take(REJECTS_SHOWN).map(reject));
        lines.extend(preview::flows(&run.preview));
        if !run.reading.is_empty() {
            lines.push(StyledLine::of(Slot::Muted, format!("Read as {}", run.reading)));
        }
    }
    lines
}

impl View for LoadPreview {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::LoadPreview]
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        let unseen = self.lifts_a_guard() && self.runs.is_none();
        (command == Command::Commit && unseen).then_some("Wait for the preview: this run has no guard")
    }

    fn has_the_lock(&self) -> bool {
        self.task.is_some()
    }

    fn hint(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Commit && self.lifts_a_guard()).then_some("confirm and load")
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back => cx.close(),
            Command::Commit => {
                cx.close();
                if let (Load::One(request), Some(runs)) = (&mut self.load, &self.runs) {
                    // A guard is lifted only in a confirmation, which repeats one run and names its files.
                    request.previewed = Some(runs.iter().flatten().next().map(|run| run.counts).unwrap_or_default());
                }
                cx.loading = Some(Loading::start(&self.load, &mut cx.jobs));
            }
            _ => self.scroll.run(command),
        }
    }

    fn sync(&mut self, cx: &mut Context) {
        if let Some(runs) = self.task.as_ref().and_then(Task::finished) {
            self.runs = Some(runs);
            self.task = None;
        }
        if self.runs.is_none() && self.task.is_none() {
            self.task = Some(self.load.start(true, &mut cx.jobs));
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let width = dialog_width(area);
        let lines = wrap_all(&self.lines(width.into()), width);
        let inside = canvas.dialog(area, &self.title, lines.len().max(4));
        self.scroll.draw(canvas, inside, &lines);
    }
}
