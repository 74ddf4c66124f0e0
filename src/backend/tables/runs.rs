//! `keybridge.runs`: a row per run. It is committed before the run starts, so that a killed one shows as interrupted.

use serde::{Deserialize, Serialize};

use crate::db::{Json, Store, record};
use crate::error::Result;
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

/// A run that is marked as running while nobody has the lock has lost its process.
pub fn status_now(store: &mut Store, stored: RunStatus) -> Result<RunStatus> {
    Ok(if stored == RunStatus::Running && !store.is_locked()? { RunStatus::Interrupted } else { stored })
}

/// The same as an expression, for a query of this table.
pub fn status_expression(store: &mut Store) -> Result<String> {
    let running = RunStatus::Running;
    Ok(format!("CASE WHEN status = '{running}' THEN '{}' ELSE status END", status_now(store, running)?))
}

pub fn last_of(store: &mut Store, feed: &FeedName) -> Result<Option<StoredRun>> {
    Ok(store.records("WHERE feed = $1 ORDER BY run DESC LIMIT 1", &[feed.into()])?.pop())
}

pub fn last_loaded(store: &mut Store, feed: &FeedName) -> Result<Option<StoredRun>> {
    let params = [feed.into(), RunStatus::Loaded.into_str().into()];
    Ok(store.records("WHERE feed = $1 AND status = $2 ORDER BY run DESC LIMIT 1", &params)?.pop())
}

/// Empty for a feed that was never loaded.
pub fn last_stamp(store: &mut Store, feed: &FeedName) -> Result<Text> {
    Ok(last_loaded(store, feed)?.map(|run| run.as_of).unwrap_or_default())
}
