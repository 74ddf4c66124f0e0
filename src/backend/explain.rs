//! What an ID, old or new, padded or not, means in each country, and what makes it so.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Backend;
use super::browse::filter_term;
use super::layout::own::{MAPPINGS, new_address, old_address};
use super::layout::{Layout, Own, SOURCE_KEY};
use super::names::Names;
use super::ods;
use super::placing::{Knowledge, singles};
use super::ranges::taken::{owners, taken_spellings};
use super::store::{Lookup, quote};
use super::transaction::Tx;
use crate::error::Result;
use crate::model::check::{Check, Number};
use crate::model::country::rule_value;
use crate::model::definition::{Feed, Kind, Route};
use crate::model::id::Domain;
use crate::model::mapping::year_number;
use crate::model::place::{Cause, IdAt, Way};
use crate::model::value::{Text, day_of};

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
    pub country: Text,
    pub side: Side,
    /// The ID in the warehouse; empty where it is held.
    pub stored_as: Text,
    pub name: Text,
    /// A sentence: what it is, and which mapping, range, rule or legacy row makes it so.
    pub because: String,
    /// The master feed, and the filter that finds this thing in its `Versions`.
    #[serde(skip)]
    pub versions: Option<(Text, String)>,
}

struct Asked<'a> {
    layout: &'a Layout,
    index: usize,
    domain: &'a Domain,
    id: &'a str,
}

impl Backend {
    /// Also takes the views' forms `DE:1001` and `DE:2019:100`.
    pub fn explain(&mut self, typed: &str) -> Result<Vec<Meaning>> {
        self.read(|tx| {
            let (layout, setting, typed) = (tx.layout.clone(), tx.setting.clone(), typed.trim().replace('\0', ""));
            let prefixed = typed
                .split_once(':')
                .and_then(|(code, rest)| Some((Some(setting.country(&code.to_uppercase())?), rest)));
            let (only, typed) = prefixed.unwrap_or((None, &typed));
            let countries: Vec<usize> =
                (0..setting.countries.len()).filter(|country| only.is_none_or(|only| only == *country)).collect();
            let mut meanings = Vec::new();
            for (index, domain) in layout.definition().domains.iter().enumerate() {
                let dated = typed.split_once(':').filter(|(year, _)| domain.yearly && year_number(year).is_some());
                let asked = Asked { layout: &layout, index, domain, id: dated.map_or(typed, |(_, id)| id) };
                let years = asked.years_seen(tx)?;
                for &country in &countries {
                    for id in asked.old_spellings(tx, country)? {
                        meanings.extend(asked.as_old(tx, country, id)?);
                    }
                    meanings.extend(asked.as_new(tx, country, &years, dated.map(|(year, _)| year))?);
                }
            }
            let mut rules: Vec<_> = setting.rules.all().filter(|rule| rule.value == rule_value(typed)).collect();
            rules.sort_by_key(|rule| (&rule.attribute, &rule.valid_from));
            meanings.extend(rules.into_iter().map(|rule| {
                let (domain, country, because) =
                    (rule.attribute.clone(), rule.country.clone(), format!("the rule {}", rule.describe()));
                Meaning {
                    domain,
                    country,
                    side: Side::New,
                    stored_as: rule.value.clone(),
                    name: Text::default(),
                    because,
                    versions: None,
                }
            }));
            Ok(meanings)
        })
    }
}

