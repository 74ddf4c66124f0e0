//! A change while its entries are carried out in the open transaction.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::entry::{Entries, Entry, LoggedEdit, OwnTarget, Target};
use super::historic_index::HistoricIndex;
use super::outcome::Outcome;
use crate::backend::placing::placing_run::{Placing, Purpose};
use crate::backend::schema::sync::SchemaSync;
use crate::backend::tables::transaction::Tx;
use crate::db::postgres::rights::Rights;
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::erasure::ErasedValues;
use crate::model::finding::{Code, Finding};
use crate::model::types::{CountryCode, FeedName};
use crate::model::words::counted;

const MOST_SHOWN: usize = 200;

pub struct Execution {
    pub outcome: Outcome,
    /// As in its plan.
    pub is_replayed: bool,
    pub placing: Placing,
    pub historic: HistoricIndex,
    /// The entries as they were carried out, for the log.
    pub done: Entries,
    /// Generated objects that are still to be replaced or dropped.
    pub sync: Option<SchemaSync>,
    /// A definition leaves all as it is, but for new feeds and domains, and so needs no approval.
    pub only_adds_feeds: bool,
    pub adopts: bool,
    /// A warning already says what happens to this feed's rows.
    pub restated_feed: Option<FeedName>,
    /// What must not reach the log, even in the reason.
    pub erased: ErasedValues,
}

impl Execution {
    pub fn new(tx: &Tx<'_>, outcome: Outcome, is_replayed: bool) -> Self {
        Self {
            outcome,
            is_replayed,
            placing: Placing::new(tx, Purpose::Update, tx.now.clone()),
            historic: HistoricIndex::new(tx),
            done: Entries::new(tx),
            sync: None,
            only_adds_feeds: false,
            adopts: false,
            restated_feed: None,
            erased: ErasedValues::default(),
        }
    }

    /// After the last entry: places again what they affect.
    pub fn finish(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        if !self.outcome.has_errors() {
            self.historic.finish(tx, &mut self.placing.affected, &mut self.outcome)?;
        }
        if !self.outcome.has_errors() {
            self.place(tx)?;
        }
        self.outcome.findings.sort_by_key(|finding| (finding.level, finding.line));
        Ok(())
    }

    pub fn recount_historic(&mut self, tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode) -> Result<()> {
        self.historic.recount(tx, feed, country, &mut self.placing.affected, &mut self.outcome)
    }

    pub fn record(&mut self, tx: &Tx<'_>, target: &Target, entries: &[Entry]) -> Result<()> {
        let (outcome, columns) = (&mut self.outcome, target.columns(&tx.layout)?);
        for entry in entries {
            match (&entry.before, &entry.after) {
                (None, _) => outcome.added += 1,
                (_, None) => outcome.removed += 1,
                _ => outcome.changed += 1,
            }
            let hash = FixedState::default().hash_one((&entry.before, &entry.after));
            outcome.fingerprint = outcome.fingerprint.wrapping_add(hash);
            if outcome.edits.len() < MOST_SHOWN && *target != Target::Own(OwnTarget::Definition) {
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
        let is_told =
            self.restated_feed.as_ref().is_some_and(|feed| preview.flows.iter().all(|flow| flow.feed == *feed));
        if !effects.is_empty() && !is_told {
            let message = format!("this changes rows that are already in the warehouse: {}", effects.join(" and "));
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

    /// The same for a change that needs the new tables only to place rows in.
    pub fn grow_layout_for_placing(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let rights = Rights::read(tx.store)?;
        self.sync.insert(SchemaSync::plan(tx.store, &tx.layout)?).grow_for_placing(tx.store, rights)
    }

    /// With the rights as they were before anything was dropped.
    pub fn grow_layout_with(&mut self, tx: &mut Tx<'_>, rights: Rights) -> Result<()> {
        self.sync.insert(SchemaSync::plan(tx.store, &tx.layout)?).grow(tx.store, rights)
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
