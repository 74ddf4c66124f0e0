//! Turns each row of a table into a record: the values of the wanted columns, and what was wrong with them.

use super::header;
use super::input::{Cell, Wanted};
use super::line_hash::LineHash;
use super::options::ReadOptions;
use super::supplied::{self, Supplied};
use super::table::{RawRow, Table};
use super::totals::{Columns, Declared, Totals, Verdict};
use super::unpivot::{self, Unpivot, Unpivoted};
use super::values::{CellError, CellReader, HOLDS_NUL, PlacedColumn};
use crate::error::Result;
use crate::model::value::{EMPTY, Text, Type, trim};
use crate::model::words::{counted, quoted};

/// Why a cell, or with no `column` the whole row, could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Index into the wanted columns.
    pub column: Option<usize>,
    pub raw: String,
    pub message: String,
}

/// One data row. Its buffers are reused for the next.
#[derive(Debug)]
pub struct Record<'a> {
    /// Index into the input's files.
    pub part: usize,
    /// Where the row starts, counted from 1 as an editor or a spreadsheet shows it.
    pub line: u64,
    /// One canonical value per wanted column; empty where it is NULL, absent or faulty. The caller may change them.
    pub values: &'a mut [Text],
    /// Which wanted columns this part has.
    pub present: &'a [bool],
    pub faults: &'a [Fault],
    /// How much of the whole input is read, and its size (0 when unknown), in any one unit.
    pub progress: (u64, u64),
    /// Under [`read_new`](super::read_new), that of a line which a later reading may pass over.
    pub line_hash: LineHash,
    /// A workbook's text needs no [`unguard`](crate::export::unguard).
    pub from_workbook: bool,
    row: &'a RawRow<'a>,
    headers: &'a [String],
    /// Where the columns stand that were not asked for.
    unread: &'a [usize],
}

impl Record<'_> {
    /// The whole row as it came, with the columns that were not asked for.
    pub fn whole_text(&self) -> String {
        self.row.whole_text()
    }

    pub fn headers(&self) -> &[String] {
        self.headers
    }

    /// All cells as they came. A faulty row may have more or fewer than there are headers.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.row.cells()
    }

    /// The columns that were not asked for and have a value in this row: each one's position and header.
    pub fn unread_columns(&self) -> impl Iterator<Item = (usize, &str)> {
        let filled = self.unread.iter().filter(|position| !trim(self.row.cell(**position)).is_empty());
        filled.map(|&position| (position, self.headers[position].as_str()))
    }
}

/// Turns the rows of one table into records.
pub struct RecordBuilder<'a> {
    headers: &'a [String],
    wanted: &'a [Wanted],
    supplied: Vec<Supplied>,
    unpivot: Option<Unpivot>,
    cells: CellReader<'a>,
    totals: Totals<'a>,
    totals_passed_over: u64,
    /// The line of a grand total that the rows do not add up to.
    pub unmatched_total: Option<u64>,
    present: Vec<bool>,
    unread_remark: Option<String>,
    unread_positions: Vec<usize>,
    values: Vec<Text>,
    faults: Vec<Fault>,
}

fn columns_for_totals(wanted: &[Wanted], places: &[(usize, PlacedColumn)]) -> Columns {
    let declared = places.iter().map(|(column, PlacedColumn { position, cell })| Declared {
        position: *position,
        is_number: matches!(cell, Cell::Typed(Type::Decimal | Type::Integer)),
        part: wanted[*column].part,
    });
    Columns::of(&declared.collect::<Vec<_>>())
}

impl<'a> RecordBuilder<'a> {
    /// `file` is the table's file name, without its folders.
    pub fn new(
        table: &'a dyn Table,
        file: Option<&str>,
        wanted: &'a [Wanted],
        options: &'a ReadOptions,
    ) -> Result<Self> {
        let layout = table.layout();
        let positions = header::positions(layout, wanted)?;
        let unpivot = unpivot::find(layout, wanted, &positions, options)?;
        let cells = CellReader::new(table, wanted, &positions, unpivot.as_ref(), options);
        Ok(Self {
            wanted,
            totals: Totals::new(table, columns_for_totals(wanted, cells.places()), options),
            totals_passed_over: 0,
            unmatched_total: None,
            supplied: supplied::find(table, file, wanted, options)?,
            present: positions.iter().map(Option::is_some).collect(),
            unread_remark: header::unread(layout, wanted, &positions),
            unread_positions: (0..layout.headers.len()).filter(|at| !positions.contains(&Some(*at))).collect(),
            values: vec![EMPTY; wanted.len()],
            faults: Vec::new(),
            headers: &layout.headers,
            cells,
            unpivot,
        })
    }

