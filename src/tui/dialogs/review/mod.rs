//! The review, which every change passes before it is written.
//!
//! It tries the change out as a dry run, shows the findings and the rows that would move, asks for a reason, and
//! commits. `subject` has the calls to the backend, and `wording` the text.

mod subject;
mod wording;

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;
use ratatui_textarea::{TextArea, WrapMode};

use self::subject::{DryRun, ReviewSubject};
use crate::backend::{Change, Intent, MatchDecision, Outcome};
use crate::error::{Error, ErrorKind};
use crate::model::finding::{Accepted, Finding, Level, blocks};
use crate::model::words::{counted, printable};
use crate::tui::commands::{Command, Scope};
use crate::tui::jobs::{Fetch, Task};
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, padded, split_bottom, split_top};
use crate::tui::render::text::{StyledLine, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Action, Context, View};
use crate::tui::widgets::input;
use crate::tui::widgets::scroll::Scroll;

const REASON_ROWS: usize = 2;

pub struct Review {
    subject: ReviewSubject,
    tried: Fetch<(), DryRun>,
    /// The fingerprint that was shown first. The check runs again by itself, and a steward may not notice it grow.
    previewed: Option<u64>,
    /// The warnings as they were when the steward accepted them.
    accepted: Vec<Finding>,
    reason: TextArea<'static>,
    scroll: Scroll,
    commit: Option<Task<Outcome>>,
}

impl Review {
    fn new(subject: ReviewSubject) -> Self {
        let mut reason = TextArea::default();
        reason.set_wrap_mode(WrapMode::WordOrGlyph);
        reason.set_cursor_line_style(Style::new());
        reason.set_cursor_style(Style::new());
        Self {
            subject,
            tried: Fetch::default(),
            previewed: None,
            accepted: Vec::new(),
            reason,
            scroll: Scroll::default(),
            commit: None,
        }
    }

    pub fn of_draft(cx: &Context) -> Self {
        let mut review = Self::new(ReviewSubject::Draft(cx.draft.entries().clone()));
        if review.reason.insert_str(&cx.draft.reason) {
            review.reason.select_all();
        }
        review
    }

    pub fn of(change: Change) -> Self {
        Self::new(ReviewSubject::Change(change.into()))
    }

    /// Of all answers in the workbench.
    pub fn of_answers(decisions: Vec<MatchDecision>) -> Self {
        Self::new(ReviewSubject::Answers(Change::Matches(decisions).into()))
    }

    pub fn to_approve(proposal: i64) -> Self {
        Self::new(ReviewSubject::Approve(proposal))
    }

    pub fn to_reject(proposal: i64) -> Self {
        Self::new(ReviewSubject::Reject(proposal))
    }

    fn findings(&self, level: Level) -> impl Iterator<Item = &Finding> {
        self.tried
            .value()
            .into_iter()
            .flat_map(|tried| &tried.outcome.findings)
            .filter(move |finding| finding.level == level)
    }

    fn has_unaccepted_warnings(&self) -> bool {
        let warnings: Vec<_> = self.findings(Level::Warning).cloned().collect();
        blocks(&warnings, Accepted::Read(&self.accepted))
    }

    fn reason(&self) -> String {
        self.reason.lines().join("\n").trim().to_owned()
    }

    fn verb(&self, cx: &Context) -> &'static str {
        match self.subject {
            ReviewSubject::Approve(_) => "approve",
            ReviewSubject::Reject(_) => "reject",
            _ if cx.catalog.approval => "propose",
            _ => "commit",
        }
    }

    fn finish(&mut self, outcome: &Outcome, cx: &mut Context) {
        if outcome.blocked {
            self.tried = Fetch::default();
            self.previewed = None;
            return cx.warn("Something has changed meanwhile, so nothing was written. Please look again");
        }
        let released = outcome.preview.released;
        let released = if released > 0 { format!("; {} released", counted(released, "row")) } else { String::new() };
        cx.tell(match (&self.subject, outcome.proposal, outcome.change) {
            (ReviewSubject::Reject(proposal), ..) => format!("Proposal {proposal} is rejected"),
            (ReviewSubject::Approve(proposal), ..) => {
                format!("Proposal {proposal} is approved and committed{released}")
            }
            (_, Some(proposal), _) => format!("Proposal {proposal} waits for someone else's approval"),
            (_, _, Some(change)) if outcome.committed => {
                format!("Committed as change {change}: {}{released}", outcome.summary)
            }
            _ => "Nothing needed to change".into(),
        });
        if matches!(self.subject, ReviewSubject::Draft(_)) {
            cx.draft.committed();
            cx.actions.push(Action::LeaveDraft);
        }
        if matches!(self.subject, ReviewSubject::Answers(_)) {
            cx.match_answers = 0;
        }
        cx.actions.push(Action::CloseAll);
    }
}

