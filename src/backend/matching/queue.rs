//! Every proposed match, the largest historic amount first. Once it is computed, it answers without the database.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use rust_decimal::Decimal;
use serde::Serialize;

use super::deciding::{MatchAnswer, MatchDecision};
use super::footprint::Footprint;
use super::shape::Shape;
use super::sides::{MatchScope, Sides};
use crate::backend::tables::address::IdScope;
use crate::backend::tables::legacy_amounts::IdAmount;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{historic_ids, legacy_amounts, mappings, refusals};
use crate::error::{Error, Result};
use crate::model::amounts::Amounts;
use crate::model::country;
use crate::model::definition::Definition;
use crate::model::id::Domain;
use crate::model::mapping::{Role, check_fit, known_domain, year_matches};
use crate::model::matching::{Match, Reason, Records, Study};
use crate::model::types::{NewId, WarehouseId};
use crate::model::value::Text;
use crate::model::words::counted;

/// What to match, as typed. Without a domain or countries, all of them.
#[derive(Clone, Debug, Default)]
pub struct MatchRequest {
    pub domain: Option<String>,
    pub countries: Vec<String>,
}

/// One side's IDs in order, with their names end to end: a million separate texts would take twice the memory.
pub(super) struct Named<Id> {
    ids: Vec<Id>,
    names: String,
    ends: Vec<usize>,
}

impl<Id: Ord> Named<Id> {
    pub fn new() -> Self {
        Self { ids: Vec::new(), names: String::new(), ends: Vec::new() }
    }

    pub fn push(&mut self, id: Id, cells: &[Text]) {
        self.ids.push(id);
        self.names.push_str(cells.first().map_or("", Text::as_str));
        self.ends.push(self.names.len());
    }

    pub fn number_of(&self, id: &Id) -> Option<u32> {
        self.ids.binary_search(id).ok().map(|at| at as u32)
    }

    pub fn get(&self, number: u32) -> (&Id, &str) {
        let at = number as usize;
        (&self.ids[at], &self.names[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]])
    }
}

struct Studied {
    scope: MatchScope,
    study: Study,
    old: Named<WarehouseId>,
    new: Named<NewId>,
    /// By old record, its total in each currency.
    amounts: HashMap<u32, Vec<(Text, Decimal)>>,
}

struct Item {
    studied: usize,
    found: Match,
}

#[derive(Default)]
pub struct MatchQueue {
    studied: Vec<Studied>,
    items: Vec<Item>,
    sure: usize,
}

/// An old record with the new one that is proposed for it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ProposedMatch<'a> {
    #[serde(flatten)]
    pub scope: &'a MatchScope,
    pub old_id: &'a WarehouseId,
    pub old_name: &'a str,
    pub new_id: &'a NewId,
    pub new_name: &'a str,
    #[serde(serialize_with = "role_by_name")]
    pub role: Role,
    #[serde(serialize_with = "three_decimals")]
    pub score: f32,
    pub sure: bool,
}

fn role_by_name<S: serde::Serializer>(role: &Role, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(role.into_str())
}

fn three_decimals<S: serde::Serializer>(score: &f32, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64((f64::from(*score) * 1000.0).round() / 1000.0)
}

/// A new record that an old one could be.
#[derive(Clone, Debug)]
pub struct MatchCandidate {
    pub id: NewId,
    pub name: Text,
    pub score: f32,
    pub reasons: Vec<Reason>,
}

impl MatchQueue {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn sure(&self) -> usize {
        self.sure
    }

    /// The old records whose search was cut short.
    pub fn crowded(&self) -> usize {
        self.studied.iter().map(|studied| studied.study.crowded()).sum()
    }

    /// What users must be told of [`Self::crowded`].
    pub fn caveat(&self) -> Option<String> {
        let records = counted(self.crowded() as u64, "old record");
        (self.crowded() > 0).then(|| format!("the search was cut short for {records}: too many new ones look alike"))
    }

    fn item(&self, at: usize) -> (&Studied, &Match) {
        (&self.studied[self.items[at].studied], &self.items[at].found)
    }

