//! Decides which rows of a sample say nothing about its columns, because they are totals.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::profile::Profile;
use crate::error::Result;
use crate::model::value::Type;
use crate::read::options::ReadOptions;
use crate::read::table::Table;
use crate::read::totals::{Columns, Declared, KeyPart, Totals};

/// Their line numbers. `profiles` come from a pass over all rows.
pub fn left_out(table: &dyn Table, profiles: &[Profile], options: &ReadOptions) -> Result<HashSet<u64>> {
    let declared = |profile: &Profile| Declared {
        position: profile.position,
        is_number: matches!(profile.kind(), Type::Decimal | Type::Integer),
        part: KeyPart::NoKey,
    };
    let mut totals = Totals::new(table, Columns::of(&profiles.iter().map(declared).collect::<Vec<_>>()), options);
    let mut lines = HashSet::default();
    table.scan(&mut |row| {
        lines.extend(totals.next(row)?.map(|_| row.line));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(lines)
}
