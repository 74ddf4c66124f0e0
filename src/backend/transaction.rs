//! Transactions, each with the definition and the small steward tables as they stand in it.

use std::sync::Arc;

use super::Backend;
use super::layout::adopted::Adoption;
use super::layout::{Layout, Own, citus};
use super::setup::check_format;
use super::sort::Sorter;
use super::store::{Access, Store, Table};
use super::workspace::read_definition;
use crate::config::{Config, FILE_NAME};
use crate::error::{Error, Result};
use crate::model::check::Rows;
use crate::model::country::Country;
use crate::model::definition::Feed;
use crate::model::place::Setting;
use crate::model::steward::StewardTable;
use crate::model::value::{Text, timestamp_text};
use crate::model::words::{did_you_mean, quoted};

/// Rows are read, placed and written this many at a time: few enough for the pages that they lie in to stay cached.
pub const BATCH: usize = 2048;

/// What every call needs, kept for as long as nobody commits.
#[derive(Clone)]
pub struct State {
    pub revision: i64,
    pub layout: Arc<Layout>,
    /// Countries, rules and ranges as stored.
    pub rows: Arc<Rows>,
    pub setting: Arc<Setting>,
}

pub struct Tx<'a> {
    pub store: &'a mut Store,
    pub layout: Arc<Layout>,
    pub rows: Arc<Rows>,
    pub setting: Arc<Setting>,
    pub revision: i64,
    pub now: Text,
    pub user: &'a str,
    memory: usize,
    keep: bool,
}

impl Tx<'_> {
    /// Without this, a write is rolled back.
    pub fn keep(&mut self) {
        self.keep = true;
    }

    pub fn own(&self, own: Own) -> Table {
        self.layout.own(own)
    }

    /// This fraction of the memory budget, in bytes.
    pub fn memory(&self, one_in: usize) -> usize {
        self.memory / one_in
    }

    pub fn sorter(&self, one_in: usize) -> Sorter {
        Sorter::new(self.memory(one_in))
    }

    /// Takes up the definition, adoptions and small steward tables as this transaction has changed them.
    pub fn reload(&mut self) -> Result<()> {
        let state = load_state(self.store, self.revision, Some(&self.layout.config))?;
        (self.layout, self.rows, self.setting) = (state.layout, state.rows, state.setting);
        Ok(())
    }

    /// The number after the highest in a column that counts up.
    pub fn next_number(&mut self, own: Own) -> Result<i64> {
        let table = self.own(own);
        Ok(self.store.number(&format!("SELECT MAX({}) FROM {}", table.fields[0].name, table.sql), &[])? as i64 + 1)
    }
}

impl Layout {
    pub fn feed(&self, name: &str) -> Result<&Feed> {
        let names = self.definition().feeds.iter().map(|feed| feed.name.as_str());
        self.definition().feed(name).ok_or_else(|| {
            Error::usage(format!("there is no feed {}", quoted(name))).hint(did_you_mean(
                name,
                names,
                "`keybridge feed add FILE` adds one",
            ))
        })
    }
}

fn load_state(store: &mut Store, revision: i64, known: Option<&Arc<Config>>) -> Result<State> {
    let dialect = store.dialect;
    let text =
        store.value(&format!("SELECT value FROM {} WHERE name = 'definition'", Own::Meta.table(dialect).sql), &[])?;
    let config = match known.filter(|known| known.stored_text == text) {
        Some(known) => known.clone(),
        None => Arc::new(Config::parse("the stored definition", &text)?),
    };
    let mut rows = Rows::default();
    for table in [StewardTable::Countries, StewardTable::Rules, StewardTable::Ranges] {
        store.each(&Own::Steward(table).table(dialect).select(), &[], |row| {
            rows.insert(table, row[..table.columns().len()].to_vec());
            Ok(())
        })?;
    }
    let adoptions = Adoption::all(store)?;
    let setting = rows.setting(&config.definition);
    let countries = setting.countries.iter().map(|country| country.code.clone()).collect();
    let preferences = |country: &Country| {
        (country.code.clone(), country.preferences(&config.definition.default_language).cloned().collect())
    };
    let languages = setting.countries.iter().map(preferences).collect();
    let layout = Arc::new(Layout { dialect, config, countries, languages, adoptions });
    Ok(State { revision, layout, rows: Arc::new(rows), setting: Arc::new(setting) })
}

impl Backend {
    /// Sees one moment of the database, and never waits for a writer.
    pub(super) fn read<T>(&mut self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        self.transaction(Access::Read, |_| Ok(()), work)
    }

