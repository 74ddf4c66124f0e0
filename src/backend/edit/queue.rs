//! Edits on their way through a queue or a sorter.

use crate::backend::tables::transaction::Tx;
use crate::db::{Cells, Column, FromRow, record};
use crate::error::Result;
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::{Row, Text};
use crate::spill::Queue;

record! {
    /// What a queued edit starts with. Its cells before and after follow.
    pub struct EditHead {
        /// Its position among all steward tables.
        pub table: usize,
        pub line: Option<u64>,
        pub cells_before: usize,
    }
}

/// Queues `first` and the edit as one row, whose end reads as an [`Edit`] again.
pub fn push_edit(queue: &mut Queue, first: &[Text], edit: &Edit) -> Result<()> {
    let [before, after] = [&edit.before, &edit.after].map(|side| side.as_deref().unwrap_or_default());
    let head = [(edit.table as usize).to_cell(), edit.line.to_cell(), before.len().to_cell()];
    queue.push_joined(&[first, &head, before, after])
}

/// All cells that are left, if there are any.
pub fn rest(cells: &mut Cells<'_>) -> Option<Row> {
    Some(cells.values_before(0)).filter(|row| !row.is_empty())
}

impl FromRow for Edit {
    fn from_cells(cells: &mut Cells<'_>) -> Result<Self> {
        let EditHead { table, line, cells_before } = EditHead::from_cells(cells)?;
        let before = Some(cells.values(cells_before)).filter(|row| !row.is_empty());
        Ok(Self { table: StewardTable::ALL[table], before, after: rest(cells), line })
    }
}

/// A sorter's key for a position.
pub fn position_key(position: usize) -> Text {
    compact_str::format_compact!("{position:016x}")
}

/// A change's edits, as they were typed.
pub struct TypedEdits {
    /// In their order.
    pub(super) all: Queue,
    /// Those of the small tables again, each with its position.
    pub(super) small: Vec<(usize, Edit)>,
}

impl TypedEdits {
    pub fn new(tx: &Tx<'_>) -> Self {
        Self { all: tx.queue(16), small: Vec::new() }
    }

    pub fn push(&mut self, edit: &Edit) -> Result<()> {
        if edit.table.is_small() {
            self.small.push((self.all.count() as usize, edit.clone()));
        }
        push_edit(&mut self.all, &[], edit)
    }

    pub fn is_empty(&self) -> bool {
        self.all.count() == 0
    }
}
