//! Beside the list of runs: what the selected run changed.

use ratatui::layout::Rect;

use crate::backend::{Page, RunChanges};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, padded};
use crate::tui::render::text::{self, StyledLine, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::progress;

pub const ROOM_NEEDED: u16 = 130;
const MOST_ROWS: usize = 80;

#[derive(Default)]
pub struct Pane {
    pub is_shown: bool,
    run: Option<i64>,
    changes: Fetch<i64, Vec<StyledLine>>,
}

fn lines(changes: &RunChanges) -> Vec<StyledLine> {
    let Page { rows, .. } = changes.page();
    let width = |column: usize| rows.iter().map(|row| text::width(&row[column])).max().unwrap_or(0).min(24) + 2;
    let (key_width, column_width) = (width(0), width(2));
    let mut lines = vec![StyledLine::of(Slot::Heading, changes.summary()), StyledLine::default()];
    for row in &rows {
        let [key, _, column, before, after] = &row[..] else { continue };
        let line = StyledLine::plain(text::padded(&text::safe(key), key_width))
            .and(Slot::Muted, text::padded(column, column_width));
        let between = match (column.is_empty(), before.is_empty(), after.is_empty()) {
            (true, true, _) => "+ ",
            (true, _, true) => " (deleted)",
            _ => " → ",
        };
        lines.push(
            line.and(Slot::Removed, text::safe(before)).and(Slot::Text, between).and(Slot::Added, text::safe(after)),
        );
    }
    lines
}

impl Pane {
    /// `run` is the selected one, if it is loaded.
    pub fn sync(&mut self, run: Option<i64>, cx: &mut Context) {
        self.run = run;
        if let Some(run) = run.filter(|_| self.is_shown) {
            self.changes.want(&mut cx.jobs, run, |backend, run| Ok(lines(&backend.run_changes(*run, MOST_ROWS)?)));
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let title = self.run.map_or("Changes".into(), |run| format!("Changes of run {run}"));
        let inside = padded(canvas.frame(area, &StyledLine::of(Slot::Heading, title), Slot::Muted));
        match (self.run, self.changes.error(), self.changes.current()) {
            (None, ..) => {
                canvas.paragraph(inside, &[StyledLine::of(Slot::Muted, "A loaded run's changes stand here.")])
            }
            (_, Some(error), _) => canvas.paragraph(inside, &[StyledLine::error(error)]),
            (.., Some(lines)) => {
                canvas.lines(inside, &[&wrap_all(&lines[..1], inside.width)[..], &lines[1..]].concat())
            }
            _ => canvas.line(inside, &progress::line(self.changes.report(), inside.width.into())),
        }
    }
}
