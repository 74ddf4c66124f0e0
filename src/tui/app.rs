//! The whole state, and where each message goes.

use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::canvas::{Canvas, split_bottom, split_top};
use super::chrome::{self, Header};
use super::commands::{self, Command, Entry, Scope, key_for};
use super::context::{Action, Context, Effect, View};
use super::dialogs::{self, Choice, Chooser, LookUp, Review};
use super::draft::Entries;
use super::jobs::{Fetch, Task};
use super::keys::Key;
use super::screens::{self, Screen};
use super::session::Message;
use super::text::Line;
use super::theme::{self, Slot, Theme};
use crate::backend::Catalog;
use crate::error::{Error, Result};
use crate::model::words::counted;

const SMALLEST: (u16, u16) = (60, 16);
const WHEEL_ROWS: usize = 3;

pub struct App {
    pub cx: Context,
    pub theme: Theme,
    /// The eight screens, then the draft.
    screens: Vec<Box<dyn Screen>>,
    active: usize,
    before_draft: usize,
    dialogs: Vec<Box<dyn View>>,
    header: Header,
    held: Fetch<(), u64>,
    revision: i64,
    writes_seen: u64,
    poll: Option<Task<Option<(i64, Catalog)>>>,
    offline: Option<Error>,
    too_small: bool,
}

impl App {
    pub fn new(mut cx: Context, theme: Theme, revision: i64, recovered: Result<Entries>) -> Self {
        match recovered {
            Ok(entries) if entries.is_empty() => {}
            Ok(entries) => {
                cx.tell(format!("Your draft of {} is back", counted(entries.len() as u64, "row")));
                cx.draft.recover(entries);
            }
            Err(error) => cx.fail(&error),
        }
        let mut app = Self {
            cx,
            theme,
            screens: screens::all(),
            active: 0,
            before_draft: 0,
            dialogs: Vec::new(),
            header: Header::default(),
            held: Fetch::default(),
            revision,
            writes_seen: 0,
            poll: None,
            offline: None,
            too_small: false,
        };
        app.sync();
        app
    }

    /// True when the screen may have changed.
    pub fn update(&mut self, message: Message) -> bool {
        let visible = match message {
            Message::Input(event) => self.input_in_turn(event),
            Message::TheirTurn => {
                while self.has_key_whose_turn_it_is()
                    && let Some(event) = self.cx.typed_ahead.pop()
                {
                    self.input(event);
                    self.sync();
                }
                true
            }
            Message::Answer(number, answer) => {
                self.cx.jobs.deliver(number, answer);
                self.polled().unwrap_or(true)
            }
            Message::Report(number, report) => {
                self.cx.jobs.report(number, report);
                true
            }
            Message::Poll => {
                if self.poll.is_none() {
                    self.start_poll(self.offline.is_some());
                }
                false
            }
            Message::DraftUnsaved(error) => {
                self.cx.fail(&error);
                true
            }
            Message::Asked(effect) => {
                self.cx.effects.push(effect);
                false
            }
        };
        self.sync();
        visible
    }

    pub fn sync(&mut self) {
        loop {
            for action in std::mem::take(&mut self.cx.actions) {
                self.act(action);
            }
            super::loading::sync(&mut self.cx);
            self.cx.draft.sync(&mut self.cx.jobs, &mut self.cx.effects);
            self.held.want(&mut self.cx.jobs, (), |backend, ()| backend.held_count());
            self.screens[self.active].sync(&mut self.cx);
            if let Some(dialog) = self.dialogs.last_mut() {
                dialog.sync(&mut self.cx);
            }
            if self.cx.actions.is_empty() {
                break;
            }
        }
        if std::mem::replace(&mut self.writes_seen, self.cx.writes) != self.cx.writes {
            self.start_poll(true);
        }
    }

    fn start_poll(&mut self, surely_changed: bool) {
        let known = (!surely_changed).then_some(self.revision);
        self.poll = Some(self.cx.jobs.run(move |backend| {
            let revision = backend.revision()?;
            Ok(if Some(revision) == known { None } else { Some((revision, backend.catalog()?)) })
        }));
    }

    /// Whether the poll, if it has just answered, found anything new.
    fn polled(&mut self) -> Option<bool> {
        let answer = self.poll.as_ref()?.finished()?;
        self.poll = None;
        let was_offline = std::mem::replace(&mut self.offline, answer.as_ref().err().cloned());
        if let Ok(Some((revision, catalog))) = answer {
            (self.revision, self.cx.catalog) = (revision, catalog);
            self.cx.jobs.outdate();
            return Some(true);
        }
        Some(was_offline != self.offline)
    }

    fn view(&self) -> &dyn View {
        self.dialogs.last().map_or(&*self.screens[self.active], |dialog| &**dialog)
    }

    fn view_mut(&mut self) -> (&mut dyn View, &mut Context) {
        match self.dialogs.last_mut() {
            Some(dialog) => (&mut **dialog, &mut self.cx),
            None => (&mut *self.screens[self.active], &mut self.cx),
        }
    }

    fn scopes(&self) -> Vec<Scope> {
        let mut scopes = self.view().scopes();
        if self.dialogs.is_empty() && !scopes.contains(&Scope::Filter) {
            scopes.push(Scope::Screens);
        }
        scopes.push(Scope::Always);
        scopes
    }

