//! Web pages, XML spreadsheets, zips, Parquet, JSON Lines, reports, long separators and stray quotes.

use std::io::{Cursor, Write};
use std::sync::Arc;

use parquet::data_type::{ByteArrayType, Int32Type, Int64Type};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::fixture::{CLEAN, feed, gzip, mentions, options, read, read_as, refusal, utf16, windows_1252};

const HEADER: &str = "id,name,day,amount\n";
const FIRST: &str = "007,Müller Söhne,2026-12-31,1234.5\n";
const SECOND: &str = "008,Bäckerei Groß,,-12.5\n";

const HTML: &str = "<html><meta charset=\"windows-1252\"><table><tr><td>Report</table>
<table><tr><th>id<th>name<th>day<th>amount
<tr><td>007<td><b>M&uuml;ller</b>\n Söhne&nbsp;<td x:num=\"46387\">31.12.2026<td x:num=\"1234.5\">1235</table>
<table><tr><th>id<th>name<th>day<th>amount<tr><td>008<td colspan=2>Bäckerei Groß<td>12,50-</table></html>";

const XML: &str = r#"<?xml version="1.0"?><Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="S"><Table><Row><Cell><Data>id</Data></Cell><Cell><Data>name</Data></Cell>
<Cell><Data>day</Data></Cell><Cell><Data>amount</Data></Cell></Row>
<Row><Cell><Data>007</Data><Comment><Data>note</Data></Comment></Cell><Cell><Data>M&#252;ller Söhne</Data></Cell>
<Cell><Data ss:Type="DateTime">2026-12-31T00:00:00.000</Data></Cell><Cell><Data ss:Type="Number">1234.5</Data></Cell></Row>
<Row><Cell><Data>008</Data></Cell><Cell><Data>Bäckerei Groß</Data></Cell>
<Cell ss:Index="4"><Data ss:Type="Number">-12.5</Data></Cell></Row></Table></Worksheet></Workbook>"#;

const JSON: &str = r#"{"id":"007","name":"Müller Söhne","day":"2026-12-31","amount":1234.50,"tags":[1,{"a":"}"}]}
{ "amount" : -1.25e1 , "name":"Bäckerei Groß", "id":"008" }
"#;

const SQLCMD: &str = "\
id  name          day        amount
--- ------------- ---------- -------
007 Müller Söhne  2026-12-31 1234.50
008 Bäckerei Groß             -12.50

(2 rows affected)
";

const PSQL: &str = " id  |     name      |    day     | amount
-----+---------------+------------+--------
 007 | Müller Söhne  | 2026-12-31 | 1234.5
 008 | Bäckerei Groß |            |  -12.5
(2 rows)
";

fn mhtml() -> String {
    let page = HTML.replace('=', "=3D").replace('ö', "=C3=B6").replace('ä', "=C3=\r\n=A4").replace('ß', "=C3=9F");
    format!(
        "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=\"B\"\r\n\r\n--B\r\nContent-Type: text/html; \
         charset=\"utf-8\"\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n{page}\r\n--B--\r\n"
    )
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn parquet() -> Vec<u8> {
    let schema = "message m { required binary id (UTF8); required binary name (UTF8); optional int32 day (DATE); \
                  required int64 amount (DECIMAL(18,2)); }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for index in 0..4 {
        let mut column = group.next_column().unwrap().unwrap();
        match index {
            0 => column.typed::<ByteArrayType>().write_batch(&["007".into(), "008".into()], None, None),
            1 => column.typed::<ByteArrayType>().write_batch(
                &["Müller Söhne".into(), "Bäckerei Groß".into()],
                None,
                None,
            ),
            2 => column.typed::<Int32Type>().write_batch(&[20_818], Some(&[1, 0]), None),
            _ => column.typed::<Int64Type>().write_batch(&[123_450, -1250], None, None),
        }
        .unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}

fn samples() -> Vec<Vec<u8>> {
    let plain = [HEADER, FIRST, SECOND].concat();
    vec![
        windows_1252(HTML),
        utf16(HTML),
        mhtml().into(),
        XML.into(),
        JSON.into(),
        SQLCMD.into(),
        PSQL.into(),
        parquet(),
        zip(&[("b.csv", &[HEADER, SECOND].concat()), ("a.csv", &[HEADER, FIRST].concat()), ("__MACOSX/._a.csv", "")]),
        plain.replace(',', "~|~").replace("007", "\"007\"").into(),
        plain.replace(',', "||").into(),
        plain.replace(',', "\t").replace("007", "\"007\"").into(),
        format!("{HEADER}--,----,---,------\n{FIRST}{SECOND}\n(2 rows affected)\n").into(),
    ]
}

#[test]
fn every_form_reads_alike() {
    for sample in samples() {
        read(&sample).is(&CLEAN);
        read(gzip(&sample)).is(&CLEAN);
    }
}

#[test]
fn damage_never_panics() {
    let mut random = fastrand::Rng::with_seed(7);
    for sample in samples() {
        for _ in 0..150 {
            let mut bytes = sample.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                match random.u8(..8) {
                    0 => bytes.truncate(at + 1),
                    1..4 => bytes[at] = random.u8(..),
                    _ => bytes[at] = sample[random.usize(..sample.len())],
                }
            }
            if let Err(error) = read_as(&bytes, &feed(), &options("")) {
                assert!(error.place.is_some() && error.hint.is_some(), "{error}");
            }
        }
    }
}

