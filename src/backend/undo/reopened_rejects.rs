//! The rejected lines that a run had cleared are open again without it, unless a later run would have cleared them too.
//!
//! They then count as cleared by the first such run, since only the undo of that one looks at them again.

use std::collections::{BTreeMap, BTreeSet};

use crate::backend::placing::totals::Totals;
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{journal, ods, rejects, run_files, runs, slices};
use crate::db::{Batch, Store};
use crate::error::Result;
use crate::model::definition::{Feed, Mode};
use crate::model::replay::{IdleLine, LaterRun};
use crate::model::status::RunStatus;
use crate::model::value::Text;

/// After the run's versions and slices are gone.
pub fn reopen_rejects(tx: &mut Tx<'_>, feed: &Feed, run: i64, later: &[LaterRun], totals: &mut Totals) -> Result<()> {
    let mut cleared = rejects::closed_by(tx.store, run)?;
    cleared.sort_by_key(|reject| reject.run);
    for of_one_run in cleared.chunk_by_mut(|one, other| one.run == other.run) {
        if !runs::find(tx.store, of_one_run[0].run)?.is_some_and(|earlier| earlier.status == RunStatus::Loaded) {
            continue;
        }
        let (all_cleared_by, by_key) = match feed.mode {
            Mode::Full => {
                (later.iter().find(|later| !later.coverage.is_of_no_file()).map(|later| later.run), BTreeMap::new())
            }
            Mode::Slice => (file_replaced_by(tx.store, &of_one_run[0])?, BTreeMap::new()),
            Mode::Delta => (None, first_to_send(tx, feed, run, later, of_one_run)?),
        };
        for reject in of_one_run {
            match all_cleared_by.or(by_key.get(&reject.source_key).copied()) {
                Some(later) => reject.closed_by = later,
                None => {
                    reject.open();
                    totals.count_reject(reject, 1);
                }
            }
        }
    }
    rejects::update(tx.store, &cleared)
}

/// A file without one good line has no slice, and only the next of its name replaces it.
fn file_replaced_by(store: &mut Store, reject: &StoredReject) -> Result<Option<i64>> {
    if slices::has_any_of(store, reject.run)? {
        return Ok(None);
    }
    match slices::replaced_by(store, reject.run)? {
        None => run_files::next_named(store, &reject.feed, &reject.file, reject.run),
        replaced_by => Ok(replaced_by),
    }
}

/// By key, the first run after `run` whose line for it counted.
fn first_to_send(
    tx: &mut Tx<'_>,
    feed: &Feed,
    run: i64,
    later: &[LaterRun],
    cleared: &[StoredReject],
) -> Result<BTreeMap<Text, i64>> {
    let keys = Vec::from_iter(cleared.iter().map(|reject| &reject.source_key).collect::<BTreeSet<_>>());
    let mut first = BTreeMap::new();
    for keys in keys.chunks(BATCH) {
        let current = ods::fetch(tx, feed, &Batch::singles(keys.iter().copied()))?;
        let current: Vec<_> = current.into_iter().filter(|version| version.row.run > run).collect();
        let earlier = journal::earlier_versions(tx.store, &tx.layout, feed, &current, |version| version.row.run < run)?;
        let mut written = BTreeMap::new();
        for version in earlier.values().flatten().chain(&current).filter(|version| version.row.run > run) {
            written.entry(&version.row.key).or_insert(version.row.run);
        }
        for &key in keys {
            let has_sent_it = |later: &&LaterRun| {
                written.get(key) == Some(&later.run)
                    || later.coverage.idle.as_ref().and_then(|idle| idle.get(key)) == Some(&IdleLine::Unchanged)
            };
            first.extend(later.iter().find(has_sent_it).map(|later| (key.clone(), later.run)));
        }
    }
    Ok(first)
}
