//! A list of things to do, of which the steward picks one.

use ratatui::layout::Rect;

use crate::tui::commands::{Command, Scope};
use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::list::List;

const WIDEST_LABEL: usize = 52;

pub struct Choice {
    label: String,
    note: StyledLine,
    act: Box<dyn FnOnce(&mut Context)>,
}

impl Choice {
    pub fn new(label: impl AsRef<str>, note: &str, act: impl FnOnce(&mut Context) + 'static) -> Self {
        Self { label: text::safe(label.as_ref()), note: StyledLine::of(Slot::Muted, note), act: Box::new(act) }
    }

    pub fn noted(self, note: StyledLine) -> Self {
        Self { note, ..self }
    }
}

pub struct Chooser {
    title: String,
    choices: Vec<Choice>,
    list: List,
}

impl Chooser {
    pub fn new(title: impl Into<String>, choices: Vec<Choice>) -> Self {
        let room = choices.iter().map(|choice| text::width(&choice.label)).max().unwrap_or(0).min(WIDEST_LABEL);
        let line = |choice: &Choice| {
            let gap = room.saturating_sub(text::width(&choice.label)) + 2;
            StyledLine::plain(&choice.label).and(Slot::Text, " ".repeat(gap)).then(choice.note.clone())
        };
        let mut list = List::default();
        list.set(choices.iter().map(line).collect());
        Self { title: title.into(), choices, list }
    }

    /// The harmless answer stands first, so that a stray Enter does no damage.
    pub fn confirming(question: &str, harmless: &str, other: Choice) -> Self {
        Self::new(question, vec![Choice::new(harmless, "", |_| {}), other])
    }
}

impl View for Chooser {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::List]
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Enter && self.list.chosen().is_none()).then_some("No line is left to choose")
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match (command, self.list.chosen()) {
            (Command::Back, _) => cx.close(),
            (Command::Enter, Some(index)) => {
                cx.close();
                (self.choices.swap_remove(index).act)(cx);
            }
            _ => self.list.run(command),
        }
    }

    fn type_key(&mut self, key: Key) {
        self.list.type_key(key);
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        self.list.paste(text);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let inside = canvas.dialog(area, &self.title, self.list.height());
        self.list.draw(canvas, inside);
    }
}
