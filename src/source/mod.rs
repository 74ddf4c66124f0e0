//! Files, pastes and queries in, typed rows out: the one reader behind loads, history and imports.

mod bytes;
mod connection_string;
mod convention;
mod date;
mod decode;
mod encoding;
mod header;
mod id;
mod limits;
mod list;
mod number;
mod postgres_url;
mod propose;
mod query;
mod split;
mod table;
mod text;
mod typing;
mod workbook;
mod write;

use std::ops::ControlFlow;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::bytes::{check_is_no_url, content_hash};
pub use self::connection_string::{holds_a_password, is_connection_string};
pub use self::encoding::{LikelyEncoding, TellingLine, likely_encoding, telling_line};
use self::header::Sought;
pub use self::header::folded as folded_header;
pub use self::postgres_url::connect_options;
pub use self::propose::{Sample, SampleColumn, SapAmounts, propose};
use self::table::Table;
use self::typing::Typer;
pub use self::typing::typed_value;
pub use self::write::{SheetWriter, guard, unguard};
use crate::error::{Error, Result};
use crate::model::value::{Text, Type};
use crate::model::words::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// The parts of one extract, each with its own header.
    Files(Vec<PathBuf>),
    /// Cells copied from a spreadsheet. Without a header line they stand in the order of the wanted columns.
    Pasted(String),
    /// The rows of one statement. The URL may hold a password, so it is never shown.
    Query { url: String, statement: String },
}

/// How the cells of a column are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Text stays as typed; other types are trimmed and made canonical.
    Typed(Type),
    /// A key or an ID: trimmed text, and faulty where a spreadsheet has destroyed it.
    Id,
    /// Trimmed text, such as a flag that a filter looks at.
    Trimmed,
}

/// A column that the caller asks for. Several may name one header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    pub header: String,
    pub cell: Cell,
    /// An absent optional column reads as empty; any other absent column refuses the input.
    pub optional: bool,
    /// Texts that mean NULL in this column, beside those of [`ReadOptions::null`].
    pub null: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

/// A feed's `read` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    pub delimiter: Option<char>,
    pub encoding: Option<String>,
    pub decimal: Option<char>,
    pub dates: Option<DateOrder>,
    pub null: Vec<String>,
    pub sheet: Option<String>,
    pub header: Option<Vec<String>>,
    /// Takes IDs as they stand, even those that look like a spreadsheet's damage.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trust_ids: bool,
    /// The year of the run, around which two-digit years lie. None is the present one.
    #[serde(skip)]
    pub this_year: Option<i32>,
}

impl ReadOptions {
    /// These options with settings as they are typed, such as `decimal` and `,`.
    pub fn with_settings(&self, settings: &[(String, String)]) -> Result<Self> {
        let faulty = |why: String| {
            Error::usage(format!("a setting of read: {why}")).hint("such as decimal=, or dates=dmy or trust_ids=true")
        };
        let mut options = serde_json::json!(self);
        for (key, value) in settings {
            options[key] = match (key.as_str(), value.as_str()) {
                ("null" | "header", _) => value.split(',').collect(),
                ("trust_ids", "true" | "false") => (value == "true").into(),
                _ => value.as_str().into(),
            };
        }
        let options: Self = serde_json::from_value(options).map_err(|error| faulty(error.to_string()))?;
        options.check()?;
        Ok(Self { this_year: self.this_year, ..options })
    }

    fn stated_encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        encoding_rs::Encoding::for_label_no_replacement(self.encoding.as_ref()?.as_bytes())
    }

    fn check(&self) -> Result<()> {
        match self.fault() {
            Some((key, fault)) => Err(Error::usage(fault).at(format!("read.{key}"))),
            None => Ok(()),
        }
    }

    /// The key at fault and what is wrong with its value.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        if self.delimiter.is_some_and(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "\"\r\n".contains(c)) {
            Some((
                "delimiter",
                r#"the delimiter must be one ASCII sign other than a quote, such as ";" or "\t""#.into(),
            ))
        } else if let Some(name) = self.encoding.as_deref().filter(|_| self.stated_encoding().is_none()) {
            let name = quoted(name);
            Some(("encoding", format!("{name} is not a known encoding, such as utf-8, utf-16le or windows-1252")))
        } else if self.decimal.is_some_and(|mark| mark != '.' && mark != ',') {
            Some(("decimal", r#"the decimal mark must be "." or ",""#.into()))
        } else if self.header.as_ref().is_some_and(Vec::is_empty) {
            Some(("header", "the header must name the file's columns, in order".into()))
        } else {
            None
        }
    }
}

/// Why a cell, or with no `column` the whole row, could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Index into the wanted columns.
    pub column: Option<usize>,
    pub raw: String,
    pub message: String,
}

