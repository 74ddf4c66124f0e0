//! Writes a table on a second thread, while its next rows are read.

use std::sync::mpsc::sync_channel;

use super::SheetWriter;
use crate::error::{Error, Result};
use crate::model::value::{Text, bytes_of};
use crate::thread;

const CHUNK_BYTES: usize = 256 << 10;
const MOST_WAITING: usize = 4;

/// Rows of one width, one after the other.
#[derive(Default)]
struct Chunk {
    cells: Vec<Text>,
    width: usize,
    bytes: usize,
}

impl SheetWriter {
    /// Writes every row that `read` gives, and finishes unless either side has failed.
    pub fn write_all(mut self, read: impl FnOnce(&mut dyn FnMut(&[Text]) -> Result<()>) -> Result<()>) -> Result<u64> {
        let (sender, chunks) = sync_channel::<Chunk>(MOST_WAITING);
        let write = || {
            chunks
                .into_iter()
                .try_for_each(|chunk| chunk.cells.chunks(chunk.width.max(1)).try_for_each(|row| self.row(row)))
        };
        let (written, read) = thread::during(write, move || {
            // Only a writer that has failed takes no more, and its error counts.
            let send = |chunk| sender.send(chunk).map_err(|_| Error::cancelled());
            let mut chunk = Chunk::default();
            read(&mut |row| {
                chunk.cells.extend_from_slice(row);
                chunk.width = row.len();
                chunk.bytes += bytes_of(row);
                if chunk.bytes >= CHUNK_BYTES { send(std::mem::take(&mut chunk)) } else { Ok(()) }
            })?;
            send(chunk)
        })?;
        written.and(read)?;
        self.finish()
    }
}
