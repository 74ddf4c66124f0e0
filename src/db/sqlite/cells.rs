//! Converts canonical text to SQLite's values and back.

use rusqlite::Statement;
use rusqlite::types::{ToSqlOutput, ValueRef};

use super::errors::explain;
use crate::db::postgres::wire::unstorable;
use crate::db::{Each, Param, SqlType};
use crate::error::Result;
use crate::model::value::{EMPTY, Row, Text, integer_text, set_text};

#[inline]
pub fn bind(statement: &mut Statement<'_>, position: usize, cell: &str, kind: SqlType) -> Result<()> {
    let value = match kind {
        _ if cell.is_empty() && kind != SqlType::Code => ValueRef::Null,
        _ if kind.is_integer() => ValueRef::Integer(cell.parse().map_err(|_| unstorable(cell, kind))?),
        _ => ValueRef::Text(cell.as_bytes()),
    };
    statement.raw_bind_parameter(position, ToSqlOutput::Borrowed(value)).map_err(explain)
}

/// To SQLite `$2` is a name, whose position is that of its first use.
pub fn bind_params(statement: &mut Statement<'_>, params: &[Param]) -> Result<()> {
    for position in 1..=statement.parameter_count() {
        let number = statement.parameter_name(position).and_then(|name| name[1..].parse::<usize>().ok());
        match number.and_then(|number| params.get(number.wrapping_sub(1))) {
            Some(Param::Text(text)) => statement.raw_bind_parameter(position, text.as_str()),
            Some(Param::Integer(number)) => statement.raw_bind_parameter(position, number),
            Some(Param::Bytes(bytes)) => statement.raw_bind_parameter(position, bytes),
            None => Err(rusqlite::Error::InvalidParameterCount(params.len(), position)),
        }
        .map_err(explain)?;
    }
    Ok(())
}

pub fn for_each_row(statement: &mut Statement<'_>, cells: &mut Row, each: Each<'_>) -> Result<()> {
    let width = statement.column_count();
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next().map_err(explain)? {
        cells.resize(width, EMPTY);
        for (column, cell) in cells.iter_mut().enumerate() {
            match row.get_ref(column).map_err(explain)? {
                ValueRef::Null => *cell = EMPTY,
                ValueRef::Integer(number) => *cell = integer_text(number),
                ValueRef::Real(number) => *cell = number.to_string().into(),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match std::str::from_utf8(bytes) {
                    Ok(text) => set_text(cell, text),
                    Err(_) => *cell = Text::from_utf8_lossy(bytes),
                },
            }
        }
        each(cells)?;
    }
    Ok(())
}
