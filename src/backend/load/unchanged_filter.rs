//! Takes unchanged rows out of a full extract as they come, so that only the others are sorted and merged.
//!
//! It holds as many stored hashes as the memory budget allows. The merge compares the rest.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::next_list::NextList;
use super::packet::{PackedLine, Packet};
use crate::backend::tables::transaction::Tx;
use crate::db::Batch;
use crate::error::Result;
use crate::model::definition::{Feed, Mode};
use crate::model::diff::{LineKind, Place};
use crate::read::LineHash;
use crate::spill::{Sorted, Sorter};

/// What a stored row takes, beside its key's text.
const BYTES_PER_ROW: usize = 68;
/// So that positions fit 32 bits.
const MOST_BYTES: usize = u32::MAX as usize;

#[derive(Clone, Copy)]
enum Sighting {
    Absent,
    /// On this one line, with the stored hash.
    Unchanged {
        part: u32,
        line: u64,
        line_hash: [u8; LineHash::BYTES],
    },
    /// Its lines are left to the merge.
    Passed,
}

pub struct UnchangedFilter {
    keys: Batch,
    /// Each key's hash, and what the extract has shown of it.
    stored: Vec<(u128, Sighting)>,
    /// Positions in both, by key.
    index: HashTable<u32>,
    hasher: RandomState,
    /// Bytes that further stored rows may take. They are taken from the budget of `lines`.
    room: usize,
    deletable: Sorter,
    lines: Sorter,
}

/// What is left to merge.
pub struct Sifted {
    pub lines: Sorted,
    pub line_count: u64,
    /// Keys with their hashes.
    pub deletable: Sorted,
    /// The rows that were taken out of both.
    pub unchanged: u64,
    /// The stored rows that the extract speaks for.
    pub live: u64,
    /// It has the rows that were taken out, and the merge adds the others.
    pub next_list: Option<NextList>,
}

impl Sifted {
    pub fn new(lines: Sorter, deletable: Sorter, unchanged: u64, next_list: Option<NextList>) -> Result<Self> {
        let (line_count, live) = (lines.count(), deletable.count() + unchanged);
        Ok(Self { lines: lines.finish()?, line_count, deletable: deletable.finish()?, unchanged, live, next_list })
    }
}

impl UnchangedFilter {
    pub fn new(tx: &Tx<'_>, feed: &Feed) -> Self {
        // `latest_by` chooses among a key's lines by their values, so none of them can be spared.
        let sifts = feed.mode == Mode::Full && feed.latest_by.is_none();
        let room = if sifts { (tx.memory(8) * 3).min(MOST_BYTES) } else { 0 };
        let mut stored = Vec::new();
        // Pages cost nothing until they are written to, but growing step by step copies all of them each time.
        let _ = stored.try_reserve_exact(room / BYTES_PER_ROW);
        let (keys, index, hasher) = Default::default();
        Self { keys, stored, index, hasher, room, deletable: tx.sorter(16), lines: tx.sorter(2) }
    }

    /// A live row of the ODS. All come before the first packet.
    pub fn expect(&mut self, key: &str, hash: u128) -> Result<()> {
        let bytes = BYTES_PER_ROW + key.len();
        if bytes > self.room {
            return push_hash(&mut self.deletable, key, hash);
        }
        self.room -= bytes;
        self.lines.lower_budget(bytes);
        self.keys.push(key);
        self.stored.push((hash, Sighting::Absent));
        Ok(())
    }

    pub fn sift(&mut self, packet: &Packet) -> Result<()> {
        if self.index.len() < self.stored.len() {
            self.build_index();
        }
        // Looked for in passes of their own, the rows' cache misses overlap instead of adding up.
        let key_hashes: Vec<u64> = packet.lines().map(|(key, _)| self.hasher.hash_one(key)).collect();
        let likely: Vec<u32> = key_hashes.iter().filter_map(|&hash| self.index.find(hash, |_| true).copied()).collect();
        std::hint::black_box(likely.iter().fold(0, |sum, &at| sum ^ self.stored[at as usize].0));
        packet.lines().zip(key_hashes).try_for_each(|((key, line), key_hash)| self.sift_line(key, key_hash, line))
    }

    fn build_index(&mut self) {
        let key_hash = |at: &u32| self.hasher.hash_one(self.keys.cell(*at as usize));
        self.index.reserve(self.stored.len(), key_hash);
        for at in 0..self.stored.len() as u32 {
            self.index.insert_unique(key_hash(&at), at, key_hash);
        }
    }

    fn sift_line(&mut self, key: &str, key_hash: u64, line: PackedLine<'_>) -> Result<()> {
        // A row's hash covers its key, so an unchanged row is found without fetching the stored key.
        let new_hash = line.hash();
        let is_it = |&at: &u32| self.stored[at as usize].0 == new_hash || self.keys.cell(at as usize) == key;
        if let Some(&at) = self.index.find(key_hash, is_it) {
            let (hash, sighting) = &mut self.stored[at as usize];
            match std::mem::replace(sighting, Sighting::Passed) {
                Sighting::Absent if line.kind() == LineKind::Row && new_hash == *hash => {
                    let (Place { part, line }, line_hash) = (line.place(), line.line_hash().to_bytes());
                    *sighting = Sighting::Unchanged { part, line, line_hash };
                    return Ok(());
                }
                // The merge must see the earlier line too. It needs no values: if it wins, the row is unchanged.
                Sighting::Unchanged { part, line, line_hash } => self.lines.push(key, |out| {
                    PackedLine::write(
                        LineKind::Row,
                        Place { part, line },
                        (*hash, LineHash::from_bytes(line_hash)),
                        &[],
                        out,
                    )
                })?,
                Sighting::Absent | Sighting::Passed => {}
            }
        }
        self.lines.push(key, |out| out.extend_from_slice(line.0))
    }

    pub fn finish(mut self, mut next_list: Option<NextList>) -> Result<Sifted> {
        let mut unchanged = 0;
        for (at, (hash, sighting)) in self.stored.into_iter().enumerate() {
            match sighting {
                Sighting::Unchanged { line_hash, .. } => {
                    unchanged += 1;
                    next_list
                        .iter_mut()
                        .try_for_each(|list| list.add(self.keys.cell(at), hash, LineHash::from_bytes(line_hash)))?;
                }
                Sighting::Absent | Sighting::Passed => push_hash(&mut self.deletable, self.keys.cell(at), hash)?,
            }
        }
        Sifted::new(self.lines, self.deletable, unchanged, next_list)
    }
}

pub fn push_hash(sorter: &mut Sorter, key: &str, hash: u128) -> Result<()> {
    sorter.push(key, |out| out.extend_from_slice(&hash.to_le_bytes()))
}
