//! What the review says: the effect of the change, and what still stands in the way of its commit.

use super::Review;
use super::subject::{DryRun, ReviewSubject};
use crate::backend::Proposal;
use crate::model::finding::Level;
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, key_for};
use crate::tui::render::hints::reworded;
use crate::tui::render::text::{StyledLine, sentence};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::table::Overflow;
use crate::tui::widgets::{preview, progress};

const FINDINGS_SHOWN: usize = 50;
/// A change of more rows says their number first.
const ROWS_AT_A_GLANCE: usize = 5;

impl Review {
    pub(super) fn lines(&self, tried: &DryRun, room: usize) -> Vec<StyledLine> {
        let mut sections = Vec::new();
        let shown = tried.proposal.as_ref().map_or(&tried.outcome, |proposal| &proposal.outcome);
        let mut top = vec![StyledLine::of(Slot::Heading, sentence(&shown.summary))];
        if let Some(Proposal { author, at, reason, .. }) = &tried.proposal {
            top.push(StyledLine::of(Slot::Muted, format!("Proposed by {author} at {at}: ")).and(Slot::Text, reason));
        }
        if (shown.added + shown.changed + shown.removed) as usize > ROWS_AT_A_GLANCE {
            let counts = [(shown.added, "added"), (shown.changed, "changed"), (shown.removed, "removed")];
            let counts = counts.iter().filter(|(rows, _)| *rows > 0);
            let counts: Vec<_> = counts.map(|(rows, what)| format!("{} {what}", counted(*rows, "row"))).collect();
            top.push(StyledLine::plain(counts.join(", ")));
        }
        top.extend(shown.notes.iter().map(|note| StyledLine::of(Slot::Muted, sentence(&reworded(note)))));
        sections.push(top);

        let findings = self.findings(Level::Error).chain(self.findings(Level::Warning));
        let mut findings: Vec<StyledLine> = findings.take(FINDINGS_SHOWN).map(StyledLine::finding).collect();
        findings.extend(more(tried.outcome.findings.len(), findings.len(), "finding"));
        sections.push(findings);

        let now = preview::flows_in(&tried.outcome.preview, room);
        let then = preview::flows_in(&shown.preview, room);
        if now != then && matches!(self.subject, ReviewSubject::Approve(_)) {
            sections.push([vec![StyledLine::of(Slot::Muted, "As its author saw it:")], then].concat());
            sections.push(
                [vec![StyledLine::signed(Slot::Warning, '!', "The effect has changed since. Now:")], now].concat(),
            );
        } else {
            sections.push(then);
        }

        let mut edits = preview::edits(&tried.edits, room, Overflow::Wrap);
        if !edits.is_empty() {
            edits.extend(more((shown.added + shown.changed + shown.removed) as usize, tried.edits.len(), "row"));
        }
        sections.push(edits);
        sections.retain(|section| !section.is_empty());
        sections.join(&StyledLine::default())
    }

    /// What stands between the steward and the commit.
    pub(super) fn verdict(&self, cx: &Context, room: usize) -> StyledLine {
        let errors = self.findings(Level::Error).count() as u64;
        let warnings = self.findings(Level::Warning).count() as u64;
        let accept = key_for(Command::AcceptWarnings);
        match &self.commit {
            Some(task) if task.is_cancelled() => StyledLine::of(Slot::Warning, "cancelling…"),
            Some(task) => progress::line(task.report(), room),
            None if self.tried.is_working() => progress::line(self.tried.report(), room),
            None if self.tried.current().is_none() => StyledLine::default(),
            None if errors > 0 && matches!(self.subject, ReviewSubject::Draft(_)) => {
                let mend = format!("Esc, then {} shows the faulty rows", key_for(Command::ShowDraft));
                StyledLine::signed(Slot::Error, '✗', format!("Blocked by {}. {mend}", counted(errors, "error")))
            }
            None if errors > 0 => {
                StyledLine::signed(Slot::Error, '✗', format!("Blocked by {}", counted(errors, "error")))
            }
            None if self.has_unaccepted_warnings() => {
                StyledLine::of(Slot::Warning, format!("[ ] {accept} accepts {}", counted(warnings, "warning")))
            }
            None => {
                let ticked = if warnings > 0 {
                    format!("[x] {} accepted. ", counted(warnings, "warning"))
                } else {
                    "✓ ".into()
                };
                let reason = if self.reason().is_empty() { "Type the reason, then " } else { "" };
                StyledLine::of(Slot::Good, format!("{ticked}{reason}{} to {}", key_for(Command::Commit), self.verb(cx)))
            }
        }
    }
}

fn more(all: usize, shown: usize, noun: &str) -> Option<StyledLine> {
    (all > shown).then(|| {
        StyledLine::of(Slot::Muted, format!("and {} more of {}", grouped(all - shown), counted(all as u64, noun)))
    })
}
