//! Hands each of a change's entries to the module that carries it out.

use crate::backend::apply::new_definition::execute_definition;
use crate::backend::change::entry::{Entry, OwnTarget, Target, typed_entries};
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::Plan;
use crate::backend::edit::queue::TypedEdits;
use crate::backend::edit::write_edits::execute_edits;
use crate::backend::held::deciding::{execute_decisions, execute_rejects, execute_waits};
use crate::backend::history::adopt::execute_adoptions;
use crate::backend::history::ids::execute_ids;
use crate::backend::history::rows::execute_rows;
use crate::backend::matching::deciding::execute_refusals;
use crate::backend::mending::lines::execute_lines;
use crate::backend::mending::storing::execute_mends;
use crate::backend::retention::erase::execute_erasures;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::undo::run_undo::execute_run_undo;
use crate::error::Result;
use crate::model::steward::{Edit, StewardTable};

pub fn execute(tx: &mut Tx<'_>, plan: Plan) -> Result<Execution> {
    let mut execution = Execution::new(tx, plan.outcome, plan.is_replayed);
    let mut batches = plan.entries.batches()?;
    let mut edits = TypedEdits::new(tx);
    let mut done = 0;
    while let Some((target, entries)) = batches.next(BATCH)? {
        tx.store.watch.working("checking", (done, batches.total), done)?;
        done += entries.len() as u64;
        note_touched(tx, &target);
        match &target {
            // These are checked together, since one may make room for another.
            &Target::Steward(table) => {
                for Entry { before, after, line } in entries {
                    edits.push(&Edit { table, before, after, line })?;
                }
                continue;
            }
            _ if execution.outcome.has_errors() => {}
            Target::Legacy { country, feed } => execute_rows(tx, feed, country, &entries, &mut execution)?,
            Target::Own(own) => execute_own(tx, *own, &entries, &mut execution)?,
        }
        execution.record(tx, &target, &entries)?;
    }
    drop(batches);
    if !edits.is_empty() {
        execute_edits(tx, edits, &mut execution)?;
    }
    execution.finish(tx)?;
    Ok(execution)
}

/// What the entries change in the views besides the rows that are placed again.
fn note_touched(tx: &mut Tx<'_>, target: &Target) {
    use OwnTarget::{Decisions, Ids, MendedLines, Mends, Refusals, Rejects, Runs, Waits};
    let definition = tx.layout.definition();
    match target {
        Target::Steward(StewardTable::Rules | StewardTable::Ranges | StewardTable::Codes)
        | Target::Own(Ids | Decisions | Refusals | Mends | MendedLines | Waits | Rejects | Runs) => {}
        // These are noted once they are canonical.
        Target::Steward(StewardTable::Mappings) => {}
        Target::Legacy { country, feed } => match definition.feed(feed) {
            Some(feed) => tx.touched.legacy(definition, feed, country),
            None => tx.touched.everything(),
        },
        _ => tx.touched.everything(),
    }
}

fn execute_own(tx: &mut Tx<'_>, target: OwnTarget, entries: &[Entry], execution: &mut Execution) -> Result<()> {
    match target {
        OwnTarget::Ids => execute_ids(tx, &typed_entries(entries)?, execution),
        OwnTarget::Decisions => execute_decisions(tx, &typed_entries(entries)?, execution),
        OwnTarget::Refusals => execute_refusals(tx, &typed_entries(entries)?, execution),
        OwnTarget::Mends => execute_mends(tx, &typed_entries(entries)?, execution),
        OwnTarget::MendedLines => execute_lines(tx, &typed_entries(entries)?, execution),
        OwnTarget::Waits => execute_waits(tx, &typed_entries(entries)?, execution),
        OwnTarget::Rejects => execute_rejects(tx, &typed_entries(entries)?, execution),
        OwnTarget::Adoptions => execute_adoptions(tx, &typed_entries(entries)?, execution),
        OwnTarget::Runs => typed_entries(entries)?.iter().try_for_each(|entry| execute_run_undo(tx, entry, execution)),
        OwnTarget::Erasures => execute_erasures(tx, &typed_entries(entries)?, execution),
        OwnTarget::Definition => {
            typed_entries(entries)?.iter().try_for_each(|entry| execute_definition(tx, entry, execution))
        }
    }
}
