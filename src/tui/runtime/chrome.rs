//! What stands below every screen: the status and the hints.

use ratatui::layout::Rect;

use crate::backend::Progress;
use crate::error::Error;
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, key_for};
use crate::tui::jobs::ProgressReport;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::state::loading::Loading;
use crate::tui::widgets::progress;

/// The lines above the hints: a lost database, a running load, and a notice or else the draft.
/// `with_keys` is false where a dialog has the keyboard.
pub fn status(cx: &Context, offline: Option<&Error>, with_keys: bool, width: u16) -> Vec<StyledLine> {
    let room = usize::from(width) - 2;
    let mut lines = Vec::new();
    if let Some(error) = offline {
        lines.push(StyledLine::signed(
            Slot::Error,
            '✗',
            format!("No database; trying again. The draft is kept. {error}"),
        ));
    }
    if let Some(loading) = &cx.loading {
        lines.push(loading_line(loading, with_keys, room));
    }
    match &cx.notice {
        Some(notice) => lines.extend(notice.wrapped(room).into_iter().take(3)),
        None => lines.extend((with_keys && !cx.draft.is_empty()).then(|| draft_line(cx))),
    }
    lines.into_iter().map(|line| StyledLine::plain(" ").then(line)).collect()
}

fn loading_line(loading: &Loading, with_key: bool, room: usize) -> StyledLine {
    let start = StyledLine::of(Slot::Active, format!("Loading {}: ", loading.feed));
    if loading.is_cancelled() {
        return start.and(Slot::Warning, "cancelling…");
    }
    let cancel = if with_key {
        StyledLine::plain("  ").then(StyledLine::key_hint(key_for(Command::CancelLoad), "cancel"))
    } else {
        StyledLine::default()
    };
    let mut report = loading.report();
    if let Some(ProgressReport { progress: Progress::Working { step, .. }, .. }) = &mut report {
        *step = step.trim_end_matches(&format!(" {}", loading.feed)).to_owned();
    }
    let progress = progress::line(report, room.saturating_sub(start.width() + cancel.width()));
    start.then(progress).then(cancel)
}

fn draft_line(cx: &Context) -> StyledLine {
    let mut line =
        StyledLine::of(Slot::Changed, format!("Draft: {}", counted(cx.draft.entries().len() as u64, "edit")));
    if cx.draft.faulty() > 0 {
        line = line.and(Slot::Error, format!(", {} faulty", grouped(cx.draft.faulty())));
    }
    for (command, word) in [(Command::Review, "review"), (Command::ShowDraft, "show"), (Command::Undo, "undo")] {
        line = line.and(Slot::Text, "  ").then(StyledLine::key_hint(key_for(command), word));
    }
    line
}

/// As many hints as fit, and always the one for help.
pub fn draw_hints<'a>(canvas: &mut Canvas, area: Rect, hints: impl Iterator<Item = (&'a str, &'a str)>, help: &str) {
    let help = StyledLine::key_hint(help, "help").and(Slot::Text, " ");
    let mut line = StyledLine::plain(" ");
    for (key, word) in hints {
        if line.width() + text::width(key) + text::width(word) + 3 + help.width() > usize::from(area.width) {
            break;
        }
        line = line.then(StyledLine::key_hint(key, word)).and(Slot::Text, "  ");
    }
    canvas.line(area, &line);
    canvas.line_right(area, &help);
}
