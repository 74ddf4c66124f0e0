//! Puts a sheet's cells together as rows of text.

use std::ops::ControlFlow;

use calamine::{Data, DataRef, ExcelDateTime, Reader, Sheets};
use chrono::NaiveTime;

use super::book::{Book, damaged, guarded};
use super::xls_zeros::{self, Widths, padded_width};
use crate::error::{Error, Result};
use crate::model::value::timestamp_text;
use crate::read::limits;
use crate::read::table::{NativeType, RowBuffer, Visit};

/// Visits the rows of a sheet that hold anything. `uncomputed` is where its formulas lack a result, in reading order.
pub fn walk(book: &mut Book, sheet: &str, name: &str, uncomputed: &[(u32, u32)], visit: &mut Visit<'_>) -> Result<()> {
    let mut rows = RowAssembler {
        name,
        visit,
        uncomputed,
        buffer: RowBuffer::default(),
        row_index: 0,
        row_count: 1,
        file_size: book.file.size(),
        text_bytes: 0,
    };
    let placed = |error: Error| error.at(name);
    let xls_sheet = book
        .sheets
        .sheet_names()
        .iter()
        .position(|name| name == sheet)
        .filter(|_| matches!(book.sheets, Sheets::Xls(_)));
    let xls_widths = xls_sheet.map_or_else(Widths::default, |sheet| xls_zeros::widths(&book.file, sheet));
    match &mut book.sheets {
        Sheets::Xlsx(book) => {
            let mut cells = guarded(move || book.worksheet_cells_reader(sheet)).map_err(placed)?;
            rows.row_count = u64::from(cells.dimensions().end.0) + 1;
            let widths: Vec<usize> = cells.styles().iter().map(width_of_style).collect();
            while let Some((cell, style)) = guarded(|| cells.next_cell_with_style_id()).map_err(placed)? {
                if rows.add(cell.get_position(), cell.get_value(), widths.get(style).copied().unwrap_or(0))?.is_break()
                {
                    return Ok(());
                }
            }
        }
        Sheets::Xlsb(book) => {
            let mut cells = guarded(move || book.worksheet_cells_reader(sheet)).map_err(placed)?;
            rows.row_count = u64::from(cells.dimensions().end.0) + 1;
            while let Some(cell) = guarded(|| cells.next_cell()).map_err(placed)? {
                if rows.add(cell.get_position(), cell.get_value(), 0)?.is_break() {
                    return Ok(());
                }
            }
        }
        book => {
            let range = guarded(|| book.worksheet_range(sheet)).map_err(placed)?;
            let (top, left) = range.start().unwrap_or_default();
            rows.row_count = u64::from(top) + range.height().max(1) as u64;
            for (row, column, value) in range.used_cells() {
                let position = (top + row as u32, left + column as u32);
                if rows.add(position, &borrowed(value), xls_widths.get(&position).copied().unwrap_or(0))?.is_break() {
                    return Ok(());
                }
            }
        }
    }
    if rows.add_uncomputed_before((u32::MAX, u32::MAX))?.is_break() {
        return Ok(());
    }
    rows.flush().map(drop)
}

