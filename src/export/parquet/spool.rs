//! Blocks of cells that wait in one temporary file, and come back in any order.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use bytes::Bytes;

/// Ends each cell. No UTF-8 text holds it.
const END: u8 = 0xFF;

#[derive(Default)]
pub struct Block(Vec<u8>);

impl Block {
    pub fn push(&mut self, cell: &str) {
        self.0.extend_from_slice(cell.as_bytes());
        self.0.push(END);
    }
}

/// Where a block waits.
#[derive(Clone, Copy)]
pub struct Spooled {
    start: u64,
    length: usize,
}

/// The cells of a block, each in UTF-8.
#[derive(Default)]
pub struct BlockCells(Bytes);

impl Iterator for BlockCells {
    type Item = Bytes;

    fn next(&mut self) -> Option<Bytes> {
        let mut cell = self.0.split_to(memchr::memchr(END, &self.0)? + 1);
        cell.truncate(cell.len() - 1);
        Some(cell)
    }
}

/// Its file has no name, so nothing of it outlives the program.
#[derive(Default)]
pub struct Spool(Option<File>);

impl Spool {
    pub fn put(&mut self, block: Block) -> io::Result<Spooled> {
        self.with_file(|file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(&block.0).map(|()| Spooled { start, length: block.0.len() })
        })
    }

    pub fn get(&mut self, block: Spooled) -> io::Result<BlockCells> {
        self.with_file(|file| {
            let mut bytes = vec![0; block.length];
            file.seek(SeekFrom::Start(block.start))?;
            file.read_exact(&mut bytes).map(|()| BlockCells(bytes.into()))
        })
    }

    fn with_file<T>(&mut self, work: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let done = match &mut self.0 {
            Some(file) => work(file),
            none => tempfile::tempfile().and_then(|file| work(none.insert(file))),
        };
        let folder = std::env::temp_dir;
        done.map_err(|error| io::Error::other(format!("{error}, in the spill folder {} (TMPDIR)", folder().display())))
    }
}
