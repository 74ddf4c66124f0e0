//! Keeps the index of historic IDs in step with the legacy rows, and follows each ID that comes or goes.

use std::collections::{BTreeMap, BTreeSet};

use super::legacy_scan::{Miscounted, index_differences};
use super::outcome::{MOST_FINDINGS, Outcome};
use crate::backend::placing::affected_rows::AffectedRows;
use crate::backend::ranges::dense_history::TouchedNumbers;
use crate::backend::ranges::taken::MappedYears;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::historic_ids::{HistoricId, origin_of};
use crate::backend::tables::running_totals::RunningTotals;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{historic_ids, mappings};
use crate::error::Result;
use crate::model::check::conflicts_with_history;
use crate::model::definition::{Definition, Feed};
use crate::model::finding::{Code, Finding};
use crate::model::mapping::{Mapping, Role, year_matches};
use crate::model::types::{CountryCode, DomainName, WarehouseId, Year};
use crate::model::value::{EMPTY, Text};
use crate::spill::Sorter;

type ScopeKey = (DomainName, CountryCode);
type IdsByScope = BTreeMap<ScopeKey, Vec<WarehouseId>>;

pub struct HistoricIndex {
    /// By address, so that each ID is written once and in the table's order, however its rows are scattered.
    counts: Sorter,
    touched: BTreeMap<ScopeKey, TouchedScope>,
    /// The origins whose IDs affect rows whenever they are counted, and not only when they come or go.
    followed: BTreeSet<Text>,
}

/// A domain and country whose IDs change.
struct TouchedScope {
    had_history: bool,
    numbers: TouchedNumbers,
    /// The first mappings whose old IDs are no longer historic; whether that is an error shows at the end.
    orphaned: Vec<Mapping>,
}

/// An ID that has become historic in a year, or has ceased to be.
struct Flip {
    id: WarehouseId,
    year: Option<Year>,
    came: bool,
    /// The years in which it stays historic.
    remaining: Vec<Option<Year>>,
}

impl HistoricIndex {
    pub fn new(tx: &Tx<'_>) -> Self {
        Self { counts: tx.sorter(8), touched: BTreeMap::new(), followed: BTreeSet::new() }
    }

    pub fn follow_all_of(&mut self, feed: &Feed, column: usize) {
        self.followed.insert(origin_of(feed, column));
    }

    /// A negative `row_count` counts rows out.
    pub fn count(&mut self, id: HistoricId) -> Result<()> {
        self.counts.push_as(&id.address, &id)
    }

    pub fn count_row(
        &mut self,
        definition: &Definition,
        feed: &Feed,
        country: &CountryCode,
        row: &[Text],
        sign: i64,
    ) -> Result<()> {
        for (column, id) in feed.id_columns().filter(|(column, _)| !row[*column].is_empty()) {
            let scope = IdScope { domain: &definition.domains[id.domain], country };
            let label = feed.label_of(column).map_or(EMPTY, |label| row[label].clone());
            let old_id = scope.domain.old_id(&row[column]);
            self.count(HistoricId::new(scope, origin_of(feed, column), old_id, id.year_in(row), label).times(sign))?;
        }
        Ok(())
    }

    /// Brings the index in line with a feed's legacy rows as they stand.
    pub fn recount(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        country: &CountryCode,
        affected: &mut AffectedRows,
        outcome: &mut Outcome,
    ) -> Result<()> {
        self.flush(tx, affected, outcome)?;
        index_differences(tx, feed, country, |_, Miscounted { found, indexed }| {
            if indexed != 0 {
                self.count(found.clone().times(-indexed))?;
            }
            self.count(found)
        })?;
        self.flush(tx, affected, outcome)
    }

    fn flush(&mut self, tx: &mut Tx<'_>, affected: &mut AffectedRows, outcome: &mut Outcome) -> Result<()> {
        let layout = tx.layout.clone();
        let (total, mut done) = (self.counts.count(), 0);
        let mut counts = std::mem::replace(&mut self.counts, tx.sorter(8)).finish()?;
        let (mut totals, mut addresses) = (RunningTotals::default(), 0);
        let mut followed_ids = IdsByScope::new();
        while let Some(id) = counts.next_as::<HistoricId>()? {
            done += 1;
            let key = (id.domain.clone(), id.country.clone());
            if self.followed.contains(&id.origin) {
                let ids = followed_ids.entry(key.clone()).or_default();
                if ids.last() != Some(&id.id) {
                    ids.push(id.id.clone());
                }
            }
            if counts.is_at(&id.address) {
                totals.add(id);
                continue;
            }
            if !self.touched.contains_key(&key)
                && let Some(scope) = scope_of(layout.definition(), &key)
            {
                let (had_history, numbers) = (historic_ids::any_in(tx.store, scope)?, TouchedNumbers::default());
                self.touched.insert(key, TouchedScope { had_history, numbers, orphaned: Vec::new() });
            }
            totals.add(id);
            addresses += 1;
            if addresses % BATCH == 0 || done == total {
                tx.store.watch.working("indexing", (done, total), done)?;
                self.write(tx, &mut totals, std::mem::take(&mut followed_ids), affected, outcome)?;
            }
        }
        Ok(())
    }

