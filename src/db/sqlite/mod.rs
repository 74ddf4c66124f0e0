//! The SQLite engine: the whole warehouse in one file, through rusqlite.
//!
//! [`Sqlite`] implements [`Engine`] on one connection. The database is in WAL mode, so readers never wait for a writer.
//!
//! - `connect` opens the file, for writing or, where the user may not write, without leaving any file behind.
//! - `lock` makes keybridge's writers take turns, through a `.lock` file beside the database that names its holder.
//! - `cells` converts between canonical text and SQLite's values.
//! - `files` looks after the files beside the database, and refuses a network share.
//! - `write_back` keeps the disk busy during a large commit.
//! - `errors` gives SQLite's errors a hint for the user.

mod cells;
mod connect;
mod errors;
mod files;
mod lock;
mod write_back;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};

use self::cells::{bind, bind_params, for_each_row};
use self::connect::{connect, tune_allocation};
use self::errors::explain;
use super::{Access, Batch, Each, Engine, Locks, Lookup, Param, SqlType, Table, quote};
use crate::db::engine::EachBytes;
use crate::error::{Error, Result};
use crate::model::value::Row;
use crate::progress::{Cancel, Watch};

/// Enough to keep the cursor open across rows, and far below the limit on parameters.
const CELLS_PER_INSERT: usize = 500;
const LEAST_CACHE_KIB: usize = 8192;

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
    /// Set while the file is read without SQLite's locks: when it was last written before that.
    unlocked_since: Option<SystemTime>,
    lock: Option<File>,
    writers_cache_kib: usize,
    /// How many rows the connection had changed when the transaction began.
    changes_before: u64,
    cancel: Cancel,
}

impl Sqlite {
    pub fn open(path: &Path, create: bool) -> Result<Self> {
        tune_allocation();
        // Every path to one file must lead to one lock.
        let real_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let place = |error: Error| error.at(path.display().to_string());
        files::refuse_network_share(&real_path).map_err(place)?;
        let (connection, unlocked_since) = connect(&real_path, create).map_err(explain).map_err(place)?;
        let path = real_path.canonicalize().unwrap_or(real_path);
        Ok(Self {
            connection,
            path,
            unlocked_since,
            lock: None,
            writers_cache_kib: LEAST_CACHE_KIB,
            changes_before: 0,
            cancel: Cancel::default(),
        })
    }

    /// Without locks, an answer counts only if nobody has written the file meanwhile.
    fn unless_overwritten(&self, answer: Result<()>) -> Result<()> {
        if self.unlocked_since.is_some() && self.unlocked_since != files::modified(&self.path) {
            return Err(Error::environment("the database was written while it was read").hint("try again"));
        }
        answer
    }

    fn interrupt_on_cancel(&mut self, on: bool) {
        let cancel = self.cancel.clone();
        // This fails only for a connection that is borrowed from another library.
        let _ = self.connection.progress_handler(10_000, on.then_some(move || cancel.is_cancelled()));
    }

    fn end(&mut self, statement: &str) -> Result<()> {
        self.interrupt_on_cancel(false);
        let ended = self.connection.execute_batch(statement).map_err(explain);
        self.interrupt_on_cancel(true);
        ended
    }
}

impl Engine for Sqlite {
    fn script(&mut self, statements: &str) -> Result<()> {
        self.connection.execute_batch(statements).map_err(explain)
    }

    /// SQLite sorts in runs as large as its cache, and is a third faster when they fit the processor's.
    fn create_index(&mut self, statement: &str) -> Result<()> {
        self.script(&format!("PRAGMA cache_size = -4096; {statement}; PRAGMA cache_size = -{}", self.writers_cache_kib))
    }

    fn query(&mut self, statement: &str, params: &[Param], each: Each<'_>) -> Result<()> {
        let mut statement = self.connection.prepare_cached(statement).map_err(explain)?;
        bind_params(&mut statement, params)?;
        self.unless_overwritten(for_each_row(&mut statement, &mut Row::new(), each))
    }

