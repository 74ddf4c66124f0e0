//! Finds the records that an erasure is about. Its entries name keys and columns, and never a value.

use std::collections::BTreeSet;

use crate::backend::change::entry::{Entry, OwnTarget};
use crate::backend::change::outcome::Plan;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::erasures::Erasure;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{country_rows, erasures, historic_ids, mappings, ods, rejects};
use crate::db::{Batch, Json};
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Kind};
use crate::model::erasure::{erasable, known_column};
use crate::model::key::key_of_parts;
use crate::model::mapping::Role;
use crate::model::types::{CountryCode, FeedName};
use crate::model::typing::System;
use crate::model::value::{Row, Text, Type};
use crate::model::words::counted;
use crate::model::{country, language};
use crate::read::typed_value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EraseRequest {
    pub feed: FeedName,
    /// With a country, the records are those of its history.
    pub country: Option<String>,
    pub records: ErasedRecords,
    pub columns: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErasedRecords {
    /// The parts of one key, as typed.
    Key(Vec<String>),
    /// Columns, each with the value that it must have.
    Matching(Vec<(String, String)>),
}

pub fn plan_erasure(tx: &mut Tx<'_>, request: &EraseRequest, plan: &mut Plan) -> Result<()> {
    let layout = tx.layout.clone();
    let feed = layout.feed(&request.feed)?;
    erasable(layout.definition(), feed, &request.columns)?;
    let known = |typed: &String| country::known(typed, &tx.stewards.countries).map(|country| country.code.clone());
    let country = request.country.as_ref().map(known).transpose()?;
    let keys = match &request.records {
        ErasedRecords::Key(parts) => by_key(tx, feed, country.as_ref(), parts)?,
        ErasedRecords::Matching(tests) => {
            let columns = tests.iter().map(|(name, _)| known_column(feed, name)).collect::<Result<Vec<_>>>()?;
            let values = canonical(tx, feed, country.as_ref(), &columns, tests.iter().map(|(_, value)| value))?;
            matching(tx, feed, country.as_ref(), &columns, &values)?
        }
    };
    if keys.is_empty() {
        let hint = match country.as_ref().and_then(|country| layout.adoption(feed, country)) {
            Some(adoption) => {
                format!("{} is adopted and only read: erase it there", layout.dialect.plain(&adoption.table))
            }
            None => "`keybridge explain ID` finds it; one that only history has needs --country and --old".into(),
        };
        return Err(Error::refused(format!("keybridge stores no such record of {}", feed.name)).hint(hint));
    }
    let mut records: BTreeSet<_> = keys.iter().map(|key| (country.clone(), key.clone())).collect();
    if country.is_none() && !feed.key.is_empty() {
        records.extend(in_history(tx, feed, &keys)?);
    }
    plan.outcome.summary =
        format!("erase {} from {} of {}", request.columns.join(", "), counted(keys.len() as u64, "record"), feed.name);
    records.into_iter().try_for_each(|(country, record)| {
        let erasure = Erasure { feed: feed.name.clone(), country, record, columns: Json(request.columns.clone()) };
        plan.entries.push_own(OwnTarget::Erasures, &Entry::new(None, Some(erasure)))
    })
}

/// Typed values as these columns store them. An error does not repeat the value.
fn canonical<'a>(
    tx: &Tx<'_>,
    feed: &Feed,
    country: Option<&CountryCode>,
    columns: &[usize],
    typed: impl Iterator<Item = &'a String>,
) -> Result<Row> {
    let system = if country.is_some() { System::Legacy } else { System::New };
    let read = |(&index, typed): (&usize, &String)| {
        let column = &feed.columns[index];
        let value = match (tx.layout.definition().domain_of(column), system) {
            _ if typed.contains('\0') => None,
            (Some(domain), System::Legacy) => {
                Some(domain.old_id(typed)).filter(|id| domain.fits(id)).map(|id| domain.stored(id))
            }
            (Some(domain), System::New) if !column.is_coded() => Some(domain.new_id(typed).text()),
            _ if feed.language() == Some(index) => language::canonical(typed),
            _ if column.kind == Type::Text => Some(typed.into()),
            _ => typed_value(typed, column.kind).ok(),
        };
        value.ok_or_else(|| {
            Error::usage(format!("{}.{} cannot hold that value", feed.name, column.name))
                .hint("write it as the views show it")
        })
    };
    columns.iter().zip(typed).map(read).collect()
}

