//! Writes checked edits to the steward tables, and finds the rows that they affect.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::queue::TypedEdits;
use super::review::{Reviewed, review};
use crate::backend::change::entry::{Entries, Entry, Target};
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::{MOST_FINDINGS, Plan};
use crate::backend::placing::affected_rows::AffectedRows;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::ods::PurgedFacts;
use crate::backend::tables::ods_ids::{IdsIn, id_columns};
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{codes, ods, steward_tables};
use crate::error::{Error, Result};
use crate::model::country::{Rule, Rules};
use crate::model::definition::{Feed, Route};
use crate::model::mapping::Mapping;
use crate::model::place::StewardData;
use crate::model::steward::{CodeCells, Edit, StewardTable};
use crate::model::types::{DomainIx, NewId};
use crate::model::value::Text;
use crate::model::words::grouped;

/// Of edits that are held in memory, as a draft's are. An import has no such limit.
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
    edits.iter().cloned().try_for_each(|edit| plan_edit(edit, &mut plan.entries))
}

pub fn plan_edit(Edit { table, before, after, line }: Edit, entries: &mut Entries) -> Result<()> {
    entries.push(&Target::Steward(table), &Entry { before, after, line })
}

/// What checked edits will write. It waits until all are checked, since they are checked against the stored rows.
struct Writes {
    small: Vec<Edit>,
    /// The rows of the large tables. All go before any comes, so that they may swap their IDs.
    removed: Entries,
    added: Entries,
}

impl Writes {
    fn note(&mut self, table: StewardTable, Entry { before, after, line }: Entry) -> Result<()> {
        if table.is_small() {
            self.small.push(Edit { table, before, after, line });
            return Ok(());
        }
        for (entries, row) in [(&mut self.removed, before), (&mut self.added, after)] {
            if row.is_some() {
                entries.push(&Target::Steward(table), &Entry::new(None, row))?;
            }
        }
        Ok(())
    }

    /// Returns the edits of the small tables.
    fn store(self, tx: &mut Tx<'_>) -> Result<Vec<Edit>> {
        let definition = tx.layout.definition();
        for &table in StewardTable::ALL.iter().filter(|table| table.is_small()) {
            let edits = || self.small.iter().filter(|edit| edit.table == table);
            let removed: Vec<_> = edits().flat_map(|edit| &edit.before).collect();
            let added: Vec<_> = edits().flat_map(|edit| &edit.after).collect();
            steward_tables::write(tx.store, definition, table, &removed, &added)?;
        }
        let (total, mut done) = (self.removed.count() + self.added.count(), 0);
        for (queue, adds) in [(self.removed, false), (self.added, true)] {
            let mut batches = queue.batches()?;
            while let Some((target, entries)) = batches.next(BATCH)? {
                tx.store.watch.working("writing", (done, total), done)?;
                done += entries.len() as u64;
                let Target::Steward(table) = target else { continue };
                let rows: Vec<_> = entries.iter().filter_map(Entry::either).collect();
                let (removed, added) = if adds { (&[][..], &rows[..]) } else { (&rows[..], &[][..]) };
                steward_tables::write(tx.store, definition, table, removed, added)?;
            }
        }
        Ok(self.small)
    }
}

/// Records a checked batch, and finds the rows that its mappings and codes affect.
fn take_batch(tx: &mut Tx<'_>, batch: Reviewed<'_>, writes: &mut Writes, execution: &mut Execution) -> Result<()> {
    let Reviewed { mut edits, stewards, has_errors } = batch;
    edits.retain(|edit| edit.before != edit.after);
    let will_write = !has_errors && !execution.outcome.has_errors();
    if will_write {
        // A new ID is found behind the codes as they were. The rows of a code that changes are affected anyway.
        let (affected, of) =
            (&mut execution.placing.affected, |table| edits.iter().filter(move |it| it.table == table));
        affected_by_codes(tx, of(StewardTable::Codes), affected)?;
        let translations = of(StewardTable::Mappings)
            .map(|edit| [&edit.before, &edit.after].map(|row| row.as_deref().and_then(Mapping::from_row)));
        affected_by_mappings(tx, stewards, translations.filter(|[was, is]| was != is).flatten().flatten(), affected)?;
    }
    let mut edits = edits.into_iter().peekable();
    while let Some(table) = edits.peek().map(|edit| edit.table) {
        let of_table = std::iter::from_fn(|| edits.next_if(|edit| edit.table == table));
        let entries: Vec<_> = of_table.map(|Edit { before, after, line, .. }| Entry { before, after, line }).collect();
        execution.record(tx, &Target::Steward(table), &entries)?;
        if will_write {
            entries.into_iter().try_for_each(|entry| writes.note(table, entry))?;
        }
    }
    Ok(())
}

