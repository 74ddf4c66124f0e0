//! `keybridge.adoptions`: users' tables that serve as a country's legacy rows where they stand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::address::address;
use super::adopted_names::Astray;
use crate::db::{Batch, Field, Json, Name, Record, SqlType, Store, ToRow, record};
use crate::error::Result;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::Text;

record! {
    pub struct AdoptionRow in "adoptions" {
        pub feed: FeedName,
        pub country: CountryCode,
        /// The table's schema and name.
        pub adopted: Json<(Text, Text)>,
        pub columns: Json<BTreeMap<Text, TheirColumn>>,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adoption {
    pub table: Name,
    /// By our column's name. A column that the table lacks is NULL.
    pub columns: BTreeMap<Text, TheirColumn>,
    /// This login may read the table itself, and its name still leads to it. Others, such as a loader, read it through
    /// our `_legacy` view.
    pub in_reach: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TheirColumn {
    pub name: Text,
    /// Its values are already as we store them, so it is read bare and its index serves the views.
    pub as_stored: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spelling: Option<Spelling>,
    /// On SQLite its type does not make it text, but its values are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub holds_text: bool,
}

/// How their column writes what we store in another way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spelling {
    /// Numbers, padded to this width.
    Zeros(usize),
    /// Dates as `20190501`.
    Digits {
        zeros_for_none: bool,
    },
    Flag {
        yes: Text,
        no: Text,
    },
    /// `D` for `DE`.
    SapLanguage,
    LowerCase,
}

impl TheirColumn {
    pub fn new(name: &str, as_stored: bool) -> Self {
        Self { name: name.into(), as_stored, spelling: None, holds_text: false }
    }
}

impl Adoption {
    /// Whether both take the same legacy rows from a table. Spellings only concern how loaded rows are shown.
    pub fn reads_like(&self, other: &Self) -> bool {
        let read = |adoption: &Self| -> Vec<_> {
            adoption
                .columns
                .iter()
                .map(|(ours, theirs)| (ours.clone(), theirs.name.clone(), theirs.as_stored))
                .collect()
        };
        read(self) == read(other)
    }
}

impl AdoptionRow {
    pub fn new(feed: &FeedName, country: &CountryCode, adoption: &Adoption) -> Self {
        let adopted = Json((adoption.table.schema.clone(), adoption.table.name.clone()));
        Self { feed: feed.clone(), country: country.clone(), adopted, columns: Json(adoption.columns.clone()) }
    }

    pub fn adoption(&self) -> Adoption {
        let Json((schema, name)) = self.adopted.clone();
        Adoption { table: Name { schema, name }, columns: self.columns.0.clone(), in_reach: true }
    }
}

pub fn all(store: &mut Store) -> Result<BTreeMap<(FeedName, CountryCode), Adoption>> {
    let mut all = BTreeMap::new();
    for row in store.records::<AdoptionRow>("", &[])? {
        let mut adoption = row.adoption();
        adoption.in_reach = store.may_read(None, &adoption.table)? && Astray::of(store, &adoption.table)?.is_none();
        all.insert((row.feed, row.country), adoption);
    }
    Ok(all)
}

pub fn set(store: &mut Store, feed: &FeedName, country: &CountryCode, row: Option<&AdoptionRow>) -> Result<()> {
    let identity = address(&[feed, country]);
    store.delete_where::<AdoptionRow>("identity = $1", &[(&identity).into()])?;
    let Some(row) = row else { return Ok(()) };
    let mut table = AdoptionRow::table(store.dialect);
    table.fields.push(Field::new("identity", SqlType::Code));
    store.insert(&table, &Batch::of([[row.to_row(), vec![identity]].concat()]))
}
