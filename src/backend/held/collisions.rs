//! The two honest fixes of a collision: the same thing under its old ID, or a different thing under a free one.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::selection::{nothing_selected, selected_holds};
use crate::backend::change::outcome::Plan;
use crate::backend::edit::write_edits::{MOST_EDITS, plan_edits};
use crate::backend::matching::doubt::{Likeness, likenesses};
use crate::backend::ranges::taken::taken_spellings;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::holds::SelectedHold;
use crate::backend::tables::ods_ids::id_columns;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{codes, labels, mappings};
use crate::error::{Error, Result};
use crate::model::check::StewardRows;
use crate::model::finding::{Code, Finding};
use crate::model::id;
use crate::model::id::{Domain, Storage};
use crate::model::mapping::{Mapping, Role};
use crate::model::place::Cause;
use crate::model::selection::HeldSelection;
use crate::model::steward::{Edit, StewardTable};
use crate::model::types::{CountryCode, DomainIx, DomainName, NewId, WarehouseId, Year};
use crate::model::value::{EMPTY, Text};
use crate::model::words::{counted, quoted};

/// A colliding ID with both of its names, and the ID that `Different` would store it under.
#[derive(Clone, Debug, Serialize)]
pub struct Collision {
    pub domain: DomainName,
    pub country: CountryCode,
    pub year: Option<Year>,
    pub id: NewId,
    /// The taken ID that it collides with, which may differ from it in case.
    pub taken_id: Option<WarehouseId>,
    pub old_name: Text,
    pub new_name: Text,
    pub likeness: Likeness,
    pub free_id: Option<WarehouseId>,
}

/// A main mapping says that the colliding ID is the same thing as the historic one, and a rekey that it is another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CollisionAnswer {
    id: CollisionId,
    role: Role,
}

pub type CollisionId = (DomainName, CountryCode, Option<Year>, NewId);

impl Collision {
    pub fn identity(&self) -> CollisionId {
        (self.domain.clone(), self.country.clone(), self.year, self.id.clone())
    }

    /// What the two records suggest. None where there is nothing to compare.
    pub fn suggested_role(&self) -> Option<Role> {
        match self.likeness {
            Likeness::Alike => Some(Role::Main),
            Likeness::Doubtful => Some(Role::Rekey),
            Likeness::Unknown => None,
        }
    }

