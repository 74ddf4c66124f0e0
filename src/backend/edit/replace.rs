//! `import --replace`: the removal of the stored rows that a file lacks.

use foldhash::HashSet;

use super::stage::{Class, Staged};
use crate::backend::change::import_options::ImportOptions;
use crate::backend::change::outcome::Outcome;
use crate::backend::tables::steward_tables;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::steward::{Edit, StewardTable};
use crate::model::words::counted;

pub fn check_takes_every_row(options: &ImportOptions) -> Result<()> {
    if options.replace && !options.only.is_empty() {
        return Err(Error::usage("replacing a table would also remove the rows that the filter leaves out")
            .hint("use either --replace or --where"));
    }
    Ok(())
}

/// Also says in the outcome how many there are.
pub fn removals(tx: &mut Tx<'_>, table: StewardTable, staged: &[Staged], outcome: &mut Outcome) -> Result<Vec<Edit>> {
    // A faulty row may be meant for any stored one.
    if staged.iter().any(|row| row.class == Class::Faulty) {
        outcome.notes.push("no row counts as lacking while the file has faulty rows".into());
        return Ok(Vec::new());
    }
    let named: HashSet<_> = staged.iter().flat_map(|row| &row.edit.before).map(|row| table.identity(row)).collect();
    let mut lacking = steward_tables::all_rows(tx.store, table)?;
    lacking.retain(|row| !named.contains(&table.identity(row)));
    lacking.sort();
    if !lacking.is_empty() {
        outcome.summary += &format!(" and remove {} that the file lacks", counted(lacking.len() as u64, "row"));
    }
    Ok(lacking.into_iter().map(|row| Edit { table, before: Some(row), after: None, line: None }).collect())
}
