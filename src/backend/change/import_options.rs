//! Takes a table as another system exported it: `--column`, `--set`, `--where` and `--read`.

use chrono::Datelike;

use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::finding::{Code, Finding};
use crate::model::id::without_zeros;
use crate::model::value::{Row, Text, Type, parse_timestamp};
use crate::model::words::{did_you_mean, quoted};
use crate::read;
use crate::read::{Cell, Fault, Input, ReadOptions, Reading, Wanted, typed_value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportOptions {
    /// Our column, and the file's header for it.
    pub columns: Vec<(String, String)>,
    /// Our column, and its value in every row.
    pub set: Vec<(String, String)>,
    /// The file's header, and a value that a row must have there. Several values for one header accept any.
    pub only: Vec<(String, String)>,
    /// Settings of `read`, with their values.
    pub read: Vec<(String, String)>,
    /// For a steward table: also remove the rows that the file lacks.
    pub replace: bool,
}

/// One of our columns, found under the first of its headers that the file has.
#[derive(Clone)]
pub struct Sought {
    pub name: Text,
    pub headers: Vec<Text>,
    pub cell: Cell,
    pub optional: bool,
    pub null: Vec<Text>,
}

impl Sought {
    pub fn new(name: &str, cell: Cell, optional: bool) -> Self {
        Self { name: name.into(), headers: vec![name.into()], cell, optional, null: Vec::new() }
    }
}

pub struct ShapedRow {
    /// Index into the input's files.
    pub part: usize,
    pub line: u64,
    pub values: Row,
    pub present: Vec<bool>,
    /// Their `column` counts in the sought columns.
    pub faults: Vec<Fault>,
    pub progress: (u64, u64),
}

impl ShapedRow {
    pub fn finding(&self, sought: &[Sought]) -> Option<Finding> {
        let fault = self.faults.first()?;
        Some(flaw(fault.column.map(|column| sought[column].name.as_str()), &fault.raw, &fault.message, self.line))
    }
}

pub fn flaw(column: Option<&str>, raw: &str, why: &str, line: u64) -> Finding {
    Finding::new(Code::Invalid, format!("{} {}: {why}", column.unwrap_or("the row"), quoted(raw)))
        .hint("mend the line, and import the file again")
        .on_line(Some(line))
}

/// Where one of our columns comes from.
enum ColumnSource {
    Constant(Text),
    /// Positions in what is wanted from the reader.
    Headers(std::ops::Range<usize>),
}

impl ImportOptions {
    /// Checks that the options name our columns, and returns the header or value that they give this one.
    fn given<'a>(options: &'a [(String, String)], column: &Sought, sought: &[Sought]) -> Result<Option<&'a str>> {
        if let Some((unknown, _)) =
            options.iter().find(|(ours, _)| !sought.iter().any(|known| known.name.eq_ignore_ascii_case(ours)))
        {
            let names = sought.iter().map(|known| known.name.as_str());
            return Err(Error::usage(format!("there is no column {} to fill", quoted(unknown)))
                .hint(did_you_mean(unknown, names, "") + " Our name stands before the ="));
        }
        Ok(options.iter().rfind(|(ours, _)| column.name.eq_ignore_ascii_case(ours)).map(|(_, theirs)| theirs.as_str()))
    }

    /// Whether somebody has chosen which of the file's columns and rows count.
    pub(in crate::backend) fn picks_from_the_file(&self) -> bool {
        !(self.columns.is_empty() && self.set.is_empty() && self.only.is_empty())
    }

    /// How the file is read: as `base` says, but for the settings in `read`, and in the year of this transaction.
    pub(in crate::backend) fn options(&self, base: &ReadOptions, tx: &Tx<'_>) -> Result<ReadOptions> {
        let this_year = parse_timestamp(&tx.now).map(|now| now.year());
        Ok(ReadOptions { this_year, copies: tx.copies.clone(), ..base.with_settings(&self.read)? })
    }

    pub(in crate::backend) fn rows(
        &self,
        input: &Input,
        sought: &[Sought],
        options: &ReadOptions,
        each: &mut dyn FnMut(ShapedRow, &read::Record<'_>) -> Result<()>,
    ) -> Result<Reading> {
        let (mut wanted, mut origins) = (Vec::new(), Vec::new());
        for column in sought {
            let (start, cell) = (wanted.len(), column.cell);
            if let Some(value) = Self::given(&self.set, column, sought)? {
                let kind = if let Cell::Typed(kind) = cell { kind } else { Type::Text };
                origins.push(ColumnSource::Constant(
                    typed_value(value.trim(), kind)
                        .map_err(|why| Error::usage(format!("--set {}: {why}", column.name)))?,
                ));
                continue;
            }
            match Self::given(&self.columns, column, sought)? {
                Some(header) => wanted.push(Wanted { null: column.null.clone(), ..Wanted::new(header, cell) }),
                None => wanted.extend(column.headers.iter().map(|header| Wanted {
                    optional: column.optional || column.headers.len() > 1,
                    null: column.null.clone(),
                    ..Wanted::new(header, cell)
                })),
            }
            origins.push(ColumnSource::Headers(start..wanted.len()));
        }
        let tested = wanted.len();
        wanted.extend(self.only.iter().map(|(header, _)| Wanted::new(header, Cell::Trimmed)));
        let reading = read::read(input, &wanted, options, &mut |record| {
            let tests = || self.only.iter().zip(&record.values[tested..]);
            let accepts = |header: &str| {
                tests().any(|((other, value), cell)| {
                    other.eq_ignore_ascii_case(header) && without_zeros(value.trim()) == without_zeros(cell)
                })
            };
            let whole_row = record.faults.iter().filter(|fault| fault.column.is_none());
            let mut row = ShapedRow {
                part: record.part,
                line: record.line,
                values: Row::new(),
                present: Vec::new(),
                faults: whole_row.cloned().collect(),
                progress: record.progress,
            };
            if row.faults.is_empty() && !self.only.iter().all(|(header, _)| accepts(header)) {
                return Ok(());
            }
            for (index, origin) in origins.iter().enumerate() {
                let value = match origin {
                    ColumnSource::Constant(value) => Some(value.clone()),
                    ColumnSource::Headers(positions) => positions.clone().find(|&at| record.present[at]).map(|at| {
                        let own = record.faults.iter().filter(|fault| fault.column == Some(at));
                        row.faults.extend(own.map(|fault| Fault { column: Some(index), ..fault.clone() }));
                        std::mem::take(&mut record.values[at])
                    }),
                };
                if value.is_none() && !sought[index].optional {
                    return Err(lacking(&sought[index].name));
                }
                row.present.push(value.is_some());
                row.values.push(value.unwrap_or_default());
            }
            each(row, &record)
        })?;
        reading.parts.iter().find_map(read::PartRead::incomplete).map_or(Ok(reading), Err)
    }
}

pub fn lacking(column: &str) -> Error {
    Error::refused(format!("the file has no column {}", quoted(column)))
        .hint(format!("name its header with --column {column}=HEADER, or its value with --set"))
}

/// One of the columns that an import fills.
#[derive(Clone, Debug)]
pub struct OurColumn {
    pub name: String,
    /// The header that fills it unasked, beside its name.
    pub header: String,
}
