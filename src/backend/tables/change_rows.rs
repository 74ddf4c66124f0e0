//! `keybridge.change_rows`: each change's rows, before and after.

use indexmap::IndexMap;

use super::changes::StoredChange;
use crate::db::{Batch, Field, Json, Record, Store, ToRow, quote, record};
use crate::error::{Error, Result};
use crate::model::status::ChangeStatus;
use crate::model::value::{Row, Text, integer_text};

/// A row's values by column, without the empty ones.
pub type LoggedValues = IndexMap<Text, Text>;

record! {
    pub struct ChangeRow in "change_rows" {
        pub change: i64,
        /// From 1.
        pub position: u64,
        /// The table that the row is of.
        pub target: Text,
        pub before: Option<Json<LoggedValues>>,
        pub after: Option<Json<LoggedValues>>,
    }
}

/// Rows of one change on their way into the table. History comes in millions, so no row is built as a struct.
#[derive(Default)]
pub struct ChangeRowBatch {
    batch: Batch,
    json: Vec<u8>,
}

impl ChangeRowBatch {
    /// `sides` are the row before and after.
    pub fn push(
        &mut self,
        change: i64,
        position: u64,
        target: &str,
        columns: &[Text],
        sides: [Option<Row>; 2],
    ) -> Result<()> {
        self.batch.extend(&[integer_text(change), integer_text(position), target.into()]);
        for side in sides {
            self.json.clear();
            if let Some(row) = side {
                let filled = columns.iter().zip(&row).filter(|(_, value)| !value.is_empty());
                serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut self.json), filled)
                    .map_err(|error| Error::environment(format!("the log cannot be written: {error}")))?;
            }
            self.batch.push(str::from_utf8(&self.json).unwrap_or_default());
        }
        Ok(())
    }

    pub fn insert(self, store: &mut Store) -> Result<()> {
        store.insert(&ChangeRow::table(store.dialect), &self.batch)
    }
}

pub fn each_of(store: &mut Store, change: i64, each: impl FnMut(ChangeRow) -> Result<()>) -> Result<()> {
    store.each_record("WHERE change = $1 ORDER BY position", &[change.into()], each)
}

pub fn first_of(store: &mut Store, change: i64) -> Result<Option<ChangeRow>> {
    Ok(store.records("WHERE change = $1 AND position = 1", &[change.into()])?.pop())
}

pub fn targets_of(store: &mut Store, change: i64) -> Result<Vec<Text>> {
    store.select(
        &format!("SELECT DISTINCT target FROM {} WHERE change = $1", store.name_of::<ChangeRow>()),
        &[change.into()],
    )
}

pub fn each_of_target(store: &mut Store, target: &str, each: impl FnMut(ChangeRow) -> Result<()>) -> Result<()> {
    store.each_record("WHERE target = $1", &[target.into()], each)
}

/// The target's rows that may have this value in this column, before or after. The caller tells which do.
pub fn mentioning(store: &mut Store, target: &str, column: &str, value: &str) -> Result<Vec<ChangeRow>> {
    let pair = format!("{}:{}", serde_json::json!(column), serde_json::json!(value));
    let pattern = format!("%{}%", pair.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
    store.records(
        "WHERE target = $1 AND (after LIKE $2 ESCAPE '!' OR before LIKE $2 ESCAPE '!')",
        &[target.into(), pattern.as_str().into()],
    )
}

pub fn of_target(store: &mut Store, target: &str) -> Result<Vec<ChangeRow>> {
    store.records("WHERE target = $1", &[target.into()])
}

/// The committed changes that start with a row of this target, newest first, each with that row.
pub fn committed_with(store: &mut Store, target: &str) -> Result<Vec<(StoredChange, ChangeRow)>> {
    let of = |alias: &str, fields: Vec<Field>| {
        fields.iter().map(|field| format!("{alias}.{}", quote(&field.name))).collect::<Vec<_>>().join(", ")
    };
    let statement = format!(
        "SELECT {}, {} FROM {} c JOIN {} r ON r.change = c.change AND r.position = 1 \
         WHERE r.target = $1 AND c.status = $2 ORDER BY c.change DESC",
        of("c", StoredChange::fields()),
        of("r", ChangeRow::fields()),
        store.name_of::<StoredChange>(),
        store.name_of::<ChangeRow>()
    );
    store.select(&statement, &[target.into(), ChangeStatus::Committed.into_str().into()])
}

pub fn update(store: &mut Store, rows: &[ChangeRow]) -> Result<()> {
    let keys = Batch::of(rows.iter().map(|row| (row.change, row.position).to_row()));
    store.delete_records::<ChangeRow>(&["change", "position"], &keys)?;
    store.insert_records(rows)
}