impl View for Review {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Review]
    }

    fn hint(&self, command: Command, cx: &Context) -> Option<&'static str> {
        (command == Command::Commit).then(|| self.verb(cx))
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        match command {
            Command::Commit | Command::AcceptWarnings if self.commit.is_some() => Some("It is being written"),
            Command::Commit if self.tried.error().is_some() => Some("The check failed, so nothing can be committed"),
            Command::Commit if self.tried.current().is_none() => Some("The check is still running"),
            Command::Commit if self.findings(Level::Error).next().is_some() => Some("Errors block the commit"),
            Command::Commit if self.has_unaccepted_warnings() => Some("Accept the warnings first"),
            Command::Commit if self.reason().is_empty() => Some("Type the reason first; it goes into the log"),
            Command::AcceptWarnings if self.findings(Level::Warning).next().is_none() => Some("There are no warnings"),
            _ => None,
        }
    }

    /// Consent is never typed ahead: it is for what the steward has seen.
    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        self.commit.is_some() && !matches!(command, Some(Command::Commit | Command::AcceptWarnings))
    }

    fn has_the_lock(&self) -> bool {
        self.commit.is_some() || self.tried.is_working()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back if self.commit.is_none() && matches!(self.subject, ReviewSubject::Draft(_)) => {
                cx.draft.reason = self.reason();
                cx.close();
            }
            Command::Back => match &self.commit {
                Some(commit) => commit.cancel(),
                None => cx.close(),
            },
            Command::AcceptWarnings if self.has_unaccepted_warnings() => {
                self.accepted = self.findings(Level::Warning).cloned().collect()
            }
            Command::AcceptWarnings => self.accepted.clear(),
            Command::Commit => {
                let previewed = self.previewed;
                let intent =
                    Intent { reason: self.reason(), accepted: self.accepted.clone(), previewed, ..Intent::default() };
                let subject = self.subject.clone();
                self.commit = Some(cx.jobs.run(move |backend| subject.carry_out(backend, &intent)));
            }
            _ => self.scroll.run(command),
        }
    }

    fn type_key(&mut self, key: Key) {
        if self.commit.is_none() {
            input::edit(&mut self.reason, key);
        }
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        let text: String = text.chars().take(input::LONGEST.saturating_sub(self.reason().len())).collect();
        self.reason.insert_str(text.replace('\t', " ").lines().map(printable).collect::<Vec<_>>().join("\n"));
    }

    fn sync(&mut self, cx: &mut Context) {
        if let Some(answer) = self.commit.as_ref().and_then(Task::finished) {
            self.commit = None;
            match answer {
                Ok(outcome) => {
                    cx.writes += 1;
                    self.finish(&outcome, cx);
                }
                Err(Error { kind: ErrorKind::Cancelled, .. }) => cx.warn("Cancelled; nothing was written"),
                Err(error) => cx.fail(&error),
            }
        }
        if self.commit.is_none() && cx.actions.is_empty() {
            let subject = self.subject.clone();
            self.tried.want(&mut cx.jobs, (), move |backend, ()| subject.dry_run(backend));
            self.previewed = self.previewed.or(self.tried.value().map(|tried| tried.outcome.fingerprint));
            if self.has_unaccepted_warnings() {
                self.accepted.clear();
            }
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        let (title, asked) = match self.subject {
            ReviewSubject::Approve(proposal) => (format!("Approve proposal {proposal}"), "Comment"),
            ReviewSubject::Reject(proposal) => (format!("Reject proposal {proposal}"), "Comment"),
            _ => ("Review: nothing is written yet".into(), "Reason"),
        };
        let inside = canvas.frame(area, &StyledLine::of(Slot::Heading, title), Slot::Focus);
        let (body, below) = split_bottom(inside, REASON_ROWS + 2);
        let (rule, below) = split_top(below, 1);
        let (reason, verdict) = split_top(padded(below), REASON_ROWS);
        let lines = match (self.tried.error(), self.tried.value()) {
            (Some(error), _) => vec![StyledLine::error(error)],
            (_, Some(tried)) => self.lines(tried, padded(body).width.into()),
            _ => Vec::new(),
        };
        self.scroll.draw(canvas, padded(body), &wrap_all(&lines, padded(body).width));
        canvas.divider(rule, &StyledLine::of(Slot::Heading, asked), Slot::Focus);
        canvas.line(verdict, &self.verdict(cx, verdict.width.into()));

        self.reason.render(reason, canvas.buffer);
        let cursor = self.reason.screen_cursor();
        let (top, left) = self.reason.scroll_offset();
        let at = Position::new(
            reason.x + (cursor.col as u16).saturating_sub(left),
            reason.y + (cursor.row as u16).saturating_sub(top),
        );
        canvas.cursor = Some(at).filter(|at| inside.contains(*at));
    }
}
