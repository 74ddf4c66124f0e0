//! Sifts a full extract by its feed's list of known lines. A line that is the same as when it brought a live row is
//! not parsed, and the stored hashes are not read.
//!
//! It only ever spares work. Where a line that was passed over could matter after all, it gives up, and the extract is
//! read again in full.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::RandomState;

use super::extract::Extract;
use super::line_index::LineIndex;
use super::next_list::NextList;
use super::packet::Packet;
use super::unchanged_filter::{Sifted, push_hash};
use crate::backend::tables::known_lines::{self, Head, Piece};
use crate::backend::tables::ods_window::Window;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Mode};
use crate::model::diff::LineKind;
use crate::spill::{Queue, Sorter, text};

/// With more new lines than these and a quarter of the stored rows, comparing row hashes sorts less.
const FEW_LINES: usize = 20_000;

/// Whether the feed's extracts speak for all of its live rows, and each line alone says what its row is.
pub fn suits(feed: &Feed, window: &Window<'_>) -> bool {
    feed.mode == Mode::Full && feed.latest_by.is_none() && !feed.key.is_empty() && window.is_open()
}

pub struct KnownFilter {
    head: Head,
    /// By entry.
    is_gone: Vec<bool>,
    rows: Queue,
    /// The hashes of the parsed lines' keys.
    parsed_keys: HashSet<u64>,
    hasher: RandomState,
    lines: Sorter,
    deletable: Sorter,
    next: NextList,
}

impl KnownFilter {
    /// None where there is no list, or it is too large for the memory, or a third of it is gone.
    pub fn open(tx: &mut Tx<'_>, feed: &Feed) -> Result<Option<(Self, LineIndex)>> {
        let most_entries = (tx.memory(2) / LineIndex::BYTES_PER_ENTRY).min(u32::MAX as usize / 2);
        let is_of_use = |head: &Head| head.entries <= most_entries && head.gone <= head.entries / 3;
        let Some(head) = known_lines::head(tx.store, &feed.name)?.filter(is_of_use) else { return Ok(None) };
        let mut is_gone = vec![false; head.entries];
        known_lines::each(tx.store, &feed.name, Piece::Gone, |piece| {
            known_lines::unpack_gone(piece)
                .filter(|entry| *entry < head.entries)
                .for_each(|entry| is_gone[entry] = true);
            Ok(())
        })?;
        let (mut index, mut entry) = (LineIndex::for_entries(head.entries), 0);
        known_lines::each(tx.store, &feed.name, Piece::Lines, |piece| {
            for lines in Vec::from_iter(known_lines::unpack_lines(piece)).chunks(64) {
                index.fetch_ahead(lines);
                for &line in lines {
                    if is_gone.get(entry) == Some(&false) {
                        index.insert(line, entry);
                    }
                    entry += 1;
                }
            }
            Ok(())
        })?;
        if entry != head.entries || is_gone.iter().filter(|gone| **gone).count() != head.gone {
            return Ok(None);
        }
        let (next, (parsed_keys, hasher)) = (NextList::new(tx, Some(head.clone())), Default::default());
        let (rows, lines, deletable) = (tx.queue(8), tx.sorter(8), tx.sorter(16));
        Ok(Some((Self { head, is_gone, rows, parsed_keys, hasher, lines, deletable, next }, index)))
    }

    /// In the transaction of [`Self::open`], while the extract is being read.
    pub fn fetch_rows(&mut self, tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
        known_lines::each(tx.store, &feed.name, Piece::Rows, |piece| self.rows.push_bytes(piece))
    }

    pub fn has_given_up(&self) -> bool {
        self.lines.count() as usize > FEW_LINES + (self.head.entries - self.head.gone) / 4
    }

    /// Fails once it has given up, to stop the reading.
    pub fn sift(&mut self, packet: &Packet) -> Result<()> {
        for (key, line) in packet.lines() {
            self.parsed_keys.insert(self.hasher.hash_one(key.as_bytes()));
            self.lines.push(key, |out| out.extend_from_slice(line.0))?;
        }
        if self.has_given_up() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Counts the lines that were passed over into the extract. None if it must be read in full.
    pub fn finish(mut self, extract: &mut Extract) -> Result<Option<Sifted>> {
        let Some(index) = extract.known.take().filter(|_| extract.conventions() == self.head.conventions) else {
            return Ok(None);
        };
        let (mut entry, mut unchanged, mut has_repeated_key) = (0, 0, false);
        self.rows.finish()?.each_bytes(|piece| {
            for (key, hash) in known_lines::unpack_rows(piece) {
                if let Some(part) = index.part_that_has(entry) {
                    has_repeated_key |= self.parsed_keys.contains(&self.hasher.hash_one(key));
                    extract.parts[part].rows += 1;
                    extract.parts[part].take_in(LineKind::Row, hash);
                    unchanged += 1;
                } else if self.is_gone.get(entry) == Some(&false) {
                    push_hash(&mut self.deletable, &text(key), hash)?;
                    self.next.remove(entry)?;
                }
                entry += 1;
            }
            Ok(())
        })?;
        if has_repeated_key || unchanged != index.lines_found || entry != self.head.entries {
            return Ok(None);
        }
        extract.read += unchanged;
        Sifted::new(self.lines, self.deletable, unchanged, Some(self.next)).map(Some)
    }
}
