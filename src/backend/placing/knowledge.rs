//! Answers the place step's questions from the database.
//!
//! A question that cannot be answered yet is noted and gets a provisional no. The row is then placed again once all
//! open questions are fetched together, so the rules stand only in the model and still cost few round trips.

use std::sync::Arc;

use super::memo::{Memo, Source};
use crate::backend::layout::own::{MAPPINGS, address, new_address, old_address};
use crate::backend::layout::{Layout, Own, SOURCE_KEY};
use crate::backend::ods;
use crate::backend::store::{Lookup, Store, quote};
use crate::backend::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::id::folded;
use crate::model::key::key_of;
use crate::model::mapping::{Role, year_matches};
use crate::model::place::{Cause, Decision, Facts, Header, IdAt, Placer, Setting, SourceRow, Version};
use crate::model::value::{Row, Text};

/// Of one domain in one country, by ID. Each answer lists years.
#[derive(Default)]
struct Ids {
    mappings: Memo<Vec<(Text, Text, Role)>>,
    historic: Memo<Vec<Text>>,
    targets: Memo<Vec<Text>>,
}

/// Of one feed in one country, by key.
#[derive(Default)]
struct Tables {
    legacy: Memo<bool>,
    placed: Memo<Option<bool>>,
}

/// Of one feed, by source key.
#[derive(Default)]
struct Sources {
    versions: Memo<Option<Version>>,
    holds: Memo<Option<(Text, Cause)>>,
    /// Country, run and decision.
    decisions: Memo<Vec<(Text, Text, Option<Decision>)>>,
    waits: Memo<bool>,
}

/// Holds only while nothing that it has answered changes: for one feed's rows, not across feeds.
pub struct Knowledge {
    layout: Arc<Layout>,
    setting: Arc<Setting>,
    ids: Vec<Ids>,
    tables: Vec<Tables>,
    sources: Vec<Sources>,
    missed: bool,
}

fn defaults<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}

impl Knowledge {
    pub fn new(tx: &Tx<'_>) -> Self {
        let (definition, countries) = (tx.layout.definition(), tx.setting.countries.len());
        Self {
            ids: defaults(definition.domains.len() * countries),
            tables: defaults(definition.feeds.len() * countries),
            sources: defaults(definition.feeds.len()),
            layout: tx.layout.clone(),
            setting: tx.setting.clone(),
            missed: false,
        }
    }

