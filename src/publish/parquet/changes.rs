//! The rows that are staged for one table, and their merge with the stored ones.

use std::collections::VecDeque;

use super::stored::StoredRows;
use crate::db::Batch;
use crate::error::{Error, Result};
use crate::export::{Block, BlockCells, Spool, Spooled};
use crate::model::value::{Row, Text};
use crate::publish::target::Action;
use crate::spill::text;

/// A row starts with its group and its number, and a delete has no more.
const POSITION_CELLS: usize = 2;

#[derive(Default)]
pub struct Changes {
    inserts: Staged,
    updates: Staged,
    deletes: Staged,
}

/// Rows in the order of their positions.
#[derive(Default)]
struct Staged {
    blocks: VecDeque<Spooled>,
    cells: BlockCells,
    /// Empty at the end.
    row: Row,
}

fn spill_failed(error: std::io::Error) -> Error {
    Error::environment(format!("cannot set rows aside: {error}")).hint("make room there; nothing was published")
}

fn position(row: &[Text]) -> Option<(&str, i64)> {
    Some((row.first()?, row.get(1)?.parse().ok()?))
}

impl Staged {
    fn advance(&mut self, width: usize, spool: &mut Spool) -> Result<()> {
        self.row.clear();
        self.row.extend(self.cells.by_ref().take(width).map(|cell| text(&cell)));
        if self.row.is_empty()
            && let Some(block) = self.blocks.pop_front()
        {
            self.cells = spool.get(block).map_err(spill_failed)?;
            return self.advance(width, spool);
        }
        Ok(())
    }
}

impl Changes {
    pub fn add(&mut self, action: Action, rows: &Batch, spool: &mut Spool) -> Result<()> {
        let mut block = Block::default();
        for at in 0..rows.cells() {
            block.push(rows.cell(at));
        }
        let staged = match action {
            Action::Insert => &mut self.inserts,
            Action::Update => &mut self.updates,
            Action::Delete => &mut self.deletes,
        };
        staged.blocks.push_back(spool.put(block).map_err(spill_failed)?);
        Ok(())
    }

    /// Gives `each` the table's rows as they are after the changes, in the order of their positions.
    pub fn merge(
        self,
        mut stored: StoredRows,
        width: usize,
        spool: &mut Spool,
        mut each: impl FnMut(&[Text]) -> Result<()>,
    ) -> Result<()> {
        let Self { mut inserts, mut updates, mut deletes } = self;
        inserts.advance(width, spool)?;
        updates.advance(width, spool)?;
        deletes.advance(POSITION_CELLS, spool)?;
        let mut row = Row::new();
        while stored.next_into(&mut row)? {
            let here = position(&row);
            while !inserts.row.is_empty() && position(&inserts.row) < here {
                each(&inserts.row)?;
                inserts.advance(width, spool)?;
            }
            if position(&inserts.row) == here {
                return Err(out_of_step());
            } else if position(&deletes.row) == here {
                deletes.advance(POSITION_CELLS, spool)?;
            } else if position(&updates.row) == here {
                each(&updates.row)?;
                updates.advance(width, spool)?;
            } else {
                each(&row)?;
            }
        }
        while !inserts.row.is_empty() {
            each(&inserts.row)?;
            inserts.advance(width, spool)?;
        }
        if updates.row.is_empty() && deletes.row.is_empty() { Ok(()) } else { Err(out_of_step()) }
    }
}

fn out_of_step() -> Error {
    Error::environment("the changes do not fit the rows of the published file")
        .hint("delete the table's file, and publish again; nothing was published")
}