    pub fn get(&self, at: usize) -> ProposedMatch<'_> {
        let (studied, &Match { old, new, role, score, sure }) = self.item(at);
        let ((old_id, old_name), (new_id, new_name)) = (studied.old.get(old), studied.new.get(new));
        ProposedMatch { scope: &studied.scope, old_id, old_name, new_id, new_name, role, score, sure }
    }

    pub fn is_sure(&self, at: usize) -> bool {
        self.items[at].found.sure
    }

    pub fn reasons(&self, at: usize) -> Vec<Reason> {
        let (studied, found) = self.item(at);
        studied.study.compare(found.old, found.new).reasons
    }

    /// What the legacy facts have booked on the old ID.
    pub fn amounts(&self, at: usize) -> Amounts {
        let (studied, found) = self.item(at);
        Amounts(studied.amounts.get(&found.old).into_iter().flatten().cloned().collect())
    }

    /// The proposed one, then the next best.
    pub fn candidates(&self, at: usize) -> Vec<MatchCandidate> {
        let (studied, found) = self.item(at);
        let others = studied.study.candidates(found.old).into_iter().filter(|other| other.new != found.new);
        let candidate = |(new, score): (u32, f32)| {
            let (id, name) = studied.new.get(new);
            let reasons = studied.study.compare(found.old, new).reasons;
            MatchCandidate { id: id.clone(), name: name.into(), score, reasons }
        };
        [(found.new, found.score)]
            .into_iter()
            .chain(others.map(|other| (other.new, other.score)))
            .map(candidate)
            .collect()
    }

    pub fn decision(&self, at: usize, answer: MatchAnswer) -> MatchDecision {
        let found = self.get(at);
        MatchDecision { scope: found.scope.clone(), old_id: found.old_id.clone(), answer }
    }

    pub fn accepting_the_sure(&self) -> Vec<MatchDecision> {
        let sure = (0..self.len()).map(|at| (at, self.get(at))).filter(|(_, found)| found.sure);
        sure.map(|(at, found)| self.decision(at, MatchAnswer::Accept(found.new_id.clone(), found.role))).collect()
    }
}

/// The domains that are renumbered and have masters.
pub(super) fn matchable(definition: &Definition) -> impl Iterator<Item = (&Domain, Shape<'_>)> {
    let renumbered = definition.domains.iter().filter(|domain| domain.renumbered);
    renumbered.filter_map(|domain| Some((domain, Shape::of(definition, domain)?)))
}

/// Whether the whole queue takes so little work that it may be computed unasked.
pub fn is_quick(tx: &mut Tx<'_>) -> Result<bool> {
    const MOST_HISTORIC_IDS: u64 = 50_000;
    let mut count = 0;
    for (domain, _) in matchable(tx.layout.clone().definition()) {
        count += historic_ids::count_up_to(tx.store, &domain.name, MOST_HISTORIC_IDS)?;
    }
    Ok(count < MOST_HISTORIC_IDS)
}

/// `memory` is a limit that a user has set.
pub fn match_queue(tx: &mut Tx<'_>, request: &MatchRequest, memory: Option<usize>) -> Result<MatchQueue> {
    let (layout, stewards) = (tx.layout.clone(), tx.stewards.clone());
    let mut domains: Vec<_> = matchable(layout.definition()).collect();
    if let Some(typed) = &request.domain {
        let wanted = known_domain(typed, layout.definition())?;
        domains.retain(|(domain, _)| domain.index == wanted.index);
        if domains.is_empty() {
            let why =
                if wanted.renumbered { "no master feed has it as its key" } else { "it has `renumbered = false`" };
            return Err(Error::usage(format!("{} IDs cannot be matched", wanted.name)).hint(why));
        }
    }
    let mut wanted = Vec::new();
    for typed in &request.countries {
        wanted.push(&country::known(typed, &stewards.countries)?.code);
    }
    let (mut queue, mut footprint) = (MatchQueue::default(), Footprint::new(memory));
    for (domain, shape) in &domains {
        for country in layout.countries.iter().filter(|country| wanted.is_empty() || wanted.contains(country)) {
            let scope = IdScope { domain, country };
            let years = match domain.yearly {
                true => historic_ids::years_in(tx.store, scope)?.into_iter().map(Some).collect(),
                false => Vec::from_iter(historic_ids::any_in(tx.store, scope)?.then_some(None)),
            };
            for year in years {
                // Records that give no match are not kept.
                let mut with_these = footprint;
                if let Some(studied) = study(tx, &Sides { shape, scope, year }, &mut with_these)? {
                    queue.studied.push(studied);
                    footprint = with_these;
                }
            }
        }
    }
    for (at, studied) in queue.studied.iter().enumerate() {
        let matches = studied.study.matches();
        let unsure_mains = matches.iter().filter(|found| found.role == Role::Main && !found.sure);
        let unsure: HashSet<u32> = unsure_mains.map(|found| found.new).collect();
        // An alias cannot be accepted unseen while its main still needs a look.
        queue.items.extend(matches.iter().map(|&Match { old, new, role, score, sure }| Item {
            studied: at,
            found: Match { old, new, role, score, sure: sure && !unsure.contains(&new) },
        }));
    }
    queue.items.sort_by_cached_key(|item| {
        let totals = queue.studied[item.studied].amounts.get(&item.found.old).into_iter().flatten();
        Reverse(totals.map(|(_, total)| total.abs()).max())
    });
    queue.sure = queue.items.iter().filter(|item| item.found.sure).count();
    Ok(queue)
}

