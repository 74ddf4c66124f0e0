//! `keybridge.erasures`: the cells that later loads and imports keep blank. Also the searches that `erase` needs.

use std::collections::BTreeSet;

use super::journal::read_version;
use super::layout::SOURCE_KEY;
use super::ods;
use super::transaction::Tx;
use crate::db::{Batch, Dialect, Json, Lookup, Store, record};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::diff::Stored;
use crate::model::erasure::{ErasedCells, Remainder};
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::Text;

record! {
    pub struct Erasure in "erasures" {
        pub feed: FeedName,
        /// For a legacy row.
        pub country: Option<CountryCode>,
        /// Its key. For a row without one, the table has the hash of what is left of it.
        pub record: Text,
        /// For a row without a key, the table also has those that it is known by, each after [`KNOWN_BY`].
        pub columns: Json<Vec<Text>>,
    }
}

const IDENTITY: [&str; 3] = ["feed", "country", "record"];

/// No column's name starts with it.
const KNOWN_BY: char = '=';

impl Erasure {
    pub fn of_remainder(feed: &Feed, remainder: &Remainder, hash: Text) -> Self {
        let erased = feed.names(&remainder.erased).into_iter().map(Text::from);
        let known_by = feed.names(&remainder.known_by).into_iter().map(|name| format!("{KNOWN_BY}{name}").into());
        Self { feed: feed.name.clone(), country: None, record: hash, columns: Json(erased.chain(known_by).collect()) }
    }

    fn identity(&self) -> Batch {
        let country = self.country.as_ref().map(CountryCode::text).unwrap_or_default();
        Batch::of([[self.feed.text(), country, self.record.clone()]])
    }
}

/// Removes what is stored for the same record, and returns its columns.
pub fn take(store: &mut Store, erasure: &Erasure) -> Result<Vec<Text>> {
    let stored: Vec<Erasure> = store.find_records(&IDENTITY, &erasure.identity())?;
    store.delete_records::<Erasure>(&IDENTITY, &erasure.identity())?;
    Ok(stored.into_iter().flat_map(|stored| stored.columns.0).collect())
}

/// Columns that were erased before stay so.
pub fn add(store: &mut Store, erasure: &Erasure) -> Result<()> {
    let columns: BTreeSet<Text> = take(store, erasure)?.into_iter().chain(erasure.columns.0.clone()).collect();
    store.insert_records([&Erasure { columns: Json(columns.into_iter().collect()), ..erasure.clone() }])
}

pub fn cells(store: &mut Store, feed: &Feed, country: Option<&CountryCode>) -> Result<ErasedCells> {
    let mut cells = ErasedCells::default();
    let params = [(&feed.name).into(), country.map_or("", |code| code).into()];
    store.each_record("WHERE feed = $1 AND country = $2", &params, |erasure: Erasure| {
        let names = &erasure.columns.0;
        let known_by: Vec<Text> = names.iter().filter_map(|name| name.strip_prefix(KNOWN_BY)).map(Text::from).collect();
        cells.add(feed, erasure.record, names, &known_by);
        Ok(())
    })?;
    Ok(cells)
}

/// The keys of the rows that have these values: of a country's imported history, or else of any version in the ODS.
pub fn keys_with(
    tx: &mut Tx<'_>,
    feed: &Feed,
    country: Option<&CountryCode>,
    columns: &[usize],
    values: &[Text],
) -> Result<BTreeSet<Text>> {
    let table = country.map_or_else(|| tx.layout.journal(feed), |country| tx.layout.legacy(feed, country));
    let parts = if country.is_some() { vec![table.sql.clone()] } else { ods::all_versions(&tx.layout, feed) };
    let mut keys = BTreeSet::new();
    for part in parts {
        let lookup = Lookup::new(format!("SELECT {SOURCE_KEY} FROM {part} t"), table.probes(&feed.names(columns)));
        keys.extend(tx.store.find_as::<Text>(&Lookup { indexed: false, ..lookup }, &Batch::of([values]))?);
    }
    Ok(keys)
}

/// By a scan, so that a gap in a key's chain of versions hides none.
pub fn every_version(tx: &mut Tx<'_>, feed: &Feed, keys: &Batch) -> Result<Vec<Stored>> {
    let lookup = Lookup { indexed: false, ..Lookup::by_code(tx.layout.journal(feed).select(), SOURCE_KEY) };
    tx.store.find(&lookup, keys)?.iter_mut().map(|row| read_version(feed, row)).collect()
}

/// Outside a transaction: rewrites a SQLite file without its free space, and empties its log. Returns false if a reader
/// keeps the old pages in use.
pub fn wipe_free_space(store: &mut Store) -> Result<bool> {
    if store.dialect != Dialect::Sqlite {
        return Ok(true);
    }
    store.script("VACUUM")?;
    Ok(store.value("PRAGMA wal_checkpoint(TRUNCATE)", &[])? == "0")
}
