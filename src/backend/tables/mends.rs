//! `keybridge.mends`: the cells that stewards have corrected. The journal tells which of them have lapsed.

use std::collections::{BTreeMap, BTreeSet};

use super::address::{address, key_addresses, split_address, under};
use super::layout::Layout;
use super::{journal, ods};
use crate::db::{Batch, Field, Params, Record, SqlType, Store, literal, record};
use crate::error::Result;
use crate::model::definition::{Definition, Feed};
use crate::model::mend::{Mend, RowMends};
use crate::model::place::SourceRow;
use crate::model::types::FeedName;
use crate::model::typing::{System, Typing};
use crate::model::value::Text;

record! {
    pub struct MendRow in "mends" {
        pub feed: FeedName,
        pub source_key: Text,
        pub column_name: Text,
        pub sent: Text,
        pub mended: Text,
        pub run: i64,
        pub is_withheld: bool,
    }
}

record! {
    pub struct EmptiedCell in "emptied_cells" {
        pub address: Text,
        pub column_name: Text,
        pub run: i64,
    }
}

impl MendRow {
    pub fn new(feed: &Feed, key: &Text, mend: &Mend) -> Self {
        let Mend { column, sent, mended, run, is_withheld } = mend.clone();
        let column_name = feed.columns[column].name.clone();
        Self { feed: feed.name.clone(), source_key: key.clone(), column_name, sent, mended, run, is_withheld }
    }

    pub fn identity(&self) -> (Text, Text, i64) {
        (self.source_key.clone(), self.column_name.clone(), self.run)
    }
}

fn in_feed(feed: &FeedName) -> (String, Params) {
    let mut params = Params::default();
    (under("address", &[feed], &mut params), params)
}

pub fn mended_feeds(store: &mut Store, definition: &Definition) -> Result<BTreeSet<FeedName>> {
    let mut mended = BTreeSet::new();
    for feed in &definition.feeds {
        let (condition, params) = in_feed(&feed.name);
        if store.any(&format!("{} WHERE {condition}", store.name_of::<MendRow>()), &params.0)? {
            mended.insert(feed.name.clone());
        }
    }
    Ok(mended)
}

pub fn of_feed(store: &mut Store, feed: &FeedName) -> Result<Vec<MendRow>> {
    let (condition, params) = in_feed(feed);
    store.records(&format!("WHERE {condition}"), &params.0)
}

/// Those with a mend, lapsed or not.
pub fn keys(store: &mut Store, layout: &Layout, feed: &Feed) -> Result<BTreeSet<Text>> {
    if !layout.mended.contains(&feed.name) {
        return Ok(BTreeSet::new());
    }
    Ok(of_feed(store, &feed.name)?.into_iter().map(|mend| mend.source_key).collect())
}

pub fn of_keys(store: &mut Store, feed: &FeedName, keys: &BTreeSet<Text>) -> Result<Vec<MendRow>> {
    store.find_records(&["address"], &key_addresses(feed, keys))
}

/// Makes `rows` all the mends of these keys.
pub fn replace<'a>(
    store: &mut Store,
    feed: &FeedName,
    keys: &BTreeSet<Text>,
    rows: impl Iterator<Item = &'a MendRow>,
) -> Result<()> {
    store.delete_records::<MendRow>(&["address"], &key_addresses(feed, keys))?;
    let mut table = MendRow::table(store.dialect);
    table.fields.push(Field::new("address", SqlType::Code));
    let mut batch = Batch::default();
    for row in rows {
        row.write_to(&mut batch);
        batch.push(&address(&[feed, &row.source_key]));
    }
    store.insert(&table, &batch)
}

/// The expression for the mended value of a withheld cell. `key` is that for the row's source key.
pub fn withheld_value(layout: &Layout, feed: &Feed, column: &str, key: &str) -> String {
    format!(
        "(SELECT NULLIF(m.mended, '') FROM {} m WHERE m.address = {} || {key} AND m.column_name = {} \
         AND m.is_withheld = 1 ORDER BY m.run DESC LIMIT 1)",
        MendRow::table(layout.dialect).sql,
        literal(&address(&[&feed.name, ""])),
        literal(column)
    )
}

