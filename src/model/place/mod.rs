//! The one step that decides where a source row goes. Loads, commits, releases, rebuilds and `verify` all run it.
//!
//! It is a function of the row, the steward tables and what [`Facts`] answers, so the order of events cannot matter.

mod fact;
mod master;
mod outcome;
mod text;
mod translate;

pub use master::{FIRST_MOMENT, LAST_MOMENT};
pub use outcome::{Cause, Hold, PastRow, Placed, Placement};
pub use translate::{Translation, Way};

use super::country::{Country, Rules, country_code};
use super::definition::{Definition, Feed, Kind, Route};
use super::mapping::Role;
use super::range::Range;
use super::value::{Row, Text, day_of, trim};

/// The steward tables that are small enough to be held in memory. Countries are referred to by position.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub countries: Vec<Country>,
    pub rules: Rules,
    pub ranges: Vec<Range>,
}

impl Setting {
    pub fn country(&self, code: &str) -> Option<usize> {
        self.countries.iter().position(|country| country.code == code)
    }

    pub fn letter(&self, code: &str) -> Option<char> {
        self.countries[self.country(code)?].letter
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub values: Row,
    pub deleted: bool,
    pub since: Text,
}

/// A row of the ODS.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceRow {
    pub key: Text,
    pub current: Version,
    /// A master's earlier versions, oldest first.
    pub past: Vec<Version>,
    /// Empty for a tombstone: the delete of a key that was never loaded.
    pub created: Text,
    /// The run that wrote the current version.
    pub run: Text,
}

/// A steward's decision on a held row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Unassigned,
    Inferred,
    Discarded,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Decision::Unassigned => "unassigned",
            Decision::Inferred => "inferred",
            Decision::Discarded => "discarded",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Decision::Unassigned, Decision::Inferred, Decision::Discarded].into_iter().find(|known| known.name() == name)
    }
}

/// An ID of a domain, in a country and year.
#[derive(Clone, Copy, Debug)]
pub struct IdAt<'a> {
    pub domain: usize,
    pub country: usize,
    pub year: &'a str,
    pub id: &'a str,
}

/// A header as its items see it.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub current: Version,
    /// The country in which it is held or discarded (empty for none), and its first cause.
    pub hold: Option<(Text, Cause)>,
}

/// What placing needs to know of the rest of the warehouse.
pub trait Facts {
    /// The old ID and role of this new ID's main or rekey mapping.
    fn mapping(&mut self, new: IdAt<'_>) -> Option<(Text, Role)>;
    /// This and [`Self::is_target`] take IDs that differ only in case for one.
    fn is_historic(&mut self, old: IdAt<'_>) -> bool;
    fn is_target(&mut self, old: IdAt<'_>) -> bool;
    /// Whether a legacy row has these stored values in the feed's warehouse key.
    fn has_legacy(&mut self, feed: usize, country: usize, key: &[Text]) -> bool;
    /// If this source row is placed in the country, whether it has taken a legacy row's place.
    fn placed(&mut self, feed: usize, country: usize, key: &str) -> Option<bool>;
    fn header(&mut self, feed: usize, key: &str) -> Option<Header>;
    /// The decision that is bound to this version of the row, in the country (empty for none).
    fn decision(&mut self, feed: usize, row: &SourceRow, country: &str) -> Option<Decision>;
    /// Whether the row was held in a feed with manual release, and has not been released since.
    fn waits(&mut self, feed: usize, key: &str) -> bool;
}

pub struct Placer<'a, F> {
    pub definition: &'a Definition,
    pub setting: &'a Setting,
    pub facts: &'a mut F,
}

impl<F: Facts> Placer<'_, F> {
    /// Places a master or a fact. A text stands or falls with its other languages: see [`Self::place_texts`].
    pub fn place(&mut self, feed: &Feed, row: &SourceRow) -> Placement {
        if feed.kind == Kind::Master { self.place_master(feed, row) } else { self.place_fact(feed, row) }
    }

    /// The country of a feed that goes to just one, by the row's own values.
    fn country_of(&self, feed: &Feed, values: &[Text]) -> Option<usize> {
        match &feed.route {
            Route::One(code) => self.setting.country(code),
            Route::Column(column) => self.setting.country(&country_code(&values[*column])),
            Route::Rule { attribute, column, date } => {
                let day = date.map(|date| day_of(&values[date]));
                self.setting.country(&self.setting.rules.valid(attribute, &values[*column], day)?.country)
            }
            Route::All | Route::Parent { .. } | Route::Language(_) => None,
        }
    }

    fn no_country(&self, feed: &Feed, values: &[Text]) -> Hold {
        let (value, subject) = match &feed.route {
            Route::One(code) => (code.as_str(), "country"),
            Route::Column(column) => (trim(&values[*column]), "country"),
            Route::Rule { attribute, column, .. } => (trim(&values[*column]), attribute.as_str()),
            _ => ("", "country"),
        };
        Hold::new("", Cause::NoCountry, value, subject)
    }

    /// Holds a row in a country (empty for none), unless a steward has discarded it there.
    fn hold(&mut self, feed: &Feed, row: &SourceRow, country: &str, holds: Vec<Hold>, placement: &mut Placement) {
        if self.facts.decision(feed.index, row, country) == Some(Decision::Discarded) {
            placement.holds.push(Hold::discarded(country));
        } else {
            placement.holds.extend(holds);
        }
    }
}
