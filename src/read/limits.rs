//! The sizes past which input is refused. docs/files.md states them.

use crate::error::Error;
use crate::model::words::grouped;

pub const MIB: usize = 1 << 20;
pub const FIELD_BYTES: usize = MIB;
pub const ROW_BYTES: usize = 16 * MIB;
/// As many as a worksheet has.
pub const COLUMNS: usize = 16_384;
/// How far down the header is looked for.
pub const HEADER_LINES: usize = 200;
/// All parts of an xlsx file, unpacked.
pub const WORKBOOK_BYTES: u64 = 2048 * MIB as u64;
/// What cannot be streamed: an xlsx file's shared texts and styles, or a whole xls file.
pub const WORKBOOK_MEMORY_BYTES: u64 = 256 * MIB as u64;
/// An ods file's cells, which are all loaded.
pub const ODS_MEMORY_BYTES: u64 = 512 * MIB as u64;
/// Shared texts, merged areas and the like, each of which takes memory even when it is empty.
pub const WORKBOOK_ITEMS: usize = 8_000_000;

/// The text of a sheet's cells. A workbook stores a text once, so a small file can repeat it without end.
pub fn sheet_text_bytes(file_size: u64) -> u64 {
    file_size.saturating_mul(500).saturating_add(32 * MIB as u64)
}

pub fn too_much_repeated_text() -> Error {
    Error::refused("the sheet repeats long texts past the limit of 32 MiB plus 500 times the file's size")
        .hint("remove the column of long texts, or save the sheet as CSV")
}

pub fn too_many_in_workbook(what: &str) -> Error {
    Error::refused(format!("the workbook has more than the limit of {} {what}", grouped(WORKBOOK_ITEMS)))
        .hint("save the sheet as CSV, which has no limit")
}

pub fn field_too_long() -> Error {
    Error::refused(format!("a field is longer than the limit of {} MiB", FIELD_BYTES / MIB))
        .hint("shorten the value, or leave its column out of the extract")
}

pub fn row_too_long() -> Error {
    Error::refused(format!("a row is longer than the limit of {} MiB", ROW_BYTES / MIB))
        .hint("check that the file is a table, and that no quote in this row is left open")
}

pub fn too_many_columns() -> Error {
    Error::refused(format!("a row has more than the limit of {} columns", grouped(COLUMNS)))
        .hint("check that the file has line ends, or extract fewer columns")
}

pub fn workbook_too_large(what: &str, limit: u64) -> Error {
    Error::refused(format!("the size of {what} is past the limit of {} MiB", grouped(limit / MIB as u64)))
        .hint("save the sheet as CSV, which has no limit")
}