    /// Gives `each` the row's record, or one for each of its unpivoted cells that is filled.
    #[inline]
    pub fn records(
        &mut self,
        row: &RawRow<'_>,
        hash: LineHash,
        each: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        let row_fault = match self.totals.next(row)? {
            None => self.cells.row_fault(row),
            Some(Verdict::Doubtful(why)) => self.cells.row_fault(row).or_else(|| Some(why.into())),
            Some(total) => {
                self.totals_passed_over += 1;
                self.unmatched_total = self.unmatched_total.or((total == Verdict::UnmatchedTotal).then_some(row.line));
                return Ok(());
            }
        };
        let Some(unpivot) = self.unpivot.take_if(|_| row_fault.is_none()) else {
            let hash =
                if hash != LineHash::NONE && self.totals.is_above_suspicion(row) { hash } else { LineHash::NONE };
            return each(self.record(row, hash, row_fault, None)?);
        };
        let done = self.unpivoted_records(&unpivot, row, each);
        for &taker in &unpivot.takers {
            self.cells.place(taker, None);
        }
        self.unpivot = Some(unpivot);
        done
    }

    fn unpivoted_records(
        &mut self,
        unpivot: &Unpivot,
        row: &RawRow<'_>,
        each: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        for column in &unpivot.columns {
            let text = row.cell(column.position);
            if trim(text).is_empty() || unpivot.takers.iter().all(|&taker| self.cells.is_null(taker, text)) {
                continue;
            }
            for &taker in &unpivot.takers {
                self.cells
                    .place(taker, Some(PlacedColumn { position: column.position, cell: self.wanted[taker].cell }));
            }
            each(self.record(row, LineHash::NONE, None, Some(column))?)?;
        }
        Ok(())
    }

    fn record<'r>(
        &'r mut self,
        row: &'r RawRow<'r>,
        hash: LineHash,
        row_fault: Option<String>,
        unpivoted: Option<&Unpivoted>,
    ) -> Result<Record<'r>> {
        self.faults.clear();
        let lessons = self.cells.lessons();
        let sound = row_fault.is_none();
        if let Some(message) = row_fault {
            self.faults.push(Fault { column: None, raw: row.whole_text(), message });
        }
        let has_nul = memchr::memchr(0, row.text.as_bytes()).is_some();
        for (column, value) in self.values.iter_mut().enumerate() {
            value.clear();
            let Some(PlacedColumn { position, cell }) = self.cells.column(column) else { continue };
            let text = row.cell(position);
            let outcome = if has_nul && text.contains('\0') {
                // Some databases export an empty field as one NUL.
                if trim(text) == "\0" { Ok(()) } else { Err(HOLDS_NUL.into()) }
            } else if self.cells.is_null(column, text) {
                Ok(())
            } else if sound {
                self.cells.read(column, text, row.native_type(position), cell, row.line, value)
            } else {
                self.cells.salvage(text, cell, value);
                Ok(())
            };
            match outcome {
                Ok(()) => {}
                Err(CellError::Refusal(error)) => return Err(*error),
                Err(CellError::Fault(why)) => self.faults.push(Fault {
                    column: Some(column),
                    raw: text.replace('\0', "␀"),
                    message: match unpivoted.filter(|unpivoted| unpivoted.position == position) {
                        Some(_) => format!("{} under {} {why}", quoted(trim(text)), quoted(&self.headers[position])),
                        None => format!("{} {why}", quoted(trim(text))),
                    },
                }),
            }
        }
        for Supplied { column, value, is_default } in &self.supplied {
            // A cell that could not be read is not empty.
            let is_read = || self.faults.iter().all(|fault| fault.column.is_some_and(|faulty| faulty != *column));
            if !is_default || (trim(&self.values[*column]).is_empty() && is_read()) {
                self.values[*column].clone_from(value);
            }
        }
        for (column, name) in unpivoted.iter().flat_map(|unpivoted| &unpivoted.names) {
            self.values[*column].clone_from(name);
        }
        Ok(Record {
            line_hash: if self.faults.is_empty() && lessons == self.cells.lessons() { hash } else { LineHash::NONE },
            part: 0,
            line: row.line,
            values: &mut self.values,
            present: &self.present,
            faults: &self.faults,
            progress: (row.progress, 0),
            from_workbook: false,
            row,
            headers: self.headers,
            unread: &self.unread_positions,
        })
    }

    /// What it makes a line's values from, beside its cells and the conventions. None if a line may give several records.
    pub fn surroundings(&self) -> Option<String> {
        let supplied: Vec<_> = self.supplied.iter().map(|supplied| (supplied.column, &supplied.value)).collect();
        self.unpivot.is_none().then(|| format!("{:?} {:?} {supplied:?}", self.headers, self.wanted))
    }

    pub fn conventions(&self) -> String {
        self.cells.conventions()
    }

    /// For lines that had a hash when they were last read.
    pub fn pass_over(&mut self, lines: u64) {
        self.totals.pass_over(lines);
    }

    /// Without those that are unpivoted, which are values and differ from file to file.
    pub fn column_names(&self) -> Vec<String> {
        let mut names = self.headers.to_vec();
        for column in self.unpivot.iter().flat_map(|unpivot| &unpivot.columns) {
            names[column.position].clear();
        }
        names
    }

    /// Phrases for the summary.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let totals =
            (self.totals_passed_over > 0).then(|| format!("{} passed over", counted(self.totals_passed_over, "total")));
        self.cells.conventions_used().chain(totals).chain(self.unread_remark.clone())
    }

    pub fn into_present(self) -> Vec<bool> {
        self.present
    }
}
