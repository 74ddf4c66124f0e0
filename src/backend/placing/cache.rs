//! Answers to one kind of question, fetched for many keys at once.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::backend::tables::keyed_read::KeyedRead;
use crate::db::{Batch, Store};
use crate::error::Result;
use crate::model::value::{Row, Text};

/// The bytes that several caches share.
pub struct Budget {
    left_for_whole: usize,
    /// By key, since the caches last forgot.
    looked_up: usize,
    most_looked_up: usize,
}

impl Budget {
    /// Two thirds are for tables that are read whole.
    pub fn new(bytes: usize) -> Self {
        Self { left_for_whole: bytes / 3 * 2, looked_up: 0, most_looked_up: bytes / 3 }
    }

    /// Whether the caches must forget now. If so, counting starts again.
    pub fn starts_over(&mut self) -> bool {
        let is_spent = self.looked_up > self.most_looked_up;
        if is_spent {
            self.looked_up = 0;
        }
        is_spent
    }
}

pub struct Cache<V> {
    known: HashMap<Text, V>,
    /// Keys that were asked for and are not known yet, each with its parts if it has several.
    asked: Vec<(Text, Row)>,
    /// Every row is known, so any other key has none.
    whole: bool,
    looked_up: usize,
    /// The table has more rows than this.
    larger_than: usize,
}

impl<V> Default for Cache<V> {
    fn default() -> Self {
        Self { known: HashMap::default(), asked: Vec::new(), whole: false, looked_up: 0, larger_than: 0 }
    }
}

impl<V: Default> Cache<V> {
    /// With the map's free slots, and what an answer has on the heap.
    const BYTES_PER_ANSWER: usize = 3 * size_of::<(Text, V)>();

    /// None where the key has no row; and where that is not known yet, which sets `missed`.
    pub fn get(&mut self, key: &str, parts: &[Text], missed: &mut bool) -> Option<&V> {
        let found = self.known.get(key);
        if found.is_none() && !self.whole {
            *missed = true;
            self.asked.push((key.into(), parts.to_vec()));
        }
        found
    }

    pub fn learn(&mut self, key: Text, answer: V) {
        self.known.insert(key, answer);
    }

    /// Forgets what can be looked up again.
    pub fn forget(&mut self) {
        if !self.whole {
            self.known = HashMap::default();
        }
    }

    /// Has `find` answer the keys that were asked for.
    pub fn fetch_with(&mut self, find: impl FnOnce(&Batch) -> Result<Vec<(Text, V)>>) -> Result<()> {
        let asked: BTreeSet<Text> = self.asked.drain(..).map(|(key, _)| key).collect();
        if !asked.is_empty() {
            let found = find(&Batch::singles(&asked))?;
            self.known.extend(asked.into_iter().map(|key| (key, V::default())));
            self.known.extend(found);
        }
        Ok(())
    }

    /// Fetches what was asked for. `fold` adds a row to the answer for its key.
    ///
    /// Reading a table whole is far cheaper per row, so that is tried whenever it would cost no more than the
    /// look-ups so far. A small job in a large warehouse thus stays small.
    pub fn fetch<'a>(
        &mut self,
        store: &mut Store,
        budget: &mut Budget,
        read: impl FnOnce() -> KeyedRead<'a>,
        fold: impl Fn(&mut V, &mut Row) -> Result<()>,
    ) -> Result<()> {
        if self.asked.is_empty() {
            return Ok(());
        }
        let read = read();
        let mut asked = std::mem::take(&mut self.asked);
        asked.sort_unstable();
        asked.dedup();
        let take = |known: &mut HashMap<Text, V>, row: &mut Row| fold(known.entry(read.key_in(row)).or_default(), row);
        self.looked_up += asked.len();
        let affordable = (self.looked_up * 4).min(budget.left_for_whole / Self::BYTES_PER_ANSWER).max(1);
        if affordable > self.larger_than * 2 {
            self.whole = !read.has_more_rows_than(store, affordable)?;
            self.larger_than = affordable;
            if self.whole {
                self.known.clear();
                read.read_whole(store, |row| take(&mut self.known, row))?;
                budget.left_for_whole = budget.left_for_whole.saturating_sub(self.known.len() * Self::BYTES_PER_ANSWER);
                return Ok(());
            }
        }
        budget.looked_up += asked.len() * Self::BYTES_PER_ANSWER;
        for (key, _) in &asked {
            self.known.insert(key.clone(), V::default());
        }
        read.read_keys(store, &asked, |row| take(&mut self.known, row))
    }
}
