//! Reads one sheet of an xlsx or xls workbook as a table.
//!
//! [`open`] has `book` check the file's size and open it, and `choice` pick the sheet with the wanted columns. `rows`
//! then puts the sheet's cells together as rows. An xlsx sheet is streamed; an xls file is held in memory.
//!
//! Unlike text, a cell here says whether it is a number, a date or an error. That is passed on, so that an ID which a
//! spreadsheet took for a date can be refused.

mod book;
mod choice;
mod rows;

use std::cell::RefCell;
use std::ops::ControlFlow;

pub use self::book::Format;
use self::book::{Book, check_size, open_book};
use self::choice::{ChosenSheet, choose_sheet, eligible_sheets};
use self::rows::walk;
use super::bytes::SharedFile;
use super::header::{self, Sought};
use super::options::ReadOptions;
use super::table::{Layout, Table, Visit};
use crate::error::{Error, Result};
use crate::model::value::trim;
use crate::model::words::quoted;

pub struct SheetTable {
    file: SharedFile,
    format: Format,
    /// Taken during a walk, so a look ahead opens its own.
    book: RefCell<Option<Book>>,
    sheet: String,
    /// 0 when the sheet has none.
    header_line: u64,
    layout: Layout,
}

pub fn open(
    file: SharedFile,
    format: Format,
    name: &str,
    sought: Sought<'_>,
    options: &ReadOptions,
) -> Result<SheetTable> {
    let placed = |error: Error| if error.place.is_some() { error } else { error.at(name) };
    check_size(&file, format).map_err(placed)?;
    let mut book = open_book(&file, format).map_err(placed)?;
    let sheets = eligible_sheets(&book, options.sheet.as_deref()).map_err(placed)?;
    let ChosenSheet { sheet, header_line, headers } =
        choose_sheet(&mut book, name, &sheets, sought, options.header.as_deref()).map_err(placed)?;
    let name = format!("{name}, sheet {}", quoted(&sheet));
    let sheet_among_several = (sheets.len() > 1).then(|| sheet.clone());
    let layout =
        Layout { name, headers, sheet_among_several, point_by_default: false, workbook: true, may_hold_totals: true };
    Ok(SheetTable { file, format, book: RefCell::new(Some(book)), sheet, header_line, layout })
}

impl SheetTable {
    fn walk(&self, visit: &mut Visit<'_>) -> Result<()> {
        let name = &self.layout.name;
        let mut book =
            self.book.take().map_or_else(|| open_book(&self.file, self.format), Ok).map_err(|error| error.at(name))?;
        walk(&mut book, &self.sheet, name, self.file.size(), visit)?;
        self.book.replace(Some(book));
        Ok(())
    }
}

impl Table for SheetTable {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A row's filled cells are joined by a space, since a label and its value often stand side by side.
    fn titles(&self) -> Result<Vec<String>> {
        let mut titles = Vec::new();
        self.walk(&mut |row| {
            if row.line >= self.header_line {
                return Ok(ControlFlow::Break(()));
            }
            titles.push(row.cells().map(trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" "));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(titles)
    }

    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        self.walk(&mut |row| {
            let is_data = row.line > self.header_line && !header::is_repeat(row, &self.layout.headers);
            if is_data { visit(row) } else { Ok(ControlFlow::Continue(())) }
        })?;
        Ok(vec![
            self.format.to_string(),
            format!("sheet {}", quoted(&self.sheet)),
            if self.header_line == 0 { "no header".to_owned() } else { format!("header on line {}", self.header_line) },
        ])
    }
}

/// None for a zip that is no workbook.
pub fn format_of_zip(file: &SharedFile) -> Option<Format> {
    let zip = zip::ZipArchive::new(file.clone()).ok()?;
    zip.file_names().flatten().any(|name| name.starts_with("xl/")).then_some(Format::Xlsx)
}
