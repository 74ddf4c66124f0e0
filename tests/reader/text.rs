//! Delimited files and pastes: headers, quotes, encodings, parts and damage.

use std::io::Write;

use keybridge::error::ErrorKind;
use keybridge::read::{self, Cell, Input, ReadOptions};

use crate::fixture::*;

const PLAIN: &str = "id,name,day,amount\n007,Müller Söhne,20261231,1234.5\n008,Bäckerei Groß,00000000,-12.50\n";
const HEADER: &str = "id,name,day,amount\n";

#[test]
fn a_german_spreadsheet_reads_like_the_clean_file() {
    let content = windows_1252(
        "Lieferanten Dezember;;;\r\n;;;\r\n ID ;NAME;Day;Amount\r\n007;Müller Söhne;31.12.2026;1.234,50\r\n;;;\r\n\
         008;Bäckerei Groß;;-12,5\r\n",
    );
    let outcome = read_as(content, &feed(), &options("encoding = 'windows-1252'")).unwrap();
    outcome.is(&CLEAN);
    assert_eq!(outcome.lines, [4, 6]);
    assert_eq!(outcome.reading.summary, r#"text, windows-1252, separator ";", header on line 3, decimal mark ",""#);
}

#[test]
fn wrappings_change_nothing() {
    read(gzip(PLAIN)).is(&CLEAN);
    read([gzip(&PLAIN[..19]), gzip(&PLAIN[19..])].concat()).is(&CLEAN);
    read(utf16(PLAIN)).is(&CLEAN);
    read(PLAIN.replace('\n', "\r")).is(&CLEAN);
    read(PLAIN.replace('\n', ",\n")).is(&CLEAN);
    read(PLAIN.replace(',', ", ").replace("Müller Söhne", "\"Müller Söhne\"")).is(&CLEAN);
    read(format!("sep=,\n\"An open quote\n{PLAIN}  \n\x1a")).is(&CLEAN);
    read(PLAIN.replace("amount\n", "amount\n--,----,---,------\n")).is(&CLEAN);
    read(PLAIN.replace("\n008", &format!("\n\u{feff}{HEADER}008"))).is(&CLEAN);
}

#[test]
fn text_stays_as_typed_and_lines_count_as_an_editor_does() {
    let outcome =
        read(format!("{HEADER} 1 ,\" a,\"\"b\"\"\r\nc \",,\n\n2,\"Best\" Foods,,\n3,5\" nail,,\n4,'t Hoekje,,"));
    outcome.is(&["1| a,\"b\"\r\nc ||", "2|\"Best\" Foods||", "3|5\" nail||", "4|'t Hoekje||"]);
    assert_eq!(outcome.lines, [2, 5, 6, 7]);
}

#[test]
fn an_open_quote_never_swallows_rows() {
    mentions(&refusal(format!("{HEADER}1,a,,\"12")), &["line 2", "quote"]);
    mentions(&refusal(format!("{HEADER}1,a,,1\n2,b,,\"2\n3,c,,3\n")), &["line 3", "quote"]);
    mentions(&refusal(format!("{HEADER}1,\"a,,1\n2,\"b\",,2\n")), &["line 2", "quote"]);
}

#[test]
fn a_row_of_the_wrong_width_is_a_fault_that_keeps_its_values() {
    let file = file(format!("{HEADER}1,a\n2,b,c,2026-01-01,\n"));
    let mut seen = Vec::new();
    read::read(&input(file.path()), &feed(), &ReadOptions::default(), &mut |record| {
        let [fault] = record.faults else { panic!("{record:?}") };
        seen.push((record.values.join("|"), fault.column, fault.raw.clone()));
        Ok(())
    })
    .unwrap();
    assert_eq!(seen, [("1|a||".into(), None, "1,a".into()), ("2|b||".into(), None, "2,b,c,2026-01-01,".into())]);
}

#[test]
fn unreadable_cells_are_faults_of_their_column() {
    let outcome = read(format!("{HEADER}1,a\0,2026-02-30,5 kg\n"));
    outcome.has_faults(&["Some(1): \"a␀\" holds a NUL", "Some(2): \"2026-02-30\" is not a day", "Some(3): \"5 kg\""]);
    assert_eq!(outcome.rows, ["1|||"]);
}

#[test]
fn a_totals_row_is_no_data_but_a_customer_named_total_is() {
    read(format!("{HEADER}TOTAL,Total SA,,5\nTotal,,,5\n")).is(&["TOTAL|Total SA||5"]);
}

#[test]
fn missing_and_repeated_columns_are_named() {
    mentions(&refusal("Report\nid;name;day;ammount\n"), &["\"amount\" is missing", "is \"ammount\""]);
    mentions(&refusal("id,name,day,amount,Amount\n"), &["columns 4 and 5"]);
    mentions(&refusal("\n\n"), &["empty"]);
    mentions(&refusal("<html><table>"), &["web page"]);
    read("x,id,name,day,amount,x\n,1,,,,\n").is(&["1|||"]);
}

#[test]
fn the_header_is_found_when_most_columns_are_optional() {
    let lenient = |content: &str| read_as(content, &lenient_feed(), &ReadOptions::default()).unwrap();
    let outcome = lenient("ID;4711\nname\n\nother;id;amount\nx;1;2,5\n");
    outcome.is(&["1|||2.5"]);
    assert_eq!(outcome.reading.present, [true, false, false, true]);
    lenient("id\n1\n2\n").is(&["1|||", "2|||"]);
    lenient("ID\nid;other\n1;a,b\n").is(&["1|||"]);
}

#[test]
fn stated_options_apply() {
    let options = options("header = ['id', 'name', 'day', 'amount']\nnull = ['NULL']\nencoding = 'windows-1250'");
    read_as(b"1;\xe8a;NULL;1,5\nNA;NULL;;\n", &feed(), &options).unwrap().is(&["1|ča||1.5", "NA|||"]);
    read_as("id:name:day:amount\n1:a::2\n", &feed(), &crate::fixture::options("delimiter = ':'"))
        .unwrap()
        .is(&["1|a||2"]);
    for (toml, key) in [("delimiter = '\"'", "delimiter"), ("encoding = 'x'", "encoding"), ("decimal = ';'", "decimal")]
    {
        assert_eq!(crate::fixture::options(toml).fault().unwrap().0, key);
    }
}

#[test]
fn a_code_page_is_never_guessed() {
    let content = format!("{HEADER}{}2,Müller Söhne,,\n", "1,plain,,\n".repeat(40_000));
    mentions(&refusal(windows_1252(&content)), &["line 40002", "UTF-8", "read.encoding"]);
}

#[test]
fn a_byte_order_mark_comes_before_the_stated_encoding() {
    for marked in [utf16(PLAIN), format!("\u{feff}{PLAIN}").into_bytes()] {
        read_as(marked, &feed(), &options("encoding = 'windows-1250'")).unwrap().is(&CLEAN);
    }
}

#[test]
fn two_digit_years_lie_around_the_year_of_the_run() {
    let in_2060 = ReadOptions { this_year: Some(2060), ..ReadOptions::default() };
    let outcome = read_as(format!("{HEADER}1,,15.01.80,\n2,,15-JAN-81,\n"), &feed(), &in_2060).unwrap();
    outcome.is(&["1||2080-01-15|", "2||1981-01-15|"]);
}

#[test]
fn a_column_has_null_texts_of_its_own() {
    let mut wanted = feed();
    wanted[3].null.push("NA".into());
    let outcome = read_as(format!("{HEADER}1,NA,-, NA\n"), &wanted, &options("null = ['-']")).unwrap();
    outcome.is(&["1|NA||"]);
}

#[test]
fn damaged_bytes_are_refused() {
    mentions(&refusal([PLAIN.as_bytes(), b"9,caf\xe9,,1\n"].concat()), &["line 4", "UTF-8"]);
    let (wide, packed) = (utf16(PLAIN), gzip(PLAIN));
    mentions(&refusal(&wide[..wide.len() - 1]), &["UTF-16LE"]);
    mentions(&refusal(&wide[2..]), &["read.encoding"]);
    for length in 2..packed.len() {
        mentions(&refusal(&packed[..length]), &["gzip"]);
    }
}

#[test]
fn a_missing_or_changing_file_is_an_error() {
    let options = ReadOptions::default();
    assert_eq!(read_input(&input("absent.csv".as_ref()), &feed(), &options).unwrap_err().kind, ErrorKind::Environment);
    let mut file = file(PLAIN);
    let error = read::read(&input(file.path()), &feed(), &options, &mut |_| {
        file.write_all(b"\n").unwrap();
        Ok(())
    });
    mentions(&said(&error.unwrap_err()), &["changed while it was read"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_is_read() {
    use std::os::fd::AsRawFd;
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(PLAIN.as_bytes()).unwrap();
    drop(writer);
    let path = format!("/dev/fd/{}", reader.as_raw_fd());
    read_input(&input(path.as_ref()), &feed(), &ReadOptions::default()).unwrap().is(&CLEAN);
}

#[test]
fn each_part_has_its_own_form() {
    let parts = [file("id,amount\n1,1.5\n"), file("amount;name;id\n2,5;b;2\n")];
    let input = Input::Files(parts.iter().map(|part| part.path().into()).collect());
    let mut seen = Vec::new();
    let reading = read::read(&input, &lenient_feed(), &ReadOptions::default(), &mut |record| {
        seen.push((record.part, record.values.join("|"), record.present[1], record.progress));
        Ok(())
    });
    assert_eq!(seen, [(0, "1|||1.5".into(), false, (16, 39)), (1, "2|b||2.5".into(), true, (39, 39))]);
    assert_eq!(reading.unwrap().present, [true, false, false, true]);
}

#[test]
fn pasted_cells_need_no_header() {
    let paste =
        |cells: &str| read_input(&Input::Pasted(cells.into()), &lenient_feed(), &ReadOptions::default()).unwrap();
    let outcome = paste("1\tname\r\n2\r\n");
    outcome.is(&["1|name||", "2|||"]);
    assert_eq!(outcome.reading.present, [true, true, false, false]);
    paste("Amount\tID\n1,5\t7").is(&["7|||1.5"]);
    paste("id\n7").is(&["7|||"]);
    paste("").is(&[]);
}

#[test]
fn ids_that_a_spreadsheet_destroyed_are_faults() {
    let ids = |rows: &str, options: &str| {
        read_as(
            format!("id;x\n{}", rows.replace(' ', ";\n")),
            &wanted(&[("id", Cell::Id)]),
            &crate::fixture::options(options),
        )
        .unwrap()
    };
    ids("8E+09 1E5 1,23457E+11 ", "")
        .has_faults(&["line 2, column Some(0): \"8E+09\" is an ID that a spreadsheet", "line 4"]);
    ids("123456789012345000 ", "").has_faults(&["fifteenth"]);
    ids("123456789012345000 ", "trust_ids = true").is(&["123456789012345000"]);
    ids("123456789012345000 123456789012345001 ", "").is(&["123456789012345000", "123456789012345001"]);
    ids("1234567890123450 100000000000000000 =\"007\" ", "").is(&["1234567890123450", "100000000000000000", "007"]);
    ids("10.0 20.0 30.0 ", "").has_faults(&["decimal number"; 3]);
    ids("10.0 20.0 30.0 ", "trust_ids = true").is(&["10.0", "20.0", "30.0"]);
    for stray in ["Total", "40", "-1.0", "n.a."] {
        ids(&format!("10.0 20.0 30.0 {stray} "), "").has_faults(&["decimal number"; 3]);
    }
    ids("10.0 20.0 30.0 1.5E+11 ", "").has_faults(&[
        "decimal number",
        "decimal number",
        "decimal number",
        "scientific",
    ]);
    ids("=\"1.0\" =\"2.0\" =\"3.0\" ", "").is(&["1.0", "2.0", "3.0"]);
    ids("1.0 ", "").has_faults(&["read.trust_ids"]);
    ids("250.0 251.0 252.0 252.1 ", "").is(&["250.0", "251.0", "252.0", "252.1"]);
}

#[test]
fn a_sound_column_does_not_vouch_for_one_that_was_turned_into_numbers() {
    let columns = wanted(&[("document", Cell::Id), ("item", Cell::Id)]);
    let outcome = read_as("document,item\n7,10.0\n7,\n7,20.0\n7,30.0\n", &columns, &ReadOptions::default()).unwrap();
    outcome.has_faults(&["line 2, column Some(1)", "line 4, column Some(1)", "line 5, column Some(1)"]);
}

#[test]
fn rows_may_straddle_the_readers_chunks() {
    let rows: String = (0..30_000).map(|id| format!("{id},\"ü\r\n\"\"{id}\",,{id}\r\n")).collect();
    let expected: Vec<String> = (0..30_000).map(|id| format!("{id}|ü\r\n\"{id}||{id}")).collect();
    for content in [format!("{HEADER}{rows}").into_bytes(), utf16(&format!("{HEADER}{rows}"))] {
        let outcome = read(content);
        assert!(outcome.rows == expected && outcome.faults.is_empty());
        assert_eq!(outcome.lines.last(), Some(&60_000));
    }
}

#[test]
fn a_retyped_header_is_matched_and_a_misspelt_one_is_reported() {
    let mut columns = wanted(&[("id", Cell::Id), ("valid_from", Cell::Trimmed)]);
    columns[1].optional = true;
    let read = |content: &str| read_as(content, &columns, &ReadOptions::default()).unwrap();
    read("id,Valid From\n1,a\n").is(&["1|a"]);
    read("id,ValidFrom,valid_from\n1,a,b\n").is(&["1|b"]);
    mentions(&read("id,vaild_from\n1,a\n").reading.summary, &["not read: \"vaild_from\""]);
}
