//! A type for each kind of ID, name and position, so that one cannot be passed for another.

use std::borrow::Borrow;
use std::fmt;
use std::ops::{Deref, Index, IndexMut};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::value::Text;

macro_rules! text_types {
    ($($(#[$about:meta])* $name:ident;)+) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Text);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }

            pub fn text(&self) -> Text {
                self.0.clone()
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(out)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }

        impl From<Text> for $name {
            fn from(text: Text) -> Self {
                Self(text)
            }
        }

        impl From<&Text> for $name {
            fn from(text: &Text) -> Self {
                Self(text.clone())
            }
        }

        impl From<$name> for Text {
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                self.0 == other
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.0 == *other
            }
        }

        impl PartialEq<String> for $name {
            fn eq(&self, other: &String) -> bool {
                self.0 == *other
            }
        }

        impl PartialEq<Text> for $name {
            fn eq(&self, other: &Text) -> bool {
                self.0 == *other
            }
        }
    )+};
}

text_types! {
    /// An ID as the new system gives it out, in the form that [`super::id::Domain::new_id`] gives.
    NewId;
    /// An ID in a country's warehouse, historic or not, in the form that [`super::id::Domain::old_id`] gives.
    WarehouseId;
    /// Two upper-case letters of ISO 3166.
    CountryCode;
    FeedName;
    DomainName;
}

macro_rules! position_types {
    ($($(#[$about:meta])* $name:ident;)+) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub usize);

        impl<T> Index<$name> for Vec<T> {
            type Output = T;

            fn index(&self, position: $name) -> &T {
                &self[position.0]
            }
        }

        impl<T> IndexMut<$name> for Vec<T> {
            fn index_mut(&mut self, position: $name) -> &mut T {
                &mut self[position.0]
            }
        }
    )+};
}

position_types! {
    /// A feed's position in the definition. It holds only until the next `apply`.
    FeedIx;
    /// A domain's position in the definition. It holds only until the next `apply`.
    DomainIx;
    /// A country's position among the countries. It holds only until they are edited.
    CountryIx;
}

/// A fiscal year, from 1 to 9999. An ID of a domain that is not counted by year has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Year(u16);

impl Year {
    pub const FIRST: Year = Year(1);
    pub const LAST: Year = Year(9999);

    /// None for an empty cell, and for one that holds no year.
    pub fn in_cell(cell: &str) -> Option<Year> {
        cell.parse().ok()
    }

    pub fn to_cell(year: Option<Year>) -> Text {
        year.map(|year| compact_str::format_compact!("{year}")).unwrap_or_default()
    }

    pub fn through(self, last: Year) -> impl Iterator<Item = Year> {
        (self.0..=last.0).map(Year)
    }
}

impl FromStr for Year {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let year = text.parse().ok().map(Year);
        year.filter(|year| (Year::FIRST..=Year::LAST).contains(year)).ok_or("that is no year; write it as 2027")
    }
}

impl fmt::Display for Year {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
