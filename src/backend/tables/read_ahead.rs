//! A pass over many of a feed's rows reads the next portion on a second connection, while it works on this one.
//!
//! That connection sees only what is committed. It gives the same rows as long as nobody has changed them: other writers
//! are kept out by the feed's lock, or have not committed; and the pass itself comes to each key only once.

use super::transaction::{BATCH, Tx};
use super::{locks, meta};
use crate::db::{Locks, Store};
use crate::error::Result;
use crate::model::definition::Feed;

/// Fewer rows are done before the connection pays.
const LEAST_ROWS: u64 = 2 * BATCH as u64;

#[derive(Clone, Copy)]
pub struct ReadAhead {
    is_possible: bool,
    has_the_lock: bool,
}

impl ReadAhead {
    /// Before the pass writes anything. `rows` is about how many it will read.
    pub fn begin(tx: &mut Tx<'_>, feed: &Feed, rows: u64) -> Self {
        // Which rows wait for a release is read with them, and changes without touching them.
        let is_possible = !(tx.touched.has_rows_of(feed) || feed.manual_release || tx.store.is_rehearsing());
        if is_possible && rows >= LEAST_ROWS {
            tx.second_reader.connect(tx.store);
        }
        Self { is_possible, has_the_lock: tx.store.holds(&Locks::one(locks::of_feed(&feed.name))) }
    }

    /// Does `work` and then `read`, or both at once. `read` is repeated if it fails on the second connection.
    pub fn read_during<R: Send>(
        self,
        tx: &mut Tx<'_>,
        mut read: impl FnMut(&mut Store) -> Result<R> + Send,
        work: impl FnOnce(&mut Tx<'_>) -> Result<()>,
    ) -> Result<R> {
        if !self.is_possible {
            return work(tx).and_then(|()| read(tx.store));
        }
        let (mut second, ours) = (std::mem::take(&mut tx.second_reader), tx.revision);
        let read_if_alike = |store: &mut Store| {
            let theirs = meta::revision(store)?;
            (theirs == ours || (theirs > ours && self.has_the_lock)).then(|| read(store)).transpose()
        };
        let (found, done) = second.read_during(&tx.store.watch.cancel.clone(), read_if_alike, || work(tx));
        tx.second_reader = second;
        done?;
        found.map_or_else(|| read(tx.store), Ok)
    }
}
