//! `keybridge.waits`: rows of feeds with manual release that were held, and are not released yet.

use std::collections::BTreeSet;

use super::address::{address, key_addresses, under};
use super::keyed_read::{KeyForm, KeyedRead};
use crate::db::{Dialect, Params, Store, record};
use crate::error::Result;
use crate::model::types::FeedName;
use crate::model::value::Text;

record! {
    pub struct Wait in "waits" {
        pub source_key: Text,
        pub feed: FeedName,
        pub address: Text,
    }
}

impl Wait {
    pub fn new(feed: &FeedName, source_key: &Text) -> Self {
        Self { source_key: source_key.clone(), feed: feed.clone(), address: address(&[feed, source_key]) }
    }
}

pub fn waiting(store: &mut Store, feed: &FeedName, keys: &BTreeSet<Text>) -> Result<BTreeSet<Text>> {
    let waits: Vec<Wait> = store.find_records(&["address"], &key_addresses(feed, keys))?;
    Ok(waits.into_iter().map(|wait| wait.source_key).collect())
}

pub fn by_key(dialect: Dialect, feed: &FeedName) -> KeyedRead<'_> {
    KeyedRead::of::<Wait>(dialect, "address", KeyForm::SourceKeysOf(feed))
}

/// Of these keys, only `waiting` wait from now on.
pub fn replace(store: &mut Store, feed: &FeedName, keys: &BTreeSet<Text>, waiting: &BTreeSet<Text>) -> Result<()> {
    store.delete_records::<Wait>(&["address"], &key_addresses(feed, keys))?;
    store.insert_records(&waiting.iter().map(|key| Wait::new(feed, key)).collect::<Vec<_>>())
}

pub fn clear(store: &mut Store, feed: &FeedName) -> Result<()> {
    let mut params = Params::default();
    store.delete_where::<Wait>(&under("address", &[feed], &mut params), &params.0)
}
