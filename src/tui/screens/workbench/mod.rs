//! Match: the workbench, where a steward goes through the proposed pairs of old and new masters.
//!
//! The queue is computed in the background, and again only when the database has changed and no answer is pending.
//! `answers` holds what the steward has said, and `draw` shows it all.

mod answers;
mod draw;

use ratatui::layout::{Position, Rect};

use self::answers::{Answer, Answers, Choice};
use super::screen::Screen;
use crate::backend::{MatchCandidate, MatchQueue, MatchRequest, MatchScope, PairedCell};
use crate::error::{Error, ErrorKind};
use crate::model::types::{NewId, WarehouseId};
use crate::model::words::counted;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::dialogs::{Reader, Review};
use crate::tui::jobs::{Fetch, Task};
use crate::tui::render::canvas::Canvas;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::scroll::Cursor;

#[derive(Default)]
pub struct Workbench {
    queue: Option<MatchQueue>,
    /// It gives no queue if nobody asked and the work is not quick.
    search: Option<Task<Option<MatchQueue>>>,
    /// The state of the database that the last search began on.
    searched_at: Option<u64>,
    /// The last search was left undone, so opening the screen starts it.
    is_put_off: bool,
    failure: Option<Error>,
    answers: Answers,
    cursor: Cursor,
    /// Those of the pair at this place in the queue, and which of them is shown.
    candidates_of: Option<usize>,
    candidates: Vec<MatchCandidate>,
    shown: usize,
    cells: Fetch<(MatchScope, WarehouseId, NewId), Vec<PairedCell>>,
}

impl Workbench {
    fn len(&self) -> usize {
        self.queue.as_ref().map_or(0, MatchQueue::len)
    }

    fn keep_current(&mut self, is_open: bool, cx: &mut Context) {
        if self.answers.count() > 0 && cx.match_answers == 0 {
            // The review has committed them.
            (self.answers, self.queue, self.cursor.at) = (Answers::default(), None, 0);
        }
        if let Some(result) = self.search.as_ref().and_then(Task::finished) {
            self.search = None;
            match result {
                Ok(Some(queue)) => self.take(queue, cx),
                Ok(None) => (self.is_put_off, cx.matches) = (true, (0, 0)),
                Err(error) => self.failure = Some(error),
            }
        }
        let is_due = self.searched_at != Some(cx.jobs.epoch()) || (is_open && self.is_put_off);
        if is_due && self.search.is_none() && self.answers.count() == 0 {
            (self.searched_at, self.is_put_off, self.failure) = (Some(cx.jobs.epoch()), false, None);
            self.search = Some(cx.jobs.run(move |backend| {
                let is_wanted = is_open || backend.matching_is_quick()?;
                is_wanted.then(|| backend.match_queue(&MatchRequest::default())).transpose()
            }));
        }
    }

    /// The cursor stays on its old record, so that the next key is not about another.
    fn take(&mut self, queue: MatchQueue, cx: &mut Context) {
        if let Some(before) = self.queue.as_ref().filter(|before| self.cursor.at < before.len()) {
            let was = before.get(self.cursor.at);
            let is_it = |at: &usize| (queue.get(*at).scope, queue.get(*at).old_id) == (was.scope, was.old_id);
            self.cursor.at = (0..queue.len()).find(is_it).unwrap_or(self.cursor.at);
        }
        cx.matches = (queue.len() as u64, queue.sure() as u64);
        (self.queue, self.candidates_of) = (Some(queue), None);
    }

    fn follow_the_cursor(&mut self) {
        self.cursor.at = self.cursor.at.min(self.len().saturating_sub(1));
        let at = self.cursor.at;
        let Some(queue) = self.queue.as_ref().filter(|queue| !queue.is_empty()) else {
            self.candidates_of = None;
            return self.candidates.clear();
        };
        if self.candidates_of.replace(at) != Some(at) {
            self.candidates = queue.candidates(at);
            let choice = &self.answers.of(at).choice;
            let is_chosen = |candidate: &MatchCandidate| *choice == Some(Choice::Other(candidate.id.clone()));
            self.shown = self.candidates.iter().position(is_chosen).unwrap_or(0);
        }
    }

