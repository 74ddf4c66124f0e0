//! One connection to a workspace, with its transactions and the writers' locks.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::location::{Workspace, read_definition};
use crate::backend::schema::{ahead, citus, read_locks, roles};
use crate::backend::tables::meta;
use crate::backend::tables::transaction::{State, Tx};
use crate::config::{Config, FILE_NAME, FeedSource};
use crate::db::{Access, Locks, Store};
use crate::error::{Error, Result};
use crate::model::definition::Definition;
use crate::model::types::FeedName;
use crate::model::value::timestamp_text;
use crate::progress::Watch;

/// After a lost connection, the next call connects again by itself.
pub struct Session {
    pub workspace: Workspace,
    pub store: Store,
    /// The author of changes: the database role, or on SQLite the operating system's user.
    pub user: String,
    state: Option<State>,
    /// The definition file, as [`Session::notice_edits`] last saw it.
    seen_text: Option<String>,
    /// Holds the database that stands in for a SQLite file that is not there.
    _scratch: Option<tempfile::TempDir>,
}

impl Session {
    pub fn new(workspace: Workspace, store: Store, scratch: Option<tempfile::TempDir>) -> Self {
        let named = store.role.clone().or(workspace.user.clone());
        let user = named.unwrap_or_else(|| whoami::username().unwrap_or_else(|_| "unknown".into()));
        let mut session = Self { workspace, store, user, state: None, seen_text: None, _scratch: scratch };
        session.set_memory(session.workspace.memory);
        session
    }

    pub fn set_memory(&mut self, bytes: usize) {
        self.workspace.memory = bytes;
        self.store.limit_cache(bytes / 3);
    }

    /// Sees one moment of the database, and never waits for a writer.
    pub fn read<T>(&mut self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        self.transaction(Access::Read, |_| Ok(()), work)
    }

    /// Keeps all other writers out around any number of transactions. `doing` is what those who wait are told.
    pub fn locked<T>(&mut self, doing: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.lock(&Locks::All, doing)?;
        let done = work(self);
        self.store.unlock();
        done
    }

    /// The same, but keeps out only those who need some of the same locks.
    pub fn locked_for<T>(
        &mut self,
        doing: &str,
        needed: impl Fn(&Definition) -> Locks,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut locks = self.read(|tx| Ok(needed(tx.layout.definition())))?;
        loop {
            self.lock(&locks, doing)?;
            // Another definition may have been applied while this waited.
            match self.read(|tx| Ok(needed(tx.layout.definition()))) {
                Ok(now) if self.store.holds(&now) => break,
                other => {
                    self.store.unlock();
                    locks = other?;
                }
            }
        }
        let done = work(self);
        self.store.unlock();
        done
    }

    fn lock(&mut self, locks: &Locks, doing: &str) -> Result<()> {
        let holder = match self.store.role {
            Some(_) => format!("keybridge, {doing}"),
            None => format!("{} ({doing}, process {})", self.user, std::process::id()),
        };
        self.store.lock(locks, &holder)
    }

    /// A further connection to the same database, which the same cancel stops.
    pub fn another(&self) -> Result<Self> {
        let store = Store::open(&self.workspace.database, false, self.store.watch.clone())?;
        Ok(Self::new(self.workspace.clone(), store, None))
    }

    /// Has `work` followed and stopped by another watch.
    pub fn watched_by<T>(&mut self, watch: Watch, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.store.watch.clone();
        self.store.set_watch(watch);
        let done = work(self);
        self.store.set_watch(own);
        done
    }

