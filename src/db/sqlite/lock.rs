//! The writers' lock: a file beside the database, which holds the name of whoever has locked it.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files;
use crate::error::{Error, Result};
use crate::progress::Cancel;

fn lock_path(database: &Path) -> PathBuf {
    database.with_added_extension("lock")
}

/// Waits for the lock, and tells `waiting` whom for. It is held as long as the file is open.
pub fn take(database: &Path, holder: &str, waiting: &dyn Fn(String), cancel: &Cancel) -> Result<File> {
    let path = lock_path(database);
    let failed = |error: std::io::Error| {
        Error::environment(format!("cannot take the writers' lock: {error}"))
            .at(path.display().to_string())
            .hint("the database's folder must be writable, and have room; nothing was changed")
    };
    let mut file = File::options().write(true).create(true).truncate(false).open(&path).map_err(failed)?;
    files::share_like_the_database(database);
    let mut announced = None;
    while let Err(refusal) = file.try_lock() {
        if let TryLockError::Error(error) = refusal {
            return Err(failed(error));
        }
        let mut other = std::fs::read_to_string(&path).ok().filter(|name| !name.is_empty());
        if other.is_none() && announced.is_none() {
            other = Some("another writer".into());
        }
        if let Some(other) = other
            && announced.as_ref() != Some(&other)
        {
            waiting(announced.insert(other).clone());
        }
        cancel.check()?;
        std::thread::sleep(Duration::from_millis(5));
    }
    file.set_len(0).and_then(|()| file.write_all(holder.as_bytes())).map_err(failed)?;
    Ok(file)
}

pub fn is_held(database: &Path) -> bool {
    File::open(lock_path(database)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
