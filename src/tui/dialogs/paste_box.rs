//! Collects a paste from any terminal, also one that sends it as keystrokes.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use crate::backend::{ImportOptions, Input};
use crate::model::steward::StewardTable;
use crate::model::words::counted;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::{StyledLine, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};

const LINES_SHOWN: usize = 8;

pub struct PasteBox {
    table: StewardTable,
    text: String,
}

impl PasteBox {
    pub fn new(table: StewardTable) -> Self {
        Self { table, text: String::new() }
    }
}

impl View for PasteBox {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Paste]
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Commit && self.text.trim().is_empty()).then_some("Nothing is pasted yet")
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back => cx.close(),
            Command::Commit => {
                super::imports::stage(self.table, Input::Pasted(self.text.clone()), ImportOptions::default(), cx)
            }
            _ => {}
        }
    }

    fn type_key(&mut self, key: Key) {
        if key.code == KeyCode::Backspace {
            self.text.pop();
        }
        self.text.extend(key.pasted());
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        self.text.push_str(text);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let inside = canvas.dialog(area, &format!("Paste {}", self.table.into_str()), LINES_SHOWN + 5);
        let about = StyledLine::plain(
            "Copy cells in your spreadsheet and paste them here, with their headings or in this order: ",
        )
        .and(Slot::Heading, self.table.columns().join(", "));
        let mut lines = wrap_all(&[about], inside.width);
        let count =
            memchr::memchr_iter(b'\n', self.text.trim_end().as_bytes()).count() + usize::from(!self.text.is_empty());
        let so_far =
            format!("{} so far. {} adds them to the draft.", counted(count as u64, "line"), key_for(Command::Commit));
        lines.push(StyledLine::of(Slot::Muted, so_far));
        let last: Vec<&str> = self.text.lines().rev().take(LINES_SHOWN).collect();
        let cells = |line: &str| {
            line.split('\t').take(20).fold(StyledLine::default(), |line, cell| {
                line.and(Slot::Border, "│ ").and(Slot::Text, cell).and(Slot::Text, " ")
            })
        };
        lines.extend(last.into_iter().rev().map(cells));
        canvas.lines(inside, &lines);
    }
}
