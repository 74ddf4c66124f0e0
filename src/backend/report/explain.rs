//! What an ID, old or new, padded or not, means in each country, and what makes it so.

use std::collections::BTreeSet;

use serde::Serialize;

use super::whereabouts::Whereabouts;
use crate::backend::placing::caches::Caches;
use crate::backend::ranges::taken::Hit;
use crate::backend::tables::address::{IdScope, find_in_any_case};
use crate::backend::tables::historic_ids::HistoricId;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::ods_ids::id_columns;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{codes, labels, mappings};
use crate::error::Result;
use crate::model::check::Number;
use crate::model::country::{Country, country_code, rule_value};
use crate::model::definition::{Feed, Kind};
use crate::model::filter::filter_term;
use crate::model::id::Domain;
use crate::model::mapping::{Role, year_matches};
use crate::model::place::{Cause, IdAt, StewardData, Translation, Way};
use crate::model::range::Range;
use crate::model::types::{CountryCode, CountryIx, FeedName, NewId, WarehouseId, Year};
use crate::model::value::{EMPTY, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    New,
    Old,
}

/// One thing that an ID stands for in one country.
#[derive(Clone, Debug, Serialize)]
pub struct Meaning {
    /// Or, for a value that a rule knows, the rule's attribute.
    pub domain: Text,
    pub country: CountryCode,
    pub side: Side,
    /// The ID in the warehouse; empty where it is held.
    pub stored_as: Text,
    pub name: Text,
    /// A sentence: what it is, and which mapping, range, rule or legacy row makes it so.
    pub because: String,
    /// The master feed, and the filter that finds this thing in its `Versions`.
    #[serde(skip)]
    pub versions: Option<(FeedName, String)>,
}

/// One domain in one country.
struct Asked<'a> {
    layout: &'a Layout,
    scope: IdScope<'a>,
    country: CountryIx,
    letter: Option<char>,
    /// What makes the ID taken there, in any spelling.
    historic: Vec<HistoricId>,
    targets: Vec<StoredMapping>,
    /// Its mappings as a new ID.
    mapped: Vec<StoredMapping>,
}

/// What is known of the ID as a new one, whatever the country.
struct AsNew<'a> {
    id: &'a NewId,
    seen: BTreeSet<Option<Year>>,
    name: Text,
    whereabouts: Option<Whereabouts>,
}

/// Also takes the views' forms `DE:1001` and `DE:2019:100`.
pub fn explain(tx: &mut Tx<'_>, typed: &str) -> Result<Vec<Meaning>> {
    let layout = tx.layout.clone();
    let stewards = tx.stewards.clone();
    let typed = typed.trim().replace('\0', "");
    let prefixed =
        typed.split_once(':').and_then(|(code, rest)| Some((Some(stewards.position(&country_code(code))?), rest)));
    let (only, typed) = prefixed.unwrap_or((None, &typed));
    let mut meanings = Vec::new();
    let countries: Vec<_> = stewards.positions().filter(|country| only.is_none_or(|only| only == *country)).collect();
    let mut caches = Caches::new(tx);
    for domain in &layout.definition().domains {
        let dated = typed.split_once(':').and_then(|(year, id)| Some((Some(Year::in_cell(year)?), id)));
        let (year, id) = dated.filter(|_| domain.yearly).unwrap_or((None, typed));
        let (new_id, old_id) = (domain.new_id(id), domain.old_id(id));
        let master = master(&layout, domain).filter(|(feed, _)| feed.key.len() == 1);
        let new = AsNew {
            id: &new_id,
            seen: years_seen(tx, domain, &new_id)?,
            name: labels::of_new_ids(tx, domain, [&new_id])?.remove(&new_id).unwrap_or_default(),
            whereabouts: master.map(|(feed, _)| Whereabouts::read(tx, feed, &new_id)).transpose()?,
        };
        // Each table is asked once for all countries.
        let scope = |country: &CountryIx| IdScope { domain, country: &stewards.countries[*country].code };
        let everywhere = || countries.iter().map(|country| (scope(country), &old_id));
        let mut historic: Vec<HistoricId> = find_in_any_case(tx.store, "address", everywhere())?;
        let mut targets: Vec<StoredMapping> = find_in_any_case(tx.store, "old_address", everywhere())?;
        let new_addresses = countries.iter().map(|country| scope(country).new_address(&new_id)).collect();
        let mut mapped = mappings::by_new_addresses(tx.store, &new_addresses)?;
        for &country in &countries {
            let Country { code, letter, .. } = &stewards.countries[country];
            let asked = Asked {
                layout: &layout,
                scope: scope(&country),
                country,
                letter: *letter,
                historic: historic.extract_if(.., |found| found.country == *code).collect(),
                targets: targets.extract_if(.., |found| found.country == *code).collect(),
                mapped: mapped.extract_if(.., |found| found.country == *code).collect(),
            };
            caches.learn_new_id((domain.index, country), &new_id, &asked.mapped);
            caches.learn_old_id((domain.index, country), &old_id, &asked.historic, &asked.targets);
            for spelling in asked.old_spellings(&old_id) {
                meanings.extend(asked.as_old(tx, spelling)?);
            }
            meanings.extend(asked.as_new(tx, &mut caches, &new, year)?);
        }
    }
    let mut rules: Vec<_> = stewards.rules.all().filter(|rule| rule.value == rule_value(typed)).collect();
    rules.sort_by_key(|rule| (&rule.attribute, &rule.valid_from));
    for rule in rules {
        meanings.push(Meaning {
            domain: rule.attribute.clone(),
            country: rule.country.clone(),
            side: Side::New,
            stored_as: rule.value.clone(),
            name: EMPTY,
            because: format!("the rule {}", rule.describe()),
            versions: None,
        });
    }
    Ok(meanings)
}