fn matching(
    tx: &mut Tx<'_>,
    feed: &Feed,
    country: Option<&CountryCode>,
    columns: &[usize],
    values: &[Text],
) -> Result<BTreeSet<Text>> {
    // A script's unset variable must not select every row that has no name.
    if values.iter().all(Text::is_empty) {
        return Err(Error::usage("an empty value names no record").hint("give its key, or a value that it has"));
    }
    if country.is_some_and(|country| tx.layout.adoption(feed, country).is_some()) {
        return Ok(BTreeSet::new());
    }
    erasures::keys_with(tx, feed, country, columns, values)
}

fn by_key(tx: &mut Tx<'_>, feed: &Feed, country: Option<&CountryCode>, parts: &[String]) -> Result<BTreeSet<Text>> {
    if feed.key.is_empty() {
        return Err(Error::usage(format!("{} has no key", feed.name)).hint("select its rows with --where NAME=VALUE"));
    }
    // A text's key without its language stands for all its languages.
    let columns = if parts.len() == feed.key.len() { feed.key.clone() } else { feed.warehouse_key() };
    if parts.len() != columns.len() {
        return Err(Error::usage(format!("the key of {} is {}", feed.name, feed.names(&feed.key).join(", ")))
            .hint("give one value for each, in that order"));
    }
    let values = canonical(tx, feed, country, &columns, parts.iter())?;
    let mut keys = matching(tx, feed, country, &columns, &values)?;
    let key = key_of_parts(&values);
    // Its values may stand in a reject alone, or as a label in a list of IDs.
    let is_known = match (country, tx.layout.clone().definition().domain_of(&feed.columns[columns[0]])) {
        (None, _) => rejects::any_of_key(tx.store, &feed.name, &key)?,
        (Some(country), Some(domain)) if feed.key.len() == 1 => {
            let found = historic_ids::of_ids(tx.store, IdScope { domain, country }, [&domain.old_id(&key)])?;
            found.iter().any(|id| id.origin.is_empty())
        }
        _ => false,
    };
    keys.extend(is_known.then_some(key));
    Ok(keys)
}

/// The legacy keys that are the same records: by their main and alias mappings, or by IDs that were never renumbered.
fn in_history(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<Vec<(Option<CountryCode>, Text)>> {
    let layout = tx.layout.clone();
    let rows = ods::fetch(tx, feed, &Batch::singles(keys))?;
    let mut found = Vec::new();
    for country in &layout.countries {
        let placed: BTreeSet<Text> =
            country_rows::find(tx, feed, country, keys)?.into_iter().map(|row| row.source_key).collect();
        for stored in &rows {
            let values = &stored.row.current.values;
            let mut is_same = (feed.kind != Kind::Fact || feed.replaces_legacy) && placed.contains(&stored.row.key);
            let mut old_keys = vec![Row::new()];
            for &index in &feed.key {
                let (column, value) = (&feed.columns[index], &values[index]);
                let parts = match layout.definition().domain_of(column) {
                    Some(_) if column.is_coded() => Vec::new(),
                    Some(domain) if domain.renumbered => {
                        let address = IdScope { domain, country }.new_address(&domain.new_id(value));
                        let year = column.id.and_then(|id| id.year_in(values));
                        let mut mapped = mappings::by_new_addresses(tx.store, &[address].into())?;
                        mapped.retain(|mapping| mapping.role != Role::Rekey && mapping.year == year);
                        is_same |= feed.kind != Kind::Fact || feed.owns(index);
                        mapped.into_iter().map(|mapping| domain.stored(mapping.old_id)).collect()
                    }
                    Some(domain) => vec![domain.stored(domain.old_id(value))],
                    None => vec![value.clone()],
                };
                let longer = |key: &Row| -> Vec<Row> {
                    parts.iter().map(|part| key.iter().chain([part]).cloned().collect()).collect()
                };
                old_keys = old_keys.iter().flat_map(longer).collect();
            }
            found.extend(old_keys.iter().filter(|_| is_same).map(|key| (Some(country.clone()), key_of_parts(key))));
        }
    }
    Ok(found)
}
