//! The app owns the screens and the open dialogs, and routes every message.
//!
//! `input` finds the command for a key, `dispatch` runs it, and `draw` draws the frame. This file takes the answers of
//! jobs, and polls for other people's commits.

mod dispatch;
mod draw;
mod input;

use crate::backend::Catalog;
use crate::error::{Error, Result};
use crate::model::words::counted;
use crate::tui::commands::Scope;
use crate::tui::draft::DraftedEdits;
use crate::tui::jobs::{Fetch, Task};
use crate::tui::render::theme::Theme;
use crate::tui::runtime::header::Header;
use crate::tui::runtime::message::Message;
use crate::tui::screens::{self, Screen};
use crate::tui::state::context::{Context, View};

pub struct App {
    pub cx: Context,
    pub theme: Theme,
    /// The ten screens, then the draft.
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
    pub fn new(mut cx: Context, theme: Theme, revision: i64, recovered: Result<DraftedEdits>) -> Self {
        match recovered {
            Ok(entries) if entries.is_empty() => {}
            Ok(entries) => {
                cx.tell(format!("Your draft of {} is back", counted(entries.len() as u64, "row")));
                cx.draft.recover(entries);
            }
            Err(error) => cx.fail(&error),
        }
        let mut app = Self {
            header: Header::of(&cx.workspace),
            cx,
            theme,
            screens: screens::all(),
            active: 0,
            before_draft: 0,
            dialogs: Vec::new(),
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
            Message::TypedAheadReady => {
                while self.has_ready_typed_ahead()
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
            Message::Progress(number, report) => {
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
            Message::Signal(effect) => {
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
            self.cx.sync();
            self.held.want(&mut self.cx.jobs, (), |backend, ()| backend.held_count());
            for (index, screen) in self.screens.iter_mut().enumerate() {
                if index == self.active { screen.sync(&mut self.cx) } else { screen.sync_hidden(&mut self.cx) }
            }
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
            self.revision = revision;
            self.cx.catalog = catalog;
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
}
