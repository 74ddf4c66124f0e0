//! Finds source rows by their key, and says where each stands and where it came from.

use std::collections::BTreeSet;

use serde::Serialize;

use super::run_changes::key_parts;
use crate::backend::tables::ods::{By, PurgedFacts};
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{country_rows, holds, ods, run_files};
use crate::db::Batch;
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::diff::Stored;
use crate::model::key::key_of_parts;
use crate::model::place::Cause;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::{EMPTY, Text, Type};
use crate::read::typed_value;

const MOST_PER_FEED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RowState {
    Placed,
    Held,
    Discarded,
    Deleted,
}

/// A source row in one country.
#[derive(Clone, Debug, Serialize)]
pub struct TracedRow {
    pub feed: FeedName,
    pub key: Vec<Text>,
    pub state: RowState,
    pub country: Option<CountryCode>,
    /// The run that wrote its current version.
    pub run: i64,
    /// None where no line is known, as for a row that an extract lacked.
    pub file: Option<Text>,
    pub line: Option<u64>,
}

impl TracedRow {
    pub const COLUMNS: [&str; 7] = ["feed", "key", "state", "country", "run", "file", "line"];

    pub fn cells(&self) -> [String; 7] {
        fn or_empty(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let Self { feed, key, state, country, run, file, line } = self;
        let (country, file) = (or_empty(country.as_ref()), or_empty(file.as_ref()));
        [feed.to_string(), key.join(", "), state.to_string(), country, run.to_string(), file, or_empty(*line)]
    }
}

/// `typed` is a whole key, or the first part of one, or an ID in one.
pub fn trace(tx: &mut Tx<'_>, typed: &str) -> Result<Vec<TracedRow>> {
    let layout = tx.layout.clone();
    let typed = typed.trim().replace('\0', "");
    let mut traced = Vec::new();
    for feed in &layout.definition().feeds {
        let keys = candidate_keys(tx, feed, &typed)?;
        let rows = ods::fetch(tx, feed, &Batch::singles(&keys))?;
        let held = holds::of_keys(tx.store, feed, &keys)?;
        let mut placed = Vec::new();
        for country in &layout.countries {
            placed.extend(country_rows::find(tx, feed, country, &keys)?.into_iter().map(|row| (country, row)));
        }
        for Stored { row, place, .. } in rows {
            let placed = placed.iter().filter(|(_, placed)| placed.source_key == row.key && !placed.deleted);
            let mut states: Vec<_> = placed.map(|(country, _)| (RowState::Placed, Some((*country).clone()))).collect();
            for hold in held.iter().filter(|hold| hold.source_key == row.key && hold.keeps_out()) {
                let state = if hold.cause == Cause::Discarded { RowState::Discarded } else { RowState::Held };
                states.push((state, hold.country.clone()));
            }
            if states.is_empty() || row.current.deleted {
                states = vec![(RowState::Deleted, None)];
            }
            let files = run_files::of_run(tx.store, row.run)?;
            let file = place.and_then(|place| files.get(place.part as usize)).map(|file| file.name.clone());
            traced.extend(states.into_iter().map(|(state, country)| TracedRow {
                feed: feed.name.clone(),
                key: key_parts(feed, &row),
                state,
                country,
                run: row.run,
                file: file.clone(),
                line: place.map(|place| place.line),
            }));
        }
    }
    Ok(traced)
}

fn candidate_keys(tx: &mut Tx<'_>, feed: &Feed, typed: &str) -> Result<BTreeSet<Text>> {
    let layout = tx.layout.clone();
    let mut keys = BTreeSet::from([Text::from(typed)]);
    for (position, &column) in feed.key.iter().enumerate() {
        let declared = &feed.columns[column];
        let value = match layout.definition().domain_of(declared).filter(|_| !declared.is_coded()) {
            Some(domain) => domain.new_id(typed).text(),
            None if declared.kind == Type::Text => typed.into(),
            None => typed_value(typed, declared.kind).unwrap_or_default(),
        };
        if value.is_empty() {
            continue;
        } else if feed.key.len() == 1 {
            keys.insert(value);
        } else if position == 0 {
            keys.extend(ods::keys_starting(tx, feed, &key_of_parts(&[value, EMPTY]), MOST_PER_FEED)?);
        } else if feed.owns(column) && feed.kind != Kind::Text {
            ods::each_unit_with(tx, feed, (By::Id(column), PurgedFacts::Included), &Batch::singles([value]), |unit| {
                if keys.len() < MOST_PER_FEED {
                    keys.insert(key_of_parts(unit));
                }
                Ok(())
            })?;
        }
    }
    Ok(keys)
}
