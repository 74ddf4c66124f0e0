//! Finds source rows by their key, and says where each stands and where it came from.

use std::collections::BTreeSet;

use serde::Serialize;

use super::run_changes::key_parts;
use super::trace_reasons::{what_applied, why_held};
use crate::backend::tables::holds::StoredHold;
use crate::backend::tables::ods::{By, PurgedFacts};
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{country_rows, holds, mends, ods, rejects, run_files};
use crate::db::Batch;
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::diff::Stored;
use crate::model::key::{key_of_parts, parts_of_key};
use crate::model::mend::Mend;
use crate::model::place::Cause;
use crate::model::selection::{HeldIn, HeldSelection};
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::{EMPTY, Text, Type};
use crate::model::words::quoted;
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
    Rejected,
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
    /// Why it is held, and the rule and mappings that applied.
    pub because: Vec<String>,
    /// Those in force.
    pub mends: Vec<TracedMend>,
    /// Chooses this one row; in its group, if it is kept out.
    #[serde(skip)]
    pub selection: HeldSelection,
}

#[derive(Clone, Debug, Serialize)]
pub struct TracedMend {
    pub column: Text,
    pub sent: Text,
    pub mended: Text,
}

impl std::fmt::Display for TracedMend {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} is mended from {} to {}", self.column, quoted(&self.sent), quoted(&self.mended))
    }
}

impl TracedRow {
    pub const COLUMNS: [&str; 7] = ["feed", "key", "state", "country", "run", "file", "line"];

    pub fn cells(&self) -> [String; 7] {
        fn or_empty(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let Self { feed, key, state, country, run, file, line, .. } = self;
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
        traced.extend(rejected_rows(tx, feed, &keys)?);
        traced.extend(stored_rows(tx, feed, &keys)?);
    }
    Ok(traced)
}

fn selection_of(feed: &Feed, key: &Text, group: Option<(Cause, &Text, &str)>) -> HeldSelection {
    HeldSelection {
        feed: feed.name.clone(),
        cause: group.map(|(cause, ..)| cause),
        value: group.map(|(_, value, _)| value.clone()),
        country: group.map(|(.., country)| HeldIn::typed(country)),
        source_keys: Some(vec![key.clone()]),
    }
}

fn rejected_rows(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<Vec<TracedRow>> {
    let traced = |reject: StoredReject| TracedRow {
        feed: feed.name.clone(),
        key: parts_of_key(&reject.source_key, feed.key.len()),
        state: RowState::Rejected,
        country: None,
        run: reject.run,
        line: Some(reject.line),
        because: vec![format!("{}: {}", reject.column_name, reject.message).trim_start_matches(": ").into()],
        mends: Vec::new(),
        selection: selection_of(feed, &reject.source_key, Some((reject.cause, &reject.raw, ""))),
        file: Some(reject.file),
    };
    let open = rejects::open_of_keys(tx.store, &feed.name, keys)?.into_iter();
    Ok(open.filter(|reject| !reject.source_key.is_empty()).take(MOST_PER_FEED).map(traced).collect())
}

fn stored_rows(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<Vec<TracedRow>> {
    let layout = tx.layout.clone();
    let stored = ods::fetch(tx, feed, &Batch::singles(keys))?;
    let keys = &stored.iter().map(|stored| stored.row.key.clone()).collect();
    let held = holds::of_keys(tx.store, feed, keys)?;
    let mut found = mends::read(tx.store, &layout, feed, keys)?;
    let mut placed = Vec::new();
    // A master's own values tell its countries.
    for country in layout.countries.iter().filter(|_| feed.kind != Kind::Master) {
        placed.extend(country_rows::find(tx, feed, country, keys)?.into_iter().map(|row| (country, row)));
    }
    let mut traced = Vec::new();
    for Stored { mut row, place, .. } in stored {
        let files = run_files::of_run(tx.store, row.run)?;
        let file = place.and_then(|place| files.get(place.part as usize)).map(|file| file.name.clone());
        let of_row = found.remove(&row.key).unwrap_or_default();
        let told = |mend: &Mend| TracedMend {
            column: feed.columns[mend.column].name.clone(),
            sent: mend.sent.clone(),
            mended: mend.mended.clone(),
        };
        let in_force: Vec<_> = of_row.in_force(&row).into_iter().map(told).collect();
        of_row.lay_over(&mends::typing(&layout, feed), &mut row);
        let homes = if feed.kind == Kind::Master {
            tx.stewards.homes_of(feed, &row.current)
        } else {
            let live = placed.iter().filter(|(_, placed)| placed.source_key == row.key && !placed.deleted);
            live.map(|(country, _)| (*country).clone()).collect()
        };
        let held: Vec<_> = held.iter().filter(|hold| hold.source_key == row.key).collect();
        let states = if row.current.deleted { Vec::new() } else { states_in(homes, &held) };
        let countries = states.iter().flat_map(|(_, country)| country);
        let applied = what_applied(tx, feed, &row.current.values, countries)?;
        for (state, country) in if states.is_empty() { vec![(RowState::Deleted, None)] } else { states } {
            let here = || held.iter().filter(|hold| hold.country == country);
            let mut because: Vec<_> = here().map(|hold| why_held(hold)).collect();
            because.extend(country.as_ref().and_then(|country| applied.get(country)).into_iter().flatten().cloned());
            let group = here().find(|hold| !hold.cause.is_bridge());
            let group = group.map(|hold| (hold.cause, &hold.value, country.as_deref().unwrap_or_default()));
            traced.push(TracedRow {
                feed: feed.name.clone(),
                key: key_parts(feed, &row),
                state,
                run: row.run,
                file: file.clone(),
                line: place.map(|place| place.line),
                because,
                mends: in_force.clone(),
                selection: selection_of(feed, &row.key, group),
                country,
            });
        }
    }
    Ok(traced)
}

/// `homes` are the countries that a live row goes to, unless a hold keeps it out.
fn states_in(homes: Vec<CountryCode>, held: &[&StoredHold]) -> Vec<(RowState, Option<CountryCode>)> {
    let keeping_out = || held.iter().filter(|hold| hold.keeps_out());
    let placed = homes.into_iter().map(Some).filter(|home| keeping_out().all(|hold| hold.country != *home));
    let state = |hold: &StoredHold| if hold.cause == Cause::Discarded { RowState::Discarded } else { RowState::Held };
    let kept_out = keeping_out().map(|hold| (state(hold), hold.country.clone()));
    placed.map(|home| (RowState::Placed, home)).chain(kept_out).collect()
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
            let start = key_of_parts(&[value, EMPTY]);
            keys.extend(ods::keys_starting(tx, feed, &start, MOST_PER_FEED)?);
            keys.extend(rejects::open_keys_starting(tx.store, &feed.name, &start, MOST_PER_FEED)?);
        } else if declared.id.is_some() && !declared.is_coded() && feed.kind != Kind::Text {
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