/// The years in which the new system has sent this ID, or a code stands for it; the lack of one in a domain that
/// has none.
fn years_seen(tx: &mut Tx<'_>, domain: &Domain, id: &NewId) -> Result<BTreeSet<Option<Year>>> {
    let mut years = BTreeSet::new();
    for column in id_columns(tx.layout.clone().definition(), domain.index) {
        years.extend(column.years_of(tx, id)?);
    }
    if !codes::leading_to(tx.store, &domain.name, [id])?.is_empty() {
        years.insert(None);
    }
    Ok(years)
}

/// How a new ID is translated in one year.
struct Translated {
    way: Translation,
    /// The other country in which it is mapped, where that is why it is held.
    migrated_in: Option<CountryIx>,
}

fn master<'a>(layout: &'a Layout, domain: &Domain) -> Option<(&'a Feed, usize)> {
    layout.definition().owners_of(domain.index).into_iter().find(|(feed, _)| feed.kind == Kind::Master)
}

impl Asked<'_> {
    fn meaning(&self, side: Side, old_id: Option<WarehouseId>, name: Text, because: String) -> Meaning {
        let IdScope { domain, country } = self.scope;
        let stored_as = old_id.map(|id| domain.stored(id)).unwrap_or_default();
        let versions = master(self.layout, domain).filter(|_| !stored_as.is_empty()).map(|(feed, column)| {
            let of_id = filter_term(&feed.columns[column].name, &stored_as);
            (feed.name.clone(), format!("{} {of_id}", filter_term("country_code", country)))
        });
        Meaning { domain: domain.name.text(), country: country.clone(), side, stored_as, name, because, versions }
    }

    /// The ID itself, and the taken ones that differ from it only in case.
    fn old_spellings(&self, id: &WarehouseId) -> BTreeSet<WarehouseId> {
        let historic = self.historic.iter().map(|historic| &historic.id);
        historic.chain(self.targets.iter().map(|mapping| &mapping.old_id)).chain([id]).cloned().collect()
    }

    fn as_old(&self, tx: &mut Tx<'_>, id: WarehouseId) -> Result<Option<Meaning>> {
        let hit = Hit::of(self.layout.definition(), self.scope.country, &id, &self.historic, &self.targets);
        if hit.seen.is_empty() {
            return self.decoded(tx, id);
        }
        let historic: Vec<_> = self.historic.iter().filter(|historic| historic.id == id).collect();
        let years: BTreeSet<Year> = historic.iter().filter_map(|historic| historic.year).collect();
        let what = if historic.is_empty() {
            "taken".to_owned()
        } else if years.is_empty() {
            "historic".to_owned()
        } else {
            format!("historic in {}", years.iter().map(Year::to_string).collect::<Vec<_>>().join(", "))
        };
        let name = hit.label.map_or_else(|| labels::of_stored(tx, self.scope, &id), Ok)?;
        Ok(Some(self.meaning(Side::Old, Some(id), name, format!("{what}: {}", hit.seen))))
    }

    /// A stored number that is a new Base 24 ID's.
    fn decoded(&self, tx: &mut Tx<'_>, id: WarehouseId) -> Result<Option<Meaning>> {
        let domain = self.scope.domain;
        let Some(new_id) = domain.new_id_of(&id, self.letter).filter(|_| domain.base24.is_some()) else {
            return Ok(None);
        };
        if years_seen(tx, domain, &new_id)?.is_empty() {
            return Ok(None);
        }
        let name = labels::of_stored(tx, self.scope, &id)?;
        Ok(Some(self.meaning(
            Side::Old,
            Some(id),
            name,
            format!("how the new system's {new_id} is stored, by Base 24"),
        )))
    }

    fn as_new(
        &self,
        tx: &mut Tx<'_>,
        caches: &mut Caches,
        new: &AsNew<'_>,
        only_year: Option<Year>,
    ) -> Result<Vec<Meaning>> {
        let stewards = tx.stewards.clone();
        let IdScope { domain, country } = self.scope;
        let (id, seen, mapped) = (new.id, &new.seen, &self.mapped);
        let range = |year: Option<Year>| {
            let id = domain.pass_through(id, self.letter)?;
            Number { domain: domain.index, country: country.clone(), year, id }.range_in(&stewards)
        };
        let mut years: BTreeSet<_> = seen.iter().copied().chain(mapped.iter().map(|mapping| mapping.year)).collect();
        if years.is_empty() && range(only_year).is_some() {
            years.insert(only_year);
        }
        let years: Vec<_> = years.into_iter().filter(|year| year_matches(only_year, *year)).collect();
        let migrates = self.layout.definition().migrates(domain.index);
        let translations = caches.answer(tx.store, years.len(), |placer, at| {
            let new = IdAt { domain: domain.index, country: self.country, year: years[at], id };
            let way = placer.translate_once(new, migrates);
            let is_held_for_it = way != placer.translate(new);
            Translated { way, migrated_in: is_held_for_it.then(|| placer.migrated_in(new)).flatten() }
        })?;
        let whereabouts = new.whereabouts.as_ref().and_then(|whereabouts| whereabouts.in_words(country));
        let mut meanings = Vec::new();
        for (year, translated) in years.into_iter().zip(translations) {
            let of_year: Vec<_> = mapped.iter().filter(|mapping| mapping.year == year).collect();
            let mut because = vec![self.reason(&stewards, id, &translated, range(year), !of_year.is_empty())];
            let aliases: Vec<_> = of_year
                .iter()
                .filter(|mapping| mapping.role == Role::Alias)
                .map(|alias| alias.old_id.as_str())
                .collect();
            if !aliases.is_empty() {
                because.push(format!("merged with {}", aliases.join(", ")));
            }
            if !seen.contains(&year) {
                because.push("not seen in any load yet".into());
            }
            if translated.way.is_ok() {
                because.extend(whereabouts.clone());
            }
            if let Some(year) = year {
                because.push(format!("year {year}"));
            }
            let old_id = translated.way.ok().map(|(old_id, _)| old_id);
            meanings.push(self.meaning(Side::New, old_id, new.name.clone(), because.join("; ")));
        }
        Ok(meanings)
    }

    fn reason(
        &self,
        stewards: &StewardData,
        id: &NewId,
        translated: &Translated,
        range: Option<&Range>,
        is_mapped: bool,
    ) -> String {
        let domain = self.scope.domain;
        let letter = domain.base24.as_ref().and_then(|codec| codec.encode(id)).map(|(letter, _)| letter);
        match (&translated.way, translated.migrated_in) {
            (Ok((old_id, Way::Main)), _) => format!("the same thing as the historic {old_id}, by a main mapping"),
            (Ok((old_id, Way::Rekey)), _) => format!("a new thing, stored under {old_id} by a rekey mapping"),
            (Ok((_, Way::Kept)), _) => "kept its meaning: the domain was not renumbered".into(),
            (Ok((_, Way::PassedThrough)), _) => match range {
                Some(range) => format!("passes through, in the range {}", range.describe()),
                None => "passes through, in no range".into(),
            },
            (Err(_), Some(other)) => {
                let other = &stewards.countries[other].code;
                format!("held: a migrated document that is mapped only in {other} would count twice")
            }
            (Err(Cause::Collision), _) if !is_mapped => "held: its number is taken, and it has no mapping".into(),
            (Err(Cause::Collision), _) => "held: its rekey target has become historic".into(),
            (Err(Cause::OutsideRange), _) => "held: no range covers it".into(),
            _ if letter.is_some() && letter != self.letter => "not of this country: it has another's letter".into(),
            _ => format!("held: it does not fit {}", domain.storage.describe()),
        }
    }
}
