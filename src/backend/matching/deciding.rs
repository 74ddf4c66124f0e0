//! A steward's answers to proposed matches, as one change: mappings for the accepted, and refusals for the rest.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::sides::MatchScope;
use crate::backend::change::entry::{Entry, OwnTarget};
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::Plan;
use crate::backend::edit::write_edits::{MOST_EDITS, plan_edits, too_many_edits};
use crate::backend::tables::address::IdScope;
use crate::backend::tables::ods_ids::id_columns;
use crate::backend::tables::refusals::Refusal;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{historic_ids, mappings, refusals};
use crate::db::ToRow;
use crate::error::Result;
use crate::model::country;
use crate::model::finding::{Code, Finding};
use crate::model::mapping::{Mapping, Role, known_domain, year_in};
use crate::model::steward::{Edit, StewardTable};
use crate::model::types::{NewId, WarehouseId, Year};
use crate::model::value::EMPTY;
use crate::model::words::{counted, quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MatchAnswer {
    /// With the role that was proposed. The change gives each new ID exactly one main, whichever pairs it holds.
    Accept(NewId, Role),
    Reject(NewId),
    NoSuccessor,
}

/// Its names and IDs may be as typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchDecision {
    pub scope: MatchScope,
    pub old_id: WarehouseId,
    pub answer: MatchAnswer,
}

pub fn plan_matches(tx: &mut Tx<'_>, decisions: &[MatchDecision], plan: &mut Plan) -> Result<()> {
    if decisions.len() > MOST_EDITS {
        return Err(too_many_edits());
    }
    let (layout, stewards) = (tx.layout.clone(), tx.stewards.clone());
    let (mut accepted, mut addresses, mut refused) = (Vec::new(), BTreeSet::new(), Vec::new());
    for MatchDecision { scope, old_id, answer } in decisions {
        let of = known_domain(&scope.domain, layout.definition())?;
        let country = country::known(&scope.country, &stewards.countries)?.code.clone();
        let (domain, year, old_id) = (of.name.clone(), year_in(of, &Year::to_cell(scope.year))?, of.old_id(old_id));
        if of.yearly && year.is_none() {
            return Err(Finding::new(Code::Invalid, format!("{domain} IDs are counted by year"))
                .hint("give the fiscal year")
                .into());
        }
        match answer {
            MatchAnswer::Accept(new_id, role) => {
                let new_id = of.new_id(new_id);
                addresses.insert(IdScope { domain: of, country: &country }.new_address(&new_id));
                accepted.push(Mapping { domain, country, year, new_id, old_id, role: *role });
            }
            MatchAnswer::Reject(id) => {
                refused.push(Refusal { domain, country, year, old_id, new_id: Some(of.new_id(id)) });
            }
            MatchAnswer::NoSuccessor => refused.push(Refusal { domain, country, year, old_id, new_id: None }),
        }
    }
    let stored = mappings::by_new_addresses(tx.store, &addresses)?;
    let edits = with_roles(accepted, stored.iter().map(|stored| stored.mapping()).collect());

    let mut known: HashSet<_> = refusals::among(tx.store, &refused)?.iter().map(Refusal::to_row).collect();
    refused.retain(|refusal| known.insert(refusal.to_row()));
    let rejected = refused.iter().filter(|refusal| refusal.new_id.is_some()).count();
    let counts = [
        (edits.len(), "pair", "accepted"),
        (rejected, "pair", "rejected"),
        (refused.len() - rejected, "old ID", "without a successor"),
    ];
    let counts = counts.iter().filter(|(count, ..)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, noun, how)| format!("{} {how}", counted(*count as u64, noun))).collect();
    plan.outcome.summary = if counts.is_empty() { "match".into() } else { format!("match: {}", counts.join(", ")) };
    for refusal in refused {
        plan.entries.push_own(OwnTarget::Refusals, &Entry::new(None, Some(refusal)))?;
    }
    plan_edits(&edits, plan)
}

