//! What placing is given: the steward tables, and answers about the rest of the warehouse.

use super::placement::{Cause, Hold, Placement};
use super::source::{SourceRow, Version};
use crate::model::code::PartnerCode;
use crate::model::country::{Country, Rule, Rules, country_code};
use crate::model::definition::{Definition, Feed, Kind, Route};
use crate::model::id::Domain;
use crate::model::mapping::Role;
use crate::model::range::Range;
use crate::model::range_index::RangeIndex;
use crate::model::release::Decision;
use crate::model::types::{CountryCode, CountryIx, DomainIx, FeedIx, NewId, WarehouseId, Year};
use crate::model::value::{Text, day_of, trim};

/// The steward tables that are small enough to be held in memory.
#[derive(Clone, Debug, Default)]
pub struct StewardData {
    pub countries: Vec<Country>,
    pub rules: Rules,
    pub ranges: Vec<Range>,
    range_index: RangeIndex,
}

impl StewardData {
    pub fn new(countries: Vec<Country>, rules: Rules, ranges: Vec<Range>) -> Self {
        Self { countries, rules, range_index: RangeIndex::new(&ranges), ranges }
    }

    pub fn position(&self, code: &CountryCode) -> Option<CountryIx> {
        self.countries.iter().position(|country| country.code == *code).map(CountryIx)
    }

    pub fn positions(&self) -> impl Iterator<Item = CountryIx> + use<> {
        (0..self.countries.len()).map(CountryIx)
    }

    pub fn country(&self, code: &CountryCode) -> Option<&Country> {
        self.countries.iter().find(|country| country.code == *code)
    }

    pub fn letter(&self, code: &CountryCode) -> Option<char> {
        self.country(code)?.letter
    }

    pub fn ranges_of(&self, domain: DomainIx) -> impl Iterator<Item = &Range> + Clone {
        self.ranges.iter().filter(move |range| range.domain == domain)
    }

    /// The ranges whose bounds hold this ID, whatever their countries and years.
    pub fn ranges_over<'a>(&'a self, domain: DomainIx, id: &WarehouseId) -> impl Iterator<Item = &'a Range> + use<'a> {
        self.range_index.holding(domain, id).iter().map(|position| &self.ranges[*position])
    }

    /// The ranges that a new ID lies in, in whichever country.
    pub fn ranges_with<'a>(
        &'a self,
        domain: &'a Domain,
        year: Option<Year>,
        id: &'a NewId,
    ) -> impl Iterator<Item = &'a Range> {
        let letter = domain.base24.as_ref().and_then(|codec| codec.encode(id)).map(|(letter, _)| letter);
        let over = domain.pass_through(id, letter).map(|stored| self.ranges_over(domain.index, &stored));
        over.into_iter().flatten().filter(move |range| range.place_of(domain, year, id).is_some())
    }

    /// The country of a feed that goes to just one, by the row's own values.
    pub fn country_of(&self, feed: &Feed, values: &[Text]) -> Option<CountryIx> {
        if let Some(code) = feed.otherwise_for(values) {
            return self.position(code);
        }
        match &feed.route {
            Route::One(code) => self.position(code),
            Route::Column(column) => self.position(&country_code(&values[*column])),
            Route::Rule { .. } => self.position(&self.rule_for(feed, values)?.country),
            Route::All | Route::Parent { .. } | Route::Language(_) => None,
        }
    }

    /// Whether a master's row belongs in this country, be it placed or held there.
    pub fn sends_to(&self, feed: &Feed, values: &[Text], country: &CountryCode) -> bool {
        feed.route == Route::All || self.country_of(feed, values).is_some_and(|at| self.countries[at].code == *country)
    }

    /// The countries in which a master's version is live, unless it is held there.
    pub fn homes_of(&self, feed: &Feed, version: &Version) -> Vec<CountryCode> {
        let codes = self.countries.iter().map(|country| &country.code);
        codes.filter(|code| !version.deleted && self.sends_to(feed, &version.values, code)).cloned().collect()
    }

    /// The rule that picks a row's country, in a feed that is routed by rule.
    pub fn rule_for(&self, feed: &Feed, values: &[Text]) -> Option<&Rule> {
        let Route::Rule { attribute, column, date } = &feed.route else { return None };
        self.rules.valid(attribute, &values[*column], date.map(|date| day_of(&values[date])))
    }
}

