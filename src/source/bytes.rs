//! A file's bytes, readable any number of times, and the kind of table that its first bytes announce.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use flate2::read::MultiGzDecoder;
use xxhash_rust::xxh3::Xxh3Default;

use super::header::Sought;
use super::table::Table;
use super::{ReadOptions, limits, text, workbook};
use crate::error::{Error, ErrorKind, Result};
use crate::model::words::printable;

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Opens a file as what its content says it is, and fails if the file changes before `work` is done.
pub fn with_table<T>(
    path: &Path,
    sought: Sought<'_>,
    options: &ReadOptions,
    work: impl FnOnce(&dyn Table) -> Result<T>,
) -> Result<T> {
    with_file(path, |file, name| work(&*open(file, name, sought, options)?))
}

/// The same, with the [`content_hash`] of the very bytes that were read.
pub fn with_table_and_hash<T>(
    path: &Path,
    sought: Sought<'_>,
    options: &ReadOptions,
    work: impl FnOnce(&dyn Table) -> Result<T>,
) -> Result<(T, u128)> {
    with_file(path, |file, name| Ok((work(&*open(file.clone(), name, sought, options)?)?, hash_of(file, name)?)))
}

/// Tells one file's bytes from another's, whatever their names.
pub fn content_hash(path: &Path) -> Result<u128> {
    with_file(path, hash_of)
}

fn hash_of(file: SharedFile, name: &str) -> Result<u128> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 17, file), &mut hasher)
        .map_err(|error| unreadable(name, &error))?;
    Ok(hasher.digest128())
}

/// A database's URL in a file's place must not be repeated in a message or a run's record.
pub fn check_is_no_url(path: &Path) -> Result<()> {
    let text = path.to_string_lossy();
    if !path.exists() && (text.contains("://") || super::holds_a_password(&text)) {
        return Err(Error::usage("a URL or a connection string stands where a file is expected")
            .hint("a feed reads a database through source = { url_env = \"ERP_URL\", query = \"SELECT …\" }"));
    }
    Ok(())
}

fn with_file<T>(path: &Path, work: impl FnOnce(SharedFile, &str) -> Result<T>) -> Result<T> {
    check_is_no_url(path)?;
    let name = printable(&path.display().to_string());
    let failed = |error| unreadable(&name, &error);
    let stamp = || fs::metadata(path).map(|file| (file.len(), file.modified().ok()));
    if !fs::metadata(path).map_err(failed)?.is_file() {
        return work(copy_of_pipe(path, &name)?, &name);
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

/// Gives `work` the bytes of a text file, and its name. None for a workbook.
pub fn with_text<T>(path: &Path, work: impl FnOnce(&Bytes, &str) -> Result<T>) -> Result<Option<T>> {
    with_file(path, |file, name| match content(file, name)? {
        (bytes, None) => work(&bytes, name).map(Some),
        (_, Some(_)) => Ok(None),
    })
}

fn open(file: SharedFile, name: &str, sought: Sought<'_>, options: &ReadOptions) -> Result<Box<dyn Table>> {
    let (bytes, format) = content(file.clone(), name)?;
    let Some(format) = format else { return Ok(Box::new(text::open(bytes, name, sought, options)?)) };
    let file = match bytes {
        Bytes::Gzip(_) => {
            spool(bytes.stream().0.take(limits::WORKBOOK_BYTES)).map_err(|error| unreadable(name, &error))?
        }
        _ => file,
    };
    Ok(Box::new(workbook::open(file, format, name, sought, options)?))
}

/// The unpacked bytes, and their format if they are a workbook.
fn content(file: SharedFile, name: &str) -> Result<(Bytes, Option<workbook::Format>)> {
    let failed = |error| unreadable(name, &error);
    let gzip = magic(&Bytes::File(file.clone())).map_err(failed)?.starts_with(GZIP);
    let bytes = if gzip { Bytes::Gzip(file) } else { Bytes::File(file) };
    let format = match magic(&bytes).map_err(failed)?.as_slice() {
        ZIP => Some(workbook::Format::Xlsx),
        COMPOUND_FILE => Some(workbook::Format::Xls),
        _ => None,
    };
    Ok((bytes, format))
}

fn magic(bytes: &Bytes) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    bytes.stream().0.take(4).read_to_end(&mut start)?;
    Ok(start)
}

/// A pipe gives its bytes once, and finding the header or a proof needs them again.
fn copy_of_pipe(path: &Path, name: &str) -> Result<SharedFile> {
    // A cancelled load may still wait on its pipe, and two readers would each get a part of the rows.
    static BEING_READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let being_read = || BEING_READ.lock().unwrap_or_else(PoisonError::into_inner);
    let pipe = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if !being_read().insert(pipe.clone()) {
        return Err(Error::environment("a cancelled load still waits on this pipe")
            .at(name)
            .hint("start keybridge again before anything is written to it"));
    }
    let copy = File::open(path).and_then(spool);
    being_read().remove(&pipe);
    copy.map_err(|error| unreadable(name, &error))
}

/// The copy has no name, so nothing of it outlives the program, however that ends.
fn spool(mut from: impl Read) -> io::Result<SharedFile> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut from, &mut copy)?;
    Ok(SharedFile::new(copy))
}

pub fn unreadable(name: &str, error: &io::Error) -> Error {
    use io::ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
    match error.kind() {
        NotFound => Error::environment("there is no such file").hint("check the path"),
        UnexpectedEof | InvalidData | InvalidInput if error.raw_os_error().is_none() => {
            Error::refused(format!("the gzip file is cut off or damaged ({error})")).hint("copy or export it again")
        }
        _ => Error::environment(format!("cannot read the file: {error}")),
    }
    .at(name)
}

/// How many of a file's own bytes a stream has read.
pub type Progress = Rc<Cell<u64>>;

pub enum Bytes {
    File(SharedFile),
    Gzip(SharedFile),
    Memory(Rc<[u8]>),
}

impl Bytes {
    pub fn stream(&self) -> (Box<dyn Read>, Progress) {
        let progress = Progress::default();
        let open = |file: &SharedFile| Counted(file.clone(), progress.clone());
        let stream: Box<dyn Read> = match self {
            Bytes::File(file) => Box::new(open(file)),
            Bytes::Gzip(file) => Box::new(MultiGzDecoder::new(open(file))),
            Bytes::Memory(bytes) => Box::new(io::Cursor::new(bytes.clone())),
        };
        (stream, progress)
    }
}

/// One open file, of which each clone has its own position.
#[derive(Clone)]
pub struct SharedFile {
    file: Rc<File>,
    position: u64,
}

impl SharedFile {
    fn new(file: File) -> Self {
        Self { file: Rc::new(file), position: 0 }
    }

    pub fn size(&self) -> u64 {
        self.file.metadata().map_or(0, |file| file.len())
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.file).seek(SeekFrom::Start(self.position))?;
        (&*self.file).read(buffer).inspect(|count| self.position += *count as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        (&*self.file).seek(SeekFrom::Start(self.position))?;
        (&*self.file).seek(to).inspect(|position| self.position = *position)
    }
}

struct Counted(SharedFile, Progress);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.set(self.1.get() + count as u64);
        Ok(count)
    }
}
