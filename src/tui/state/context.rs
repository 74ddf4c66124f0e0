//! The state that all screens and dialogs share, the trait that they implement, and what they can ask of the app.

use ratatui::layout::Rect;

use super::loading::Loading;
use super::typed_ahead::TypedAhead;
use crate::backend::{Catalog, Query, Workspace};
use crate::error::Error;
use crate::tui::commands::{Binding, Command, Scope};
use crate::tui::draft::{Draft, DraftedEdits};
use crate::tui::jobs::Jobs;
use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::{Slot, Theme};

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
    SaveDraft(DraftedEdits),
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
    /// Go to the screen at this place.
    GoTo(usize),
    ShowDraft,
    LeaveDraft,
    /// Run a command, on another screen if one is given.
    Run(&'static Binding, Option<usize>),
    /// Add a term to the current grid's filter.
    Narrow(String),
    /// Let go of the current grid's selection.
    Deselect,
    Theme(Theme),
}

pub struct Context {
    pub workspace: Workspace,
    pub catalog: Catalog,
    pub draft: Draft,
    /// How many answers in the workbench are not committed.
    pub match_answers: usize,
    /// How many pairs wait in the workbench, and how many of them are sure.
    pub matches: (u64, u64),
    pub jobs: Jobs,
    pub loading: Option<Loading>,
    /// Shown above the hints until the next key.
    pub notice: Option<StyledLine>,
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
            match_answers: 0,
            matches: (0, 0),
            jobs: Jobs::default(),
            loading: None,
            notice: None,
            writes: 0,
            typed_ahead: TypedAhead::default(),
            actions: Vec::new(),
            effects: Vec::new(),
        }
    }

    /// Takes in the end of a running load, and saves and checks the draft.
    pub fn sync(&mut self) {
        if let Some(notice) = self.loading.as_ref().and_then(Loading::finished) {
            self.loading = None;
            self.writes += 1;
            self.notice = Some(notice);
        }
        if let Some(entries) = self.draft.take_unsaved() {
            self.effects.push(Effect::SaveDraft(entries));
        }
        self.draft.sync(&mut self.jobs);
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
        self.notice = Some(StyledLine::signed(Slot::Good, '✓', text));
    }

    pub fn warn(&mut self, text: impl AsRef<str>) {
        self.notice = Some(StyledLine::signed(Slot::Warning, '!', text));
    }

    /// Keys that were typed ahead counted on success, so they are dropped.
    pub fn fail(&mut self, error: &Error) {
        self.typed_ahead.clear();
        self.notice = Some(StyledLine::error(error));
    }
}
