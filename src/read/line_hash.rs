//! Lets a caller pass over the lines that it has read before, without cutting or typing them.
//!
//! A line's hash covers all that decides its values but the file's conventions, such as its decimal mark. Those are
//! known only at the file's end, as [`PartRead::conventions`](super::PartRead). The lines that were passed over read as
//! they did before only if the conventions are the same as they were then.

use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use crate::error::Result;

/// 96 bits, above 32 that are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineHash(u128);

impl LineHash {
    pub const BYTES: usize = 12;
    /// For a line that must be read each time.
    pub const NONE: Self = Self(0);

    pub(super) fn of(line: &str, seed: u64) -> Self {
        Self(xxh3_128_with_seed(line.as_bytes(), seed) >> 32 << 32)
    }

    #[inline]
    pub fn bits(self) -> u128 {
        self.0
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let [_, _, _, _, bytes @ ..] = self.0.to_le_bytes();
        bytes
    }

    #[inline]
    pub fn from_bytes([a, b, c, d, high @ ..]: [u8; Self::BYTES]) -> Self {
        Self(u128::from(u64::from_le_bytes(high)) << 64 | u128::from(u32::from_le_bytes([a, b, c, d])) << 32)
    }
}

/// What a caller knows of the lines of delimited text.
pub trait KnownLines {
    /// Stands for what the caller does with the values.
    fn seed(&self) -> u64;

    /// These will be asked about next. Fetched together, their misses of the processor's cache overlap.
    fn expect(&self, hashes: &[LineHash]);

    /// True passes over the line. `part` and `progress` are as in a [`Record`](super::Record).
    fn has(&mut self, hash: LineHash, part: usize, progress: (u64, u64)) -> Result<bool>;
}

/// The known lines, as one file of an input asks for them.
pub struct KnownInPart<'a> {
    pub known: &'a mut dyn KnownLines,
    pub seed: u64,
    pub part: usize,
    /// The bytes of the files before it, and of all.
    pub progress: (u64, u64),
}

impl KnownInPart<'_> {
    /// Makes the hashes depend on one more thing.
    #[must_use]
    pub fn seeded(self, more: impl std::fmt::Debug) -> Self {
        Self { seed: xxh3_64_with_seed(format!("{more:?}").as_bytes(), self.seed), ..self }
    }

    #[inline]
    pub fn has(&mut self, hash: LineHash, bytes_read: u64) -> Result<bool> {
        let (before, total) = self.progress;
        self.known.has(hash, self.part, ((before + bytes_read).min(total), total))
    }
}
