//! A rehearsal is one transaction that is never committed. Inside it, each transaction becomes a savepoint, so that
//! later ones see what earlier ones did. Dry runs use it to preview several steps, or a database's set-up or upgrade.

use super::{Access, Store};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rehearsal {
    None,
    Open,
    /// The database has ended the transaction. On SQLite, a further savepoint would start one that commits.
    Lost,
}

impl Store {
    pub fn is_rehearsing(&self) -> bool {
        self.rehearsal != Rehearsal::None
    }

    /// Only under all locks.
    pub fn begin_rehearsal(&mut self) -> Result<()> {
        self.begin(Access::Write)?;
        self.rehearsal = Rehearsal::Open;
        Ok(())
    }

    pub fn end_rehearsal(&mut self) {
        self.rehearsal = Rehearsal::None;
        self.rollback();
    }

    pub(super) fn begin_step(&mut self) -> Result<()> {
        if self.rehearsal == Rehearsal::Lost {
            return Err(Error::environment("the dry run was cut short").hint("nothing was changed; try again"));
        }
        self.script("SAVEPOINT step")
    }

    pub(super) fn keep_step(&mut self) -> Result<()> {
        self.script("RELEASE SAVEPOINT step")
    }

    pub(super) fn roll_step_back(&mut self) {
        let engine = self.connection.for_recovery();
        if engine.and_then(|engine| engine.script("ROLLBACK TO SAVEPOINT step; RELEASE SAVEPOINT step")).is_err() {
            self.rehearsal = Rehearsal::Lost;
        }
    }
}
