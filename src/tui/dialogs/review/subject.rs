//! What a review is about, and how that is tried out and committed.

use std::sync::Arc;

use crate::backend::{Backend, Change, Intent, LoggedEdit, Outcome, Proposal};
use crate::error::Result;
use crate::tui::draft::{self, DraftedEdits};

#[derive(Clone)]
pub enum ReviewSubject {
    Draft(DraftedEdits),
    Change(Arc<Change>),
    Answers(Arc<Change>),
    Approve(i64),
    Reject(i64),
}

impl ReviewSubject {
    pub fn carry_out(&self, backend: &mut Backend, intent: &Intent) -> Result<Outcome> {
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
            Self::Change(change) | Self::Answers(change) => backend.commit(change, intent),
            Self::Approve(proposal) => backend.approve(*proposal, intent),
            Self::Reject(_) if intent.dry_run => Ok(Outcome::default()),
            Self::Reject(proposal) => backend.reject(*proposal, intent).map(|()| Outcome::default()),
        }
    }

    pub fn dry_run(&self, backend: &mut Backend) -> Result<DryRun> {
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
        let edits = &proposal.as_ref().map_or(&outcome, |proposal| &proposal.outcome).edits;
        Ok(DryRun { edits: backend.with_names(edits)?, outcome, proposal })
    }
}

pub struct DryRun {
    /// What would happen now.
    pub outcome: Outcome,
    pub proposal: Option<Proposal>,
    /// The first rows, with the names behind their IDs.
    pub edits: Vec<LoggedEdit>,
}
