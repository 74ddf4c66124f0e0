//! A few rows as aligned lines, for reviews and panes.

use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;

/// Text is not narrowed further; columns are left out instead.
const NARROWEST: usize = 14;

#[derive(Default)]
pub struct Column {
    pub heading: String,
    pub cells: Vec<StyledLine>,
    /// It stands to the right, and is never cut.
    pub is_number: bool,
    /// It is not left out to make room.
    pub is_kept: bool,
}

impl Column {
    pub fn kept(heading: &str, cells: impl IntoIterator<Item = StyledLine>) -> Self {
        Self { heading: heading.into(), cells: cells.into_iter().collect(), is_number: false, is_kept: true }
    }

    pub fn of_numbers(heading: &str, cells: impl IntoIterator<Item = String>) -> Self {
        Self { is_number: true, ..Self::kept(heading, cells.into_iter().map(StyledLine::plain)) }
    }

    fn width(&self) -> usize {
        // With one space, a long number and the one before it would read as one.
        let width = |cell: &StyledLine| cell.width() + usize::from(self.is_number && cell.width() > 3);
        self.cells.iter().map(width).fold(text::width(&self.heading), usize::max)
    }

    fn least_width(&self) -> usize {
        if self.is_number { self.width() } else { self.width().min(NARROWEST) }
    }

    fn fit(&self, cell: &StyledLine, width: usize) -> StyledLine {
        let indent = if self.is_number { width.saturating_sub(cell.width()) } else { 0 };
        StyledLine::plain(" ".repeat(indent)).then(cell.clone()).fitted(width)
    }
}

/// What becomes of a cell that is wider than its column.
#[derive(Clone, Copy, PartialEq)]
pub enum Overflow {
    Cut,
    /// It goes on in the next line, and columns that are left out are named.
    Wrap,
}

/// The room in which nothing has to be cut.
pub fn width(columns: &[Column]) -> usize {
    columns.iter().map(|column| column.width() + 1).sum::<usize>().saturating_sub(1)
}

/// The headings, and then the rows.
pub fn lines(mut columns: Vec<Column>, room: usize, overflow: Overflow) -> Vec<StyledLine> {
    let mut left_out = Vec::new();
    while columns.iter().map(|column| column.least_width() + 1).sum::<usize>() > room + 1
        && let Some(last) = columns.iter().rposition(|column| !column.is_kept)
    {
        left_out.insert(0, columns.remove(last).heading);
    }
    let gap = if width(&columns) + columns.len() <= room + 1 { 2 } else { 1 };
    let mut widths: Vec<usize> = columns.iter().map(Column::width).collect();
    for _ in room..width(&columns) {
        let may_narrow = (0..columns.len()).filter(|&at| !columns[at].is_number && widths[at] > 4);
        let Some(widest) = may_narrow.max_by_key(|&at| widths[at]) else { break };
        widths[widest] -= 1;
    }
    let line = |cells: Vec<StyledLine>| {
        let cells = cells.iter().zip(&columns).zip(&widths).map(|((cell, column), width)| column.fit(cell, *width));
        cells.reduce(|line, cell| line.and(Slot::Text, " ".repeat(gap)).then(cell)).unwrap_or_default()
    };
    let mut lines = vec![line(columns.iter().map(|column| StyledLine::of(Slot::Muted, &column.heading)).collect())];
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        let parts = |(column, width): (&Column, &usize)| match overflow {
            Overflow::Cut => vec![column.cells[row].clone()],
            Overflow::Wrap => column.cells[row].wrapped(*width),
        };
        let cells: Vec<_> = columns.iter().zip(&widths).map(parts).collect();
        for nth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            lines.push(line(cells.iter().map(|parts| parts.get(nth).cloned().unwrap_or_default()).collect()));
        }
    }
    if overflow == Overflow::Wrap && !left_out.is_empty() {
        lines.push(StyledLine::of(Slot::Muted, format!("A wider window also shows {}", left_out.join(", "))));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_gives_way_and_numbers_stay_whole() {
        let table = |overflow| {
            let name = Column::kept("name", [StyledLine::plain("Alder Packaging")]);
            let lines = lines(vec![name, Column::of_numbers("sum", ["1,200.50".into()])], 20, overflow);
            lines.iter().map(|line| line.text().trim_end().to_owned()).collect::<Vec<_>>()
        };
        assert_eq!(table(Overflow::Cut), ["name             sum", "Alder Pac…  1,200.50"]);
        assert_eq!(table(Overflow::Wrap)[1..], ["Alder       1,200.50", "Packaging"]);
    }
}
