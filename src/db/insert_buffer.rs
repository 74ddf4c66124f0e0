//! Rows that wait to be inserted together. PostgreSQL takes as long to begin a COPY as to copy a thousand rows.

use super::{Batch, Table};

const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct InsertBuffer(Vec<(Table, Batch)>);

impl InsertBuffer {
    pub fn add(&mut self, table: &Table, rows: &Batch) {
        match self.0.iter_mut().find(|(known, _)| known == table) {
            Some((_, waiting)) => waiting.append(rows),
            None => self.0.push((table.clone(), rows.clone())),
        }
    }

    pub fn is_full(&self) -> bool {
        self.0.iter().map(|(_, rows)| rows.bytes()).sum::<usize>() > MOST_BYTES
    }

    /// The rows of one table, by its quoted name, or of all.
    pub fn take(&mut self, only: Option<&str>) -> Vec<(Table, Batch)> {
        self.0.extract_if(.., |(table, _)| only.is_none_or(|only| table.sql == only)).collect()
    }
}
