//! One line of text being typed.

use ratatui::layout::{Position, Rect};
use ratatui_textarea::{CursorMove, TextArea};
use unicode_segmentation::UnicodeSegmentation;

use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;

/// Typing and pasting stop here; a longer stored value can still be shortened.
pub const LONGEST: usize = 2000;

#[derive(Default)]
pub struct TextInput {
    editor: Box<TextArea<'static>>,
}

/// Passes a key to an editor. True when the text changed.
pub fn edit(editor: &mut TextArea, key: Key) -> bool {
    use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
    let mut modifiers = KeyModifiers::empty();
    modifiers.set(KeyModifiers::CONTROL, key.ctrl);
    modifiers.set(KeyModifiers::ALT, key.alt);
    match key.code {
        KeyCode::Char('u') if key.ctrl => editor.delete_line_by_head(),
        _ if key.pasted().is_some() && editor.lines().iter().map(|line| line.len() + 1).sum::<usize>() > LONGEST => {
            false
        }
        code => {
            // At the end of the text the editor would not move, and so keep its selection.
            if matches!(code, KeyCode::Right | KeyCode::End) {
                editor.cancel_selection();
            }
            editor.input(KeyEvent::new(code, modifiers))
        }
    }
}

impl TextInput {
    pub fn holding(text: &str) -> Self {
        let mut editor = Box::new(TextArea::new(vec![text.to_owned()]));
        editor.move_cursor(CursorMove::End);
        Self { editor }
    }

    pub fn text(&self) -> &str {
        &self.editor.lines()[0]
    }

    /// The next character replaces the text, as on entering a spreadsheet's cell.
    pub fn select_all(&mut self) {
        if !self.text().is_empty() {
            self.editor.select_all();
        }
    }

    pub fn is_selected(&self) -> bool {
        self.editor.is_selecting()
    }

    /// True when the text changed.
    pub fn type_key(&mut self, key: Key) -> bool {
        let breaks_line = matches!(key.pasted(), Some('\t' | '\n'))
            || matches!(key.code, crossterm::event::KeyCode::Enter | crossterm::event::KeyCode::Char('m') if key.typed().is_none());
        !breaks_line && edit(&mut self.editor, key)
    }

    /// Takes the first cell of what was pasted.
    pub fn paste(&mut self, text: &str) {
        let cell = text.split(['\t', '\r', '\n']).next().unwrap_or_default();
        let room = if self.is_selected() { LONGEST } else { LONGEST.saturating_sub(self.text().len()) };
        self.editor.insert_str(cell.chars().take(room).collect::<String>());
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, focused: bool, placeholder: &str) {
        if self.text().is_empty() {
            canvas.line(area, &StyledLine::of(Slot::Muted, placeholder));
        } else if !focused {
            canvas.line(area, &StyledLine::plain(text::value(self.text())));
        }
        if !focused || area.is_empty() {
            return;
        }
        let split = self.text().char_indices().nth(self.editor.cursor().1).map_or(self.text().len(), |(at, _)| at);
        let (before, after) = self.text().split_at(split);
        let mut used = 0;
        let fits = |part: &String| {
            used += text::width(part);
            used < usize::from(area.width)
        };
        let before: Vec<String> = before.graphemes(true).rev().map(text::safe).take_while(fits).collect();
        let before: String = before.into_iter().rev().collect();
        let slot = if self.is_selected() { Slot::Cursor } else { Slot::Text };
        canvas.cursor = Some(Position::new(area.x + text::width(&before) as u16, area.y));
        canvas.line(area, &StyledLine::of(slot, before).and(slot, after));
    }
}
