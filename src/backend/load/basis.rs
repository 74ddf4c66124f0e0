//! What the reading of an extract relies on. It is read without a lock, so that is checked again under the lock.

use std::collections::BTreeMap;

use crate::backend::tables::changes::LogState;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{change_rows, runs};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::steward::StewardTable;
use crate::model::types::FeedName;

/// Only a run, a purge or a logged change alters a feed's ODS, or the way in which its lines are read.
pub struct Basis {
    /// Of the feed, and of the headers that may bound its window.
    last_runs: Vec<(FeedName, Option<i64>)>,
    purged: BTreeMap<FeedName, i64>,
    log: LogState,
}

pub fn last_run(tx: &mut Tx<'_>, feed: &FeedName) -> Result<Option<i64>> {
    Ok(runs::last_loaded(tx.store, feed)?.map(|run| run.run))
}

impl Basis {
    pub fn read(tx: &mut Tx<'_>, feed: &Feed) -> Result<Self> {
        let layout = tx.layout.clone();
        let mut last_runs = Vec::new();
        for feed in std::iter::successors(Some(feed), |item| layout.definition().parent_of(item)) {
            last_runs.push((feed.name.clone(), last_run(tx, &feed.name)?));
        }
        Ok(Self { last_runs, purged: layout.purged.clone(), log: LogState::read(tx.store)? })
    }

    /// False if the feed's ODS, its erasures, mends or discarded lines, or the definition may have changed since.
    pub fn still_holds(&self, tx: &mut Tx<'_>) -> Result<bool> {
        for (feed, run) in &self.last_runs {
            if last_run(tx, feed)? != *run {
                return Ok(false);
            }
        }
        for change in self.log.committed_since(tx.store)? {
            if !change_rows::targets_of(tx.store, change)?.iter().all(|target| only_bears_on_placing(target)) {
                return Ok(false);
            }
        }
        Ok(tx.layout.purged == self.purged)
    }
}

/// Takes a target as the log names it. One that is not listed here counts as bearing on reading.
fn only_bears_on_placing(target: &str) -> bool {
    target.parse::<StewardTable>().is_ok()
        || target.starts_with("legacy ")
        || ["historic IDs", "adoptions", "decisions", "waiting rows", "refused matches"].contains(&target)
}
