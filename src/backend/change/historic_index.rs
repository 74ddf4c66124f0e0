//! Keeps the index of historic IDs in step with the legacy rows, and follows each ID that comes or goes.

use std::collections::{BTreeMap, BTreeSet};

use super::legacy_scan::{Miscounted, index_differences};
use super::outcome::Outcome;
use crate::backend::placing::affected_rows::AffectedRows;
use crate::backend::ranges::dense_history::TouchedNumbers;
use crate::backend::ranges::taken::MappedYears;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::historic_ids::{HistoricId, origin_of};
use crate::backend::tables::running_totals::RunningTotals;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{historic_ids, mappings};
use crate::error::Result;
use crate::model::check::conflicts_with_history;
use crate::model::definition::{Definition, Feed};
use crate::model::finding::{Code, Finding};
use crate::model::mapping::{Mapping, Role, year_matches};
use crate::model::types::{CountryCode, DomainName, WarehouseId, Year};
use crate::model::value::{EMPTY, Text};

type ScopeKey = (DomainName, CountryCode);

#[derive(Default)]
pub struct HistoricIndex {
    counts: RunningTotals<HistoricId>,
    touched: BTreeMap<ScopeKey, TouchedScope>,
    /// Those that have been counted in since the last flush.
    pending: BTreeSet<ScopeKey>,
    /// Mappings whose old IDs are no longer historic; whether that is an error shows at the end.
    orphaned: Vec<Mapping>,
}

/// A domain and country whose IDs change.
struct TouchedScope {
    had_history: bool,
    numbers: TouchedNumbers,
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
    /// A negative `row_count` counts rows out.
    pub fn count(&mut self, id: HistoricId) {
        self.pending.insert((id.domain.clone(), id.country.clone()));
        self.counts.add(id);
    }

    pub fn count_row(&mut self, definition: &Definition, feed: &Feed, country: &CountryCode, row: &[Text], sign: i64) {
        for (column, id) in feed.id_columns().filter(|(column, _)| !row[*column].is_empty()) {
            let scope = IdScope { domain: &definition.domains[id.domain], country };
            let label = feed.label_of(column).map_or(EMPTY, |label| row[label].clone());
            let old_id = scope.domain.old_id(&row[column]);
            self.count(HistoricId::new(scope, origin_of(feed, column), old_id, id.year_in(row), label).times(sign));
        }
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
        index_differences(tx, feed, country, |tx, Miscounted { found, indexed }| {
            self.count(found.clone().times(-indexed));
            self.count(found);
            if self.counts.is_large() { self.flush(tx, affected, outcome) } else { Ok(()) }
        })?;
        self.flush(tx, affected, outcome)
    }

    pub fn flush(&mut self, tx: &mut Tx<'_>, affected: &mut AffectedRows, outcome: &mut Outcome) -> Result<()> {
        let layout = tx.layout.clone();
        for key in std::mem::take(&mut self.pending) {
            if let Some(scope) = scope_of(layout.definition(), &key).filter(|_| !self.touched.contains_key(&key)) {
                let had_history = historic_ids::any_in(tx.store, scope)?;
                self.touched.insert(key, TouchedScope { had_history, numbers: TouchedNumbers::default() });
            }
        }
        let mut flips: BTreeMap<ScopeKey, Vec<Flip>> = BTreeMap::new();
        self.counts.flush(tx.store, |before, after| {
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
            affected.old_ids(tx, scope, &flips.iter().map(|flip| flip.id.clone()).collect())?;
            self.conflicts(tx, scope, &flips, outcome)?;
        }
        Ok(())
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
                let over_it =
                    stewards.ranges_of(domain.index).filter(|range| range.covers(country, flip.year, &flip.id));
                in_ranges.extend(over_it.map(|range| (flip, range)));
            }
            for mapping in aimed.into_iter().filter(|mapping| !flip.remaining.contains(&mapping.year)) {
                match conflicts_with_history(mapping, flip.came) {
                    Some(finding) if flip.came => outcome.find(finding.as_warning()),
                    Some(_) => self.orphaned.push(mapping.clone()),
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

    /// What can only be said once all of a change's IDs are counted.
    pub fn finish(&mut self, tx: &mut Tx<'_>, affected: &mut AffectedRows, outcome: &mut Outcome) -> Result<()> {
        self.flush(tx, affected, outcome)?;
        let layout = tx.layout.clone();
        for (key, TouchedScope { had_history, numbers }) in std::mem::take(&mut self.touched) {
            let Some(scope) = scope_of(layout.definition(), &key) else { continue };
            let (domain, country) = &key;
            let has_history = historic_ids::any_in(tx.store, scope)?;
            numbers.summarise(tx.store, scope)?;
            let mut orphaned =
                self.orphaned.iter().filter(|mapping| mapping.domain == *domain && mapping.country == *country);
            if has_history {
                for finding in orphaned.filter_map(|mapping| conflicts_with_history(mapping, false)) {
                    outcome.find(finding);
                }
            } else if orphaned.next().is_some() {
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
