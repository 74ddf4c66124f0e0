//! Writes a change into the log, and reads its entries back.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::entry::{Entries, Entry, LoggedEdit, OwnTarget, Target};
use super::outcome::{Outcome, Plan};
use crate::backend::placing::preview::Preview;
use crate::backend::tables::change_rows::{ChangeRowBatch, LoggedValues};
use crate::backend::tables::changes::StoredChange;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{change_rows, changes};
use crate::db::Json;
use crate::error::{Error, Result};
use crate::model::finding::Finding;
use crate::model::status::ChangeStatus;
use crate::model::value::{EMPTY, Row, Text};

/// What the log keeps of an [`Outcome`]. It stands apart, so that a command's answer can change without a migration.
#[derive(Serialize, Deserialize)]
pub struct Shown {
    pub undoes: Option<i64>,
    pub summary: String,
    pub notes: Vec<String>,
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
    pub edits: Vec<LoggedEdit>,
    pub findings: Vec<Finding>,
    pub preview: Preview,
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::environment(format!("the log cannot be read or written: {error}"))
}

pub fn outcome_text(outcome: &Outcome) -> Result<Text> {
    let Outcome { undoes, summary, notes, added, changed, removed, edits, findings, preview, .. } = outcome.clone();
    let shown = Shown { undoes, summary, notes, added, changed, removed, edits, findings, preview };
    serde_json::to_string(&shown).map(Text::from).map_err(unreadable)
}

/// What the change's author was shown.
pub fn outcome_of(change: &StoredChange) -> Result<Outcome> {
    let Shown { undoes, summary, notes, added, changed, removed, edits, findings, preview } =
        serde_json::from_str(&change.outcome).map_err(unreadable)?;
    Ok(Outcome { undoes, summary, notes, added, changed, removed, edits, findings, preview, ..Outcome::default() })
}

/// Returns the change's number.
pub fn write(tx: &mut Tx<'_>, status: ChangeStatus, reason: &str, outcome: &Outcome, entries: Entries) -> Result<i64> {
    let change = changes::next_number(tx.store)?;
    let mut batches = entries.batches()?;
    let mut position = 0;
    while let Some((target, entries)) = batches.next(BATCH)? {
        tx.store.watch.working("logging", (position, batches.total), position)?;
        let (name, columns) = (target.name(), target.columns(&tx.layout)?);
        let mut batch = ChangeRowBatch::default();
        for entry in entries {
            position += 1;
            batch.push(change, position, &name, &columns, [entry.before, entry.after])?;
        }
        batch.insert(tx.store)?;
    }
    tx.store.insert_records([&StoredChange {
        change,
        status,
        at: tx.now.clone(),
        author: tx.user.into(),
        summary: outcome.summary.as_str().into(),
        reason: reason.into(),
        row_count: position,
        outcome: outcome_text(outcome)?,
        decided_by: EMPTY,
        decided_at: EMPTY,
        comment: EMPTY,
    }])?;
    tx.keep();
    Ok(change)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replay {
    AsLogged,
    Inverted,
}

pub fn replay(tx: &mut Tx<'_>, change: i64, how: Replay, plan: &mut Plan) -> Result<()> {
    plan.is_replayed = true;
    let layout = tx.layout.clone();
    let mut targets: HashMap<Text, (Target, Vec<Text>)> = HashMap::default();
    change_rows::each_of(tx.store, change, |row| {
        if !targets.contains_key(&row.target) {
            let target = Target::named(&row.target)?;
            targets.insert(row.target.clone(), (target.clone(), target.columns(&layout)?));
        }
        let (target, columns) = &targets[&row.target];
        if how == Replay::Inverted && *target == Target::Own(OwnTarget::Definition) {
            return Err(Error::refused("a change of the definition is not undone from the log")
                .hint("edit keybridge.toml back, and run `keybridge apply`"));
        }
        let cells = |Json(values): Json<LoggedValues>| {
            columns.iter().map(|column| values.get(column).cloned().unwrap_or_default()).collect::<Row>()
        };
        let (before, after) = (row.before.map(cells), row.after.map(cells));
        plan.entries
            .push(target, &if how == Replay::Inverted { Entry::new(after, before) } else { Entry::new(before, after) })
    })
}

pub fn decide(tx: &mut Tx<'_>, proposal: StoredChange, status: ChangeStatus, comment: &str) -> Result<()> {
    let (decided_by, decided_at) = (tx.user.into(), tx.now.clone());
    tx.keep();
    changes::update(tx.store, &StoredChange { status, decided_by, decided_at, comment: comment.into(), ..proposal })
}
