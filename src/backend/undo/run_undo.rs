//! `runs undo` as a change: what stands in its way, and the records that it leaves.

use std::collections::BTreeSet;

use super::reopened_rejects::reopen_rejects;
use super::rewinding::{Rewound, rewind};
use crate::backend::change::entry::{Entry, LoggedRun, OwnTarget};
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::{Outcome, Plan};
use crate::backend::tables::runs::{StoredRun, journaled_run};
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{mends, rejects, run_coverage, run_files, runs, slices};
use crate::db::Store;
use crate::error::{Error, Result};
use crate::model::amounts::Amounts;
use crate::model::definition::Feed;
use crate::model::finding::{Code, Finding};
use crate::model::replay::{Coverage, Extent, LaterRun};
use crate::model::status::RunStatus;
use crate::model::value::Text;
use crate::model::words::counted;

const MOST_RUNS_NAMED: usize = 10;

pub fn plan_run_undo(tx: &mut Tx<'_>, run: i64, plan: &mut Plan) -> Result<()> {
    let StoredRun { feed, source, .. } = journaled_run(tx, run)?;
    let source: Text = source.chars().take(200).collect();
    plan.outcome.summary = format!("take back run {run} of {feed}: {source}").trim_end_matches(": ").to_owned();
    let side = |status| Some(LoggedRun { run, feed: feed.clone(), source: source.clone(), status });
    plan.entries.push_own(OwnTarget::Runs, &Entry::new(side(RunStatus::Loaded), side(RunStatus::Undone)))
}

pub fn execute_run_undo(tx: &mut Tx<'_>, entry: &Entry<LoggedRun>, execution: &mut Execution) -> Result<()> {
    let Some(logged) = entry.after.as_ref().filter(|after| after.status == RunStatus::Undone) else {
        return Err(Error::refused("a run that was taken back cannot be put back from the log")
            .hint("load its files with --again"));
    };
    let run = journaled_run(tx, logged.run)?;
    let layout = tx.layout.clone();
    let feed = layout.feed(&run.feed)?;
    let mut later = later_runs(tx.store, &run)?;
    let extent = run_coverage::of_run(tx.store, run.run)?.map_or(Extent::Unknown, |coverage| coverage.extent);
    let ended_mends = mends::emptied_by(tx.store, &layout, feed, run.run)?;
    let emptied = mends::forget_run(tx.store, run.run)?;
    execution.placing.affected.source_keys(tx, feed, &emptied)?;
    let rewound = match later.iter().find(|later| later.coverage.extent.gave_way_to(&extent)) {
        Some(unclear) => Err(unclear.run),
        None => rewind(tx, feed, run.run, &mut later, ended_mends, &mut execution.placing)?,
    };
    let rewound = rewound.map_err(|unclear| in_the_way(run.run, unclear, &later))?;
    for later in later.iter().filter(|later| later.is_amended) {
        run_coverage::replace(tx.store, later.run, later.coverage.clone())?;
    }
    runs::put(tx.store, &StoredRun { status: RunStatus::Undone, ..run.clone() })?;
    run_files::mark_undone(tx.store, run.run)?;
    slices::forget_run(tx.store, run.run)?;
    execution.placing.totals.close_rejects(tx.store, &feed.name, Some(run.run), run.run)?;
    reopen_rejects(tx, feed, run.run, &later, &mut execution.placing.totals)?;
    execution.restated_feed = (rewound.versions > 0).then(|| feed.name.clone());
    tell(&rewound, feed, &mut execution.outcome);
    Ok(())
}

fn later_runs(store: &mut Store, run: &StoredRun) -> Result<Vec<LaterRun>> {
    let mut later = Vec::new();
    for StoredRun { run, as_of, rejected, .. } in runs::loaded_after(store, &run.feed, run.run)? {
        let coverage = run_coverage::of_run(store, run)?.unwrap_or(Coverage { extent: Extent::Unknown, idle: None });
        let rejected = if rejected > 0 { rejects::keys_of_run(store, run)? } else { BTreeSet::new() };
        later.push(LaterRun { run, as_of, coverage, rejected, is_amended: false });
    }
    Ok(later)
}

fn in_the_way(run: i64, unclear: i64, later: &[LaterRun]) -> Error {
    let is_needed = |later: &&LaterRun| later.run >= unclear && !later.coverage.is_of_no_file();
    let mut numbers: Vec<_> = later.iter().rev().filter(is_needed).map(|later| later.run.to_string()).collect();
    if numbers.len() > MOST_RUNS_NAMED {
        numbers.splice(MOST_RUNS_NAMED - 1..numbers.len() - 1, ["…".to_owned()]);
    }
    let noun = if numbers.len() == 1 { "run" } else { "runs" };
    Error::refused(format!("the journal cannot tell what run {unclear} would have loaded without run {run}"))
        .hint(format!("take back {noun} {} first, and afterwards load those files with --again", numbers.join(", ")))
}

fn tell(rewound: &Rewound, feed: &Feed, outcome: &mut Outcome) {
    let Rewound { removed, restored, altered, versions, before, after } = rewound;
    let effects = [(*removed, "will go"), (*restored, "will come back"), (*altered, "will get other values")];
    let effects =
        effects.iter().filter(|(rows, _)| *rows > 0).map(|(rows, what)| format!("{} {what}", counted(*rows, "row")));
    let effects = effects.collect::<Vec<_>>().join(", ");
    let message = match (effects.is_empty(), *versions) {
        (_, 0) => return outcome.notes.push("the run changed no row".into()),
        (true, _) => format!("no current row of {} changes, but {} will go", feed.name, counted(*versions, "version")),
        (false, _) => format!("in {}, {effects}", feed.name),
    };
    if before != after {
        let shown = |amounts: &Amounts| if amounts.0.is_empty() { "nothing".into() } else { amounts.to_string() };
        outcome.notes.push(format!("those rows add up to {} now, and to {} afterwards", shown(before), shown(after)));
    }
    outcome.find(Finding::new(Code::Restates, message).hint("reports on those rows will change"));
}
