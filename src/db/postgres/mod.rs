//! The PostgreSQL engine, through tokio-postgres.
//!
//! [`Postgres`] implements [`Engine`] on one connection. Rows go in by binary COPY and come out as a stream.
//!
//! - `locks` keeps writers apart, through advisory locks.
//! - `url` turns a URL, libpq's variables and its files into a way to connect. Sources that are queries use it too.
//! - `connection` runs the asynchronous driver from synchronous code, cancels its work, and explains its errors.
//! - `update` changes many rows in one statement.
//! - `wire` converts between canonical text and PostgreSQL's binary formats.

mod connection;
mod locks;
pub mod rights;
mod update;
pub mod url;
pub(super) mod wire;

use std::pin::pin;

use ::url::Url;
use bytes::Bytes;
use futures_util::{SinkExt, TryStreamExt};
use tokio_postgres::types::{ToSql, Type};

use super::{Access, Batch, Dialect, Each, Engine, Locks, Lookup, Param, StatementTest, Table};
use crate::db::engine::EachBytes;
use crate::error::{Error, Result};
use crate::model::value::{EMPTY, Row, Text};
use crate::progress::{Cancel, Watch};
pub use connection::is_lost;
use connection::{Connection, Failure, Session, lost};
use update::Update;

const COPY_PIECE: usize = 1 << 16;
/// Compiling costs more than our statements take. A plan made for one batch's keys or sizes must not be kept.
const SESSION: &str = "SET jit = off; SET plan_cache_mode = force_custom_plan; SET standard_conforming_strings = on; \
    SET random_page_cost = 1.1; SET default_transaction_isolation = 'read committed'";
/// A reported commit is durable, even where the server's default is not to wait for the disk.
const DURABLE: &str =
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

pub struct Postgres {
    /// None once it is lost or cancelled. Only a new transaction or lock connects again, never the rest of an old one.
    connection: Option<Connection>,
    url: Url,
    role: String,
    locked: bool,
    access: Access,
    releases_locks: Option<StatementTest>,
    cancel: Cancel,
}

type Value<'a> = (&'a (dyn ToSql + Sync), Type);

fn typed(params: &[Param]) -> Vec<(Box<dyn ToSql + Sync + '_>, Type)> {
    let mut typed: Vec<(Box<dyn ToSql + Sync>, Type)> = Vec::new();
    for param in params {
        typed.push(match param {
            // PostgreSQL refuses NUL, which nothing stored holds: its symbol finds the same nothing.
            Param::Text(text) => (Box::new(text.replace('\0', "\u{2400}")), Type::TEXT),
            Param::Integer(number) => (Box::new(*number), Type::INT8),
            Param::Bytes(bytes) => (Box::new(bytes.as_slice()), Type::BYTEA),
        });
    }
    typed
}

pub fn public_name(url: &Url) -> String {
    let user = if url.username().is_empty() { String::new() } else { format!("{}@", url.username()) };
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let place = url.query_pairs().filter(|(key, _)| matches!(key.as_ref(), "host" | "port" | "dbname" | "user"));
    let place: Vec<_> = place.map(|(key, value)| format!("{key}={value}")).collect();
    let query = if place.is_empty() { String::new() } else { format!("?{}", place.join("&")) };
    format!("postgres://{user}{}{port}{}{query}", url.host_str().unwrap_or_default(), url.path())
}

impl Postgres {
    pub fn open(url: &Url, watch: &Watch) -> Result<Self> {
        let mut postgres = Self {
            connection: None,
            url: url.clone(),
            role: String::new(),
            locked: false,
            access: Access::Read,
            releases_locks: None,
            cancel: watch.cancel.clone(),
        };
        postgres.connect()?;
        Ok(postgres)
    }

    fn connect(&mut self) -> Result<()> {
        let opened = Connection::open(&self.url, &self.cancel);
        self.cancel.check()?;
        self.connection = Some(opened.map_err(|error| error.at(public_name(&self.url)))?);
        self.script(&format!("{SESSION}; {DURABLE}"))?;
        self.role = self.value("SELECT CAST(session_user AS text)", &[])?.to_string();
        Ok(())
    }

    /// Runs `first`, on a new connection if the old one went away while nothing depended on it.
    fn reconnecting<T>(&mut self, first: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match first(self) {
            Err(_) if self.connection.is_none() && !self.locked && !self.cancel.is_cancelled() => {
                self.connect()?;
                first(self)
            }
            done => done,
        }
    }

