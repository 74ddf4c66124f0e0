//! Text to read and scroll: help, or a whole row.

use ratatui::layout::Rect;

use crate::tui::commands::{Command, Scope};
use crate::tui::render::canvas::{Canvas, dialog_width};
use crate::tui::render::text::{StyledLine, wrap_all};
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::scroll::Scroll;

pub struct Reader {
    title: String,
    lines: Vec<StyledLine>,
    scroll: Scroll,
}

impl Reader {
    pub fn new(title: &str, lines: Vec<StyledLine>) -> Self {
        Self { title: title.to_owned(), lines, scroll: Scroll::default() }
    }
}

impl View for Reader {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Reader]
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        if command == Command::Back { cx.close() } else { self.scroll.run(command) }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let lines = wrap_all(&self.lines, dialog_width(area));
        let inside = canvas.dialog(area, &self.title, lines.len());
        self.scroll.draw(canvas, inside, &lines);
    }
}
