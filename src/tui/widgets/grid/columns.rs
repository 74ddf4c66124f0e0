//! Which columns are in sight and how wide: key columns stay while the others scroll sideways.

use super::spec::GridSpec;
use crate::backend::GridColumn;
use crate::tui::render::text::{self, StyledLine};

const WIDEST: usize = 40;
const NARROWEST: usize = 10;
/// From this width on, two spaces stand between columns even if not all fit.
const AIRY: usize = 100;

/// A column on the screen.
#[derive(Clone, Copy)]
pub struct PlacedColumn {
    /// Its index in a row.
    pub index: usize,
    pub x: u16,
    pub width: u16,
}

#[derive(Default)]
pub struct Columns {
    /// Indexes into a row, from left to right.
    order: Vec<usize>,
    cursor: usize,
    first_scrolled: usize,
    pub placed: Vec<PlacedColumn>,
    /// How many columns are out of sight to the left and to the right.
    pub beyond: (usize, usize),
}

impl Columns {
    /// The index in a row of the column at the cursor.
    pub fn current(&self) -> Option<usize> {
        self.order.get(self.cursor).copied()
    }

    pub fn step(&mut self, right: bool) {
        let target = if right { self.cursor + 1 } else { self.cursor.saturating_sub(1) };
        self.cursor = target.min(self.order.len().saturating_sub(1));
    }

    pub fn click(&mut self, x: u16) -> bool {
        let hit = self.placed.iter().find(|placed| (placed.x..=placed.x + placed.width).contains(&x));
        let position = hit.and_then(|hit| self.order.iter().position(|index| *index == hit.index));
        self.cursor = position.unwrap_or(self.cursor);
        position.is_some()
    }

    /// Places columns between `left` and `left + room`, as wide as these rows need. The sorted column gets room for its arrow.
    pub fn arrange<'a>(
        &mut self,
        columns: &[GridColumn],
        spec: &GridSpec,
        sorted: Option<&str>,
        rows: impl Iterator<Item = &'a Vec<StyledLine>>,
        (left, room): (u16, u16),
    ) {
        let rank = |index: &usize| spec.lead.iter().position(|name| columns[*index].name == name);
        self.order = (0..columns.len()).collect();
        let trails = |index: &usize| spec.trail.contains(&columns[*index].name.as_str());
        self.order.sort_by_key(|index| (rank(index).unwrap_or(usize::MAX), !columns[*index].key, trails(index)));
        self.cursor = self.cursor.min(columns.len().saturating_sub(1));
        let heading =
            |column: &GridColumn| text::width(&column.heading(columns)) + usize::from(sorted == Some(&column.name));
        let mut widths: Vec<usize> = self.order.iter().map(|index| heading(&columns[*index])).collect();
        for row in rows {
            for (width, &index) in widths.iter_mut().zip(&self.order) {
                let most = if columns[index].is_numeric() { usize::MAX } else { WIDEST };
                *width = row[index].width().min(most).max(*width);
            }
        }
        let room = usize::from(room);
        // A second space between columns counts as a part of each.
        let leading = self.order.iter().filter_map(rank).count();
        let needed = if leading > 0 { &widths[..leading] } else { &widths[..] };
        let air = usize::from(room >= AIRY || span(needed) + needed.len() <= room + 2);
        for (width, &index) in widths.iter_mut().zip(&self.order) {
            // With one space, an amount and the number before it would read as one.
            *width += air.max(usize::from(columns[index].is_money()));
        }
        let room = room + air;
        if leading > 0 {
            fit(&mut widths[..leading], room, |position| !columns[self.order[position]].is_numeric());
        }
        // Where there is room to spare, the widest column may show more than the usual limit.
        let spare = (room + 1).saturating_sub(span(&widths));
        if let Some(width) = widths.iter_mut().rev().find(|width| **width == WIDEST + air) {
            *width += spare;
        }

        let keys = self.order.iter().take_while(|index| columns[**index].key).count();
        let frozen = (0..=keys).rev().find(|count| span(&widths[..*count]) <= room * 3 / 5).unwrap_or(0);
        self.first_scrolled = self.first_scrolled.min(self.cursor).max(frozen);
        while self.first_scrolled < self.cursor
            && span(&widths[..frozen]) + span(&widths[self.first_scrolled..=self.cursor]) > room + 1
        {
            self.first_scrolled += 1;
        }
        self.placed.clear();
        let mut used = 0;
        for position in (0..frozen).chain(self.first_scrolled..columns.len()) {
            let width = widths[position].min(room.saturating_sub(used));
            // A cut number would read as a smaller one.
            if width < widths[position]
                && position != self.cursor
                && (width < NARROWEST || columns[self.order[position]].is_numeric())
            {
                break;
            }
            let inked = width.saturating_sub(air) as u16;
            self.placed.push(PlacedColumn { index: self.order[position], x: left + used as u16, width: inked });
            used += width + 1;
        }
        let to_the_left = self.first_scrolled - frozen;
        self.beyond = (to_the_left, columns.len() - self.placed.len() - to_the_left);
    }
}

/// Columns with a space after each.
fn span(widths: &[usize]) -> usize {
    widths.iter().map(|width| width + 1).sum()
}

/// Narrows the widest of the columns that may be cut until all fit, as far as they stay readable.
fn fit(widths: &mut [usize], room: usize, may_cut: impl Fn(usize) -> bool) {
    while span(widths) > room + 1 {
        let candidates = (0..widths.len()).filter(|position| may_cut(*position) && widths[*position] > NARROWEST);
        match candidates.max_by_key(|position| widths[*position]) {
            Some(widest) => widths[widest] -= 1,
            None => return,
        }
    }
}
