//! Opens a path for reading. A pipe is copied first, and a file that changes while it is read is an error.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::Xxh3Default;

use super::bytes::{SharedFile, unreadable};
use super::connection_string::holds_a_password;
use super::copies::Copies;
use crate::error::{Error, ErrorKind, Result};
use crate::model::words::printable;

/// Gives `work` the open file, and its name as messages show it.
pub fn with_file<T>(path: &Path, copies: &Copies, work: impl FnOnce(SharedFile, &str) -> Result<T>) -> Result<T> {
    check_is_no_url(path)?;
    let name = printable(&path.display().to_string());
    let failed = |error| unreadable(&name, &error);
    let stamp = || fs::metadata(path).map(|file| (file.len(), file.modified().ok()));
    if !fs::metadata(path).map_err(failed)?.is_file() {
        return work(copies.of_pipe(path)?.try_clone().map(SharedFile::new).map_err(failed)?, &name);
    }
    let before = stamp().map_err(failed)?;
    let outcome = work(File::open(path).map(SharedFile::new).map_err(failed)?, &name);
    let cancelled = outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Cancelled);
    if !cancelled && stamp().ok() != Some(before) {
        return Err(Error::environment("the file changed while it was read")
            .at(name)
            .hint("try again when it is complete; have the export write under another name and then rename it"));
    }
    outcome
}

/// A database's URL in a file's place must not be repeated in a message or a run's record.
pub fn check_is_no_url(path: &Path) -> Result<()> {
    let text = path.to_string_lossy();
    if !path.exists() && (text.contains("://") || holds_a_password(&text)) {
        return Err(Error::usage("a URL or a connection string stands where a file is expected")
            .hint("a feed reads a database through source = { url_env = \"ERP_URL\", query = \"SELECT …\" }"));
    }
    Ok(())
}

/// Tells one file's bytes from another's, whatever their names.
pub fn content_hash(path: &Path) -> Result<u128> {
    with_file(path, &Copies::default(), hash_of)
}

pub fn hash_of(file: SharedFile, name: &str) -> Result<u128> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 17, file), &mut hasher)
        .map_err(|error| unreadable(name, &error))?;
    Ok(hasher.digest128())
}

/// A pipe gives its bytes once, and finding the header or a proof needs them again.
pub fn copy_of_pipe(path: &Path) -> Result<File> {
    let name = &printable(&path.display().to_string());
    // A cancelled load may still wait on its pipe, and two readers would each get a part of the rows.
    static BEING_READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let being_read = || BEING_READ.lock().unwrap_or_else(PoisonError::into_inner);
    let pipe = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if !being_read().insert(pipe.clone()) {
        return Err(Error::environment("a cancelled load still waits on this pipe")
            .at(name)
            .hint("start keybridge again before anything is written to it"));
    }
    let copy = File::open(path).and_then(temporary_copy);
    being_read().remove(&pipe);
    copy.map_err(|error| unreadable(name, &error))
}

pub fn spool(from: impl Read) -> io::Result<SharedFile> {
    temporary_copy(from).map(SharedFile::new)
}

/// The copy has no name, so nothing of it outlives the program, however that ends.
fn temporary_copy(mut from: impl Read) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut from, &mut copy)?;
    Ok(copy)
}