    fn run<T>(&mut self, cancel: Cancel, work: impl AsyncFnOnce(&mut Session) -> Result<T, Failure>) -> Result<T> {
        let (connection, answer) = self.connection.take().ok_or_else(lost)?.run(&cancel, work)?;
        self.connection = Some(connection);
        answer
    }

    fn stream(&mut self, statement: &str, values: Vec<Value<'_>>, each: Each<'_>) -> Result<()> {
        if !(statement.starts_with("SELECT ") && self.releases_locks.as_ref().is_some_and(|test| test(statement))) {
            return self.stream_rows(statement, values, each);
        }
        // Nothing else frees a lock before the transaction ends. The snapshot stays.
        self.script("SAVEPOINT reading")?;
        self.stream_rows(statement, values, each)?;
        self.script("ROLLBACK TO SAVEPOINT reading; RELEASE SAVEPOINT reading")
    }

    /// One round trip, with no statement kept: that would fail once `apply` has changed a column's type.
    fn stream_rows(&mut self, statement: &str, values: Vec<Value<'_>>, each: Each<'_>) -> Result<()> {
        let cancel = self.cancel.clone();
        self.run(cancel.clone(), async |session| {
            let mut rows = pin!(session.client.query_typed_raw(statement, values).await?);
            let mut cells = Row::new();
            while let Some(row) = rows.try_next().await? {
                cells.resize(row.len(), Text::default());
                for (column, cell) in cells.iter_mut().enumerate() {
                    let Some(wire::Raw { oid, bytes }) = row.try_get(column)? else {
                        *cell = EMPTY;
                        continue;
                    };
                    wire::decode(oid, bytes, cell).ok_or_else(|| {
                        Error::environment(format!("PostgreSQL sent a value of the unknown type {oid}"))
                    })?;
                }
                cancel.check()?;
                each(&mut cells)?;
            }
            Ok(())
        })
    }

    /// The first cell of a statement that gives at most one row.
    fn optional_value(&mut self, statement: &str, params: &[Param]) -> Result<Option<Text>> {
        let mut value = None;
        self.query(statement, params, &mut |row| {
            value = row.first().cloned();
            Ok(())
        })?;
        Ok(value)
    }

    fn value(&mut self, statement: &str, params: &[Param]) -> Result<Text> {
        self.optional_value(statement, params)?.ok_or_else(|| Error::environment("PostgreSQL sent no row"))
    }

    /// For the statements that tidy up, which a cancel must not stop.
    fn run_uncancellable(&mut self, statement: &str) -> Result<()> {
        self.run(Cancel::default(), async |session| Ok(session.client.batch_execute(statement).await?))
    }
}

impl Engine for Postgres {
    fn script(&mut self, statements: &str) -> Result<()> {
        self.run(self.cancel.clone(), async |session| Ok(session.client.batch_execute(statements).await?))
    }

    fn query(&mut self, statement: &str, params: &[Param], each: Each<'_>) -> Result<()> {
        let owned = typed(params);
        self.stream(statement, owned.iter().map(|(value, kind)| (value.as_ref(), kind.clone())).collect(), each)
    }

