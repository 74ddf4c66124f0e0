//! Answers the place step's questions from the database.
//!
//! A question that cannot be answered yet is noted and gets a provisional no. The row is then placed again once all
//! open questions are fetched together, so the rules stand only in the model and still cost few round trips.

use std::sync::Arc;

use super::cache::{Budget, Cache};
use crate::backend::tables::address::IdScope;
use crate::backend::tables::codes::CodedId;
use crate::backend::tables::country_rows::Presence;
use crate::backend::tables::decisions::{DecisionOfKey, RunAsText};
use crate::backend::tables::historic_ids::{HistoricId, HistoricYear};
use crate::backend::tables::holds::HoldCause;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::mappings::{MappedId, StoredMapping, TargetYear};
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{
    codes, country_rows, decisions, historic_ids, holds, legacy, mappings, mends, ods, waits,
};
use crate::db::{FromRow, Store};
use crate::error::Result;
use crate::model::code::PartnerCode;
use crate::model::definition::Feed;
use crate::model::id::folded;
use crate::model::key::key_of_parts;
use crate::model::mapping::{Mapping, Role, year_matches};
use crate::model::place::{Facts, Header, HeaderHold, IdAt, Placer, SourceRow, StewardData, Version};
use crate::model::release::{BoundDecision, Decision, decision_in_force};
use crate::model::types::{CountryCode, CountryIx, DomainIx, FeedIx, NewId, WarehouseId, Year};
use crate::model::value::{Row, Text};

const LEAST_BYTES: usize = 4 << 20;
/// For answers that serve one source row each, so that reading many ahead gains nothing.
const SOURCE_BYTES: usize = 2 << 20;

/// Of one domain in one country, by ID.
#[derive(Default)]
struct OfIds {
    mappings: Cache<Vec<Translated>>,
    historic: Cache<Vec<Option<Year>>>,
    targets: Cache<Vec<Option<Year>>>,
}

struct Translated {
    year: Option<Year>,
    old_id: WarehouseId,
    role: Role,
}

/// Of one feed in one country, by key.
#[derive(Default)]
struct OfTables {
    legacy: Cache<bool>,
    placed: Cache<Option<bool>>,
}

/// Of one feed, by source key.
#[derive(Default)]
struct OfSources {
    versions: Cache<Option<Version>>,
    holds: Cache<Option<HeaderHold>>,
    decisions: Cache<Vec<BoundDecision>>,
    waits: Cache<bool>,
}

/// Holds only while nothing that it has answered changes: for one feed's rows, not across feeds.
pub struct Caches {
    layout: Arc<Layout>,
    stewards: Arc<StewardData>,
    /// By domain, then by country.
    ids: Vec<Vec<OfIds>>,
    /// By feed, then by country.
    tables: Vec<Vec<OfTables>>,
    sources: Vec<OfSources>,
    codes: Cache<Option<NewId>>,
    /// For all but `sources`.
    budget: Budget,
    sources_budget: Budget,
    missed: bool,
    /// In the last [`Self::answer`].
    pub had_to_fetch: bool,
}

fn defaults<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

impl Caches {
    pub fn new(tx: &Tx<'_>) -> Self {
        let (definition, countries) = (tx.layout.definition(), tx.stewards.countries.len());
        Self {
            ids: definition.domains.iter().map(|_| defaults(countries)).collect(),
            tables: definition.feeds.iter().map(|_| defaults(countries)).collect(),
            sources: defaults(definition.feeds.len()),
            codes: Cache::default(),
            layout: tx.layout.clone(),
            stewards: tx.stewards.clone(),
            budget: Budget::new(tx.memory(3).max(LEAST_BYTES)),
            sources_budget: Budget::new(SOURCE_BYTES),
            missed: false,
            had_to_fetch: false,
        }
    }

    /// Takes all of a new ID's mappings in one country from a caller who has them already.
    pub fn learn_new_id(&mut self, (domain, country): (DomainIx, CountryIx), id: &NewId, mapped: &[StoredMapping]) {
        let translating = mapped.iter().map(StoredMapping::mapping).filter(Mapping::translates);
        let answer = translating.map(|Mapping { year, old_id, role, .. }| Translated { year, old_id, role });
        self.ids[domain][country].mappings.learn(id.text(), answer.collect());
    }

