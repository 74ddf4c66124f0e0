//! The last look before anything is written: findings, what moves, before and after, and the reason.

use std::sync::Arc;

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;
use ratatui_textarea::{TextArea, WrapMode};

use crate::backend::{Backend, Change, Intent, Outcome, Proposal};
use crate::error::{Error, ErrorKind, Result};
use crate::model::finding::{Finding, Level};
use crate::model::words::{counted, grouped, printable};
use crate::tui::canvas::{Canvas, padded, split_bottom, split_top};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::context::{Action, Context, View};
use crate::tui::draft::{self, Entries};
use crate::tui::jobs::{Fetch, Task};
use crate::tui::keys::Key;
use crate::tui::text::{Line, sentence, wrap_all};
use crate::tui::theme::Slot;
use crate::tui::widgets::scroll::Scroll;
use crate::tui::widgets::{input, preview, progress};

const FINDINGS_SHOWN: usize = 50;
const REASON_ROWS: usize = 2;

#[derive(Clone)]
enum Matter {
    Draft(Entries),
    Change(Arc<Change>),
    Approve(i64),
    Reject(i64),
}

impl Matter {
    fn carry_out(&self, backend: &mut Backend, intent: &Intent) -> Result<Outcome> {
        match self {
            Self::Draft(entries) if draft::unreadable(entries).next().is_some() => {
                let findings = draft::unreadable(entries).map(|(_, finding)| finding).collect();
                Ok(Outcome {
                    blocked: true,
                    summary: "some rows could not be read".into(),
                    findings,
                    ..Outcome::default()
                })
            }
            Self::Draft(entries) => backend.commit(&Change::Edits(draft::edits(entries)), intent),
            Self::Change(change) => backend.commit(change, intent),
            Self::Approve(proposal) => backend.approve(*proposal, intent),
            Self::Reject(_) if intent.dry_run => Ok(Outcome::default()),
            Self::Reject(proposal) => backend.reject(*proposal, intent).map(|()| Outcome::default()),
        }
    }

    fn look_at(&self, backend: &mut Backend) -> Result<Seen> {
        let proposal = match self {
            Self::Approve(number) | Self::Reject(number) => {
                backend.proposals()?.into_iter().find(|open| open.proposal == *number)
            }
            _ => None,
        };
        let intent = Intent { reason: "preview".into(), dry_run: true, accept_warnings: true, ..Intent::default() };
        let mut outcome = self.carry_out(backend, &intent)?;
        if let Self::Draft(entries) = self {
            // First, since only so many findings are shown.
            outcome.findings.splice(..0, draft::unread_warnings(entries));
        }
        Ok(Seen { outcome, proposal })
    }
}

struct Seen {
    /// What would happen now.
    outcome: Outcome,
    proposal: Option<Proposal>,
}

pub struct Review {
    matter: Matter,
    seen: Fetch<(), Seen>,
    /// The fingerprint that was shown first. The check runs again by itself, and a steward may not notice it grow.
    previewed: Option<u64>,
    /// The warnings as they were when the steward accepted them.
    accepted: Vec<Finding>,
    reason: TextArea<'static>,
    scroll: Scroll,
    commit: Option<Task<Outcome>>,
}

impl Review {
    fn new(matter: Matter) -> Self {
        let mut reason = TextArea::default();
        reason.set_wrap_mode(WrapMode::WordOrGlyph);
        reason.set_cursor_line_style(Style::new());
        reason.set_cursor_style(Style::new());
        Self {
            matter,
            seen: Fetch::default(),
            previewed: None,
            accepted: Vec::new(),
            reason,
            scroll: Scroll::default(),
            commit: None,
        }
    }

    pub fn of_draft(cx: &Context) -> Self {
        let mut review = Self::new(Matter::Draft(cx.draft.entries().clone()));
        if review.reason.insert_str(&cx.draft.reason) {
            review.reason.select_all();
        }
        review
    }

    pub fn of(change: Change) -> Self {
        Self::new(Matter::Change(change.into()))
    }

    pub fn to_approve(proposal: i64) -> Self {
        Self::new(Matter::Approve(proposal))
    }

    pub fn to_reject(proposal: i64) -> Self {
        Self::new(Matter::Reject(proposal))
    }

