//! `keybridge.decisions`: what stewards have decided for held rows.

use std::collections::BTreeSet;

use super::address::{address, key_addresses};
use super::keyed_read::{KeyForm, KeyedRead};
use crate::db::{Batch, Column, Dialect, Field, Record, SqlType, Store, record};
use crate::error::Result;
use crate::model::release::Decision;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::Text;

record! {
    pub struct DecisionRow in "decisions" {
        pub feed: FeedName,
        pub source_key: Text,
        pub country: Option<CountryCode>,
        pub decision: Decision,
        /// The run that wrote the version which it binds to.
        pub run: RunAsText,
    }
}

record! {
    pub struct DecisionOfKey in "decisions" {
        pub source_key: Text,
        pub country: Option<CountryCode>,
        pub run: RunAsText,
        pub decision: Decision,
    }
}

/// A run's number in a text column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunAsText(pub i64);

impl Column for RunAsText {
    fn to_cell(&self) -> Text {
        self.0.to_cell()
    }

    fn from_cell(cell: Text) -> Result<Self, Text> {
        i64::from_cell(cell).map(Self)
    }
}

pub fn of_keys(store: &mut Store, feed: &FeedName, keys: &BTreeSet<Text>) -> Result<Vec<DecisionRow>> {
    store.find_records(&["address"], &key_addresses(feed, keys))
}

pub fn by_key(dialect: Dialect, feed: &FeedName) -> KeyedRead<'_> {
    KeyedRead::of::<DecisionOfKey>(dialect, "address", KeyForm::SourceKeysOf(feed))
}

/// Removes the decisions in the places of `outdated`, and stores `rows`.
pub fn replace<'a>(
    store: &mut Store,
    outdated: impl Iterator<Item = &'a DecisionRow>,
    rows: impl Iterator<Item = &'a DecisionRow>,
) -> Result<()> {
    let address_of = |row: &DecisionRow| address(&[&row.feed, &row.source_key]);
    let places = Batch::of(outdated.map(|row| [address_of(row), row.country.to_cell()]));
    store.delete_records::<DecisionRow>(&["address", "country"], &places)?;
    let mut table = DecisionRow::table(store.dialect);
    table.fields.push(Field::new("address", SqlType::Code));
    let mut batch = Batch::default();
    for row in rows {
        row.write_to(&mut batch);
        batch.push(&address_of(row));
    }
    store.insert(&table, &batch)
}
