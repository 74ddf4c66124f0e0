//! Plans a change, executes it, and keeps it, proposes it or rolls it back.

use super::execute::execute;
use super::planning::Planning;
use super::request::{Change, Intent};
use crate::backend::apply::new_definition::plan_definition;
use crate::backend::change::entry::Entries;
use crate::backend::change::execution::Execution;
use crate::backend::change::log;
use crate::backend::change::log::Replay;
use crate::backend::change::outcome::{Outcome, Plan};
use crate::backend::change::subjects::{Subject, Subjects};
use crate::backend::edit::stage::plan_import;
use crate::backend::edit::write_edits::plan_edits;
use crate::backend::held::collisions::plan_answers;
use crate::backend::held::deciding::plan_held;
use crate::backend::history::adopt::plan_adoption;
use crate::backend::history::files::HistoryFiles;
use crate::backend::history::ids::plan_ids;
use crate::backend::history::renamed::plan_following;
use crate::backend::history::rows::plan_rows;
use crate::backend::matching::deciding::plan_matches;
use crate::backend::mending::planning::plan_mends;
use crate::backend::retention::erase::wipe_after;
use crate::backend::retention::erase_plan::plan_erasure;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{changes, runs};
use crate::backend::undo::run_undo::plan_run_undo;
use crate::backend::workspace::location::{no_definition, read_definition};
use crate::backend::workspace::session::Session;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::model::status::ChangeStatus;
use crate::read::ReadOptions;

pub fn commit(session: &mut Session, change: &Change, intent: &Intent) -> Result<Outcome> {
    let mut reason = reason(change, intent)?;
    session.check_may_change()?;
    let is_apply = *change == Change::Apply;
    let doing = if is_apply { "applying the definition" } else { "committing a change" };
    if is_apply {
        session.workspace.file = read_definition(session.workspace.folder())?;
    } else {
        session.check_is_applied(doing)?;
    }
    let make = |tx: &mut Tx<'_>, file: Option<&Config>| plan(tx, change, file);
    let planning = match change {
        Change::Edits(_) | Change::Undo(_) => Planning::early(session, None, &make)?,
        Change::Import { input, .. } | Change::HistoryRows { input, .. } | Change::HistoryIds { input, .. } => {
            Planning::early(session, Some(input), &make)?
        }
        _ => Planning::under_locks(read_by_plan(session, change)?, &make),
    };
    planning.carry_out(session, doing, |session, planning| {
        if !is_apply {
            session.check_is_applied(doing)?;
        }
        let file = session.workspace.file.clone();
        let carried_out = session.write(|tx| {
            let plan = planning.plan(tx, file.as_deref())?;
            plan.map(|plan| carry_out(tx, plan, change, intent, &mut reason)).transpose()
        })?;
        let Some((mut outcome, proposed)) = carried_out else { return Ok(None) };
        // What the proposal would do is rolled back by now; only its record is kept.
        if let Some(entries) = proposed {
            outcome.proposal =
                Some(session.write(|tx| log::write(tx, ChangeStatus::Proposed, &reason, &outcome, entries))?);
        }
        wipe_after(&mut session.store, &mut outcome);
        Ok(Some(outcome))
    })
}

/// Whose loaded rows the change's plan reads.
fn read_by_plan(session: &mut Session, change: &Change) -> Result<Subjects> {
    Ok(match change {
        Change::Held { selections, .. } | Change::Collisions { selections, .. } | Change::Mend { selections, .. } => {
            selections.iter().map(|selection| Subject::Rows { feed: selection.feed.text() }).collect()
        }
        Change::Matches(decisions) => {
            decisions.iter().map(|decision| Subject::Ids { domain: decision.scope.domain.text() }).collect()
        }
        Change::UndoRun(run) => {
            let run = session.read(|tx| runs::find(tx.store, *run))?;
            run.into_iter().map(|run| Subject::Rows { feed: run.feed.text() }).collect()
        }
        _ => Subjects::from_iter([Subject::Everything]),
    })
}

