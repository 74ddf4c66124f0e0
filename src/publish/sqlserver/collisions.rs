//! Two `x_key` values that differ, but that the target's collation takes for one, would join a fact to two masters.
//!
//! Before a change the table has no such pair, so one stored row per staged key tells whether one may arise. Only then
//! are all rows of the staged keys compared, after the change, which may itself have removed the other spelling.

use super::staging::{self, Staging};
use super::table::Published;
use super::types::BY_BYTES;
use crate::db::sqlserver::{Connection, bracketed};
use crate::error::Error;
use crate::model::words::quoted;
use crate::publish::target::{Sent, TargetColumn, TargetTable};

/// Even a binary collation ignores trailing spaces, unless something follows them.
fn exact(value: &str) -> String {
    format!("({value} + N'.') {BY_BYTES}")
}

/// Other columns may end in `_key` too, but have no surrogate key beside them.
fn is_master_key(table: &TargetTable, column: &TargetColumn) -> bool {
    let has_surrogate = |stem: &str| table.columns.iter().any(|other| other.name.strip_suffix("_sid") == Some(stem));
    column.is_key && column.kind.is_text() && column.name.strip_suffix("_key").is_some_and(has_surrogate)
}

fn staged_keys(staging: &Staging, at: usize) -> String {
    format!("(SELECT DISTINCT c{at} AS k FROM {} WHERE c{at} IS NOT NULL) AS s", staging.name)
}

/// The positions of the columns in which the change may leave such a pair.
pub fn suspects(
    connection: &mut Connection,
    published: &Published<'_>,
    staging: &Staging,
    has_rows: bool,
) -> Sent<Vec<usize>> {
    let mut suspects = Vec::new();
    for (at, column) in published.table.columns.iter().enumerate() {
        if !is_master_key(published.table, column) {
            continue;
        }
        let stored = format!("t.{}", bracketed(&column.name));
        let among_staged = format!(
            "SELECT TOP 1 1 FROM {} GROUP BY c{at} HAVING COUNT(DISTINCT {}) > 1",
            staging.name,
            exact(&format!("c{at}"))
        );
        let against_stored = format!(
            "SELECT TOP 1 1 FROM {} WHERE {} <> {}",
            staged_keys(staging, at),
            exact("s.k"),
            exact(&format!("(SELECT TOP 1 {stored} FROM {} AS t WHERE {stored} = s.k)", published.sql))
        );
        if !connection.rows(&among_staged, &[])?.is_empty()
            || (has_rows && !connection.rows(&against_stored, &[])?.is_empty())
        {
            suspects.push(at);
        }
    }
    Ok(suspects)
}

pub fn refuse(
    connection: &mut Connection,
    published: &Published<'_>,
    staging: &Staging,
    suspects: &[usize],
) -> Sent<()> {
    for &at in suspects {
        let column = &published.table.columns[at];
        let stored = format!("t.{}", bracketed(&column.name));
        let pairs = format!(
            "SELECT TOP 1 s.k, {stored} FROM {} JOIN {} AS t ON {stored} = s.k WHERE {} <> {}",
            staged_keys(staging, at),
            published.sql,
            exact(&stored),
            exact("s.k")
        );
        if let [one, other] = connection.rows(&pairs, &[])?.concat().as_slice() {
            let message =
                format!("the target's collation takes the keys {} and {} for one", quoted(one), quoted(other));
            let hint = "nothing was changed, since a report would join them; give one of the two another warehouse ID, \
                or publish to a database whose collation tells them apart";
            return Err(Error::refused(message).at(staging::place(published.table, column)).hint(hint).into());
        }
    }
    Ok(())
}
