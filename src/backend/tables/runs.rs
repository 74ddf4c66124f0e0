//! `keybridge.runs`: a row per run. It is committed before the run writes, so that a killed one shows as interrupted.

use serde::{Deserialize, Serialize};

use super::transaction::Tx;
use super::{locks, purges, run_coverage};
use crate::db::{Json, Store, literal, record};
use crate::error::{Error, Result};
use crate::model::guard::Guard;
use crate::model::status::RunStatus;
use crate::model::types::FeedName;
use crate::model::value::Text;

record! {
    pub struct StoredRun in "runs" {
        pub run: i64,
        pub feed: FeedName,
        pub status: RunStatus,
        pub as_of: Text,
        pub read: u64,
        pub inserted: u64,
        pub updated: u64,
        pub restored: u64,
        pub unchanged: u64,
        pub superseded: u64,
        pub filtered: u64,
        pub rejected: u64,
        pub deleted: u64,
        pub held: u64,
        pub seconds: Text,
        pub author: Text,
        /// The names of its files.
        pub source: Text,
        pub reading: Text,
        pub guard: Option<Guard>,
        pub message: Text,
        pub request: Json<KeptRequest>,
    }
}

/// What it takes to repeat a run. Format 1 wrote the first five fields as a list, which serde reads in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptRequest {
    pub files: Option<Vec<String>>,
    pub as_of: Option<Text>,
    pub window: Option<[String; 2]>,
    pub allow_deletes: bool,
    pub allow_rejects: bool,
    pub allow_incomplete: bool,
    pub again: bool,
    pub layout: Option<Text>,
}

pub fn next_number(store: &mut Store) -> Result<i64> {
    store.next_number::<StoredRun>("run")
}

pub fn find(store: &mut Store, run: i64) -> Result<Option<StoredRun>> {
    Ok(store.records("WHERE run = $1", &[run.into()])?.pop())
}

pub fn put(store: &mut Store, run: &StoredRun) -> Result<()> {
    store.delete_where::<StoredRun>("run = $1", &[run.run.into()])?;
    store.insert_records([run])
}

/// A run that is marked as running while nobody has its lock has lost its process.
pub fn status_now(store: &mut Store, run: &StoredRun) -> Result<RunStatus> {
    let is_lost = run.status == RunStatus::Running && store.are_locked(&[locks::of_run(&run.feed)])? == [false];
    Ok(if is_lost { RunStatus::Interrupted } else { run.status })
}

/// The same as an expression, for a query of this table.
pub fn status_expression(tx: &mut Tx<'_>) -> Result<String> {
    let feeds = &tx.layout.definition().feeds;
    let names: Vec<_> = feeds.iter().map(|feed| locks::of_run(&feed.name)).collect();
    let alive = feeds.iter().zip(tx.store.are_locked(&names)?).filter(|(_, is_locked)| *is_locked);
    let others: String = alive.map(|(feed, _)| format!(" AND feed <> {}", literal(&feed.name))).collect();
    Ok(format!("CASE WHEN status = '{}'{others} THEN '{}' ELSE status END", RunStatus::Running, RunStatus::Interrupted))
}

/// Leaves a run alone that has ended since it was read.
pub fn mark_interrupted(store: &mut Store, run: i64) -> Result<()> {
    let statement = format!("UPDATE {} SET status = $1 WHERE run = $2 AND status = $3", store.name_of::<StoredRun>());
    store.execute(
        &statement,
        &[RunStatus::Interrupted.into_str().into(), run.into(), RunStatus::Running.into_str().into()],
    )
}

pub fn with_message(store: &mut Store) -> Result<Vec<StoredRun>> {
    store.records("WHERE message <> ''", &[])
}

pub fn last_of(store: &mut Store, feed: &FeedName) -> Result<Option<StoredRun>> {
    Ok(store.records("WHERE feed = $1 ORDER BY run DESC LIMIT 1", &[feed.into()])?.pop())
}

/// Whether any of the feed's runs was loaded, even if it was taken back.
pub fn any_stored(store: &mut Store, feed: &FeedName) -> Result<bool> {
    let params = [feed.into(), RunStatus::Loaded.into_str().into(), RunStatus::Undone.into_str().into()];
    store.any_in(&store.name_of::<StoredRun>(), "feed = $1 AND status IN ($2, $3)", &params)
}

pub fn last_loaded(store: &mut Store, feed: &FeedName) -> Result<Option<StoredRun>> {
    let params = [feed.into(), RunStatus::Loaded.into_str().into()];
    Ok(store.records("WHERE feed = $1 AND status = $2 ORDER BY run DESC LIMIT 1", &params)?.pop())
}

/// The feed's last thousand runs that were refused or failed, newest first.
pub fn last_refused(store: &mut Store, feed: &FeedName) -> Result<Vec<StoredRun>> {
    let params = [feed.into(), RunStatus::Refused.into_str().into(), RunStatus::Failed.into_str().into()];
    store.records("WHERE feed = $1 AND status IN ($2, $3) ORDER BY run DESC LIMIT 1000", &params)
}

/// Empty for a feed that was never loaded.
pub fn last_stamp(store: &mut Store, feed: &FeedName) -> Result<Text> {
    Ok(last_loaded(store, feed)?.map(|run| run.as_of).unwrap_or_default())
}

/// The feed's runs that have loaded since this one, oldest first.
pub fn loaded_after(store: &mut Store, feed: &FeedName, run: i64) -> Result<Vec<StoredRun>> {
    let params = [feed.into(), RunStatus::Loaded.into_str().into(), run.into()];
    store.records("WHERE feed = $1 AND status = $2 AND run > $3 ORDER BY run", &params)
}

pub fn last_loaded_before(store: &mut Store, feed: &FeedName, stamp: &Text) -> Result<Option<StoredRun>> {
    let params = [feed.into(), RunStatus::Loaded.into_str().into(), stamp.into()];
    Ok(store.records("WHERE feed = $1 AND status = $2 AND as_of < $3 ORDER BY run DESC LIMIT 1", &params)?.pop())
}

/// A run whose versions are all in the journal.
pub fn journaled_run(tx: &mut Tx<'_>, run: i64) -> Result<StoredRun> {
    let Some(found) = find(tx.store, run)? else {
        return Err(Error::usage(format!("there is no run {run}")).hint("`keybridge runs` lists them"));
    };
    let refused = |why: &str, hint: &str| Err(Error::refused(format!("run {run} {why}")).hint(hint));
    let mend = "to mend what it loaded, load the right extract";
    match status_now(tx.store, &found)? {
        RunStatus::Loaded => {}
        RunStatus::Undone => return refused("was taken back already", "`keybridge log` says by whom, and why"),
        status => {
            return refused(&format!("is {status}, and has changed nothing"), "`keybridge runs` lists the others");
        }
    }
    if run_coverage::of_run(tx.store, run)?.is_none() {
        return refused("is from before the journal was kept", mend);
    }
    if purges::all(tx.store)?.get(&found.feed).is_some_and(|up_to| run <= *up_to) {
        return refused("is older than the feed's `keep`, and was purged", mend);
    }
    Ok(found)
}
