//! Collects the worksheets of an XML spreadsheet, the form of Excel 2003.

use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::damaged;
use super::sheet::{Budget, Cell, Sheet, without_float_noise};
use crate::error::{Error, Result};
use crate::read::table::NativeType;

#[derive(Default)]
struct Book {
    closed: Vec<Sheet>,
    sheet: Sheet,
    line: u64,
    column: Option<usize>,
    cell: Option<Cell>,
    in_data: bool,
    /// A comment has a `Data` of its own.
    in_comment: bool,
    complete: bool,
    budget: Budget,
}

pub fn sheets(text: &str, name: &str) -> Result<Vec<Sheet>> {
    let mut book = Book::default();
    book.read(text).map_err(|error| error.at(format!("{name}, line {}", book.line.max(1))))?;
    Ok(book.closed)
}

fn broken(why: impl std::fmt::Display) -> Error {
    damaged("XML spreadsheet", why)
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag
        .attributes()
        .with_checks(false)
        .map_while(|one| one.ok())
        .find(|one| one.key.local_name().as_ref() == name)?;
    Some(unescape(&found.value).map_or_else(|_| found.value.to_string(), |value| value.into_owned()))
}

fn count(tag: &BytesStart<'_>, name: &str) -> Result<Option<u32>> {
    attribute(tag, name)
        .map(|value| value.trim().parse().map_err(|_| broken(format!("{name} is no count"))))
        .transpose()
}

impl Book {
    fn read(&mut self, text: &str) -> Result<()> {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        while !self.complete {
            match reader.read_event().map_err(broken)? {
                Event::Start(tag) => self.start(&tag)?,
                Event::End(tag) => self.end(tag.local_name().as_ref())?,
                Event::Text(text) => self.write(&text.xml10_content()),
                Event::CData(text) => self.write(&text.xml10_content()),
                Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(broken)? {
                    Some(c) => self.write(c.encode_utf8(&mut [0; 4])),
                    None => self.write(resolve_predefined_entity(&entity).ok_or_else(|| broken("an unknown entity"))?),
                },
                Event::Eof => return Err(broken("the workbook is not closed")),
                _ => {}
            }
        }
        Ok(())
    }

    fn start(&mut self, tag: &BytesStart<'_>) -> Result<()> {
        match tag.local_name().as_ref() {
            "Worksheet" => {
                self.budget.spend(size_of::<Sheet>())?;
                self.sheet = Sheet::named(attribute(tag, "Name").unwrap_or_default());
                self.line = 0;
            }
            "Row" => {
                let line = count(tag, "Index")?.map_or(0, u64::from).max(self.line + 1);
                // Rows that are left out still use up the spans above them.
                while self.line + 1 < line && self.sheet.has_spanning_cells() {
                    self.line += 1;
                    self.sheet.end_row(self.line, &mut self.budget)?;
                }
                self.line = line;
            }
            "Cell" => {
                self.column = count(tag, "Index")?.map(|index| index.saturating_sub(1) as usize);
                let across = count(tag, "MergeAcross")?.unwrap_or(0) as usize;
                let mut cell = Cell { across, down: count(tag, "MergeDown")?.unwrap_or(0).into(), ..Cell::EMPTY };
                if attribute(tag, "Formula").is_some() {
                    cell.native_type = NativeType::Broken;
                    cell.text = "a formula without a result".into();
                }
                self.cell = Some(cell);
            }
            "Comment" => self.in_comment = true,
            "Data" if !self.in_comment => {
                self.in_data = true;
                if let Some(cell) = &mut self.cell {
                    cell.text.clear();
                    cell.native_type = match attribute(tag, "Type").as_deref() {
                        Some("Number") => NativeType::Number,
                        Some("DateTime") => NativeType::Date,
                        Some("Error") => NativeType::Broken,
                        _ => NativeType::Text,
                    };
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str) {
        if let Some(cell) = self.cell.as_mut().filter(|_| self.in_data) {
            cell.text.push_str(text);
        }
    }

    fn end(&mut self, tag: &str) -> Result<()> {
        match tag {
            "Data" => self.in_data = false,
            "Comment" => self.in_comment = false,
            "Cell" => {
                if let Some(cell) = self.cell.take() {
                    self.sheet.add(self.column, as_meant(cell), &mut self.budget)?;
                }
            }
            "Row" => self.sheet.end_row(self.line, &mut self.budget)?,
            "Worksheet" => self.closed.push(std::mem::take(&mut self.sheet)),
            "Workbook" => self.complete = true,
            _ => {}
        }
        Ok(())
    }
}

/// The form writes every date with a time, and every time with a date.
fn as_meant(mut cell: Cell) -> Cell {
    if cell.native_type == NativeType::Date {
        let text = cell.text.trim().trim_end_matches(".000");
        cell.text = text.strip_prefix("1899-12-31T").or(text.strip_suffix("T00:00:00")).unwrap_or(text).into();
    } else if cell.native_type == NativeType::Number {
        cell.text = without_float_noise(cell.text.trim());
    }
    cell
}
