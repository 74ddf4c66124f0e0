//! Tables of running counts, kept up to date by their changes alone.

use std::hash::Hash;

use foldhash::HashMap;
use rust_decimal::Decimal;

use super::transaction::BATCH;
use crate::db::{Batch, Record, Store};
use crate::error::Result;
use crate::model::value::Text;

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

pub struct RunningTotals<T: Total>(HashMap<T::Key, Pending<T>>);

impl<T: Total> Default for RunningTotals<T> {
    fn default() -> Self {
        Self(HashMap::default())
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
        match self.0.entry(change.key()) {
            std::collections::hash_map::Entry::Occupied(mut known) => known.get_mut().add(change, count > 0),
            std::collections::hash_map::Entry::Vacant(new) => {
                new.insert(Pending { total: change, describes: count > 0 });
            }
        }
    }

    pub fn is_large(&self) -> bool {
        self.0.len() > 16 * BATCH
    }

    /// Writes the changes. `changed` gets the rows of each address that they touch, before and after.
    pub fn flush(&mut self, store: &mut Store, mut changed: impl FnMut(&[T], &[T])) -> Result<()> {
        let mut changes: Vec<_> = self.0.drain().collect();
        changes.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        let by_address = changes.chunk_by(|(_, a), (_, b)| a.total.address() == b.total.address());
        let addresses = Batch::singles(by_address.flat_map(<[_]>::first).map(|(_, pending)| pending.total.address()));
        let mut stored: HashMap<Text, Vec<T>> = HashMap::default();
        for row in store.find_records::<T>(&["address"], &addresses)? {
            stored.entry(row.address().clone()).or_insert_with(|| Vec::with_capacity(1)).push(row);
        }
        let (mut outdated, mut rows) = (Batch::default(), Batch::default());
        let (mut changes, mut totals, mut after) = (changes.into_iter().peekable(), Vec::new(), Vec::new());
        for address in (0..addresses.cells()).map(|at| addresses.cell(at)) {
            totals.extend(std::iter::from_fn(|| changes.next_if(|(_, pending)| pending.total.address() == address)));
            let mut before = stored.remove(address).unwrap_or_default();
            before.sort_by_key(T::key);
            let pending_keys = totals.len();
            for row in &before {
                let key = row.key();
                match totals[..pending_keys].binary_search_by(|(other, _)| other.cmp(&key)) {
                    Ok(at) => {
                        let (_, pending) = &mut totals[at];
                        pending.add(row.clone(), !pending.describes);
                    }
                    Err(_) => totals.push((key, Pending { total: row.clone(), describes: true })),
                }
            }
            totals.sort_by(|(a, _), (b, _)| a.cmp(b));
            after.clear();
            after.extend(totals.drain(..).map(|(_, pending)| pending.total).filter(|row| row.sums().0 > 0));
            if after == before {
                continue;
            }
            if !before.is_empty() {
                outdated.push(address);
            }
            for row in &after {
                row.write_to(&mut rows);
            }
            changed(&before, &after);
        }
        store.delete_records::<T>(&["address"], &outdated)?;
        store.insert(&T::table(store.dialect), &rows)
    }

    /// How many stored totals differ from these, which were counted from nothing.
    pub fn differences(mut self, store: &mut Store) -> Result<u64> {
        let mut wrong = 0;
        store.each_record("", &[], |row: T| {
            let counted = self.0.remove(&row.key()).map(|pending| pending.total.sums());
            wrong += u64::from(counted.unwrap_or_default() != row.sums());
            Ok(())
        })?;
        Ok(wrong + self.0.len() as u64)
    }

    pub fn clear_stored(store: &mut Store) -> Result<()> {
        store.delete_where::<T>("1 = 1", &[])
    }
}
