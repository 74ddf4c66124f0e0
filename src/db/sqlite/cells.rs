//! Converts canonical text to SQLite's values and back.

use compact_str::ToCompactString;
use rusqlite::Statement;
use rusqlite::types::{ToSqlOutput, ValueRef};

use super::errors::explain;
use crate::db::postgres::wire::unstorable;
use crate::db::{Each, SqlType};
use crate::error::Result;
use crate::model::value::{Row, Text};

pub fn bind(statement: &mut Statement<'_>, position: usize, cell: &str, kind: SqlType) -> Result<()> {
    let value = match kind {
        _ if cell.is_empty() && kind != SqlType::Code => ValueRef::Null,
        _ if kind.is_integer() => ValueRef::Integer(cell.parse().map_err(|_| unstorable(cell, kind))?),
        _ => ValueRef::Text(cell.as_bytes()),
    };
    statement.raw_bind_parameter(position, ToSqlOutput::Borrowed(value)).map_err(explain)
}

pub fn for_each_row(statement: &mut Statement<'_>, cells: &mut Row, each: Each<'_>) -> Result<()> {
    let width = statement.column_count();
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next().map_err(explain)? {
        cells.resize(width, Text::default());
        for (column, cell) in cells.iter_mut().enumerate() {
            cell.clear();
            match row.get_ref(column).map_err(explain)? {
                ValueRef::Null => {}
                ValueRef::Integer(number) => *cell = number.to_compact_string(),
                ValueRef::Real(number) => *cell = number.to_string().into(),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match std::str::from_utf8(bytes) {
                    Ok(text) => cell.push_str(text),
                    Err(_) => *cell = Text::from_utf8_lossy(bytes),
                },
            }
        }
        each(cells)?;
    }
    Ok(())
}