/// One data row. Its buffers are reused for the next.
#[derive(Debug)]
pub struct Record<'a> {
    /// Index into the input's files.
    pub part: usize,
    /// Where the row starts, counted from 1 as an editor or a spreadsheet shows it.
    pub line: u64,
    /// One canonical value per wanted column; empty where it is NULL, absent or faulty. The caller may change them.
    pub values: &'a mut [Text],
    /// Which wanted columns this part has.
    pub present: &'a [bool],
    pub faults: &'a [Fault],
    /// How much of the whole input is read, and its size (0 when unknown), in any one unit.
    pub progress: (u64, u64),
    row: &'a table::Row<'a>,
    headers: &'a [String],
    /// Where the columns stand that were not asked for.
    unread: &'a [usize],
}

impl Record<'_> {
    /// The whole row as it came, with the columns that were not asked for.
    pub fn whole_text(&self) -> String {
        self.row.whole_text()
    }

    /// The columns that were not asked for and have a value in this row: each one's position and header.
    pub fn unread_columns(&self) -> impl Iterator<Item = (usize, &str)> {
        let filled = self.unread.iter().filter(|position| !table::trim(self.row.cell(**position)).is_empty());
        filled.map(|&position| (position, self.headers[position].as_str()))
    }
}

/// What one file, paste or query of an input was like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartRead {
    pub headers: Vec<String>,
    /// As [`content_hash`] gives it. None for all but files.
    pub content_hash: Option<u128>,
    /// None for all but text.
    pub ends_its_last_line: Option<bool>,
}

/// How an input was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// One line for people: `text, windows-1252, separator ";", header on line 3, decimal mark ","`.
    pub summary: String,
    /// Which wanted columns every part has.
    pub present: Vec<bool>,
    /// Whether every part is a workbook, whose text needs no [`unguard`].
    pub from_workbook: bool,
    pub parts: Vec<PartRead>,
}

/// Streams every data row of `input` to `each`, and stops at its first error.
pub fn read(
    input: &Input,
    wanted: &[Wanted],
    options: &ReadOptions,
    each: &mut dyn FnMut(Record<'_>) -> Result<()>,
) -> Result<Reading> {
    options.check()?;
    let sought = Sought::Columns(wanted);
    let paths = match input {
        Input::Files(paths) => paths,
        Input::Pasted(cells) => return read_table(&text::pasted(cells, wanted)?, wanted, options, each),
        Input::Query { url, statement } => {
            return read_table(&query::open(url, statement, wanted)?, wanted, options, each);
        }
    };
    let sizes: Vec<u64> = paths.iter().map(|path| path.metadata().map_or(0, |file| file.len())).collect();
    let (mut done, total) = (0, sizes.iter().sum());
    let mut parts = Vec::new();
    for (part, (path, size)) in paths.iter().zip(sizes).enumerate() {
        let mut each =
            |record: Record<'_>| each(Record { part, progress: (done + record.progress.0.min(size), total), ..record });
        let read = |table: &dyn Table| read_table(table, wanted, options, &mut each);
        let (mut reading, hash) = bytes::with_table_and_hash(path, sought, options, read)?;
        reading.parts[0].content_hash = Some(hash);
        parts.push(reading);
        done += size;
    }
    joined(&parts).ok_or_else(|| Error::environment("there is no file to read"))
}

fn read_table(
    table: &dyn Table,
    wanted: &[Wanted],
    options: &ReadOptions,
    each: &mut dyn FnMut(Record<'_>) -> Result<()>,
) -> Result<Reading> {
    let mut typer = Typer::new(table, wanted, options)?;
    let mut summary = table.scan(&mut |row| each(typer.record(row)?).map(ControlFlow::Continue))?;
    summary.extend(typer.remarks());
    let layout = table.layout();
    let part = PartRead {
        headers: layout.headers.clone(),
        content_hash: None,
        ends_its_last_line: table.ends_its_last_line(),
    };
    Ok(Reading {
        summary: summary.join(", "),
        present: typer.into_present(),
        from_workbook: layout.workbook,
        parts: vec![part],
    })
}

fn joined(parts: &[Reading]) -> Option<Reading> {
    const SHOWN: usize = 3;
    let columns = parts.first()?.present.len();
    let ways: indexmap::IndexSet<&str> = parts.iter().map(|part| part.summary.as_str()).collect();
    let mut summary = ways.iter().take(SHOWN).copied().collect::<Vec<_>>().join(" / ");
    if parts.len() > 1 {
        summary = format!("{} files: {summary}{}", parts.len(), if ways.len() > SHOWN { " / …" } else { "" });
    }
    Some(Reading {
        summary,
        present: (0..columns).map(|column| parts.iter().all(|part| part.present[column])).collect(),
        from_workbook: parts.iter().all(|part| part.from_workbook),
        parts: parts.iter().flat_map(|part| part.parts.clone()).collect(),
    })
}

/// What a spreadsheet did to this typed ID, where the value alone shows it.
pub fn id_damage(text: &str) -> Option<&'static str> {
    id::damage(text, table::Origin::Written)
}
