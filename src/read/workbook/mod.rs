//! Reads one sheet of an xlsx, xlsb, xls or ods workbook as a table.
//!
//! [`open`] has `book` check the file's size and open it, and `choice` pick the sheet with the wanted columns. `rows`
//! then puts the sheet's cells together as rows. An xlsx or xlsb sheet is streamed; the others are held in memory.
//! `marks` finds merged cells, by which `two_rows` joins a header and `merged` fills the rows below it.
//!
//! Unlike text, a cell here says whether it is a number, a date or an error. That is passed on, so that an ID which a
//! spreadsheet took for a date can be refused.

mod book;
mod choice;
mod marks;
mod merged;
mod ods;
mod rows;
mod two_rows;
mod xls_zeros;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use self::book::{Book, Contents, check_size, open_book};
pub use self::book::{Format, format_of_zip};
use self::choice::{ChosenSheet, choose_sheet, eligible_sheets};
use self::marks::Marks;
use self::merged::{Filler, amount_columns};
use self::rows::walk;
use super::bytes::SharedFile;
use super::header::{self, Sought};
use super::limits;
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
    contents: Rc<Contents>,
    /// Of the merged areas, only those that fill data rows.
    marks: Marks,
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
    let contents = Rc::new(check_size(&file, format).map_err(placed)?);
    let mut book = open_book(&file, format, contents.clone()).map_err(placed)?;
    let sheets = eligible_sheets(&book, options.sheet.as_deref()).map_err(placed)?;
    let ChosenSheet { sheet, header_line, headers, mut merged } =
        choose_sheet(&mut book, name, &sheets, sought, options.header.as_deref()).map_err(placed)?;
    let name = format!("{name}, sheet {}", quoted(&sheet));
    let sheet_among_several = (sheets.len() > 1).then(|| sheet.clone());
    let layout =
        Layout { name, headers, sheet_among_several, point_by_default: false, workbook: true, may_hold_totals: true };
    let amounts = amount_columns(&layout, sought);
    merged.retain(|area| {
        let is_below_header = u64::from(area.start.0) >= header_line;
        is_below_header && area.end.0 > area.start.0 && !amounts.contains(&(area.start.1 as usize))
    });
    let uncomputed = marks::uncomputed(&mut book, &sheet).map_err(|error| error.at(&layout.name))?;
    let marks = Marks { merged, uncomputed };
    Ok(SheetTable { file, format, contents, marks, book: RefCell::new(Some(book)), sheet, header_line, layout })
}

impl SheetTable {
    fn walk(&self, visit: &mut Visit<'_>) -> Result<()> {
        let name = &self.layout.name;
        let mut book = self
            .book
            .take()
            .map_or_else(|| open_book(&self.file, self.format, self.contents.clone()), Ok)
            .map_err(|error| error.at(name))?;
        walk(&mut book, &self.sheet, name, &self.marks.uncomputed, visit)?;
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
        let mut filler = Filler::new(&self.marks.merged);
        let mut filled_bytes = 0;
        self.walk(&mut |row| {
            let is_data = row.line > self.header_line && !header::is_repeat(row, &self.layout.headers);
            if !is_data {
                return Ok(ControlFlow::Continue(()));
            }
            let row = filler.fill(row);
            filled_bytes += row.text.len() as u64;
            if filled_bytes > limits::sheet_text_bytes(self.file.size()) {
                return Err(limits::too_much_repeated_text().at(self.layout.place(row.line)));
            }
            visit(&row)
        })?;
        Ok(vec![
            self.format.to_string(),
            format!("sheet {}", quoted(&self.sheet)),
            if self.header_line == 0 { "no header".to_owned() } else { format!("header on line {}", self.header_line) },
        ])
    }
}
