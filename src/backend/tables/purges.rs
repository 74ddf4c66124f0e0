//! `keybridge.purges`: the last run of each feed whose versions `purge` has dropped.

use std::collections::BTreeMap;

use crate::db::{Store, record};
use crate::error::Result;
use crate::model::types::FeedName;

record! {
    pub struct PurgedFeed in "purges" {
        pub feed: FeedName,
        pub up_to_run: i64,
    }
}

pub fn all(store: &mut Store) -> Result<BTreeMap<FeedName, i64>> {
    Ok(store.records("", &[])?.into_iter().map(|PurgedFeed { feed, up_to_run }| (feed, up_to_run)).collect())
}

pub fn set(store: &mut Store, purged: &PurgedFeed) -> Result<()> {
    store.delete_where::<PurgedFeed>("feed = $1", &[(&purged.feed).into()])?;
    store.insert_records([purged])
}