    /// The same for all that makes a warehouse ID taken, in any spelling.
    pub fn learn_old_id(
        &mut self,
        (domain, country): (DomainIx, CountryIx),
        id: &WarehouseId,
        historic: &[HistoricId],
        targets: &[StoredMapping],
    ) {
        let ids = &mut self.ids[domain][country];
        ids.historic.learn(folded(id), historic.iter().map(|found| found.year).collect());
        ids.targets.learn(folded(id), targets.iter().map(|found| found.year).collect());
    }

    /// Runs `step` for each of `count` things until it has had true answers to all that it asks.
    pub fn answer<T>(
        &mut self,
        store: &mut Store,
        count: usize,
        mut step: impl FnMut(&mut Placer<'_, Self>, usize) -> T,
    ) -> Result<Vec<T>> {
        self.trim_shared();
        self.had_to_fetch = false;
        let (layout, stewards) = (self.layout.clone(), self.stewards.clone());
        let mut results: Vec<Option<T>> = defaults(count);
        loop {
            let mut open = false;
            for (index, result) in results.iter_mut().enumerate().filter(|(_, result)| result.is_none()) {
                self.missed = false;
                let value =
                    step(&mut Placer { definition: layout.definition(), stewards: &stewards, facts: self }, index);
                *result = (!self.missed).then_some(value);
                open |= self.missed;
            }
            if !open {
                self.forget_sources();
                return Ok(results.into_iter().flatten().collect());
            }
            self.had_to_fetch = true;
            self.fetch_ids(store)?;
            self.fetch_tables(store)?;
            self.fetch_sources(store)?;
        }
    }

    /// Nearly every row is asked for its decision. Fetching those first spares placing each row twice.
    pub fn fetch_decisions(&mut self, store: &mut Store, feed: &Feed, rows: &[SourceRow]) -> Result<()> {
        for row in rows {
            self.sources[feed.index].decisions.get(&row.key, &[], &mut self.missed);
        }
        self.fetch_sources(store)
    }

    fn trim_shared(&mut self) {
        if !self.budget.starts_over() {
            return;
        }
        self.codes.forget();
        for ids in self.ids.iter_mut().flatten() {
            ids.mappings.forget();
            ids.historic.forget();
            ids.targets.forget();
        }
        for tables in self.tables.iter_mut().flatten() {
            tables.legacy.forget();
            tables.placed.forget();
        }
    }

    fn forget_sources(&mut self) {
        for sources in &mut self.sources {
            sources.versions.forget();
            sources.holds.forget();
            sources.decisions.forget();
            sources.waits.forget();
        }
    }

    fn fetch_ids(&mut self, store: &mut Store) -> Result<()> {
        let dialect = store.dialect;
        self.codes.fetch(
            store,
            &mut self.budget,
            || codes::translations(dialect),
            |found, row| CodedId::from_row(row).map(|coded| *found = Some(coded.id)),
        )?;
        for (domain, by_country) in self.layout.definition().domains.iter().zip(&mut self.ids) {
            for (country, ids) in self.stewards.countries.iter().zip(by_country) {
                let scope = IdScope { domain, country: &country.code };
                let add_mapping = |found: &mut Vec<Translated>, row: &mut Row| {
                    let MappedId { year, old_id, role, .. } = MappedId::from_row(row)?;
                    if role != Role::Alias {
                        found.reserve_exact(1);
                        found.push(Translated { year, old_id, role });
                    }
                    Ok(())
                };
                ids.mappings.fetch(store, &mut self.budget, || mappings::translations(dialect, scope), add_mapping)?;
                ids.historic.fetch(
                    store,
                    &mut self.budget,
                    || historic_ids::years(dialect, scope),
                    |years, row| HistoricYear::from_row(row).map(|found| years.push(found.year)),
                )?;
                ids.targets.fetch(
                    store,
                    &mut self.budget,
                    || mappings::targets(dialect, scope),
                    |years, row| TargetYear::from_row(row).map(|found| years.push(found.year)),
                )?;
            }
        }
        Ok(())
    }

    fn fetch_tables(&mut self, store: &mut Store) -> Result<()> {
        let layout = &self.layout;
        for (feed, by_country) in layout.definition().feeds.iter().zip(&mut self.tables) {
            for (country, tables) in self.stewards.countries.iter().zip(by_country) {
                tables.legacy.fetch(store, &mut self.budget, || legacy::keys(layout, feed, &country.code), is_there)?;
                tables.placed.fetch(
                    store,
                    &mut self.budget,
                    || country_rows::presence(layout, feed, &country.code),
                    |found, row| Presence::from_row(row).map(|placed| *found = Some(!placed.replaced_on.is_empty())),
                )?;
            }
        }
        Ok(())
    }

    fn fetch_sources(&mut self, store: &mut Store) -> Result<()> {
        let (layout, dialect) = (&self.layout, store.dialect);
        for (feed, sources) in layout.definition().feeds.iter().zip(&mut self.sources) {
            sources.versions.fetch_with(|keys| {
                let rows = ods::fetch_in(store, layout, feed, keys)?;
                let mut rows: Vec<_> = rows.into_iter().map(|stored| stored.row).collect();
                mends::lay_over(store, layout, feed, &mut rows)?;
                Ok(rows.into_iter().map(|row| (row.key, Some(row.current))).collect())
            })?;
            let add_hold = |found: &mut Option<HeaderHold>, row: &mut Row| {
                let HoldCause { country, cause, .. } = HoldCause::from_row(row)?;
                *found = (!cause.is_bridge()).then_some(HeaderHold { country, cause });
                Ok(())
            };
            sources.holds.fetch(store, &mut self.sources_budget, || holds::causes(dialect, feed), add_hold)?;
            let add_decision = |found: &mut Vec<BoundDecision>, row: &mut Row| {
                let DecisionOfKey { country, run: RunAsText(run), decision, .. } = DecisionOfKey::from_row(row)?;
                found.push(BoundDecision { country, run, decision });
                Ok(())
            };
            sources.decisions.fetch(
                store,
                &mut self.sources_budget,
                || decisions::by_key(dialect, &feed.name),
                add_decision,
            )?;
            sources.waits.fetch(store, &mut self.sources_budget, || waits::by_key(dialect, &feed.name), is_there)?;
        }
        Ok(())
    }
}

fn is_there(found: &mut bool, _: &mut Row) -> Result<()> {
    *found = true;
    Ok(())
}

impl Facts for Caches {
    fn coded(&mut self, domain: DomainIx, code: &PartnerCode) -> Option<NewId> {
        let identity = codes::identity(&self.layout.definition().domains[domain].name, code);
        self.codes.get(&identity, &[], &mut self.missed)?.clone()
    }

