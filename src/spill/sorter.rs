//! Sorts any number of records in bounded memory: runs that outgrow the budget spill to one temporary file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use super::packing::{pack, text, unpack};
use crate::db::{FromRow, ToRow};
use crate::error::{Error, Result};
use crate::model::value::{Row, Text};

const SMALL: usize = 1 << 20;
/// How many records are fetched into the processor's cache together.
const FETCH_AHEAD: usize = 32;
const READ_AHEAD: usize = 1 << 16;
/// Where the runs are so many that the budget gives each less.
const LEAST_READ_AHEAD: usize = 1 << 12;
/// A record starts with the lengths of its key and its payload.
const HEAD: usize = 8;
const PREFIX_BYTES: usize = 16;
const FEW_ALIKE: usize = 16;
/// Bounds the recursion.
const MOST_DEPTH: usize = 8 * PREFIX_BYTES;

/// Most keys differ in their first 16 bytes, so that sorting seldom leaves this array.
#[derive(Clone, Copy)]
struct Slot {
    prefix: [u64; 2],
    start: usize,
}

pub struct Sorter {
    budget: usize,
    records: Vec<u8>,
    reserved: bool,
    slots: Vec<Slot>,
    spill: Option<BufWriter<File>>,
    /// Where each spilled run ends.
    run_ends: Vec<u64>,
    count: u64,
}

pub fn spill_failed(error: std::io::Error) -> Error {
    Error::environment(format!("cannot use the spill folder: {error}"))
        .at(std::env::temp_dir().display().to_string())
        .hint("make room there, or name another folder in TMPDIR; nothing was changed")
}

/// The key, the payload and the whole of the record that `bytes` start with.
fn split(bytes: &[u8]) -> (&[u8], &[u8], &[u8]) {
    let (key_end, end) = lengths(bytes);
    (&bytes[HEAD..key_end], &bytes[key_end..end], &bytes[..end])
}

fn lengths(head: &[u8]) -> (usize, usize) {
    let length = |at: usize| u32::from_le_bytes([head[at], head[at + 1], head[at + 2], head[at + 3]]) as usize;
    (HEAD + length(0), HEAD + length(0) + length(4))
}

/// Sorted records lie all over memory. Touched together, their cache misses overlap instead of adding up.
fn fetch_ahead(records: &[u8], slots: &[Slot], next: usize) {
    if next.is_multiple_of(FETCH_AHEAD) {
        let lines = slots.iter().skip(next).take(FETCH_AHEAD).flat_map(|slot| [0, 64, 128].map(|at| slot.start + at));
        std::hint::black_box(lines.fold(0, |sum, at| sum ^ records.get(at).unwrap_or(&0)));
    }
}

fn prefix(key: &[u8]) -> [u64; 2] {
    let mut bytes = [0; PREFIX_BYTES];
    let length = key.len().min(PREFIX_BYTES);
    bytes[..length].copy_from_slice(&key[..length]);
    let number = u128::from_be_bytes(bytes);
    [(number >> 64) as u64, number as u64]
}

/// The keys agree before `depth`, and each slot has its key's next bytes. Where many agree in those too, as addresses
/// do, they are sorted by the bytes after them, which fetches each record once instead of at every comparison.
fn sort(records: &[u8], slots: &mut [Slot], depth: usize) {
    slots.sort_unstable_by_key(|slot| (slot.prefix, slot.start));
    let (key, deeper) = (|slot: &Slot| split(&records[slot.start..]).0, depth + PREFIX_BYTES);
    for alike in slots.chunk_by_mut(|a, b| a.prefix == b.prefix).filter(|alike| alike.len() > 1) {
        if alike.len() < FEW_ALIKE || deeper > MOST_DEPTH || alike.iter().all(|slot| key(slot).len() <= deeper) {
            alike.sort_by(|a, b| key(a).cmp(key(b)));
            continue;
        }
        for slot in &mut *alike {
            slot.prefix = prefix(key(slot).get(deeper..).unwrap_or_default());
        }
        sort(records, alike, deeper);
    }
}

