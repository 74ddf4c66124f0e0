//! The two honest fixes of a collision: the same thing under its old ID, or a different thing under a free one.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::ToCompactString;
use serde::Serialize;

use super::decisions::nothing_selected;
use super::{Plan, steward};
use crate::backend::Backend;
use crate::backend::held::{self, HeldSelection};
use crate::backend::layout::own::{MAPPINGS, new_address, old_address};
use crate::backend::layout::{Layout, Own, hold};
use crate::backend::names::Names;
use crate::backend::placing::singles;
use crate::backend::ranges::taken::taken_spellings;
use crate::backend::store::Lookup;
use crate::backend::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::finding::{Code, Finding};
use crate::model::id::{Domain, Storage, folded};
use crate::model::mapping::{Mapping, Role};
use crate::model::names::unlike;
use crate::model::place::Cause;
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::{Row, Text};
use crate::model::words::{counted, quoted};

/// A colliding ID with both of its names, and the ID that `Different` would store it under.
#[derive(Clone, Debug, Serialize)]
pub struct Collision {
    pub domain: Text,
    pub country: Text,
    pub year: Text,
    pub id: Text,
    /// The taken ID that it collides with, which may differ from it in case.
    pub taken_id: Option<Text>,
    pub old_name: Text,
    pub new_name: Text,
    pub alike: bool,
    pub free_id: Option<Text>,
}

/// Each new ID with its order and its year, by domain and country.
type Colliding = BTreeMap<(usize, Text), BTreeSet<(Text, Text, Text)>>;

impl Backend {
    /// The first `limit` colliding IDs among these rows, and how many there are.
    pub fn collisions(&mut self, selections: &[HeldSelection], limit: usize) -> Result<(Vec<Collision>, u64)> {
        self.read(|tx| {
            let colliding = colliding(tx, selections)?;
            Ok((described(tx, &colliding, limit, true)?, colliding.values().map(|ids| ids.len() as u64).sum()))
        })
    }
}

fn colliding(tx: &mut Tx<'_>, selections: &[HeldSelection]) -> Result<Colliding> {
    let (layout, mut colliding) = (tx.layout.clone(), Colliding::new());
    for feed in &layout.definition().feeds {
        let mut selected = held::selected(tx, feed, selections)?;
        while let Some((_, row)) = selected.next_row()? {
            if let Some((domain, _)) =
                layout.definition().domain(&row[hold::SUBJECT]).filter(|_| row[hold::CAUSE] == Cause::Collision.name())
            {
                let id =
                    (crate::model::id::order(&row[hold::VALUE]), row[hold::VALUE].clone(), row[hold::DETAIL].clone());
                colliding.entry((domain, row[hold::COUNTRY].clone())).or_default().insert(id);
            }
        }
    }
    Ok(colliding)
}

fn described(tx: &mut Tx<'_>, colliding: &Colliding, limit: usize, with_free_ids: bool) -> Result<Vec<Collision>> {
    let (layout, mut found) = (tx.layout.clone(), Vec::new());
    for ((index, country), ids) in colliding {
        let (domain, letter) = (&layout.definition().domains[*index], tx.setting.letter(country));
        let ids: Vec<_> = ids.iter().take(limit - found.len()).map(|(_, id, year)| (id, year)).collect();
        let passing: Vec<Text> = ids.iter().filter_map(|(id, _)| domain.pass_through(id, letter)).collect();
        let spellings = taken_spellings(tx, domain, country, passing.iter())?;
        let taken_id = |id: &Text| {
            let own = domain.pass_through(id, letter)?;
            let other = spellings.get(&folded(&own)).filter(|taken| !taken.contains(&own)).and_then(BTreeSet::first);
            Some(other.cloned().unwrap_or(own))
        };
        let address = |id: &Text| old_address(domain, country, &taken_id(id).unwrap_or_default());
        let old_names = Names::old(tx, &ids.iter().map(|(id, _)| address(id)).collect())?;
        let new_names = Names::new_ids(tx, *index, &ids.iter().map(|(id, _)| (*id).clone()).collect())?;
        let mut free = free_ids(tx, *index, country, if with_free_ids { ids.len() } else { 0 })?.into_iter();
        for (id, year) in ids {
            let (old_name, new_name) = (
                old_names.get(&address(id)).cloned().unwrap_or_default(),
                new_names.get(id).cloned().unwrap_or_default(),
            );
            let (alike, free_id) = (!unlike(&old_name, &new_name), free.next());
            found.push(Collision {
                domain: domain.name.clone(),
                country: country.clone(),
                year: year.clone(),
                id: id.clone(),
                taken_id: taken_id(id),
                old_name,
                new_name,
                alike,
                free_id,
            });
        }
    }
    Ok(found)
}

/// A round number near the top of what the domain stores, where the new system is least likely to come.
fn first_free_candidate(domain: &Domain) -> u128 {
    match domain.storage {
        Storage::Smallint => 30_000,
        Storage::Integer => 2_000_000_000,
        storage => (storage.largest().min(999_999_999_999) + 1) / 10 * 9,
    }
}