    fn answer(&mut self, command: Command) {
        let (at, Some(candidate)) = (self.cursor.at, self.candidates.get(self.shown)) else { return };
        let Answer { mut choice, mut rejected } = self.answers.of(at).clone();
        let this = if self.shown == 0 { Choice::Proposed } else { Choice::Other(candidate.id.clone()) };
        match command {
            Command::AcceptMatch => {
                rejected.remove(&candidate.id);
                choice = Some(this);
            }
            Command::RejectMatch => {
                rejected.insert(candidate.id.clone());
                choice = choice.filter(|choice| *choice != this);
            }
            _ => choice = Some(Choice::NoSuccessor),
        }
        self.answers.give(at, Answer { choice, rejected });
        self.go_to_the_next_open();
    }

    fn go_to_the_next_open(&mut self) {
        let onwards = (self.cursor.at..self.len()).chain(0..self.cursor.at);
        self.cursor.at = onwards.into_iter().find(|at| self.answers.of(*at).is_open()).unwrap_or(self.cursor.at);
    }

    fn accept_the_sure(&mut self, cx: &mut Context) {
        match self.queue.as_ref().map_or(0, |queue| self.answers.accept_the_sure(queue)) {
            0 => cx.warn("No sure pair is open"),
            count => {
                let pairs = counted(count as u64, "sure pair");
                cx.tell(format!("{pairs} accepted. {} reviews and commits", key_for(Command::ReviewAnswers)));
                self.go_to_the_next_open();
            }
        }
    }

    fn is_cancelled(&self) -> bool {
        self.failure.as_ref().is_some_and(|error| error.kind == ErrorKind::Cancelled)
    }
}

impl Screen for Workbench {
    fn title(&self) -> &'static str {
        "Match"
    }

    fn about(&self) -> &'static str {
        "Historic masters without a mapping, each with the new master that it seems to be, the largest historic amount \
         first. A sure pair can be accepted unseen. Words that the other record lacks are marked. Your answers are \
         marked ✓ accepted, ✗ rejected and - no successor, and are written only when you commit them."
    }

    fn count(&self) -> u64 {
        (self.len() - self.answers.count()) as u64
    }

    fn click(&mut self, at: Position) {
        self.cursor.click(at);
    }

    fn sync_hidden(&mut self, cx: &mut Context) {
        self.keep_current(false, cx);
    }
}

impl View for Workbench {
    fn scopes(&self) -> Vec<Scope> {
        // Without answers, the keys that review and undo are the draft's.
        if self.answers.count() > 0 { vec![Scope::Answers, Scope::Match] } else { vec![Scope::Match] }
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        match command {
            Command::Back => self.search.is_none().then_some("No search is running; q quits"),
            _ if self.len() == 0 => Some("There is no match here"),
            Command::Next | Command::Previous if self.candidates.len() < 2 => Some("There is no other candidate"),
            Command::Inspect if self.cells.current().is_none() => Some("The records are still on their way"),
            _ => None,
        }
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        let is_own = command.is_some_and(|command| Scope::Match.has(command));
        is_own && self.queue.is_none() && self.search.is_some()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        let candidates = self.candidates.len().max(1);
        match command {
            Command::Back => self.search.iter().for_each(Task::cancel),
            Command::AcceptMatch | Command::RejectMatch | Command::NoSuccessor => self.answer(command),
            Command::AcceptSure => self.accept_the_sure(cx),
            Command::UndoAnswer => self.cursor.at = self.answers.undo().unwrap_or(self.cursor.at),
            Command::ReviewAnswers => {
                let decisions = self.queue.as_ref().map(|queue| self.answers.decisions(queue));
                cx.open(Review::of_answers(decisions.unwrap_or_default()));
            }
            Command::Next => self.shown = (self.shown + 1) % candidates,
            Command::Previous => self.shown = (self.shown + candidates - 1) % candidates,
            Command::Inspect => cx.open(Reader::new("The two records", self.records_in_full())),
            _ => self.cursor.run(command, self.len()),
        }
        cx.match_answers = self.answers.count();
        // Answers are about places in this queue, so no other may replace it.
        if cx.match_answers > 0 && self.search.take().is_some() {
            self.searched_at = None;
        }
        self.follow_the_cursor();
    }

    fn sync(&mut self, cx: &mut Context) {
        self.keep_current(true, cx);
        self.follow_the_cursor();
        if let Some((queue, candidate)) = self.queue.as_ref().zip(self.candidates.get(self.shown)) {
            let found = queue.get(self.cursor.at);
            let pair = (found.scope.clone(), found.old_id.clone(), candidate.id.clone());
            self.cells.want(&mut cx.jobs, pair, |backend, (scope, old, new)| backend.paired_cells(scope, old, new));
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        self.draw_all(canvas, area);
    }
}
