//! SQLite, through rusqlite.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use compact_str::ToCompactString;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::functions::FunctionFlags;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, ErrorCode, FileControl, OpenFlags, Statement};

use super::{Access, Batch, Each, Engine, Lookup, Param, SqlType, Table, sqlite_files};
use crate::backend::watch::{Cancel, Watch};
use crate::error::{Error, Result};
use crate::model::value::{Row, Text};

/// Rows per INSERT: enough to keep the cursor open across rows, and far below the limit on parameters.
const CELLS_PER_INSERT: usize = 500;
const WRITERS_CACHE: &str = "PRAGMA cache_size = -49152";

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
    /// Set while the file is read without SQLite's locks: when it was last written before that.
    unlocked_since: Option<SystemTime>,
    lock: Option<File>,
    cancel: Cancel,
}

impl Sqlite {
    pub fn open(path: &Path, create: bool) -> Result<Self> {
        tune_allocation();
        // Every path to one file must lead to one lock.
        let real_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let place = |error: Error| error.at(path.display().to_string());
        sqlite_files::refuse_network_share(&real_path).map_err(place)?;
        let (connection, unlocked_since) = connect(&real_path, create).map_err(explain).map_err(place)?;
        let path = real_path.canonicalize().unwrap_or(real_path);
        Ok(Self { connection, path, unlocked_since, lock: None, cancel: Cancel::default() })
    }

    /// Without locks, an answer counts only if nobody has written the file meanwhile.
    fn unless_overwritten(&self, answer: Result<()>) -> Result<()> {
        if self.unlocked_since.is_some() && self.unlocked_since != sqlite_files::modified(&self.path) {
            return Err(Error::environment("the database was written while it was read").hint("try again"));
        }
        answer
    }

    fn lock_path(&self) -> PathBuf {
        self.path.with_added_extension("lock")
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
        self.script(&format!("PRAGMA cache_size = -4096; {statement}; {WRITERS_CACHE}"))
    }

