//! The form that every kind of input shares: a header, and rows of untyped cells that can be read more than once.

use std::ops::{ControlFlow, Range};

use super::limits;
use super::line_hash::{KnownInPart, LineHash};
use crate::error::Result;
use crate::model::value::trim;

/// The type that the input itself gives a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
pub enum NativeType {
    /// From a text file, where anything may have been through a spreadsheet.
    Untyped,
    /// A text cell of a workbook or a database.
    Text,
    /// An exact number, written with a point.
    Number,
    /// A binary float, written as the shortest decimal that gives it back.
    Float,
    /// A workbook's date cell, in ISO form.
    Date,
    /// A workbook's error cell, or bytes that are no text.
    Broken,
    /// A workbook's formula that has no stored result.
    Uncomputed,
}

/// Why a row as a whole is not data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFlaw {
    FieldCount,
    /// A list's row whose cells do not stand under the header's.
    Misaligned,
    /// A list's starred row that may be a subtotal or data.
    Starred,
}

#[derive(Clone, Copy, Debug)]
pub struct RawRow<'a> {
    pub line: u64,
    /// The cells are these spans of `text`.
    pub text: &'a str,
    pub spans: &'a [Range<usize>],
    /// One per cell, or none when all are `Untyped`.
    pub native_types: &'a [NativeType],
    /// The row as a text file has it.
    pub raw: Option<&'a str>,
    pub flaw: Option<RowFlaw>,
    /// Bytes of the file read so far.
    pub progress: u64,
}

impl<'a> RawRow<'a> {
    /// Empty past the row's end.
    pub fn cell(&self, index: usize) -> &'a str {
        self.spans.get(index).map_or("", |span| &self.text[span.clone()])
    }

    pub fn native_type(&self, index: usize) -> NativeType {
        self.native_types.get(index).copied().unwrap_or(NativeType::Untyped)
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let text = self.text;
        self.spans.iter().map(move |span| &text[span.clone()])
    }

    /// As the file has it, or else its cells with tabs between them.
    pub fn whole_text(&self) -> String {
        let text = self.raw.map_or_else(|| self.cells().collect::<Vec<_>>().join("\t"), str::to_owned);
        text.replace('\0', "␀")
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(|cell| trim(cell).is_empty())
    }

    pub fn check_size(&self) -> Result<()> {
        if self.spans.len() > limits::COLUMNS {
            Err(limits::too_many_columns())
        } else if self.text.len() > limits::FIELD_BYTES && self.cells().any(|cell| cell.len() > limits::FIELD_BYTES) {
            Err(limits::field_too_long())
        } else {
            Ok(())
        }
    }
}

/// A row put together cell by cell, for inputs that type their cells.
#[derive(Default)]
pub struct RowBuffer {
    text: String,
    spans: Vec<Range<usize>>,
    native_types: Vec<NativeType>,
}

impl RowBuffer {
    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.native_types.clear();
    }

    pub fn width(&self) -> usize {
        self.spans.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn push(&mut self, native_type: NativeType, value: impl std::fmt::Display) {
        use std::fmt::Write;
        let start = self.text.len();
        // Writing to a String cannot fail.
        let _ = write!(self.text, "{value}");
        self.spans.push(start..self.text.len());
        self.native_types.push(native_type);
    }

    pub fn row(&self, line: u64, progress: u64) -> RawRow<'_> {
        RawRow {
            line,
            text: &self.text,
            spans: &self.spans,
            native_types: &self.native_types,
            raw: None,
            flaw: None,
            progress,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The input as messages name it.
    pub name: String,
    pub headers: Vec<String>,
    /// Whether `1.100` has a decimal point as long as no number holds a comma.
    pub point_by_default: bool,
    pub workbook: bool,
    /// The sheet's name, if the workbook has others.
    pub sheet_among_several: Option<String>,
    /// Whether it may hold a person's or a report's totals row; a query's result does not.
    pub may_hold_totals: bool,
}

impl Layout {
    pub fn place(&self, line: u64) -> String {
        format!("{}, line {line}", self.name)
    }
}

pub type Visit<'a> = dyn FnMut(&RawRow<'_>) -> Result<ControlFlow<()>> + 'a;

/// Also gets the hash of a row that is one line, and how many known lines were passed over just before it.
pub type VisitNew<'a> = dyn FnMut(&RawRow<'_>, LineHash, u64) -> Result<ControlFlow<()>> + 'a;

pub trait Table {
    fn layout(&self) -> &Layout;

    /// Walks the data rows from the first, and tells in a few phrases how they were read.
    /// `visit` may start another walk, to look ahead.
    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>>;

    /// How a line is cut into cells. None unless its text alone decides them.
    fn way_of_cutting(&self) -> Option<String> {
        None
    }

    /// The same walk, past the lines that are known to be whole rows of data.
    fn scan_new(&self, _known: KnownInPart<'_>, visit: &mut VisitNew<'_>) -> Result<Vec<String>> {
        self.scan(&mut |row| visit(row, LineHash::NONE, 0))
    }

    /// The lines above the header that hold anything.
    fn titles(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Whether the last line has its line end, once a walk has reached it. None for all but text.
    fn ends_its_last_line(&self) -> Option<bool> {
        None
    }
}