impl Sorter {
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            records: Vec::new(),
            reserved: false,
            slots: Vec::new(),
            spill: None,
            run_ends: Vec::new(),
            count: 0,
        }
    }

    /// Records with equal keys stay in the order in which they came.
    pub fn push(&mut self, key: &str, payload: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        let start = self.records.len();
        if start >= SMALL && !std::mem::replace(&mut self.reserved, true) {
            // Pages cost nothing until they are written to, but growing step by step copies all of them each time.
            let _ = self.records.try_reserve_exact(self.budget);
        }
        self.records.extend_from_slice(&(key.len() as u64).to_le_bytes());
        self.records.extend_from_slice(key.as_bytes());
        payload(&mut self.records);
        let payload_length = self.records.len() - start - HEAD - key.len();
        self.records[start + 4..start + HEAD].copy_from_slice(&(payload_length as u32).to_le_bytes());
        self.slots.push(Slot { prefix: prefix(key.as_bytes()), start });
        self.count += 1;
        if self.records.len() + self.slots.len() * size_of::<Slot>() > self.budget {
            self.spill_run().map_err(spill_failed)?;
        }
        Ok(())
    }

    pub fn push_row(&mut self, key: &str, row: &[Text]) -> Result<()> {
        self.push(key, |payload| pack(row, payload))
    }

    pub fn push_as(&mut self, key: &str, value: &impl ToRow) -> Result<()> {
        self.push_row(key, &value.to_row())
    }

    pub fn push_key(&mut self, key: &str) -> Result<()> {
        self.push(key, |_| {})
    }

    pub fn lower_budget(&mut self, by: usize) {
        self.budget = self.budget.saturating_sub(by);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    fn spill_run(&mut self) -> std::io::Result<()> {
        sort(&self.records, &mut self.slots, 0);
        let file = match &mut self.spill {
            Some(file) => file,
            none => none.insert(BufWriter::with_capacity(READ_AHEAD, tempfile::tempfile()?)),
        };
        for (next, slot) in self.slots.iter().enumerate() {
            fetch_ahead(&self.records, &self.slots, next);
            file.write_all(split(&self.records[slot.start..]).2)?;
        }
        self.slots.clear();
        self.run_ends.push(self.run_ends.last().unwrap_or(&0) + self.records.len() as u64);
        self.records.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Sorted> {
        if self.spill.is_none() {
            sort(&self.records, &mut self.slots, 0);
            return Ok(Sorted(Runs::One { records: self.records, slots: self.slots, next: 0 }));
        }
        self.spill_run().map_err(spill_failed)?;
        let file =
            self.spill.map(BufWriter::into_inner).transpose().map_err(|error| spill_failed(error.into_error()))?;
        let mut file = file.ok_or_else(|| spill_failed(std::io::ErrorKind::NotFound.into()))?;
        self.records = Vec::new();
        let read_ahead = (self.budget / self.run_ends.len()).clamp(LEAST_READ_AHEAD, READ_AHEAD);
        let mut heap = BinaryHeap::new();
        for (start, end) in [0].into_iter().chain(self.run_ends.iter().copied()).zip(self.run_ends.iter().copied()) {
            let mut run = Run { prefix: [0; 2], buffer: Vec::new(), at: 0, unread: start, end, read_ahead };
            if run.fill(&mut file).map_err(spill_failed)? {
                heap.push(Reverse(run));
            }
        }
        Ok(Sorted(Runs::Many { file, heap }))
    }
}

/// A spilled run, with its next record at `buffer[at..]`.
struct Run {
    prefix: [u64; 2],
    buffer: Vec<u8>,
    at: usize,
    unread: u64,
    end: u64,
    read_ahead: usize,
}

impl Run {
    /// Makes the record at `at` whole; false at the run's end.
    fn fill(&mut self, file: &mut File) -> std::io::Result<bool> {
        loop {
            let rest = &self.buffer[self.at..];
            if rest.len() >= HEAD && rest.len() >= lengths(rest).1 {
                self.prefix = prefix(split(rest).0);
                return Ok(true);
            }
            if self.unread == self.end {
                return Ok(false);
            }
            let wanted = self.read_ahead.max(if rest.len() >= HEAD { lengths(rest).1 - rest.len() } else { 0 });
            self.buffer.drain(..std::mem::take(&mut self.at));
            let (kept, more) = (self.buffer.len(), (self.end - self.unread).min(wanted as u64));
            self.buffer.reserve_exact(more as usize);
            self.buffer.resize(kept + more as usize, 0);
            file.seek(SeekFrom::Start(self.unread))?;
            file.read_exact(&mut self.buffer[kept..])?;
            self.unread += more;
        }
    }

    fn record(&self) -> (&[u8], &[u8], &[u8]) {
        split(&self.buffer[self.at..])
    }
}

impl Ord for Run {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.prefix
            .cmp(&other.prefix)
            .then_with(|| self.record().0.cmp(other.record().0))
            .then(self.end.cmp(&other.end))
    }
}

