//! Reads an input from start to end, part by part, and reports how it was read.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::header::Sought;
use super::input::{Input, Wanted};
use super::line_hash::{KnownInPart, KnownLines, LineHash};
use super::options::ReadOptions;
use super::record::{Record, RecordBuilder};
use super::table::Table;
use super::{header, open, query, text, unpivot};
use crate::error::{Error, Result};

/// What one file, paste or query of an input was like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartRead {
    pub headers: Vec<String>,
    /// As [`content_hash`](super::content_hash) gives it. None for all but files.
    pub content_hash: Option<u128>,
    /// None for all but text.
    pub ends_its_last_line: Option<bool>,
    /// The place of a grand total that its rows do not add up to.
    pub unmatched_total: Option<String>,
    /// What its values have settled for all of it, such as the decimal mark. None if its lines got no hashes.
    pub conventions: Option<String>,
}

impl PartRead {
    /// The refusal of a part whose own total says that it is not whole.
    pub fn incomplete(&self) -> Option<Error> {
        let error = Error::refused("the rows do not add up to the file's own total, so some may be missing");
        Some(error.at(self.unmatched_total.as_ref()?).hint("export it again, whole, or without its totals"))
    }
}

/// How an input was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// One line for people: `text, windows-1252, separator ";", header on line 3, decimal mark ","`.
    pub summary: String,
    /// Which wanted columns every part has.
    pub present: Vec<bool>,
    pub parts: Vec<PartRead>,
}

/// Streams every data row of `input` to `each`, and stops at its first error.
pub fn read(
    input: &Input,
    wanted: &[Wanted],
    options: &ReadOptions,
    each: &mut dyn FnMut(Record<'_>) -> Result<()>,
) -> Result<Reading> {
    read_new(input, wanted, options, None, each)
}

/// The same, without the `known` lines of delimited text files.
pub fn read_new(
    input: &Input,
    wanted: &[Wanted],
    options: &ReadOptions,
    known: Option<&mut dyn KnownLines>,
    each: &mut dyn FnMut(Record<'_>) -> Result<()>,
) -> Result<Reading> {
    options.check()?;
    match input {
        Input::Files(paths) => read_files(paths, wanted, options, known, each),
        Input::Pasted(cells) => read_table(&text::pasted(cells, wanted)?, None, wanted, options, None, each),
        Input::Query { url, statement } => {
            read_table(&query::open(url, statement, wanted, &options.copies)?, None, wanted, options, None, each)
        }
    }
}

/// Refuses a file that lacks a wanted header. Its rows are not read.
pub fn check_headers(path: &Path, wanted: &[Wanted], options: &ReadOptions) -> Result<()> {
    open::with_table(path, Sought::Columns(wanted), options, |table| {
        let positions = header::positions(table.layout(), wanted)?;
        unpivot::find(table.layout(), wanted, &positions, options).map(drop)
    })
}

fn read_files(
    paths: &[PathBuf],
    wanted: &[Wanted],
    options: &ReadOptions,
    mut known: Option<&mut dyn KnownLines>,
    each: &mut dyn FnMut(Record<'_>) -> Result<()>,
) -> Result<Reading> {
    let sizes: Vec<u64> = paths.iter().map(|path| path.metadata().map_or(0, |file| file.len())).collect();
    let total = sizes.iter().sum();
    let mut done = 0;
    let mut parts = Vec::new();
    for (part, (path, size)) in paths.iter().zip(sizes).enumerate() {
        let of_all = |(done_in_part, _): (u64, u64)| (done + done_in_part.min(size), total);
        let mut each = |mut record: Record<'_>| {
            (record.part, record.progress) = (part, of_all(record.progress));
            each(record)
        };
        // Each part has its own conventions, so a line that moves to another is read again.
        let known = known.as_mut().map(|known| {
            KnownInPart { seed: known.seed(), known: &mut **known, part, progress: (done, total) }.seeded(part)
        });
        let name = path.file_name().map(|name| name.to_string_lossy());
        let read = |table: &dyn Table| read_table(table, name.as_deref(), wanted, options, known, &mut each);
        let (mut reading, hash) = open::with_table_and_hash(path, Sought::Columns(wanted), options, read)?;
        for part in &mut reading.parts {
            part.content_hash = Some(hash);
        }
        parts.push(reading);
        done += size;
    }
    joined(&parts).ok_or_else(|| Error::environment("there is no file to read"))
}

fn read_table(
    table: &dyn Table,
    file: Option<&str>,
    wanted: &[Wanted],
    options: &ReadOptions,
    known: Option<KnownInPart<'_>>,
    each: &mut dyn FnMut(Record<'_>) -> Result<()>,
) -> Result<Reading> {
    let mut builder = RecordBuilder::new(table, file, wanted, options)?;
    let from_workbook = table.layout().workbook;
    let each = &mut |mut record: Record<'_>| {
        record.from_workbook = from_workbook;
        each(record)
    };
    let known = known.and_then(|known| Some(known.seeded((table.way_of_cutting()?, builder.surroundings()?, options))));
    let has_hashes = known.is_some();
    let mut summary = match known {
        Some(known) => table.scan_new(known, &mut |row, hash, passed_over| {
            builder.pass_over(passed_over);
            builder.records(row, hash, each).map(ControlFlow::Continue)
        })?,
        None => table.scan(&mut |row| builder.records(row, LineHash::NONE, each).map(ControlFlow::Continue))?,
    };
    summary.extend(builder.remarks());
    let layout = table.layout();
    let part = PartRead {
        headers: builder.column_names(),
        content_hash: None,
        ends_its_last_line: table.ends_its_last_line(),
        unmatched_total: builder.unmatched_total.map(|line| layout.place(line)),
        conventions: has_hashes.then(|| builder.conventions()),
    };
    Ok(Reading { summary: summary.join(", "), present: builder.into_present(), parts: vec![part] })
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
        parts: parts.iter().flat_map(|part| part.parts.clone()).collect(),
    })
}
