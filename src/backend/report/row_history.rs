//! Every logged change to one mapping, rule, range, code or country, and the change that made a mend.

use std::collections::{BTreeMap, BTreeSet};

use crate::backend::change::entry::OwnTarget;
use crate::backend::tables::change_rows::{ChangeRow, LoggedValues};
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{change_rows, changes};
use crate::db::Json;
use crate::error::Result;
use crate::model::mapping::Role;
use crate::model::status::ChangeStatus;
use crate::model::steward::{MappingCells, StewardTable};
use crate::model::types::FeedName;
use crate::model::value::{Row, Text};

#[derive(Clone, Debug)]
pub struct RowEvent {
    pub change: i64,
    pub status: ChangeStatus,
    pub at: Text,
    pub author: Text,
    pub reason: Text,
    /// Who approved or rejected it, when and with what comment; empty where it was no proposal.
    pub decided_by: Text,
    pub decided_at: Text,
    pub comment: Text,
    /// With the table's columns.
    pub before: Option<Row>,
    pub after: Option<Row>,
}

/// The part of a row's identity that the fewest others share.
fn telling_column(table: StewardTable, row: &[Text]) -> &'static str {
    match table {
        StewardTable::Countries => "country",
        StewardTable::Rules => "value",
        StewardTable::Mappings if MappingCells::of(row).role == Role::Alias.into_str() => "old_id",
        StewardTable::Mappings => "new_id",
        StewardTable::Ranges => "name",
        StewardTable::Codes => "code",
    }
}

/// Oldest first. It follows the row back through edits that changed its identity.
pub fn row_history(tx: &mut Tx<'_>, table: StewardTable, row: &[Text]) -> Result<Vec<RowEvent>> {
    let cells = |Json(values): Json<LoggedValues>| -> Row {
        table.columns().iter().map(|column| values.get(*column).cloned().unwrap_or_default()).collect()
    };
    let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
    let mut wanted = vec![(row.to_vec(), i64::MAX)];
    while let Some((row, until)) = wanted.pop() {
        let (identity, column) = (table.identity(&row), telling_column(table, &row));
        let value = table.columns().iter().zip(&row).find(|(name, _)| **name == column).map_or("", |(_, value)| value);
        if !seen.insert(identity.clone()) {
            continue;
        }
        for logged in change_rows::mentioning(tx.store, table.into_str(), column, value)? {
            let ChangeRow { change, position, before, after, .. } = logged;
            let (before, after) = (before.map(cells), after.map(cells));
            if change <= until && before.iter().chain(&after).any(|side| table.identity(side) == identity) {
                wanted.extend(before.clone().map(|before| (before, change)));
                found.insert((change, position), (before, after));
            }
        }
    }
    let mut events = Vec::new();
    for ((change, _), (before, after)) in found {
        let changes::StoredChange { status, at, author, reason, decided_by, decided_at, comment, .. } =
            changes::find(tx.store, change)?;
        events.push(RowEvent { change, status, at, author, reason, decided_by, decided_at, comment, before, after });
    }
    Ok(events)
}

/// The last committed change that gave this cell a mend.
pub fn change_of_mend(tx: &mut Tx<'_>, feed: &FeedName, key: &str, column: &str) -> Result<Option<i64>> {
    let mut rows = change_rows::mentioning(tx.store, OwnTarget::Mends.into_str(), "source_key", key)?;
    let cell = [("feed", feed.as_str()), ("source_key", key), ("column_name", column)];
    rows.retain(|row| {
        let is_it = |Json(after): &Json<LoggedValues>| {
            cell.iter().all(|(name, it)| after.get(*name).is_some_and(|value| value == it))
        };
        row.after.as_ref().is_some_and(is_it)
    });
    for change in rows.iter().map(|row| row.change).collect::<BTreeSet<_>>().into_iter().rev() {
        if changes::find(tx.store, change)?.status == ChangeStatus::Committed {
            return Ok(Some(change));
        }
    }
    Ok(None)
}
