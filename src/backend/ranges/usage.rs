//! Which IDs the new system has given out: how full each range is, and what passes through outside them all.

use std::collections::BTreeMap;

use chrono::Days;
use foldhash::HashMap;

use crate::backend::placing::caches::Caches;
use crate::backend::tables::ods_ids::{DatedId, IdsIn};
use crate::backend::tables::runs;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::db::record;
use crate::error::Result;
use crate::model::definition::Kind;
use crate::model::id;
use crate::model::place::{IdAt, Way};
use crate::model::types::{DomainIx, NewId, Year};
use crate::model::value::{Text, parse_timestamp, timestamp_text};

const RECENT_DAYS: u64 = 90;

/// Some IDs: how many, and the lowest.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    pub count: u64,
    pub first: Vec<NewId>,
}

impl Listed {
    fn add(&mut self, id: &NewId) {
        self.count += 1;
        if self.first.len() < 1000 {
            self.first.push(id.clone());
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Used {
    pub ever: u64,
    /// In the last days, but not with the first load, which brought all that was given out before it.
    pub recently: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// By the range's name.
    pub used: HashMap<Text, Used>,
    /// Over how many days [`Used::recently`] was counted.
    pub recent_days: u64,
    /// Masters from their feed's last run that pass through unmapped.
    pub new: Listed,
    /// IDs that pass through and lie in none of the domain's ranges, if it has any.
    pub outside: Listed,
}

/// Counting reads through the ODS, so the result is kept until somebody commits.
#[derive(Default)]
pub struct KnownUsage {
    revision: i64,
    by_domain: BTreeMap<DomainIx, Usage>,
}

impl KnownUsage {
    pub fn of(&mut self, tx: &mut Tx<'_>, domain: DomainIx) -> Result<&Usage> {
        if std::mem::replace(&mut self.revision, tx.revision) != tx.revision {
            self.by_domain.clear();
        }
        Ok(match self.by_domain.entry(domain) {
            std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::btree_map::Entry::Vacant(unknown) => unknown.insert(count(tx, domain)?),
        })
    }
}

record! {
    pub struct GivenId {
        pub id: NewId,
        pub year: Option<Year>,
        /// It came with its master's last run.
        pub is_new: bool,
        pub created: Text,
    }
}

fn count(tx: &mut Tx<'_>, index: DomainIx) -> Result<Usage> {
    let layout = tx.layout.clone();
    let stewards = tx.stewards.clone();
    let domain = &layout.definition().domains[index];
    let has_ranges = stewards.ranges_of(index).next().is_some();
    let mut ids = tx.sorter(32);
    let mut first_load = tx.now.clone();
    for (feed, column) in layout.definition().owners_of(index) {
        let is_master = feed.kind == Kind::Master;
        if !is_master && !has_ranges {
            continue;
        }
        let last_run = runs::last_stamp(tx.store, &feed.name)?;
        IdsIn { feed, column }.each_created(tx, |(DatedId { id, year }, created)| {
            let is_new = is_master && created == last_run;
            if !has_ranges && !is_new {
                return Ok(());
            }
            if created < first_load {
                first_load = created.clone();
            }
            ids.push_as(&(id::order(&id) + " " + &Year::to_cell(year)), &GivenId { id, year, is_new, created })
        })?;
    }
    let mut ids = ids.finish()?;
    let mut caches = Caches::new(tx);
    let now = parse_timestamp(&tx.now).unwrap_or_default();
    let since = parse_timestamp(&first_load).unwrap_or(now).max(now - Days::new(RECENT_DAYS));
    let mut usage = Usage { recent_days: (now - since).num_days().unsigned_abs(), ..Usage::default() };
    let since = timestamp_text(since);
    while let Some(batch) = ids.next_distinct_as::<GivenId>(BATCH)? {
        let mut doubtful = Vec::new();
        for given in &batch {
            let mut is_outside = has_ranges;
            for range in stewards.ranges_with(domain, given.year, &given.id) {
                let used = usage.used.entry(range.name.clone()).or_default();
                used.ever += 1;
                used.recently += u64::from(given.created > since);
                is_outside = false;
            }
            if is_outside || given.is_new {
                doubtful.push((given, is_outside));
            }
        }
        let passes = caches.answer(tx.store, doubtful.len(), |placer, at| {
            let (given, _) = doubtful[at];
            let new = |country| IdAt { domain: index, country, year: given.year, id: &given.id };
            // Where an ID is mapped in any country, a steward has seen it.
            let ways: Vec<_> = stewards.positions().filter_map(|country| placer.translate(new(country)).ok()).collect();
            !ways.is_empty() && ways.iter().all(|(_, way)| *way == Way::PassedThrough)
        })?;
        for ((given, is_outside), _) in doubtful.into_iter().zip(passes).filter(|(_, passes)| *passes) {
            if is_outside {
                usage.outside.add(&given.id);
            }
            if given.is_new {
                usage.new.add(&given.id);
            }
        }
    }
    Ok(usage)
}
