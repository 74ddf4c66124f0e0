//! SAP's list exports: text with tabs, and unconverted.

use crate::fixture::*;

const RULE: &str = "---------------------------------------------\r\n";
const PIPES: &str = "|ID |Name           |Day       |     Amount |\r\n";

#[test]
fn a_tab_list_over_two_pages_with_totals() {
    let page =
        |number| format!("31.12.2026\t\tDynamic List Display\t\t{number}\r\n\r\n\tID\tName\t\tAmount\tDay\r\n\r\n");
    let list = format!(
        "{}\t007\tMüller Söhne\t\t   1.234,50 \t31.12.2026\r\n*\t007\t\t\t1.234,50\r\n{}\
         \t008\tBäckerei Groß\t\t      12,50-\r\n\t**\t\t\t1.222,00\r\n",
        page(1),
        page(2)
    );
    let outcome = read(utf16(&list));
    outcome.is(&CLEAN);
    mentions(&outcome.reading.summary, &["SAP tab list", "UTF-16LE", "2 starred totals"]);
}

#[test]
fn a_tab_list_does_not_quote() {
    read("\tID\tAmount\tDay\tName\n\t1\t\t\t\"a\n\t2\t\t\t\"b\n").is(&["1|\"a||", "2|\"b||"]);
    read("\tID\tName\tAmount\tDay\n\t1\t\"Zum Adler\t5\n\t2\t3\" nail\t6\n").is(&["1|\"Zum Adler||5", "2|3\" nail||6"]);
}

#[test]
fn an_unnamed_index_column_loses_no_row() {
    read("\tid\tname\tday\tamount\n0\t1\ta\t\t5\n1\t2\tb\t\t6\n").is(&["1|a||5", "2|b||6"]);
}

#[test]
fn a_pipe_list_over_two_pages_with_totals() {
    let page =
        |number| format!("Table:  ZPURCH      {number}\r\n{RULE}|Purchases, page {number}   |\r\n{PIPES}|{RULE}");
    let list = format!(
        "{}|007|Müller Söhne   |31.12.2026|   1.234,50 |\r\n{RULE}\r\n\x0c{}\
         |008|Bäckerei Groß  |00.00.0000|      12,50-|\r\n|*  |               |          |   1.222,00 |\r\n{RULE}",
        page(1),
        page(2)
    );
    read(list).is(&CLEAN);
}

#[test]
fn a_pipe_list_is_cut_under_its_header() {
    let rows = "|1  |Müller|Söhne   |          |          1 |\n|2  |東京|商事      |          |          2 |\n\
                |3  |\"open          |          |          3 |\n|*  |Any other      |31.12.2026|          4 |\n";
    read(format!("{PIPES}{rows}")).is(&[
        "1|Müller|Söhne||1",
        "2|東京|商事||2",
        "3|\"open||3",
        "*|Any other|2026-12-31|4",
    ]);
}

#[test]
fn a_row_that_is_cut_off_is_a_fault() {
    read(format!("{PIPES}|1  |a              |          |   1.2")).has_faults(&["do not line up"]);
    read(format!("{PIPES}|1  |a  ")).has_faults(&["do not line up"]);
    read(format!("{PIPES}|123")).has_faults(&["do not line up"]);
}

#[test]
fn an_amount_under_no_heading_is_a_fault() {
    read("\tID\tName\t\tAmount\tDay\n\t1\ta\t12,50\t\t31.12.2026\n").has_faults(&["do not line up"]);
}

#[test]
fn a_total_is_never_taken_for_data() {
    read(format!("{PIPES}|*  |Müller Söhne   |          |          4 |\n")).has_faults(&["may be a subtotal"]);
    read("id;name;day;amount\n1;a;;4\n*;;;4\nSumme:;EUR;;4\n").is(&["1|a||4"]);
}
