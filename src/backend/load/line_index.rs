//! The known lines' hashes in memory, as the reading thread looks each line up.

use crate::read::LineHash;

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

    /// The slot that has the hash or is free for it, and the hash as slots hold it.
    #[inline]
    fn slot_for(&self, LineHash(bytes): LineHash) -> (usize, u128) {
        let mut wide = [0; 16];
        wide[16 - bytes.len()..].copy_from_slice(&bytes);
        let hash = u128::from_le_bytes(wide);
        let mut at = (((hash >> 64) * self.slots.len() as u128) >> 64) as usize;
        while self.slots[at] != 0 && self.slots[at] >> 32 != hash >> 32 {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        (at, hash)
    }

    /// At most once for each of the entries that it was made for.
    pub fn insert(&mut self, hash: LineHash, entry: usize) {
        if hash != LineHash::NONE {
            let (at, hash) = self.slot_for(hash);
            self.slots[at] = hash | entry as u128;
        }
    }

    /// Says whether the line is known, and if so notes where it was seen.
    #[inline]
    pub fn sight(&mut self, hash: LineHash, part: usize) -> bool {
        let slot = self.slots[self.slot_for(hash).0];
        let Some(part) = u16::try_from(part + 1).ok().filter(|_| slot != 0) else { return false };
        self.sightings[slot as u32 as usize] = part;
        self.lines_found += 1;
        true
    }

    pub fn part_that_has(&self, entry: usize) -> Option<usize> {
        usize::from(*self.sightings.get(entry)?).checked_sub(1)
    }
}
