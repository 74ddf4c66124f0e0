//! The bytes of a file or a paste, which can be streamed from the start any number of times.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use crate::error::Error;

/// How many of a file's own bytes a stream has read.
pub type BytesRead = Rc<Cell<u64>>;

pub enum Bytes {
    File(SharedFile),
    Gzip(SharedFile),
    Memory(Rc<[u8]>),
}

impl Bytes {
    pub fn stream(&self) -> (Box<dyn Read>, BytesRead) {
        let progress = BytesRead::default();
        let open = |file: &SharedFile| CountingReader { file: file.clone(), bytes_read: progress.clone() };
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
    pub fn new(file: File) -> Self {
        Self { file: Rc::new(file), position: 0 }
    }

    /// For a library that wants the file itself.
    pub fn handle(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    pub fn size(&self) -> u64 {
        self.file.metadata().map_or(0, |file| file.len())
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.position).inspect(|count| self.position += *count as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        (&*self.file).seek(SeekFrom::Start(self.position))?;
        (&*self.file).seek(to).inspect(|position| self.position = *position)
    }
}

struct CountingReader {
    file: SharedFile,
    bytes_read: BytesRead,
}

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.bytes_read.set(self.bytes_read.get() + count as u64);
        Ok(count)
    }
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
