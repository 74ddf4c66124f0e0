//! Writes checked edits to the steward tables, and finds the rows that they affect.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::review::review;
use crate::backend::change::entry::{Entry, Target};
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::Plan;
use crate::backend::placing::affected_rows::AffectedRows;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::ods::PurgedFacts;
use crate::backend::tables::ods_ids::{IdsIn, id_columns};
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{codes, ods, steward_tables};
use crate::error::{Error, Result};
use crate::model::country::Rule;
use crate::model::definition::{Feed, Route};
use crate::model::mapping::Mapping;
use crate::model::place::StewardData;
use crate::model::steward::{CodeCells, Edit, StewardTable};
use crate::model::types::{DomainIx, NewId};
use crate::model::value::Text;
use crate::model::words::grouped;

/// A change's steward rows are checked together, in memory.
pub const MOST_EDITS: usize = 1_000_000;

pub fn too_many_edits() -> Error {
    Error::refused(format!("one change holds at most {} rows of the steward tables", grouped(MOST_EDITS)))
        .hint("split it")
}

pub fn plan_edits(edits: &[Edit], plan: &mut Plan) -> Result<()> {
    if edits.len() > MOST_EDITS {
        return Err(too_many_edits());
    }
    if plan.outcome.summary.is_empty() {
        let tables: BTreeSet<_> = edits.iter().map(|edit| edit.table).collect();
        plan.outcome.summary =
            format!("edit {}", tables.into_iter().map(|table| table.into_str()).collect::<Vec<_>>().join(", "));
    }
    edits.iter().cloned().try_for_each(|Edit { table, before, after, line }| {
        plan.entries.push(&Target::Steward(table), &Entry { before, after, line })
    })
}

pub fn execute_edits(tx: &mut Tx<'_>, mut edits: Vec<Edit>, execution: &mut Execution) -> Result<()> {
    for finding in review(tx, &mut edits)? {
        execution.outcome.find(finding);
    }
    edits.retain(|edit| edit.before != edit.after);
    for group in edits.chunk_by(|a, b| a.table == b.table).flat_map(|group| group.chunks(BATCH)) {
        let Some(first) = group.first() else { continue };
        let entries: Vec<_> =
            group.iter().cloned().map(|Edit { before, after, line, .. }| Entry { before, after, line }).collect();
        execution.record(tx, &Target::Steward(first.table), &entries)?;
    }
    if execution.outcome.has_errors() || edits.is_empty() {
        return Ok(());
    }
    let (layout, before) = (tx.layout.clone(), tx.stewards.clone());
    let of = |table: StewardTable| edits.iter().filter(move |edit| edit.table == table);
    for &table in StewardTable::ALL {
        let removed: Vec<_> = of(table).flat_map(|edit| &edit.before).collect();
        let added: Vec<_> = of(table).flat_map(|edit| &edit.after).collect();
        steward_tables::write(tx.store, layout.definition(), table, &removed, &added)?;
    }
    if edits.iter().any(|edit| !matches!(edit.table, StewardTable::Mappings | StewardTable::Codes)) {
        tx.reload()?;
    }
    if tx.layout.languages != layout.languages {
        execution.grow_layout_for_placing(tx)?;
        // A removed country's tables stay until its rows are withdrawn from them.
        let removed = layout.countries.iter().filter(|country| !tx.layout.countries.contains(country));
        let countries = tx.layout.countries.iter().chain(removed).cloned().collect();
        tx.layout = Arc::new(Layout { countries, ..Layout::clone(&tx.layout) });
    }
    let affected = &mut execution.placing.affected;
    affected_by_countries(tx, &before, affected)?;
    let rules: Vec<_> = of(StewardTable::Rules).flat_map(Edit::sides).map(|row| Rule::from_row(row)).collect();
    affected_by_rules(tx, &rules, affected)?;
    affected_by_ranges(tx, &before, affected)?;
    affected_by_codes(tx, of(StewardTable::Codes), affected)?;
    let translations = of(StewardTable::Mappings)
        .map(|edit| [&edit.before, &edit.after].map(|row| row.as_deref().and_then(Mapping::from_row)));
    affected_by_mappings(tx, translations.filter(|[was, is]| was != is).flatten().flatten(), affected)
}

