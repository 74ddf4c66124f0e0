//! One table of an HTML or XML document, held in memory with its spanning cells filled in.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use compact_str::CompactString;

use super::too_large;
use crate::error::Result;
use crate::read::limits;
use crate::read::table::{NativeType, RowBuffer, Visit};

#[derive(Clone)]
pub struct Cell {
    pub native_type: NativeType,
    pub text: CompactString,
    /// How many further columns and rows it spans.
    pub across: usize,
    pub down: u64,
}

impl Cell {
    pub const EMPTY: Self =
        Self { native_type: NativeType::Text, text: CompactString::const_new(""), across: 0, down: 0 };
}

/// Excel writes a float with 17 digits, so that 0.07 is `7.0000000000000007E-2`. Any other number stays as it is.
pub fn without_float_noise(text: &str) -> CompactString {
    let digits = |text: &str| {
        text.split(['e', 'E']).next().unwrap_or("").replace(['.', '-'], "").trim_start_matches('0').to_owned()
    };
    match text.parse::<f64>() {
        Ok(number) if text.contains('.') && digits(text) == digits(&format!("{number:.16e}")) => {
            number.to_string().into()
        }
        _ => text.into(),
    }
}

/// The memory that a document's tables have taken. A few spans can ask for any amount.
#[derive(Default)]
pub struct Budget(u64);

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.0 += bytes as u64;
        if self.0 > limits::WORKBOOK_MEMORY_BYTES {
            return Err(too_large("the document's cells", limits::WORKBOOK_MEMORY_BYTES));
        }
        Ok(())
    }
}

struct Row {
    line: u64,
    cells: Vec<(NativeType, CompactString)>,
}

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    rows: Vec<Row>,
    cells: Vec<(NativeType, CompactString)>,
    /// By column, the cells of earlier rows that reach down into this one.
    spanning: BTreeMap<usize, Cell>,
}

impl Sheet {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn has_spanning_cells(&self) -> bool {
        !self.spanning.is_empty()
    }

    /// Puts a cell in the stated column, or else in the next that is free.
    pub fn add(&mut self, column: Option<usize>, cell: Cell, budget: &mut Budget) -> Result<()> {
        self.fill(column.unwrap_or(0), budget)?;
        self.place(cell, budget)
    }

    pub fn end_row(&mut self, line: u64, budget: &mut Budget) -> Result<()> {
        let width = self.spanning.last_key_value().map_or(0, |(column, _)| column + 1);
        self.fill(width, budget)?;
        if self.cells.iter().map(|(_, text)| text.len()).sum::<usize>() > limits::ROW_BYTES {
            return Err(limits::row_too_long());
        } else if !self.cells.is_empty() {
            budget.spend(size_of::<Row>())?;
            self.rows.push(Row { line, cells: self.cells.drain(..).collect() });
        }
        Ok(())
    }

    fn fill(&mut self, width: usize, budget: &mut Budget) -> Result<()> {
        loop {
            match self.spanning.remove(&self.cells.len()) {
                Some(cell) => self.place(cell, budget)?,
                None if self.cells.len() < width => self.place(Cell::EMPTY, budget)?,
                None => return Ok(()),
            }
        }
    }

    fn place(&mut self, cell: Cell, budget: &mut Budget) -> Result<()> {
        let column = self.cells.len();
        if column.saturating_add(cell.across) >= limits::COLUMNS {
            return Err(limits::too_many_columns());
        } else if cell.text.len() > limits::FIELD_BYTES {
            return Err(limits::field_too_long());
        }
        budget.spend(cell.text.len() + (cell.across + 1) * size_of::<(NativeType, CompactString)>())?;
        self.cells.push((cell.native_type, cell.text.clone()));
        self.cells.resize(column + 1 + cell.across, (NativeType::Text, CompactString::default()));
        if cell.down > 0 {
            self.spanning.insert(column, Cell { down: cell.down - 1, ..cell });
        }
        Ok(())
    }

    /// Visits the rows that hold anything. `size` is the file's, for progress.
    pub fn walk(&self, size: u64, visit: &mut Visit<'_>) -> Result<ControlFlow<()>> {
        let mut buffer = RowBuffer::default();
        for (done, Row { line, cells }) in self.rows.iter().enumerate() {
            buffer.clear();
            for (native_type, text) in cells {
                buffer.push(*native_type, text);
            }
            let row = buffer.row(*line, size * done as u64 / self.rows.len() as u64);
            if !row.is_blank() && visit(&row)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
