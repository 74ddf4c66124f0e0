//! Says which commands can be used now, runs those that belong to no view, and carries out what views ask for.

use super::App;
use crate::model::words::counted;
use crate::tui::commands::{self, Binding, Command, Scope, key_for};
use crate::tui::dialogs::{self, Choice, Chooser, LookUp, Review};
use crate::tui::keys::Key;
use crate::tui::render::theme;
use crate::tui::screens;
use crate::tui::state::context::{Action, Effect};

impl App {
    fn obstacle(&self, binding: &Binding) -> Option<&'static str> {
        let cx = &self.cx;
        match binding.command {
            _ if binding.writes && cx.catalog.read_only => Some("Your role may only read"),
            Command::Review | Command::DiscardDraft if cx.draft.is_empty() => Some("The draft is empty"),
            Command::Undo if !cx.draft.can_undo() => Some("Nothing to undo in the draft. U on Log undoes a commit"),
            Command::Redo if !cx.draft.can_redo() => Some("Nothing to redo"),
            Command::CancelLoad if cx.loading.is_none() => Some("No load is running"),
            Command::Suspend if cx.loading.is_some() || self.view().has_the_lock() => {
                Some("Not now: every other writer would wait until you are back")
            }
            Command::ChooseTheme if theme::colour_is_off() => Some("NO_COLOR is set"),
            _ if matches!(binding.scope, Scope::Always | Scope::Screens) => None,
            command => self.view().obstacle(command, cx),
        }
    }

    /// The commands that apply now, each with what stands in its way.
    pub(super) fn offer(&self) -> Vec<(&'static Binding, Option<&'static str>)> {
        commands::in_scopes(&self.scopes()).map(|binding| (binding, self.obstacle(binding))).collect()
    }

    pub(super) fn run(&mut self, binding: &'static Binding) {
        if let Some(why) = self.obstacle(binding) {
            return self.cx.warn(why);
        }
        let in_reader = self.scopes().contains(&Scope::Reader);
        let cx = &mut self.cx;
        match binding.command {
            // Help is never stacked on itself.
            Command::Help if in_reader => cx.close(),
            Command::Help => {
                let screen = self.dialogs.is_empty().then(|| &self.screens[self.active]);
                let help = dialogs::help(screen.map(|screen| (screen.title(), screen.about())), &self.offer());
                self.cx.open(help);
            }
            Command::Palette => {
                let others =
                    self.screens[..screens::DRAFT].iter().enumerate().filter(|(index, _)| *index != self.active);
                let others = others.map(|(index, screen)| (index, screen.title(), screen.scopes()));
                let palette = dialogs::palette(&self.offer(), others);
                self.cx.open(palette);
            }
            Command::Interrupt if !self.dialogs.is_empty() && !self.too_small => {
                let (view, cx) = self.view_mut();
                view.run(Command::Back, cx);
            }
            Command::Interrupt | Command::Quit if cx.loading.is_some() && !self.too_small => {
                let quit = Choice::new("Cancel the load and quit", "", |cx| cx.effects.push(Effect::Quit));
                cx.open(Chooser::confirming("A load is running", "Stay", quit));
            }
            Command::Interrupt | Command::Quit if cx.match_answers > 0 && !self.too_small => {
                let answers = counted(cx.match_answers as u64, "answer");
                let quit = Choice::new(format!("Lose {answers} and quit"), "", |cx| cx.effects.push(Effect::Quit));
                cx.open(Chooser::confirming("Your answers on Match are not committed", "Stay", quit));
            }
            Command::Interrupt | Command::Quit => cx.effects.push(Effect::Quit),
            Command::Suspend => cx.effects.push(Effect::Suspend),
            Command::Screen(index) => self.active = index,
            Command::ShowDraft => self.act(Action::ShowDraft),
            Command::LookUp => {
                let id = self.screens[self.active].grid().and_then(|grid| grid.id_at_cursor());
                cx.open(LookUp::new(id.unwrap_or_default()));
            }
            Command::Review => {
                let review = Review::of_draft(cx);
                cx.open(review);
            }
            Command::Undo => {
                cx.draft.undo();
                cx.tell(format!("Undone. {} does it again", key_for(Command::Redo)));
            }
            Command::Redo => cx.draft.redo(),
            Command::DiscardDraft => {
                let rows = counted(cx.draft.entries().len() as u64, "row");
                let discard = Choice::new(format!("Throw away {rows}"), "", |cx| cx.draft.clear());
                cx.open(Chooser::confirming("Throw the draft away?", "Keep it", discard));
            }
            Command::CancelLoad => {
                if let Some(loading) = &cx.loading {
                    loading.cancel();
                }
            }
            Command::Refresh => self.start_poll(true),
            Command::ChooseTheme => cx.open(dialogs::themes()),
            command => {
                let (view, cx) = self.view_mut();
                view.run(command, cx);
            }
        }
    }

    /// A key that is no command here is text, or else the steward is told where it works.
    pub(super) fn unbound(&mut self, key: Key) {
        let takes_no_text = [Scope::Screens, Scope::Groups, Scope::Collision, Scope::Reader];
        if key.typed().is_none() || !self.scopes().iter().any(|scope| takes_no_text.contains(scope)) {
            return self.view_mut().0.type_key(key);
        }
        let name = key.name();
        if !self.dialogs.is_empty() {
            return self.cx.warn(format!("{name} does nothing here. {} closes this first", key_for(Command::Back)));
        }
        let elsewhere = self.screens[..screens::DRAFT].iter().enumerate().find_map(|(place, screen)| {
            let title = commands::bound_to(key, &screen.scopes())?.title;
            Some(format!("On {} ({}): {title}", screen.title(), key_for(Command::Screen(place))))
        });
        let advice = elsewhere.unwrap_or_else(|| "? lists the keys".into());
        self.cx.warn(format!("{name} does nothing here. {advice}"));
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Open(dialog) => self.dialogs.push(dialog),
            Action::Close => drop(self.dialogs.pop()),
            Action::CloseAll => self.dialogs.clear(),
            Action::Show(query) => {
                self.active = self.screens.iter_mut().position(|screen| screen.show(&query)).unwrap_or(self.active);
            }
            Action::ShowDraft if self.active == screens::DRAFT => {}
            Action::ShowDraft => {
                self.before_draft = std::mem::replace(&mut self.active, screens::DRAFT);
                self.screens[self.active].opened();
            }
            Action::GoTo(screen) => self.active = screen,
            Action::LeaveDraft if self.active == screens::DRAFT => self.active = self.before_draft,
            Action::LeaveDraft => {}
            Action::Run(binding, screen) => {
                self.active = screen.unwrap_or(self.active);
                self.run(binding);
            }
            Action::Narrow(term) => {
                if let Some(grid) = self.screens[self.active].grid() {
                    grid.narrow(&term);
                }
            }
            Action::Deselect => self.screens[self.active].grid().into_iter().for_each(|grid| grid.deselect()),
            Action::Theme(theme) => self.theme = theme,
        }
    }
}
