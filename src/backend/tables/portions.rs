//! Cuts a batch of keys into portions whose rows fit in memory.
//!
//! Nobody knows how wide a key's rows are, or how many versions it has, before they are read. So a read counts them
//! against a [`Room`] and keeps none past it. It is then repeated for fewer keys, and later portions start at that size.

use super::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::definition::{Feed, Route};
use crate::model::value::{Text, bytes_of};

/// Smaller batches spend their time on round trips, and larger ones gain nothing.
const BATCH_BYTES: std::ops::RangeInclusive<usize> = 8 << 20..=64 << 20;
/// A row is in memory as it is stored, as it is placed, and twice on its way to the database.
const COPIES: usize = 4;

/// How many bytes of rows one read may keep.
pub struct Room {
    most: usize,
    used: usize,
}

impl Room {
    pub fn unlimited() -> Self {
        Self { most: usize::MAX, used: 0 }
    }

    /// Counts a row, and says whether it may be kept.
    pub fn admits(&mut self, row: &[Text]) -> bool {
        self.used += bytes_of(row);
        !self.is_overrun()
    }

    /// What was read is then incomplete, and must not be used.
    pub fn is_overrun(&self) -> bool {
        self.used > self.most
    }
}

pub struct Portions {
    /// Of source rows, in one portion.
    pub bytes: usize,
    keys: usize,
}

impl Portions {
    /// For rows that are only read, or go to one table.
    pub fn for_reading(tx: &Tx<'_>) -> Self {
        Self { bytes: tx.memory(4).clamp(*BATCH_BYTES.start(), *BATCH_BYTES.end()) / COPIES, keys: BATCH }
    }

    /// For rows that are placed, and so copied to each of their countries.
    pub fn for_placing(tx: &Tx<'_>, feed: &Feed) -> Self {
        let countries =
            if matches!(feed.route, Route::All | Route::Language(_)) { tx.layout.countries.len() } else { 1 };
        Self { bytes: Self::for_reading(tx).bytes / countries.max(1), keys: BATCH }
    }

    /// Has `read` read for as many of the first `keys` as fit, and for one in any case. Returns how many those are.
    pub fn read<K, R>(&mut self, keys: &[K], mut read: impl FnMut(&[K], &mut Room) -> Result<R>) -> Result<(usize, R)> {
        loop {
            let count = self.keys.min(keys.len());
            let mut room = if count > 1 { Room { most: self.bytes, used: 0 } } else { Room::unlimited() };
            let found = read(&keys[..count], &mut room)?;
            // A quarter is left free, so that rows which are a little larger need no second read.
            let fitting = self.bytes / 4 * 3 / room.used.div_ceil(count.max(1)).max(1);
            if !room.is_overrun() {
                self.keys = fitting.clamp(1, BATCH);
                return Ok((count, found));
            }
            // The read may have stopped before it has seen all versions.
            self.keys = fitting.clamp(1, count / 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_comes_once_and_only_a_lone_key_overruns() {
        let widths = [vec![1; 3000], vec![900; 50], vec![50_000], vec![1; 3000]].concat();
        let rows: Vec<[Text; 1]> = widths.iter().map(|width| ["x".repeat(*width).into()]).collect();
        let mut portions = Portions { bytes: 10_000, keys: BATCH };
        let (mut seen, mut count) = (Vec::new(), 0);
        while seen.len() < rows.len() {
            let keep = |rows: &[[Text; 1]], room: &mut Room| {
                Ok(rows.iter().filter(|row| room.admits(*row)).cloned().collect::<Vec<_>>())
            };
            let (taken, kept) = portions.read(&rows[seen.len()..], keep).unwrap();
            assert_eq!(taken, kept.len());
            assert!(taken == 1 || kept.iter().map(|row| bytes_of(row)).sum::<usize>() <= 10_000);
            seen.extend(kept);
            count += 1;
        }
        assert!(seen == rows);
        assert!(count < 100, "portions must grow again, but there were {count}");
    }
}