    /// Holds the writers' lock around any number of transactions. `doing` is what those who wait are told.
    pub(super) fn locked<T>(&mut self, doing: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.lock(doing)?;
        let done = work(self);
        self.store.unlock();
        done
    }

    fn lock(&mut self, doing: &str) -> Result<()> {
        let holder = match self.store.role {
            Some(_) => format!("keybridge, {doing}"),
            None => format!("{} ({doing}, process {})", self.user, std::process::id()),
        };
        self.store.lock(&holder)
    }

    /// Only under the lock.
    pub(super) fn write<T>(&mut self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        self.write_after(|_| Ok(()), work)
    }

    /// The same, where the transaction must `prepare` the database before its state can be read.
    pub(super) fn write_after<T>(
        &mut self,
        prepare: impl FnOnce(&mut Store) -> Result<()>,
        work: impl FnOnce(&mut Tx<'_>) -> Result<T>,
    ) -> Result<T> {
        self.transaction(Access::Write, prepare, work)
    }

    /// Lets `work` commit as often as it likes, and takes all of it back.
    pub(super) fn rehearse<T>(&mut self, doing: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.store.is_rehearsing() {
            return work(self);
        }
        self.begin_rehearsal(doing)?;
        let done = work(self);
        self.store.end_rehearsal();
        self.store.unlock();
        // Both are kept by revision, and the rehearsal's revisions will be counted again.
        (self.state, self.usage) = Default::default();
        done
    }

    /// Nothing that this connection does from here on is committed.
    pub(super) fn begin_rehearsal(&mut self, doing: &str) -> Result<()> {
        self.lock(doing)?;
        self.store.begin_rehearsal().inspect_err(|_| self.store.unlock())
    }

    fn transaction<T>(
        &mut self,
        access: Access,
        prepare: impl FnOnce(&mut Store) -> Result<()>,
        work: impl FnOnce(&mut Tx<'_>) -> Result<T>,
    ) -> Result<T> {
        let done = self.store.begin(access).and_then(|()| {
            prepare(&mut self.store)?;
            let State { revision, layout, rows, setting } = self.current_state()?;
            if access == Access::Write && layout.definition().citus {
                self.store.script(citus::IN_SEQUENCE)?;
            }
            let (now, memory) = (timestamp_text(self.workspace.now()), self.workspace.memory);
            let mut tx = Tx {
                store: &mut self.store,
                layout,
                rows,
                setting,
                revision,
                now,
                user: &self.user,
                memory,
                keep: false,
            };
            let value = work(&mut tx)?;
            tx.store.settle()?;
            if tx.keep {
                let next = format!("UPDATE {} SET revision = $1", tx.own(Own::Revision).sql);
                tx.store.execute(&next, &[(revision + 1).into()])?;
                tx.store.commit()?;
            }
            Ok((value, tx.keep))
        });
        if !matches!(done, Ok((_, true))) {
            self.store.rollback();
        }
        done.map(|(value, _)| value)
    }

    fn current_state(&mut self) -> Result<State> {
        check_format(&mut self.store)?;
        let revision = self.store.number(&Own::Revision.table(self.store.dialect).select(), &[])? as i64;
        if let Some(state) = self.state.as_ref().filter(|state| state.revision == revision) {
            return Ok(state.clone());
        }
        let known = self.state.as_ref().map(|state| &state.layout.config).or(self.workspace.file.as_ref());
        let state = load_state(&mut self.store, revision, known)?;
        Ok(self.state.insert(state).clone())
    }

    /// Whether `keybridge.toml` differs from the stored definition.
    pub(super) fn needs_apply(&mut self) -> Result<bool> {
        let stored = self.read(|tx| Ok(tx.layout.config.clone()))?;
        let differs = |file: &Option<Arc<Config>>| file.as_ref().is_some_and(|file| !file.means_the_same_as(&stored));
        if differs(&self.workspace.file) {
            // It may have been edited and applied since this program read it.
            self.workspace.file = read_definition(self.workspace.folder())?;
        }
        Ok(differs(&self.workspace.file))
    }

    /// Takes the lock for work that writes by the definition.
    pub(super) fn writing<T>(&mut self, doing: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_may_write()?;
        self.locked(doing, |backend| {
            if backend.needs_apply()? {
                return Err(Error::usage("the definition differs from the one in the database")
                    .at(FILE_NAME)
                    .hint("`keybridge apply` shows what will change, and does it"));
            }
            work(backend)
        })
    }

    pub(super) fn check_may_write(&mut self) -> Result<()> {
        if self.read(|tx| tx.store.may_write())? {
            return Ok(());
        }
        Err(Error::environment(format!("{} may only read this database", self.user))
            .hint("log in as a steward or a loader; on SQLite, the file and its folder must be writable"))
    }
}
