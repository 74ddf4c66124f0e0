//! The known lines' hashes in memory, as the reading thread looks each line up.

use crate::error::Result;
use crate::read::{KnownLines, LineHash};

/// One table without any pointer, so that a look-up costs one miss of the processor's cache.
pub struct LineIndex {
    /// A line's hash in the upper 96 bits, and its entry's number in the lower 32. Zero is free.
    slots: Vec<u128>,
    /// By entry, the part that has its line, counted from 1.
    sightings: Vec<u16>,
    pub lines_found: u64,
}

impl LineIndex {
    pub const BYTES_PER_ENTRY: usize = 24;

    pub fn for_entries(count: usize) -> Self {
        Self { slots: vec![0; count + count / 3 + 1], sightings: vec![0; count], lines_found: 0 }
    }

    #[inline]
    fn first_slot(&self, hash: LineHash) -> usize {
        (((hash.bits() >> 64) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that has the hash, or is free for it.
    #[inline]
    fn slot_for(&self, hash: LineHash) -> usize {
        let mut at = self.first_slot(hash);
        while self.slots[at] != 0 && self.slots[at] >> 32 != hash.bits() >> 32 {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    /// Brings these hashes' slots, and the next few, into the processor's cache.
    pub fn fetch_ahead(&self, hashes: &[LineHash]) {
        let slots = hashes.iter().flat_map(|hash| [0, 3].map(|ahead| self.first_slot(*hash) + ahead));
        std::hint::black_box(slots.fold(0, |sum, at| sum ^ self.slots.get(at).unwrap_or(&0)));
    }

    /// At most once for each of the entries that it was made for.
    pub fn insert(&mut self, hash: LineHash, entry: usize) {
        if hash != LineHash::NONE {
            let at = self.slot_for(hash);
            self.slots[at] = hash.bits() | entry as u128;
        }
    }

    /// Says whether the line is known, and if so notes where it was seen.
    #[inline]
    pub fn sight(&mut self, hash: LineHash, part: usize) -> bool {
        let slot = self.slots[self.slot_for(hash)];
        let Some(part) = u16::try_from(part + 1).ok().filter(|_| slot != 0) else { return false };
        self.sightings[slot as u32 as usize] = part;
        self.lines_found += 1;
        true
    }

    pub fn part_that_has(&self, entry: usize) -> Option<usize> {
        usize::from(*self.sightings.get(entry)?).checked_sub(1)
    }
}

/// What the reader asks about each line of one stretch of an extract.
pub struct LinesOfStretch<'a> {
    /// Without one, the lines only get their hashes.
    pub index: Option<&'a mut LineIndex>,
    pub seed: u64,
    pub first_part: usize,
    /// Is told the progress at each line that is passed over.
    pub passed: &'a dyn Fn((u64, u64)) -> Result<()>,
}

impl KnownLines for LinesOfStretch<'_> {
    fn seed(&self) -> u64 {
        self.seed ^ self.first_part as u64
    }

    fn expect(&self, hashes: &[LineHash]) {
        self.index.iter().for_each(|index| index.fetch_ahead(hashes));
    }

    fn has(&mut self, hash: LineHash, part: usize, progress: (u64, u64)) -> Result<bool> {
        let is_known = self.index.as_mut().is_some_and(|index| index.sight(hash, self.first_part + part));
        if is_known { (self.passed)(progress).map(|()| true) } else { Ok(false) }
    }
}
