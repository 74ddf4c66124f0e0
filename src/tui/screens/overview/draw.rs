//! Lays out the overview's panels: in two columns on a wide screen, and stacked on a narrow one.

use ratatui::layout::Rect;

use super::Overview;
use super::needs::{NOTED, Need};
use crate::model::words::counted;
use crate::tui::commands::{Command, key_for};
use crate::tui::render::canvas::{Canvas, lower_border, padded, split_bottom, split_left, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::scroll::top_for;

const WIDE: u16 = 130;
/// A frame's two borders.
const FRAME: usize = 2;

/// A line, with the cursor's place that it belongs to.
type Placed = (usize, StyledLine);

impl Overview {
    pub(super) fn draw_all(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        let (needs, feeds) = (self.needs(cx), cx.catalog.feeds.len());
        self.cursor = self.cursor.min((needs.len() + feeds).saturating_sub(1));
        self.lines.clear();
        let (height, half) = (usize::from(area.height), usize::from(area.width) / 2);
        let held = self.trends.value().map_or(0, |(trends, _)| trends.held.len()).max(1);
        let mapped = self.coverage.value().map_or(0, Vec::len).max(2);
        let (top, left, right, below);
        let mut totals = Rect::default();
        if area.width >= WIDE {
            let (first, second) = split_left(area, half + half / 16);
            let wanted = self.need_lines(&needs, first.width, true).len().max(3) + FRAME;
            let rest;
            (top, rest) = split_top(first, wanted.min(height / 2));
            let changes;
            (left, changes) = split_top(rest, (feeds.max(2) + FRAME).min(usize::from(rest.height)));
            let changes = if changes.height > 2 { changes } else { Rect::default() };
            panel(canvas, changes, "Latest changes", |room, _| self.change_lines(room));
            let lower;
            (right, lower) = split_top(second, (mapped + FRAME).min(height * 2 / 5));
            let charts = (held * 3 + 1 + FRAME).min(usize::from(lower.height) / 2).max(held + FRAME);
            (below, totals) = split_top(lower, if charts + 4 > lower.height.into() { usize::MAX } else { charts });
        } else {
            let (rest, middle);
            (rest, below) = split_bottom(area, held.min(height / 6).max(1) + FRAME);
            let wanted = (needs.len() + 1).max(3) + FRAME;
            (top, middle) = split_top(rest, wanted.min(usize::from(rest.height) * 2 / 3));
            (left, right) = split_left(middle, half);
        }
        self.draw_needs(canvas, top, &needs, area.width >= WIDE, cx);
        self.draw_feeds(canvas, left, needs.len(), cx);
        panel(canvas, right, "Mapped IDs and money", |room, height| self.mapped_lines(room, height));
        let mut last = panel(canvas, below, "Held money, by the day since which it waits", |room, height| {
            self.held_lines(room, height)
        });
        if !totals.is_empty() {
            last = panel(canvas, totals, "Last month's totals", |room, _| self.total_lines(room));
        }
        canvas.label(lower_border(last), &self.month_line());
    }

    /// The need at the cursor is given in full; with `all_whole`, each is.
    fn need_lines(&self, needs: &[Need], width: u16, all_whole: bool) -> Vec<Placed> {
        let topics = needs.iter().map(|need| need.topic.len()).max().unwrap_or(0) + 1;
        let mut lines = Vec::new();
        for (place, Need { mark: (sign, slot), topic, text, .. }) in needs.iter().enumerate() {
            let (subject, rest) = text.split_at(text.find(": ").map_or(0, |colon| colon + 1));
            let line = StyledLine::of(*slot, format!("{sign} {}", text::padded(topic, topics)))
                .hanging()
                .and(Slot::Heading, subject)
                .and(Slot::Text, rest);
            let whole = all_whole || place == self.cursor;
            let parts = if whole { line.wrapped(usize::from(width).saturating_sub(5)) } else { vec![line] };
            lines.extend(parts.into_iter().take(3).map(|part| (place, part)));
        }
        lines
    }

    fn has_no_runs(&self) -> bool {
        self.trends.value().is_some_and(|(trends, _)| trends.feeds.iter().all(|feed| feed.runs.is_empty()))
    }

    fn draw_needs(&mut self, canvas: &mut Canvas, area: Rect, needs: &[Need], all_whole: bool, cx: &Context) {
        let title = match needs.iter().filter(|need| need.mark != NOTED).count() as u64 {
            _ if self.quick.value().is_none() => StyledLine::of(Slot::Heading, "Overview"),
            0 if cx.catalog.countries.is_empty() || self.has_no_runs() => {
                StyledLine::of(Slot::Heading, "The set-up is not finished")
            }
            0 => StyledLine::of(Slot::Good, "✓ Nothing needs you"),
            1 => StyledLine::of(Slot::Heading, "1 thing needs you"),
            count => StyledLine::of(Slot::Heading, format!("{} need you", counted(count, "thing"))),
        };
        let inside = canvas.frame(area, &title, if self.cursor < needs.len() { Slot::Focus } else { Slot::Border });
        if let Some(error) = self.quick.error().or(self.whole.error()) {
            if needs.is_empty() {
                return canvas.paragraph(padded(inside), &[StyledLine::error(error)]);
            }
            canvas.label(lower_border(inside), &StyledLine::error(error));
        } else if self.is_checking() {
            let checking = format!("checking IDs, ranges and totals… {} stops", key_for(Command::Back));
            canvas.label(lower_border(inside), &StyledLine::of(Slot::Muted, checking));
        }
        if needs.is_empty() && self.quick.value().is_some() {
            let calm = match cx.catalog.countries.is_empty() {
                true => "Nothing is loaded yet. Add countries on 3, then import their history and load on 6.",
                false if self.has_no_runs() => "Nothing is loaded yet. Import the countries' history and load on 6.",
                false => "No run has failed, no file is late, and no row is held.",
            };
            return canvas.paragraph(padded(inside), &[StyledLine::of(Slot::Muted, calm)]);
        }
        let lines = self.need_lines(needs, area.width, all_whole);
        self.draw_list(canvas, inside, &lines);
    }

    fn draw_feeds(&mut self, canvas: &mut Canvas, area: Rect, first: usize, cx: &Context) {
        let border = if self.cursor >= first { Slot::Focus } else { Slot::Border };
        let inside = canvas.frame(area, &StyledLine::of(Slot::Heading, "Feeds"), border);
        if cx.catalog.feeds.is_empty() {
            let none = StyledLine::of(Slot::Muted, "There is no feed yet. Loads (6) sets one up from a file.");
            return canvas.paragraph(padded(inside), &[none]);
        }
        let lines: Vec<Placed> =
            (first..).zip(self.feed_lines(usize::from(inside.width).saturating_sub(3), cx)).collect();
        self.draw_list(canvas, inside, &lines);
    }

    fn draw_list(&mut self, canvas: &mut Canvas, inside: Rect, lines: &[Placed]) {
        let is_current = |(place, _): &Placed| *place == self.cursor;
        let (first, last) = (lines.iter().position(is_current), lines.iter().rposition(is_current));
        let top = top_for(last.unwrap_or(0) as u64, 0, inside.height.into(), lines.len() as u64) as usize;
        for (row, (nth, (place, line))) in inside.rows().zip(lines.iter().enumerate().skip(top)) {
            let line = StyledLine::of(Slot::Key, if first == Some(nth) { "› " } else { "  " }).then(line.clone());
            canvas.line(row, &line.fitted(usize::from(row.width).saturating_sub(1)));
            if *place == self.cursor {
                canvas.tint(row, Slot::CursorRow);
            }
            self.lines.push((row, *place));
        }
        say_what_is_left(canvas, inside, lines.len() - top);
    }
}

/// `lines` is given the room and the height. Returns the frame's inside.
fn panel(canvas: &mut Canvas, area: Rect, title: &str, lines: impl FnOnce(usize, usize) -> Vec<StyledLine>) -> Rect {
    let inside = canvas.frame(area, &StyledLine::of(Slot::Heading, title), Slot::Border);
    let lines = lines(padded(inside).width.into(), inside.height.into());
    canvas.lines(padded(inside), &lines);
    say_what_is_left(canvas, inside, lines.len());
    inside
}

/// On the upper border, since the lower one may have something to say.
fn say_what_is_left(canvas: &mut Canvas, inside: Rect, lines: usize) {
    if let Some(more @ 1..) = lines.checked_sub(inside.height.into()).filter(|_| !inside.is_empty()) {
        let border = Rect { y: inside.y - 1, height: 1, ..inside };
        canvas.label_right(border, &StyledLine::of(Slot::Muted, format!("{more} more")));
    }
}
