//! Four eyes: a proposal is carried out when someone other than its author approves it.

use serde::Serialize;

use super::execute::execute;
use super::planning::Planning;
use super::request::Intent;
use crate::backend::change::entry::{OwnTarget, Target};
use crate::backend::change::log;
use crate::backend::change::log::Replay;
use crate::backend::change::outcome::{Outcome, Plan};
use crate::backend::retention::erase::wipe_after;
use crate::backend::tables::changes::StoredChange;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{change_rows, changes, locks};
use crate::backend::workspace::session::Session;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::model::finding::{Code, Finding};
use crate::model::status::ChangeStatus;
use crate::model::value::Text;

#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    pub proposal: i64,
    pub author: String,
    pub at: Text,
    pub reason: String,
    /// What its author was shown.
    pub outcome: Outcome,
}

pub fn open_proposals(tx: &mut Tx<'_>) -> Result<Vec<Proposal>> {
    let mut open = Vec::new();
    for change in changes::proposed(tx.store)? {
        let outcome = log::outcome_of(&change)?;
        let StoredChange { change, author, at, reason, .. } = change;
        open.push(Proposal { proposal: change, author: author.into(), at, reason: reason.into(), outcome });
    }
    Ok(open)
}

fn still_open(tx: &mut Tx<'_>, proposal: i64) -> Result<StoredChange> {
    let logged = changes::find(tx.store, proposal)?;
    if logged.status != ChangeStatus::Proposed {
        return Err(Error::refused(format!("change {proposal} is {} already", logged.status))
            .hint("`keybridge proposal list` shows the open ones"));
    }
    Ok(logged)
}

/// Legacy rows, IDs and mends are logged as their feed and domain typed them then, and nothing types them again.
fn outlived_its_definition(tx: &mut Tx<'_>, proposal: &StoredChange) -> Result<bool> {
    let target = change_rows::first_of(tx.store, proposal.change)?.map(|row| Target::named(&row.target)).transpose()?;
    if !matches!(
        target,
        Some(Target::Legacy { .. } | Target::Own(OwnTarget::Ids | OwnTarget::Adoptions | OwnTarget::Mends))
    ) {
        return Ok(false);
    }
    // Whatever alters a feed or a domain went through approval itself, or came after approval was turned off so.
    let applied = change_rows::committed_with(tx.store, OwnTarget::Definition.into_str())?;
    Ok(applied.iter().any(|(apply, _)| {
        !apply.decided_at.is_empty() && (apply.change > proposal.change || apply.decided_at >= proposal.at)
    }))
}

/// The definition file is not compared: it differs for as long as its own proposal waits.
pub fn approve(session: &mut Session, proposal: i64, intent: &Intent) -> Result<Outcome> {
    session.check_may_change()?;
    let make = |tx: &mut Tx<'_>, _: Option<&Config>| plan_approval(tx, proposal);
    Planning::early(session, None, &make)?.carry_out(session, "approving a proposal", |session, planning| {
        let mut outcome = session
            .write(|tx| planning.plan(tx, None)?.map(|plan| approve_in(tx, proposal, plan, intent)).transpose())?;
        if let Some(outcome) = &mut outcome {
            wipe_after(&mut session.store, outcome);
        }
        Ok(outcome)
    })
}

fn plan_approval(tx: &mut Tx<'_>, proposal: i64) -> Result<Plan> {
    let logged = still_open(tx, proposal)?;
    if logged.author == tx.user {
        return Err(Error::refused("nobody approves their own proposal")
            .hint("ask another steward; you may reject it yourself"));
    }
    let Outcome { summary, notes, undoes, .. } = log::outcome_of(&logged)?;
    let mut plan = Plan::new(tx);
    plan.outcome = Outcome { proposal: Some(proposal), summary, notes, undoes, ..plan.outcome };
    if outlived_its_definition(tx, &logged)? {
        let stale = Finding::new(Code::Stale, "the definition has changed since these values were read");
        plan.outcome.find(stale.hint("reject the proposal, and bring the history in again, or mend the rows again"));
        plan.outcome.blocked = true;
    } else {
        log::replay(tx, proposal, Replay::AsLogged, &mut plan)?;
    }
    Ok(plan)
}

fn approve_in(tx: &mut Tx<'_>, proposal: i64, plan: Plan, intent: &Intent) -> Result<Outcome> {
    if plan.outcome.blocked {
        return Ok(plan.outcome);
    }
    let logged = still_open(tx, proposal)?;
    let Outcome { findings, .. } = log::outcome_of(&logged)?;
    let mut execution = execute(tx, plan)?;
    let accepted = [intent.accepted.clone(), findings].concat();
    execution.outcome.blocked = Intent { accepted, previewed: None, ..intent.clone() }.is_blocked(&execution.outcome);
    if !execution.outcome.blocked && !intent.dry_run {
        execution.outcome.committed = true;
        execution.outcome.change = Some(proposal);
        execution.finish_layout(tx)?;
        log::decide(tx, logged, ChangeStatus::Committed, &execution.erased.struck_from(intent.reason.trim()))?;
    }
    Ok(execution.outcome)
}

pub fn reject(session: &mut Session, proposal: i64, intent: &Intent) -> Result<()> {
    session.check_may_change()?;
    session.locked_for(
        "rejecting a proposal",
        |definition| locks::for_change(definition, []),
        |session| {
            session.write(|tx| {
                let logged = still_open(tx, proposal)?;
                if intent.dry_run {
                    Ok(())
                } else {
                    log::decide(tx, logged, ChangeStatus::Rejected, intent.reason.trim())
                }
            })
        },
    )
}
