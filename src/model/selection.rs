//! Choosing held rows.

use foldhash::HashSet;

use super::country::country_code;
use super::place::Cause;
use super::types::{CountryCode, FeedName};
use super::value::Text;
use super::words::{did_you_mean, quoted};
use crate::error::{Error, Result};

/// Held rows of one feed; each part that is given narrows them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeldSelection {
    pub feed: FeedName,
    pub cause: Option<Cause>,
    pub value: Option<Text>,
    pub country: Option<HeldIn>,
    pub source_keys: Option<Vec<Text>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeldIn {
    NoCountry,
    Country(CountryCode),
}

impl HeldIn {
    pub fn as_str(&self) -> &str {
        match self {
            HeldIn::NoCountry => "",
            HeldIn::Country(code) => code,
        }
    }

    /// A country's code, or nothing for the rows that have none.
    pub fn typed(code: &str) -> Self {
        if code.is_empty() { HeldIn::NoCountry } else { HeldIn::Country(country_code(code)) }
    }
}

impl HeldSelection {
    /// One of the causes that rows can be chosen by.
    pub fn cause_named(name: &str) -> Result<Cause> {
        let causes = Cause::ALL.iter().filter(|cause| !cause.is_bridge());
        causes.clone().find(|cause| cause.into_str() == name).copied().ok_or_else(|| {
            let hint = did_you_mean(name, causes.map(Cause::into_str), "");
            Error::usage(format!("there is no cause {}", quoted(name))).hint(hint)
        })
    }

    /// Tells whether a source key is among the chosen ones.
    pub fn key_test(&self) -> impl Fn(&Text) -> bool {
        let keys: Option<HashSet<&Text>> = self.source_keys.as_ref().map(|keys| keys.iter().collect());
        move |key| keys.as_ref().is_none_or(|keys| keys.contains(key))
    }
}
