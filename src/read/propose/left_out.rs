//! Decides which rows of a sample say nothing about its columns, because they are totals.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::profile::Profile;
use crate::error::Result;
use crate::read::options::ReadOptions;
use crate::read::table::Table;
use crate::read::values::totals;

/// Their line numbers. `profiles` come from a pass over all rows.
pub fn left_out(table: &dyn Table, profiles: &[Profile], _options: &ReadOptions) -> Result<HashSet<u64>> {
    let first_position = profiles.first().map_or(0, |profile| profile.position);
    let mut lines = HashSet::default();
    table.scan(&mut |row| {
        // SAP's spreadsheet export ends with sums that have neither a label nor a star.
        let is_bare_sum = || {
            row.cell(first_position).is_empty()
                && row.cells().filter(|cell| !cell.is_empty()).count() * 2 < profiles.len()
        };
        if totals::is_labelled_total(row) || is_bare_sum() {
            lines.insert(row.line);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(lines)
}