pub fn forget_feed(store: &mut Store, feed: &FeedName) -> Result<()> {
    let (condition, params) = in_feed(feed);
    store.delete_where::<MendRow>(&condition, &params.0)
}

pub fn note_emptied(store: &mut Store, feed: &Feed, run: i64, cells: &BTreeSet<(Text, usize)>) -> Result<()> {
    let row = |(key, column): &(Text, usize)| EmptiedCell {
        address: address(&[&feed.name, key]),
        column_name: feed.columns[*column].name.clone(),
        run,
    };
    store.insert_records(&cells.iter().map(row).collect::<Vec<_>>())
}

/// Returns the keys whose cells the run had emptied.
pub fn forget_run(store: &mut Store, run: i64) -> Result<BTreeSet<Text>> {
    let cells: Vec<EmptiedCell> = store.records("WHERE run = $1", &[run.into()])?;
    store.delete_where::<EmptiedCell>("run = $1", &[run.into()])?;
    Ok(cells.iter().filter_map(|cell| Some(split_address(&cell.address)?.1.into())).collect())
}

/// By source key, for those that have any. A feed without mends costs no query.
pub fn read<'a>(
    store: &mut Store,
    layout: &Layout,
    feed: &Feed,
    keys: impl IntoIterator<Item = &'a Text>,
) -> Result<BTreeMap<Text, RowMends>> {
    let mut found: BTreeMap<Text, RowMends> = BTreeMap::new();
    if !layout.mended.contains(&feed.name) {
        return Ok(found);
    }
    let mut rows = of_keys(store, &feed.name, &keys.into_iter().cloned().collect())?;
    rows.sort_by_key(|row| row.run);
    for MendRow { source_key, column_name, sent, mended, run, is_withheld, .. } in rows {
        let Some(column) = feed.column(&column_name) else { continue };
        found.entry(source_key).or_default().mends.push(Mend { column, sent, mended, run, is_withheld });
    }
    let current = ods::fetch_in(store, layout, feed, &Batch::singles(found.keys()))?;
    let mut earlier = journal::earlier_versions(store, layout, feed, &current, |version| {
        found.get(&version.row.key).is_none_or(|of_key| version.row.run <= of_key.mends[0].run)
    })?;
    for stored in current {
        let Some(of_key) = found.get_mut(&stored.row.key) else { continue };
        let versions = earlier.remove(&stored.row.key).into_iter().flatten().chain([stored]);
        of_key.versions = versions.map(|version| version.row).collect();
    }
    for cell in store.find_records::<EmptiedCell>(&["address"], &key_addresses(&feed.name, found.keys()))? {
        if let Some(of_key) = split_address(&cell.address).and_then(|(_, key)| found.get_mut(key)) {
            of_key.emptied.extend(feed.column(&cell.column_name).map(|column| (column, cell.run)));
        }
    }
    Ok(found)
}

/// The mends of the rows in which the run emptied a cell.
pub fn emptied_by(store: &mut Store, layout: &Layout, feed: &Feed, run: i64) -> Result<BTreeMap<Text, RowMends>> {
    let cells: Vec<EmptiedCell> = store.records("WHERE run = $1", &[run.into()])?;
    let keys: Vec<Text> =
        cells.iter().filter_map(|cell| split_address(&cell.address)).map(|(_, key)| key.into()).collect();
    read(store, layout, feed, &keys)
}

/// What is stored was accepted once, whether by `read.trust_ids` or not.
pub fn typing<'a>(layout: &'a Layout, feed: &'a Feed) -> Typing<'a> {
    Typing::new(layout.definition(), feed, System::New, true)
}

/// Turns rows as the source sent them into the rows that are placed.
pub fn lay_over(store: &mut Store, layout: &Layout, feed: &Feed, rows: &mut [SourceRow]) -> Result<()> {
    let found = read(store, layout, feed, rows.iter().map(|row| &row.key))?;
    if found.is_empty() {
        return Ok(());
    }
    let typing = typing(layout, feed);
    for row in rows {
        if let Some(mends) = found.get(&row.key) {
            mends.lay_over(&typing, row);
        }
    }
    Ok(())
}
