//! Which changes to a feed's columns keep every stored value, and keep its meaning.

use super::code;
use super::definition::{Column, Definition, Feed, Mode};
use super::id::{Domain, MOST_ID_BYTES};
use super::typing::System;
use super::value::{Text, Type};

/// A column with its feed and its domain, in one definition.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub feed: &'a Feed,
    pub column: &'a Column,
    pub domain: Option<&'a Domain>,
}

/// Why a column that has values cannot change so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Removed,
    /// Later extracts would not bring every stored amount again, in the new scale.
    KeepsOldScale,
    ChangesDomainOrYear,
    /// A key or an ID that was stored in one form could now be read as another.
    TellsMoreApart,
    /// Stored codes would be taken for IDs, or IDs for codes.
    MixesCodesAndIds,
    /// A formula would overwrite values that were read.
    Overwritten,
}

impl Obstacle {
    /// Whether it concerns the column's values from this system.
    pub fn concerns(self, column: &Column, system: System) -> bool {
        match self {
            Obstacle::MixesCodesAndIds | Obstacle::Overwritten => system == System::New,
            // Only history can have got such a column's values from a file.
            Obstacle::Removed if column.compute.is_some() => system == System::Legacy,
            _ => true,
        }
    }
}

/// Whether two versions of a feed have the same rows: its kind, its keys and its slices.
pub fn has_same_identity(was: &Feed, is: &Feed) -> bool {
    was.kind == is.kind
        && (was.mode == Mode::Slice) == (is.mode == Mode::Slice)
        && was.names(&was.slice) == is.names(&is.slice)
        && was.names(&was.key) == is.names(&is.key)
        && was.names(&was.warehouse_key()) == is.names(&is.warehouse_key())
}

pub fn obstacle(was: Declared<'_>, is: Option<Declared<'_>>) -> Option<Obstacle> {
    let Some(is) = is else { return Some(Obstacle::Removed) };
    let rescales = is.column.sap_currency.is_some() != was.column.sap_currency.is_some();
    if rescales && (is.feed.mode != Mode::Full || is.feed.window.is_some()) {
        Some(Obstacle::KeepsOldScale)
    } else if was.loses_its_ids_as(is) || (was.column.id.is_some() && was.year_column() != is.year_column()) {
        Some(Obstacle::ChangesDomainOrYear)
    } else if was.tells_more_apart_as(is) {
        Some(Obstacle::TellsMoreApart)
    } else if was.column.id.is_some() && was.column.is_coded() != is.column.is_coded() {
        Some(Obstacle::MixesCodesAndIds)
    } else if was.column.compute.is_none() && is.column.compute.is_some() {
        Some(Obstacle::Overwritten)
    } else {
        None
    }
}

impl<'a> Declared<'a> {
    pub fn find(definition: &'a Definition, feed: &'a Feed, name: &str) -> Option<Self> {
        let column = &feed.columns[feed.column(name)?];
        Some(Self { feed, column, domain: definition.domain_of(column) })
    }

    fn year_column(self) -> Option<&'a Text> {
        Some(&self.feed.columns[self.column.id?.year?].name)
    }

    fn loses_its_ids_as(self, is: Self) -> bool {
        self.domain.is_some_and(|was| is.domain.is_none_or(|is| is.name != was.name || is.yearly != was.yearly))
    }

    fn tells_more_apart_as(self, is: Self) -> bool {
        let feed = self.feed;
        let links =
            |column: usize| feed.key.contains(&column) || feed.parent().is_some_and(|(_, on)| on.contains(&column));
        let ignores_zeros = |domain: &Domain| !domain.keep_zeros && domain.base24.is_none();
        if let (Some(was), Some(is)) = (self.domain, is.domain) {
            return ignores_zeros(was) && is.keep_zeros;
        }
        if self.column.kind == is.column.kind || !feed.column(&self.column.name).is_some_and(links) {
            return false;
        }
        match (self.column.kind, is.column.kind) {
            (Type::Text, _) | (Type::Integer, Type::Decimal) | (Type::Decimal, Type::Integer) => false,
            (Type::Integer, Type::Text) => is.column.is_coded() || !is.domain.is_some_and(ignores_zeros),
            _ => true,
        }
    }

    /// Whether values are written in the same way under both, and mean the same.
    pub fn means_the_same_as(self, other: Self) -> bool {
        let form = |domain: &'a Domain| (&domain.name, domain.keep_zeros, domain.storage, &domain.base24);
        self.column.kind == other.column.kind
            && self.domain.map(form) == other.domain.map(form)
            && self.year_column() == other.year_column()
    }

    /// Whether the stored values must be written again, beside any change of the database's own type.
    pub fn is_rewritten_as(self, is: Self) -> bool {
        let padded = |domain: Option<&Domain>| domain.map_or("1".into(), |domain| domain.stored("1".into()));
        self.loses_its_ids_as(is)
            || padded(self.domain) != padded(is.domain)
            || self.column.kind != is.column.kind
            || self.column.is_coded() != is.column.is_coded()
    }

    /// A stored value under the new declaration. It may stay only if its canonical text stays, since keys, hashes and
    /// mappings are made of that.
    pub fn convert(self, value: &Text, is: Self, system: System) -> Option<Text> {
        let bare = match (self.domain, system) {
            (Some(was), System::Legacy) => was.old_id(value).into(),
            _ => value.clone(),
        };
        match (is.domain, system) {
            _ if value.is_empty() => Some(bare),
            (Some(_), _) if bare.len() > MOST_ID_BYTES => None,
            (Some(domain), System::Legacy) => {
                let id = domain.old_id(&bare);
                (id == bare && domain.fits(&id)).then(|| domain.stored(id))
            }
            (Some(_), System::New) if is.column.is_coded() => code::as_stored(&bare).ok().filter(|code| *code == bare),
            (Some(domain), System::New) => (domain.new_id(&bare) == bare).then_some(bare),
            (None, _) => is.column.kind.is_canonical(&bare).then_some(bare),
        }
    }
}
