//! Joins a header of two rows, where a merged `Week 1` stands over `Units` and `Sales`.

use calamine::Dimensions;

use crate::read::header::{is_names, tidy};
use crate::read::table::{NativeType, RawRow, RowBuffer};

/// A row with a cell that is merged over several columns.
pub struct UpperRow<'a> {
    pub line: u64,
    cells: Vec<String>,
    /// The merged areas that start in it.
    areas: &'a [Dimensions],
}

impl<'a> UpperRow<'a> {
    pub fn of(row: &RawRow<'_>, merged: &'a [Dimensions]) -> Option<Self> {
        let before = |line: u64| merged.partition_point(|area| u64::from(area.start.0) + 1 < line);
        let areas = &merged[before(row.line)..before(row.line + 1)];
        let upper = Self { line: row.line, cells: row.cells().map(tidy).collect(), areas };
        // A title is merged too, but stands alone and starts at the left.
        let is_no_title = upper.cells.iter().filter(|cell| !cell.is_empty()).count() > 1
            || upper.groups().any(|group| group.start.1 > 1);
        (is_no_title && upper.groups().next().is_some()).then_some(upper)
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn groups(&self) -> impl Iterator<Item = &Dimensions> {
        let is_group = |area: &&Dimensions| area.start.0 == area.end.0 && area.start.1 < area.end.1;
        self.areas.iter().filter(is_group).filter(|area| !self.cell(area.start.1 as usize).is_empty())
    }

    /// The names of both rows, if `lower` has a name for each column of each group.
    pub fn joined(&self, lower: &RawRow<'_>) -> Option<RowBuffer> {
        let names: Vec<String> = lower.cells().map(tidy).collect();
        if lower.line != self.line + 1 || !is_names(&names) {
            return None;
        }
        let mut above: Vec<&str> = (0..names.len().max(self.cells.len())).map(|column| self.cell(column)).collect();
        for group in self.groups() {
            let columns = group.start.1 as usize..=group.end.1 as usize;
            if names.get(columns.clone())?.iter().any(String::is_empty) {
                return None;
            }
            above[columns].fill(self.cell(group.start.1 as usize));
        }
        // Two full rows are more likely a header and its first row of text.
        let has_gap = |column: usize| above[column].is_empty() || lower.cell(column).is_empty();
        if !(0..above.len()).any(has_gap) && self.groups().count() < 2 {
            return None;
        }
        let mut joined = RowBuffer::default();
        for (column, upper) in above.iter().enumerate() {
            joined.push(NativeType::Text, format!("{upper} {}", lower.cell(column)).trim());
        }
        Some(joined)
    }

    pub fn alone(&self) -> RowBuffer {
        let mut buffer = RowBuffer::default();
        self.cells.iter().for_each(|cell| buffer.push(NativeType::Text, cell));
        buffer
    }
}
