//! `keybridge.slices`: each slice that a run has loaded, with its file's time of change.

use foldhash::HashMap;

use super::address::{address, key_addresses, split_address, under};
use crate::db::{Batch, Params, Store, record};
use crate::error::Result;
use crate::model::types::FeedName;
use crate::model::value::Text;

record! {
    pub struct LoadedSlice in "slices" {
        /// The feed and the slice.
        pub address: Text,
        pub run: i64,
        pub file: Text,
        pub modified: Text,
    }
}

impl LoadedSlice {
    pub fn new(feed: &FeedName, slice: &str, run: i64, file: Text, modified: Text) -> Self {
        Self { address: address(&[feed, slice]), run, file, modified }
    }

    pub fn slice(&self) -> Text {
        split_address(&self.address).map_or("", |(_, slice)| slice).into()
    }
}

pub fn of_run(store: &mut Store, run: i64) -> Result<Vec<LoadedSlice>> {
    store.records("WHERE run = $1", &[run.into()])
}

/// The loads of files whose paths end like this, oldest first. A few others may be among them.
pub fn of_files_like(store: &mut Store, feed: &FeedName, ending: &str) -> Result<Vec<LoadedSlice>> {
    let mut params = Params::default();
    let of_feed = under("address", &[feed], &mut params);
    // Only PostgreSQL takes a backslash for an escape.
    let pattern = params.bind(Text::from(format!("%{}", ending.replace('\\', "_"))));
    store.records(&format!("WHERE {of_feed} AND file LIKE {pattern} ORDER BY run"), &params.0)
}

/// By slice, the last load of each of these that has had one.
pub fn latest<'a>(
    store: &mut Store,
    feed: &FeedName,
    slices: impl Iterator<Item = &'a Text>,
) -> Result<HashMap<Text, LoadedSlice>> {
    let mut loads: Vec<LoadedSlice> = store.find_records(&["address"], &key_addresses(feed, slices))?;
    loads.sort_by_key(|load| load.run);
    let by_slice = |load: LoadedSlice| Some((split_address(&load.address)?.1.into(), load));
    Ok(loads.into_iter().filter_map(by_slice).collect())
}

/// Whether some slice still holds this run's rows.
pub fn has_any_of(store: &mut Store, run: i64) -> Result<bool> {
    let table = store.name_of::<LoadedSlice>();
    let later = format!("SELECT 1 FROM {table} l WHERE l.address = s.address AND l.run > s.run");
    store.any(&format!("{table} s WHERE s.run = $1 AND NOT EXISTS ({later})"), &[run.into()])
}

/// The run that replaced the last of this run's slices. None while one of them stands, and if it had none.
pub fn replaced_by(store: &mut Store, run: i64) -> Result<Option<i64>> {
    let own = of_run(store, run)?;
    let loads: Vec<LoadedSlice> =
        store.find_records(&["address"], &Batch::singles(own.iter().map(|own| &own.address)))?;
    let mut next_loads: HashMap<&Text, i64> = HashMap::default();
    for load in loads.iter().filter(|load| load.run > run) {
        let next = next_loads.entry(&load.address).or_insert(load.run);
        *next = load.run.min(*next);
    }
    Ok(next_loads.values().max().copied().filter(|_| next_loads.len() == own.len()))
}

pub fn forget_run(store: &mut Store, run: i64) -> Result<()> {
    store.delete_where::<LoadedSlice>("run = $1", &[run.into()])
}

pub fn last_run_of(store: &mut Store, feed: &FeedName, slice: &str) -> Result<Option<i64>> {
    let table = store.name_of::<LoadedSlice>();
    let statement = format!("SELECT run FROM {table} WHERE address = $1 ORDER BY run DESC LIMIT 1");
    store.first(&statement, &[address(&[feed, slice]).into()])
}