/// A new ID's first old ID is its main one, and all further ones are aliases.
fn with_roles(mut accepted: Vec<Mapping>, stored: Vec<Mapping>) -> Vec<Edit> {
    let new_of = |it: &Mapping| (it.domain.clone(), it.country.clone(), it.year, it.new_id.clone());
    let mut with_main: HashSet<_> = stored.iter().filter(|it| it.role == Role::Main).map(new_of).collect();
    let pairs: HashSet<_> = stored.iter().map(|it| (new_of(it), &it.old_id)).collect();
    accepted.retain(|it| !pairs.contains(&(new_of(it), &it.old_id)));
    accepted.sort_by_key(|it| it.role != Role::Main);
    let edit = |mapping: Mapping| {
        let role = if with_main.insert(new_of(&mapping)) { Role::Main } else { Role::Alias };
        Edit::adding(StewardTable::Mappings, Mapping { role, ..mapping }.into_row(EMPTY))
    };
    accepted.into_iter().map(edit).collect()
}

pub fn execute_refusals(tx: &mut Tx<'_>, entries: &[Entry<Refusal>], execution: &mut Execution) -> Result<()> {
    let stored = refusals::among(tx.store, entries.iter().filter_map(Entry::either))?;
    let stored: HashSet<_> = stored.iter().map(Refusal::to_row).collect();
    for entry in entries {
        let Some(refusal) = entry.either() else { continue };
        if stored.contains(&refusal.to_row()) != entry.before.is_some() {
            execution.stale(format!("the answer for {} {} in {}", refusal.domain, refusal.old_id, refusal.country));
        }
    }
    let removed: Vec<_> = entries.iter().flat_map(|entry| &entry.before).collect();
    let added: Vec<_> = entries.iter().flat_map(|entry| &entry.after).collect();
    let mut by_scope: BTreeMap<_, Vec<&Refusal>> = BTreeMap::new();
    for refusal in &added {
        by_scope.entry((&refusal.domain, &refusal.country)).or_default().push(refusal);
    }
    let layout = tx.layout.clone();
    for ((domain, country), refused) in by_scope {
        let scope = IdScope { domain: known_domain(domain, layout.definition())?, country };
        for finding in faults(tx, scope, &refused)? {
            execution.outcome.find(finding);
        }
    }
    if execution.outcome.has_errors() { Ok(()) } else { refusals::replace(tx.store, &removed, &added) }
}

/// A mistyped ID would otherwise be refused in silence, and the meant one be offered again.
fn faults(tx: &mut Tx<'_>, scope: IdScope<'_>, refused: &[&Refusal]) -> Result<Vec<Finding>> {
    let addresses = refused.iter().map(|refusal| scope.old_address(&refusal.old_id)).collect();
    let historic = historic_ids::by_addresses(tx.store, &addresses)?;
    let historic: HashSet<_> = historic.into_iter().map(|found| (found.id, found.year)).collect();
    let mapped = mappings::by_old_addresses(tx.store, &addresses)?;
    let mapped: HashMap<_, _> = mapped.into_iter().map(|found| ((found.old_id, found.year), found.new_id)).collect();
    let mut unknown: BTreeSet<NewId> = refused.iter().filter_map(|refusal| refusal.new_id.clone()).collect();
    for column in id_columns(tx.layout.clone().definition(), scope.domain.index) {
        for id in column.among(tx, &unknown)? {
            unknown.remove(&id);
        }
    }
    let fault = |Refusal { domain, country, year, old_id, new_id }: &Refusal| {
        if ![None, *year].into_iter().any(|year| historic.contains(&(old_id.clone(), year))) {
            let message = format!("{domain} {} is not historic in {country}", quoted(old_id));
            return Some(Finding::new(Code::UnknownOldId, message).hint("check the ID and the country"));
        }
        let successor = mapped.get(&(old_id.clone(), *year));
        if let Some(successor) = successor.filter(|successor| new_id.as_ref().is_none_or(|id| id == *successor)) {
            let message = format!("{domain} {old_id} in {country} is mapped to {successor}");
            return Some(Finding::new(Code::Invalid, message).hint("remove that mapping first"));
        }
        let message =
            format!("no new {domain} {} is loaded", quoted(new_id.as_ref().filter(|id| unknown.contains(*id))?));
        Some(Finding::new(Code::Invalid, message).hint("the old ID stands first, and the new one second"))
    };
    Ok(refused.iter().filter_map(|refusal| fault(refusal)).collect())
}
