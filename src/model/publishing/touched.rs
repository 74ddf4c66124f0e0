//! What a commit may have changed in the views, so that a publish compares nothing else.
//!
//! Reading ahead relies on it too: a feed that has no rows here is read on a connection that cannot see the transaction.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::model::definition::{Definition, Feed};
use crate::model::value::Text;

/// A commit lists no more keys than this. Beyond it, comparing the whole feed costs little more.
const MOST_KEY_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Touched {
    everything: bool,
    feeds: BTreeMap<Text, TouchedFeed>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct TouchedFeed {
    whole: bool,
    /// Source keys, each after its length, as in `3:1014:1002`.
    keys: String,
    /// The countries whose legacy rows may show otherwise.
    legacy: BTreeSet<Text>,
}

/// The rows of one feed that must be compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Whole,
    Some {
        /// Sorted and distinct.
        keys: Vec<Text>,
        legacy: BTreeSet<Text>,
    },
}

impl Scope {
    pub fn is_empty(&self) -> bool {
        matches!(self, Scope::Some { keys, legacy } if keys.is_empty() && legacy.is_empty())
    }
}

impl Touched {
    pub fn is_empty(&self) -> bool {
        !self.everything && self.feeds.is_empty()
    }

    pub fn is_everything(&self) -> bool {
        self.everything
    }

    /// Whether any of the feed's source rows is touched.
    pub fn has_rows_of(&self, feed: &Feed) -> bool {
        self.everything || self.feeds.get(feed.name.as_str()).is_some_and(|it| it.whole || !it.keys.is_empty())
    }

    pub fn everything(&mut self) {
        *self = Self { everything: true, feeds: BTreeMap::new() };
    }

    /// None where all of it is touched already.
    fn open(&mut self, feed: &str) -> Option<&mut TouchedFeed> {
        if self.everything {
            return None;
        }
        Some(self.feeds.entry(feed.into()).or_default()).filter(|touched| !touched.whole)
    }

    pub fn whole_feed(&mut self, feed: &str) {
        if let Some(touched) = self.open(feed) {
            *touched = TouchedFeed { whole: true, ..TouchedFeed::default() };
        }
    }

    /// Source rows, wherever they stand: loaded, past or held.
    pub fn rows(&mut self, feed: &Feed, keys: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut keys = keys.into_iter().peekable();
        let Some(touched) = keys.peek().and_then(|_| self.open(&feed.name)) else { return };
        for key in keys {
            let _ = write!(touched.keys, "{}:{}", key.as_ref().len(), key.as_ref());
        }
        self.limit(MOST_KEY_BYTES);
    }

    /// Also the legacy rows of the feed's items, which are hidden with their header.
    pub fn legacy(&mut self, definition: &Definition, feed: &Feed, country: &str) {
        if let Some(touched) = self.open(&feed.name) {
            touched.legacy.insert(country.into());
        }
        for item in definition.feeds.iter().filter(|item| item.parent().is_some_and(|(of, _)| of == feed.index)) {
            self.legacy(definition, item, country);
        }
    }

    /// A mapping gives legacy rows their `x_global`.
    pub fn mapping(&mut self, definition: &Definition, domain: &str, country: &str) {
        let Some(domain) = definition.domain(domain) else { return };
        for (feed, _) in definition.columns_of(domain.index) {
            if let Some(touched) = self.open(&feed.name) {
                touched.legacy.insert(country.into());
            }
        }
    }

    /// Takes in another commit, and keeps at most so many bytes of keys.
    pub fn add(&mut self, other: Touched, most_key_bytes: usize) {
        if other.everything {
            return self.everything();
        }
        for (feed, TouchedFeed { whole, keys, legacy }) in other.feeds {
            if whole {
                self.whole_feed(&feed);
            } else if let Some(touched) = self.open(&feed) {
                touched.keys += &keys;
                touched.legacy.extend(legacy);
            }
        }
        self.limit(most_key_bytes);
    }

    fn limit(&mut self, most_key_bytes: usize) {
        while self.feeds.values().map(|touched| touched.keys.len()).sum::<usize>() > most_key_bytes {
            if let Some(largest) = self.feeds.values_mut().max_by_key(|touched| touched.keys.len()) {
                *largest = TouchedFeed { whole: true, ..TouchedFeed::default() };
            }
        }
    }

    pub fn scope(&self, feed: &str) -> Scope {
        let untouched = TouchedFeed::default();
        let touched = self.feeds.get(feed).unwrap_or(&untouched);
        match unpacked(&touched.keys).filter(|_| !self.everything && !touched.whole) {
            Some(keys) => Scope::Some { keys, legacy: touched.legacy.clone() },
            None => Scope::Whole,
        }
    }
}

/// None for a text that keybridge did not write.
fn unpacked(mut packed: &str) -> Option<Vec<Text>> {
    let mut keys: Vec<Text> = Vec::new();
    while !packed.is_empty() {
        let (length, rest) = packed.split_once(':')?;
        let (key, rest) = rest.split_at_checked(length.parse().ok()?)?;
        keys.push(key.into());
        packed = rest;
    }
    keys.sort_unstable();
    keys.dedup();
    Some(keys)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(feed: &str, keys: &str) -> Touched {
        let touched = TouchedFeed { keys: keys.into(), ..TouchedFeed::default() };
        Touched { everything: false, feeds: [(feed.into(), touched)].into() }
    }

    #[test]
    fn keys_come_back_once_until_they_are_too_many() {
        let mut touched = of("a", "3:1:22:é");
        touched.add(of("a", "2:é0:"), 100);
        let keys = ["", "1:2", "é"].map(Text::from).into();
        assert_eq!(touched.scope("a"), Scope::Some { keys, legacy: BTreeSet::new() });
        assert!(touched.scope("b").is_empty());

        touched.add(of("b", "1:x"), 10);
        assert_eq!(touched.scope("a"), Scope::Whole);
        assert_eq!(touched.scope("b"), Scope::Some { keys: vec!["x".into()], legacy: BTreeSet::new() });
        assert_eq!(of("a", "9:short").scope("a"), Scope::Whole);
    }
}
