//! Turns keys, pastes and the mouse into commands, in the order in which they came.

use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::App;
use crate::tui::commands::{self, Binding, Command, Scope};
use crate::tui::keys::Key;

const WHEEL_ROWS: usize = 3;

impl App {
    fn binding_for(&self, event: &Event) -> Option<&'static Binding> {
        let Event::Key(key) = event else { return None };
        commands::bound_to(Key::pressed(*key)?, &self.scopes())
    }

    fn must_wait(&self, event: &Event) -> bool {
        match self.binding_for(event) {
            Some(binding) if binding.scope == Scope::Always || binding.command == Command::Back => false,
            binding => self.view().must_wait(binding.map(|binding| binding.command), &self.cx),
        }
    }

    pub fn has_ready_typed_ahead(&self) -> bool {
        self.cx.typed_ahead.first().is_some_and(|event| !self.must_wait(event))
    }

    /// Keys act in the order in which they were typed, however long the work of one takes.
    pub(super) fn input_in_turn(&mut self, event: Event) -> bool {
        let has_a_turn = match &event {
            Event::Key(key) => Key::pressed(*key).is_some(),
            Event::Mouse(mouse) => matches!(mouse.kind, MouseEventKind::Down(_)),
            other => matches!(other, Event::Paste(_)),
        };
        if !has_a_turn || (self.cx.typed_ahead.is_empty() && !self.must_wait(&event)) {
            return self.input(event);
        }
        let stops_the_wait = match self.binding_for(&event).map(|binding| binding.command) {
            Some(Command::Back) => self.cx.typed_ahead.has_waited_noticeably(),
            command => command == Some(Command::Interrupt),
        };
        if stops_the_wait {
            self.cx.typed_ahead.clear();
            self.input(event);
            self.cx.warn("Stopped; the keys that you typed meanwhile were dropped");
        } else {
            self.cx.typed_ahead.push(event);
        }
        true
    }

    pub(super) fn input(&mut self, event: Event) -> bool {
        match event {
            Event::Key(key) => {
                let Some(key) = Key::pressed(key) else { return false };
                self.cx.notice = None;
                match commands::bound_to(key, &self.scopes()) {
                    // Nobody should edit or commit what they cannot see.
                    Some(binding)
                        if self.too_small && binding.scope != Scope::Always && binding.command != Command::Quit => {}
                    Some(binding) => self.run(binding),
                    None if self.too_small => {}
                    None => self.unbound(key),
                }
            }
            Event::Paste(text) if !self.too_small => {
                let (view, cx) = self.view_mut();
                // Most terminals send a paste's line breaks as Enter sends them.
                view.paste(&text.replace("\r\n", "\n").replace('\r', "\n"), cx);
            }
            Event::Mouse(mouse) if !self.too_small => return self.mouse(mouse),
            _ => {}
        }
        true
    }

    fn mouse(&mut self, mouse: MouseEvent) -> bool {
        let at = Position::new(mouse.column, mouse.row);
        let (command, times) = match mouse.kind {
            MouseEventKind::ScrollUp => (Command::Up, WHEEL_ROWS),
            MouseEventKind::ScrollDown => (Command::Down, WHEEL_ROWS),
            MouseEventKind::ScrollLeft => (Command::Left, 1),
            MouseEventKind::ScrollRight => (Command::Right, 1),
            MouseEventKind::Down(MouseButton::Left) if self.dialogs.is_empty() => {
                match self.header.screen_at(at) {
                    Some(screen) => self.active = screen,
                    None => self.screens[self.active].click(at),
                }
                return true;
            }
            _ => return false,
        };
        // In a form the same commands would change a value.
        if !self.scopes().contains(&Scope::Form) {
            let (view, cx) = self.view_mut();
            for _ in 0..times {
                view.run(command, cx);
            }
        }
        true
    }
}
