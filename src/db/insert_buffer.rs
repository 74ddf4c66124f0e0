//! Rows that wait to be inserted together. PostgreSQL takes as long to begin a COPY as to copy a thousand rows.

use super::{Batch, Table};

const LEAST_BYTES: usize = 1 << 20;
const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct InsertBuffer {
    tables: Vec<(Table, Batch)>,
    pub wanted_bytes: usize,
}

impl InsertBuffer {
    pub fn add(&mut self, table: &Table, rows: &Batch) {
        match self.tables.iter_mut().find(|(known, _)| known == table) {
            Some((_, waiting)) => waiting.append(rows),
            None => self.tables.push((table.clone(), rows.clone())),
        }
    }

    pub fn is_full(&self) -> bool {
        self.tables.iter().map(|(_, rows)| rows.bytes()).sum::<usize>()
            > self.wanted_bytes.clamp(LEAST_BYTES, MOST_BYTES)
    }

    /// The rows of one table, by its quoted name, or of all.
    pub fn take(&mut self, only: Option<&str>) -> Vec<(Table, Batch)> {
        self.tables.extract_if(.., |(table, _)| only.is_none_or(|only| table.sql == only)).collect()
    }
}
