//! The checks of mappings, and of the collisions that they can bring into a range.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::findings::Findings;
use super::rows::{StewardRows, two_sources};
use super::small_tables::{Check, Number};
use crate::model::definition::Definition;
use crate::model::finding::{Code, Finding};
use crate::model::id::has_thousands_marks;
use crate::model::mapping::{Mapping, Role};
use crate::model::place::StewardData;
use crate::model::steward::StewardTable;
use crate::model::types::{CountryCode, DomainIx, NewId, WarehouseId, Year};
use crate::model::words::quoted;

/// What the warehouse knows of the numbers that the edits touch.
#[derive(Debug, Default)]
pub struct Surroundings {
    pub historic: HashSet<Number>,
    /// Those that are historic in any spelling, folded.
    pub historic_in_any_case: HashSet<Number>,
    /// Targets under which another new ID's rows stand.
    pub passed_through: HashSet<Number>,
}

/// A mapping's target, and the warehouse ID that its new ID would otherwise pass through as.
pub fn numbers_of(
    mapping: &Mapping,
    definition: &Definition,
    stewards: &StewardData,
) -> Option<(Number, Option<Number>)> {
    let domain = definition.domain(&mapping.domain)?;
    let number =
        |id: WarehouseId| Number { domain: domain.index, country: mapping.country.clone(), year: mapping.year, id };
    let own = domain.pass_through(&mapping.new_id, stewards.letter(&mapping.country));
    Some((number(mapping.old_id.clone()), own.map(number)))
}

/// What is wrong with a mapping, given whether its target is historic in a country that has history.
pub fn conflicts_with_history(mapping: &Mapping, historic: bool) -> Option<Finding> {
    let Mapping { domain, country, new_id, old_id, .. } = mapping;
    match (mapping.role, historic) {
        (Role::Rekey, true) => Some(
            Finding::new(
                Code::TargetInUse,
                format!("{domain} {old_id}, under which {new_id} is to be stored, is historic in {country}"),
            )
            .hint("rekey to an unused ID, or make it a main mapping if both are the same thing"),
        ),
        (Role::Main | Role::Alias, false) => Some(
            Finding::new(
                Code::UnknownOldId,
                format!("{domain} {old_id}, the old ID of {new_id}, is not historic in {country}"),
            )
            .hint("check the ID and the country; a new thing under an unused ID has the role rekey"),
        ),
        _ => None,
    }
}

/// `homes` are the countries that the new master is loaded in. One that is not loaded yet may still come here.
pub fn other_country(mapping: &Mapping, homes: &BTreeSet<CountryCode>) -> Option<Finding> {
    let Mapping { domain, country, new_id, role, .. } = mapping;
    if *role == Role::Rekey || homes.is_empty() || homes.contains(country) {
        return None;
    }
    let homes: Vec<_> = homes.iter().map(CountryCode::as_str).collect();
    let message = format!("{domain} {new_id} is mapped in {country}, but is loaded only in {}", homes.join(", "));
    Some(Finding::new(Code::OtherCountry, message).hint("check the country and the new ID"))
}

type Scope = (DomainIx, CountryCode, Option<Year>);

fn scope_of(number: &Number) -> Scope {
    (number.domain, number.country.clone(), number.year)
}

/// One state's mappings, by their IDs.
struct Index<'a> {
    definition: &'a Definition,
    stewards: &'a StewardData,
    by_new: HashMap<(Scope, NewId), Vec<Mapping>>,
    /// Folded.
    by_old: HashMap<Number, Vec<Mapping>>,
}

impl<'a> Index<'a> {
    fn new(rows: &StewardRows, definition: &'a Definition, stewards: &'a StewardData) -> Self {
        let mut index = Self { definition, stewards, by_new: HashMap::default(), by_old: HashMap::default() };
        for mapping in rows.of(StewardTable::Mappings).filter_map(|row| Mapping::from_row(row)) {
            if let Some((target, _)) = numbers_of(&mapping, definition, stewards) {
                index.by_new.entry((scope_of(&target), mapping.new_id.clone())).or_default().push(mapping.clone());
                index.by_old.entry(target.folded()).or_default().push(mapping);
            }
        }
        index
    }

    fn of_new(&self, near: &Number, new_id: &NewId) -> &[Mapping] {
        self.by_new.get(&(scope_of(near), new_id.clone())).map_or(&[], Vec::as_slice)
    }

    /// The new ID that would pass through as this number, if it has no mapping.
    fn passing_as(&self, number: &Number) -> Option<NewId> {
        let new_id =
            self.definition.domains[number.domain].new_id_of(&number.id, self.stewards.letter(&number.country))?;
        (!self.of_new(number, &new_id).iter().any(Mapping::translates)).then_some(new_id)
    }

