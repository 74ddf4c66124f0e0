//! A country's loaded and past tables: what placing has made of the source rows, under warehouse IDs.

use std::collections::BTreeSet;

use super::codes;
use super::holds::StoredHold;
use super::keyed_read::{KeyForm, KeyedRead};
use super::layout::{Layout, SOURCE_KEY, id_probe, year_expression};
use super::transaction::Tx;
use crate::db::{Batch, Cells, FromRow, Lookup, Record, Table, quote, record};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::place::PastRow;
use crate::model::types::{CountryCode, NewId, Year};
use crate::model::value::{Row, Text, flag_text, integer_text};

/// A row of a table that placing fills. All rows of one source key are read and replaced together.
pub trait PlacedRow: FromRow + PartialEq {
    fn source_key(&self) -> &Text;
    fn push_to(&self, batch: &mut Batch);
}

/// A row of [`Layout::loaded`].
#[derive(Clone, Debug, PartialEq)]
pub struct LoadedRow {
    pub source_key: Text,
    /// As in [`Placed::values`].
    pub values: Row,
    pub deleted: bool,
    pub valid_from: Text,
    pub replaced_on: Text,
    pub run: i64,
}

/// A row of [`Layout::past`].
#[derive(Clone, Debug, PartialEq)]
pub struct PastVersion {
    pub source_key: Text,
    pub version: PastRow,
}

impl FromRow for LoadedRow {
    fn from_cells(cells: &mut Cells<'_>) -> Result<Self> {
        Ok(Self {
            source_key: cells.take(SOURCE_KEY)?,
            values: cells.values_before(Layout::LOADED_ENDING.len()),
            deleted: cells.take("_deleted_fg in a country's table")?,
            valid_from: cells.take("_valid_from")?,
            replaced_on: cells.take("_replaced_on")?,
            run: cells.take("_run in a country's table")?,
        })
    }
}

impl PlacedRow for LoadedRow {
    fn source_key(&self) -> &Text {
        &self.source_key
    }

    fn push_to(&self, batch: &mut Batch) {
        batch.push(&self.source_key);
        batch.extend(&self.values);
        for cell in [&flag_text(self.deleted), &self.valid_from, &self.replaced_on, &integer_text(self.run)] {
            batch.push(cell);
        }
    }
}

impl FromRow for PastVersion {
    fn from_cells(cells: &mut Cells<'_>) -> Result<Self> {
        let source_key = cells.take(SOURCE_KEY)?;
        let version = PastRow {
            values: cells.values_before(Layout::PAST_ENDING.len()),
            deleted: cells.take("_deleted_fg in a country's past")?,
            valid_from: cells.take("_valid_from")?,
            valid_to: cells.take("_valid_to")?,
        };
        Ok(Self { source_key, version })
    }
}

impl PlacedRow for PastVersion {
    fn source_key(&self) -> &Text {
        &self.source_key
    }

    fn push_to(&self, batch: &mut Batch) {
        let PastRow { values, deleted, valid_from, valid_to } = &self.version;
        batch.push(&self.source_key);
        batch.extend(values);
        for cell in [&flag_text(*deleted), valid_from, valid_to] {
            batch.push(cell);
        }
    }
}

impl PlacedRow for StoredHold {
    fn source_key(&self) -> &Text {
        &self.source_key
    }

    fn push_to(&self, batch: &mut Batch) {
        self.write_to(batch);
    }
}

pub fn find(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode, keys: &BTreeSet<Text>) -> Result<Vec<LoadedRow>> {
    tx.store.find_as(&tx.layout.loaded(feed, country).by(&[SOURCE_KEY]), &Batch::singles(keys))
}

/// Those of these countries in which a source key is placed, each with whether it is flagged deleted there.
pub fn countries_with(
    tx: &mut Tx<'_>,
    feed: &Feed,
    key: &Text,
    among: &[CountryCode],
) -> Result<Vec<(CountryCode, bool)>> {
    let mut found = Vec::new();
    // SQLite joins at most 500 selects.
    for countries in among.chunks(100) {
        let select = |(position, country)| {
            let table = tx.layout.loaded(feed, country).sql;
            format!("SELECT {position}, _deleted_fg FROM {table} WHERE {SOURCE_KEY} = $1")
        };
        let statement = countries.iter().enumerate().map(select).collect::<Vec<_>>().join(" UNION ALL ");
        let rows: Vec<(usize, bool)> = tx.store.select(&statement, &[key.into()])?;
        found.extend(rows.into_iter().map(|(position, deleted)| (countries[position].clone(), deleted)));
    }
    Ok(found)
}

