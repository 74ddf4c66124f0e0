//! xlsx and xls: picking the sheet, and cells that have a type of their own.

use keybridge::read::ReadOptions;
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

use crate::fixture::*;

fn sheet<'a>(book: &'a mut Workbook, name: &str) -> &'a mut Worksheet {
    let sheet = book.add_worksheet().set_name(name).unwrap();
    sheet.write(0, 0, "Suppliers").unwrap().write_row(2, 1, ["ID", "Name", "Day", "Amount"]).unwrap()
}

fn format(code: &str) -> Format {
    Format::new().set_num_format(code)
}

fn sample() -> Workbook {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "Notes").unwrap();
    let data = sheet(&mut book, "Data");
    data.write_with_format(3, 1, 7, &format("000")).unwrap().write(3, 2, "Müller Söhne").unwrap();
    data.write_with_format(3, 3, 46387.75, &format("dd.mm.yyyy")).unwrap().write(3, 4, 1234.5).unwrap();
    data.write_row(5, 1, ["008", "Bäckerei Groß", "", "12,50-"]).unwrap();
    book
}

#[test]
fn the_sheet_is_picked_by_its_headers_whatever_the_extension() {
    let bytes = sample().save_to_buffer().unwrap();
    let outcome = read(&bytes);
    outcome.is(&CLEAN);
    assert_eq!(outcome.lines, [4, 6]);
    assert!(outcome.from_workbook);
    mentions(&outcome.reading.summary, &["xlsx, sheet \"Data\", header on line 3"]);
    read(gzip(&bytes)).is(&CLEAN);
}

#[test]
fn an_xls_file_reads_the_same() {
    read(include_bytes!("sample.xls")).is(&CLEAN);
}

#[test]
fn two_fitting_sheets_need_a_name() {
    let mut book = sample();
    sheet(&mut book, "Old").set_hidden(true);
    read(book.save_to_buffer().unwrap()).is(&CLEAN);
    sheet(&mut book, "More").write(3, 1, 9).unwrap();
    let bytes = book.save_to_buffer().unwrap();
    mentions(&refusal(&bytes), &["\"Data\", \"More\"", "read.sheet"]);
    read_as(&bytes, &feed(), &options("sheet = 'more'")).unwrap().is(&["9|||"]);
    mentions(&said(&read_as(&bytes, &feed(), &options("sheet = 'Dta'")).unwrap_err()), &["did you mean \"Data\""]);
}

#[test]
fn numbers_as_ids_are_whole_and_short() {
    let mut book = Workbook::new();
    let data = sheet(&mut book, "Data");
    data.write_column(3, 1, [8e9, 1_234_567_890_123_456_789.0, 1.1]).unwrap();
    data.write_with_format(6, 1, 46387, &format("d-mmm")).unwrap().write(7, 1, "123456789012345000").unwrap();
    let outcome = read(book.save_to_buffer().unwrap());
    assert_eq!(outcome.rows, ["8000000000|||", "|||", "|||", "|||", "123456789012345000|||"]);
    outcome.has_faults(&["past the fifteenth", "with decimals", "for a date"]);
}

#[test]
fn number_cells_need_no_mark_and_prove_none() {
    let mut book = Workbook::new();
    let data = sheet(&mut book, "Data");
    data.write_column(3, 4, [1.125, 0.1 + 0.2, 1e-7]).unwrap().write(3, 3, 20_261_231).unwrap();
    let options = options("decimal = ','");
    let rows = ["||2026-12-31|1.125", "|||0.30000000000000004", "|||0.0000001"];
    read_as(book.save_to_buffer().unwrap(), &feed(), &options).unwrap().is(&rows);
    book.worksheet_from_index(0).unwrap().write(6, 4, "1.100").unwrap();
    mentions(&refusal(book.save_to_buffer().unwrap()), &["sheet \"Data\", line 7", "read.decimal"]);
}

#[test]
fn error_cells_and_bare_serial_numbers_are_faults() {
    let mut book = Workbook::new();
    sheet(&mut book, "Data").write(3, 2, Formula::new("NA()").set_result("#N/A")).unwrap().write(3, 3, 46387).unwrap();
    read(book.save_to_buffer().unwrap()).has_faults(&["\"#N/A\" is an error value", "serial number"]);
}

#[test]
fn a_workbook_that_is_cut_off_is_refused() {
    let (xlsx, xls) = (sample().save_to_buffer().unwrap(), include_bytes!("sample.xls"));
    for bytes in [xlsx.as_slice(), xls] {
        for length in (8..bytes.len() * 3 / 4).step_by(97) {
            let outcome = read_as(&bytes[..length], &feed(), &ReadOptions::default());
            mentions(&said(&outcome.unwrap_err()), &["workbook"]);
        }
    }
}
