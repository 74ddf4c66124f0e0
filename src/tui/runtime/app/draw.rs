//! Draws one frame: the tabs, the screen, the dialog over it, the status and the hints.

use ratatui::layout::Rect;

use super::App;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::render::canvas::{Canvas, split_bottom, split_top};
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::runtime::chrome;
use crate::tui::screens;

const SMALLEST: (u16, u16) = (60, 16);

impl App {
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        canvas.clear(area);
        self.too_small = area.width < SMALLEST.0 || area.height < SMALLEST.1;
        if self.too_small {
            let text = format!("Too small: keybridge needs {}×{}. The draft is kept.", SMALLEST.0, SMALLEST.1);
            return canvas.paragraph(area, &[StyledLine::of(Slot::Warning, text)]);
        }
        let on_screen = self.scopes().contains(&Scope::Screens);
        let status = chrome::status(&self.cx, self.offline.as_ref(), on_screen, area.width);
        let (header, rest) = split_top(area, self.header.height(&self.cx, area.width));
        let (rest, hints) = split_bottom(rest, 1);
        let (body, status_area) = split_bottom(rest, status.len());

        let mut tabs: Vec<_> = self.screens[..screens::DRAFT].iter().map(|it| (it.title(), it.count())).collect();
        tabs[screens::HELD].1 = self.held.value().copied().unwrap_or(0);
        self.header.draw(canvas, header, &tabs, self.active, &self.cx);
        self.screens[self.active].draw(canvas, body, &self.cx);
        if let Some(dialog) = self.dialogs.last_mut() {
            canvas.cursor = None;
            canvas.fade(body);
            dialog.draw(canvas, body, &self.cx);
        }
        canvas.lines(status_area, &status);
        let usable =
            self.offer().into_iter().filter(|(binding, obstacle)| !binding.hint.is_empty() && obstacle.is_none());
        let words = usable
            .map(|(binding, _)| (binding.keys[0], self.view().hint(binding.command, &self.cx).unwrap_or(binding.hint)));
        let help = if on_screen { "?" } else { key_for(Command::Help) };
        let shows_edits = on_screen && self.active == screens::DRAFT && !self.cx.draft.entries().is_empty();
        let review = shows_edits.then(|| (key_for(Command::Review), "review"));
        chrome::draw_hints(canvas, hints, review.into_iter().chain(words), help);
    }
}
