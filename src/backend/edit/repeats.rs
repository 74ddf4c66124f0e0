//! The rows of a file that have the identity of an earlier one.

use super::queue::{position_key, rest};
use super::stage::{Class, Staged};
use crate::backend::tables::transaction::Tx;
use crate::db::{Cells, Column};
use crate::error::Result;
use crate::model::check::describe;
use crate::model::finding::{Code, Finding};
use crate::model::key::key_of_parts;
use crate::model::steward::StewardTable;
use crate::model::value::Row;
use crate::spill::{Sorted, Sorter, pack, text, unpack};

/// Each row's position, its identifying cells and what it is to become, by identity.
pub struct Identities {
    table: StewardTable,
    rows: Sorter,
}

impl Identities {
    pub fn new(tx: &Tx<'_>, table: StewardTable) -> Self {
        Self { table, rows: tx.sorter(8) }
    }

    /// For every row, in the file's order.
    pub fn note(&mut self, identified: &Row, after: Option<&Row>) -> Result<()> {
        let position = self.rows.count();
        self.rows.push(&key_of_parts(&self.table.identity(identified)), |out| {
            pack(&[position.to_cell()], out);
            pack(identified, out);
            pack(after.map_or(&[], Vec::as_slice), out);
        })
    }

    pub fn into_repeats(self, tx: &Tx<'_>) -> Result<Repeats> {
        let (width, mut rows, mut repeats) = (self.table.columns().len(), self.rows.finish()?, tx.sorter(16));
        let mut first = Vec::new();
        while let Some((identity, payload)) = rows.peek() {
            let identity = text(identity);
            payload.clone_into(&mut first);
            rows.advance()?;
            while rows.is_at(&identity)
                && let Some((_, mut row)) = rows.next_row()?
            {
                let mut cells = Cells::of(&mut row);
                let position = cells.take("a row's position")?;
                let earlier = unpack(&first).split_off(1 + width);
                repeats.push_row(&position_key(position), &[cells.values(width), earlier].concat())?;
            }
        }
        Ok(Repeats { rows: repeats.finish()?, position: 0 })
    }
}

/// By position, each repeat's identifying cells, and what the first row of its identity is to become.
pub struct Repeats {
    rows: Sorted,
    position: usize,
}

impl Repeats {
    /// For every row, in the file's order. It comes classed as if it were the first of its identity.
    pub fn amend(&mut self, staged: &mut Staged) -> Result<()> {
        self.position += 1;
        if self.rows.peek().is_none() || !self.rows.is_at(&position_key(self.position - 1)) {
            return Ok(());
        }
        let Some((_, mut row)) = self.rows.next_row()? else { return Ok(()) };
        let (edit, mut cells) = (&mut staged.edit, Cells::of(&mut row));
        let (identified, earlier) = (cells.values(edit.table.columns().len()), rest(&mut cells));
        if earlier.is_some() != edit.after.is_some() && staged.unreadable.is_none() {
            let message = format!("{} is both kept and removed", describe(edit.table, &identified));
            staged.unreadable =
                Some(Finding::new(Code::Invalid, message).hint("keep one of the rows").on_line(edit.line));
        }
        edit.before = None;
        staged.class = if staged.class != Class::Faulty && earlier == edit.after { Class::Same } else { Class::Faulty };
        Ok(())
    }
}
