//! Runs statements from synchronous code. Any error closes the connection, which rolls its transaction back: the
//! server may have ended that already, and would then commit each further statement by itself.

use std::ops::ControlFlow;
use std::time::Duration;

use futures_util::{FutureExt, TryStreamExt};
use tiberius::{ColumnData, QueryItem, ToSql, TokenRow};
use tokio::runtime::Runtime;

use super::cells::{Cell, cell};
use super::faults;
use super::login::{Client, log_in};
use super::url::Settings;
use crate::error::{Error, ErrorKind, Result};
use crate::model::value::Row;
use crate::progress::Cancel;
use crate::publish::target::Sent;

const CANCEL_WITHIN: Duration = Duration::from_secs(3);

/// Whatever the server's own defaults are: an overflow or a cut text is an error, and an error ends the transaction.
const SESSION: &str = "SET XACT_ABORT ON; SET IMPLICIT_TRANSACTIONS OFF; SET ANSI_WARNINGS ON; SET ARITHABORT ON; \
    SET ANSI_NULLS ON; SET ANSI_PADDING ON; SET QUOTED_IDENTIFIER ON; SET CONCAT_NULL_YIELDS_NULL ON; \
    SET TEXTSIZE 2147483647; SET TRANSACTION ISOLATION LEVEL READ COMMITTED";

pub enum ResultPart<'a> {
    /// A result begins, with columns of these names.
    Columns(Vec<String>),
    Row(&'a [Cell]),
}

pub struct Connection {
    client: Option<Client>,
    waiter: Waiter,
}

struct Waiter {
    runtime: Option<Runtime>,
    cancel: Cancel,
    secret: String,
}

impl Waiter {
    fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.as_ref().expect("only dropping takes the runtime").block_on(work)
    }

    fn unless_cancelled<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.block_on(async {
            tokio::select! {
                biased;
                () = self.cancel.cancelled() => Err(Error::cancelled()),
                done = work => Ok(done),
            }
        })
    }

    fn wait<T>(&self, work: impl Future<Output = tiberius::Result<T>>) -> Sent<T> {
        self.explained(self.unless_cancelled(work)?)
    }

    fn explained<T>(&self, done: tiberius::Result<T>) -> Sent<T> {
        done.map_err(|error| faults::of_statement(&error, &self.secret))
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        // A plain drop would panic inside another runtime, and wait for a name that is still being looked up.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Connection {
    pub fn open(url: &str, cancel: &Cancel) -> Sent<Self> {
        let settings = Settings::read(url)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::environment(format!("cannot start: {error}")))?;
        let waiter = Waiter { runtime: Some(runtime), cancel: cancel.clone(), secret: settings.secret.clone() };
        let client = waiter.unless_cancelled(Box::pin(log_in(&settings)))??;
        let mut connection = Self { client: Some(client), waiter };
        connection.run(SESSION, &[])?;
        Ok(connection)
    }

    /// Rolls back, and fails every later call.
    pub fn close(&mut self) {
        self.client = None;
    }

    /// For a commit, which cannot be called back once it is sent.
    pub fn ignore_cancel(&mut self) -> Result<()> {
        std::mem::take(&mut self.waiter.cancel).check()
    }

    pub fn run(&mut self, statement: &str, values: &[&dyn ToSql]) -> Sent<()> {
        self.each(statement, values, &mut |_| Ok(ControlFlow::Continue(())))
    }

    /// For short results.
    pub fn rows(&mut self, statement: &str, values: &[&dyn ToSql]) -> Sent<Vec<Row>> {
        let mut rows = Vec::new();
        self.each(statement, values, &mut |part| {
            if let ResultPart::Row(cells) = part {
                rows.push(cells.iter().map(|cell| cell.text.clone()).collect());
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(rows)
    }

    /// Streams a statement's results; `@P1` is its first value. Breaking off closes the connection.
    /// `visit` runs outside the runtime, so it may use another database's.
    pub fn each(
        &mut self,
        statement: &str,
        values: &[&dyn ToSql],
        visit: &mut dyn FnMut(ResultPart<'_>) -> Result<ControlFlow<()>>,
    ) -> Sent<()> {
        let flow = self.with_client(|client, waiter| {
            // With values it runs as a procedure, which would take its settings and temporary tables along as it ends.
            let mut items = match values {
                [] => waiter.wait(client.simple_query(statement))?,
                _ => waiter.wait(client.query(statement, values))?,
            };
            let mut cells = Vec::new();
            loop {
                // Most rows have arrived with an earlier one, and need no turn of the runtime.
                let item = match items.try_next().now_or_never() {
                    Some(arrived) => waiter.explained(arrived)?,
                    None => waiter.wait(items.try_next())?,
                };
                let part = match item {
                    None => return Ok(ControlFlow::Continue(())),
                    Some(QueryItem::Metadata(result)) => {
                        ResultPart::Columns(result.columns().iter().map(|column| column.name().to_owned()).collect())
                    }
                    Some(QueryItem::Row(row)) => {
                        cells.clear();
                        for (column, data) in row.cells() {
                            cells.push(cell(column, data)?);
                        }
                        ResultPart::Row(&cells)
                    }
                };
                if visit(part)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        })?;
        if flow.is_break() {
            self.close();
        }
        Ok(())
    }

    /// Each row has a value for every column of the table.
    pub fn bulk_insert<'a>(&mut self, table: &str, rows: impl Iterator<Item = Vec<ColumnData<'a>>>) -> Sent<()> {
        self.with_client(|client, waiter| {
            waiter.wait(async {
                let mut load = client.bulk_insert(table).await?;
                for cells in rows {
                    let mut row = TokenRow::with_capacity(cells.len());
                    for cell in cells {
                        row.push(cell);
                    }
                    load.send(row).await?;
                }
                load.finalize().await.map(drop)
            })
        })
    }

    fn with_client<T>(&mut self, work: impl FnOnce(&mut Client, &Waiter) -> Sent<T>) -> Sent<T> {
        let mut client = self.client.take().ok_or_else(faults::closed)?;
        let done = work(&mut client, &self.waiter);
        match &done {
            Ok(_) => self.client = Some(client),
            // If this fails, the server stops once it finds the connection closed.
            Err(fault) if fault.error.kind == ErrorKind::Cancelled => {
                let _ =
                    self.waiter.block_on(async { tokio::time::timeout(CANCEL_WITHIN, client.cancel_query()).await });
            }
            Err(_) => {}
        }
        done
    }
}