    /// Runs `step` for each of `count` things until it has had true answers to all that it asks.
    pub fn answer<T>(
        &mut self,
        store: &mut Store,
        count: usize,
        mut step: impl FnMut(&mut Placer<'_, Self>, usize) -> T,
    ) -> Result<Vec<T>> {
        self.trim();
        let (layout, setting) = (self.layout.clone(), self.setting.clone());
        let mut results: Vec<Option<T>> = defaults(count);
        loop {
            let mut open = false;
            for (index, result) in results.iter_mut().enumerate().filter(|(_, result)| result.is_none()) {
                self.missed = false;
                let value =
                    step(&mut Placer { definition: layout.definition(), setting: &setting, facts: self }, index);
                *result = (!self.missed).then_some(value);
                open |= self.missed;
            }
            if !open {
                return Ok(results.into_iter().flatten().collect());
            }
            self.fetch_ids(store)?;
            self.fetch_tables(store)?;
            self.fetch_sources(store)?;
        }
    }

    fn trim(&mut self) {
        let most = (256 * BATCH / self.setting.countries.len().max(4)).max(BATCH);
        for ids in &mut self.ids {
            ids.mappings.trim(most);
            ids.historic.trim(most);
            ids.targets.trim(most);
        }
        for tables in &mut self.tables {
            tables.legacy.trim(most);
            tables.placed.trim(most);
        }
        for sources in &mut self.sources {
            sources.versions.trim(BATCH);
            sources.holds.trim(BATCH);
            sources.decisions.trim(BATCH);
            sources.waits.trim(BATCH);
        }
    }

    fn fetch_ids(&mut self, store: &mut Store) -> Result<()> {
        let (layout, countries) = (&self.layout, &self.setting.countries);
        for (index, ids) in self.ids.iter_mut().enumerate() {
            let (domain, country) =
                (&layout.definition().domains[index / countries.len()], &countries[index % countries.len()].code);
            let source = |columns: &str, own: Own, by: &str| Source {
                lookup: Lookup::by_code(format!("SELECT {columns} FROM {}", layout.own(own).sql), by),
                scope: vec![domain.name.clone(), country.clone()],
                any_case: (by != "new_address").then_some((domain, country.as_str())),
            };
            let (old, year) = (
                |id: &str| old_address(domain, country, id),
                |years: &mut Vec<Text>, row: &mut Row| years.push(row[1].clone()),
            );
            if ids.mappings.is_asked() {
                let source = source("new_id, year, old_id, role", MAPPINGS, "new_address");
                ids.mappings.fetch(
                    store,
                    &source,
                    |id| new_address(domain, country, id),
                    |found, row| {
                        let role = Role::named(&row[3]).filter(|role| *role != Role::Alias);
                        found.reserve_exact(1);
                        found.extend(role.map(|role| (row[1].clone(), row[2].clone(), role)));
                    },
                )?;
            }
            if ids.historic.is_asked() {
                ids.historic.fetch(store, &source("id, year", Own::HistoricIds, "address"), old, year)?;
            }
            if ids.targets.is_asked() {
                ids.targets.fetch(store, &source("old_id, year", MAPPINGS, "old_address"), old, year)?;
            }
        }
        Ok(())
    }

    fn fetch_tables(&mut self, store: &mut Store) -> Result<()> {
        let (layout, countries) = (&self.layout, &self.setting.countries);
        for (index, tables) in self.tables.iter_mut().enumerate() {
            let (feed, country) =
                (&layout.definition().feeds[index / countries.len()], &countries[index % countries.len()].code);
            if tables.legacy.is_asked() {
                let key = feed.warehouse_key().into_iter().map(|column| &feed.columns[column]);
                let by: Vec<_> =
                    key.map(|column| (format!("t.{}", quote(&column.name)), layout.stored_type(column))).collect();
                let columns: Vec<_> = by.iter().map(|(column, _)| column.as_str()).collect();
                let statement = format!("SELECT {} FROM {} t", columns.join(", "), layout.legacy_rows(feed, country));
                let lookup = Lookup { indexed: layout.adoption(feed, country).is_none(), ..Lookup::new(statement, by) };
                tables.legacy.fetch(
                    store,
                    &Source { lookup, scope: Vec::new(), any_case: None },
                    |key| key.into(),
                    |found, _| *found = true,
                )?;
            }
            if tables.placed.is_asked() {
                let source = by_source_key(format!(
                    "SELECT {SOURCE_KEY}, _replaced_on FROM {}",
                    layout.loaded(feed, country).sql
                ));
                tables.placed.fetch(
                    store,
                    &source,
                    |key| key.into(),
                    |found, row| *found = Some(!row[1].is_empty()),
                )?;
            }
        }
        Ok(())
    }

    fn fetch_sources(&mut self, store: &mut Store) -> Result<()> {
        let layout = &self.layout;
        for (feed, sources) in layout.definition().feeds.iter().zip(&mut self.sources) {
            let by_address = |columns: &str, own: Own| Source {
                lookup: Lookup::by_code(format!("SELECT {columns} FROM {}", layout.own(own).sql), "address"),
                scope: vec![feed.name.clone()],
                any_case: None,
            };
            let probe = |key: &str| address(&[&feed.name, key]);
            if sources.versions.is_asked() {
                let source = by_source_key(layout.ods(feed).select());
                sources.versions.fetch(
                    store,
                    &source,
                    |key| key.into(),
                    |found, row| *found = Some(ods::stored(feed, row).row.current),
                )?;
            }
            if sources.holds.is_asked() {
                let source =
                    by_source_key(format!("SELECT {SOURCE_KEY}, country, cause FROM {}", layout.holds(feed).sql));
                sources.holds.fetch(
                    store,
                    &source,
                    |key| key.into(),
                    |found, row| {
                        *found = Cause::named(&row[2])
                            .filter(|cause| !cause.is_bridge())
                            .map(|cause| (row[1].clone(), cause));
                    },
                )?;
            }
            if sources.decisions.is_asked() {
                let source = by_address("source_key, country, run, decision", Own::Decisions);
                sources.decisions.fetch(store, &source, probe, |found, row| {
                    found.push((row[1].clone(), row[2].clone(), Decision::named(&row[3])))
                })?;
            }
            if sources.waits.is_asked() {
                sources.waits.fetch(store, &by_address("source_key", Own::Waits), probe, |found, _| *found = true)?;
            }
        }
        Ok(())
    }

    fn slot(&self, thing: usize, country: usize) -> usize {
        thing * self.setting.countries.len() + country
    }
}

fn by_source_key(statement: String) -> Source<'static> {
    Source { lookup: Lookup::by_code(statement, SOURCE_KEY), scope: Vec::new(), any_case: None }
}

