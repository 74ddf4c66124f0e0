//! Writes checked edits to the steward tables, and finds the rows that they affect.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Plan;
use super::enact::Enactment;
use super::entry::{Entry, Target};
use super::review::review;
use crate::backend::layout::own::{address, new_address, old_address};
use crate::backend::layout::{Layout, Own};
use crate::backend::placing::Dirty;
use crate::backend::store::{Batch, quote};
use crate::backend::transaction::{BATCH, Tx};
use crate::error::{Error, Result};
use crate::model::country::Country;
use crate::model::definition::{Definition, Feed, Route};
use crate::model::id;
use crate::model::mapping::Mapping;
use crate::model::place::Setting;
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::{Row, Text};
use crate::model::words::grouped;

/// A change's steward rows are checked together, in memory.
pub const MOST_EDITS: usize = 1_000_000;

pub fn too_many_edits() -> Error {
    Error::refused(format!("one change holds at most {} rows of the steward tables", grouped(MOST_EDITS)))
        .hint("split it")
}

pub fn plan(edits: &[Edit], plan: &mut Plan) -> Result<()> {
    if edits.len() > MOST_EDITS {
        return Err(too_many_edits());
    }
    if plan.outcome.summary.is_empty() {
        let tables: BTreeSet<_> = edits.iter().map(|edit| edit.table).collect();
        plan.outcome.summary =
            format!("edit {}", tables.into_iter().map(StewardTable::name).collect::<Vec<_>>().join(", "));
    }
    edits.iter().cloned().try_for_each(|Edit { table, before, after, line }| {
        plan.entries.push(&Target::Steward(table), &Entry { before, after, line })
    })
}

/// A row with the cells that the table is indexed by.
fn stored_row(table: StewardTable, row: &[Text], definition: &Definition) -> Row {
    let derived = match (table, definition.domain(&row[0])) {
        (StewardTable::Countries, _) => Vec::new(),
        (StewardTable::Mappings, Some((_, domain))) => {
            vec![new_address(domain, &row[1], &row[3]), old_address(domain, &row[1], &row[4])]
        }
        (StewardTable::Rules, _) => vec![address(&[&row[0], &id::order(&row[1]), &row[2]])],
        _ => vec![address(&[&row[0], &row[1]])],
    };
    [row, &derived].concat()
}

fn key_fields(table: StewardTable) -> &'static [usize] {
    match table {
        StewardTable::Countries => &[0],
        StewardTable::Rules => &[5],
        StewardTable::Mappings => &[8, 2],
        StewardTable::Ranges => &[8],
    }
}

pub fn enact(tx: &mut Tx<'_>, mut edits: Vec<Edit>, enactment: &mut Enactment) -> Result<()> {
    review(tx, &mut edits)?.into_iter().for_each(|finding| enactment.outcome.find(finding));
    edits.retain(|edit| edit.before != edit.after);
    for group in edits.chunk_by(|a, b| a.table == b.table).flat_map(|group| group.chunks(BATCH)) {
        let entries: Vec<_> =
            group.iter().cloned().map(|Edit { before, after, line, .. }| Entry { before, after, line }).collect();
        enactment.record(tx, &Target::Steward(group[0].table), &entries)?;
    }
    if enactment.outcome.has_errors() || edits.is_empty() {
        return Ok(());
    }
    let (layout, before) = (tx.layout.clone(), tx.setting.clone());
    for table in StewardTable::ALL {
        let (stored, key) = (tx.own(Own::Steward(table)), key_fields(table));
        let rows = |side: fn(&Edit) -> &Option<Row>| {
            edits
                .iter()
                .filter(move |edit| edit.table == table)
                .filter_map(move |edit| side(edit).as_ref())
                .map(|row| stored_row(table, row, layout.definition()))
        };
        tx.store.delete(
            &stored,
            key,
            &Batch::of(
                rows(|edit| &edit.before).map(|row| key.iter().map(|&field| row[field].clone()).collect::<Row>()),
            ),
        )?;
        tx.store.insert(&stored, &Batch::of(rows(|edit| &edit.after)))?;
    }
    if edits.iter().any(|edit| edit.table != StewardTable::Mappings) {
        tx.reload()?;
    }
    if tx.layout.languages != layout.languages {
        enactment.grow_layout(tx)?;
        // A removed country's tables stay until its rows are withdrawn from them.
        let removed = layout.countries.iter().filter(|country| !tx.layout.countries.contains(country));
        let countries = tx.layout.countries.iter().chain(removed).cloned().collect();
        tx.layout = Arc::new(Layout { countries, ..Layout::clone(&tx.layout) });
    }
    let dirty = &mut enactment.placing.dirty;
    let rows = |table: StewardTable| {
        edits.iter().filter(move |edit| edit.table == table).flat_map(|edit| edit.before.iter().chain(&edit.after))
    };
    affected_by_countries(tx, &before, dirty)?;
    affected_by_rules(tx, rows(StewardTable::Rules).collect(), dirty)?;
    affected_by_ranges(tx, &before, dirty)?;
    let translations = edits
        .iter()
        .filter(|edit| edit.table == StewardTable::Mappings)
        .map(|edit| [&edit.before, &edit.after].map(|row| row.as_deref().map(Mapping::from_row)));
    affected_by_mappings(tx, translations.filter(|[was, is]| was != is).flatten().flatten(), dirty)
}

