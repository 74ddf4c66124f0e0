//! An address is several values joined into one text, such as a domain, a country and an ID in natural order.
//!
//! One indexed column then serves look-ups, range searches and paging alike, whatever the planner's statistics say.

use compact_str::format_compact;

use crate::db::{Batch, Lookup, Params, Record, Store};
use crate::error::Result;
use crate::model::id;
use crate::model::id::Domain;
use crate::model::types::{CountryCode, FeedName, NewId, WarehouseId};
use crate::model::value::{Row, Text};

/// No name holds this character, and it sorts before every one that a name may hold.
const SEPARATOR: &str = "\u{1f}";

pub fn address(parts: &[&str]) -> Text {
    let mut address = Text::with_capacity(parts.iter().map(|part| part.len() + 1).sum::<usize>().saturating_sub(1));
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            address.push_str(SEPARATOR);
        }
        address.push_str(part);
    }
    address
}

/// The two parts of an address that has two.
pub fn split_address(address: &str) -> Option<(&str, &str)> {
    address.split_once(SEPARATOR)
}

/// The condition that `column` holds an address that starts with these parts.
pub fn under(column: &str, parts: &[&str], params: &mut Params) -> String {
    let start = address(parts);
    let from = params.bind(format_compact!("{start}{SEPARATOR}"));
    let to = params.bind(format_compact!("{start} "));
    format!("{column} >= {from} AND {column} < {to}")
}

/// The addresses of a feed's source keys.
pub fn key_addresses(feed: &FeedName, keys: impl IntoIterator<Item = impl AsRef<str>>) -> Batch {
    Batch::singles(keys.into_iter().map(|key| address(&[feed, key.as_ref()])))
}

/// The IDs of one domain in one country.
#[derive(Clone, Copy)]
pub struct IdScope<'a> {
    pub domain: &'a Domain,
    pub country: &'a CountryCode,
}

impl IdScope<'_> {
    /// The address at this point of [`id::case_blind_order`].
    pub fn at(self, order: &str) -> Text {
        address(&[&self.domain.name, self.country, order])
    }

    pub fn old_address(self, id: &WarehouseId) -> Text {
        self.at(&id::case_blind_order(id))
    }

    pub fn new_address(self, id: &NewId) -> Text {
        self.at(&self.domain.new_order(id))
    }

    pub fn number_address(self, number: u128) -> Text {
        self.old_address(&WarehouseId::of_number(number))
    }

    /// Beyond every number, and before every other ID.
    pub fn after_numbers(self) -> Text {
        self.at(":")
    }

    /// Beyond all of its IDs.
    pub fn end(self) -> Text {
        address(&[&self.domain.name, self.country]) + " "
    }

    pub fn under(self, column: &str, params: &mut Params) -> String {
        under(column, &[&self.domain.name, self.country], params)
    }

    /// Runs a look-up by addresses for every spelling of these IDs. New IDs will do where they are not encoded.
    pub fn lookup_in_any_case(
        self,
        store: &mut Store,
        lookup: &Lookup,
        ids: impl IntoIterator<Item = impl AsRef<str>>,
        each: impl FnMut(&mut Row) -> Result<()>,
    ) -> Result<()> {
        lookup_in_any_case(store, lookup, ids.into_iter().map(|id| (self, id)), each)
    }

    pub fn find_in_any_case<R: Record>(
        self,
        store: &mut Store,
        column: &str,
        ids: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<R>> {
        find_in_any_case(store, column, ids.into_iter().map(|id| (self, id)))
    }
}

fn lookup_in_any_case<'a>(
    store: &mut Store,
    lookup: &Lookup,
    ids: impl Iterator<Item = (IdScope<'a>, impl AsRef<str>)>,
    mut each: impl FnMut(&mut Row) -> Result<()>,
) -> Result<()> {
    let (mut numbers, mut words) = (Vec::new(), Vec::new());
    for (scope, id) in ids {
        let id: WarehouseId = id::folded(id.as_ref()).into();
        if id::number(&id).is_some() { &mut numbers } else { &mut words }.push(scope.old_address(&id));
    }
    for addresses in [&mut numbers, &mut words] {
        addresses.sort_unstable();
        addresses.dedup();
    }
    store.lookup(lookup, &Batch::singles(numbers), &mut each)?;
    store.lookup_starts(lookup, &words, id::AFTER_SPELLINGS, each)
}

/// The records whose `column` is the address of any spelling of these IDs, each in its own scope.
pub fn find_in_any_case<'a, R: Record>(
    store: &mut Store,
    column: &str,
    ids: impl Iterator<Item = (IdScope<'a>, impl AsRef<str>)>,
) -> Result<Vec<R>> {
    let mut found = Vec::new();
    lookup_in_any_case(store, &R::table(store.dialect).by(&[column]), ids, |row| {
        found.push(R::from_row(row)?);
        Ok(())
    })?;
    Ok(found)
}
