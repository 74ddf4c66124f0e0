//! The rejected lines that a run had cleared are open again without it, unless a later run would have cleared them too.

use std::collections::{BTreeMap, BTreeSet};

use crate::backend::placing::totals::Totals;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{ods, rejects, runs, slices};
use crate::error::Result;
use crate::model::definition::{Feed, Mode};
use crate::model::replay::{IdleLine, LaterRun};
use crate::model::status::RunStatus;

/// After the run's versions and slices are gone.
pub fn reopen_rejects(tx: &mut Tx<'_>, feed: &Feed, run: i64, later: &[LaterRun], totals: &mut Totals) -> Result<()> {
    let mut cleared = rejects::closed_by(tx.store, run)?;
    let current_runs = ods::runs_of(tx, feed, &cleared.iter().map(|reject| reject.source_key.clone()).collect())?;
    let mut with_files = later.iter().filter(|later| !later.coverage.is_of_no_file());
    let next_run = with_files.next().map(|later| later.run);
    let mut still_stands = BTreeMap::new();
    for earlier in cleared.iter().map(|reject| reject.run).collect::<BTreeSet<_>>() {
        let is_loaded = runs::find(tx.store, earlier)?.is_some_and(|run| run.status == RunStatus::Loaded);
        still_stands.insert(earlier, (is_loaded, feed.mode == Mode::Slice && slices::has_any_of(tx.store, earlier)?));
    }
    for reject in &mut cleared {
        let (is_loaded, has_slices) = still_stands[&reject.run];
        let has_sent_it = |later: &&LaterRun| {
            later.coverage.idle.as_ref().and_then(|idle| idle.get(&reject.source_key)) == Some(&IdleLine::Unchanged)
        };
        let cleared_by = match feed.mode {
            Mode::Full => next_run,
            Mode::Slice => next_run.filter(|_| !has_slices),
            Mode::Delta => {
                let written_by = current_runs.get(&reject.source_key).copied().filter(|written| *written > run);
                later.iter().find(has_sent_it).map(|later| later.run).or(written_by)
            }
        };
        match cleared_by {
            Some(later) => reject.closed_by = later,
            None if is_loaded => {
                reject.open();
                totals.count_reject(reject, 1);
            }
            None => {}
        }
    }
    rejects::update(tx.store, &cleared)
}