    fn findings(&self, level: Level) -> impl Iterator<Item = &Finding> {
        self.seen
            .value()
            .into_iter()
            .flat_map(|seen| &seen.outcome.findings)
            .filter(move |finding| finding.level == level)
    }

    fn warnings_stand(&self) -> bool {
        !self.findings(Level::Warning).eq(&self.accepted)
    }

    fn reason(&self) -> String {
        self.reason.lines().join("\n").trim().to_owned()
    }

    fn verb(&self, cx: &Context) -> &'static str {
        match self.matter {
            Matter::Approve(_) => "approve",
            Matter::Reject(_) => "reject",
            _ if cx.catalog.approval => "propose",
            _ => "commit",
        }
    }

    fn finish(&mut self, outcome: &Outcome, cx: &mut Context) {
        if outcome.blocked {
            (self.seen, self.previewed) = (Fetch::default(), None);
            return cx.warn("Something has changed meanwhile, so nothing was written. Please look again");
        }
        let released = outcome.preview.released;
        let released = if released > 0 { format!("; {} released", counted(released, "row")) } else { String::new() };
        cx.tell(match (&self.matter, outcome.proposal, outcome.change) {
            (Matter::Reject(proposal), ..) => format!("Proposal {proposal} is rejected"),
            (Matter::Approve(proposal), ..) => format!("Proposal {proposal} is approved and committed{released}"),
            (_, Some(proposal), _) => format!("Proposal {proposal} waits for someone else's approval"),
            (_, _, Some(change)) if outcome.committed => {
                format!("Committed as change {change}: {}{released}", outcome.summary)
            }
            _ => "Nothing needed to change".into(),
        });
        if matches!(self.matter, Matter::Draft(_)) {
            cx.draft.committed();
            cx.actions.push(Action::LeaveDraft);
        }
        cx.actions.push(Action::CloseAll);
    }

    fn lines(&self, seen: &Seen) -> Vec<Line> {
        let mut sections = Vec::new();
        let shown = seen.proposal.as_ref().map_or(&seen.outcome, |proposal| &proposal.outcome);
        let mut top = vec![Line::of(Slot::Heading, sentence(&shown.summary))];
        if let Some(Proposal { author, at, reason, .. }) = &seen.proposal {
            top.push(Line::of(Slot::Muted, format!("Proposed by {author} at {at}: ")).and(Slot::Text, reason));
        }
        top.extend(shown.notes.iter().map(|note| Line::of(Slot::Muted, sentence(note))));
        sections.push(top);

        let findings = self.findings(Level::Error).chain(self.findings(Level::Warning));
        let mut findings: Vec<Line> = findings.take(FINDINGS_SHOWN).map(Line::finding).collect();
        findings.extend(more(seen.outcome.findings.len(), findings.len(), "finding"));
        sections.push(findings);

        let (now, then) = (preview::flows(&seen.outcome.preview), preview::flows(&shown.preview));
        if now != then && matches!(self.matter, Matter::Approve(_)) {
            sections.push([vec![Line::of(Slot::Muted, "As its author saw it:")], then].concat());
            sections.push([vec![Line::signed(Slot::Warning, '!', "The effect has changed since. Now:")], now].concat());
        } else {
            sections.push(then);
        }

        let mut edits: Vec<Line> = shown.edits.iter().map(preview::edit).collect();
        if !edits.is_empty() {
            edits.extend(more((shown.added + shown.changed + shown.removed) as usize, edits.len(), "row"));
        }
        sections.push(edits);
        sections.retain(|section| !section.is_empty());
        sections.join(&Line::default())
    }

    /// What stands between the steward and the commit.
    fn verdict(&self, cx: &Context, room: usize) -> Line {
        let (errors, warnings) =
            (self.findings(Level::Error).count() as u64, self.findings(Level::Warning).count() as u64);
        let accept = key_for(Command::AcceptWarnings);
        match &self.commit {
            Some(task) if task.is_cancelled() => Line::of(Slot::Warning, "cancelling…"),
            Some(task) => progress::line(task.report(), room),
            None if self.seen.is_working() => progress::line(self.seen.report(), room),
            None if self.seen.current().is_none() => Line::default(),
            None if errors > 0 && matches!(self.matter, Matter::Draft(_)) => {
                let mend = format!("Esc, then {} shows the faulty rows", key_for(Command::ShowDraft));
                Line::signed(Slot::Error, '✗', format!("Blocked by {}. {mend}", counted(errors, "error")))
            }
            None if errors > 0 => Line::signed(Slot::Error, '✗', format!("Blocked by {}", counted(errors, "error"))),
            None if self.warnings_stand() => {
                Line::of(Slot::Warning, format!("[ ] {accept} accepts {}", counted(warnings, "warning")))
            }
            None => {
                let ticked = if warnings > 0 {
                    format!("[x] {} accepted. ", counted(warnings, "warning"))
                } else {
                    "✓ ".into()
                };
                let reason = if self.reason().is_empty() { "Type the reason, then " } else { "" };
                Line::of(Slot::Good, format!("{ticked}{reason}{} to {}", key_for(Command::Commit), self.verb(cx)))
            }
        }
    }
}

