//! Temporary tables, filled by bulk insert. All but integers go as text, which the server converts exactly.

use tiberius::{ColumnData, ToSql};

use super::table::MARK_CELLS;
use super::types::{BY_BYTES, KEY_LENGTH, Room, ServerType};
use crate::db::sqlserver::{Connection, bracketed};
use crate::db::{Batch, SqlType};
use crate::error::Error;
use crate::model::value::Text;
use crate::model::words::quoted;
use crate::publish::target::{Action, GROUP, GROUP_LENGTH, ROW, Sent, TargetColumn, TargetTable};

const GROUPS: &str = "#keybridge_groups";
/// The driver's bulk insert takes at most 65,535 bytes of UTF-16 in a value. A row with more goes by itself.
const BULK_LENGTH: usize = 32_767;

/// The changes to one table. Statements call it `s`, and the published table `t`.
pub struct Staging {
    pub name: String,
    /// One per column of the table.
    pub room: Vec<Room>,
    actions: Vec<Action>,
}

impl Staging {
    pub fn create(connection: &mut Connection, table: &TargetTable, number: usize) -> Sent<Self> {
        let name = format!("#keybridge_{number}");
        let mut columns =
            format!("act bigint NULL, grp nvarchar({GROUP_LENGTH}) NULL, num bigint NULL, hsh bigint NULL");
        for (at, column) in table.columns.iter().enumerate() {
            // Without the clause, a temporary table has the server's collation, and not the database's.
            let kind = match column.kind {
                kind if kind.is_integer() => "bigint".to_owned(),
                kind if !kind.is_text() => "nvarchar(64)".to_owned(),
                _ if column.is_key => format!("nvarchar({KEY_LENGTH}) COLLATE DATABASE_DEFAULT"),
                _ => "nvarchar(max) COLLATE DATABASE_DEFAULT".to_owned(),
            };
            columns += &format!(", c{at} {kind} NULL");
        }
        connection.run(&format!("CREATE TABLE {name} ({columns})"), &[])?;
        Ok(Self { name, room: vec![Room::default(); table.columns.len()], actions: Vec::new() })
    }

    pub fn add(&mut self, connection: &mut Connection, table: &TargetTable, action: Action, rows: &Batch) -> Sent<()> {
        let width = if action == Action::Delete { 2 } else { MARK_CELLS + table.columns.len() };
        let cell = |row: usize, at: usize| if at < width { rows.cell(row * width + at) } else { "" };
        let count = rows.cells() / width;
        for row in 0..count {
            for (at, (column, room)) in table.columns.iter().zip(&mut self.room).enumerate() {
                let value = cell(row, MARK_CELLS + at);
                room.admit(column, value).map_err(|why| {
                    Error::refused(format!("{} {why}", quoted(value)))
                        .at(place(table, column))
                        .hint("nothing was changed; correct the value, or leave the feed out of `feeds`")
                })?;
            }
        }
        let values = |row: usize| {
            let mut values = Vec::with_capacity(1 + MARK_CELLS + table.columns.len());
            values.extend([ColumnData::I64(Some(action as i64)), text(cell(row, 0))]);
            values.extend([integer(cell(row, 1)), integer(cell(row, 2))]);
            for (at, column) in table.columns.iter().enumerate() {
                let value = cell(row, MARK_CELLS + at);
                values.push(if column.kind.is_integer() { integer(value) } else { text(value) });
            }
            values
        };
        let fits_bulk = |row: &usize| (0..width).all(|at| cell(*row, at).len() <= BULK_LENGTH);
        let (bulk, long): (Vec<usize>, Vec<usize>) = (0..count).partition(fits_bulk);
        if !bulk.is_empty() {
            connection.bulk_insert(&self.name, bulk.into_iter().map(values))?;
        }
        for row in long {
            self.insert(connection, values(row))?;
        }
        if !self.has(action) {
            self.actions.push(action);
        }
        Ok(())
    }

    /// A table's 1,024 columns stay below a statement's 2,100 parameters.
    fn insert(&self, connection: &mut Connection, values: Vec<ColumnData<'_>>) -> Sent<()> {
        let places: Vec<_> = (1..=values.len()).map(|number| format!("@P{number}")).collect();
        let values: Vec<_> = values.into_iter().map(Parameter).collect();
        let values: Vec<_> = values.iter().map(|value| value as &dyn ToSql).collect();
        connection.run(&format!("INSERT INTO {} VALUES ({})", self.name, places.join(", ")), &values)
    }

    pub fn has(&self, action: Action) -> bool {
        self.actions.contains(&action)
    }
}

struct Parameter<'a>(ColumnData<'a>);

impl ToSql for Parameter<'_> {
    fn to_sql(&self) -> ColumnData<'_> {
        self.0.clone()
    }
}

fn text(value: &str) -> ColumnData<'_> {
    ColumnData::String((!value.is_empty()).then(|| value.into()))
}

fn integer(value: &str) -> ColumnData<'_> {
    ColumnData::I64(value.parse().ok())
}

pub fn place(table: &TargetTable, column: &TargetColumn) -> String {
    format!("{}, column {}", table.name, column.name)
}

pub fn is_action(action: Action) -> String {
    format!("s.act = {}", action as i64)
}

/// Of the published column's type, so that the primary key is used.
fn group() -> String {
    format!("CAST(s.grp AS char({GROUP_LENGTH})) {BY_BYTES}")
}

pub fn is_same_row() -> String {
    format!("t.{} = {} AND t.{} = s.num", bracketed(GROUP), group(), bracketed(ROW))
}

/// A staged row's mark and values, as the published table takes them.
pub fn values(table: &TargetTable, types: &[ServerType]) -> Vec<String> {
    let values = table.columns.iter().zip(types).enumerate().map(|(at, (column, kind))| match column.kind {
        SqlType::Code => format!("COALESCE(s.c{at}, N'')"),
        // A CAST would cut text without a word, while an assignment fails.
        SqlType::Text | SqlType::Padded => format!("s.c{at}"),
        _ => format!("CAST(s.c{at} AS {kind})"),
    });
    [group(), "s.num".into(), "s.hsh".into()].into_iter().chain(values).collect()
}

/// Sends the groups, and returns the WHERE clause that keeps only their rows.
pub fn only_groups(connection: &mut Connection, groups: &[Text]) -> Sent<String> {
    connection.run(&format!("DROP TABLE IF EXISTS {GROUPS}"), &[])?;
    connection.run(&format!("CREATE TABLE {GROUPS} (grp nvarchar({GROUP_LENGTH}) NULL)"), &[])?;
    connection.bulk_insert(GROUPS, groups.iter().map(|group| vec![text(group)]))?;
    Ok(format!(" WHERE {} IN (SELECT {} FROM {GROUPS} AS s)", bracketed(GROUP), group()))
}
