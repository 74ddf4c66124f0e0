//! What every screen and dialog shares, and how they ask for what lies beyond them.

use super::canvas::Canvas;
use super::commands::{Command, Entry, Scope};
use super::draft::{Draft, Entries};
use super::jobs::Jobs;
use super::keys::Key;
use super::loading::Loading;
use super::text::Line;
use super::theme::{Slot, Theme};
use super::typed_ahead::TypedAhead;
use crate::backend::{Catalog, Query, Workspace};
use crate::error::Error;
use ratatui::layout::Rect;

/// A screen or a dialog.
pub trait View {
    /// Which parts of the command table apply now, the most particular first.
    fn scopes(&self) -> Vec<Scope>;

    /// Why a command cannot be used now.
    fn obstacle(&self, _command: Command, _cx: &Context) -> Option<&'static str> {
        None
    }

    fn run(&mut self, command: Command, cx: &mut Context);

    /// Whether a command needs the result of work that is still under way. It then waits, and every later key behind
    /// it. `None` stands for typed text, a paste or the mouse.
    fn must_wait(&self, _command: Option<Command>, _cx: &Context) -> bool {
        false
    }

    /// Whether its work holds the writers' lock, or waits for it.
    fn has_the_lock(&self) -> bool {
        false
    }

    /// A key that is no command here.
    fn type_key(&mut self, _key: Key) {}

    fn paste(&mut self, _text: &str, _cx: &mut Context) {}

    /// After every message: asks for what the view needs, and takes the answers.
    fn sync(&mut self, _cx: &mut Context) {}

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context);

    /// A better word for a hint than the table's.
    fn hint(&self, _command: Command, _cx: &Context) -> Option<&'static str> {
        None
    }
}

/// What the state asks of the world, apart from the backend's jobs.
#[derive(PartialEq)]
pub enum Effect {
    SaveDraft(Entries),
    Copy(String),
    Suspend,
    Quit,
}

/// What a view asks of the app.
pub enum Action {
    Open(Box<dyn View>),
    Close,
    CloseAll,
    /// Go to the screen that shows these rows.
    Show(Query),
    ShowDraft,
    LeaveDraft,
    /// Run a command, on another screen if one is given.
    Run(&'static Entry, Option<usize>),
    /// Add a term to the current grid's filter.
    Narrow(String),
    Theme(Theme),
}

pub struct Context {
    pub workspace: Workspace,
    pub catalog: Catalog,
    pub draft: Draft,
    pub jobs: Jobs,
    pub loading: Option<Loading>,
    /// Shown above the hints until the next key.
    pub notice: Option<Line>,
    /// How often this interface has written to the database.
    pub writes: u64,
    pub typed_ahead: TypedAhead,
    pub actions: Vec<Action>,
    pub effects: Vec<Effect>,
}

impl Context {
    pub fn new(workspace: Workspace, catalog: Catalog) -> Self {
        Self {
            workspace,
            catalog,
            draft: Draft::default(),
            jobs: Jobs::default(),
            loading: None,
            notice: None,
            writes: 0,
            typed_ahead: TypedAhead::default(),
            actions: Vec::new(),
            effects: Vec::new(),
        }
    }

    pub fn open(&mut self, dialog: impl View + 'static) {
        self.actions.push(Action::Open(Box::new(dialog)));
    }

    pub fn close(&mut self) {
        self.actions.push(Action::Close);
    }

    pub fn show(&mut self, query: Query) {
        self.actions.push(Action::Show(query));
    }

    pub fn tell(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::signed(Slot::Good, '✓', text));
    }

    pub fn warn(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::signed(Slot::Warning, '!', text));
    }

    /// Keys that were typed ahead counted on success, so they are dropped.
    pub fn fail(&mut self, error: &Error) {
        self.typed_ahead.clear();
        self.notice = Some(Line::error(error));
    }
}
