//! Tables of running counts, kept up to date by their changes alone.

use std::hash::{Hash, Hasher};

use foldhash::HashMap;
use rust_decimal::Decimal;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::transaction::BATCH;
use crate::db::{Batch, Column, Record, Store};
use crate::error::Result;
use crate::model::value::Text;
use crate::spill::{Sorted, Sorter};

const LEAST_BYTES: usize = 2 << 20;

/// A row of such a table, or a change to one.
pub trait Total: Record + Clone + PartialEq {
    /// It starts with the address, which the table is indexed by.
    type Key: Hash + Ord;

    fn key(&self) -> Self::Key;
    fn address(&self) -> &Text;
    /// Its count and its amount.
    fn sums(&self) -> (i64, Decimal);
    fn set_sums(&mut self, count: i64, amount: Decimal);
}

struct Pending<T> {
    total: T,
    /// It has had an addition, whose other fields replace the stored ones.
    describes: bool,
}

/// The changes to one total since the last spill. It is small, since each row of a load looks one up.
struct Running {
    count: i64,
    amount: Decimal,
    describes: bool,
    /// In [`RunningTotals::described`].
    at: u32,
}

pub struct RunningTotals<T: Total> {
    /// By the hash of what tells them apart.
    recent: HashMap<u128, Running>,
    described: Vec<T>,
    /// Earlier changes, by address.
    spilled: Option<Sorter>,
    identity: Identity,
}

impl<T: Total> Default for RunningTotals<T> {
    fn default() -> Self {
        Self { recent: HashMap::default(), described: Vec::new(), spilled: None, identity: Identity::default() }
    }
}

/// Gathers a value's bytes, for a hash that is wide enough to stand for it.
#[derive(Default)]
struct Identity(Vec<u8>);

impl Hasher for Identity {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

impl Identity {
    fn of(&mut self, value: impl Hash) -> u128 {
        self.0.clear();
        value.hash(self);
        xxh3_128(&self.0)
    }
}

/// Changes in the order of their addresses, and at each the oldest first.
enum Changes<T> {
    InMemory(std::vec::IntoIter<Pending<T>>),
    Spilled(Sorted),
}

impl<T: Total> Changes<T> {
    fn next(&mut self) -> Result<Option<Pending<T>>> {
        match self {
            Changes::InMemory(changes) => Ok(changes.next()),
            Changes::Spilled(sorted) => Ok(sorted.next_as()?.map(|(total, describes)| Pending { total, describes })),
        }
    }

    fn is_at(&self, address: &Text) -> bool {
        match self {
            Changes::InMemory(changes) => changes.as_slice().first().is_some_and(|it| it.total.address() == address),
            Changes::Spilled(sorted) => sorted.is_at(address),
        }
    }

    fn next_addresses(&mut self) -> Result<Vec<OfAddress<T>>> {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some(first) = self.next()?
        {
            let (address, mut changes) = (first.total.address().clone(), vec![first]);
            while self.is_at(&address) {
                changes.extend(self.next()?);
            }
            batch.push((address, changes));
        }
        Ok(batch)
    }
}

impl<T: Total> Pending<T> {
    fn add(&mut self, other: T, takes_its_fields: bool) {
        let (count, amount) = self.total.sums();
        let (more, more_amount) = other.sums();
        if takes_its_fields {
            self.total = other;
            self.describes = true;
        }
        self.total.set_sums(count + more, amount.saturating_add(more_amount));
    }
}

impl<T: Total> RunningTotals<T> {
    /// A negative count takes rows out. Of the other fields, those of the last addition stand.
    pub fn add(&mut self, change: T) {
        let sums = change.sums();
        let at = self.sum_up(change.key(), sums, || change.clone());
        if sums.0 > 0 {
            self.described[at] = change;
        }
    }

    /// For a total whose other fields follow from its `identity`, so that only its first change must describe it.
    pub fn add_to(&mut self, identity: impl Hash, sums: (i64, Decimal), describe: impl FnOnce() -> T) {
        self.sum_up(identity, sums, describe);
    }

    /// Returns the total's place in `described`.
    fn sum_up(&mut self, identity: impl Hash, (count, amount): (i64, Decimal), describe: impl FnOnce() -> T) -> usize {
        let running = self.recent.entry(self.identity.of(identity)).or_insert_with(|| {
            self.described.push(describe());
            Running { count: 0, amount: Decimal::ZERO, describes: false, at: self.described.len() as u32 - 1 }
        });
        running.count += count;
        running.amount = running.amount.saturating_add(amount);
        running.describes |= count > 0;
        running.at as usize
    }

    fn take_recent(&mut self) -> Vec<Pending<T>> {
        let described = std::mem::take(&mut self.described).into_iter();
        let mut changes: Vec<_> = described.map(|total| Pending { total, describes: false }).collect();
        for Running { count, amount, describes, at } in std::mem::take(&mut self.recent).into_values() {
            let change = &mut changes[at as usize];
            change.total.set_sums(count, amount);
            change.describes = describes;
        }
        changes
    }

