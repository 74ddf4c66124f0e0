//! Rows that wait to be inserted together. PostgreSQL takes as long to begin a COPY as to copy a thousand rows.

use super::{Batch, Table};

const LEAST_BYTES: usize = 1 << 20;
const MOST_BYTES: usize = 16 << 20;
/// So many bytes of one table are worth a COPY, and the server works on them while the next are made.
const ENOUGH_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct InsertBuffer {
    tables: Vec<(Table, Batch)>,
    pub wanted_bytes: usize,
}

impl InsertBuffer {
    /// Says whether the table has enough now.
    pub fn add(&mut self, table: &Table, rows: &Batch) -> bool {
        let at = self.tables.iter().position(|(known, _)| known == table).unwrap_or_else(|| {
            self.tables.push((table.clone(), Batch::default()));
            self.tables.len() - 1
        });
        let (_, waiting) = &mut self.tables[at];
        waiting.append(rows);
        waiting.bytes() >= ENOUGH_BYTES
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