/// `file` is `keybridge.toml`.
fn plan(tx: &mut Tx<'_>, change: &Change, file: Option<&Config>) -> Result<Plan> {
    let mut plan = Plan::new(tx);
    match change {
        Change::Edits(edits) => plan_edits(edits, &mut plan)?,
        Change::Import { table, input, options } => plan_import(tx, *table, input, options, &mut plan)?,
        Change::HistoryRows { feed, input, country, options } => {
            tx.layout.feed(feed)?;
            let source = file.unwrap_or(&tx.layout.config).sources.get(feed).cloned().unwrap_or_default();
            let files = HistoryFiles::new(tx, input, options, &source.own.read, country)?;
            plan_rows(tx, feed, &files, &mut plan)?;
        }
        Change::HistoryIds { domain, input, country, options } => {
            let files = HistoryFiles::new(tx, input, options, &ReadOptions::default(), country)?;
            plan_ids(tx, domain, &files, &mut plan)?;
        }
        Change::Adopt { feed, table, country, columns } => plan_adoption(tx, feed, table, country, columns, &mut plan)?,
        Change::FollowRename { feed, country, former, renamed } => {
            plan_following(tx, feed, country, former.as_deref(), renamed, &mut plan)?;
        }
        Change::Held { action, selections } => plan_held(tx, *action, selections, &mut plan)?,
        Change::Collisions { selections, answers } => plan_answers(tx, selections, answers, &mut plan)?,
        Change::Mend { selections, cells } => plan_mends(tx, selections, cells, &mut plan)?,
        Change::Matches(decisions) => plan_matches(tx, decisions, &mut plan)?,
        Change::Undo(number) => plan_undo(tx, *number, &mut plan)?,
        Change::UndoRun(run) => plan_run_undo(tx, *run, &mut plan)?,
        Change::Erase(request) => plan_erasure(tx, request, &mut plan)?,
        Change::Apply => plan_definition(tx, file.ok_or_else(no_definition)?, &mut plan)?,
    }
    Ok(plan)
}

fn reason(change: &Change, intent: &Intent) -> Result<String> {
    let speaks_for_itself = matches!(
        change,
        Change::HistoryRows { .. }
            | Change::HistoryIds { .. }
            | Change::Adopt { .. }
            | Change::FollowRename { .. }
            | Change::Apply
    );
    if intent.reason.trim().is_empty() && !intent.dry_run && !speaks_for_itself {
        return Err(Error::usage("a change needs a reason")
            .hint("say why, for whoever reads the log; a command takes it as -m \"REASON\""));
    }
    Ok(intent.reason.trim().replace('\0', "\u{2400}"))
}

fn plan_undo(tx: &mut Tx<'_>, change: i64, plan: &mut Plan) -> Result<()> {
    let logged = changes::find(tx.store, change)?;
    if logged.status != ChangeStatus::Committed {
        return Err(Error::refused(format!("change {change} is {}, so there is nothing to undo", logged.status)));
    }
    plan.outcome.summary = format!("undo change {change}: {}", logged.summary.chars().take(200).collect::<String>());
    plan.outcome.undoes = Some(change);
    log::replay(tx, change, Replay::Inverted, plan)
}

/// Also returns the entries, if they are to become a proposal.
fn carry_out(
    tx: &mut Tx<'_>,
    plan: Plan,
    change: &Change,
    intent: &Intent,
    reason: &mut String,
) -> Result<(Outcome, Option<Entries>)> {
    let approval = tx.layout.definition().approval;
    let mut execution = execute(tx, plan)?;
    *reason = execution.erased.struck_from(reason);
    let is_apply = *change == Change::Apply;
    let outcome = &mut execution.outcome;
    outcome.blocked = intent.is_blocked(outcome);
    let needs_approval = approval && !execution.only_adds_feeds;
    if outcome.blocked || outcome.is_empty() {
        return Ok((execution.outcome, None));
    }
    if is_apply || !(intent.dry_run || needs_approval) {
        execution.finish_layout(tx)?;
    }
    let Execution { mut outcome, done, .. } = execution;
    if intent.dry_run {
        return Ok((outcome, None));
    }
    if needs_approval {
        return Ok((outcome, Some(done)));
    }
    outcome.change = Some(log::write(tx, ChangeStatus::Committed, reason, &outcome, done)?);
    outcome.committed = true;
    Ok((outcome, None))
}
