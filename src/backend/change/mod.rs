//! Every edit is a change: planned, checked against the state that would result, placed, and logged, all under the lock.

mod adopt;
pub(super) mod adoptable;
mod collisions;
mod decisions;
mod definition;
mod enact;
mod entry;
mod file_encoding;
pub(super) mod historic;
mod history;
mod history_files;
pub(super) mod log;
mod proposals;
mod rescale;
mod reshape;
mod review;
mod shaping;
mod stage;
mod steward;

use serde::{Deserialize, Serialize};

pub use collisions::Collision;
pub use decisions::HeldAction;
pub use entry::LoggedEdit;
pub use file_encoding::line_as_read;
pub use history_files::HistoryCountry;
pub use proposals::Proposal;
pub(super) use proposals::open as open_proposals;
pub use shaping::Shaping;
pub use stage::{Class, Staged, Staging, unread_warning};

use super::Backend;
use super::held::HeldSelection;
use super::placing::Preview;
use super::transaction::Tx;
use super::workspace::{no_definition, read_definition};
use crate::error::{Error, Result};
use crate::model::finding::{Finding, Level};
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::Text;
use crate::source::{Input, ReadOptions};
use enact::Enactment;
use entry::Entries;

/// A faulty file of a million rows is no clearer for a million findings.
const MOST_FINDINGS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Edits(Vec<Edit>),
    Import {
        table: StewardTable,
        input: Input,
        shaping: Shaping,
    },
    HistoryRows {
        feed: Text,
        input: Input,
        country: HistoryCountry,
        shaping: Shaping,
    },
    HistoryIds {
        domain: Text,
        input: Input,
        country: HistoryCountry,
        shaping: Shaping,
    },
    /// `columns` pairs our names with the table's.
    Adopt {
        feed: Text,
        table: String,
        country: Text,
        columns: Vec<(String, String)>,
    },
    Held {
        action: HeldAction,
        selections: Vec<HeldSelection>,
    },
    Undo(i64),
    /// Makes `keybridge.toml` the stored definition.
    Apply,
}

#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub reason: String,
    pub dry_run: bool,
    pub accept_warnings: bool,
    /// Short of all warnings, those that a person has read. Any that has come up since still blocks.
    pub accepted: Vec<Finding>,
    /// The fingerprint of the preview that a person has read. A change that now covers other rows is blocked.
    pub previewed: Option<u64>,
}

impl Intent {
    fn accepts(&self, warning: &Finding) -> bool {
        self.accept_warnings || self.accepted.iter().any(|seen| seen.message == warning.message)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub committed: bool,
    pub change: Option<i64>,
    /// With `approval`, the number of the proposal that the change became.
    pub proposal: Option<i64>,
    /// The change that this one takes back.
    pub undoes: Option<i64>,
    /// Errors, warnings that were not accepted, or an outdated preview stand in its way.
    pub blocked: bool,
    pub summary: String,
    /// The steps of an `apply`, or how a file was read.
    pub notes: Vec<String>,
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
    /// The first 200 edits.
    pub edits: Vec<LoggedEdit>,
    pub findings: Vec<Finding>,
    pub preview: Preview,
    /// Of all its edits, in any order.
    #[serde(skip)]
    pub fingerprint: u64,
}

impl Outcome {
    pub fn is_empty(&self) -> bool {
        self.added + self.changed + self.removed == 0
    }

    fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error)
    }

    fn find(&mut self, finding: Finding) {
        // Errors are counted apart, so that no number of warnings can hide one.
        if self.findings.len() < MOST_FINDINGS || (finding.level == Level::Error && !self.has_errors()) {
            self.findings.push(finding);
        }
    }
}

/// A change that is worked out, but not checked against the stored state yet.
struct Plan {
    entries: Entries,
    outcome: Outcome,
}

impl Plan {
    fn new(tx: &Tx<'_>) -> Self {
        Self { entries: Entries(tx.sorter(8)), outcome: Outcome::default() }
    }
}

