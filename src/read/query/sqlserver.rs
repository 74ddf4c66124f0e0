//! SQL Server and Azure SQL as a source. They have no read-only transaction, so this one is never committed.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::driver::{Column, Driver, EachRow, Failure};
use crate::db::sqlserver::{CellKind, Connection, ResultPart};
use crate::error::{Error, Result};
use crate::progress::Cancel;
use crate::publish::target::Sent;
use crate::read::table::{NativeType, RowBuffer};

/// The least that Microsoft asks for between two tries.
const PAUSE: Duration = Duration::from_secs(5);
/// Where the result of `sp_describe_first_result_set` has a column's name.
const DESCRIBED_NAME: usize = 2;

pub struct SqlServer;

/// Waits for a database that is waking.
fn connect(url: &str) -> Sent<Connection> {
    let started = Instant::now();
    loop {
        match Connection::open(url, &Cancel::default()) {
            Err(fault) if started.elapsed() + PAUSE < fault.retry_for => std::thread::sleep(PAUSE),
            opened => return opened,
        }
    }
}

fn run(
    mut connection: Connection,
    statement: &str,
    visit: &mut dyn FnMut(ResultPart<'_>) -> Result<ControlFlow<()>>,
) -> Sent<()> {
    // Twice, so that a COMMIT in the statement ends only the inner one.
    connection.run("BEGIN TRANSACTION; BEGIN TRANSACTION", &[])?;
    connection.each(statement, &[], visit)
}

fn column_names(url: &str, statement: &str) -> Sent<Vec<String>> {
    let mut connection = connect(url)?;
    // Babelfish describes only the plainest statements, so there the statement is started.
    if connection.rows("SELECT 1 WHERE @@VERSION LIKE 'Babelfish%'", &[])?.is_empty() {
        let described = connection.rows("EXEC sp_describe_first_result_set @P1", &[&statement])?;
        return Ok(described.iter().filter_map(|column| Some(column.get(DESCRIBED_NAME)?.to_string())).collect());
    }
    let mut found = Vec::new();
    run(connection, statement, &mut |part| {
        if let ResultPart::Columns(names) = part {
            found = names;
        }
        Ok(ControlFlow::Break(()))
    })?;
    Ok(found)
}

impl Driver for SqlServer {
    fn name(&self) -> &'static str {
        "SQL Server"
    }

    fn columns(&self, url: &str, statement: &str) -> Result<Vec<Column>, Failure> {
        let names = column_names(url, statement).map_err(|fault| fault.error)?;
        // A datetimeoffset keeps the zone that it was written in.
        Ok(names.into_iter().map(|name| Column { name, is_instant: false }).collect())
    }

    fn rows(&self, url: &str, statement: &str, each: &mut EachRow<'_>) -> Result<(), Failure> {
        let mut buffer = RowBuffer::default();
        let mut has_result = false;
        let mut visit = |part: ResultPart<'_>| match part {
            ResultPart::Columns(_) if has_result => {
                Err(Error::usage("the statement returns several results").hint("write one SELECT"))
            }
            ResultPart::Columns(_) => {
                has_result = true;
                Ok(ControlFlow::Continue(()))
            }
            ResultPart::Row(cells) => {
                buffer.clear();
                for cell in cells {
                    let native_type = match cell.kind {
                        CellKind::Text => NativeType::Text,
                        CellKind::Number => NativeType::Number,
                        CellKind::Float => NativeType::Float,
                    };
                    buffer.push(native_type, &cell.text);
                }
                Ok(each(&buffer))
            }
        };
        connect(url).and_then(|connection| run(connection, statement, &mut visit)).map_err(|fault| fault.error)?;
        // A branch that skips its SELECT must not pass for an empty extract.
        if has_result { Ok(()) } else { Err("the statement returned no result".into()) }
    }
}
