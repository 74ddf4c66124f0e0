//! A list to choose from, which typing narrows.

use ratatui::layout::Rect;

use super::input::TextInput;
use super::scroll::Cursor;
use crate::tui::commands::Command;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, split_left, split_top};
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;

#[derive(Default)]
pub struct List {
    lines: Vec<StyledLine>,
    shown: Vec<usize>,
    typed: TextInput,
    cursor: Cursor,
}

impl List {
    pub fn set(&mut self, lines: Vec<StyledLine>) {
        self.lines = lines;
        self.narrow();
    }

    /// The lines that it needs, its prompt included.
    pub fn height(&self) -> usize {
        self.lines.len().max(1) + 1
    }

    /// The index, among all lines, of the one at the cursor.
    pub fn chosen(&self) -> Option<usize> {
        self.shown.get(self.cursor.at).copied()
    }

    pub fn run(&mut self, command: Command) {
        self.cursor.run(command, self.shown.len());
    }

    pub fn type_key(&mut self, key: Key) {
        if self.typed.type_key(key) {
            self.narrow();
            self.cursor.at = 0;
        }
    }

    pub fn paste(&mut self, text: &str) {
        self.typed.paste(text);
        self.narrow();
        self.cursor.at = 0;
    }

    /// Lines with every typed word, and first those that start as typed.
    fn narrow(&mut self) {
        let typed = self.typed.text().to_lowercase();
        let texts: Vec<String> = self.lines.iter().map(|line| line.text().to_lowercase()).collect();
        let matches = |index: &usize| typed.split_whitespace().all(|word| texts[*index].contains(word));
        self.shown = (0..texts.len()).filter(matches).collect();
        self.shown.sort_by_key(|index| !texts[*index].starts_with(&typed));
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (prompt, rows) = split_top(area, 1);
        draw_prompt(canvas, prompt, &self.typed, "type to narrow the list");
        if self.shown.is_empty() && !self.lines.is_empty() {
            canvas.line(rows, &StyledLine::of(Slot::Muted, "  Nothing matches. Backspace widens the list."));
        }
        self.cursor.draw(canvas, rows, self.shown.len(), |index| self.lines[self.shown[index]].clone());
    }
}

pub fn draw_prompt(canvas: &mut Canvas, row: Rect, input: &TextInput, placeholder: &str) {
    let (sign, field) = split_left(row, 2);
    canvas.line(sign, &StyledLine::of(Slot::Key, ">"));
    input.draw(canvas, field, true, placeholder);
}
