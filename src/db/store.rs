//! One connection, with its statements, writes and transactions.

use std::path::PathBuf;

use super::dialect::Dialect;
use super::engine::{Access, Engine, StatementTest};
use super::insert_buffer::InsertBuffer;
use super::locks::Held;
use super::rehearsal::Rehearsal;
use super::table::{Batch, Lookup, Param, Table};
use super::updates::Updates;
use super::write_queue::{MOST_WAITING, WriteQueue};
use super::{postgres, sqlite};
use crate::error::Result;
use crate::model::value::{Row, Text};
use crate::progress::Watch;

#[derive(Clone, PartialEq, Eq)]
pub enum Database {
    Sqlite(PathBuf),
    /// May hold a password.
    Postgres(url::Url),
}

impl Database {
    /// Without any password.
    pub fn name(&self) -> String {
        match self {
            Database::Sqlite(path) => path.display().to_string(),
            Database::Postgres(url) => postgres::public_name(url),
        }
    }
}

impl std::fmt::Debug for Database {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.name())
    }
}

pub struct Store {
    pub(super) connection: WriteQueue,
    pub(super) insert_buffer: InsertBuffer,
    pub(super) rehearsal: Rehearsal,
    pub(super) held: Option<Held>,
    /// The role that is logged in, where the database has roles.
    pub role: Option<String>,
    pub dialect: Dialect,
    pub watch: Watch,
    pub(super) database: Database,
    /// A second connection, for what must be committed while this one's transaction is open.
    pub side_writer: Option<Box<Store>>,
}

impl Store {
    pub fn open(database: &Database, create: bool, watch: Watch) -> Result<Self> {
        let (engine, dialect): (Box<dyn Engine>, _) = match database {
            Database::Sqlite(path) => (Box::new(sqlite::Sqlite::open(path, create)?), Dialect::Sqlite),
            Database::Postgres(url) => (Box::new(postgres::Postgres::open(url, &watch)?), Dialect::Postgres),
        };
        let (role, connection) = (engine.role(), WriteQueue::new(engine));
        let mut store = Self {
            role,
            connection,
            insert_buffer: InsertBuffer::default(),
            rehearsal: Rehearsal::None,
            held: None,
            dialect,
            watch: Watch::default(),
            database: database.clone(),
            side_writer: None,
        };
        store.set_watch(watch);
        Ok(store)
    }

    /// Another connection to the same database.
    pub fn open_another(&self) -> Result<Self> {
        Self::open(&self.database, false, self.watch.clone())
    }

    /// Until the transaction ends, each SELECT that passes the test gives up the locks that it took on tables.
    pub fn release_locks_of(&mut self, reads: StatementTest) -> Result<()> {
        self.engine(None).map(|engine| engine.release_locks_of(reads))
    }

    pub fn set_watch(&mut self, watch: Watch) {
        if let Some(engine) = self.connection.regardless() {
            engine.watch(&watch);
        }
        self.watch = watch;
    }

    /// The connection, once every write is done that a statement on `only` this table, or on any, could notice.
    pub(super) fn engine(&mut self, only: Option<&str>) -> Result<&mut dyn Engine> {
        self.send_buffered(only)?;
        self.connection.engine()
    }

    /// Statements without values, such as DDL.
    pub fn script(&mut self, statements: &str) -> Result<()> {
        self.watch.cancel.check()?;
        self.engine(None)?.script(statements)
    }

    pub fn create_index(&mut self, statement: &str) -> Result<()> {
        self.watch.cancel.check()?;
        self.engine(None)?.create_index(statement)
    }

    pub fn each(
        &mut self,
        statement: &str,
        params: &[Param],
        mut each: impl FnMut(&mut Row) -> Result<()>,
    ) -> Result<()> {
        self.watch.cancel.check()?;
        self.engine(None)?.query(statement, params, &mut each)
    }

    /// For a statement whose one column holds bytes.
    pub fn each_bytes(
        &mut self,
        statement: &str,
        params: &[Param],
        mut each: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        self.watch.cancel.check()?;
        self.engine(None)?.query_bytes(statement, params, &mut each)
    }

    pub fn execute(&mut self, statement: &str, params: &[Param]) -> Result<()> {
        self.each(statement, params, |_| Ok(()))
    }

    pub fn rows(&mut self, statement: &str, params: &[Param]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.each(statement, params, keep_in(&mut rows))?;
        Ok(rows)
    }

    pub fn row(&mut self, statement: &str, params: &[Param]) -> Result<Option<Row>> {
        Ok(self.rows(statement, params)?.into_iter().next())
    }

    /// The first cell of the answer; empty if there is none.
    pub fn value(&mut self, statement: &str, params: &[Param]) -> Result<Text> {
        Ok(self.row(statement, params)?.and_then(|row| row.into_iter().next()).unwrap_or_default())
    }

    /// Each row of a table with the columns of another, empty in those that it lacks.
    pub fn each_reshaped(&mut self, from: &Table, to: &Table, mut each: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let positions: Vec<_> = to.fields.iter().map(|field| from.position(&field.name)).collect();
        self.each(&from.select(), &[], |row| {
            each(positions.iter().map(|at| at.map(|at| row[at].clone()).unwrap_or_default()).collect())
        })
    }

