//! A country's legacy rows of one feed: those that were imported into its table, or those of an adopted one.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::address::IdScope;
use super::adoptions::Adoption;
use super::keyed_read::{KeyForm, KeyedRead};
use super::layout::{Layout, SOURCE_KEY, year_expression};
use super::transaction::Tx;
use crate::db::{Batch, Cells, Lookup, Name, SqlType, Store, dialect, quote, record};
use crate::error::Result;
use crate::model::definition::{Column, Feed};
use crate::model::key::key_of;
use crate::model::types::{CountryCode, WarehouseId, Year};
use crate::model::value::{Row, Text, Type};

record! {
    /// An ID as the legacy rows spell it, with a label and its number of rows.
    pub struct CountedId {
        pub id: Text,
        pub year: Text,
        pub label: Text,
        pub row_count: i64,
    }
}

/// For a country whose history is not adopted.
pub fn any_imported(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode) -> Result<bool> {
    tx.store.any(&tx.layout.legacy(feed, country).sql, &[])
}

/// The imported rows with these keys.
pub fn find(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode, keys: &[Text]) -> Result<HashMap<Text, Row>> {
    let mut found = HashMap::default();
    tx.store.lookup(&tx.layout.legacy(feed, country).by(&[SOURCE_KEY]), &Batch::singles(keys), |row| {
        let mut cells = Cells::of(row);
        found.insert(cells.take(SOURCE_KEY)?, cells.values_before(0));
        Ok(())
    })?;
    Ok(found)
}

pub fn replace<'a>(
    tx: &mut Tx<'_>,
    feed: &Feed,
    country: &CountryCode,
    removed: impl Iterator<Item = &'a Row>,
    added: impl Iterator<Item = &'a Row>,
) -> Result<()> {
    let table = tx.layout.legacy(feed, country);
    tx.store.delete(&table, &[SOURCE_KEY], &Batch::singles(removed.map(|row| key_of(row, &feed.key))))?;
    let mut batch = Batch::default();
    for row in added {
        batch.push(&key_of(row, &feed.key));
        batch.extend(row);
    }
    tx.store.insert(&table, &batch)
}

/// Which warehouse keys there are.
pub fn keys(layout: &Layout, feed: &Feed, country: &CountryCode) -> KeyedRead<'static> {
    let key = feed.warehouse_key().into_iter().map(|column| &feed.columns[column]);
    let by: Vec<_> = key.map(|column| (format!("t.{}", quote(&column.name)), layout.stored_type(column))).collect();
    let columns: Vec<_> = by.iter().map(|(column, _)| column.as_str()).collect();
    let statement = format!("SELECT {} FROM {} t", columns.join(", "), layout.legacy_rows(feed, country));
    let lookup = Lookup { indexed: layout.adoption(feed, country).is_none(), ..Lookup::new(statement, by) };
    KeyedRead { lookup, form: KeyForm::AsTheyAre }
}

pub fn has_values(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode, column: &Column) -> Result<bool> {
    let rows = tx.layout.legacy_rows(feed, country);
    tx.store.any(&format!("{rows} t WHERE t.{} IS NOT NULL", quote(&column.name)), &[])
}

/// Each ID of one column. An adopted table's are read as they are written.
pub fn each_id(
    tx: &mut Tx<'_>,
    feed: &Feed,
    country: &CountryCode,
    column: usize,
    each: impl FnMut(CountedId) -> Result<()>,
) -> Result<()> {
    let adoption = tx.layout.adoption(feed, country).filter(|adoption| adoption.in_reach);
    let text = |column: usize| match adoption {
        Some(adoption) => adoption.text(&feed.columns[column]),
        None => format!("CAST({} AS text)", quote(&feed.columns[column].name)),
    };
    let from = match adoption {
        Some(adoption) => format!("{} theirs", tx.layout.dialect.table(&adoption.table)),
        None => tx.layout.legacy(feed, country).sql,
    };
    let year = feed.columns[column].id.and_then(|id| id.year);
    let year = year.map_or("CAST(NULL AS text)".into(), |year| format!("ltrim({}, '0')", text(year)));
    let label = feed.label_of(column).map_or("''".into(), |label| format!("MAX({})", text(label)));
    let id = text(column);
    let statement = format!("SELECT {id}, {year}, {label}, COUNT(*) FROM {from} WHERE {id} IS NOT NULL GROUP BY 1, 2");
    tx.store.each_as(&statement, &[], each)
}