impl PartialOrd for Run {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Run {}

enum Runs {
    One { records: Vec<u8>, slots: Vec<Slot>, next: usize },
    Many { file: File, heap: BinaryHeap<Reverse<Run>> },
}

/// The records in the order of their keys.
pub struct Sorted(Runs);

impl Sorted {
    /// The next record's key and payload.
    pub fn peek(&self) -> Option<(&[u8], &[u8])> {
        let (key, payload, _) = match &self.0 {
            Runs::One { records, slots, next } => split(&records[slots.get(*next)?.start..]),
            Runs::Many { heap, .. } => heap.peek()?.0.record(),
        };
        Some((key, payload))
    }

    pub fn advance(&mut self) -> Result<()> {
        match &mut self.0 {
            Runs::One { records, slots, next } => {
                *next += 1;
                fetch_ahead(records, slots, *next);
            }
            Runs::Many { file, heap } => {
                let Some(mut first) = heap.peek_mut() else { return Ok(()) };
                first.0.at += first.0.record().2.len();
                if !first.0.fill(file).map_err(spill_failed)? {
                    std::collections::binary_heap::PeekMut::pop(first);
                }
            }
        }
        Ok(())
    }

    /// The next key, with its payload as a row.
    pub fn next_row(&mut self) -> Result<Option<(Text, Row)>> {
        let next = self.peek().map(|(key, payload)| (text(key), unpack(payload)));
        self.advance().map(|()| next)
    }

    pub fn next_as<T: FromRow>(&mut self) -> Result<Option<T>> {
        self.next_row()?.map(|(_, mut row)| T::from_row(&mut row)).transpose()
    }

    pub fn is_at(&self, key: &str) -> bool {
        self.peek().is_some_and(|(next, _)| next == key.as_bytes())
    }

    /// The first row of each of the next `most` keys; none at the end.
    pub fn next_distinct(&mut self, most: usize) -> Result<Option<Vec<Row>>> {
        let mut rows = Vec::new();
        while rows.len() < most
            && let Some((key, row)) = self.next_row()?
        {
            while self.is_at(&key) {
                self.advance()?;
            }
            rows.push(row);
        }
        Ok(Some(rows).filter(|rows| !rows.is_empty()))
    }

    pub fn next_distinct_as<T: FromRow>(&mut self, most: usize) -> Result<Option<Vec<T>>> {
        self.next_distinct(most)?.map(|mut rows| rows.iter_mut().map(|row| T::from_row(row)).collect()).transpose()
    }

    /// The next `most` keys; none at the end.
    pub fn next_keys(&mut self, most: usize) -> Result<Option<Vec<Text>>> {
        let mut keys = Vec::new();
        while keys.len() < most
            && let Some((key, _)) = self.peek()
        {
            keys.push(text(key));
            self.advance()?;
        }
        Ok(Some(keys).filter(|keys| !keys.is_empty()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_budget_gives_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut records: Vec<(Text, Row)> = (0..3000)
            .map(|line| {
                let key =
                    format!("{}{}", "k".repeat(random.usize(..20).pow(2)), ["", "\0", "1", "2"][random.usize(..4)]);
                (key.into(), vec![line.to_string().into(), "é".repeat(random.usize(..200)).into(), "".into()])
            })
            .collect();
        records[9].1.push("x".repeat(3 * READ_AHEAD).into());
        let mut expected = records.clone();
        expected.sort_by(|a, b| a.0.cmp(&b.0));
        for budget in [0, 5000, 300_000, usize::MAX] {
            let mut sorter = Sorter::new(budget);
            records.iter().for_each(|(key, row)| sorter.push_row(key, row).unwrap());
            let mut sorted = sorter.finish().unwrap();
            let found: Vec<_> = std::iter::from_fn(|| sorted.next_row().unwrap()).collect();
            assert!(found == expected, "budget {budget}");
        }
    }
}