/// None where either side has nothing to offer.
fn study(tx: &mut Tx<'_>, sides: &Sides<'_>, footprint: &mut Footprint) -> Result<Option<Studied>> {
    let Sides { shape, scope, year } = *sides;
    let (mut mapped, mut rekeyed, mut closed) = (Vec::new(), HashSet::default(), Vec::new());
    mappings::each_of_scope(tx.store, scope, |mapping| {
        match mapping.role {
            _ if mapping.year != year => {}
            Role::Main | Role::Alias => mapped.push((mapping.old_id, mapping.new_id)),
            Role::Rekey => {
                rekeyed.insert(mapping.new_id);
                closed.push(mapping.old_id);
            }
        }
        Ok(())
    })?;
    mapped.sort_unstable();

    let mut records = Records::new(shape.columns.clone(), shape.label);
    let (mut old, mut new) = (Named::new(), Named::new());
    sides.each_old(tx, None, mapped.iter().map(|(old_id, _)| old_id), |id, cells| {
        if !footprint.admits_old(cells) {
            return;
        }
        let number = records.push_old(cells);
        if check_fit(scope.domain, &id).is_err() {
            records.close(number);
        }
        old.push(id, cells);
    })?;
    if old.ids.len() <= mapped.len() && !footprint.is_overrun() {
        return Ok(None);
    }
    // A rekey says that the new master is a new thing.
    sides.each_new(tx, None, |id, cells| {
        if !rekeyed.contains(&id) && footprint.admits_new(cells) {
            records.push_new(cells);
            new.push(id, cells);
        }
    })?;
    footprint.check()?;
    if new.ids.is_empty() {
        return Ok(None);
    }
    for (old_id, new_id) in mapped {
        match (old.number_of(&old_id), new.number_of(&new_id)) {
            (Some(old), Some(new)) => records.mapped(old, new),
            _ => closed.push(old_id),
        }
    }
    for refusal in refusals::of_scope(tx.store, scope)?.into_iter().filter(|refusal| refusal.year == year) {
        let Some(new_id) = refusal.new_id else {
            closed.push(refusal.old_id);
            continue;
        };
        if let Some((old, new)) = old.number_of(&refusal.old_id).zip(new.number_of(&new_id)) {
            records.rejected(old, new);
        }
    }
    for number in closed.iter().filter_map(|id| old.number_of(id)) {
        records.close(number);
    }
    let study = Study::new(records, &tx.store.watch)?;
    if study.matches().is_empty() && study.crowded() == 0 {
        return Ok(None);
    }

    let mut amounts: HashMap<u32, Vec<(Text, Decimal)>> = HashMap::default();
    legacy_amounts::each(tx, scope, |IdAmount { id, year: booked_in, currency, total }| {
        let Some(number) = old.number_of(&id).filter(|_| year_matches(booked_in, year)) else { return };
        let totals = amounts.entry(number).or_insert_with(|| Vec::with_capacity(1));
        match totals.iter_mut().find(|(known, _)| *known == currency) {
            Some((_, sum)) => *sum = sum.saturating_add(total),
            None => totals.push((currency, total)),
        }
    })?;
    let scope = MatchScope { domain: scope.domain.name.clone(), country: scope.country.clone(), year };
    Ok(Some(Studied { scope, study, old, new, amounts }))
}