    fn query(&mut self, statement: &str, params: &[Param], each: Each<'_>) -> Result<()> {
        let mut statement = self.connection.prepare_cached(statement).map_err(explain)?;
        // To SQLite `$2` is a name, whose position is that of its first use.
        for position in 1..=statement.parameter_count() {
            let number = statement.parameter_name(position).and_then(|name| name[1..].parse::<usize>().ok());
            match number.and_then(|number| params.get(number.wrapping_sub(1))) {
                Some(Param::Text(text)) => statement.raw_bind_parameter(position, text.as_str()),
                Some(Param::Integer(number)) => statement.raw_bind_parameter(position, number),
                None => Err(rusqlite::Error::InvalidParameterCount(params.len(), position)),
            }
            .map_err(explain)?;
        }
        self.unless_overwritten(run(&mut statement, &mut Row::new(), each))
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
            let (ours, theirs) = (expressions.join(", "), parts.join(", "));
            let statement =
                format!("{} WHERE ({ours}) IN (SELECT {theirs} FROM json_each($1)){condition}", lookup.statement);
            return self.query(&statement, &[list.to_string().as_str().into()], each);
        }
        let statement = format!("{} WHERE {} = ?{condition}", lookup.statement, expressions.join(" = ? AND "));
        let (mut statement, mut row) = (self.connection.prepare_cached(&statement).map_err(explain)?, Row::new());
        for start in (0..keys.cells()).step_by(width) {
            for (part, (_, kind)) in lookup.by.iter().enumerate() {
                bind(&mut statement, part + 1, keys.cell(start + part), *kind)?;
            }
            run(&mut statement, &mut row, each)?;
        }
        self.unless_overwritten(Ok(()))
    }

    fn insert(&mut self, table: &Table, rows: &Batch) -> Result<()> {
        let (width, mut next) = (table.fields.len(), 0);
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
            while rows.cells() - next >= cells {
                for (offset, field) in (0..cells).zip(table.fields.iter().cycle()) {
                    bind(&mut statement, offset + 1, rows.cell(next + offset), field.kind)?;
                }
                statement.raw_execute().map_err(explain)?;
                next += cells;
            }
        }
        Ok(())
    }

    fn begin(&mut self, access: Access) -> Result<()> {
        if self.unlocked_since.is_some() {
            // Such a connection never notices a writer.
            (self.connection, self.unlocked_since) = connect(&self.path, false).map_err(explain)?;
            self.interrupt_on_cancel(true);
        }
        match access {
            Access::Read => self.script("PRAGMA cache_size = -8192; BEGIN"),
            // In WAL mode readers never wait.
            Access::Write => {
                self.script(&format!("PRAGMA journal_mode = WAL; {WRITERS_CACHE}; BEGIN IMMEDIATE"))?;
                sqlite_files::share_like_the_database(&self.path);
                Ok(())
            }
        }
    }

    fn commit(&mut self) -> Result<()> {
        self.end("COMMIT")
    }

    fn rollback(&mut self) {
        // After some errors SQLite has rolled back by itself, and then says so with another.
        if !self.connection.is_autocommit() {
            let _ = self.end("ROLLBACK");
        }
    }

    fn lock(&mut self, holder: &str, waiting: &dyn Fn(String)) -> Result<()> {
        let path = self.lock_path();
        let failed = |error: std::io::Error| {
            Error::environment(format!("cannot take the writers' lock: {error}"))
                .at(path.display().to_string())
                .hint("the database's folder must be writable, and have room; nothing was changed")
        };
        let mut file = File::options().write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        sqlite_files::share_like_the_database(&self.path);
        let mut announced = None;
        while let Err(refusal) = file.try_lock() {
            if let TryLockError::Error(error) = refusal {
                return Err(failed(error));
            }
            let other = std::fs::read_to_string(&path).ok().filter(|name| !name.is_empty());
            if let Some(other) = other.or(announced.is_none().then(|| "another writer".into()))
                && announced.as_ref() != Some(&other)
            {
                waiting(announced.insert(other).clone());
            }
            self.cancel.check()?;
            std::thread::sleep(Duration::from_millis(5));
        }
        file.set_len(0).and_then(|()| file.write_all(holder.as_bytes())).map_err(failed)?;
        self.lock = Some(file);
        Ok(())
    }

    fn unlock(&mut self) {
        if let Some(file) = self.lock.take() {
            // Closing would do, but for a child process that has the file open between its fork and exec.
            let _ = file.unlock();
        }
        let _ = self.end("PRAGMA cache_size = -8192");
    }

    fn is_locked(&mut self) -> Result<bool> {
        let is_held = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        Ok(File::open(self.lock_path()).is_ok_and(is_held))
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

/// The connection, and the file's time if it is read without locks.
fn connect(path: &Path, create: bool) -> rusqlite::Result<(Connection, Option<SystemTime>)> {
    let is_read_only = sqlite_files::is_read_only(path);
    let unlocked_since = sqlite_files::modified(path).filter(|_| is_read_only && sqlite_files::stands_alone(path));
    let connection = if is_read_only {
        let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        // Neither of these makes a file.
        let setting = if unlocked_since.is_some() { "immutable=1" } else { "readonly_shm=1" };
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Connection::open_with_flags(format!("file:{name}?{setting}"), flags)?
    } else {
        sqlite_files::share_like_the_database(path);
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
        Connection::open_with_flags(path, flags)?
    };
    connection.file_control(Some(rusqlite::MAIN_DB), FileControl::PersistWal(&mut 1))?;
    // Only programs other than keybridge make us wait here; ours queue at the lock file.
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.set_prepared_statement_cache_capacity(256);
    // With a size limit, the last writer to close also empties the log.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 268435456")?;
    let lower = |call: &mut rusqlite::functions::Context<'_>| Ok(call.get_raw(0).as_str().ok().map(str::to_lowercase));
    connection.create_scalar_function("keybridge_lower", 1, FunctionFlags::SQLITE_DETERMINISTIC, lower)?;
    if !is_read_only {
        // Reading the schema may have made the files, in this user's own group.
        sqlite_files::share_like_the_database(path);
    }
    Ok((connection, unlocked_since))
}

/// SQLite allocates a copy of each bound text, under a global mutex just to count it: a fifth of a bulk write. So this
/// ends the counting, and gives each connection enough ready slots for a whole INSERT.
#[expect(unsafe_code, reason = "rusqlite has no safe call for these settings")]
fn tune_allocation() {
    use rusqlite::ffi::{SQLITE_CONFIG_LOOKASIDE, SQLITE_CONFIG_MEMSTATUS, sqlite3_config};
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: the options take one int and two. No connection of ours is opened before this returns, and once SQLite is
    // initialised the calls change nothing and return SQLITE_MISUSE.
    ONCE.call_once(|| unsafe {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0i32);
        sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 1200i32, 400i32);
    });
}

fn bind(statement: &mut Statement<'_>, position: usize, cell: &str, kind: SqlType) -> Result<()> {
    let value = match kind {
        _ if cell.is_empty() && kind != SqlType::Code => ValueRef::Null,
        _ if kind.is_integer() => ValueRef::Integer(cell.parse().map_err(|_| super::wire::unstorable(cell, kind))?),
        _ => ValueRef::Text(cell.as_bytes()),
    };
    statement.raw_bind_parameter(position, ToSqlOutput::Borrowed(value)).map_err(explain)
}

fn run(statement: &mut Statement<'_>, cells: &mut Row, each: Each<'_>) -> Result<()> {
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

fn explain(error: rusqlite::Error) -> Error {
    let hint = match error.sqlite_error_code() {
        Some(ErrorCode::OperationInterrupted) => return Error::cancelled(),
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "is the database's disk full? Make room, and try again"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "the database's folder must exist; it, the file, and the -wal and -shm files beside it must be writable"
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => "another program is writing to the file; close it",
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => "check `database`, or restore a backup",
        _ => "if a table or view of keybridge's was dropped, `keybridge rebuild` makes it again",
    };
    let message = match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg,
        other => other.to_string(),
    };
    Error::environment(format!("SQLite: {message}")).hint(hint)
}