    pub fn is_empty(&self) -> bool {
        self.recent.is_empty() && self.spilled.is_none()
    }

    /// Keeps the changes within about so many bytes, without writing them.
    pub fn spill_beyond(&mut self, bytes: usize) -> Result<()> {
        // Both have up to twice the slots that they fill, and addresses lie on the heap.
        let used = self.recent.len() * 2 * size_of::<(u128, Running, T)>();
        if used > bytes.max(LEAST_BYTES) { self.spill(bytes / 2) } else { Ok(()) }
    }

    fn spill(&mut self, bytes: usize) -> Result<()> {
        let changes = self.take_recent();
        let sorter = self.spilled.get_or_insert_with(|| Sorter::new(bytes.max(LEAST_BYTES)));
        for Pending { total, describes } in changes {
            let mut row = total.to_row();
            row.push(describes.to_cell());
            sorter.push_row(total.address(), &row)?;
        }
        Ok(())
    }

    fn take_all(&mut self) -> Result<Changes<T>> {
        if self.spilled.is_some() {
            self.spill(0)?;
        }
        if let Some(sorter) = self.spilled.take() {
            return sorter.finish().map(Changes::Spilled);
        }
        let mut changes = self.take_recent();
        changes.sort_by_cached_key(|change| change.total.address().clone());
        Ok(Changes::InMemory(changes.into_iter()))
    }

    /// Takes all changes. `each` gets them address by address in order, with the stored rows in the order of their keys.
    /// It notes what is to be written.
    fn each_address(
        &mut self,
        store: &mut Store,
        mut each: impl FnMut(&[T], Vec<Pending<T>>, &mut Writes),
    ) -> Result<()> {
        let mut all = self.take_all()?;
        loop {
            let batch = all.next_addresses()?;
            if batch.is_empty() {
                return Ok(());
            }
            let mut stored =
                store.find_records::<T>(&["address"], &Batch::singles(batch.iter().map(|(address, _)| address)))?;
            stored.sort_by_cached_key(T::key);
            let (mut stored, mut writes) = (stored.as_slice(), Writes::default());
            for (address, changes) in batch {
                let (own, later) = stored.split_at(stored.iter().take_while(|row| *row.address() == address).count());
                stored = later;
                each(own, changes, &mut writes);
            }
            store.delete_records::<T>(&["address"], &writes.outdated)?;
            store.insert(&T::table(store.dialect), &writes.rows)?;
        }
    }

    /// Writes the changes. `changed` gets the rows of each address that they touch, before and after.
    pub fn flush(&mut self, store: &mut Store, mut changed: impl FnMut(&[T], &[T])) -> Result<()> {
        self.each_address(store, |before, mut changes, writes| {
            changes.splice(..0, before.iter().map(|row| Pending { total: row.clone(), describes: true }));
            let after: Vec<T> = summed(changes).filter(|row| row.sums().0 > 0).collect();
            if after == before {
                return;
            }
            if let Some(first) = before.first() {
                writes.outdated.push(first.address());
            }
            for row in &after {
                row.write_to(&mut writes.rows);
            }
            changed(before, &after);
        })
    }

    /// How many stored totals differ from these, which were counted from nothing.
    pub fn differences(mut self, store: &mut Store) -> Result<u64> {
        let (mut wrong, mut uncounted) = (0, store.count_where::<T>("1 = 1", &[])?);
        self.each_address(store, |stored, changes, _| {
            for counted in summed(changes) {
                let found = stored.binary_search_by_key(&counted.key(), T::key).ok();
                uncounted = uncounted.saturating_sub(u64::from(found.is_some()));
                wrong += u64::from(found.is_none_or(|at| stored[at].sums() != counted.sums()));
            }
        })?;
        Ok(wrong + uncounted)
    }

    pub fn clear_stored(store: &mut Store) -> Result<()> {
        store.delete_where::<T>("1 = 1", &[])
    }
}

#[derive(Default)]
struct Writes {
    /// Addresses.
    outdated: Batch,
    rows: Batch,
}

/// An address with its changes, oldest first.
type OfAddress<T> = (Text, Vec<Pending<T>>);

/// One total for each key, in their order.
fn summed<T: Total>(mut changes: Vec<Pending<T>>) -> impl Iterator<Item = T> {
    changes.sort_by_cached_key(|change| change.total.key());
    let mut changes = changes.into_iter().peekable();
    std::iter::from_fn(move || {
        let mut sum = changes.next()?;
        while let Some(later) = changes.next_if(|later| later.total.key() == sum.total.key()) {
            sum.add(later.total, later.describes);
        }
        Some(sum.total)
    })
}