    /// Only under the locks that the work needs.
    pub fn write<T>(&mut self, work: impl FnOnce(&mut Tx<'_>) -> Result<T>) -> Result<T> {
        self.write_after(|_| Ok(()), work)
    }

    /// The same, where the transaction must `prepare` the database before its state can be read.
    pub fn write_after<T>(
        &mut self,
        prepare: impl FnOnce(&mut Store) -> Result<()>,
        work: impl FnOnce(&mut Tx<'_>) -> Result<T>,
    ) -> Result<T> {
        self.transaction(Access::Write, prepare, work)
    }

    /// Lets `work` commit as often as it likes, and takes all of it back.
    pub fn rehearse<T>(&mut self, doing: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.store.is_rehearsing() {
            return work(self);
        }
        self.begin_rehearsal(doing)?;
        let done = work(self);
        self.store.end_rehearsal();
        self.store.unlock();
        // It is kept by revision, and the rehearsal's revisions will be counted again.
        self.state = None;
        done
    }

    /// Nothing that this connection does from here on is committed.
    pub fn begin_rehearsal(&mut self, doing: &str) -> Result<()> {
        self.lock(&Locks::All, doing)?;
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
            let state = self.current_state()?;
            if access == Access::Write && state.layout.definition().citus {
                citus::modify_in_sequence(&mut self.store)?;
            }
            read_locks::release_if_many(&mut self.store, &state.layout)?;
            let now = timestamp_text(self.workspace.now());
            let mut tx = Tx::new(&mut self.store, state, now, &self.user, self.workspace.memory);
            let value = work(&mut tx)?;
            Ok((value, tx.finish()?))
        });
        if !matches!(done, Ok((_, true))) {
            self.store.rollback();
        }
        ahead::tidy_up(&mut self.store);
        done.map(|(value, _)| value)
    }

    fn current_state(&mut self) -> Result<State> {
        meta::check_format(&mut self.store)?;
        let revision = meta::revision(&mut self.store)?;
        if let Some(state) = self.state.as_ref().filter(|state| state.revision == revision) {
            return Ok(state.clone());
        }
        let known = self.state.as_ref().map(|state| &state.layout.config).or(self.workspace.file.as_ref());
        let state = State::read(&mut self.store, revision, known)?;
        Ok(self.state.insert(state).clone())
    }

    /// Whether `keybridge.toml` differs from the stored definition.
    pub fn needs_apply(&mut self) -> Result<bool> {
        let stored = self.read(|tx| Ok(tx.layout.config.clone()))?;
        let differs = |file: &Option<Arc<Config>>| file.as_ref().is_some_and(|file| !file.means_the_same_as(&stored));
        if differs(&self.workspace.file) {
            // It may have been edited and applied since this program read it.
            self.workspace.file = read_definition(self.workspace.folder())?;
        }
        Ok(differs(&self.workspace.file))
    }

    /// Takes up an edited definition file. A faulty one is left for `apply` to report.
    pub fn notice_edits(&mut self) {
        let text = std::fs::read_to_string(self.workspace.folder().join(FILE_NAME)).ok();
        if self.workspace.file.is_some() && text != self.seen_text {
            self.seen_text = text;
            if let Ok(Some(file)) = read_definition(self.workspace.folder()) {
                self.workspace.file = Some(file);
            }
        }
    }

    /// Keeps all other writers out, for work that writes by the definition.
    pub fn writing<T>(&mut self, doing: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_may_write()?;
        self.locked(doing, |session| {
            session.check_is_applied(doing)?;
            work(session)
        })
    }

    /// Waits first for an `apply` that may be under way.
    pub fn check_is_applied(&mut self, doing: &str) -> Result<()> {
        if self.needs_apply()? && self.locked_for(doing, |_| Locks::Named(BTreeSet::new()), Self::needs_apply)? {
            return Err(Error::usage("the definition differs from the one in the database")
                .at(FILE_NAME)
                .hint("`keybridge apply` shows what will change, and does it"));
        }
        Ok(())
    }

    /// The file's definition where there is a file, since edits to sources and layouts need no `apply`.
    pub fn latest_config(&mut self) -> Result<Arc<Config>> {
        match &self.workspace.file {
            Some(file) => Ok(file.clone()),
            None => self.read(|tx| Ok(tx.layout.config.clone())),
        }
    }

    pub fn source_of(&mut self, feed: &FeedName) -> Result<FeedSource> {
        self.read(|tx| tx.layout.feed(feed).map(drop))?;
        Ok(self.latest_config()?.sources.get(feed).cloned().unwrap_or_default())
    }

    /// For all that writes, but for loads.
    pub fn check_may_change(&mut self) -> Result<()> {
        self.check_may_write()?;
        if self.read(|tx| roles::is_steward(tx.store))? {
            return Ok(());
        }
        Err(Error::environment(format!("{} may load, but not make changes", self.user)).hint("log in as a steward"))
    }

    pub fn check_may_write(&mut self) -> Result<()> {
        if self.read(|tx| tx.store.may_write())? {
            return Ok(());
        }
        Err(Error::environment(format!("{} may only read this database", self.user))
            .hint("log in as a steward or a loader; on SQLite, the file and its folder must be writable"))
    }
}
