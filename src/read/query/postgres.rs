//! PostgreSQL as a source. The simple protocol gives every type as the text that a file would hold.

use std::pin::pin;
use std::time::Duration;

use futures_util::{FutureExt, TryStreamExt};
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio_postgres::types::Type;
use tokio_postgres::{Client, SimpleQueryMessage, Statement};

use super::driver::{Column, Driver, EachRow, Failure, ROW_SECURITY_HINT};
use crate::db::postgres::url::{cause, connect_options};
use crate::error::Error;
use crate::read::table::{NativeType, RowBuffer};

const CONNECT_WITHIN: Duration = Duration::from_secs(30);
const CLOSE_WITHIN: Duration = Duration::from_secs(3);

pub struct Postgres;

/// A connection inside a read-only transaction, with the source's statement.
struct Reader {
    client: Client,
    socket: JoinHandle<Result<(), tokio_postgres::Error>>,
    prepared: Statement,
    /// Rows are awaited one by one, so the caller's code never runs inside this runtime and may have its own.
    runtime: Runtime,
}

impl Reader {
    fn open(url: &str, statement: &str) -> Result<Self, Failure> {
        let options = connect_options(&url.parse()?)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (client, socket) = runtime.block_on(options.connect(CONNECT_WITHIN))?;
        runtime.block_on(client.batch_execute("BEGIN READ ONLY")).map_err(explain)?;
        // Preparing refuses several statements, of which one could end the transaction.
        let prepared = runtime.block_on(client.prepare(statement)).map_err(explain)?;
        Ok(Self { client, socket, prepared, runtime })
    }

    /// All that was asked for has come, so a failure to say goodbye changes nothing.
    fn close(self) {
        drop(self.client);
        let _ = self.runtime.block_on(async { tokio::time::timeout(CLOSE_WITHIN, self.socket).await });
    }
}

impl Driver for Postgres {
    fn name(&self) -> &'static str {
        "PostgreSQL"
    }

    fn columns(&self, url: &str, statement: &str) -> Result<Vec<Column>, Failure> {
        let reader = Reader::open(url, statement)?;
        let mut columns = Vec::new();
        for column in reader.prepared.columns() {
            columns.push(Column { name: column.name().to_owned(), is_instant: *column.type_() == Type::TIMESTAMPTZ });
        }
        reader.close();
        Ok(columns)
    }

    fn rows(&self, url: &str, statement: &str, each: &mut EachRow<'_>) -> Result<(), Failure> {
        let reader = Reader::open(url, statement)?;
        let mut messages = pin!(reader.runtime.block_on(reader.client.simple_query_raw(statement)).map_err(explain)?);
        let mut buffer = RowBuffer::default();
        loop {
            // Most rows have arrived with an earlier one, and need no turn of the runtime.
            let arrived = messages.try_next().now_or_never();
            let next = arrived.unwrap_or_else(|| reader.runtime.block_on(messages.try_next()));
            let row = match next.map_err(explain)? {
                Some(SimpleQueryMessage::Row(row)) => row,
                Some(_) => continue,
                None => break,
            };
            buffer.clear();
            for (index, column) in reader.prepared.columns().iter().enumerate() {
                let text = row.try_get(index).map_err(explain)?.unwrap_or_default();
                match *column.type_() {
                    Type::INT2 | Type::INT4 | Type::INT8 | Type::NUMERIC => buffer.push(NativeType::Number, text),
                    // Parsed only to lose the exponent.
                    Type::FLOAT4 | Type::FLOAT8 if !text.is_empty() => {
                        buffer.push(NativeType::Float, text.parse::<f64>()?)
                    }
                    Type::BPCHAR => buffer.push(NativeType::Text, text.trim_end_matches(' ')),
                    _ => buffer.push(NativeType::Text, text),
                }
            }
            if each(&buffer).is_break() {
                return Ok(());
            }
        }
        reader.close();
        Ok(())
    }
}

fn explain(error: tokio_postgres::Error) -> Error {
    let explained = Error::environment(format!("PostgreSQL: {}", cause(&error)));
    // Its code is that of any missing right, and its text may be translated.
    if error.as_db_error().is_some_and(|refusal| refusal.routine() == Some("check_enable_rls")) {
        return explained.hint(ROW_SECURITY_HINT);
    }
    explained
}
