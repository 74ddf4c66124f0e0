//! What a writer keeps other writers out of.

use std::collections::BTreeSet;

use super::{Dialect, Store};
use crate::error::{Error, Result};
use crate::progress::Progress;

/// They outlast transactions, but not the process. SQLite has one writer, so there any lock is `All`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Locks {
    All,
    /// Keeps out whoever asks for one of these names, or for all.
    Named(BTreeSet<String>),
}

impl Locks {
    pub fn one(name: String) -> Self {
        Locks::Named([name].into())
    }

    pub fn covers(&self, other: &Locks) -> bool {
        match (self, other) {
            (Locks::All, _) => true,
            (Locks::Named(_), Locks::All) => false,
            (Locks::Named(ours), Locks::Named(theirs)) => ours.is_superset(theirs),
        }
    }

    pub fn conflicts_with(&self, other: &Locks) -> bool {
        match (self, other) {
            (Locks::Named(ours), Locks::Named(theirs)) => !ours.is_disjoint(theirs),
            _ => true,
        }
    }
}

pub(super) struct Held {
    locks: Locks,
    /// How many callers hold them, one inside the other.
    depth: usize,
}

impl Store {
    /// Waits for all of them. Whoever holds locks gets no further ones, so that no two writers wait for each other.
    pub fn lock(&mut self, locks: &Locks, holder: &str) -> Result<()> {
        if let Some(held) = &mut self.held {
            if !held.locks.covers(locks) {
                return Err(not_locked());
            }
            held.depth += 1;
            return Ok(());
        }
        let locks = if self.dialect == Dialect::Sqlite { Locks::All } else { locks.clone() };
        let progress = self.watch.progress.clone();
        self.connection.engine()?.lock(&locks, holder, &|holder| progress(Progress::Waiting { holder }))?;
        self.held = Some(Held { locks, depth: 1 });
        Ok(())
    }

    pub fn unlock(&mut self) {
        if let Some(held) = self.held.as_mut().filter(|held| held.depth > 1) {
            held.depth -= 1;
        } else if self.held.take().is_some()
            && let Some(engine) = self.connection.regardless()
        {
            engine.unlock();
        }
    }

    pub fn holds(&self, locks: &Locks) -> bool {
        self.held.as_ref().is_some_and(|held| held.locks.covers(locks))
    }

    /// Stops a write that its locks do not protect.
    pub fn check_holds(&self, locks: &Locks) -> Result<()> {
        if self.holds(locks) { Ok(()) } else { Err(not_locked()) }
    }

    /// For a short stretch before the commit. Its holder must wait for nothing but the revision.
    pub fn lock_until_commit(&mut self, name: &str) -> Result<()> {
        if self.holds(&Locks::All) { Ok(()) } else { self.connection.engine()?.lock_until_commit(name) }
    }

    /// For each name, whether any writer holds it.
    pub fn are_locked(&mut self, names: &[String]) -> Result<Vec<bool>> {
        self.connection.engine()?.are_locked(names)
    }
}

fn not_locked() -> Error {
    Error::environment("a write reaches further than its locks").hint("nothing was changed; please report this")
}
