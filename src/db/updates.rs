//! Stored rows that get other values. Changing only the columns that differ spares every index on the others.

use super::{Batch, Table};

#[derive(Default)]
pub struct Updates {
    /// Whole rows, whose first cell is their table's key.
    rows: Batch,
    /// By field. Empty while there is no row.
    differs: Vec<bool>,
    before: Batch,
}

impl Updates {
    /// `stored` and `new` write one row each.
    pub fn push(&mut self, stored: impl FnOnce(&mut Batch), new: impl FnOnce(&mut Batch)) {
        let start = self.rows.cells();
        self.before.clear();
        stored(&mut self.before);
        new(&mut self.rows);
        self.differs.resize(self.before.cells(), false);
        for (cell, differs) in self.differs.iter_mut().enumerate().filter(|(_, differs)| !**differs) {
            *differs = self.before.cell(cell) != self.rows.cell(start + cell);
        }
    }

    /// The key and the columns that differ in any row. None if there are none.
    pub(super) fn narrowed(&self, table: &Table) -> Option<(Table, Batch)> {
        let kept: Vec<_> = (0..self.differs.len()).filter(|&field| field == 0 || self.differs[field]).collect();
        if kept.len() < 2 {
            return None;
        }
        let starts = (0..self.rows.cells()).step_by(self.differs.len());
        let rows = Batch::singles(starts.flat_map(|start| kept.iter().map(move |field| self.rows.cell(start + field))));
        let fields = kept.iter().map(|&field| table.fields[field].clone()).collect();
        Some((Table { fields, ..table.clone() }, rows))
    }
}
