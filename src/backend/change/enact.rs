//! Carries a change's entries out in the open transaction, and places again what they affect.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::entry::{Entries, Entry, LoggedEdit, Target};
use super::historic::Historic;
use super::{Outcome, Plan, adopt, decisions, definition, history, steward};
use crate::backend::layout::Sync;
use crate::backend::layout::rights::Rights;
use crate::backend::placing::{Placing, Purpose};
use crate::backend::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::finding::{Code, Finding};
use crate::model::steward::Edit;
use crate::model::words::counted;

const MOST_SHOWN: usize = 200;

pub struct Enactment {
    pub outcome: Outcome,
    pub placing: Placing,
    pub historic: Historic,
    /// The entries as they were carried out, for the log.
    pub done: Entries,
    /// Generated objects that are still to be replaced or dropped.
    pub sync: Option<Sync>,
    /// A definition leaves all as it is, but for new feeds and domains, and so needs no approval.
    pub only_adds_feeds: bool,
    adopts: bool,
}

impl Enactment {
    pub fn run(tx: &mut Tx<'_>, plan: Plan) -> Result<Self> {
        let (placing, historic) = (Placing::new(tx, Purpose::Update, tx.now.clone()), Historic::new(tx));
        let done = Entries(tx.sorter(8));
        let mut this =
            Self { outcome: plan.outcome, placing, historic, done, sync: None, only_adds_feeds: false, adopts: false };
        let (mut batches, mut edits, mut count) = (plan.entries.batches()?, Vec::new(), 0);
        while let Some((target, entries)) = batches.next(BATCH)? {
            tx.store.watch.working("checking", (count, batches.total), count)?;
            count += entries.len() as u64;
            this.adopts |= target == Target::Adoptions;
            match &target {
                // These are checked together, since one may make room for another.
                Target::Steward(table) => {
                    edits.extend(entries.into_iter().map(|Entry { before, after, line }| Edit {
                        table: *table,
                        before,
                        after,
                        line,
                    }));
                    continue;
                }
                _ if this.outcome.has_errors() => {}
                Target::Legacy { country, feed } => history::enact_rows(tx, feed, country, &entries, &mut this)?,
                Target::Ids => history::enact_ids(tx, &entries, &mut this)?,
                Target::Adoptions => entries.iter().try_for_each(|entry| adopt::enact(tx, entry, &mut this))?,
                Target::Decisions | Target::Waits => decisions::enact(tx, &target, &entries, &mut this)?,
                Target::Rejects => decisions::enact_rejects(tx, &entries, &mut this)?,
                Target::Definition => entries.iter().try_for_each(|entry| definition::enact(tx, entry, &mut this))?,
            }
            this.record(tx, &target, &entries)?;
        }
        if !edits.is_empty() {
            steward::enact(tx, edits, &mut this)?;
        }
        if !this.outcome.has_errors() {
            this.historic.finish(tx, &mut this.placing.dirty, &mut this.outcome)?;
        }
        if !this.outcome.has_errors() {
            this.place(tx)?;
        }
        this.outcome.findings.sort_by_key(|finding| (finding.level, finding.line));
        Ok(this)
    }

    pub fn record(&mut self, tx: &Tx<'_>, target: &Target, entries: &[Entry]) -> Result<()> {
        let (outcome, columns) = (&mut self.outcome, target.columns(&tx.layout)?);
        for entry in entries {
            *match (&entry.before, &entry.after) {
                (None, _) => &mut outcome.added,
                (_, None) => &mut outcome.removed,
                _ => &mut outcome.changed,
            } += 1;
            let hash = FixedState::default().hash_one((&entry.before, &entry.after));
            outcome.fingerprint = outcome.fingerprint.wrapping_add(hash);
            if outcome.edits.len() < MOST_SHOWN && *target != Target::Definition {
                outcome.edits.push(LoggedEdit::new(target.name(), &columns, entry));
            }
            self.done.push(target, entry)?;
        }
        Ok(())
    }

    fn place(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let preview = self.placing.finish(tx, None)?;
        // An adoption is what takes such IDs up, and must not wait for another table's.
        if !self.adopts {
            self.outcome.findings.extend(self.placing.unadopted_history(tx)?);
        }
        let effects = [(preview.moved, "move"), (preview.withdrawn, "be withdrawn")];
        let effects: Vec<_> = effects
            .iter()
            .filter(|(rows, _)| *rows > 0)
            .map(|(rows, effect)| format!("{} will {effect}", counted(*rows, "row")))
            .collect();
        if !effects.is_empty() {
            let message = format!("of what is in the warehouse already, {}", effects.join(" and "));
            self.outcome.findings.push(Finding::new(Code::Restates, message).hint("reports on those rows will change"));
        }
        self.outcome.preview = preview;
        Ok(())
    }

    /// Makes the tables that the transaction's layout calls for; its views follow in [`Self::finish_layout`].
    pub fn grow_layout(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let rights = Rights::read(tx.store)?;
        self.grow_layout_with(tx, rights)
    }

    /// With the rights as they were before anything was dropped.
    pub fn grow_layout_with(&mut self, tx: &mut Tx<'_>, rights: Rights) -> Result<()> {
        self.sync.insert(Sync::plan(tx.store, &tx.layout)?).grow(tx.store, rights)
    }

    pub fn finish_layout(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        self.sync.take().map_or(Ok(()), |sync| sync.finish(tx.store, false))
    }

    pub fn stale(&mut self, what: String) {
        self.outcome.find(
            Finding::new(Code::Stale, format!("{what} has changed meanwhile"))
                .hint("look at it again, or undo the later change first"),
        );
    }
}
