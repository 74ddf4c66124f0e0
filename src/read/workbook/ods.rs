//! Looks through an ods file before it is loaded, for its marks and for repeats that would fill the memory.

use std::io::BufRead;

use calamine::Dimensions;
use foldhash::HashMap;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::book::damaged;
use super::marks::Marks;
use crate::error::Result;
use crate::read::limits;

/// What a loaded cell takes besides its text: a value and a formula.
const CELL_BYTES: u64 = 56;

/// The marks of each sheet in `content.xml`.
pub fn survey(content: impl BufRead) -> Result<HashMap<String, Marks>> {
    let mut xml = quick_xml::Reader::from_reader(content);
    xml.config_mut().expand_empty_elements = true;
    let mut survey = Survey::default();
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => survey.start(&tag),
            Event::End(tag) => survey.end(tag.name().as_ref()),
            Event::Text(text) => survey.add_text(text.len() as u64),
            Event::Eof => return Ok(survey.sheets),
            _ => {}
        }
        let cells = u64::from(survey.height) * u64::from(survey.width);
        if survey.bytes.saturating_add(cells.saturating_mul(CELL_BYTES)) > limits::ODS_MEMORY_BYTES {
            return Err(limits::workbook_too_large("the ods file's cells", limits::ODS_MEMORY_BYTES));
        }
    }
}

#[derive(Default)]
struct Survey {
    sheets: HashMap<String, Marks>,
    name: String,
    marks: Marks,
    row: u32,
    row_repeats: u32,
    column: u32,
    /// 0 outside a cell.
    column_repeats: u32,
    /// The extent of this sheet's filled cells, all of which is held in memory.
    height: u32,
    width: u32,
    /// All texts, and the cells of earlier sheets.
    bytes: u64,
}

impl Survey {
    fn start(&mut self, tag: &BytesStart<'_>) {
        let count = |name| attribute(tag, name).and_then(|count| count.parse::<u64>().ok()).unwrap_or(1);
        let count = |name| u32::try_from(count(name).max(1)).unwrap_or(u32::MAX);
        match tag.name().as_ref() {
            "table:table" => (self.name, self.row) = (attribute(tag, "table:name").unwrap_or_default(), 0),
            "table:table-row" => (self.row_repeats, self.column) = (count("table:number-rows-repeated"), 0),
            "text:s" => self.add_text(count("text:c").into()),
            "table:table-cell" | "table:covered-table-cell" => {
                self.column_repeats = count("table:number-columns-repeated");
                let start = (self.row, self.column);
                let end = (
                    self.row.saturating_add(count("table:number-rows-spanned") - 1),
                    self.column.saturating_add(count("table:number-columns-spanned") - 1),
                );
                if end != start {
                    self.marks.merged.push(Dimensions { start, end });
                }
                let has_value = tag.contains("office:value") || tag.contains("-value=");
                let has_formula = tag.contains("table:formula");
                if has_formula && !has_value {
                    self.marks.uncomputed.push(start);
                }
                if has_value || has_formula {
                    self.height = self.row.saturating_add(self.row_repeats);
                    self.width = self.width.max(self.column.saturating_add(self.column_repeats));
                    // An attribute may hold the text or a formula.
                    self.add_text((tag.len() as u64).saturating_sub(128));
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "table:table" => {
                self.bytes = self.bytes.saturating_add(u64::from(self.height) * u64::from(self.width) * CELL_BYTES);
                (self.height, self.width) = (0, 0);
                self.sheets.insert(std::mem::take(&mut self.name), std::mem::take(&mut self.marks));
            }
            "table:table-row" => self.row = self.row.saturating_add(self.row_repeats),
            "table:table-cell" | "table:covered-table-cell" => {
                self.column = self.column.saturating_add(std::mem::take(&mut self.column_repeats));
            }
            _ => {}
        }
    }

    fn add_text(&mut self, length: u64) {
        let repeats = u64::from(self.row_repeats) * u64::from(self.column_repeats);
        self.bytes = self.bytes.saturating_add(length.saturating_mul(repeats));
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