    /// Whether `SELECT 1 FROM source` gives a row.
    pub fn any(&mut self, source: &str, params: &[Param]) -> Result<bool> {
        Ok(self.row(&format!("SELECT 1 FROM {source} LIMIT 1"), params)?.is_some())
    }

    /// Whether a table has a row that meets a condition on its own columns. Other tables' rows stay in their buffers.
    pub fn any_in(&mut self, table: &str, condition: &str, params: &[Param]) -> Result<bool> {
        self.watch.cancel.check()?;
        let (statement, mut rows) = (format!("SELECT 1 FROM {table} WHERE {condition} LIMIT 1"), Vec::new());
        self.engine(Some(table))?.query(&statement, params, &mut keep_in(&mut rows))?;
        Ok(!rows.is_empty())
    }

    /// An error may come with a later call, at the latest with the commit.
    pub fn insert(&mut self, table: &Table, rows: &Batch) -> Result<()> {
        self.watch.cancel.check()?;
        if rows.cells() > 0 && self.insert_buffer.add(table, rows) {
            self.send_buffered(Some(&table.sql))?;
        }
        if self.dialect == Dialect::Sqlite || self.insert_buffer.is_full() { self.start_writing() } else { Ok(()) }
    }

    /// For a caller who has read what it needs, and has other work before its next read.
    pub fn start_writing(&mut self) -> Result<()> {
        self.send_buffered(None)
    }

    fn send_buffered(&mut self, only: Option<&str>) -> Result<()> {
        for (table, rows) in self.insert_buffer.take(only) {
            match self.is_worth_a_thread(&rows) {
                true => self.connection.write(move |engine| engine.insert(&table, &rows))?,
                false => self.connection.engine()?.insert(&table, &rows)?,
            }
        }
        Ok(())
    }

    /// The fields `by` are never NULL.
    pub fn delete(&mut self, table: &Table, by: &[&str], keys: &Batch) -> Result<()> {
        if keys.cells() == 0 {
            return Ok(());
        }
        self.send_buffered(Some(&table.sql))?;
        let lookup = Lookup::new(format!("DELETE FROM {}", table.sql), table.probes(by));
        if !self.is_worth_a_thread(keys) {
            return self.connection.engine()?.lookup(&lookup, "", keys, &mut |_| Ok(()));
        }
        let keys = keys.clone();
        self.connection.write(move |engine| engine.lookup(&lookup, "", &keys, &mut |_| Ok(())))
    }

    pub fn update(&mut self, table: &Table, updates: &Updates) -> Result<()> {
        let Some((narrow, rows)) = updates.narrowed(table) else { return Ok(()) };
        self.send_buffered(Some(&table.sql))?;
        match self.is_worth_a_thread(&rows) {
            true => self.connection.write(move |engine| engine.update(&narrow, &rows)),
            false => self.connection.engine()?.update(&narrow, &rows),
        }
    }

    /// For SQLite's pages, or for the rows that are on their way to PostgreSQL.
    pub fn limit_cache(&mut self, bytes: usize) {
        // So many full buffers can wait in the queue.
        self.insert_buffer.wanted_bytes = bytes / MOST_WAITING;
        if let Some(engine) = self.connection.regardless() {
            engine.limit_cache(bytes);
        }
    }

    /// For the rest of a transaction that adds far more pages than it changes. Such pages are not read again.
    pub fn expect_appends(&mut self) -> Result<()> {
        self.connection.engine()?.expect_appends()
    }

    fn is_worth_a_thread(&self, cells: &Batch) -> bool {
        cells.cells() > if self.connection.is_busy() { 0 } else { 1000 }
    }

    pub fn begin(&mut self, access: Access) -> Result<()> {
        self.watch.cancel.check()?;
        match self.rehearsal {
            Rehearsal::None => self.connection.engine()?.begin(access),
            _ => self.begin_step(),
        }
    }

    /// Waits for every write, so that work that is rolled back fails where its commit would.
    pub fn settle(&mut self) -> Result<()> {
        self.engine(None).map(drop)
    }

    /// The last moment at which a cancel counts.
    pub fn commit(&mut self) -> Result<()> {
        self.watch.cancel.check()?;
        match self.rehearsal {
            Rehearsal::None => self.engine(None)?.commit(),
            _ => self.keep_step(),
        }
    }

    pub fn rollback(&mut self) {
        self.insert_buffer.take(None);
        match self.rehearsal {
            Rehearsal::None => self.connection.rollback(),
            _ => self.roll_step_back(),
        }
    }

    pub fn may_write(&mut self) -> Result<bool> {
        self.connection.engine()?.may_write()
    }
}

pub(super) fn keep_in(rows: &mut Vec<Row>) -> impl FnMut(&mut Row) -> Result<()> {
    |row| {
        let next = Row::with_capacity(row.len());
        rows.push(std::mem::replace(row, next));
        Ok(())
    }
}
