//! Keeps the disk busy during a large commit.
//!
//! SQLite writes every page to its log and waits for the disk, then copies them to the database and waits again. A second
//! thread that syncs both files meanwhile leaves it little to wait for. Durability still rests on SQLite's own syncs.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::files;
use crate::error::Result;
use crate::thread;

/// A commit of fewer changed rows is over before the thread could help.
const LEAST_ROWS: u64 = 2000;
const PAUSE: Duration = Duration::from_millis(2);

/// Closing any descriptor of a database ends all of this process's locks on it, SQLite's too
/// (https://sqlite.org/howtocorrupt.html, 2.2). So these stay open for as long as their files exist.
static DATABASES: Mutex<Vec<Arc<File>>> = Mutex::new(Vec::new());

pub fn during(database: &Path, changed_rows: u64, commit: impl FnOnce() -> Result<()>) -> Result<()> {
    // Linux reports a failed write to every descriptor. Elsewhere our sync might take the error away from SQLite's.
    if changed_rows < LEAST_ROWS || !cfg!(target_os = "linux") {
        return commit();
    }
    let (committing, ended) = channel::<()>();
    let write_back = move || {
        let files = [Arc::new(File::open(files::beside(database, "-wal")).ok()?), kept_open(database)?];
        while ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
            files.iter().try_for_each(|file| file.sync_data()).ok()?;
        }
        Some(())
    };
    let (_, committed) = thread::during(write_back, move || {
        let _committing = committing;
        commit()
    })?;
    committed
}

fn kept_open(database: &Path) -> Option<Arc<File>> {
    let (mut kept, wanted) = (DATABASES.lock().ok()?, database.metadata().ok()?);
    kept.retain(|file| !file.metadata().is_ok_and(|file| file.nlink() == 0));
    let is_wanted =
        |file: &&Arc<File>| file.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (wanted.dev(), wanted.ino()));
    if let Some(file) = kept.iter().find(is_wanted) {
        return Some(file.clone());
    }
    kept.push(Arc::new(File::open(database).ok()?));
    kept.last().cloned()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_connection_keeps_its_lock_on_the_database() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("k.db");
        let connection = rusqlite::Connection::open(&path).unwrap();
        connection.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE t (n)").unwrap();
        for _ in 0..2 {
            connection.execute_batch("BEGIN; INSERT INTO t VALUES (1)").unwrap();
            during(&path, LEAST_ROWS, || {
                connection.execute_batch("COMMIT").unwrap();
                Ok(())
            })
            .unwrap();
        }
        // Another process can leave WAL mode only if nobody else has the database open.
        let other = std::process::Command::new("sqlite3").arg(&path).arg("PRAGMA journal_mode = DELETE").output();
        assert!(String::from_utf8(other.unwrap().stderr).unwrap().contains("locked"));
    }
}
