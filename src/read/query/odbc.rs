//! Any database with an ODBC driver as a source: `odbc:` followed by the connection string.

use odbc_api::{Connection, ConnectionOptions, Cursor, DataType, ResultSetMetadata};

use super::driver::{Column, Driver, EachRow, Failure, ROW_SECURITY_HINT};
use crate::db::postgres::url::SESSION;
use crate::error::Error;
use crate::read::table::{NativeType, RowBuffer};

pub struct Odbc;

/// Runs `work` in a transaction that is always rolled back, since ODBC has no dependable read-only mode.
fn rolled_back<T>(url: &str, work: impl FnOnce(&Connection<'_>) -> Result<T, Failure>) -> Result<T, Failure> {
    let options = ConnectionOptions { login_timeout_sec: Some(30), ..ConnectionOptions::default() };
    let text = url.trim_start_matches("odbc:").trim_start_matches("//");
    let connection = odbc_api::environment()?.connect_with_connection_string(text, options)?;
    if is_postgres(&connection)? {
        // Its driver also drops a timestamp's offset, which is harmless only in UTC.
        connection.execute(SESSION, (), None)?;
    }
    connection.set_autocommit(false)?;
    let outcome = work(&connection);
    let rollback = connection.rollback();
    let value = outcome.map_err(explain)?;
    rollback?;
    Ok(value)
}

fn is_postgres(connection: &Connection<'_>) -> Result<bool, Failure> {
    Ok(connection.database_management_system_name()? == "PostgreSQL")
}

fn explain(failure: Failure) -> Failure {
    let message = failure.to_string();
    if message.contains("row-level security") {
        Error::environment(message).hint(ROW_SECURITY_HINT).into()
    } else {
        failure
    }
}

/// ODBC has one type for PostgreSQL's two kinds of timestamp, so the server is asked. The statement is not run.
fn mark_instants(connection: &Connection<'_>, statement: &str, columns: &mut [Column]) -> Result<(), Failure> {
    let select = statement.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
    let names: Vec<_> = (0..columns.len()).map(|index| format!("c{index}")).collect();
    // COALESCE turns a domain into its base type.
    let types: Vec<_> = names.iter().map(|name| format!("CAST(pg_typeof(COALESCE({name}, NULL)) AS text)")).collect();
    let question = format!(
        "SELECT {} FROM (SELECT 1) one LEFT JOIN ({select}\n) source ({}) ON false",
        types.join(", "),
        names.join(", ")
    );
    let mut cursor = connection.execute(&question, (), None)?.ok_or("the columns' types are unknown")?;
    let mut row = cursor.next_row()?.ok_or("the columns' types are unknown")?;
    let mut type_name = Vec::new();
    for (number, column) in (1..).zip(columns) {
        row.get_text(number, &mut type_name)?;
        column.is_instant = type_name == b"timestamp with time zone";
    }
    Ok(())
}

impl Driver for Odbc {
    fn name(&self) -> &'static str {
        "ODBC"
    }

    fn columns(&self, url: &str, statement: &str) -> Result<Vec<Column>, Failure> {
        rolled_back(url, |connection| {
            let mut prepared = connection.prepare(statement)?;
            let mut columns = Vec::new();
            for name in prepared.column_names()? {
                columns.push(Column { name: name?, is_instant: false });
            }
            if is_postgres(connection)? {
                for number in 1..=u16::try_from(columns.len())? {
                    if matches!(prepared.col_data_type(number)?, DataType::Timestamp { .. }) {
                        mark_instants(connection, statement, &mut columns)?;
                        break;
                    }
                }
            }
            Ok(columns)
        })
    }

    /// Values are fetched one by one: bound buffers are faster, but need a length that drivers report wrongly.
    fn rows(&self, url: &str, statement: &str, each: &mut EachRow<'_>) -> Result<(), Failure> {
        rolled_back(url, |connection| {
            let mut cursor = connection.execute(statement, (), None)?.ok_or("the statement returns no rows")?;
            let columns = 1..=u16::try_from(cursor.num_result_cols()?)?;
            let types = columns.map(|column| cursor.col_data_type(column)).collect::<Result<Vec<_>, _>>()?;
            let mut buffer = RowBuffer::default();
            let mut units = Vec::with_capacity(256);
            while let Some(mut row) = cursor.next_row()? {
                buffer.clear();
                for (column, kind) in (1..).zip(&types) {
                    // UTF-16, because narrow text comes in whatever encoding the machine's locale has.
                    if !row.get_wide_text(column, &mut units)? {
                        units.clear();
                    }
                    match String::from_utf16(&units) {
                        Ok(text) => push(&mut buffer, *kind, &text),
                        Err(_) => buffer.push(NativeType::Broken, String::from_utf16_lossy(&units)),
                    }
                }
                if each(&buffer).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}

fn push(buffer: &mut RowBuffer, kind: DataType, text: &str) {
    use DataType::{BigInt, Char, Decimal, Double, Float, Integer, Numeric, Real, SmallInt, TinyInt, WChar};
    // Some drivers write numbers with the locale's decimal comma, but none groups their digits.
    let pointed = || text.replace(',', ".");
    match kind {
        TinyInt | SmallInt | Integer | BigInt | Numeric { .. } | Decimal { .. } => {
            buffer.push(NativeType::Number, pointed())
        }
        Real | Float { .. } | Double => match pointed().parse::<f64>() {
            Ok(number) => buffer.push(NativeType::Float, number),
            Err(_) => buffer.push(NativeType::Text, text),
        },
        Char { .. } | WChar { .. } => buffer.push(NativeType::Text, text.trim_end_matches(' ')),
        _ => buffer.push(NativeType::Text, text),
    }
}
