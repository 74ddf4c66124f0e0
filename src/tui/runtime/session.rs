//! The event loop without a terminal: it takes events and draws frames. Tests and benchmarks drive this.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crossterm::event::Event;
use ratatui::Frame;

use super::app::App;
use super::message::Message;
use super::runner::Runner;
use crate::backend::Workspace;
use crate::error::Result;
use crate::tui::draft::file::DraftFile;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::theme::Theme;
use crate::tui::setup::SetUp;
use crate::tui::state::context::{Context, Effect};

const POLL_EVERY: Duration = Duration::from_secs(2);

pub struct Session {
    app: App,
    runner: Runner,
    draft_file: DraftFile,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    next_poll: Instant,
    pub(super) changed: bool,
    /// The effects that only a terminal can carry out.
    pub(super) for_terminal: Vec<Effect>,
}

impl Session {
    /// Connects, and recovers this user's draft for this database from the folder `drafts`.
    pub fn open(workspace: Workspace, theme: Theme, drafts: &Path) -> Result<Self> {
        let mut backend = workspace.connect()?;
        let revision = backend.revision()?;
        let catalog = backend.catalog()?;
        let (sender, messages) = channel();
        let failures = sender.clone();
        let on_failure = move |error| _ = failures.send(Message::DraftUnsaved(error));
        let (draft_file, recovered) = DraftFile::open(drafts, &catalog.user, &workspace.database_name(), on_failure);
        let mut cx = Context::new(workspace.clone(), catalog);
        if cx.catalog.feeds.is_empty() && !cx.catalog.read_only {
            cx.open(SetUp::default());
        }
        let app = App::new(cx, theme, revision, recovered);
        let runner = Runner::new(workspace, backend, sender.clone())?;
        let next_poll = Instant::now() + POLL_EVERY;
        let mut session =
            Self { app, runner, draft_file, sender, messages, next_poll, changed: true, for_terminal: Vec::new() };
        session.carry_out();
        Ok(session)
    }

    /// Shows a notice until the next key.
    pub(in crate::tui) fn tell(&mut self, news: &str) {
        self.app.cx.tell(news);
    }

    pub fn input(&mut self, event: Event) {
        self.update(Message::Input(event));
    }

    /// Handles the next message, waiting for it no longer than until the next look for other people's commits.
    pub fn step(&mut self) {
        let wait = self.next_poll.saturating_duration_since(Instant::now());
        match self.messages.recv_timeout(wait) {
            Ok(message) if !wait.is_zero() => self.update(message),
            received => {
                self.next_poll = Instant::now() + POLL_EVERY;
                self.update(Message::Poll);
                if let Ok(message) = received {
                    self.update(message);
                }
            }
        }
    }

    /// Handles a message if one is there.
    pub fn try_step(&mut self) -> bool {
        self.messages.try_recv().map(|message| self.update(message)).is_ok()
    }

    /// No request is under way, and no key waits.
    pub fn is_idle(&self) -> bool {
        self.app.cx.jobs.is_idle() && self.app.cx.typed_ahead.is_empty()
    }

    /// Whether the next frame could differ from the last.
    pub fn has_changed(&self) -> bool {
        self.changed
    }

    pub fn has_quit(&self) -> bool {
        self.for_terminal.contains(&Effect::Quit)
    }

    /// What was last copied, until a terminal takes it.
    pub fn clipboard(&self) -> Option<&str> {
        self.for_terminal.iter().rev().find_map(|effect| match effect {
            Effect::Copy(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        let theme = self.app.theme.clone();
        let mut canvas = Canvas { buffer: frame.buffer_mut(), theme: &theme, cursor: None };
        self.app.draw(&mut canvas, area);
        if let Some(position) = canvas.cursor {
            frame.set_cursor_position(position);
        }
        self.changed = false;
        // A view learns its size by being drawn, and may need more rows for it.
        self.app.sync();
        self.carry_out();
        // Only now, since keys count on the columns and the size that drawing has settled.
        if self.app.has_ready_typed_ahead() {
            let _ = self.sender.send(Message::TypedAheadReady);
        }
    }

    pub(super) fn sender(&self) -> Sender<Message> {
        self.sender.clone()
    }

    fn update(&mut self, message: Message) {
        self.changed |= self.app.update(message);
        self.carry_out();
    }

    fn carry_out(&mut self) {
        for effect in std::mem::take(&mut self.app.cx.effects) {
            match effect {
                Effect::SaveDraft(entries) => self.draft_file.save(entries),
                effect => self.for_terminal.push(effect),
            }
        }
        for job in self.app.cx.jobs.sweep() {
            self.runner.start(job);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.app.cx.jobs.stop_all();
    }
}