fn affected_by_countries(tx: &mut Tx<'_>, before: &StewardData, affected: &mut AffectedRows) -> Result<()> {
    let (layout, after) = (tx.layout.clone(), tx.stewards.clone());
    let definition = layout.definition();
    let is_encoded = |feed: &Feed| feed.id_columns().any(|(_, id)| definition.domains[id.domain].base24.is_some());
    for code in &layout.countries {
        let (was, is) = (before.country(code), after.country(code));
        for feed in &definition.feeds {
            match (was.zip(is), &feed.route) {
                (Some((was, is)), Route::Language(_)) if was.languages != is.languages => affected.whole_feed(feed),
                (Some((was, is)), _) if was.letter != is.letter && is_encoded(feed) => affected.whole_feed(feed),
                (None, Route::All | Route::Language(_)) => affected.whole_feed(feed),
                (None, Route::One(only)) if only == code => affected.whole_feed(feed),
                (None, _) if feed.otherwise.as_ref() == Some(code) => affected.whole_feed(feed),
                (None, Route::Column(_)) => affected.routed_by(tx, feed, [&code.text()])?,
                _ => {}
            }
        }
    }
    Ok(())
}

fn affected_by_rules(tx: &mut Tx<'_>, rules: &[Rule], affected: &mut AffectedRows) -> Result<()> {
    for feed in &tx.layout.clone().definition().feeds {
        let Route::Rule { attribute, .. } = &feed.route else { continue };
        let of_attribute = rules.iter().filter(|rule| rule.attribute == attribute);
        let values: BTreeSet<Text> = of_attribute.map(|rule| feed.routing_value(&rule.value)).collect();
        affected.routed_by(tx, feed, &values)?;
    }
    Ok(())
}

fn affected_by_codes<'a>(
    tx: &mut Tx<'_>,
    edits: impl Iterator<Item = &'a Edit>,
    affected: &mut AffectedRows,
) -> Result<()> {
    let layout = tx.layout.clone();
    let mut codes: BTreeMap<DomainIx, Vec<Text>> = BTreeMap::new();
    for CodeCells { domain, code, .. } in edits.flat_map(Edit::sides).map(|row| CodeCells::of(row)) {
        if let Some(domain) = layout.definition().domain(&domain) {
            codes.entry(domain.index).or_default().push(code);
        }
    }
    for (domain, codes) in codes {
        for (feed, column) in layout.definition().columns_of(domain) {
            if feed.columns[column].is_coded() {
                affected.coded(tx, feed, (column, PurgedFacts::Included), &codes)?;
            }
        }
    }
    Ok(())
}

/// The new ID is translated otherwise, and so is the one that would pass through as its target.
fn affected_by_mappings(
    tx: &mut Tx<'_>,
    mappings: impl Iterator<Item = Mapping>,
    affected: &mut AffectedRows,
) -> Result<()> {
    let mut ids: BTreeMap<DomainIx, BTreeSet<NewId>> = BTreeMap::new();
    for mapping in mappings {
        let Some(domain) = tx.layout.definition().domain(&mapping.domain) else { continue };
        tx.touched.mapping(tx.layout.definition(), &mapping.domain, &mapping.country);
        let ids = ids.entry(domain.index).or_default();
        ids.extend(domain.new_id_of(&mapping.old_id, tx.stewards.letter(&mapping.country)));
        if mapping.translates() {
            ids.insert(mapping.new_id);
        }
    }
    ids.iter().try_for_each(|(domain, ids)| affected.ids(tx, *domain, ids))
}

/// Only where ranges are enforced. Source IDs are indexed as text, so their index is read through for the numbers.
fn affected_by_ranges(tx: &mut Tx<'_>, before: &StewardData, affected: &mut AffectedRows) -> Result<()> {
    let (layout, after) = (tx.layout.clone(), tx.stewards.clone());
    for domain in layout.definition().domains.iter().filter(|domain| domain.enforce_ranges) {
        let gone = before.ranges_of(domain.index).filter(|range| !after.ranges.contains(range));
        let new = after.ranges_of(domain.index).filter(|range| !before.ranges.contains(range));
        let changed: Vec<_> = gone.chain(new).collect();
        if changed.is_empty() {
            continue;
        }
        if changed.iter().any(|range| !range.types.is_empty()) {
            // A type's first range shuts its documents out of all others.
            for (feed, column) in layout.definition().columns_of(domain.index) {
                if feed.columns[column].id.is_some_and(|id| id.range_type.is_some()) {
                    affected.whole_feed(feed);
                }
            }
        }
        let mut ids = tx.sorter(8);
        let mut note = |id: NewId| {
            let is_inside = changed.iter().any(|range| range.place_of(domain, None, &id).is_some());
            if is_inside { ids.push_as(&id, &id) } else { Ok(()) }
        };
        for IdsIn { feed, column } in id_columns(layout.definition(), domain.index) {
            ods::each_distinct(tx, feed, column, |id| note(id.into()))?;
        }
        codes::each_of_domain(tx.store, &domain.name, |code| note(code.id))?;
        let mut ids = ids.finish()?;
        while let Some(batch) = ids.next_distinct_as(BATCH)? {
            affected.ids(tx, domain.index, &batch.into_iter().collect())?;
        }
    }
    Ok(())
}