/// Those of these IDs that stand in the column, however they are padded or cased, each with its year.
pub fn find_ids<'a>(
    tx: &mut Tx<'_>,
    feed: &Feed,
    scope: IdScope<'_>,
    column: usize,
    ids: impl Iterator<Item = &'a WarehouseId>,
) -> Result<BTreeSet<(WarehouseId, Option<Year>)>> {
    let cell = format!("t.{}", quote(&feed.columns[column].name));
    let year = year_expression(feed, column, "t.");
    let statement = format!("SELECT {cell}, {year} FROM {} t", tx.layout.legacy_rows(feed, scope.country));
    let by = match tx.layout.stored_type(&feed.columns[column]) {
        kind if kind.is_integer() => (cell, kind),
        _ => {
            let trimmed = dialect::trimmed(&format!("CAST({cell} AS text)"));
            let bare = if scope.domain.keep_zeros { trimmed } else { dialect::without_zeros(&trimmed) };
            (tx.layout.dialect.lower(&format!("({bare})")), SqlType::Text)
        }
    };
    let keys: BTreeSet<String> = ids.map(|id| id.to_lowercase()).collect();
    let lookup = Lookup { indexed: false, ..Lookup::new(statement, vec![by]) };
    let found: Vec<(Text, Text)> = tx.store.find_as(&lookup, &Batch::singles(&keys))?;
    Ok(found.iter().map(|(id, year)| (scope.domain.old_id(id), Year::in_cell(year))).collect())
}

/// Whether converting their text column to ours would change any value.
pub fn conversion_changes(tx: &mut Tx<'_>, table: &Name, ours: &Column, theirs: &str) -> Result<bool> {
    let bare = format!("CAST(theirs.{} AS text)", quote(theirs));
    let converted = Adoption::converting(table, ours, theirs).expression(&tx.layout, ours);
    let differing = format!("{bare} <> COALESCE(CAST({converted} AS text), 'x' || {bare})");
    tx.store.any(&format!("{} theirs WHERE {differing}", tx.layout.dialect.table(table)), &[])
}

pub fn each_distinct_text(
    store: &mut Store,
    adoption: &Adoption,
    column: &Column,
    each: impl FnMut(Text) -> Result<()>,
) -> Result<()> {
    let table = store.dialect.table(&adoption.table);
    store.each_as(&format!("SELECT DISTINCT {} FROM {table} theirs", adoption.text(column)), &[], each)
}

/// A key that several rows have. Rows without any key join nothing, and do not count.
pub fn repeated_key(tx: &mut Tx<'_>, feed: &Feed, adoption: &Adoption) -> Result<Option<Row>> {
    let mut parts = Vec::new();
    for column in feed.key.iter().map(|&column| &feed.columns[column]) {
        let domain = tx.layout.definition().domain_of(column);
        let is_number = domain.map_or(column.kind == Type::Integer, |domain| !domain.keep_zeros);
        let text = adoption.text(column);
        parts.push(if is_number { dialect::without_zeros(&text) } else { text });
    }
    let (key, table) = (parts.join(", "), tx.layout.dialect.table(&adoption.table));
    let repeats = format!("SELECT {key} FROM {table} theirs GROUP BY {key} HAVING COUNT(*) > 1 LIMIT 2");
    Ok(tx.store.rows(&repeats, &[])?.into_iter().find(|key| key.iter().any(|part| !part.is_empty())))
}