    fn write(
        &mut self,
        tx: &mut Tx<'_>,
        totals: &mut RunningTotals<HistoricId>,
        mut affecting: IdsByScope,
        affected: &mut AffectedRows,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let layout = tx.layout.clone();
        let mut flips: BTreeMap<ScopeKey, Vec<Flip>> = BTreeMap::new();
        totals.flush(tx.store, |before, after| {
            for (rows, others, came) in [(after, before, true), (before, after, false)] {
                for row in rows.chunk_by(|a, b| a.year == b.year).filter_map(<[_]>::first) {
                    if others.iter().any(|other| year_matches(other.year, row.year)) {
                        continue;
                    }
                    let remaining = others.iter().filter(|_| !came).map(|other| other.year).collect();
                    let flip = Flip { id: row.id.clone(), year: row.year, came, remaining };
                    flips.entry((row.domain.clone(), row.country.clone())).or_default().push(flip);
                }
            }
        })?;
        for (key, flips) in flips {
            let Some(scope) = scope_of(layout.definition(), &key) else { continue };
            if let Some(touched) = self.touched.get_mut(&key) {
                for flip in &flips {
                    touched.numbers.note(&flip.id, flip.came);
                }
            }
            self.conflicts(tx, scope, &flips, outcome)?;
            affecting.entry(key.clone()).or_default().extend(flips.into_iter().map(|flip| flip.id));
        }
        for (key, ids) in affecting {
            if let Some(scope) = scope_of(layout.definition(), &key) {
                affected.old_ids(tx, scope, &ids.into_iter().collect())?;
            }
        }
        tx.store.start_writing()
    }

    /// History is fact, so whatever its arrival conflicts with is a warning.
    fn conflicts(&mut self, tx: &mut Tx<'_>, scope: IdScope<'_>, flips: &[Flip], outcome: &mut Outcome) -> Result<()> {
        let stewards = tx.stewards.clone();
        let domain = scope.domain;
        let Some(country) = stewards.country(scope.country) else { return Ok(()) };
        let mut targets: BTreeMap<WarehouseId, Vec<Mapping>> = BTreeMap::new();
        for stored in mappings::to_any_spelling(tx.store, scope, flips.iter().map(|flip| &flip.id))? {
            targets.entry(stored.old_id.folded()).or_default().push(stored.mapping());
        }
        let mut in_ranges = Vec::new();
        for flip in flips {
            let mut aimed: Vec<&Mapping> = targets.get(&flip.id.folded()).into_iter().flatten().collect();
            aimed.retain(|mapping| {
                year_matches(flip.year, mapping.year) && (mapping.old_id == flip.id || mapping.role == Role::Rekey)
            });
            if flip.came && aimed.is_empty() && domain.renumbered {
                let over_it = stewards
                    .ranges_over(domain.index, &flip.id)
                    .filter(|range| range.covers(country, flip.year, &flip.id));
                in_ranges.extend(over_it.map(|range| (flip, range)));
            }
            for mapping in aimed.into_iter().filter(|mapping| !flip.remaining.contains(&mapping.year)) {
                match conflicts_with_history(mapping, flip.came) {
                    Some(finding) if flip.came => outcome.find(finding.as_warning()),
                    Some(_) => self.note_orphan(mapping),
                    None => {}
                }
            }
        }
        let mapped = MappedYears::read(tx.store, domain, country, in_ranges.iter().map(|(flip, _)| &flip.id))?;
        for (flip, range) in
            in_ranges.into_iter().filter(|(flip, range)| range.collides(flip.year, mapped.of(&flip.id)))
        {
            let message = format!(
                "{} {} is historic in {}, and lies in the range {}",
                domain.name,
                flip.id,
                country.code,
                range.describe()
            );
            let hint = "new rows with that number are held until it is mapped";
            outcome.find(Finding::new(Code::Collision, message).hint(hint).as_warning());
        }
        Ok(())
    }

    fn note_orphan(&mut self, mapping: &Mapping) {
        let touched = self.touched.get_mut(&(mapping.domain.clone(), mapping.country.clone()));
        if let Some(touched) = touched.filter(|touched| touched.orphaned.len() < MOST_FINDINGS) {
            touched.orphaned.push(mapping.clone());
        }
    }

    /// What can only be said once all of a change's IDs are counted.
    pub fn finish(&mut self, tx: &mut Tx<'_>, affected: &mut AffectedRows, outcome: &mut Outcome) -> Result<()> {
        self.flush(tx, affected, outcome)?;
        let layout = tx.layout.clone();
        for (key, TouchedScope { had_history, numbers, orphaned }) in std::mem::take(&mut self.touched) {
            let Some(scope) = scope_of(layout.definition(), &key) else { continue };
            let (domain, country) = &key;
            let has_history = historic_ids::any_in(tx.store, scope)?;
            numbers.summarise(tx.store, scope)?;
            if has_history {
                for finding in orphaned.iter().filter_map(|mapping| conflicts_with_history(mapping, false)) {
                    outcome.find(finding);
                }
            } else if !orphaned.is_empty() {
                outcome.find(Finding::new(
                    Code::NoHistory,
                    format!("{country} will have {domain} mappings, but no history"),
                ));
            }
            if has_history && !had_history {
                for unproven in historic_ids::unproven_mappings(tx.store, scope)? {
                    if let Some(finding) = conflicts_with_history(&unproven.mapping(), false) {
                        outcome.find(finding.as_warning());
                    }
                }
            }
        }
        Ok(())
    }
}

fn scope_of<'a>(definition: &'a Definition, (domain, country): &'a ScopeKey) -> Option<IdScope<'a>> {
    Some(IdScope { domain: definition.domain(domain)?, country })
}
