//! Merged cells, headers of two rows, and what else a sheet's values do not show.

use std::io::{Cursor, Write};

use keybridge::read::{Cell, ReadOptions};
use rust_xlsxwriter::{Format, Workbook};

use crate::fixture::*;

#[test]
fn a_merged_cell_fills_its_rows_but_an_amount_counts_once() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["id", "name", "day", "amount"]).unwrap();
    sheet.write_column(1, 0, ["1", "2", "3"]).unwrap();
    sheet.merge_range(1, 1, 2, 1, "North", &Format::new()).unwrap();
    sheet.merge_range(1, 3, 2, 3, "10", &Format::new()).unwrap();
    read(book.save_to_buffer().unwrap()).is(&["1|North||10", "2|North||", "3|||"]);
}

#[test]
fn a_header_of_two_rows_has_both_names() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write_row(1, 0, ["Store", "Units", "Sales", "Units", "Sales"]).unwrap();
    sheet.merge_range(0, 1, 0, 2, "Week 1", &Format::new()).unwrap();
    sheet.merge_range(0, 3, 0, 4, "Week 2", &Format::new()).unwrap();
    sheet.write_row(2, 0, [1, 2, 3, 4, 5]).unwrap();
    let bytes = book.save_to_buffer().unwrap();
    for header in ["Week 2 Units", "Units#2"] {
        let columns = wanted(&[("Store", Cell::Id), (header, Cell::Id)]);
        read_as(&bytes, &columns, &ReadOptions::default()).unwrap().is(&["1|4"]);
    }
}

#[test]
fn a_long_text_cannot_be_repeated_without_end() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["id", "name", "day", "amount"]).unwrap();
    sheet.write_column(1, 1, vec!["x".repeat(32_000).as_str(); 2000]).unwrap();
    mentions(&refusal(book.save_to_buffer().unwrap()), &["repeats long texts", "line"]);
}

fn ods(rows: &str) -> Vec<u8> {
    let header = ["id", "name", "day", "amount"].map(|name| text_cell(name, "")).concat();
    let content = format!(
        "<office:document-content><table:table table:name=\"S\"><table:table-row>{header}</table:table-row>{rows}\
         </table:table></office:document-content>"
    );
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn text_cell(text: &str, attributes: &str) -> String {
    format!("<table:table-cell office:value-type=\"string\" {attributes}><text:p>{text}</text:p></table:table-cell>")
}

#[test]
fn an_ods_file_has_merged_cells_and_formulas_too() {
    let merged = text_cell("7", "table:number-rows-spanned=\"2\"");
    let outcome = read(ods(&format!(
        "<table:table-row>{merged}</table:table-row><table:table-row><table:covered-table-cell/>\
         <table:table-cell table:formula=\"of:=1\"/></table:table-row>"
    )));
    assert_eq!(outcome.rows, ["7|||", "7|||"]);
    outcome.has_faults(&["without a stored result"]);
}

#[test]
fn an_ods_file_cannot_repeat_cells_without_end() {
    let cell = text_cell("x", "table:number-columns-repeated=\"99\"");
    let rows = format!("<table:table-row table:number-rows-repeated=\"999999\">{cell}</table:table-row>");
    mentions(&refusal(ods(&rows)), &["past the limit"]);
}