    fn mapping(&mut self, new: IdAt<'_, NewId>) -> Option<(WarehouseId, Role)> {
        let found = self.ids[new.domain][new.country].mappings.get(new.id, &[], &mut self.missed)?;
        found.iter().find(|mapped| mapped.year == new.year).map(|mapped| (mapped.old_id.clone(), mapped.role))
    }

    fn is_historic(&mut self, old: IdAt<'_, WarehouseId>) -> bool {
        let years = self.ids[old.domain][old.country].historic.get(&folded(old.id), &[], &mut self.missed);
        years.is_some_and(|years| years.iter().any(|year| year_matches(*year, old.year)))
    }

    fn is_target(&mut self, old: IdAt<'_, WarehouseId>) -> bool {
        let years = self.ids[old.domain][old.country].targets.get(&folded(old.id), &[], &mut self.missed);
        years.is_some_and(|years| years.contains(&old.year))
    }

    fn has_legacy(&mut self, feed: FeedIx, country: CountryIx, key: &[Text]) -> bool {
        let parts = if key.len() == 1 { &[] } else { key };
        self.tables[feed][country].legacy.get(&key_of_parts(key), parts, &mut self.missed) == Some(&true)
    }

    fn placed(&mut self, feed: FeedIx, country: CountryIx, key: &str) -> Option<bool> {
        *self.tables[feed][country].placed.get(key, &[], &mut self.missed)?
    }

    fn header(&mut self, feed: FeedIx, key: &str) -> Option<Header> {
        let hold = self.sources[feed].holds.get(key, &[], &mut self.missed).cloned().flatten();
        Some(Header { current: self.sources[feed].versions.get(key, &[], &mut self.missed)?.clone()?, hold })
    }

    fn decision(&mut self, feed: FeedIx, row: &SourceRow, country: Option<&CountryCode>) -> Option<Decision> {
        decision_in_force(self.sources[feed].decisions.get(&row.key, &[], &mut self.missed)?, row.run, country)
    }

    fn waits(&mut self, feed: FeedIx, key: &str) -> bool {
        self.sources[feed].waits.get(key, &[], &mut self.missed) == Some(&true)
    }
}
