//! A change needs the locks that its plan calls for, and its plan must hold under those locks.
//!
//! A plan that reads no loaded rows is made before any lock is taken, and stands if no other change has come between.
//! Any other is made under the locks of the rows that it reads. One that then reaches further starts again with more.

use crate::backend::change::outcome::Plan;
use crate::backend::change::subjects::Subjects;
use crate::backend::tables::changes::LogState;
use crate::backend::tables::transaction::Tx;
use crate::backend::workspace::session::Session;
use crate::config::Config;
use crate::error::Result;
use crate::read::{Copies, Input};

/// It gets `keybridge.toml` too.
type MakePlan<'a> = &'a dyn Fn(&mut Tx<'_>, Option<&Config>) -> Result<Plan>;

pub struct Planning<'a> {
    make: MakePlan<'a>,
    subjects: Subjects,
    early: Option<(Plan, LogState)>,
    copies: Copies,
}

impl<'a> Planning<'a> {
    /// For a plan that reads only its `input`, and what nothing but a change writes.
    pub fn early(session: &mut Session, input: Option<&Input>, make: MakePlan<'a>) -> Result<Self> {
        let (copies, file) = (Copies::keeping(), session.workspace.file.clone());
        if let Some(input) = input {
            copies.drain_pipes(input, &session.store.watch.cancel)?;
        }
        let (plan, log) = session.read(|tx| {
            tx.copies = copies.clone();
            Ok((make(tx, file.as_deref())?, LogState::read(tx.store)?))
        })?;
        Ok(Self { make, subjects: plan.entries.subjects.clone(), early: Some((plan, log)), copies })
    }

    /// For a plan that reads the rows of these subjects.
    pub fn under_locks(subjects: Subjects, make: MakePlan<'a>) -> Self {
        Self { make, subjects, early: None, copies: Copies::default() }
    }

    /// Calls `work` under the locks, until it gets its plan from [`Self::plan`].
    pub fn carry_out<T>(
        mut self,
        session: &mut Session,
        doing: &str,
        mut work: impl FnMut(&mut Session, &mut Self) -> Result<Option<T>>,
    ) -> Result<T> {
        loop {
            let subjects = self.subjects.clone();
            let needed = |definition: &_| subjects.locks(definition);
            if let Some(done) = session.locked_for(doing, needed, |session| work(session, &mut self))? {
                return Ok(done);
            }
        }
    }

    /// None where the plan needs further locks.
    pub fn plan(&mut self, tx: &mut Tx<'_>, file: Option<&Config>) -> Result<Option<Plan>> {
        if let Some((plan, log)) = self.early.take()
            && log == LogState::read(tx.store)?
        {
            return Ok(Some(plan));
        }
        tx.copies = self.copies.clone();
        let plan = (self.make)(tx, file)?;
        self.subjects.add(&plan.entries.subjects);
        Ok(tx.store.holds(&self.subjects.locks(tx.layout.definition())).then_some(plan))
    }
}
