//! What one run changed, cell by cell.

use indexmap::IndexMap;
use serde::Serialize;

use crate::backend::browse::query::{GridColumn, Page};
use crate::backend::placing::row_amounts::add_amounts;
use crate::backend::tables::runs::journaled_run;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{journal, mends};
use crate::error::Result;
use crate::model::amounts::Amounts;
use crate::model::definition::Feed;
use crate::model::diff::{RowEffect, Stored, effect_between};
use crate::model::key::cells_of;
use crate::model::place::SourceRow;
use crate::model::types::FeedName;
use crate::model::value::{Row, Text};
use crate::model::words::counted;

type Cells = IndexMap<Text, Text>;

#[derive(Clone, Debug, Serialize)]
pub struct ChangedRow {
    pub key: Vec<Text>,
    pub effect: RowEffect,
    /// None where the row was not live.
    pub before: Option<Cells>,
    pub after: Option<Cells>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct RunChanges {
    pub feed: FeedName,
    /// The first ones, by key.
    pub changes: Vec<ChangedRow>,
    /// This and the amounts are of all of them.
    pub count: u64,
    pub amounts_before: Amounts,
    pub amounts_after: Amounts,
    #[serde(skip)]
    pub amount_column: Option<Text>,
}

/// Its key's values, or without a key the name that keybridge gave it.
pub fn key_parts(feed: &Feed, row: &SourceRow) -> Vec<Text> {
    if feed.key.is_empty() { vec![row.key.clone()] } else { cells_of(&row.current.values, &feed.key) }
}

pub fn run_changes(tx: &mut Tx<'_>, run: i64, limit: usize) -> Result<RunChanges> {
    let layout = tx.layout.clone();
    let feed = layout.feed(&journaled_run(tx, run)?.feed)?;
    let named =
        |values: &Row| feed.columns.iter().map(|column| column.name.clone()).zip(values.iter().cloned()).collect();
    let amount_column = feed.amount.as_ref().map(|amount| feed.columns[amount.column].name.clone());
    let mut found = RunChanges { feed: feed.name.clone(), amount_column, ..RunChanges::default() };
    let typing = mends::typing(&layout, feed);
    let mut last_key = None;
    loop {
        tx.store.watch.working(&format!("reading run {run}"), (0, 0), found.count)?;
        let versions = journal::of_run(tx, feed, run, last_key.as_ref(), BATCH)?;
        let Some(last) = versions.last() else { return Ok(found) };
        last_key = Some(last.row.key.clone());
        let replaced = journal::earlier_versions(tx.store, &layout, feed, &versions, |version| version.row.run < run)?;
        let mends = mends::read(tx.store, &layout, feed, versions.iter().map(|version| &version.row.key))?;
        let mended = |row: &SourceRow| {
            let mut row = row.clone();
            if let Some(mends) = mends.get(&row.key) {
                mends.lay_over_version(&typing, &mut row);
            }
            (!row.current.deleted).then_some(row.current.values)
        };
        let (mut all_before, mut all_after) = (Vec::new(), Vec::new());
        for Stored { row, .. } in &versions {
            let earlier = replaced.get(&row.key).and_then(|versions| versions.last()).map(|stored| &stored.row);
            let Some(effect) = effect_between(earlier, row) else { continue };
            let (before, after) = (earlier.and_then(mended), mended(row));
            found.count += 1;
            if found.changes.len() < limit {
                let (before, after) = (before.as_ref().map(named), after.as_ref().map(named));
                found.changes.push(ChangedRow { key: key_parts(feed, row), effect, before, after });
            }
            all_before.extend(before);
            all_after.extend(after);
        }
        add_amounts(tx, feed, &Vec::from_iter(&all_before), &mut found.amounts_before)?;
        add_amounts(tx, feed, &Vec::from_iter(&all_after), &mut found.amounts_after)?;
    }
}

impl RunChanges {
    pub const COLUMNS: [&str; 5] = ["key", "effect", "column", "before", "after"];

    /// A line per changed cell. A row that came or went is one line, which starts with its amount.
    pub fn page(&self) -> Page {
        let whole = |cells: &Option<Cells>| {
            let filled = cells.iter().flatten().filter(|(_, value)| !value.is_empty());
            let (amount, rest): (Vec<_>, Vec<_>) =
                filled.partition(|(name, _)| Some(*name) == self.amount_column.as_ref());
            let amount = amount.iter().map(|(name, value)| format!("{name} {value}"));
            Text::from(amount.chain(rest.iter().map(|(_, value)| value.to_string())).collect::<Vec<_>>().join(", "))
        };
        let mut rows = Vec::new();
        for ChangedRow { key, effect, before, after } in &self.changes {
            let mut line = |column: &str, before: Text, after: Text| {
                rows.push(vec![key.join(", ").into(), effect.to_string().into(), column.into(), before, after]);
            };
            let Some((old, new)) = before.as_ref().zip(after.as_ref()).filter(|(old, new)| old != new) else {
                line("", whole(before), whole(after));
                continue;
            };
            for ((column, old), new) in old.iter().zip(new.values()).filter(|((_, old), new)| old != new) {
                line(column, old.clone(), new.clone());
            }
        }
        Page { columns: Self::COLUMNS.map(GridColumn::text).to_vec(), rows }
    }

    /// `3 rows of purchase changed: from 300.00 EUR to 1,204.50 EUR`
    pub fn summary(&self) -> String {
        let rows = format!("{} of {} changed", counted(self.count, "row"), self.feed);
        match (self.amounts_before.0.is_empty(), self.amounts_after.0.is_empty()) {
            (true, true) => rows,
            (true, false) => format!("{rows}: {} came", self.amounts_after),
            (false, true) => format!("{rows}: {} went", self.amounts_before),
            (false, false) => format!("{rows}: from {} to {}", self.amounts_before, self.amounts_after),
        }
    }
}
