//! Opens a connection with keybridge's settings.

use std::path::Path;
use std::time::{Duration, SystemTime};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, FileControl, OpenFlags};

use super::files;

/// The connection, and the file's time if it is read without locks.
pub fn connect(path: &Path, create: bool) -> rusqlite::Result<(Connection, Option<SystemTime>)> {
    let is_read_only = files::is_read_only(path);
    let unlocked_since = files::modified(path).filter(|_| is_read_only && files::stands_alone(path));
    let connection = if is_read_only {
        let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        // Neither of these makes a file.
        let setting = if unlocked_since.is_some() { "immutable=1" } else { "readonly_shm=1" };
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Connection::open_with_flags(format!("file:{name}?{setting}"), flags)?
    } else {
        files::share_like_the_database(path);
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
        files::share_like_the_database(path);
    }
    Ok((connection, unlocked_since))
}

/// SQLite allocates a copy of each bound text, under a global mutex just to count it: a fifth of a bulk write. So this
/// ends the counting, and gives each connection enough ready slots for a whole INSERT.
#[expect(unsafe_code, reason = "rusqlite has no safe call for these settings")]
pub fn tune_allocation() {
    use rusqlite::ffi::{SQLITE_CONFIG_LOOKASIDE, SQLITE_CONFIG_MEMSTATUS, sqlite3_config};
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: the options take one int and two. No connection of ours is opened before this returns, and once SQLite is
    // initialised the calls change nothing and return SQLITE_MISUSE.
    ONCE.call_once(|| unsafe {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0i32);
        sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 1200i32, 400i32);
    });
}