fn affected_by_countries(tx: &mut Tx<'_>, before: &Setting, dirty: &mut Dirty) -> Result<()> {
    let (layout, after) = (tx.layout.clone(), tx.setting.clone());
    let definition = layout.definition();
    let is_encoded = |feed: &Feed| feed.id_columns().any(|(_, id)| definition.domains[id.domain].base24.is_some());
    for code in &layout.countries {
        let [was, is]: [Option<&Country>; 2] =
            [before, &after].map(|setting| setting.countries.iter().find(|country| country.code == *code));
        for feed in &definition.feeds {
            match (was.zip(is), &feed.route) {
                (Some((was, is)), Route::Language(_)) if was.languages != is.languages => dirty.whole_feed(feed),
                (Some((was, is)), _) if was.letter != is.letter && is_encoded(feed) => dirty.whole_feed(feed),
                (None, Route::All | Route::Language(_)) => dirty.whole_feed(feed),
                (None, Route::One(only)) if only == code => dirty.whole_feed(feed),
                (None, Route::Column(_)) => dirty.routed_by(tx, feed, [code])?,
                _ => {}
            }
        }
    }
    Ok(())
}

fn affected_by_rules(tx: &mut Tx<'_>, rules: Vec<&Row>, dirty: &mut Dirty) -> Result<()> {
    for feed in &tx.layout.clone().definition().feeds {
        let Route::Rule { attribute, .. } = &feed.route else { continue };
        let of_attribute = rules.iter().filter(|rule| rule[0] == attribute);
        let values: BTreeSet<Text> = of_attribute.map(|rule| feed.routing_value(&rule[1])).collect();
        dirty.routed_by(tx, feed, &values)?;
    }
    Ok(())
}

/// The new ID is translated otherwise, and so is the one that would pass through as its target.
fn affected_by_mappings(tx: &mut Tx<'_>, mappings: impl Iterator<Item = Mapping>, dirty: &mut Dirty) -> Result<()> {
    let (layout, mut ids) = (tx.layout.clone(), BTreeMap::<usize, BTreeSet<Text>>::new());
    for mapping in mappings {
        let Some((index, domain)) = layout.definition().domain(&mapping.domain) else { continue };
        let ids = ids.entry(index).or_default();
        ids.extend(domain.new_id_of(&mapping.old_id, tx.setting.letter(&mapping.country)));
        ids.extend(mapping.translates().then_some(mapping.new_id));
    }
    ids.iter().try_for_each(|(domain, ids)| dirty.ids(tx, *domain, ids))
}

/// Only where ranges are enforced. Source IDs are indexed as text, so their index is read through for the numbers.
fn affected_by_ranges(tx: &mut Tx<'_>, before: &Setting, dirty: &mut Dirty) -> Result<()> {
    let (layout, after) = (tx.layout.clone(), tx.setting.clone());
    for (index, domain) in layout.definition().domains.iter().enumerate().filter(|(_, domain)| domain.enforce_ranges) {
        let [was, is] = [before, &after]
            .map(|setting| setting.ranges.iter().filter(|range| range.domain == index).collect::<Vec<_>>());
        let changed: Vec<_> = was
            .iter()
            .filter(|range| !is.contains(range))
            .chain(is.iter().filter(|range| !was.contains(range)))
            .collect();
        let mut ids = tx.sorter(8);
        for (feed, column) in layout.definition().columns_of(index).filter(|_| !changed.is_empty()) {
            for table in layout.source_tables(feed) {
                tx.store.each(
                    &format!("SELECT DISTINCT {} FROM {}", quote(&feed.columns[column].name), table.sql),
                    &[],
                    |row| {
                        let inside = changed.iter().any(|range| {
                            domain.pass_through(&row[0], range.letter).is_some_and(|id| range.span.holds(&id))
                        });
                        if inside { ids.push_row(&row[0], row) } else { Ok(()) }
                    },
                )?;
            }
        }
        let mut ids = ids.finish()?;
        while let Some(batch) = Some(ids.next_distinct(BATCH)?).filter(|batch| !batch.is_empty()) {
            dirty.ids(tx, index, &batch.into_iter().flatten().collect())?;
        }
    }
    Ok(())
}