    fn entry_for(&self, event: &Event) -> Option<&'static Entry> {
        let Event::Key(key) = event else { return None };
        commands::bound_to(Key::pressed(*key)?, &self.scopes())
    }

    fn must_wait(&self, event: &Event) -> bool {
        match self.entry_for(event) {
            Some(entry) if entry.scope == Scope::Always || entry.command == Command::Back => false,
            entry => self.view().must_wait(entry.map(|entry| entry.command), &self.cx),
        }
    }

    pub fn has_key_whose_turn_it_is(&self) -> bool {
        self.cx.typed_ahead.first().is_some_and(|event| !self.must_wait(event))
    }

    /// Keys act in the order in which they were typed, however long the work of one takes.
    fn input_in_turn(&mut self, event: Event) -> bool {
        let has_a_turn = match &event {
            Event::Key(key) => Key::pressed(*key).is_some(),
            Event::Mouse(mouse) => matches!(mouse.kind, MouseEventKind::Down(_)),
            other => matches!(other, Event::Paste(_)),
        };
        if !has_a_turn || (self.cx.typed_ahead.is_empty() && !self.must_wait(&event)) {
            return self.input(event);
        }
        let stops_the_wait = match self.entry_for(&event).map(|entry| entry.command) {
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

    fn input(&mut self, event: Event) -> bool {
        match event {
            Event::Key(key) => {
                let Some(key) = Key::pressed(key) else { return false };
                self.cx.notice = None;
                match commands::bound_to(key, &self.scopes()) {
                    // Nobody should edit or commit what they cannot see.
                    Some(entry) if self.too_small && entry.scope != Scope::Always && entry.command != Command::Quit => {
                    }
                    Some(entry) => self.run(entry),
                    None if self.too_small => {}
                    None => self.view_mut().0.type_key(key),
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
            (0..times).for_each(|_| view.run(command, cx));
        }
        true
    }

    fn obstacle(&self, entry: &Entry) -> Option<&'static str> {
        let cx = &self.cx;
        match entry.command {
            _ if entry.writes && cx.catalog.read_only => Some("Your role may only read"),
            Command::Review | Command::DiscardDraft if cx.draft.is_empty() => Some("The draft is empty"),
            Command::Undo if !cx.draft.can_undo() => Some("Nothing to undo in the draft. U on Log undoes a commit"),
            Command::Redo if !cx.draft.can_redo() => Some("Nothing to redo"),
            Command::CancelLoad if cx.loading.is_none() => Some("No load is running"),
            Command::Suspend if cx.loading.is_some() || self.view().has_the_lock() => {
                Some("Not now: every other writer would wait until you are back")
            }
            Command::ChooseTheme if theme::colour_is_off() => Some("NO_COLOR is set"),
            _ if matches!(entry.scope, Scope::Always | Scope::Screens) => None,
            command => self.view().obstacle(command, cx),
        }
    }

    /// The commands that apply now, each with what stands in its way.
    fn offer(&self) -> Vec<(&'static Entry, Option<&'static str>)> {
        commands::in_scopes(&self.scopes()).map(|entry| (entry, self.obstacle(entry))).collect()
    }

    fn run(&mut self, entry: &'static Entry) {
        if let Some(why) = self.obstacle(entry) {
            return self.cx.warn(why);
        }
        let in_reader = self.scopes().contains(&Scope::Reader);
        let cx = &mut self.cx;
        match entry.command {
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
            Command::CancelLoad => cx.loading.iter().for_each(|loading| loading.cancel()),
            Command::Refresh => self.start_poll(true),
            Command::ChooseTheme => cx.open(dialogs::themes()),
            command => {
                let (view, cx) = self.view_mut();
                view.run(command, cx);
            }
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Open(dialog) => self.dialogs.push(dialog),
            Action::Close => drop(self.dialogs.pop()),
            Action::CloseAll => self.dialogs.clear(),
            Action::Show(query) => {
                self.active = self.screens.iter_mut().position(|screen| screen.show(&query)).unwrap_or(self.active);
            }
            Action::ShowDraft if self.active == screens::DRAFT => {}
            Action::ShowDraft => self.before_draft = std::mem::replace(&mut self.active, screens::DRAFT),
            Action::LeaveDraft if self.active == screens::DRAFT => self.active = self.before_draft,
            Action::LeaveDraft => {}
            Action::Run(entry, screen) => {
                self.active = screen.unwrap_or(self.active);
                self.run(entry);
            }
            Action::Narrow(term) => self.screens[self.active].grid().into_iter().for_each(|grid| grid.narrow(&term)),
            Action::Theme(theme) => self.theme = theme,
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        canvas.clear(area);
        self.too_small = area.width < SMALLEST.0 || area.height < SMALLEST.1;
        if self.too_small {
            let text = format!("Too small: keybridge needs {}×{}. The draft is kept.", SMALLEST.0, SMALLEST.1);
            return canvas.paragraph(area, &[Line::of(Slot::Warning, text)]);
        }
        let on_screen = self.scopes().contains(&Scope::Screens);
        let status = chrome::status(&self.cx, self.offline.as_ref(), on_screen, area.width);
        let (header, rest) = split_top(area, 1);
        let (rest, hints) = split_bottom(rest, 1);
        let (body, status_area) = split_bottom(rest, status.len());

        let titles: Vec<_> = self.screens[..screens::DRAFT].iter().map(|screen| screen.title()).collect();
        self.header.draw(canvas, header, &titles, self.active, self.held.value().copied().unwrap_or(0));
        self.screens[self.active].draw(canvas, body, &self.cx);
        if let Some(dialog) = self.dialogs.last_mut() {
            canvas.cursor = None;
            canvas.tint(body, Slot::Muted);
            dialog.draw(canvas, body, &self.cx);
        }
        canvas.lines(status_area, &status);
        let usable = self.offer().into_iter().filter(|(entry, obstacle)| !entry.hint.is_empty() && obstacle.is_none());
        let words =
            usable.map(|(entry, _)| (entry.keys[0], self.view().hint(entry.command, &self.cx).unwrap_or(entry.hint)));
        let help = if on_screen { "?" } else { key_for(Command::Help) };
        chrome::draw_hints(canvas, hints, words, help);
    }
}
