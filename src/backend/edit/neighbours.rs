//! Which edits of other batches a batch must see to be checked as if the change were checked whole.
//!
//! The check of a mapping or a code looks only at rows that share one of its [`Spot`]s. So every row before and after is
//! sorted by its spots, and where rows of several batches meet, each of those batches gets the others' rows.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::queue::{position_key, rest};
use crate::backend::tables::transaction::Tx;
use crate::db::{Cells, FromRow, ToRow, record};
use crate::error::Result;
use crate::model::check::{Spot, spots};
use crate::model::definition::Definition;
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::Row;
use crate::spill::{Sorted, Sorter, pack, text, unpack};

/// Of added rows that play the same part at one spot, more than this many tell a check nothing new. So a faulty file
/// with one ID in every line does not hand all its lines to every batch.
const MOST_ALIKE: usize = 2;

record! {
    /// Whose row it is. Its cells follow.
    pub struct SideHead {
        pub batch: usize,
        pub position: usize,
        pub table: usize,
        pub is_after: bool,
        /// Which of the row's spots it is sorted by.
        pub spot: usize,
    }
}

fn read_side(mut row: Row) -> Result<(SideHead, Row)> {
    let mut cells = Cells::of(&mut row);
    Ok((SideHead::from_cells(&mut cells)?, rest(&mut cells).unwrap_or_default()))
}

fn push_side(sorter: &mut Sorter, key: &str, head: &SideHead, row: &Row) -> Result<()> {
    sorter.push(key, |out| {
        pack(&head.to_row(), out);
        pack(row, out);
    })
}

/// The rows of canonical edits, by spot.
pub struct SpotRows(Sorter);

impl SpotRows {
    pub fn new(tx: &Tx<'_>) -> Self {
        Self(tx.sorter(8))
    }

    pub fn note(&mut self, definition: &Definition, batch: usize, position: usize, edit: &Edit) -> Result<()> {
        for (row, is_after) in [(&edit.before, false), (&edit.after, true)] {
            let Some(row) = row else { continue };
            for (spot, Spot { key, .. }) in spots(edit.table, row, definition).enumerate() {
                let head = SideHead { batch, position, table: edit.table as usize, is_after, spot };
                push_side(&mut self.0, &key, &head, row)?;
            }
        }
        Ok(())
    }

    pub fn into_neighbours(self, tx: &Tx<'_>) -> Result<Neighbours> {
        let (mut rows, mut by_batch) = (self.0.finish()?, tx.sorter(16));
        let mut first = Vec::new();
        while let Some((key, payload)) = rows.peek() {
            let key = text(key);
            payload.clone_into(&mut first);
            rows.advance()?;
            if !rows.is_at(&key) {
                continue;
            }
            let mut meeting = Meeting::default();
            meeting.join(tx.layout.definition(), unpack(&first))?;
            while rows.is_at(&key)
                && let Some((_, row)) = rows.next_row()?
            {
                meeting.join(tx.layout.definition(), row)?;
            }
            meeting.hand_out(&mut by_batch)?;
        }
        by_batch.finish().map(Neighbours)
    }
}

/// The rows at one spot.
#[derive(Default)]
struct Meeting {
    batches: BTreeSet<usize>,
    sides: Vec<(SideHead, Row)>,
    added_by_part: HashMap<Row, usize>,
}

impl Meeting {
    fn join(&mut self, definition: &Definition, side: Row) -> Result<()> {
        let (head, row) = read_side(side)?;
        self.batches.insert(head.batch);
        let table = StewardTable::ALL[head.table];
        if let Some(spot) = spots(table, &row, definition).nth(head.spot).filter(|_| head.is_after) {
            let alike = self.added_by_part.entry(spot.part_of(table, &row)).or_default();
            *alike += 1;
            if *alike > MOST_ALIKE {
                return Ok(());
            }
        }
        self.sides.push((head, row));
        Ok(())
    }

    fn hand_out(self, by_batch: &mut Sorter) -> Result<()> {
        for batch in self.batches {
            for (head, row) in self.sides.iter().filter(|(head, _)| head.batch != batch) {
                push_side(by_batch, &position_key(batch), head, row)?;
            }
        }
        Ok(())
    }
}

pub struct Neighbours(Sorted);

impl Neighbours {
    /// Each only removes or only adds a row, and has the position of its edit. Batches are asked for in order.
    pub fn of(&mut self, batch: usize) -> Result<Vec<(usize, Edit)>> {
        let (key, mut seen, mut neighbours) = (position_key(batch), BTreeSet::new(), Vec::new());
        while self.0.is_at(&key)
            && let Some((_, side)) = self.0.next_row()?
        {
            let (SideHead { position, table, is_after, .. }, row) = read_side(side)?;
            if seen.insert((position, is_after)) {
                let (before, after) = if is_after { (None, Some(row)) } else { (Some(row), None) };
                neighbours.push((position, Edit { table: StewardTable::ALL[table], before, after, line: None }));
            }
        }
        Ok(neighbours)
    }
}