    fn names_read_by(&mut self, statement: &str) -> Result<Vec<String>> {
        let (sender, names) = std::sync::mpsc::channel();
        let note = move |asked: AuthContext<'_>| {
            let table = if let AuthAction::Read { table_name, .. } = asked.action { Some(table_name) } else { None };
            for name in table.into_iter().chain(asked.accessor) {
                let _ = sender.send(name.to_owned());
            }
            Authorization::Allow
        };
        self.connection.authorizer(Some(note)).map_err(explain)?;
        let prepared = self.connection.prepare(statement).map(drop);
        self.connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>).map_err(explain)?;
        prepared.map_err(explain)?;
        Ok(names.try_iter().collect())
    }

    fn query_bytes(&mut self, statement: &str, params: &[Param], each: EachBytes<'_>) -> Result<()> {
        let mut statement = self.connection.prepare_cached(statement).map_err(explain)?;
        bind_params(&mut statement, params)?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(explain)? {
            each(row.get_ref(0).map_err(explain)?.as_bytes().unwrap_or_default())?;
        }
        self.unless_overwritten(Ok(()))
    }

    fn lookup(&mut self, lookup: &Lookup, condition: &str, keys: &Batch, each: Each<'_>) -> Result<()> {
        let width = lookup.by.len();
        let expressions: Vec<_> = lookup.by.iter().map(|(expression, _)| expression.as_str()).collect();
        if !lookup.indexed {
            let key = |start: usize| (start..start + width).map(|cell| keys.cell(cell)).collect::<serde_json::Value>();
            let list: serde_json::Value = (0..keys.cells()).step_by(width).map(key).collect();
            let part = |(index, (_, kind)): (usize, &(String, SqlType))| {
                super::Dialect::Sqlite.cast(&format!("value ->> {index}"), *kind)
            };
            let parts: Vec<_> = lookup.by.iter().enumerate().map(part).collect();
            let ours = expressions.join(", ");
            let theirs = parts.join(", ");
            let statement =
                format!("{} WHERE ({ours}) IN (SELECT {theirs} FROM json_each($1)){condition}", lookup.statement);
            return self.query(&statement, &[list.to_string().as_str().into()], each);
        }
        let statement = format!("{} WHERE {} = ?{condition}", lookup.statement, expressions.join(" = ? AND "));
        let mut statement = self.connection.prepare_cached(&statement).map_err(explain)?;
        let mut row = Row::new();
        for start in (0..keys.cells()).step_by(width) {
            for (part, (_, kind)) in lookup.by.iter().enumerate() {
                bind(&mut statement, part + 1, keys.cell(start + part), *kind)?;
            }
            for_each_row(&mut statement, &mut row, each)?;
        }
        self.unless_overwritten(Ok(()))
    }

    fn insert(&mut self, table: &Table, rows: &Batch) -> Result<()> {
        let width = table.fields.len();
        let mut next = 0;
        let placeholders = format!("({})", vec!["?"; width].join(","));
        for rows_at_once in [(CELLS_PER_INSERT / width).max(1), 1] {
            let cells = rows_at_once * width;
            if rows.cells() - next < cells {
                continue;
            }
            // OR FAIL spares the statement journal: any error rolls the whole transaction back anyway.
            let values = vec![placeholders.as_str(); rows_at_once].join(",");
            let statement = format!("INSERT OR FAIL INTO {} ({}) VALUES {values}", table.sql, table.column_list());
            let mut statement = self.connection.prepare_cached(&statement).map_err(explain)?;
            // A value stays bound, and half of all cells, such as stamps and flags, are as they were in the last rows.
            let mut bound = vec![None; cells];
            while rows.cells() - next >= cells {
                for ((offset, field), bound) in (0..cells).zip(table.fields.iter().cycle()).zip(&mut bound) {
                    let cell = rows.cell(next + offset);
                    if bound.replace(cell) != Some(cell) {
                        bind(&mut statement, offset + 1, cell, field.kind)?;
                    }
                }
                statement.raw_execute().map_err(explain)?;
                next += cells;
            }
        }
        Ok(())
    }

    fn update(&mut self, table: &Table, rows: &Batch) -> Result<()> {
        let Some((key, values)) = table.fields.split_first() else { return Ok(()) };
        let set: Vec<_> = values.iter().zip(2..).map(|(field, at)| format!("{} = ?{at}", quote(&field.name))).collect();
        let statement = format!("UPDATE OR FAIL {} SET {} WHERE {} = ?1", table.sql, set.join(", "), quote(&key.name));
        let mut statement = self.connection.prepare_cached(&statement).map_err(explain)?;
        for start in (0..rows.cells()).step_by(table.fields.len()) {
            for (offset, field) in table.fields.iter().enumerate() {
                bind(&mut statement, offset + 1, rows.cell(start + offset), field.kind)?;
            }
            statement.raw_execute().map_err(explain)?;
        }
        Ok(())
    }

    /// A changed page that leaves the cache before the commit may be logged twice, and the whole log summed again.
    fn limit_cache(&mut self, bytes: usize) {
        self.writers_cache_kib = (bytes / 1024).max(LEAST_CACHE_KIB);
    }

    fn expect_appends(&mut self) -> Result<()> {
        self.script(&format!("PRAGMA cache_size = -{LEAST_CACHE_KIB}"))
    }

    fn begin(&mut self, access: Access) -> Result<()> {
        if self.unlocked_since.is_some() {
            // Such a connection never notices a writer.
            (self.connection, self.unlocked_since) = connect(&self.path, false).map_err(explain)?;
            self.interrupt_on_cancel(true);
        }
        self.changes_before = self.connection.total_changes();
        match access {
            Access::Read => self.script("PRAGMA cache_size = -8192; BEGIN"),
            // In WAL mode readers never wait.
            Access::Write => {
                let cache = self.writers_cache_kib;
                self.script(&format!("PRAGMA journal_mode = WAL; PRAGMA cache_size = -{cache}; BEGIN IMMEDIATE"))?;
                files::share_like_the_database(&self.path);
                Ok(())
            }
        }
    }

    fn commit(&mut self) -> Result<()> {
        let changed_rows = self.connection.total_changes().saturating_sub(self.changes_before);
        write_back::during(&self.path.clone(), changed_rows, || self.end("COMMIT"))
    }

    fn rollback(&mut self) {
        // After some errors SQLite has rolled back by itself, and then says so with another.
        if !self.connection.is_autocommit() {
            let _ = self.end("ROLLBACK");
        }
    }

    fn lock(&mut self, _: &Locks, holder: &str, waiting: &dyn Fn(String)) -> Result<()> {
        self.lock = Some(lock::take(&self.path, holder, waiting, &self.cancel)?);
        Ok(())
    }

    fn unlock(&mut self) {
        if let Some(file) = self.lock.take() {
            // Closing would do, but for a child process that has the file open between its fork and exec.
            let _ = file.unlock();
        }
        let _ = self.end("PRAGMA cache_size = -8192");
    }

    fn are_locked(&mut self, names: &[String]) -> Result<Vec<bool>> {
        Ok(vec![lock::is_held(&self.path); names.len()])
    }

    fn may_write(&mut self) -> Result<bool> {
        self.connection.is_readonly(rusqlite::MAIN_DB).map(|read_only| !read_only).map_err(explain)
    }

    fn role(&self) -> Option<String> {
        None
    }

    fn watch(&mut self, watch: &Watch) {
        self.cancel = watch.cancel.clone();
        self.interrupt_on_cancel(true);
    }
}