#[test]
fn a_file_that_is_cut_off_is_refused() {
    for whole in [windows_1252(HTML), XML.into(), JSON.into(), parquet(), zip(&[("a.csv", HEADER)])] {
        mentions(&refusal(&whole[..whole.len() - 20]), &["cut off"]);
    }
}

#[test]
fn a_spanning_cell_counts_for_all_its_rows() {
    let page = |rows: &str| format!("<table><tr><td>id<td>name<td>day<td>amount{rows}</table>");
    read(page("<tr><td>1<td rowspan=2>a<td><td>5<tr><td>2<td><td>6")).is(&["1|a||5", "2|a||6"]);
    mentions(&refusal(page("<tr><td colspan=99999>a")), &["limit", "line 2"]);
    let bomb = format!("<tr><td rowspan=999>{}{}", "x".repeat(900_000), "<tr><td>1".repeat(999));
    mentions(&refusal(page(&bomb)), &["limit"]);
}

#[test]
fn decimals_stay_exact() {
    read(XML.replace("1234.5", "7.0000000000000007E-2")).is(&[&CLEAN[0].replace("1234.5", "0.07"), CLEAN[1]]);
    read(r#"{"id":1,"name":null,"day":null,"amount":12345678901234567.891}"#).is(&["1|||12345678901234567.891"]);
}

#[test]
fn no_table_of_a_zip_is_picked_silently() {
    let both = zip(&[("a.csv", &[HEADER, FIRST, SECOND].concat()), ("b.csv", "id,city\n1,Ulm\n")]);
    mentions(&refusal(&both), &["a.csv", "b.csv"]);
    read_as(&both, &feed(), &options("sheet = 'a.csv'")).unwrap().is(&CLEAN);
}

#[test]
fn a_form_that_is_not_read_is_named() {
    let forms: [(&[u8], &str); 6] = [
        (b"%PDF-1.7\nid,name,day,amount\n", "PDF"),
        (b"[\n {\"id\": 1}]", "JSON array"),
        (b"{\n \"id\": 1\n}", "JSON document"),
        (b"7z\xbc\xaf\x27\x1c", "7z"),
        (b"SQLite format 3\0", "SQLite"),
        (b"<?xml version=\"1.0\"?><orders/>", "XML"),
    ];
    for (content, name) in forms {
        mentions(&refusal(content), &[name, "not read"]);
    }
}

#[test]
fn a_row_that_does_not_fit_the_rule_is_rejected() {
    assert_eq!(read(SQLCMD.replace("008 ", "00888 ")).faults.len(), 1);
}

#[test]
fn a_stray_quote_in_a_tab_file_is_text() {
    let tabs = |rows: &str| read(format!("id\tname\tday\tamount\n{rows}"));
    tabs("1\t\"Lamp\t\t3\n2\tMug\t\t4\n3\tShelf 24\"\t\t5\n").is(&["1|\"Lamp||3", "2|Mug||4", "3|Shelf 24\"||5"]);
    tabs("1\t\"Lamp\t\t3\n2\tMug\t\t4\n").is(&["1|\"Lamp||3", "2|Mug||4"]);
    tabs("1\t\"a\n\"\"b\"\"\"\t\t3\n2\t\"c\td\ne\"\t\t4\n").is(&["1|a\n\"b\"||3", "2|c\td\ne||4"]);
}

#[test]
fn quoting_can_be_turned_off_and_a_long_separator_stated() {
    let settings = options("quote = ''\ndelimiter = '::'");
    read_as("id::name::day::amount\n1::\"a:b\"::::2\n", &feed(), &settings).unwrap().is(&["1|\"a:b\"||2"]);
}
