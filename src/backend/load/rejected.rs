//! A run's rejected lines: gathered while it reads and merges, and stored with it.

use foldhash::HashSet;
use serde::Serialize;

use crate::backend::placing::totals::Totals;
use crate::backend::tables::rejects::{self, RejectLine, StoredReject};
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::db::{Json, record};
use crate::error::Result;
use crate::model::definition::Mode;
use crate::model::key::Fingerprint;
use crate::model::mend::RejectedCells;
use crate::model::place::Cause;
use crate::model::types::FeedName;
use crate::model::value::Text;
use crate::spill::Queue;

/// The raw text is the value of a group of held rows, so it must fit an index entry. The file has the rest.
const MOST_RAW_CHARS: usize = 400;

record! {
    #[derive(Serialize)]
    pub struct Reject {
        /// Empty where the key could not be read.
        pub source_key: Text,
        pub cause: Cause,
        pub file: Text,
        pub line: u64,
        pub column: Text,
        pub raw: Text,
        pub message: Text,
        /// Of the whole line, where its key could not be read.
        #[serde(skip)]
        pub line_hash: Option<Fingerprint>,
        #[serde(skip)]
        pub cells: Option<Json<RejectedCells>>,
    }
}

/// In the order in which they were found. They wait on disk, since every line may be one.
pub struct Rejects {
    queue: Queue,
    /// Enough to see what is wrong, for the answer and for the record of a run that is refused.
    pub first: Vec<Reject>,
}

/// The run that rejects are stored with.
#[derive(Clone, Copy)]
pub struct RejectsOf<'a> {
    pub run: i64,
    pub feed: &'a FeedName,
    pub since: &'a Text,
}

fn storable(text: &str, most: usize) -> Text {
    text.chars().take(most).map(|c| if c == '\0' { '\u{2400}' } else { c }).collect()
}

impl Rejects {
    pub fn new(tx: &Tx<'_>) -> Self {
        Self { queue: tx.queue(16), first: Vec::new() }
    }

    pub fn count(&self) -> u64 {
        self.queue.count()
    }

    pub fn push(&mut self, reject: &Reject) -> Result<()> {
        let (raw, message) = (storable(&reject.raw, MOST_RAW_CHARS), storable(&reject.message, usize::MAX));
        let reject = Reject { raw, message, ..reject.clone() };
        if self.first.len() < BATCH {
            self.first.push(reject.clone());
        }
        self.queue.push_as(&reject)
    }

    /// Stores them as open, so that they count among the held rows.
    pub fn store_open(self, tx: &mut Tx<'_>, of: RejectsOf<'_>, file_slice: &str, totals: &mut Totals) -> Result<()> {
        let mut queue = self.queue.finish()?;
        let mut stored = 0;
        while let Some(mut batch) = queue.next_batch_as::<Reject>(BATCH)? {
            for Json(cells) in batch.iter_mut().filter_map(|reject| reject.cells.as_mut()) {
                cells.file_slice = file_slice.into();
            }
            if tx.layout.feed(of.feed)?.mode == Mode::Delta {
                close_repeated(tx, of, &batch, totals)?;
            }
            store_rejects(tx, of, &batch, stored, Some(totals))?;
            stored += batch.len() as u64;
        }
        Ok(())
    }
}

/// A delta's row that comes again with the same fault is still one row.
fn close_repeated(tx: &mut Tx<'_>, of: RejectsOf<'_>, again: &[Reject], totals: &mut Totals) -> Result<()> {
    let keyed = || again.iter().filter(|reject| !reject.source_key.is_empty() && !reject.column.is_empty());
    let faults: HashSet<_> = keyed().map(|reject| (&reject.source_key, &reject.column, &reject.raw)).collect();
    let mut earlier =
        rejects::open_of_keys(tx.store, of.feed, &keyed().map(|reject| reject.source_key.clone()).collect())?;
    earlier.retain(|open| open.run < of.run && faults.contains(&(&open.source_key, &open.column_name, &open.raw)));
    for reject in &mut earlier {
        reject.close(of.run);
        totals.count_reject(reject, -1);
    }
    rejects::update(tx.store, &earlier)
}

/// Stores rejects after the run's first `earlier` ones. They are open if `totals` is there to count them.
pub fn store_rejects(
    tx: &mut Tx<'_>,
    of: RejectsOf<'_>,
    rejects: &[Reject],
    earlier: u64,
    mut totals: Option<&mut Totals>,
) -> Result<()> {
    let mut rows = Vec::new();
    let mut lines = Vec::new();
    for (reject, position) in rejects.iter().cloned().zip(earlier + 1..) {
        let Reject { source_key, cause, file, line, column, mut raw, message, line_hash, cells } = reject;
        if column.is_empty() && cause == Cause::Invalid {
            lines.push(RejectLine { run: of.run, position, whole_line: std::mem::take(&mut raw) });
        }
        let mut row = StoredReject {
            run: of.run,
            position,
            feed: of.feed.clone(),
            source_key,
            cause,
            file,
            line,
            column_name: column,
            raw,
            message,
            since: of.since.clone(),
            address: None,
            line_hash,
            discarded: false,
            closed_by: 0,
            // Only an open one can be mended.
            cells: cells.filter(|_| totals.is_some()),
        };
        if let Some(totals) = &mut totals {
            row.open();
            totals.count_reject(&row, 1);
        }
        rows.push(row);
    }
    tx.store.insert_records(&rows)?;
    tx.store.insert_records(&lines)
}