fn width_of_style(style: &calamine::Style) -> usize {
    padded_width(style.number_format.as_ref().map_or("", |format| &format.format_code))
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(flag) => DataRef::Bool(*flag),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

/// Gathers cells, which come in reading order, into rows.
struct RowAssembler<'a, 'v> {
    name: &'a str,
    visit: &'a mut Visit<'v>,
    buffer: RowBuffer,
    row_index: u32,
    row_count: u64,
    file_size: u64,
    /// Those not yet reached.
    uncomputed: &'a [(u32, u32)],
    text_bytes: u64,
}

impl RowAssembler<'_, '_> {
    fn add(&mut self, position: (u32, u32), value: &DataRef<'_>, width: usize) -> Result<ControlFlow<()>> {
        if *value == DataRef::Empty {
            return Ok(ControlFlow::Continue(()));
        }
        if self.add_uncomputed_before(position)?.is_break() || self.move_to(position)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        self.push(value, width);
        Ok(ControlFlow::Continue(()))
    }

    fn add_uncomputed_before(&mut self, end: (u32, u32)) -> Result<ControlFlow<()>> {
        while let Some(&position) = self.uncomputed.first().filter(|position| **position <= end) {
            self.uncomputed = &self.uncomputed[1..];
            if position == end {
                break;
            } else if self.move_to(position)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.buffer.push(NativeType::Uncomputed, "=…");
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Makes this the next cell that is pushed.
    fn move_to(&mut self, (row, column): (u32, u32)) -> Result<ControlFlow<()>> {
        if row != self.row_index && self.flush()?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let column = column as usize;
        let went_back = row < self.row_index;
        self.row_index = row;
        if went_back || column < self.buffer.width() {
            return Err(self.here(damaged("its cells are out of order")));
        } else if column >= limits::COLUMNS {
            return Err(self.here(limits::too_many_columns()));
        } else if self.buffer.bytes() > limits::ROW_BYTES {
            return Err(self.here(limits::row_too_long()));
        }
        for _ in self.buffer.width()..column {
            self.buffer.push(NativeType::Text, "");
        }
        Ok(ControlFlow::Continue(()))
    }

    fn push(&mut self, value: &DataRef<'_>, width: usize) {
        let buffer = &mut self.buffer;
        match value {
            DataRef::Int(number) => buffer.push(NativeType::Number, format_args!("{number:0width$}")),
            DataRef::Float(number) if number.fract() == 0.0 => {
                buffer.push(NativeType::Float, format_args!("{number:0width$}"))
            }
            DataRef::Float(number) => buffer.push(NativeType::Float, number),
            DataRef::String(text) | DataRef::DurationIso(text) => buffer.push(NativeType::Text, text),
            DataRef::SharedString(text) => buffer.push(NativeType::Text, text),
            DataRef::Bool(flag) => buffer.push(NativeType::Text, if *flag { "TRUE" } else { "FALSE" }),
            DataRef::DateTime(moment) => push_date(buffer, moment),
            DataRef::DateTimeIso(text) => buffer.push(NativeType::Date, text),
            DataRef::Error(error) => buffer.push(NativeType::Broken, error),
            DataRef::Empty => {}
        }
    }

    fn here(&self, error: Error) -> Error {
        error.at(format!("{}, line {}", self.name, u64::from(self.row_index) + 1))
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        let line = u64::from(self.row_index) + 1;
        let row = self.buffer.row(line, self.file_size.saturating_mul(line) / self.row_count);
        row.check_size().map_err(|error| self.here(error))?;
        self.text_bytes += row.text.len() as u64;
        if self.text_bytes > limits::sheet_text_bytes(self.file_size) {
            return Err(self.here(limits::too_much_repeated_text()));
        }
        let flow = if row.is_blank() { ControlFlow::Continue(()) } else { (self.visit)(&row)? };
        self.buffer.clear();
        Ok(flow)
    }
}

fn push_date(buffer: &mut RowBuffer, moment: &ExcelDateTime) {
    /// The first day of the year 10000.
    const END: f64 = 2_958_466.0;
    let serial = moment.as_f64();
    match Some(moment).filter(|_| (0.0..END).contains(&serial)).and_then(ExcelDateTime::as_datetime) {
        None => buffer.push(NativeType::Broken, serial),
        Some(time) if serial < 1.0 => buffer.push(NativeType::Date, time.time()),
        Some(_) if moment.is_duration() => buffer.push(NativeType::Date, format_args!("{serial} days")),
        Some(time) if time.time() == NaiveTime::MIN => buffer.push(NativeType::Date, time.date()),
        Some(time) => buffer.push(NativeType::Date, timestamp_text(time)),
    }
}
