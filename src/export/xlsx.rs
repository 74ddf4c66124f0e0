//! Writes an xlsx workbook. A value that a spreadsheet's numbers cannot hold exactly is written as text.

use std::fs::File;

use chrono::{Datelike, NaiveDateTime, NaiveTime, Timelike};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::sink::{Sink, SinkError};
use crate::model::value::{Text, Type, parse_date, parse_timestamp};
use crate::model::words::grouped;

/// Below the header.
const SHEET_ROWS: u64 = 1_048_575;

/// A workbook of one sheet, whose rows go to a temporary file as they come.
pub struct XlsxSink {
    file: File,
    book: Workbook,
    columns: u16,
    kinds: Vec<Type>,
    rows: u64,
    text: Format,
    whole: Format,
    date: Format,
    time: Format,
}

impl XlsxSink {
    pub fn new(file: File, columns: &[(Text, Type)]) -> Result<Self, SinkError> {
        let format = |code: &str| Format::new().set_num_format(code);
        let text = format("@");
        let whole = format("0");
        let date = format("yyyy-mm-dd");
        let time = format("yyyy-mm-dd hh:mm:ss");
        let mut book = Workbook::new();
        let sheet = book.add_worksheet_with_constant_memory()?.set_freeze_panes(1, 0)?;
        let bold = text.clone().set_bold();
        let count = u16::try_from(columns.len()).map_err(|_| XlsxError::RowColumnLimitError)?;
        for (column, (name, kind)) in (0..count).zip(columns) {
            sheet.set_column_width(column, (name.chars().count() + 4).clamp(20, 60) as f64)?;
            // The whole column is formatted, so that an ID typed into a new row keeps its zeros too.
            match kind {
                Type::Text => sheet.set_column_format(column, &text)?,
                Type::Date => sheet.set_column_format(column, &date)?,
                Type::Timestamp => sheet.set_column_format(column, &time)?,
                _ => &mut *sheet,
            }
            .write_string_with_format(0, column, name.as_str(), &bold)?;
        }
        let kinds = columns.iter().map(|(_, kind)| *kind).collect();
        Ok(Self { file, book, columns: count, kinds, rows: 0, text, whole, date, time })
    }

    fn write_row(&mut self, row: u32, values: &[Text]) -> Result<(), XlsxError> {
        let sheet: &mut Worksheet = self.book.worksheet_from_index(0)?;
        for (column, (value, &kind)) in (0..self.columns).zip(values.iter().zip(&self.kinds)) {
            if value.is_empty() {
                continue;
            }
            match (kind, exact_number(value, kind)) {
                (Type::Boolean, Some(flag)) => sheet.write_boolean(row, column, flag != 0.0),
                (Type::Integer, Some(number)) => sheet.write_number_with_format(row, column, number, &self.whole),
                (Type::Date, Some(serial)) => sheet.write_number_with_format(row, column, serial, &self.date),
                (Type::Timestamp, Some(serial)) => sheet.write_number_with_format(row, column, serial, &self.time),
                (_, Some(number)) => sheet.write_number(row, column, number),
                (_, None) => sheet.write_string_with_format(row, column, value.as_str(), &self.text),
            }?;
        }
        Ok(())
    }
}

impl Sink for XlsxSink {
    fn row(&mut self, values: &[Text]) -> Result<(), SinkError> {
        self.rows += 1;
        if self.rows > SHEET_ROWS {
            return Err(SinkError::DoesNotFit(format!("a sheet holds at most {} rows", grouped(SHEET_ROWS))));
        }
        self.write_row(self.rows as u32, values).map_err(|error| match error {
            XlsxError::MaxStringLengthExceeded => {
                SinkError::DoesNotFit(format!("row {} has more text than a cell holds", grouped(self.rows)))
            }
            other => other.into(),
        })
    }

    fn finish(mut self: Box<Self>) -> Result<(), SinkError> {
        self.book.worksheet_from_index(0)?.autofilter(0, 0, self.rows as u32, self.columns.saturating_sub(1))?;
        Ok(self.book.save_to_writer(self.file)?)
    }
}

/// The value as a spreadsheet's number, if it comes back from there unchanged.
pub fn exact_number(value: &str, kind: Type) -> Option<f64> {
    match kind {
        Type::Text => None,
        _ if !kind.is_canonical(value) => None,
        Type::Date => serial(parse_date(value)?.and_time(NaiveTime::MIN)),
        Type::Timestamp => serial(parse_timestamp(value)?),
        _ => {
            let digits = value.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
            value.parse().ok().filter(|_| digits <= 15)
        }
    }
}

/// Spreadsheets disagree on days before March 1900, and round fractions of a second.
fn serial(time: NaiveDateTime) -> Option<f64> {
    const DAY_ZERO: i32 = 693_594;
    let days = time.num_days_from_ce() - DAY_ZERO;
    (days > 60 && time.nanosecond() == 0)
        .then(|| f64::from(days) + f64::from(time.num_seconds_from_midnight()) / 86_400.0)
}
