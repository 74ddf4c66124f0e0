//! Draws lines and frames, clipped to their areas. Views draw through this, and not on the buffer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::text::{self, StyledLine};
use super::theme::{Slot, Theme};

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
    /// Where the terminal's own cursor stands, while something takes text.
    pub cursor: Option<Position>,
}

impl Canvas<'_> {
    pub fn clear(&mut self, area: Rect) {
        Clear.render(area.intersection(self.buffer.area), self.buffer);
        self.tint(area, Slot::Text);
    }

    pub fn tint(&mut self, area: Rect, slot: Slot) {
        self.buffer.set_style(area, self.theme.style(slot));
    }

    /// Takes the colours from what lies under a dialog.
    pub fn fade(&mut self, area: Rect) {
        self.buffer.set_style(area, Style::reset());
        self.tint(area, Slot::Text);
        self.tint(area, Slot::Muted);
    }

    /// On the area's first row, cut with an ellipsis.
    pub fn line(&mut self, area: Rect, line: &StyledLine) {
        let area = area.intersection(self.buffer.area);
        if area.is_empty() {
            return;
        }
        let mut x = area.x;
        for (slot, piece) in line.pieces() {
            let room = usize::from(area.right() - x);
            let shown = text::cut(piece, room);
            // Plain text keeps the style under it, such as a field's background.
            let style = if *slot == Slot::Text { Style::new() } else { self.theme.style(*slot) };
            x = self.buffer.set_stringn(x, area.y, &shown, room, style).0;
            if shown != *piece {
                break;
            }
        }
    }

    pub fn line_right(&mut self, area: Rect, line: &StyledLine) {
        let width = line.width().min(area.width.into()) as u16;
        self.line(Rect { x: area.right() - width, width, ..area }, line);
    }

    pub fn lines(&mut self, area: Rect, lines: &[StyledLine]) {
        for (row, line) in area.rows().zip(lines) {
            self.line(row, line);
        }
    }

    pub fn paragraph(&mut self, area: Rect, lines: &[StyledLine]) {
        self.lines(area, &text::wrap_all(lines, area.width));
    }

    /// Clears and frames the area, and returns its inside.
    pub fn frame(&mut self, area: Rect, title: &StyledLine, border: Slot) -> Rect {
        self.clear(area);
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(self.theme.style(border));
        let inside = block.inner(area);
        block.render(area.intersection(self.buffer.area), self.buffer);
        self.label(Rect { y: area.y, height: 1, ..inside }, title);
        inside
    }

    /// A rule across a frame, on one row of its inside.
    pub fn divider(&mut self, row: Rect, title: &StyledLine, border: Slot) {
        let across = Rect { x: row.x.saturating_sub(1), width: row.width.saturating_add(2), ..row };
        self.line(across, &StyledLine::of(border, format!("├{}┤", "─".repeat(row.width.into()))));
        self.label(row, title);
    }

    /// Text over a border, free of the border's style.
    pub fn label(&mut self, row: Rect, title: &StyledLine) {
        if title.width() > 0 {
            let title = StyledLine::plain(" ").then(title.clone()).and(Slot::Text, " ");
            self.clear(Rect { width: title.width().min(row.width.into()) as u16, height: row.height.min(1), ..row });
            self.line(row, &title);
        }
    }

    pub fn label_right(&mut self, row: Rect, title: &StyledLine) {
        let width = (title.width() + 2).min(row.width.into()) as u16;
        self.label(Rect { x: row.right() - width, width, ..row }, title);
    }

    /// A dialog's frame in the middle of `area`, with room for `height` lines. Returns its padded inside.
    pub fn dialog(&mut self, area: Rect, title: &str, height: usize) -> Rect {
        let width = (dialog_width(area) + 4).min(area.width);
        let height = height.saturating_add(2).min(area.height.into()) as u16;
        // A sliver of the screen below would look like a second border.
        let height = if area.height - height < 5 { area.height } else { height };
        let outer = Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
        padded(self.frame(outer, &StyledLine::of(Slot::Heading, title), Slot::Focus))
    }
}

/// The columns that a dialog has for its text.
pub fn dialog_width(area: Rect) -> u16 {
    area.width.min(104).saturating_sub(4)
}

pub fn padded(area: Rect) -> Rect {
    area.inner(ratatui::layout::Margin::new(1, 0))
}

/// The first `rows` rows of an area, and the rest.
pub fn split_top(area: Rect, rows: usize) -> (Rect, Rect) {
    let rows = rows.min(area.height.into()) as u16;
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

/// All but the last `rows` rows of an area, and those rows.
pub fn split_bottom(area: Rect, rows: usize) -> (Rect, Rect) {
    split_top(area, usize::from(area.height).saturating_sub(rows))
}

/// The first `columns` columns of an area, and the rest.
pub fn split_left(area: Rect, columns: usize) -> (Rect, Rect) {
    let columns = columns.min(area.width.into()) as u16;
    (Rect { width: columns, ..area }, Rect { x: area.x + columns, width: area.width - columns, ..area })
}

/// The row of a frame's lower border, from its inside.
pub fn lower_border(inside: Rect) -> Rect {
    Rect { y: inside.bottom(), height: 1, ..inside }
}