    pub fn answered(&self, role: Role) -> CollisionAnswer {
        CollisionAnswer { id: self.identity(), role }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CollidingId {
    order: Text,
    id: NewId,
    year: Option<Year>,
}

type Colliding = BTreeMap<(DomainIx, CountryCode), BTreeSet<CollidingId>>;

/// The first `limit` colliding IDs among these rows, and how many there are.
pub fn first_collisions(tx: &mut Tx<'_>, selections: &[HeldSelection], limit: usize) -> Result<(Vec<Collision>, u64)> {
    let colliding = colliding(tx, selections)?;
    Ok((described(tx, &colliding, limit, true)?, colliding.values().map(|ids| ids.len() as u64).sum()))
}

fn colliding(tx: &mut Tx<'_>, selections: &[HeldSelection]) -> Result<Colliding> {
    let layout = tx.layout.clone();
    let mut colliding = Colliding::new();
    for feed in &layout.definition().feeds {
        let mut selected = selected_holds(tx, feed, selections)?;
        while let Some(hold) = selected.next_as::<SelectedHold>()? {
            if hold.cause == Cause::Collision
                && let (Some(domain), Some(country)) = (layout.definition().domain(&hold.subject), hold.country)
            {
                let id = CollidingId {
                    order: id::order(&hold.value),
                    id: hold.value.into(),
                    year: Year::in_cell(&hold.detail),
                };
                colliding.entry((domain.index, country)).or_default().insert(id);
            }
        }
    }
    Ok(colliding)
}

fn described(tx: &mut Tx<'_>, colliding: &Colliding, limit: usize, with_free_ids: bool) -> Result<Vec<Collision>> {
    let layout = tx.layout.clone();
    let mut found = Vec::new();
    for ((index, country), ids) in colliding {
        let domain = &layout.definition().domains[*index];
        let scope = IdScope { domain, country };
        let letter = tx.stewards.letter(country);
        let ids: Vec<_> = ids.iter().take(limit - found.len()).collect();
        let passing: Vec<_> = ids.iter().filter_map(|colliding| domain.pass_through(&colliding.id, letter)).collect();
        let spellings = taken_spellings(tx.store, scope, &passing)?;
        let taken_id = |colliding: &&CollidingId| {
            let own = domain.pass_through(&colliding.id, letter)?;
            let other = spellings.get(&own.folded()).filter(|taken| !taken.contains(&own)).and_then(BTreeSet::first);
            Some(other.cloned().unwrap_or(own))
        };
        let taken_ids: Vec<_> = ids.iter().map(taken_id).collect();
        let old_names = labels::of_old_ids(tx, scope, taken_ids.iter().flatten())?;
        let new_names = labels::of_new_ids(tx, domain, ids.iter().map(|colliding| &colliding.id))?;
        let mut free = free_ids(tx, scope, if with_free_ids { ids.len() } else { 0 })?.into_iter();
        let mut likeness = HashMap::default();
        for year in ids.iter().map(|colliding| colliding.year).collect::<BTreeSet<_>>() {
            let of_year = ids.iter().zip(&taken_ids).filter(|(colliding, _)| colliding.year == year);
            let pairs: Vec<_> = of_year.filter_map(|(it, taken)| Some((taken.clone()?, it.id.clone()))).collect();
            let judged = likenesses(tx, scope, year, &pairs)?;
            likeness.extend(pairs.into_iter().map(|(_, id)| (year, id)).zip(judged));
        }
        for (CollidingId { id, year, .. }, taken_id) in ids.into_iter().zip(taken_ids) {
            let old_name = taken_id.as_ref().and_then(|id| old_names.get(id)).cloned().unwrap_or_default();
            let new_name = new_names.get(id).cloned().unwrap_or_default();
            found.push(Collision {
                domain: domain.name.clone(),
                country: country.clone(),
                year: *year,
                id: id.clone(),
                taken_id,
                likeness: likeness.remove(&(*year, id.clone())).unwrap_or(Likeness::Unknown),
                old_name,
                new_name,
                free_id: free.next(),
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
fn free_ids(tx: &mut Tx<'_>, scope: IdScope<'_>, count: usize) -> Result<Vec<WarehouseId>> {
    let domain = scope.domain;
    let spans: Vec<_> = tx.stewards.ranges_of(domain.index).filter_map(|range| range.span.numbers()).collect();
    let mut free = Vec::new();
    let (start, last) = (first_free_candidate(domain), domain.storage.largest());
    for (mut next, last) in [(start, last), (1, start.saturating_sub(1))] {
        while free.len() < count && next <= last {
            if let Some((_, to)) = spans.iter().find(|(from, to)| (*from..=*to).contains(&next)) {
                next = to + 1;
                continue;
            }
            let before_a_range = spans.iter().filter(|(from, _)| *from > next).map(|(from, _)| from - 1).min();
            let end = (next + (count as u128).max(1000)).min(last).min(before_a_range.unwrap_or(last));
            free.extend(unused(tx, scope, (next..=end).map(WarehouseId::of_number).collect())?);
            next = end + 1;
        }
    }
    free.truncate(count);
    Ok(free)
}

fn unused(tx: &mut Tx<'_>, scope: IdScope<'_>, mut ids: Vec<WarehouseId>) -> Result<Vec<WarehouseId>> {
    let (domain, letter) = (scope.domain, tx.stewards.letter(scope.country));
    let mut used: HashSet<WarehouseId> = taken_spellings(tx.store, scope, &ids)?.into_keys().collect();
    let new_ids = ids.iter().filter_map(|id| domain.new_id_of(id, letter)).collect();
    for column in id_columns(tx.layout.clone().definition(), domain.index) {
        used.extend(column.among(tx, &new_ids)?.iter().filter_map(|id| domain.pass_through(id, letter)));
    }
    let coded = codes::leading_to(tx.store, &domain.name, &new_ids)?;
    used.extend(coded.iter().filter_map(|code| domain.pass_through(&code.id, letter)));
    ids.retain(|id| !used.contains(id));
    Ok(ids)
}

/// Gives all colliding IDs among these rows one role.
pub fn plan_collisions(tx: &mut Tx<'_>, role: Role, selections: &[HeldSelection], plan: &mut Plan) -> Result<()> {
    let colliding = colliding(tx, selections)?;
    let collisions = described(tx, &colliding, MOST_EDITS + 1, role == Role::Rekey)?;
    plan_roles(tx, collisions.into_iter().map(|collision| (collision, role)).collect(), plan)
}

pub fn plan_answers(
    tx: &mut Tx<'_>,
    selections: &[HeldSelection],
    answers: &[CollisionAnswer],
    plan: &mut Plan,
) -> Result<()> {
    let roles: HashMap<_, _> = answers.iter().map(|answer| (&answer.id, answer.role)).collect();
    let colliding = colliding(tx, selections)?;
    let collisions = described(tx, &colliding, MOST_EDITS + 1, true)?.into_iter();
    let answered = collisions.filter_map(|it| roles.get(&it.identity()).copied().map(|role| (it, role)));
    plan_roles(tx, answered.collect(), plan)
}

fn plan_roles(tx: &mut Tx<'_>, collisions: Vec<(Collision, Role)>, plan: &mut Plan) -> Result<()> {
    if collisions.is_empty() {
        return Err(Error { message: "none of these held rows has an ID that collides".into(), ..nothing_selected() });
    }
    let mut addresses = BTreeSet::new();
    for (Collision { domain, country, id, .. }, _) in &collisions {
        addresses
            .extend(tx.layout.definition().domain(domain).map(|domain| IdScope { domain, country }.new_address(id)));
    }
    // A rekey whose target has become historic is replaced.
    let mut mapped = StewardRows::default();
    for stored in mappings::by_new_addresses(tx.store, &addresses)? {
        mapped.insert(StewardTable::Mappings, stored.steward_row());
    }
    let mut edits = Vec::new();
    let kept = collisions.iter().filter(|(_, role)| *role == Role::Main).count();
    for (Collision { domain, country, year, id, taken_id, old_name, new_name, likeness, free_id }, role) in collisions {
        let same = role == Role::Main;
        if same && likeness == Likeness::Doubtful {
            let message = if old_name.is_empty() || new_name.is_empty() {
                format!("the old and the new record of {domain} {id} in {country} differ")
            } else if old_name == new_name {
                format!("{domain} {id} in {country} is still {}, but differs in its other columns", quoted(&old_name))
            } else {
                format!("{domain} {id} in {country} was {}, and is now {}", quoted(&old_name), quoted(&new_name))
            };
            let hint = "if they are different things, store the new one under a free ID: `held different`";
            plan.outcome.find(Finding::new(Code::UnlikeNames, message).hint(hint));
        }
        let Some(old_id) = (if same { taken_id } else { free_id }) else {
            return Err(Error::refused(format!("there is no ID to store {domain} {id} under in {country}"))
                .hint("map it by hand, or widen `stored_as`"));
        };
        let after = Mapping { domain, country, year, new_id: id, old_id, role }.into_row(EMPTY);
        let before = mapped.like(StewardTable::Mappings, &after).cloned();
        edits.push(Edit { before, ..Edit::adding(StewardTable::Mappings, after) });
    }
    let ways = [
        (kept, "the same thing as the historic one"),
        (edits.len() - kept, "a different thing, stored under a free ID"),
    ];
    let ways = ways.iter().filter(|(count, _)| *count > 0);
    let ways: Vec<_> = ways.map(|(count, way)| format!("{way}: {}", counted(*count as u64, "colliding ID"))).collect();
    plan.outcome.summary = ways.join("; ");
    plan_edits(&edits, plan)
}
