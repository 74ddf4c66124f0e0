//! Answers to one kind of question, fetched for many keys at once.

use foldhash::HashMap;

use crate::backend::layout::own::{lookup_in_any_case, under};
use crate::backend::store::{Batch, Lookup, Params, Store};
use crate::error::Result;
use crate::model::id::{Domain, folded};
use crate::model::key::key_of;
use crate::model::value::{Row, Text};

/// A table is read whole only up to this size.
const MOST_WHOLE: usize = 400_000;

/// Where a memo's answers come from. Each row starts with the cells of the key that it answers.
pub struct Source<'a> {
    pub lookup: Lookup,
    /// The keys are folded IDs of this domain and country, and each finds the rows of all its spellings.
    pub any_case: Option<(&'a Domain, &'a str)>,
    /// The parts that the looked-up address starts with, where the table serves other memos too.
    pub scope: Vec<Text>,
}

pub struct Memo<V> {
    known: HashMap<Text, V>,
    /// Keys that were asked for and are not known yet, each with its parts if it has several.
    asked: Vec<(Text, Row)>,
    /// Every row is known, so any other key has none.
    whole: bool,
    looked_up: usize,
    /// The table has more rows than this.
    larger_than: usize,
}

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self { known: HashMap::default(), asked: Vec::new(), whole: false, looked_up: 0, larger_than: 0 }
    }
}

impl<V: Default> Memo<V> {
    /// None where the key has no row; and where that is not known yet, which sets `missed`.
    pub fn get(&mut self, key: &str, parts: &[Text], missed: &mut bool) -> Option<&V> {
        let found = self.known.get(key);
        if found.is_none() && !self.whole {
            *missed = true;
            self.asked.push((key.into(), parts.to_vec()));
        }
        found
    }

    pub fn is_asked(&self) -> bool {
        !self.asked.is_empty()
    }

    /// Forgets what can be looked up again, to bound memory.
    pub fn trim(&mut self, most: usize) {
        if !self.whole && self.known.len() > most {
            self.known.clear();
        }
    }

    /// Fetches what was asked for. `probe` turns a key into the value that is looked up.
    ///
    /// Reading a table whole is far cheaper per row, so that is tried whenever it would cost no more than the
    /// look-ups so far. A small job in a large warehouse thus stays small.
    pub fn fetch(
        &mut self,
        store: &mut Store,
        source: &Source<'_>,
        probe: impl Fn(&str) -> Text,
        fold: impl Fn(&mut V, &mut Row),
    ) -> Result<()> {
        let mut asked = std::mem::take(&mut self.asked);
        asked.sort_unstable();
        asked.dedup();
        let key_cells: Vec<usize> = (0..source.lookup.by.len()).collect();
        let take = |known: &mut HashMap<Text, V>, row: &mut Row| {
            let key = if source.any_case.is_some() { folded(&row[0]) } else { key_of(row, &key_cells) };
            fold(known.entry(key).or_default(), row);
            Ok(())
        };
        self.looked_up += asked.len();
        let affordable = (self.looked_up * 4).min(MOST_WHOLE);
        if affordable > self.larger_than * 2 {
            let (mut params, scope) = (Params::default(), source.scope.iter().map(Text::as_str).collect::<Vec<_>>());
            let mut all = source.lookup.statement.clone();
            if !scope.is_empty() {
                all += &format!(" WHERE {}", under(&source.lookup.by[0].0, &scope, &mut params));
            }
            self.whole = !store.any(&format!("({all} LIMIT 1 OFFSET {affordable}) beyond"), &params.0)?;
            self.larger_than = affordable;
            if self.whole {
                self.known.clear();
                return store.each(&all, &params.0, |row| take(&mut self.known, row));
            }
        }
        if let Some(scope) = source.any_case {
            self.known.extend(asked.iter().map(|(key, _)| (key.clone(), V::default())));
            let ids = asked.iter().map(|(key, _)| key);
            return lookup_in_any_case(store, &source.lookup, scope, ids, |row| take(&mut self.known, row));
        }
        let mut keys = Batch::default();
        for (key, parts) in asked {
            if parts.is_empty() {
                keys.push(&probe(&key))
            } else {
                keys.extend(&parts)
            }
            self.known.insert(key, V::default());
        }
        store.lookup(&source.lookup, &keys, |row| take(&mut self.known, row))
    }
}
