//! A transaction, with the definition and the small steward tables as they stand in it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::layout::Layout;
use super::{adoptions, commits, known_lines, mends, meta, purges, steward_tables};
use crate::config::Config;
use crate::db::{SecondReader, Store};
use crate::error::Result;
use crate::model::check::StewardRows;
use crate::model::country::Country;
use crate::model::place::StewardData;
use crate::model::publishing::touched::Touched;
use crate::model::types::FeedName;
use crate::model::value::Text;
use crate::read::Copies;
use crate::spill::{Queue, Sorter};

/// Rows are read, placed and written this many at a time: few enough for the pages that they lie in to stay cached.
pub const BATCH: usize = 2048;

/// What every call needs, kept for as long as nobody commits.
#[derive(Clone)]
pub struct State {
    pub revision: i64,
    pub layout: Arc<Layout>,
    pub steward_rows: Arc<StewardRows>,
    pub stewards: Arc<StewardData>,
}

pub struct Tx<'a> {
    pub store: &'a mut Store,
    pub layout: Arc<Layout>,
    /// Countries, rules and ranges as stored.
    pub steward_rows: Arc<StewardRows>,
    /// The same, parsed.
    pub stewards: Arc<StewardData>,
    /// At its start. Other writers may commit while it writes.
    pub revision: i64,
    pub now: Text,
    pub user: &'a str,
    /// What it has changed in the views so far. A publish sends nothing else.
    pub touched: Touched,
    /// The feeds whose current versions it has changed, but not their list of known lines.
    pub outdated_lines: BTreeSet<FeedName>,
    /// For the files that it reads.
    pub copies: Copies,
    pub(super) second_reader: SecondReader,
    memory: usize,
    keep: bool,
}

impl<'a> Tx<'a> {
    pub fn new(store: &'a mut Store, state: State, now: Text, user: &'a str, memory: usize) -> Self {
        let State { revision, layout, steward_rows, stewards } = state;
        Self {
            store,
            layout,
            steward_rows,
            stewards,
            revision,
            now,
            user,
            touched: Touched::default(),
            outdated_lines: BTreeSet::new(),
            copies: Copies::default(),
            second_reader: SecondReader::default(),
            memory,
            keep: false,
        }
    }

    /// Without this, a write is rolled back.
    pub fn keep(&mut self) {
        self.keep = true;
    }

    /// Commits, if the work is to be kept, and says whether it is.
    pub fn finish(self) -> Result<bool> {
        drop(self.second_reader);
        self.store.settle()?;
        if self.keep {
            if self.touched.is_everything() {
                known_lines::forget_all(self.store)?;
            }
            self.outdated_lines.iter().try_for_each(|feed| known_lines::forget(self.store, feed))?;
            let revision = meta::next_revision(self.store)?;
            commits::append(self.store, revision, &self.now, self.touched)?;
            self.store.commit()?;
        }
        Ok(self.keep)
    }

    /// This fraction of the memory budget, in bytes.
    pub fn memory(&self, one_in: usize) -> usize {
        self.memory / one_in
    }

    pub fn sorter(&self, one_in: usize) -> Sorter {
        Sorter::new(self.memory(one_in))
    }

    pub fn queue(&self, one_in: usize) -> Queue {
        Queue::new(self.memory(one_in))
    }

    /// Takes up the definition, adoptions and small steward tables as this transaction has changed them.
    pub fn reload(&mut self) -> Result<()> {
        let state = State::read(self.store, self.revision, Some(&self.layout.config))?;
        self.layout = state.layout;
        self.steward_rows = state.steward_rows;
        self.stewards = state.stewards;
        Ok(())
    }
}

impl State {
    /// A `known` definition is not parsed again if it is the stored one.
    pub fn read(store: &mut Store, revision: i64, known: Option<&Arc<Config>>) -> Result<Self> {
        let text = meta::definition(store)?;
        let config = match known.filter(|known| known.stored_text == text) {
            Some(known) => known.clone(),
            None => Arc::new(Config::parse("the stored definition", &text)?),
        };
        let rows = steward_tables::read_small(store)?;
        let adoptions = adoptions::all(store)?;
        let stewards = rows.parsed(&config.definition);
        let countries = stewards.countries.iter().map(|country| country.code.clone()).collect();
        let preferences = |country: &Country| {
            (country.code.clone(), country.preferences(&config.definition.default_language).cloned().collect())
        };
        let languages = stewards.countries.iter().map(preferences).collect();
        let layout = Arc::new(Layout {
            dialect: store.dialect,
            mended: mends::mended_feeds(store, &config.definition)?,
            config,
            countries,
            languages,
            adoptions,
            purged: purges::all(store)?,
        });
        Ok(State { revision, layout, steward_rows: Arc::new(rows), stewards: Arc::new(stewards) })
    }
}
