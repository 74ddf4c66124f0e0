//! Draws a grid inside its frame: heading, rows, what is said of the current row, and its state on the lower border.

use std::borrow::Cow;

use ratatui::layout::Rect;

use super::{Grid, Mark, UNKNOWN_TOTAL};
use crate::backend::{BECOMES, Content, Dataset};
use crate::model::value::{Row, Text};
use crate::model::words::grouped;
use crate::tui::commands::{Command, key_for};
use crate::tui::draft::EditState;
use crate::tui::render::canvas::{Canvas, lower_border, padded, split_bottom, split_left, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::preview::altered;

/// The columns for the selection's dot and a row's sign.
const GUTTER: u16 = 3;
const NOTE_ROWS: usize = 2;
/// `2026-12-31 23:59`
const MINUTE_WIDTH: usize = 16;

impl Grid {
    /// `inside` is the inside of a frame.
    pub fn draw(&mut self, canvas: &mut Canvas, inside: Rect, cx: &Context) {
        let mut area = inside;
        if self.is_typing() || !self.query.filter.is_empty() {
            let filter;
            (filter, area) = split_top(area, 1);
            self.draw_filter(canvas, padded(filter));
        }
        area = self.draw_panes(canvas, area, cx);
        let heading;
        (heading, self.body) = split_top(area, 1);
        if self.is_current() {
            self.keep_cursor_in_rows();
        }
        let positions = self.top..self.top + u64::from(self.body.height);
        let shown: Vec<_> = positions.map(|position| self.shown_cells(position, cx)).collect();
        let sorted = self.query.sort.as_ref().map(|sort| sort.column.as_str());
        let rows = shown.iter().flatten().map(|(cells, _)| cells);
        let room = (area.x + GUTTER, area.width.saturating_sub(GUTTER + 1));
        self.columns.arrange(self.rows.columns(), self.spec, sorted, rows, room);

        self.draw_heading(canvas, heading);
        for ((line, position), row) in self.body.rows().zip(self.top..).zip(&shown) {
            match row {
                Some((cells, mark)) => self.draw_row(canvas, line, position, cells, *mark),
                None if position < self.length() && !self.rows.fetched().is_empty() => {
                    canvas.line(line, &StyledLine::of(Slot::Muted, "   …"));
                }
                None => {}
            }
        }
        if shown.iter().all(Option::is_none) && self.rows.fetched().is_empty() {
            canvas.paragraph(padded(padded(split_top(self.body, 1).1)), &[self.instead_of_rows()]);
        }
        self.draw_state(canvas, lower_border(inside));
    }

    /// A row's cells in words and colours, with its sign.
    fn shown_cells(&self, position: u64, cx: &Context) -> Option<(Vec<StyledLine>, Option<Mark>)> {
        let (row, mark) = self.shown_row(position, cx)?;
        let (record, is_change) = (self.record(&row), matches!(self.query.dataset, Dataset::ChangeTable { .. }));
        let slot = match mark {
            _ if self.is_selected(position) => Slot::Selected,
            Some((_, tone)) if !is_change => tone,
            _ => Slot::Text,
        };
        let cell = |at: usize| {
            let (column, cell) = (&record.columns[at], row.get(at).map_or("", Text::as_str));
            if self.spec.times.contains(&column.name.as_str()) {
                return StyledLine::of(slot, text::cell(cell.get(..MINUTE_WIDTH).unwrap_or(cell)));
            }
            match cell.split_once(BECOMES).filter(|_| is_change) {
                Some((before, after)) => altered(&text::cell(before), &text::cell(after)),
                None if slot == Slot::Text && column.content() == Content::Causes => record.shown(at, Slot::Warning),
                None if slot == Slot::Text
                    && matches!(cell, "loaded" | "committed")
                    && column.content() == Content::State =>
                {
                    record.shown(at, Slot::Good)
                }
                None => record.shown(at, slot),
            }
        };
        Some(((0..record.columns.len()).map(cell).collect(), mark))
    }

    fn is_selected(&self, position: u64) -> bool {
        !self.selected.is_empty() && self.row(position).is_some_and(|row| self.selected.contains(row))
    }

    /// A row as the draft would leave it, with its sign.
    pub(super) fn shown_row(&self, position: u64, cx: &Context) -> Option<(Cow<'_, Row>, Option<Mark>)> {
        let row = self.row(position)?;
        let is_pinned = position < self.pinned().len() as u64;
        let place = self.table().and_then(|table| cx.draft.place_of(table, row));
        let Some(place) = place.filter(|place| cx.draft.entries()[*place].edit.before.is_none() == is_pinned) else {
            return Some((Cow::Borrowed(row), (self.spec.mark)(&self.record(row))));
        };
        let state = cx.draft.state(place);
        let mut cells = row.clone();
        if let Some(after) = cx.draft.entries()[place].edit.after.as_ref().filter(|_| state != EditState::Same) {
            cells.splice(..after.len(), after.iter().cloned());
            // The names beside a mapping are those of its stored IDs.
            for (index, column) in self.rows.columns().iter().enumerate().skip(after.len()) {
                let id = column.name.replace("_name", "_id");
                if id == column.name || self.record(row).get(&id) != self.record(after).get(&id) {
                    cells[index] = Text::default();
                }
            }
        }
        Some((Cow::Owned(cells), Some(state.mark())))
    }

    fn draw_filter(&self, canvas: &mut Canvas, row: Rect) {
        let (sign, field) = split_left(row, 2);
        canvas.line(sign, &StyledLine::of(Slot::Key, key_for(Command::Filter)));
        match &self.typing {
            Some(input) => input.draw(canvas, field, true, "words, or column=value column~part"),
            None => canvas.line(field, &StyledLine::of(Slot::Changed, &self.query.filter)),
        }
    }

    /// Draws what is said about the current row, and returns the area that is left for the rows.
    fn draw_panes(&self, canvas: &mut Canvas, mut area: Rect, cx: &Context) -> Rect {
        if let Some(total) = &self.total.line {
            let below;
            let lines = total.wrapped(padded(area).width.into());
            (area, below) = split_bottom(area, lines.len().min(3));
            canvas.lines(padded(below), &lines);
        }
        let row = self.shown_row(self.cursor, cx).map(|(row, _)| row);
        let record = row.as_ref().map(|row| self.record(row));
        let fault = self.table().zip(self.row(self.cursor)).and_then(|(table, row)| cx.draft.place_of(table, row));
        let fault = fault.and_then(|place| cx.draft.faults().get(&place).map(StyledLine::finding));
        let error = self.rows.error().filter(|_| !self.rows.fetched().is_empty()).map(StyledLine::error);
        let note = self
            .spec
            .note
            .zip(record)
            .map(|(note, record)| note(&record).unwrap_or_else(|error| StyledLine::error(&error)));
        if let Some(line) = error.or(fault).or(note) {
            let below;
            (area, below) = split_bottom(area, NOTE_ROWS + 1);
            let (rule, below) = split_top(below, 1);
            canvas.divider(rule, &StyledLine::default(), Slot::Focus);
            canvas.paragraph(padded(below), &[line]);
        }
        self.draw_pane_below(canvas, area, cx)
    }

    fn draw_heading(&self, canvas: &mut Canvas, line: Rect) {
        for placed in &self.columns.placed {
            let column = &self.rows.columns()[placed.index];
            let sort = self.query.sort.as_ref().filter(|sort| sort.column == column.name);
            let name = text::safe(&column.heading(self.rows.columns()))
                + sort.map_or("", |sort| if sort.descending { "↓" } else { "↑" });
            let name = if column.is_numeric() { text::right_aligned(&name, placed.width.into()) } else { name };
            let slot = if self.columns.current() == Some(placed.index) { Slot::Active } else { Slot::Heading };
            canvas.line(Rect { x: placed.x, width: placed.width, ..line }, &StyledLine::of(slot, name));
        }
    }

    fn draw_row(&self, canvas: &mut Canvas, line: Rect, position: u64, cells: &[StyledLine], mark: Option<Mark>) {
        let selected = self.is_selected(position);
        let (sign, tone) = mark.unwrap_or((' ', Slot::Text));
        let here = position == self.cursor;
        let first = if selected {
            "●"
        } else if here {
            "›"
        } else {
            " "
        };
        canvas.line(
            line,
            &StyledLine::of(if selected { Slot::Selected } else { Slot::Key }, first).and(tone, sign.to_string()),
        );
        for placed in &self.columns.placed {
            let (area, cell) = (Rect { x: placed.x, width: placed.width, ..line }, &cells[placed.index]);
            if self.rows.columns()[placed.index].is_numeric() {
                canvas.line_right(area, cell);
            } else {
                canvas.line(area, &cell.fitted(placed.width.into()));
            }
        }
        if here {
            canvas.tint(line, Slot::CursorRow);
            for placed in self.columns.placed.iter().filter(|placed| self.columns.current() == Some(placed.index)) {
                canvas.tint(Rect { x: placed.x, width: placed.width, ..line }, Slot::Cursor);
            }
        }
    }

    fn instead_of_rows(&self) -> StyledLine {
        match self.rows.error() {
            Some(error) => StyledLine::error(error),
            None if !self.is_current() => StyledLine::default(),
            None if self.query.filter.is_empty() => StyledLine::of(Slot::Muted, self.spec.empty),
            None => {
                StyledLine::of(Slot::Muted, format!("No row matches. {} clears the filter.", key_for(Command::Back)))
            }
        }
    }

    fn draw_state(&self, canvas: &mut Canvas, border: Rect) {
        let stop = key_for(Command::Back);
        let state = if self.selecting.is_some() {
            StyledLine::of(Slot::Warning, format!("selecting… {stop} stops"))
        } else if self.is_searching() && self.rows.is_fetching() {
            StyledLine::of(Slot::Warning, format!("searching… {stop} stops"))
        } else if !self.selected.is_empty() {
            StyledLine::of(Slot::Selected, format!("● {} selected", grouped(self.selected.len())))
        } else if self.rows.is_fetching() && self.row(self.cursor).is_none() {
            StyledLine::of(Slot::Muted, "working…")
        } else {
            StyledLine::default()
        };
        canvas.label(border, &state);

        let row = if self.cursor > UNKNOWN_TOTAL / 2 {
            format!("{} from the end", grouped(self.length() - self.cursor))
        } else {
            grouped(self.cursor + 1)
        };
        let mut place = match self.rows.total() {
            _ if self.length() == 0 || !self.is_current() => return,
            Some(_) => format!("{row} of {}", grouped(self.length())),
            None if self.is_counting() => format!("{row}, counting…"),
            None => row,
        };
        match self.columns.beyond {
            (0, 0) => {}
            (0, right) => place += &format!(" · {right} more →"),
            (left, 0) => place += &format!(" · ← {left} more"),
            (left, right) => place += &format!(" · ← {left} more {right} →"),
        }
        canvas.label_right(border, &StyledLine::of(Slot::Muted, place));
    }
}