/// An ID of a domain, in a country and year.
#[derive(Debug)]
pub struct IdAt<'a, Id> {
    pub domain: DomainIx,
    pub country: CountryIx,
    pub year: Option<Year>,
    pub id: &'a Id,
}

impl<Id> Clone for IdAt<'_, Id> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Id> Copy for IdAt<'_, Id> {}

impl IdAt<'_, NewId> {
    pub fn stored_as(self, id: &WarehouseId) -> IdAt<'_, WarehouseId> {
        IdAt { domain: self.domain, country: self.country, year: self.year, id }
    }
}

/// A header as its items see it.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub current: Version,
    pub hold: Option<HeaderHold>,
}

/// Where a header is held or discarded, and its first cause.
#[derive(Clone, Debug)]
pub struct HeaderHold {
    pub country: Option<CountryCode>,
    pub cause: Cause,
}

/// What placing needs to know of the rest of the warehouse.
pub trait Facts {
    /// The new ID that a partner's code stands for.
    fn coded(&mut self, domain: DomainIx, code: &PartnerCode) -> Option<NewId>;
    /// The old ID and role of this new ID's main or rekey mapping.
    fn mapping(&mut self, new: IdAt<'_, NewId>) -> Option<(WarehouseId, Role)>;
    /// This and [`Self::is_target`] take IDs that differ only in case for one.
    fn is_historic(&mut self, old: IdAt<'_, WarehouseId>) -> bool;
    fn is_target(&mut self, old: IdAt<'_, WarehouseId>) -> bool;
    /// Whether a legacy row has these stored values in the feed's warehouse key.
    fn has_legacy(&mut self, feed: FeedIx, country: CountryIx, key: &[Text]) -> bool;
    /// If this source row is placed in the country, whether it has taken a legacy row's place.
    fn placed(&mut self, feed: FeedIx, country: CountryIx, key: &str) -> Option<bool>;
    fn header(&mut self, feed: FeedIx, key: &str) -> Option<Header>;
    /// The decision that is in force for the row.
    fn decision(&mut self, feed: FeedIx, row: &SourceRow, country: Option<&CountryCode>) -> Option<Decision>;
    /// Whether the row was held in a feed with manual release, and has not been released since.
    fn waits(&mut self, feed: FeedIx, key: &str) -> bool;
}

pub struct Placer<'a, F> {
    pub definition: &'a Definition,
    pub stewards: &'a StewardData,
    pub facts: &'a mut F,
}

impl<F: Facts> Placer<'_, F> {
    /// Places a master or a fact. A text stands or falls with its other languages: see [`Self::place_texts`].
    pub fn place(&mut self, feed: &Feed, row: &SourceRow) -> Placement {
        if feed.kind == Kind::Master { self.place_master(feed, row) } else { self.place_fact(feed, row) }
    }

    pub(super) fn no_country(&self, feed: &Feed, values: &[Text]) -> Hold {
        if let Some(code) = feed.otherwise_for(values) {
            return Hold::new(None, Cause::NoCountry, code, "country");
        }
        let (value, subject) = match &feed.route {
            Route::One(code) => (code.as_str(), "country"),
            Route::Column(column) => (trim(&values[*column]), "country"),
            Route::Rule { attribute, column, .. } => (trim(&values[*column]), attribute.as_str()),
            _ => ("", "country"),
        };
        Hold::new(None, Cause::NoCountry, value, subject)
    }

    /// Holds a row that has no country, unless a steward has discarded it.
    pub(super) fn hold_nowhere(&mut self, feed: &Feed, row: &SourceRow, hold: Option<Hold>, placement: &mut Placement) {
        if self.facts.decision(feed.index, row, None) == Some(Decision::Discarded) {
            placement.holds.push(Hold::discarded(None));
        } else {
            placement.holds.extend(hold);
        }
    }
}
