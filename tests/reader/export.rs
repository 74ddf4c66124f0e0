//! Exported files: safe to open in a spreadsheet, and whole or absent.

use std::fs;

use calamine::{Data, Reader, Xlsx};
use keybridge::error::{Error, ErrorKind};
use keybridge::export::{SheetWriter, unguard};
use keybridge::model::value::{Text, Type};

fn columns(kinds: &[Type]) -> Vec<(Text, Type)> {
    kinds.iter().enumerate().map(|(index, kind)| (format!("c{index}").into(), *kind)).collect()
}

#[test]
fn csv_guards_text_and_leaves_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    let mut writer = SheetWriter::create(&path, &columns(&[Type::Text, Type::Decimal])).unwrap();
    for row in [["=1+1", "-12.5"], ["'@a", "=2"], ["'t Hoekje", ""]] {
        writer.row(&row.map(Text::from)).unwrap();
    }
    assert_eq!(writer.finish().unwrap(), 3);
    assert_eq!(fs::read_to_string(path).unwrap(), "\u{feff}c0,c1\n'=1+1,-12.5\n''@a,'=2\n't Hoekje,\n");
    assert_eq!(["'=1+1", "''@a", "'t Hoekje", "-1"].map(unguard), ["=1+1", "'@a", "'t Hoekje", "-1"]);
}

#[test]
fn xlsx_types_only_what_a_cell_can_hold() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.XLSX");
    let kinds = [Type::Text, Type::Text, Type::Decimal, Type::Decimal, Type::Date, Type::Date, Type::Boolean];
    let mut writer = SheetWriter::create(&path, &columns(&kinds)).unwrap();
    writer
        .row(&["007", "=1+1", "-12.5", "123456789012345678.91", "1900-01-01", "2026-12-31", "1"].map(Text::from))
        .unwrap();
    writer.finish().unwrap();
    let sheet = calamine::open_workbook::<Xlsx<_>, _>(&path).unwrap().worksheet_range_at(0).unwrap().unwrap();
    let row = sheet.rows().nth(1).unwrap();
    let text = |text: &str| Data::String(text.into());
    assert_eq!(
        row[..5],
        [text("007"), text("=1+1"), Data::Float(-12.5), text("123456789012345678.91"), text("1900-01-01")]
    );
    assert!(matches!(row[5], Data::DateTime(day) if day.as_f64() == 46387.0));
    assert_eq!(row[6], Data::Bool(true));
}

#[test]
fn a_refused_export_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.xlsx");
    fs::write(&path, "old").unwrap();
    let mut writer = SheetWriter::create(&path, &columns(&[Type::Text])).unwrap();
    assert_eq!(writer.row(&["x".repeat(40_000).into()]).unwrap_err().kind, ErrorKind::Refused);
    let accepted = (1..2_000_000).take_while(|_| writer.row(&[]).is_ok()).count();
    assert_eq!(accepted + 1, 1_048_575);
    drop(writer);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_failure_of_either_thread_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, long_row: Option<usize>, end: Result<(), Error>| {
        let writer = SheetWriter::create(&folder.path().join(name), &columns(&[Type::Text, Type::Text])).unwrap();
        writer.write_all(|write| {
            for row in 0..50_000 {
                write(&[row.to_string().into(), "x".repeat(if Some(row) == long_row { 40_000 } else { 1 }).into()])?;
            }
            end
        })
    };
    assert!(write("out.xlsx", Some(2), Ok(())).unwrap_err().message.contains("row 3 has more text"));
    assert_eq!(write("out.csv", None, Err(Error::refused("lost"))).unwrap_err().message, "lost");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    assert_eq!(write("out.csv", None, Ok(())), Ok(50_000));
    let expected: String = (0..50_000).map(|row| format!("{row},x\n")).collect();
    assert!(fs::read_to_string(folder.path().join("out.csv")).unwrap() == format!("\u{feff}c0,c1\n{expected}"));
}
