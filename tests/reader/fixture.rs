//! One small feed, and ways to read it that give results as plain text.

use std::io::Write;
use std::path::Path;

use keybridge::error::{Error, ErrorKind, Result};
use keybridge::model::value::Type;
use keybridge::read::{self, Cell, Input, ReadOptions, Reading, Wanted};
use tempfile::NamedTempFile;

/// What every form of the sample table must read as.
pub const CLEAN: [&str; 2] = ["007|Müller Söhne|2026-12-31|1234.5", "008|Bäckerei Groß||-12.5"];

pub fn wanted(columns: &[(&str, Cell)]) -> Vec<Wanted> {
    columns.iter().map(|(header, cell)| Wanted::new(header, *cell)).collect()
}

pub fn feed() -> Vec<Wanted> {
    wanted(&[
        ("id", Cell::Id),
        ("name", Cell::Typed(Type::Text)),
        ("day", Cell::Typed(Type::Date)),
        ("amount", Cell::Typed(Type::Decimal)),
    ])
}

/// The feed with only its first column required, as history and imports ask.
pub fn lenient_feed() -> Vec<Wanted> {
    feed().into_iter().map(|column| Wanted { optional: column.header != "id", ..column }).collect()
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// Each row's values, joined by `|`.
    pub rows: Vec<String>,
    pub from_workbook: bool,
    pub lines: Vec<u64>,
    /// `line 3, column Some(1): message`.
    pub faults: Vec<String>,
    pub reading: Reading,
}

impl Outcome {
    #[track_caller]
    pub fn is(&self, rows: &[&str]) {
        assert_eq!(self.faults, [""; 0]);
        assert_eq!(self.rows, rows);
    }

    #[track_caller]
    pub fn has_faults(&self, parts: &[&str]) {
        assert_eq!(self.faults.len(), parts.len(), "{self:#?}");
        for (fault, part) in self.faults.iter().zip(parts) {
            assert!(fault.contains(part), "{fault} lacks {part}");
        }
    }
}

pub fn read_input(input: &Input, wanted: &[Wanted], options: &ReadOptions) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    outcome.reading = read::read(input, wanted, options, &mut |record| {
        outcome.rows.push(record.values.join("|"));
        outcome.lines.push(record.line);
        outcome.from_workbook = record.from_workbook;
        for fault in record.faults {
            outcome.faults.push(format!("line {}, column {:?}: {}", record.line, fault.column, fault.message));
        }
        Ok(())
    })?;
    Ok(outcome)
}

pub fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(".csv").unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

pub fn input(path: &Path) -> Input {
    Input::Files(vec![path.into()])
}

pub fn read_as(content: impl AsRef<[u8]>, wanted: &[Wanted], options: &ReadOptions) -> Result<Outcome> {
    read_input(&input(file(content).path()), wanted, options)
}

#[track_caller]
pub fn read(content: impl AsRef<[u8]>) -> Outcome {
    read_as(content, &feed(), &ReadOptions::default()).unwrap()
}

/// The place, message and hint of the refusal that the feed's file must meet.
#[track_caller]
pub fn refusal(content: impl AsRef<[u8]>) -> String {
    let error = read_as(content, &feed(), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused, "{error}");
    said(&error)
}

pub fn said(error: &Error) -> String {
    format!("{error}; {}", error.hint.as_deref().unwrap_or(""))
}

#[track_caller]
pub fn mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{message} lacks {part}");
    }
}

pub fn options(toml: &str) -> ReadOptions {
    toml::from_str(toml).unwrap()
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

pub fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}
