//! What a run adds to its feed's list of known lines, or the whole list where there was none to go on from.

use crate::backend::tables::known_lines::{self, Head, Piece};
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::model::types::FeedName;
use crate::read::LineHash;
use crate::spill::Queue;

const PIECE_BYTES: usize = 256 << 10;

/// The pieces of one kind.
struct Pieces {
    kind: Piece,
    full: Queue,
    last: Vec<u8>,
}

impl Pieces {
    fn new(tx: &Tx<'_>, kind: Piece) -> Self {
        Self { kind, full: tx.queue(32), last: Vec::new() }
    }

    #[inline]
    fn push(&mut self, pack: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        pack(&mut self.last);
        if self.last.len() >= PIECE_BYTES {
            self.full.push_bytes(&self.last)?;
            self.last.clear();
        }
        Ok(())
    }

    fn store(self, tx: &mut Tx<'_>, feed: &FeedName, head: &mut Head) -> Result<()> {
        let mut append = |bytes: &[u8]| {
            head.pieces += 1;
            known_lines::append(tx.store, feed, self.kind, head.pieces, bytes.to_vec())
        };
        self.full.finish()?.each_bytes(&mut append)?;
        if self.last.is_empty() { Ok(()) } else { append(&self.last) }
    }
}

pub struct NextList {
    /// The stored list that it adds to.
    follows: Option<Head>,
    head: Head,
    lines: Pieces,
    rows: Pieces,
    gone: Pieces,
}

impl NextList {
    pub fn new(tx: &Tx<'_>, follows: Option<Head>) -> Self {
        let [lines, rows, gone] = [Piece::Lines, Piece::Rows, Piece::Gone].map(|kind| Pieces::new(tx, kind));
        Self { head: follows.clone().unwrap_or_default(), follows, lines, rows, gone }
    }

    /// A row that is live after the run.
    #[inline]
    pub fn add(&mut self, key: &str, row_hash: u128, line: LineHash) -> Result<()> {
        self.head.entries += 1;
        self.lines.push(|out| out.extend_from_slice(&line.to_bytes()))?;
        self.rows.push(|out| known_lines::pack_row(key, row_hash, out))
    }

    pub fn remove(&mut self, entry: usize) -> Result<()> {
        self.head.gone += 1;
        self.gone.push(|out| out.extend_from_slice(&(entry as u32).to_le_bytes()))
    }

    /// After the run's last write to the ODS.
    pub fn store(self, tx: &mut Tx<'_>, feed: &FeedName, run: i64, conventions: Vec<Option<String>>) -> Result<()> {
        let mut head = Head { run, conventions, ..self.head };
        if self.follows.is_none() {
            known_lines::forget(tx.store, feed)?;
        } else if known_lines::head(tx.store, feed)? != self.follows {
            // A change has deleted it while the extract was read.
            return Ok(());
        }
        for pieces in [self.lines, self.rows, self.gone] {
            pieces.store(tx, feed, &mut head)?;
        }
        tx.outdated_lines.remove(feed);
        known_lines::set_head(tx.store, feed, &head)
    }
}