    /// Whether a range over this number collides.
    fn obstructs(&self, number: &Number, surroundings: &Surroundings) -> bool {
        (surroundings.historic_in_any_case.contains(&number.folded()) || self.by_old.contains_key(&number.folded()))
            && self.passing_as(number).is_some()
    }

    fn lacks_main(&self, near: &Number, new_id: &NewId) -> bool {
        let has = |role: Role| self.of_new(near, new_id).iter().any(|mapping| mapping.role == role);
        has(Role::Alias) && !has(Role::Main)
    }
}

impl Check<'_> {
    /// Returns the numbers whose collisions are settled here, so that a range's search passes them over.
    pub fn mappings(&self, surroundings: &Surroundings, findings: &mut Findings) -> HashSet<Number> {
        let before = Index::new(self.before, self.definition, self.stewards_before);
        let after = Index::new(self.after, self.definition, self.stewards);
        let mut settled = HashSet::default();
        for (index, edit) in self.sound_edits(StewardTable::Mappings, findings) {
            let was = edit.before.as_deref().and_then(Mapping::from_row);
            let now = edit.after.as_deref().and_then(Mapping::from_row);
            if was == now {
                continue;
            }
            for finding in now.iter().flat_map(|mapping| self.faults(mapping, &after, surroundings)) {
                findings.add(index, finding);
            }
            for mapping in was.iter().chain(&now) {
                let Some((target, own)) = numbers_of(mapping, self.definition, self.stewards) else { continue };
                if after.lacks_main(&target, &mapping.new_id) && !findings.blames(index) {
                    let message = format!(
                        "{} {} in {} would have an alias but no main mapping",
                        mapping.domain, mapping.new_id, mapping.country
                    );
                    findings.add(
                        index,
                        Finding::new(Code::AliasWithoutMain, message).hint("make one of its old IDs the main one"),
                    );
                }
                for number in [Some(target), own].into_iter().flatten() {
                    let collided =
                        number.range_in(self.stewards_before).is_some() && before.obstructs(&number, surroundings);
                    if let Some(range) = number.range_in(self.stewards)
                        && !collided
                        && after.obstructs(&number, surroundings)
                        && !settled.contains(&number)
                        && !findings.blames(index)
                    {
                        let message = format!(
                            "the range {} would hold {}, which is taken in {}",
                            range.describe(),
                            number.id,
                            number.country
                        );
                        findings.add(
                            index,
                            Finding::new(Code::Collision, message)
                                .hint("keep a mapping for that number, or change the range"),
                        );
                    }
                    settled.insert(number);
                }
            }
        }
        settled
    }

    fn faults(&self, mapping: &Mapping, after: &Index<'_>, surroundings: &Surroundings) -> Vec<Finding> {
        let Some((target, _)) = numbers_of(mapping, self.definition, self.stewards) else { return Vec::new() };
        // An old ID must be spelt as history has it. An unused one must be unused in every spelling.
        let historic = match mapping.role {
            Role::Rekey => surroundings.historic_in_any_case.contains(&target.folded()),
            Role::Main | Role::Alias => surroundings.historic.contains(&target),
        };
        let mut found = Vec::new();
        found.extend(
            self.no_history(target.domain, &mapping.country).or_else(|| conflicts_with_history(mapping, historic)),
        );
        let clashes = |other: &&Mapping| {
            *other != mapping && (other.old_id == mapping.old_id || [other.role, mapping.role].contains(&Role::Rekey))
        };
        let others = after.by_old.get(&target.folded()).into_iter().flatten().filter(clashes);
        found.extend(others.take(1).map(|other| two_sources(mapping, other)));
        let is_unproven = |id: &&str| has_thousands_marks(id) && !(historic && mapping.old_id == *id);
        if let Some(id) = [mapping.new_id.as_str(), mapping.old_id.as_str()].into_iter().find(is_unproven) {
            let message =
                format!("{} looks like a number that a spreadsheet wrote with thousands separators", quoted(id));
            let hint = "write it in digits alone, unless the ID is truly written so";
            found.push(Finding::new(Code::Invalid, message).hint(hint).as_warning());
        }
        let in_use = |by: String| {
            let message = format!("{} {} in {} {by}", mapping.domain, mapping.old_id, mapping.country);
            Finding::new(Code::TargetInUse, message).hint("choose an ID that is unused and outside every range")
        };
        if let Some(range) = target.range_in(self.stewards).filter(|_| mapping.role == Role::Rekey) {
            found.push(in_use(format!("lies in the range {}", range.describe())));
        } else if let Some(new_id) = after.passing_as(&target).filter(|_| surroundings.passed_through.contains(&target))
        {
            found.push(in_use(format!("is where the new system's {new_id} is stored")));
        }
        found
    }
}