record! {
    pub struct Presence {
        pub source_key: Text,
        /// Empty unless it has taken a legacy row's place.
        pub replaced_on: Text,
    }
}

/// Which source keys are placed.
pub fn presence(layout: &Layout, feed: &Feed, country: &CountryCode) -> KeyedRead<'static> {
    let narrow = layout.loaded(feed, country).only(&[SOURCE_KEY, "_replaced_on"]);
    KeyedRead { lookup: narrow.by(&[SOURCE_KEY]), form: KeyForm::AsTheyAre }
}

record! {
    pub struct PlacedId {
        pub new_id: NewId,
        pub stored_as: Text,
        pub year: Option<Year>,
    }
}

/// What these new IDs in one column are stored as in a country.
pub fn placed_ids(
    tx: &mut Tx<'_>,
    feed: &Feed,
    column: usize,
    country: &CountryCode,
    ids: &BTreeSet<NewId>,
) -> Result<Vec<PlacedId>> {
    if feed.columns[column].is_coded() {
        return placed_by_code(tx, feed, column, country, ids);
    }
    let (probe, kind) = id_probe(feed, column);
    let statement = format!(
        "SELECT DISTINCT o.{probe}, l.{}, {} FROM {} o JOIN {} l ON l.{SOURCE_KEY} = o.{SOURCE_KEY}",
        quote(&feed.columns[column].name),
        year_expression(feed, column, "o."),
        tx.layout.source_rows(feed),
        tx.layout.loaded(feed, country).sql
    );
    let indexed = !tx.layout.is_purged(feed);
    tx.store.find_as(
        &Lookup { indexed, ..Lookup::new(statement, vec![(format!("o.{probe}"), kind)]) },
        &Batch::singles(ids),
    )
}

fn placed_by_code(
    tx: &mut Tx<'_>,
    feed: &Feed,
    column: usize,
    country: &CountryCode,
    ids: &BTreeSet<NewId>,
) -> Result<Vec<PlacedId>> {
    let (layout, declared) = (tx.layout.clone(), &feed.columns[column]);
    let Some(domain) = layout.definition().domain_of(declared) else { return Ok(Vec::new()) };
    let codes = codes::leading_to(tx.store, &domain.name, ids)?;
    let (stored, source) = (quote(&declared.name), quote(&format!("{}_source", declared.name)));
    let all = format!("SELECT DISTINCT l.{source}, l.{stored}, '' FROM {} l", layout.loaded(feed, country).sql);
    let spellings = codes::spellings(codes.iter().map(|found| &found.code)).filter(|_| !layout.is_purged(feed));
    let mut placed: Vec<PlacedId> = match spellings {
        Some(spellings) => {
            let (probe, kind) = id_probe(feed, column);
            let statement = format!("{all} JOIN {} o ON l.{SOURCE_KEY} = o.{SOURCE_KEY}", layout.ods_rows(feed));
            tx.store.find_as(&Lookup::new(statement, vec![(format!("o.{probe}"), kind)]), &spellings)?
        }
        None => tx.store.select(&all, &[])?,
    };
    placed.retain(|placed| ids.contains(&placed.new_id));
    Ok(placed)
}

fn strays(layout: &Layout, feed: &Feed, table: &Table) -> String {
    let ods = layout.current(feed).sql;
    format!("FROM {} AS t WHERE NOT EXISTS (SELECT 1 FROM {ods} o WHERE o.{SOURCE_KEY} = t.{SOURCE_KEY})", table.sql)
}

pub fn count(tx: &mut Tx<'_>, table: &Table) -> Result<u64> {
    tx.store.one(&format!("SELECT COUNT(*) FROM {}", table.sql), &[])
}

/// The rows of a computed table that no source row accounts for.
pub fn count_strays(tx: &mut Tx<'_>, feed: &Feed, table: &Table) -> Result<u64> {
    tx.store.one(&format!("SELECT COUNT(*) {}", strays(&tx.layout, feed, table)), &[])
}

pub fn delete_strays(tx: &mut Tx<'_>, feed: &Feed, table: &Table) -> Result<()> {
    tx.store.execute(&format!("DELETE {}", strays(&tx.layout, feed, table)), &[])
}