    fn query_bytes(&mut self, statement: &str, params: &[Param], each: EachBytes<'_>) -> Result<()> {
        let owned = typed(params);
        let values = owned.iter().map(|(value, kind)| -> Value<'_> { (value.as_ref(), kind.clone()) });
        self.run(self.cancel.clone(), async |session| {
            let mut rows = pin!(session.client.query_typed_raw(statement, values).await?);
            while let Some(row) = rows.try_next().await? {
                each(row.try_get(0)?)?;
            }
            Ok(())
        })
    }

    fn lookup(&mut self, lookup: &Lookup, condition: &str, keys: &Batch, each: Each<'_>) -> Result<()> {
        let array = |(index, (_, kind)): (usize, &(String, _))| {
            format!("CAST(${} AS {}[])", index + 1, Dialect::Postgres.type_name(*kind))
        };
        let arrays: Vec<_> = lookup.by.iter().enumerate().map(array).collect();
        let expressions: Vec<_> = lookup.by.iter().map(|(expression, _)| expression.as_str()).collect();
        let test = match (expressions.as_slice(), arrays.as_slice()) {
            ([expression], [array]) => format!("{expression} = ANY({array})"),
            _ => format!("({}) IN (SELECT * FROM unnest({}))", expressions.join(", "), arrays.join(", ")),
        };
        let statement = format!("{} WHERE {test}{condition}", lookup.statement);
        let mut parts: Vec<Vec<&str>> = Vec::new();
        for part in 0..arrays.len() {
            parts.push((part..keys.cells()).step_by(arrays.len()).map(|cell| keys.cell(cell)).collect());
        }
        let values = parts.iter().map(|part| -> Value<'_> { (part, Type::TEXT_ARRAY) }).collect();
        if self.access == Access::Write || !lookup.indexed || keys.cells() == 1 {
            return self.stream(&statement, values, each);
        }
        // Until a table is analysed, the planner takes a hundred keys for half of it.
        self.script("SET LOCAL enable_seqscan = off")?;
        self.stream(&statement, values, each)?;
        self.script("SET LOCAL enable_seqscan TO DEFAULT")
    }

    fn insert(&mut self, table: &Table, rows: &Batch) -> Result<()> {
        let statement = format!("COPY {} ({}) FROM STDIN (FORMAT binary)", table.sql, table.column_list());
        self.run(self.cancel.clone(), async |session| {
            if !session.copies.contains_key(&statement) {
                session.copies.insert(statement.clone(), session.client.prepare(&statement).await?);
            }
            let mut copy = pin!(session.client.copy_in(&session.copies[&statement]).await.map_err(Failure::OutOfStep)?);
            let mut bytes = wire::COPY_HEADER.to_vec();
            for start in (0..rows.cells()).step_by(table.fields.len()) {
                bytes.extend_from_slice(&(table.fields.len() as i16).to_be_bytes());
                for (offset, field) in table.fields.iter().enumerate() {
                    wire::encode(rows.cell(start + offset), field.kind, &mut bytes)?;
                }
                // In pieces, so that the server works while the rest is encoded.
                if bytes.len() > COPY_PIECE {
                    copy.send(Bytes::copy_from_slice(&bytes)).await?;
                    bytes.clear();
                    // The socket's task runs only while this one waits.
                    tokio::task::yield_now().await;
                }
            }
            bytes.extend_from_slice(wire::COPY_TRAILER);
            copy.send(Bytes::from(bytes)).await?;
            Ok(copy.finish().await.map(drop)?)
        })
    }

    fn update(&mut self, table: &Table, rows: &Batch) -> Result<()> {
        let Some(Update { statement, columns }) = Update::of(table, rows) else { return Ok(()) };
        let values = columns.iter().map(|cells| -> Value<'_> { (cells, Type::TEXT_ARRAY) }).collect();
        self.stream(&statement, values, &mut |_| Ok(()))
    }

    fn release_locks_of(&mut self, reads: StatementTest) {
        self.releases_locks = Some(reads);
    }

    fn begin(&mut self, access: Access) -> Result<()> {
        self.access = access;
        let statement = match access {
            Access::Read => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            // Statistics know nothing of the rows that this transaction writes, and would have each batch scan them all.
            Access::Write => "BEGIN; SET LOCAL enable_seqscan = off",
        };
        self.reconnecting(|postgres| postgres.script(statement))
    }

    fn commit(&mut self) -> Result<()> {
        self.releases_locks = None;
        self.run_uncancellable("COMMIT")
            .map_err(|error| if self.connection.is_some() { error } else { Error::in_doubt() })
    }

    fn rollback(&mut self) {
        self.releases_locks = None;
        if self.run_uncancellable("ROLLBACK").is_err() {
            self.connection = None;
        }
    }

    fn lock(&mut self, locks: &Locks, holder: &str, waiting: &dyn Fn(String)) -> Result<()> {
        self.take_locks(locks, holder, waiting).inspect_err(|_| self.unlock())
    }

    fn unlock(&mut self) {
        self.locked = false;
        if self.run_uncancellable("SELECT pg_advisory_unlock_all(); RESET application_name").is_err() {
            self.connection = None;
        }
    }

    fn lock_until_commit(&mut self, name: &str) -> Result<()> {
        self.script(&locks::until_commit(name))
    }

    fn are_locked(&mut self, names: &[String]) -> Result<Vec<bool>> {
        self.taken_among(names)
    }

    fn may_write(&mut self) -> Result<bool> {
        let statement = "SELECT has_table_privilege('keybridge.runs', 'INSERT') AND NOT pg_is_in_recovery() \
            AND current_setting('default_transaction_read_only') = 'off'";
        Ok(self.value(statement, &[])? == "1")
    }

    fn role(&self) -> Option<String> {
        Some(self.role.clone())
    }

    fn watch(&mut self, watch: &Watch) {
        self.cancel = watch.cancel.clone();
    }
}