fn more(all: usize, shown: usize, noun: &str) -> Option<Line> {
    (all > shown)
        .then(|| Line::of(Slot::Muted, format!("and {} more of {}", grouped(all - shown), counted(all as u64, noun))))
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
            Command::Commit if self.seen.error().is_some() => Some("The check failed, so nothing can be committed"),
            Command::Commit if self.seen.current().is_none() => Some("The check is still running"),
            Command::Commit if self.findings(Level::Error).next().is_some() => Some("Errors block the commit"),
            Command::Commit if self.warnings_stand() => Some("Accept the warnings first"),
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
        self.commit.is_some() || self.seen.is_working()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back if self.commit.is_none() && matches!(self.matter, Matter::Draft(_)) => {
                cx.draft.reason = self.reason();
                cx.close();
            }
            Command::Back => self.commit.as_ref().map_or_else(|| cx.close(), Task::cancel),
            Command::AcceptWarnings if self.warnings_stand() => {
                self.accepted = self.findings(Level::Warning).cloned().collect()
            }
            Command::AcceptWarnings => self.accepted.clear(),
            Command::Commit => {
                let previewed = self.previewed;
                let intent =
                    Intent { reason: self.reason(), accepted: self.accepted.clone(), previewed, ..Intent::default() };
                let matter = self.matter.clone();
                self.commit = Some(cx.jobs.run(move |backend| matter.carry_out(backend, &intent)));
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
            let matter = self.matter.clone();
            self.seen.want(&mut cx.jobs, (), move |backend, ()| matter.look_at(backend));
            self.previewed = self.previewed.or(self.seen.value().map(|seen| seen.outcome.fingerprint));
            if self.warnings_stand() {
                self.accepted.clear();
            }
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        let (title, asked) = match self.matter {
            Matter::Approve(proposal) => (format!("Approve proposal {proposal}"), "Comment"),
            Matter::Reject(proposal) => (format!("Reject proposal {proposal}"), "Comment"),
            _ => ("Review: nothing is written yet".into(), "Reason"),
        };
        let inside = canvas.frame(area, &Line::of(Slot::Heading, title), Slot::Focus);
        let (body, below) = split_bottom(inside, REASON_ROWS + 2);
        let (rule, below) = split_top(below, 1);
        let (reason, verdict) = split_top(padded(below), REASON_ROWS);
        let lines = match (self.seen.error(), self.seen.value()) {
            (Some(error), _) => vec![Line::error(error)],
            (_, Some(seen)) => self.lines(seen),
            _ => Vec::new(),
        };
        self.scroll.draw(canvas, padded(body), &wrap_all(&lines, padded(body).width));
        canvas.divider(rule, &Line::of(Slot::Heading, asked), Slot::Focus);
        canvas.line(verdict, &self.verdict(cx, verdict.width.into()));

        self.reason.render(reason, canvas.buffer);
        let (cursor, (top, left)) = (self.reason.screen_cursor(), self.reason.scroll_offset());
        let at = Position::new(
            reason.x + (cursor.col as u16).saturating_sub(left),
            reason.y + (cursor.row as u16).saturating_sub(top),
        );
        canvas.cursor = Some(at).filter(|at| inside.contains(*at));
    }
}
