//! Tables of running counts, kept up to date by their changes alone.

use std::hash::Hash;

use foldhash::HashMap;
use rust_decimal::Decimal;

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

pub struct RunningTotals<T: Total> {
    recent: HashMap<T::Key, Pending<T>>,
    /// Earlier changes, by address.
    spilled: Option<Sorter>,
}

impl<T: Total> Default for RunningTotals<T> {
    fn default() -> Self {
        Self { recent: HashMap::default(), spilled: None }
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
        let (count, _) = change.sums();
        match self.recent.entry(change.key()) {
            std::collections::hash_map::Entry::Occupied(mut known) => known.get_mut().add(change, count > 0),
            std::collections::hash_map::Entry::Vacant(new) => {
                new.insert(Pending { total: change, describes: count > 0 });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.recent.is_empty() && self.spilled.is_none()
    }

    /// Keeps the changes within about so many bytes, without writing them.
    pub fn spill_beyond(&mut self, bytes: usize) -> Result<()> {
        // A map has up to twice the slots that it fills, and addresses lie on the heap.
        let used = self.recent.len() * 2 * size_of::<(T::Key, Pending<T>)>();
        if used > bytes.max(LEAST_BYTES) { self.spill(bytes / 2) } else { Ok(()) }
    }

    fn spill(&mut self, bytes: usize) -> Result<()> {
        let sorter = self.spilled.get_or_insert_with(|| Sorter::new(bytes.max(LEAST_BYTES)));
        for (_, Pending { total, describes }) in self.recent.drain() {
            let mut row = total.to_row();
            row.push(describes.to_cell());
            sorter.push_row(total.address(), &row)?;
        }
        Ok(())
    }

    /// Takes all changes. `each` gets them address by address in order, with the stored rows in the order of their keys.
    /// It notes what is to be written.
    fn each_address(
        &mut self,
        store: &mut Store,
        mut each: impl FnMut(&[T], Vec<Pending<T>>, &mut Writes),
    ) -> Result<()> {
        // Packed, the changes take less than they do in the map.
        self.spill(self.recent.len() * size_of::<(T::Key, Pending<T>)>())?;
        self.recent = HashMap::default();
        let Some(mut sorted) = self.spilled.take().map(Sorter::finish).transpose()? else { return Ok(()) };
        loop {
            let batch = next_addresses::<T>(&mut sorted)?;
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

fn next_addresses<T: Total>(sorted: &mut Sorted) -> Result<Vec<OfAddress<T>>> {
    let mut batch: Vec<OfAddress<T>> = Vec::new();
    while batch.len() < BATCH
        && let Some((total, describes)) = sorted.next_as::<(T, bool)>()?
    {
        let (address, mut changes) = (total.address().clone(), vec![Pending { total, describes }]);
        while sorted.is_at(&address) {
            changes.extend(sorted.next_as()?.map(|(total, describes)| Pending { total, describes }));
        }
        batch.push((address, changes));
    }
    Ok(batch)
}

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