impl Facts for Knowledge {
    fn mapping(&mut self, new: IdAt<'_>) -> Option<(Text, Role)> {
        let slot = self.slot(new.domain, new.country);
        let found = self.ids[slot].mappings.get(new.id, &[], &mut self.missed)?;
        found.iter().find(|(year, ..)| year == new.year).map(|(_, old_id, role)| (old_id.clone(), *role))
    }

    fn is_historic(&mut self, old: IdAt<'_>) -> bool {
        let slot = self.slot(old.domain, old.country);
        let years = self.ids[slot].historic.get(&folded(old.id), &[], &mut self.missed);
        years.is_some_and(|years| years.iter().any(|year| year_matches(year, old.year)))
    }

    fn is_target(&mut self, old: IdAt<'_>) -> bool {
        let slot = self.slot(old.domain, old.country);
        self.ids[slot]
            .targets
            .get(&folded(old.id), &[], &mut self.missed)
            .is_some_and(|years| years.iter().any(|year| year == old.year))
    }

    fn has_legacy(&mut self, feed: usize, country: usize, key: &[Text]) -> bool {
        let slot = self.slot(feed, country);
        let found = match key {
            [only] => self.tables[slot].legacy.get(only, &[], &mut self.missed),
            _ => self.tables[slot].legacy.get(&key_of(key, &(0..key.len()).collect::<Vec<_>>()), key, &mut self.missed),
        };
        found == Some(&true)
    }

    fn placed(&mut self, feed: usize, country: usize, key: &str) -> Option<bool> {
        let slot = self.slot(feed, country);
        *self.tables[slot].placed.get(key, &[], &mut self.missed)?
    }

    fn header(&mut self, feed: usize, key: &str) -> Option<Header> {
        let hold = self.sources[feed].holds.get(key, &[], &mut self.missed).cloned().flatten();
        Some(Header { current: self.sources[feed].versions.get(key, &[], &mut self.missed)?.clone()?, hold })
    }

    fn decision(&mut self, feed: usize, row: &SourceRow, country: &str) -> Option<Decision> {
        let found = self.sources[feed].decisions.get(&row.key, &[], &mut self.missed)?;
        // A row that was discarded while it had no country stays so when it gets one.
        let made_in = |wanted: &str| found.iter().find(|(country, run, _)| country == wanted && *run == row.run);
        made_in("").or(made_in(country))?.2
    }

    fn waits(&mut self, feed: usize, key: &str) -> bool {
        self.sources[feed].waits.get(key, &[], &mut self.missed) == Some(&true)
    }
}
