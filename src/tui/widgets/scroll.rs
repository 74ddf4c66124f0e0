//! Moving through more lines than fit.

use ratatui::layout::Rect;

use crate::tui::commands::{Command, key_for};
use crate::tui::render::canvas::{Canvas, split_bottom};
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;

/// Where a movement leads from `position`, in rows of which the last is `last`.
pub fn moved(position: u64, command: Command, page: u64, last: u64) -> Option<u64> {
    let target = match command {
        Command::Up => position.saturating_sub(1),
        Command::Down => position + 1,
        Command::PageUp => position.saturating_sub(page),
        Command::PageDown => position + page,
        Command::First => 0,
        Command::Last => last,
        _ => return None,
    };
    Some(target.min(last))
}

/// The first row to show, so that the cursor is seen and as little moves as can be.
pub fn top_for(cursor: u64, top: u64, height: u64, length: u64) -> u64 {
    top.min(length.saturating_sub(height)).min(cursor).max((cursor + 1).saturating_sub(height.max(1)))
}

/// Text without a cursor.
#[derive(Default)]
pub struct Scroll {
    top: u64,
    page: u64,
    last: u64,
}

impl Scroll {
    pub fn run(&mut self, command: Command) {
        self.top = moved(self.top, command, self.page, self.last).unwrap_or(self.top);
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, lines: &[StyledLine]) {
        let (text, footer) = split_bottom(area, usize::from(lines.len() > area.height.into()));
        self.page = text.height.into();
        self.last = (lines.len() as u64).saturating_sub(self.page);
        self.top = self.top.min(self.last);
        canvas.lines(text, &lines[self.top as usize..]);
        let more = match self.last - self.top {
            0 => format!("↑ {} more  {}", self.top, key_for(Command::PageUp)),
            below => format!("↓ {below} more  {}", key_for(Command::PageDown)),
        };
        canvas.line_right(footer, &StyledLine::of(Slot::Muted, more));
    }
}

/// Lines with a cursor on one of them.
#[derive(Default)]
pub struct Cursor {
    pub at: usize,
    top: usize,
    area: Rect,
}

impl Cursor {
    pub fn run(&mut self, command: Command, length: usize) {
        let target = moved(self.at as u64, command, self.area.height.into(), length.saturating_sub(1) as u64);
        self.at = target.map_or(self.at, |target| target as usize);
    }

    pub fn click(&mut self, at: ratatui::layout::Position) {
        if self.area.contains(at) {
            self.at = self.top + usize::from(at.y - self.area.y);
        }
    }

    /// `line` gives the line at an index, and is called for those in sight alone.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, length: usize, line: impl Fn(usize) -> StyledLine) {
        self.area = area;
        self.at = self.at.min(length.saturating_sub(1));
        self.top = top_for(self.at as u64, self.top as u64, area.height.into(), length as u64) as usize;
        for (row, index) in area.rows().zip(self.top..length) {
            let here = index == self.at;
            canvas.line(row, &StyledLine::of(Slot::Key, if here { "› " } else { "  " }).then(line(index)));
            if here {
                canvas.tint(row, Slot::CursorRow);
            }
        }
    }
}
