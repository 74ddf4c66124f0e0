//! `import --replace`: the removal of the stored rows that a file lacks.

use super::queue::push_edit;
use super::stage::{Class, Staged};
use super::write_edits::plan_edit;
use crate::backend::change::import_options::ImportOptions;
use crate::backend::change::outcome::Plan;
use crate::backend::tables::steward_tables;
use crate::backend::tables::transaction::Tx;
use crate::db::FromRow;
use crate::error::{Error, Result};
use crate::model::key::key_of_parts;
use crate::model::steward::{Edit, StewardTable};
use crate::model::words::counted;
use crate::spill::{Queue, Sorter};

pub fn check_takes_every_row(options: &ImportOptions) -> Result<()> {
    if options.replace && !options.only.is_empty() {
        return Err(Error::usage("replacing a table would also remove the rows that the filter leaves out")
            .hint("use either --replace or --where"));
    }
    Ok(())
}

/// The edits of a file that replaces its table. They wait until it is known which rows the file lacks.
pub struct Replacement {
    table: StewardTable,
    /// By identity: nothing for each stored row that the file names, and later the stored rows themselves.
    named: Sorter,
    edits: Queue,
    has_faults: bool,
}

impl Replacement {
    pub fn new(tx: &Tx<'_>, table: StewardTable) -> Self {
        Self { table, named: tx.sorter(8), edits: tx.queue(16), has_faults: false }
    }

    /// For every row of the file.
    pub fn note(&mut self, row: &Staged) -> Result<()> {
        self.has_faults |= row.class == Class::Faulty;
        row.edit.before.iter().try_for_each(|stored| self.named.push_key(&key_of_parts(&self.table.identity(stored))))
    }

    pub fn defer(&mut self, edit: &Edit) -> Result<()> {
        push_edit(&mut self.edits, &[], edit)
    }

    /// Plans the removals and then the file's edits, and says in the outcome how many rows go.
    pub fn plan(self, tx: &mut Tx<'_>, plan: &mut Plan) -> Result<()> {
        let Self { table, named, edits, has_faults } = self;
        // A faulty row may be meant for any stored one.
        if has_faults {
            plan.outcome.notes.push("no row counts as lacking while the file has faulty rows".into());
        } else {
            let lacking = lacking_rows(tx, table, named)?;
            if lacking.count() > 0 {
                plan.outcome.summary += &format!(" and remove {} that the file lacks", counted(lacking.count(), "row"));
            }
            let mut lacking = lacking.finish()?;
            while let Some((_, row)) = lacking.next_row()? {
                plan_edit(Edit { table, before: Some(row), after: None, line: None }, &mut plan.entries)?;
            }
        }
        let mut edits = edits.finish()?;
        while let Some(mut row) = edits.next_row()? {
            plan_edit(Edit::from_row(&mut row)?, &mut plan.entries)?;
        }
        Ok(())
    }
}

/// By their cells.
fn lacking_rows(tx: &mut Tx<'_>, table: StewardTable, mut named: Sorter) -> Result<Sorter> {
    steward_tables::each_row(tx.store, table, |row| named.push_row(&key_of_parts(&table.identity(row)), row))?;
    let (mut named, mut lacking) = (named.finish()?, tx.sorter(8));
    while let Some(firsts) = named.next_distinct(1)? {
        for row in firsts.iter().filter(|row| !row.is_empty()) {
            lacking.push_row(&row.join("\0"), row)?;
        }
    }
    Ok(lacking)
}