impl Asked<'_> {
    fn master(&self) -> Option<(&Feed, usize)> {
        self.layout.definition().owners_of(self.index).into_iter().find(|(feed, _)| feed.kind == Kind::Master)
    }

    fn meaning(&self, country: &Text, side: Side, old_id: Text, name: Text, because: String) -> Meaning {
        let stored_as = self.domain.stored(old_id);
        let versions = self.master().filter(|_| !stored_as.is_empty()).map(|(feed, column)| {
            (
                feed.name.clone(),
                format!(
                    "{} {}",
                    filter_term("country_code", country),
                    filter_term(&feed.columns[column].name, &stored_as)
                ),
            )
        });
        Meaning { domain: self.domain.name.clone(), country: country.clone(), side, stored_as, name, because, versions }
    }

    /// The years in which the new system has sent this ID; the empty year in a domain that has none.
    fn years_seen(&self, tx: &mut Tx<'_>) -> Result<BTreeSet<Text>> {
        let (id, mut years) = (self.domain.new_id(self.id), BTreeSet::new());
        for (feed, column) in self.layout.definition().columns_of(self.index) {
            let (probe, table) = (Layout::id_probe(feed, column).0, self.layout.ods(feed).sql);
            let statement = match feed.columns[column].id.and_then(|id| id.year) {
                Some(year) => {
                    format!("SELECT DISTINCT {} FROM {table} WHERE {probe} = $1", quote(&feed.columns[year].name))
                }
                None => format!("SELECT '' FROM {table} WHERE {probe} = $1 LIMIT 1"),
            };
            years.extend(tx.store.rows(&statement, &[(&id).into()])?.concat());
        }
        Ok(years)
    }

    /// The ID as a warehouse ID, and the taken ones that differ from it only in case.
    fn old_spellings(&self, tx: &mut Tx<'_>, country: usize) -> Result<BTreeSet<Text>> {
        let (code, id) = (tx.setting.countries[country].code.clone(), self.domain.old_id(self.id));
        let taken = taken_spellings(tx, self.domain, &code, std::iter::once(&id))?;
        Ok(taken.into_values().flatten().chain([id]).collect())
    }

    fn as_old(&self, tx: &mut Tx<'_>, country: usize, id: Text) -> Result<Option<Meaning>> {
        let code = tx.setting.countries[country].code.clone();
        let Some(hit) =
            owners(tx, self.domain, &code, std::slice::from_ref(&id))?.pop().filter(|hit| !hit.seen.is_empty())
        else {
            return self.decoded(tx, country, id);
        };
        let historic =
            format!("SELECT DISTINCT year FROM {} WHERE address = $1 ORDER BY year", tx.own(Own::HistoricIds).sql);
        let years = tx.store.rows(&historic, &[old_address(self.domain, &code, &id).into()])?.concat();
        let what = match years.join(", ").trim_start_matches(", ") {
            _ if years.is_empty() => "taken".to_owned(),
            "" => "historic".to_owned(),
            years => format!("historic in {years}"),
        };
        let name = Names::stored(tx, self.index, &code, &id)?;
        Ok(Some(self.meaning(&code, Side::Old, id, name, format!("{what}: {}", hit.seen))))
    }

    /// A stored number that is a new Base 24 ID's.
    fn decoded(&self, tx: &mut Tx<'_>, country: usize, id: Text) -> Result<Option<Meaning>> {
        let country = tx.setting.countries[country].clone();
        let Some(new_id) = self.domain.new_id_of(&id, country.letter).filter(|_| self.domain.base24.is_some()) else {
            return Ok(None);
        };
        if (Asked { id: &new_id, ..*self }).years_seen(tx)?.is_empty() {
            return Ok(None);
        }
        let name = Names::stored(tx, self.index, &country.code, &id)?;
        Ok(Some(self.meaning(
            &country.code,
            Side::Old,
            id,
            name,
            format!("how the new system's {new_id} is stored, by Base 24"),
        )))
    }

    fn as_new(
        &self,
        tx: &mut Tx<'_>,
        country: usize,
        seen: &BTreeSet<Text>,
        only_year: Option<&str>,
    ) -> Result<Vec<Meaning>> {
        let (setting, id) = (tx.setting.clone(), self.domain.new_id(self.id));
        let code = &setting.countries[country].code;
        let mapped = tx.store.find(&tx.own(MAPPINGS).by(&[7]), &singles([&new_address(self.domain, code, &id)]))?;
        let mut years: BTreeSet<Text> = seen.iter().cloned().chain(mapped.iter().map(|row| row[2].clone())).collect();
        let own = self.domain.pass_through(&id, setting.countries[country].letter);
        let range = |year: &Text| {
            Check::range_over(
                &setting,
                &Number { domain: self.index, country: code.clone(), year: year.clone(), id: own.clone()? },
            )
        };
        if years.is_empty() {
            let year = Text::from(only_year.unwrap_or_default());
            years.extend(range(&year).map(|_| year));
        }
        let years: Vec<_> = years.into_iter().filter(|year| only_year.is_none_or(|only| only == *year)).collect();
        let migrates = self.layout.definition().owners_of(self.index).iter().any(|(feed, _)| feed.replaces_legacy);
        let ways = Knowledge::new(tx).answer(tx.store, years.len(), |placer, at| {
            let new = IdAt { domain: self.index, country, year: &years[at], id: &id };
            match (placer.translate(new), placer.migrated_in(new).filter(|_| migrates)) {
                (Ok((_, Way::PassedThrough)), Some(other)) => {
                    (Err(Cause::Collision), setting.countries[other].code.as_str())
                }
                (way, _) => (way, ""),
            }
        })?;
        let name = Names::new_ids(tx, self.index, &[id.clone()].into())?.remove(&id).unwrap_or_default();
        let whereabouts = self.whereabouts(tx, code, &id)?;
        let mut meanings = Vec::new();
        for (year, (way, migrated_in)) in years.iter().zip(ways) {
            let in_range =
                range(year).map_or("in no range".into(), |range| format!("in the range {}", range.describe()));
            let mut because = match &way {
                Ok((old_id, Way::Main)) => format!("the same thing as the historic {old_id}, by a main mapping"),
                Ok((old_id, Way::Rekey)) => format!("a new thing, stored under {old_id} by a rekey mapping"),
                Ok((_, Way::Kept)) => "kept its meaning: the domain was not renumbered".into(),
                Ok((_, Way::PassedThrough)) => format!("passes through, {in_range}"),
                Err(_) if !migrated_in.is_empty() => {
                    format!("held: a migrated document that is mapped only in {migrated_in} would count twice")
                }
                Err(Cause::Collision) if mapped.iter().all(|row| row[2] != *year) => {
                    "held: its number is taken, and it has no mapping".into()
                }
                Err(Cause::Collision) => "held: its rekey target has become historic".into(),
                Err(Cause::OutsideRange) => "held: no range covers it".into(),
                Err(_)
                    if self.domain.base24.as_ref().is_some_and(|codec| {
                        codec.encode(&id).is_some_and(|(letter, _)| Some(letter) != setting.letter(code))
                    }) =>
                {
                    "not of this country: it has another's letter".into()
                }
                Err(_) => format!("held: it does not fit {}", self.domain.storage.describe()),
            };
            let aliases: Vec<_> =
                mapped.iter().filter(|row| row[5] == "alias" && row[2] == *year).map(|row| row[4].as_str()).collect();
            let additions = [
                (!aliases.is_empty()).then(|| format!("merged with {}", aliases.join(", "))),
                (!seen.contains(year)).then(|| "not seen in any load yet".into()),
                whereabouts.clone().filter(|_| way.is_ok()),
                (!year.is_empty()).then(|| format!("year {year}")),
            ];
            because.extend(additions.into_iter().flatten().map(|addition| format!("; {addition}")));
            meanings.push(self.meaning(
                code,
                Side::New,
                way.map(|(old_id, _)| old_id).unwrap_or_default(),
                name.clone(),
                because,
            ));
        }
        Ok(meanings)
    }

    /// Whether the ID's own master row is in this country, and by which rule.
    fn whereabouts(&self, tx: &mut Tx<'_>, country: &Text, id: &Text) -> Result<Option<String>> {
        let Some((feed, _)) = self.master().filter(|(feed, _)| feed.key.len() == 1) else { return Ok(None) };
        let Some(stored) =
            ods::fetch(tx.store, self.layout, feed, &self.layout.ods(feed).by(&[0]), &singles([id]))?.pop()
        else {
            return Ok(Some(format!("no {} master has been loaded for it", feed.name)));
        };
        let find = |tx: &mut Tx<'_>, columns: &str, table: String| {
            tx.store.find(&Lookup::by_code(format!("SELECT {columns} FROM {table}"), SOURCE_KEY), &singles([id]))
        };
        let holds = find(tx, "country, causes", self.layout.holds(feed).sql)?;
        if let Some(hold) = holds.iter().find(|row| !row[1].is_empty() && (row[0] == *country || row[0].is_empty())) {
            return Ok(Some(format!("its master is held ({})", hold[1])));
        }
        let values = &stored.row.current.values;
        Ok(match (find(tx, "_deleted_fg", self.layout.loaded(feed, country).sql)?.concat().first(), &feed.route) {
            (None, _) => Some("its master does not go to this country".into()),
            (Some(deleted), _) if deleted == "1" => Some("its master is flagged deleted here".into()),
            (_, Route::Rule { attribute, column, date }) => tx
                .setting
                .rules
                .valid(attribute, &values[*column], date.map(|date| day_of(&values[date])))
                .map(|rule| format!("here by the rule {}", rule.describe())),
            _ => None,
        })
    }
}