/// Up to `count` numbers that are in no range, taken in no year, and unknown to the new system.
fn free_ids(tx: &mut Tx<'_>, index: usize, country: &str, count: usize) -> Result<Vec<Text>> {
    let (layout, setting, mut free) = (tx.layout.clone(), tx.setting.clone(), Vec::new());
    let domain = &layout.definition().domains[index];
    let spans: Vec<_> =
        setting.ranges.iter().filter(|range| range.domain == index).filter_map(|range| range.span.numbers()).collect();
    let (start, last) = (first_free_candidate(domain), domain.storage.largest());
    for (mut next, last) in [(start, last), (1, start.saturating_sub(1))] {
        while free.len() < count && next <= last {
            if let Some((_, to)) = spans.iter().find(|(from, to)| (*from..=*to).contains(&next)) {
                next = to + 1;
                continue;
            }
            let before_a_range = spans.iter().filter(|(from, _)| *from > next).map(|(from, _)| from - 1).min();
            let end = (next + (count as u128).max(1000)).min(last).min(before_a_range.unwrap_or(last));
            let candidates: Vec<Text> = (next..=end).map(|number| number.to_compact_string()).collect();
            let mut used = BTreeSet::new();
            let addresses: Vec<_> = candidates.iter().map(|id| old_address(domain, country, id)).collect();
            for (own, id, by) in [(Own::HistoricIds, "id", "address"), (MAPPINGS, "old_id", "old_address")] {
                used.extend(
                    tx.store
                        .find(
                            &Lookup::by_code(format!("SELECT {id} FROM {}", tx.own(own).sql), by),
                            &singles(&addresses),
                        )?
                        .concat(),
                );
            }
            let new_ids: Vec<_> =
                candidates.iter().filter_map(|id| domain.new_id_of(id, setting.letter(country))).collect();
            for (feed, column) in layout.definition().columns_of(index) {
                let probe = Layout::id_probe(feed, column);
                let lookup =
                    Lookup::new(format!("SELECT DISTINCT {} FROM {}", probe.0, layout.ods(feed).sql), vec![probe]);
                used.extend(
                    tx.store
                        .find(&lookup, &singles(&new_ids))?
                        .iter()
                        .filter_map(|row| domain.pass_through(&row[0], setting.letter(country))),
                );
            }
            free.extend(candidates.into_iter().filter(|id| !used.contains(id)));
            next = end + 1;
        }
    }
    free.truncate(count);
    Ok(free)
}

pub fn plan(tx: &mut Tx<'_>, same: bool, selections: &[HeldSelection], plan: &mut Plan) -> Result<()> {
    let (layout, colliding) = (tx.layout.clone(), colliding(tx, selections)?);
    let collisions = described(tx, &colliding, steward::MOST_EDITS + 1, !same)?;
    if collisions.is_empty() {
        return Err(Error { message: "none of these held rows has an ID that collides".into(), ..nothing_selected() });
    }
    let domain_of = |collision: &Collision| layout.definition().domain(&collision.domain).map(|(_, domain)| domain);
    let addresses: BTreeSet<_> = collisions
        .iter()
        .filter_map(|collision| Some(new_address(domain_of(collision)?, &collision.country, &collision.id)))
        .collect();
    // A rekey whose target has become historic is replaced.
    let mapped =
        tx.store.find(&tx.own(MAPPINGS).by(&[7]), &singles(&addresses))?.into_iter().map(|row| row[..7].to_vec());
    let mut mapped: BTreeMap<Row, Row> = mapped.map(|row| (StewardTable::Mappings.identity(&row), row)).collect();
    let mut edits = Vec::new();
    for collision in &collisions {
        let Collision { domain, country, year, id, taken_id, old_name, new_name, alike, free_id } = collision.clone();
        if same && !alike {
            let message =
                format!("{domain} {id} in {country} was {}, and is now {}", quoted(&old_name), quoted(&new_name));
            plan.outcome.find(
                Finding::new(Code::UnlikeNames, message)
                    .hint("if they are different things, store the new one under a free ID: `held different`"),
            );
        }
        let old_id = if same { taken_id } else { free_id };
        let old_id = old_id.ok_or_else(|| {
            Error::refused(format!("there is no ID to store {domain} {id} under in {country}"))
                .hint("map it by hand, or widen `stored_as`")
        })?;
        let after =
            Mapping { domain, country, year, new_id: id, old_id, role: if same { Role::Main } else { Role::Rekey } }
                .into_row(Text::default());
        edits.push(Edit {
            table: StewardTable::Mappings,
            before: mapped.remove(&StewardTable::Mappings.identity(&after)),
            after: Some(after),
            line: None,
        });
    }
    let ids = counted(edits.len() as u64, "colliding ID");
    plan.outcome.summary = if same {
        format!("the same thing as the historic one: {ids}")
    } else {
        format!("a different thing, stored under a free ID: {ids}")
    };
    steward::plan(&edits, plan)
}
