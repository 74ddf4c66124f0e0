//! The checks of countries, rules and ranges.

use foldhash::{HashMap, HashSet};

use super::findings::Findings;
use super::rows::StewardRows;
use crate::model::country::{Country, Rule};
use crate::model::definition::Definition;
use crate::model::finding::{Code, Finding};
use crate::model::place::StewardData;
use crate::model::range::Range;
use crate::model::steward::{Edit, RangeCells, StewardTable};
use crate::model::types::{CountryCode, DomainIx, WarehouseId, Year};
use crate::model::value::Row;

/// A warehouse ID of a domain, in a country and year.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Number {
    pub domain: DomainIx,
    pub country: CountryCode,
    pub year: Option<Year>,
    pub id: WarehouseId,
}

impl Number {
    pub fn folded(&self) -> Self {
        Self { id: self.id.folded(), ..self.clone() }
    }

    /// The range that covers it.
    pub fn range_in<'s>(&self, stewards: &'s StewardData) -> Option<&'s Range> {
        let country = stewards.country(&self.country)?;
        stewards.ranges_over(self.domain, &self.id).find(|range| range.covers(country, self.year, &self.id))
    }
}

/// A change of the steward tables, with the state before and after it.
pub struct Check<'a> {
    pub definition: &'a Definition,
    pub edits: &'a [Edit],
    pub before: &'a StewardRows,
    pub after: &'a StewardRows,
    pub stewards_before: &'a StewardData,
    pub stewards: &'a StewardData,
    /// The domains and countries that have historic IDs.
    pub with_history: &'a HashSet<(DomainIx, CountryCode)>,
}

impl Check<'_> {
    pub(super) fn sound_edits<'e>(&'e self, table: StewardTable, findings: &Findings) -> Vec<(usize, &'e Edit)> {
        self.edits.iter().enumerate().filter(|(index, edit)| edit.table == table && !findings.blames(*index)).collect()
    }

    /// `large_uses` says, for each country that is removed, what it would still have of history or mappings.
    pub fn countries(&self, large_uses: &HashMap<CountryCode, &'static str>, findings: &mut Findings) {
        for (index, edit) in self.sound_edits(StewardTable::Countries, findings) {
            if let Some(country) = edit.after.as_deref().map(Country::from_row)
                && let Some(letter) = country.letter
                && let Some(other) = self
                    .stewards
                    .countries
                    .iter()
                    .find(|other| other.letter == Some(letter) && other.code != country.code)
            {
                let message = format!("{} and {} would both have the letter {letter}", other.code, country.code);
                findings
                    .add(index, Finding::new(Code::Invalid, message).hint("each country needs a letter of its own"));
            }
            let Some(was) = edit.before.as_deref().map(Country::from_row) else { continue };
            let stays = self.stewards.country(&was.code);
            let has_range = self.after.of(StewardTable::Ranges).any(|row| {
                Range::parse(&RangeCells::of(row), self.definition, &self.stewards_before.countries).is_ok_and(
                    |range| match stays {
                        Some(country) => range.letter.is_some() && range.concerns(&was) && !range.concerns(country),
                        None => range.concerns(&was) && (range.letter.is_some() || !range.countries.is_empty()),
                    },
                )
            });
            let has_rule = stays.is_none() && self.stewards.rules.all().any(|rule| rule.country == was.code);
            let uses = [large_uses.get(&was.code).copied(), has_rule.then_some("rules"), has_range.then_some("ranges")];
            let uses: Vec<_> = uses.into_iter().flatten().collect();
            if !uses.is_empty() {
                let message = format!("{} still has {} of its own", was.code, uses.join(" and "));
                findings.add(index, Finding::new(Code::InUse, message).hint("remove those first"));
            }
        }
    }

    pub fn rules(&self, findings: &mut Findings) {
        for (index, edit) in self.sound_edits(StewardTable::Rules, findings) {
            let Some(rule) = edit.after.as_deref().map(Rule::from_row) else { continue };
            let mut others = self.stewards.rules.of(&rule.attribute, &rule.value).filter(|other| **other != rule);
            if let Some(other) = others.find(|other| other.shares_a_day_with(&rule)) {
                let message = format!("the rule {} shares a day with {}", rule.describe(), other.describe());
                findings
                    .add(index, Finding::new(Code::Overlap, message).hint("end one the day before the other starts"));
            }
        }
    }

    /// Returns the ranges that are still to be searched for collisions.
    pub fn ranges(&self, findings: &mut Findings) -> Vec<(usize, Range)> {
        let mut unsearched = Vec::new();
        let parse = |row: &Option<Row>, stewards: &StewardData| {
            Range::parse(&RangeCells::of(row.as_ref()?), self.definition, &stewards.countries).ok()
        };
        for (index, edit) in self.sound_edits(StewardTable::Ranges, findings) {
            let ranges = &self.stewards.ranges;
            if let Some(was) = parse(&edit.before, self.stewards_before) {
                let parts = ranges.iter().filter(|part| part.domain == was.domain && part.within == was.name);
                for fault in parts.filter_map(|part| part.fault_as_part(ranges)) {
                    findings.add(index, fault.hint("edit or remove its parts too"));
                }
            }
            let Some(range) = parse(&edit.after, self.stewards) else { continue };
            if let Some(fault) = range.fault_as_part(ranges) {
                findings.add(index, fault);
                continue;
            }
            let was = parse(&edit.before, self.stewards_before).filter(|was| was.domain == range.domain);
            for other in range.overlapping(ranges) {
                let message = format!("the range {} overlaps {}", range.describe(), other.describe());
                findings.add(
                    index,
                    Finding::new(Code::Overlap, message).hint("`keybridge range suggest` finds a free block"),
                );
            }
            for country in self.stewards.countries.iter().filter(|country| range.concerns(country)) {
                if !was.as_ref().is_some_and(|was| was.concerns(country) && was.span == range.span)
                    && let Some(finding) = self.no_history(range.domain, &country.code)
                {
                    findings.add(index, finding);
                }
            }
            unsearched.push((index, range));
        }
        unsearched
    }

    pub(super) fn no_history(&self, domain: DomainIx, country: &CountryCode) -> Option<Finding> {
        let unproven =
            self.definition.domains[domain].renumbered && !self.with_history.contains(&(domain, country.clone()));
        let name = &self.definition.domains[domain].name;
        unproven.then(|| {
            Finding::new(Code::NoHistory, format!("no {name} history for {country}: nothing is proven there"))
                .hint("import that country's history first, or accept the warning if it has none")
        })
    }
}