pub fn execute_edits(tx: &mut Tx<'_>, edits: TypedEdits, execution: &mut Execution) -> Result<()> {
    let mut writes = Writes { small: Vec::new(), removed: Entries::new(tx), added: Entries::new(tx) };
    for finding in review(tx, edits, MOST_FINDINGS, |tx, batch| take_batch(tx, batch, &mut writes, execution))? {
        execution.outcome.find(finding);
    }
    if execution.outcome.has_errors() {
        return Ok(());
    }
    let (layout, before) = (tx.layout.clone(), tx.stewards.clone());
    let small = writes.store(tx)?;
    if small.is_empty() {
        return Ok(());
    }
    tx.reload()?;
    if tx.layout.languages != layout.languages {
        execution.grow_layout_for_placing(tx)?;
        // A removed country's tables stay until its rows are withdrawn from them.
        let removed = layout.countries.iter().filter(|country| !tx.layout.countries.contains(country));
        let countries = tx.layout.countries.iter().chain(removed).cloned().collect();
        tx.layout = Arc::new(Layout { countries, ..Layout::clone(&tx.layout) });
    }
    let affected = &mut execution.placing.affected;
    affected_by_countries(tx, &before, affected)?;
    let rules = small.iter().filter(|edit| edit.table == StewardTable::Rules).flat_map(Edit::sides);
    affected_by_rules(tx, &rules.map(|row| Rule::from_row(row)).collect::<Vec<_>>(), affected)?;
    affected_by_ranges(tx, &before, affected)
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
    stewards: &StewardData,
    mappings: impl Iterator<Item = Mapping>,
    affected: &mut AffectedRows,
) -> Result<()> {
    // The two kinds are looked for apart, since the IDs of each lie close together.
    let mut ids: BTreeMap<DomainIx, [Vec<NewId>; 2]> = BTreeMap::new();
    let mut scopes = BTreeSet::new();
    for mapping in mappings {
        let Some(domain) = tx.layout.definition().domain(&mapping.domain) else { continue };
        let [translated, passing] = ids.entry(domain.index).or_default();
        passing.extend(domain.new_id_of(&mapping.old_id, stewards.letter(&mapping.country)));
        if mapping.translates() {
            translated.push(mapping.new_id);
        }
        if scopes.insert((domain.index, mapping.country.clone())) {
            tx.touched.mapping(tx.layout.definition(), &domain.name, &mapping.country);
        }
    }
    for (domain, kinds) in ids {
        kinds.into_iter().try_for_each(|ids| affected.ids(tx, domain, &ids.into_iter().collect()))?;
    }
    Ok(())
}

/// Only where ranges are enforced. Source IDs are indexed as text, so their index is read through for the numbers.
fn affected_by_ranges(tx: &mut Tx<'_>, before: &StewardData, affected: &mut AffectedRows) -> Result<()> {
    let (layout, after) = (tx.layout.clone(), tx.stewards.clone());
    for domain in layout.definition().domains.iter().filter(|domain| domain.enforce_ranges) {
        let gone = before.ranges_of(domain.index).filter(|range| !after.ranges.contains(range));
        let new = after.ranges_of(domain.index).filter(|range| !before.ranges.contains(range));
        let changed = StewardData::new(Vec::new(), Rules::default(), gone.chain(new).cloned().collect());
        if changed.ranges.is_empty() {
            continue;
        }
        if changed.ranges.iter().any(|range| !range.types.is_empty()) {
            // A type's first range shuts its documents out of all others.
            for (feed, column) in layout.definition().columns_of(domain.index) {
                if feed.columns[column].id.is_some_and(|id| id.range_type.is_some()) {
                    affected.whole_feed(feed);
                }
            }
        }
        let mut ids = tx.sorter(8);
        let mut note = |id: NewId| {
            let is_inside = changed.ranges_with(domain, None, &id).next().is_some();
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
