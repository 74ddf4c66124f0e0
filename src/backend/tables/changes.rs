//! `keybridge.changes`: who changed what, when and why. A proposal is a change that has not been carried out.

use crate::db::{Store, record};
use crate::error::{Error, Result};
use crate::model::status::ChangeStatus;
use crate::model::value::Text;

record! {
    pub struct StoredChange in "changes" {
        pub change: i64,
        pub status: ChangeStatus,
        pub at: Text,
        pub author: Text,
        pub summary: Text,
        pub reason: Text,
        pub row_count: u64,
        /// What its author was shown, as JSON.
        pub outcome: Text,
        pub decided_by: Text,
        pub decided_at: Text,
        pub comment: Text,
    }
}

pub fn next_number(store: &mut Store) -> Result<i64> {
    store.next_number::<StoredChange>("change")
}

pub fn find(store: &mut Store, change: i64) -> Result<StoredChange> {
    let found = store.records("WHERE change = $1", &[change.into()])?.pop();
    found.ok_or_else(|| Error::usage(format!("there is no change {change}")).hint("`keybridge log` lists them"))
}

pub fn numbers(store: &mut Store) -> Result<Vec<i64>> {
    store.select(&format!("SELECT change FROM {}", store.name_of::<StoredChange>()), &[])
}

pub fn proposed(store: &mut Store) -> Result<Vec<StoredChange>> {
    store.records("WHERE status = $1 ORDER BY change", &[ChangeStatus::Proposed.into_str().into()])
}

pub fn update(store: &mut Store, change: &StoredChange) -> Result<()> {
    store.delete_where::<StoredChange>("change = $1", &[change.change.into()])?;
    store.insert_records([change])
}

/// How far the log has come. It differs after every commit of a change, proposal or decision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogState {
    next: i64,
    proposed: Vec<i64>,
}

impl LogState {
    pub fn read(store: &mut Store) -> Result<Self> {
        let statement =
            format!("SELECT change FROM {} WHERE status = $1 ORDER BY change", store.name_of::<StoredChange>());
        let proposed = store.select(&statement, &[ChangeStatus::Proposed.into_str().into()])?;
        Ok(Self { next: next_number(store)?, proposed })
    }

    /// The changes that have been carried out since.
    pub fn committed_since(&self, store: &mut Store) -> Result<Vec<i64>> {
        let statement =
            format!("SELECT change FROM {} WHERE change >= $1 AND status = $2", store.name_of::<StoredChange>());
        let first = self.proposed.first().copied().unwrap_or(self.next);
        let mut committed: Vec<i64> =
            store.select(&statement, &[first.into(), ChangeStatus::Committed.into_str().into()])?;
        committed.retain(|change| *change >= self.next || self.proposed.contains(change));
        Ok(committed)
    }
}
