//! Rows that wait in the order in which they came.

use super::sorter::{Sorted, Sorter};
use crate::db::{FromRow, ToRow};
use crate::error::Result;
use crate::model::value::{Row, Text, bytes_of};

/// A batch of wide rows ends early, at this size.
const MOST_BATCH_BYTES: usize = 4 << 20;

pub struct Queue(Sorter);

/// A queue that is being read.
pub struct Queued(Sorted);

impl Queue {
    pub fn new(budget: usize) -> Self {
        Self(Sorter::new(budget))
    }

    pub fn push(&mut self, row: &[Text]) -> Result<()> {
        self.0.push_row("", row)
    }

    pub fn push_as(&mut self, value: &impl ToRow) -> Result<()> {
        self.0.push_as("", value)
    }

    /// Queues one row that consists of these, one after the other.
    pub fn push_joined(&mut self, rows: &[&[Text]]) -> Result<()> {
        self.0.push("", |out| {
            for row in rows {
                super::packing::pack(row, out);
            }
        })
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.push("", |out| out.extend_from_slice(bytes))
    }

    pub fn count(&self) -> u64 {
        self.0.count()
    }

    pub fn finish(self) -> Result<Queued> {
        self.0.finish().map(Queued)
    }
}

impl Queued {
    /// For a queue of [`Queue::push_bytes`].
    pub fn each_bytes(mut self, mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        while let Some((_, bytes)) = self.0.peek() {
            each(bytes)?;
            self.0.advance()?;
        }
        Ok(())
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        Ok(self.0.next_row()?.map(|(_, row)| row))
    }

    /// Up to `most` rows; none at the end.
    pub fn next_batch(&mut self, most: usize) -> Result<Option<Vec<Row>>> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        while rows.len() < most
            && bytes < MOST_BATCH_BYTES
            && let Some(row) = self.next_row()?
        {
            bytes += bytes_of(&row);
            rows.push(row);
        }
        Ok(Some(rows).filter(|rows| !rows.is_empty()))
    }

    pub fn next_batch_as<T: FromRow>(&mut self, most: usize) -> Result<Option<Vec<T>>> {
        self.next_batch(most)?.map(|mut rows| rows.iter_mut().map(|row| T::from_row(row)).collect()).transpose()
    }
}
