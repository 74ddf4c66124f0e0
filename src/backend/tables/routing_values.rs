//! `keybridge.routing_values`: how each feed has spelt the values that pick a country.
//!
//! Only [`Feed::routing_value`] says that `0010` or `10 ` means plant 10. Its answers are stored here, so that a changed
//! rule or country finds its rows by the spellings themselves, and SQL never trims or folds a value.

use std::collections::BTreeSet;

use super::address::{address, under};
use super::ods;
use super::transaction::Tx;
use crate::db::{Batch, Params, Store, record};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::value::Text;

record! {
    pub struct RoutingValue in "routing_values" {
        /// The feed and the value.
        pub address: Text,
        pub spelling: Text,
    }
}

fn find(store: &mut Store, addresses: &BTreeSet<Text>) -> Result<Vec<RoutingValue>> {
    store.find_records(&["address"], &Batch::singles(addresses))
}

/// Stores those of these spellings that are new.
pub fn note(store: &mut Store, feed: &Feed, mut spellings: BTreeSet<Text>) -> Result<()> {
    let address_of = |spelling: &Text| address(&[&feed.name, &feed.routing_value(spelling)]);
    spellings.remove("");
    for known in find(store, &spellings.iter().map(address_of).collect())? {
        spellings.remove(&known.spelling);
    }
    let new: Vec<_> =
        spellings.into_iter().map(|spelling| RoutingValue { address: address_of(&spelling), spelling }).collect();
    store.insert_records(&new)
}

pub fn spellings_of<'a>(
    store: &mut Store,
    feed: &Feed,
    values: impl IntoIterator<Item = &'a Text>,
) -> Result<BTreeSet<Text>> {
    let addresses = values.into_iter().map(|value| address(&[&feed.name, value])).collect();
    Ok(find(store, &addresses)?.into_iter().map(|found| found.spelling).collect())
}

/// Reads the feed's spellings afresh from the ODS.
pub fn refill(tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
    let mut params = Params::default();
    tx.store.delete_where::<RoutingValue>(&under("address", &[&feed.name], &mut params), &params.0)?;
    let Some(column) = feed.routing_column() else { return Ok(()) };
    let mut spellings = BTreeSet::new();
    ods::each_distinct(tx, feed, column, |spelling| {
        spellings.insert(spelling);
        Ok(())
    })?;
    note(tx.store, feed, spellings)
}
