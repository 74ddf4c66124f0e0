//! Lets a caller pass over the lines that it has read before, without cutting or typing them.
//!
//! A line's hash covers all that decides its values but the file's conventions, such as its decimal mark. Those are
//! known only at the file's end, as [`PartRead::conventions`](super::PartRead). The lines that were passed over read as
//! they did before only if the conventions are the same as they were then.

use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use crate::error::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineHash(pub [u8; Self::BYTES]);

impl LineHash {
    pub const BYTES: usize = 12;
    /// For a line that must be read each time.
    pub const NONE: Self = Self([0; Self::BYTES]);

    pub(super) fn of(line: &str, seed: u64) -> Self {
        let bytes = xxh3_128_with_seed(line.as_bytes(), seed).to_le_bytes();
        Self(std::array::from_fn(|at| bytes[at]))
    }
}

pub(super) fn seeded(seed: u64, more: impl std::fmt::Debug) -> u64 {
    xxh3_64_with_seed(format!("{more:?}").as_bytes(), seed)
}

/// A line of delimited text that is about to be read.
#[derive(Clone, Copy)]
pub struct NextLine {
    pub hash: LineHash,
    /// These two are as in a [`Record`](super::Record).
    pub part: usize,
    pub progress: (u64, u64),
}

pub struct KnownLines<'a> {
    /// Stands for what the caller does with the values.
    pub seed: u64,
    /// True passes over the line.
    pub has: &'a mut dyn FnMut(NextLine) -> Result<bool>,
}
