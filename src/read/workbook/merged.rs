//! Gives the value of a merged cell to the rows below its first.

use calamine::Dimensions;
use foldhash::HashMap;

use crate::model::value::Type;
use crate::read::header::{self, Sought};
use crate::read::input::Cell;
use crate::read::table::{Layout, NativeType, RawRow, RowBuffer};
use crate::read::way::Origin;

/// The columns that are read as numbers. A merged amount belongs to its first row only, or sums would multiply it.
pub fn amount_columns(layout: &Layout, sought: Sought<'_>) -> Vec<usize> {
    let Sought::Columns(wanted) = sought else { return Vec::new() };
    // A missing column is reported when the records are built.
    let positions = header::positions(layout, wanted).unwrap_or_default();
    let mut amounts = Vec::new();
    for (column, position) in wanted.iter().zip(&positions) {
        if matches!(column.cell, Cell::Typed(Type::Decimal | Type::Integer)) {
            amounts.extend(*position);
            if let Origin::UnpivotedCell(pattern) = &column.way.origin {
                let is_taken =
                    |at: &usize| !positions.contains(&Some(*at)) && pattern.pick(&layout.headers[*at]).is_some();
                amounts.extend((0..layout.headers.len()).filter(is_taken));
            }
        }
    }
    amounts
}

struct MergedValue {
    last_line: u64,
    native_type: NativeType,
    text: String,
}

pub struct Filler<'a> {
    /// Those not yet reached, in reading order.
    areas: &'a [Dimensions],
    /// By column.
    open: HashMap<usize, MergedValue>,
    buffer: RowBuffer,
}

impl<'a> Filler<'a> {
    pub fn new(areas: &'a [Dimensions]) -> Self {
        Self { areas, open: HashMap::default(), buffer: RowBuffer::default() }
    }

    /// The row with its merged cells filled in. Rows must come top down.
    pub fn fill<'r>(&'r mut self, row: &RawRow<'r>) -> RawRow<'r> {
        self.open.retain(|_, value| value.last_line >= row.line);
        while let Some(area) = self.areas.first().filter(|area| u64::from(area.start.0) < row.line) {
            let column = area.start.1 as usize;
            if u64::from(area.start.0) + 1 == row.line && !row.cell(column).is_empty() {
                let last_line = u64::from(area.end.0) + 1;
                let value =
                    MergedValue { last_line, native_type: row.native_type(column), text: row.cell(column).into() };
                self.open.insert(column, value);
            }
            self.areas = &self.areas[1..];
        }
        let Some(last) = self.open.keys().max() else { return *row };
        self.buffer.clear();
        for column in 0..row.spans.len().max(last + 1) {
            match self.open.get(&column).filter(|_| row.cell(column).is_empty()) {
                Some(value) => self.buffer.push(value.native_type, &value.text),
                None => self.buffer.push(row.native_type(column), row.cell(column)),
            }
        }
        self.buffer.row(row.line, row.progress)
    }
}
