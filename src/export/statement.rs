//! A workbook for people to read: titled tables with amounts in columns, and their totals under them.

use std::path::Path;

use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::sink::SinkError;
use super::staging::{self, StagedFile};
use super::xlsx::exact_number;
use crate::error::Result;
use crate::model::value::{Row, Text, Type};
use crate::model::words::printable;

pub struct Statement {
    pub tables: Vec<StatementTable>,
    /// In these columns, anything but zero stands out.
    pub must_be_zero: &'static [&'static str],
}

pub struct StatementTable {
    pub sheet: &'static str,
    pub title: String,
    /// Lines under the title.
    pub about: Vec<String>,
    pub columns: Vec<(Text, Type)>,
    pub rows: Vec<Row>,
    /// Their first cell reads "Total".
    pub totals: Vec<Row>,
}

impl Statement {
    pub fn write(&self, path: &Path) -> Result<()> {
        let write = || -> Result<(), SinkError> {
            let mut book = Workbook::new();
            for table in &self.tables {
                self.fill(book.add_worksheet(), table)?;
            }
            let (file, staged) = staging::open(path)?;
            book.save_to_writer(file)?;
            Ok(staged.map_or(Ok(()), StagedFile::persist)?)
        };
        write().map_err(|error| error.at(&printable(&path.display().to_string())))
    }

    fn fill(&self, sheet: &mut Worksheet, table: &StatementTable) -> Result<(), XlsxError> {
        sheet.set_name(table.sheet)?.set_landscape().set_print_fit_to_pages(1, 0).set_screen_gridlines(false);
        sheet.write_string_with_format(0, 0, &table.title, &Format::new().set_bold().set_font_size(14))?;
        for (row, line) in (1..).zip(&table.about) {
            sheet.write_string(row, 0, line)?;
        }
        let header = table.about.len() as u32 + 2;
        let last = header + table.rows.len() as u32;
        for (at, (name, kind)) in table.columns.iter().enumerate() {
            let column = at as u16;
            let cells = || table.rows.iter().chain(&table.totals).map(|row| row[at].as_str());
            let decimals = cells().filter_map(|cell| Some(cell.split_once('.')?.1.len())).fold(2, usize::max);
            let plain = match kind {
                Type::Decimal => Format::new().set_num_format(format!("#,##0.{}", "0".repeat(decimals))),
                Type::Integer => Format::new().set_num_format("#,##0"),
                _ => Format::new().set_num_format("@"),
            };
            let plain = if *kind == Type::Text { plain } else { plain.set_align(FormatAlign::Right) };
            let heading = plain.clone().set_bold().set_background_color(Color::RGB(0xDD_E5_F0));
            let widest = cells().map(|cell| cell.chars().count()).fold(name.len(), usize::max);
            sheet.set_column_width(column, (widest + 7).min(50) as f64)?;
            sheet.write_string_with_format(header, column, name[..1].to_uppercase() + &name[1..], &heading)?;
            // A gap keeps the totals out of the filter and its sorting.
            let rows = (header + 1..=last).chain(last + 2..);
            for (row, cell) in rows.zip(cells()) {
                let mut format = plain.clone();
                if row > last {
                    format = format.set_bold().set_border_top(FormatBorder::Thin);
                }
                if cell != "0" && self.must_be_zero.contains(&name.as_str()) {
                    format = format.set_bold().set_font_color(Color::RGB(0xC0_00_00));
                }
                let cell = if row > last && at == 0 { "Total" } else { cell };
                match exact_number(cell, *kind).filter(|_| !cell.is_empty()) {
                    Some(number) => sheet.write_number_with_format(row, column, number, &format)?,
                    None => sheet.write_string_with_format(row, column, cell, &format)?,
                };
            }
        }
        sheet.set_freeze_panes(header + 1, 0)?.set_repeat_rows(header, header)?;
        sheet.autofilter(header, 0, last, table.columns.len().saturating_sub(1) as u16).map(drop)
    }
}
