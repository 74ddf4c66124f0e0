//! Finds the totals and subtotals among a table's rows, which must never be loaded as facts.
//!
//! Only a `suspect` can be a total: a row with a `label` such as "Total" or a star, or with a gap where other rows have
//! their key. The first suspect starts a `survey` of the whole table, which adds up the `group` of lines that each one
//! would stand for. `verdict` then weighs the findings together, since one row can equal a sum by chance.

mod group;
mod label;
mod numbers;
mod survey;
mod suspect;
mod verdict;

use foldhash::HashMap;

pub use self::suspect::{Columns, Declared, KeyPart};
pub use self::verdict::Verdict;
use super::options::ReadOptions;
use super::table::{RawRow, Table};
use crate::error::Result;

/// Is asked about each of a table's rows, in order.
pub struct Totals<'a> {
    table: &'a dyn Table,
    columns: Columns,
    options: &'a ReadOptions,
    /// By position among the rows, once the table is surveyed.
    verdicts: Option<HashMap<u64, Verdict>>,
    rows_seen: u64,
}

impl<'a> Totals<'a> {
    pub fn new(table: &'a dyn Table, columns: Columns, options: &'a ReadOptions) -> Self {
        let has_none = columns.sums.is_empty() || !table.layout().may_hold_totals;
        Self { table, columns, options, verdicts: has_none.then(HashMap::default), rows_seen: 0 }
    }

    /// Whether the row is data, whatever the other rows are.
    pub fn is_above_suspicion(&self, row: &RawRow<'_>) -> bool {
        self.columns.sums.is_empty() || !self.columns.may_be_suspect(row)
    }

    /// For rows above suspicion that nobody asks about.
    pub fn pass_over(&mut self, rows: u64) {
        self.rows_seen += rows;
    }

    /// None for a row of data.
    #[inline]
    pub fn next(&mut self, row: &RawRow<'_>) -> Result<Option<Verdict>> {
        self.rows_seen += 1;
        if self.verdicts.is_none() && self.columns.may_be_suspect(row) {
            self.verdicts = Some(survey::verdicts(self.table, &self.columns, self.options)?);
        }
        Ok(self.verdicts.as_ref().and_then(|verdicts| verdicts.get(&self.rows_seen).copied()))
    }
}
