//! A small form that hands its answers to a function.

use ratatui::layout::Rect;

use crate::tui::commands::{Command, Scope};
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, dialog_width, split_top};
use crate::tui::render::text::{StyledLine, sentence};
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::form::{Field, Form};

/// Closes the prompt itself, or opens something over it; an error leaves it open.
type Submit = Box<dyn Fn(&Form, &mut Context) -> Result<(), String>>;

pub struct Prompt {
    title: String,
    about: StyledLine,
    /// What Enter does, for its hint.
    verb: &'static str,
    pub form: Form,
    submit: Submit,
}

impl Prompt {
    pub fn new(
        (title, verb): (impl Into<String>, &'static str),
        about: StyledLine,
        fields: Vec<Field>,
        submit: impl Fn(&Form, &mut Context) -> Result<(), String> + 'static,
    ) -> Self {
        Self { title: title.into(), about, verb, form: Form::new(fields), submit: Box::new(submit) }
    }

    /// Leaves so many rows free under the form, and returns them.
    pub fn draw_above(&self, canvas: &mut Canvas, area: Rect, free_rows: usize) -> Rect {
        let width = dialog_width(area);
        let about = self.about.wrapped(width.into());
        let form_rows = self.form.height(width);
        let inside = canvas.dialog(area, &self.title, about.len() + 1 + form_rows + free_rows);
        let (top, rest) = split_top(inside, about.len() + 1);
        let (form, free) = split_top(rest, form_rows);
        canvas.lines(top, &about);
        self.form.draw(canvas, form);
        free
    }
}

impl View for Prompt {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Form]
    }

    fn hint(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Enter).then_some(self.verb)
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back => cx.close(),
            Command::Enter => {
                if let Err(why) = self.form.finish().and_then(|()| (self.submit)(&self.form, cx)) {
                    cx.warn(sentence(&why));
                }
            }
            _ => self.form.run(command),
        }
    }

    fn type_key(&mut self, key: Key) {
        self.form.type_key(key);
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        self.form.paste(text);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        self.draw_above(canvas, area, 0);
    }
}
