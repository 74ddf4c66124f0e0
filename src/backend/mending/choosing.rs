//! The rows that a steward means to mend, and the cells that are likely at fault.

use std::collections::{BTreeMap, BTreeSet};

use crate::backend::held::selection::{nothing_selected, selected_holds};
use crate::backend::tables::holds::SelectedHold;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{holds, mends, ods, rejects};
use crate::db::{Batch, Json};
use crate::error::{Error, Result};
use crate::model::definition::Feed;
use crate::model::key::{key_of, parts_of_key};
use crate::model::mend::{RejectedCells, why_unmendable};
use crate::model::place::Cause;
use crate::model::selection::HeldSelection;
use crate::model::value::{EMPTY, Row, Text, trim};
use crate::model::words::quoted;
use crate::read::typed_value;

#[derive(Default)]
pub struct ChosenRows {
    /// Source keys in the ODS.
    pub stored: BTreeSet<Text>,
    /// Source keys with an open reject.
    pub rejected: BTreeSet<Text>,
}

pub fn unmendable(key: &str, why: &str) -> Error {
    let line = if key.is_empty() { "a rejected line".into() } else { format!("the rejected row {}", quoted(key)) };
    Error::refused(format!("{line} cannot be mended: {why}"))
        .hint("correct the extract and load it again, or discard the line")
}

/// A key may be typed with its padding.
fn canonical_key(tx: &Tx<'_>, feed: &Feed, typed: &Text) -> Text {
    let mut values = vec![EMPTY; feed.columns.len()];
    let parts = parts_of_key(typed, feed.key.len());
    if parts.len() != feed.key.len() {
        return typed.clone();
    }
    for (&column, part) in feed.key.iter().zip(parts) {
        values[column] = typed_value(&part, feed.columns[column].kind).unwrap_or(part);
    }
    mends::typing(&tx.layout, feed).key(&mut values).map_or(typed.clone(), |()| key_of(&values, &feed.key))
}

pub fn chosen_rows(tx: &mut Tx<'_>, feed: &Feed, selections: &[HeldSelection]) -> Result<ChosenRows> {
    let mut chosen = ChosenRows::default();
    for selection in selections {
        if let (None, Some(typed)) = (selection.cause, &selection.source_keys) {
            let keys = typed.iter().map(|key| canonical_key(tx, feed, &key.replace('\0', "").into())).collect();
            let rejected = rejects::open_of_keys(tx.store, &feed.name, &keys)?;
            chosen.rejected.extend(rejected.into_iter().map(|reject| reject.source_key));
            chosen.stored.extend(keys);
            continue;
        }
        rejects::each_selected(tx.store, selection, |reject| {
            chosen.rejected.insert(reject.source_key);
            Ok(())
        })?;
        let mut held = selected_holds(tx, feed, std::slice::from_ref(selection))?;
        while let Some(batch) = held.next_distinct_as::<SelectedHold>(BATCH)? {
            chosen.stored.extend(batch.into_iter().map(|hold| hold.source_key));
        }
    }
    chosen.stored.retain(|key| !chosen.rejected.contains(key));
    if chosen.stored.is_empty() && chosen.rejected.is_empty() { Err(nothing_selected()) } else { Ok(chosen) }
}

/// Each key's latest rejected line.
pub fn rejected_lines(
    tx: &mut Tx<'_>,
    feed: &Feed,
    keys: &BTreeSet<Text>,
) -> Result<Vec<(StoredReject, RejectedCells)>> {
    if keys.contains("") {
        return Err(unmendable("", "it has no key that could be read"));
    }
    let mut latest: BTreeMap<Text, (StoredReject, bool)> = BTreeMap::new();
    for reject in rejects::open_of_keys(tx.store, &feed.name, keys)? {
        let is_repeated = latest.get(&reject.source_key).is_some_and(|(earlier, _)| earlier.run == reject.run);
        latest.insert(reject.source_key.clone(), (reject, is_repeated));
    }
    let with_cells = |(key, (reject, is_repeated)): (Text, (StoredReject, bool))| match reject.cells.clone() {
        _ if is_repeated || reject.cause == Cause::Duplicate => {
            Err(unmendable(&key, "its key stands on another line too"))
        }
        Some(Json(cells)) => Ok((reject, cells)),
        None => Err(unmendable(&key, &format!("its values were not kept ({})", reject.message))),
    };
    latest.into_iter().map(with_cells).collect()
}

/// What a form for mending starts from.
#[derive(Clone, Debug)]
pub struct Mendable {
    pub rows: u64,
    /// Each column that can be mended, with the first row's value.
    pub cells: Vec<(Text, Text)>,
    /// Those of them that seem to be at fault.
    pub suspects: Vec<Text>,
}

pub fn feed_of<'a>(layout: &'a Layout, selections: &[HeldSelection]) -> Result<&'a Feed> {
    let first = selections.first().ok_or_else(nothing_selected)?;
    if selections.iter().any(|selection| selection.feed != first.feed) {
        return Err(Error::usage("the rows are of several feeds").hint("mend one feed's rows at a time"));
    }
    layout.feed(&first.feed)
}

pub fn mendable(tx: &mut Tx<'_>, selections: &[HeldSelection]) -> Result<Mendable> {
    let layout = tx.layout.clone();
    let feed = feed_of(&layout, selections)?;
    let ChosenRows { stored, rejected } = chosen_rows(tx, feed, selections)?;
    let first = |keys: &BTreeSet<Text>| keys.first().cloned().into_iter().collect::<BTreeSet<_>>();
    let (values, suspects) = match rejected_lines(tx, feed, &first(&rejected))?.pop() {
        Some((reject, line)) => {
            let named =
                feed.columns.iter().position(|it| it.header == reject.column_name || it.name == reject.column_name);
            let unreadable: Vec<_> = line.unreadable.iter().filter_map(|name| feed.column(name)).collect();
            (line.row(feed), if unreadable.is_empty() { Vec::from_iter(named) } else { unreadable })
        }
        None => stored_row(tx, feed, &first(&stored), selections[0].cause)?,
    };
    let is_mendable = |column: &usize| why_unmendable(feed, *column).is_none();
    let name = |column: usize| feed.columns[column].name.clone();
    Ok(Mendable {
        rows: (stored.len() + rejected.len()) as u64,
        cells: (0..values.len()).filter(is_mendable).map(|column| (name(column), values[column].clone())).collect(),
        suspects: suspects.into_iter().filter(is_mendable).map(name).collect(),
    })
}

/// Its values as mended so far, and the column that it is held for.
fn stored_row(tx: &mut Tx<'_>, feed: &Feed, key: &BTreeSet<Text>, cause: Option<Cause>) -> Result<(Row, Vec<usize>)> {
    let mut row = ods::fetch(tx, feed, &Batch::singles(key))?.pop().ok_or_else(nothing_selected)?.row;
    mends::lay_over(tx.store, &tx.layout, feed, std::slice::from_mut(&mut row))?;
    let values = row.current.values;
    let hold = holds::of_keys(tx.store, feed, key)?.into_iter().find(|hold| cause.is_none_or(|it| it == hold.cause));
    let suspect = hold.and_then(|hold| match hold.cause {
        Cause::NoCountry => feed.routing_column(),
        Cause::UnknownCode => feed.coded_columns().next(),
        Cause::Check => feed.checks.iter().find(|check| check.name == hold.value)?.formula.inputs().next(),
        _ => feed.id_columns().map(|(column, _)| column).find(|&column| trim(&values[column]) == hold.value),
    });
    Ok((values, Vec::from_iter(suspect)))
}