impl Backend {
    /// With `dry_run`, the review: findings and preview. A blocked change is `Ok`, with `blocked` set.
    pub fn commit(&mut self, change: &Change, intent: &Intent) -> Result<Outcome> {
        let reason = reason(change, intent)?;
        let work = |backend: &mut Self| {
            let read = match change {
                Change::HistoryRows { feed, .. } => backend.source_of(feed)?.read,
                _ => ReadOptions::default(),
            };
            let file = backend.workspace.file.clone();
            let (mut outcome, proposed) = backend.write(|tx| {
                let mut plan = Plan::new(tx);
                match change {
                    Change::Edits(edits) => steward::plan(edits, &mut plan)?,
                    Change::Import { table, input, shaping } => stage::plan(tx, *table, input, shaping, &mut plan)?,
                    Change::HistoryRows { feed, input, country, shaping } => {
                        history::plan_rows(tx, feed, (input, shaping, &read), country, &mut plan)?
                    }
                    Change::HistoryIds { domain, input, country, shaping } => {
                        history::plan_ids(tx, domain, (input, shaping, &read), country, &mut plan)?
                    }
                    Change::Adopt { feed, table, country, columns } => {
                        adopt::plan(tx, feed, table, country, columns, &mut plan)?
                    }
                    Change::Held { action, selections } => decisions::plan(tx, *action, selections, &mut plan)?,
                    Change::Undo(number) => plan_undo(tx, *number, &mut plan)?,
                    Change::Apply => definition::plan(tx, file.as_deref().ok_or_else(no_definition)?, &mut plan)?,
                }
                carry_out(tx, plan, change, intent, &reason)
            })?;
            // What the proposal would do is rolled back by now; only its record is kept.
            if let Some(entries) = proposed {
                outcome.proposal = Some(backend.write(|tx| log::write(tx, log::PROPOSED, &reason, &outcome, entries))?);
            }
            Ok(outcome)
        };
        self.check_may_change()?;
        if *change != Change::Apply {
            return self.writing("committing a change", work);
        }
        self.workspace.file = read_definition(self.workspace.folder())?;
        self.locked("applying the definition", work)
    }
}

fn reason(change: &Change, intent: &Intent) -> Result<String> {
    let speaks_for_itself =
        matches!(change, Change::HistoryRows { .. } | Change::HistoryIds { .. } | Change::Adopt { .. } | Change::Apply);
    if intent.reason.trim().is_empty() && !intent.dry_run && !speaks_for_itself {
        return Err(Error::usage("a change needs a reason")
            .hint("say why, for whoever reads the log; a command takes it as -m \"REASON\""));
    }
    Ok(intent.reason.trim().replace('\0', "\u{2400}"))
}

fn plan_undo(tx: &mut Tx<'_>, change: i64, plan: &mut Plan) -> Result<()> {
    let logged = log::find(tx, change)?;
    if logged.status != log::COMMITTED {
        return Err(Error::refused(format!("change {change} is {}, so there is nothing to undo", logged.status)));
    }
    plan.outcome.summary = format!("undo change {change}: {}", logged.summary.chars().take(200).collect::<String>());
    plan.outcome.undoes = Some(change);
    log::replay(tx, change, true, &mut plan.entries)
}

/// Also returns the entries, if they are to become a proposal.
fn carry_out(
    tx: &mut Tx<'_>,
    plan: Plan,
    change: &Change,
    intent: &Intent,
    reason: &str,
) -> Result<(Outcome, Option<Entries>)> {
    let approval = tx.layout.definition().approval;
    let mut enactment = Enactment::run(tx, plan)?;
    let is_apply = *change == Change::Apply;
    let outcome = &mut enactment.outcome;
    let is_outdated = intent.previewed.is_some_and(|seen| seen != outcome.fingerprint);
    outcome.blocked =
        outcome.has_errors() || is_outdated || !outcome.findings.iter().all(|warning| intent.accepts(warning));
    let needs_approval = approval && !enactment.only_adds_feeds;
    if outcome.blocked || outcome.is_empty() {
        return Ok((enactment.outcome, None));
    }
    if is_apply || !(intent.dry_run || needs_approval) {
        enactment.finish_layout(tx)?;
    }
    let Enactment { mut outcome, done, .. } = enactment;
    if intent.dry_run {
        return Ok((outcome, None));
    }
    if needs_approval {
        return Ok((outcome, Some(done)));
    }
    outcome.change = Some(log::write(tx, log::COMMITTED, reason, &outcome, done)?);
    outcome.committed = true;
    Ok((outcome, None))
}
