//! Reads a published file back as canonical text, a few rows at a time. Its hash has shown that we wrote it.

use std::fs::File;
use std::path::{Path, PathBuf};

use chrono::{DateTime, NaiveDate};
use compact_str::{ToCompactString, format_compact};
use parquet::basic::LogicalType;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::folder::unreadable;
use crate::error::Result;
use crate::model::value::{EMPTY, Row, Text, date_text, timestamp_text};

const ROWS_AT_ONCE: usize = 1024;

/// By default, there are none.
#[derive(Default)]
pub struct StoredRows {
    path: PathBuf,
    file: Option<SerializedFileReader<File>>,
    /// Where in the file each column stands that is asked for.
    positions: Vec<Option<usize>>,
    next_group: usize,
    columns: Vec<Option<StoredColumn>>,
    /// Of the current row group.
    rows_left: i64,
}

struct StoredColumn {
    reader: ColumnReader,
    logical: Option<LogicalType>,
    scale: usize,
    cells: std::vec::IntoIter<Text>,
}

impl StoredRows {
    pub fn open(path: &Path, positions: Vec<Option<usize>>) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let file = SerializedFileReader::new(file).map_err(|error| unreadable(path, error))?;
        Ok(Self { path: path.into(), file: Some(file), positions, ..Self::default() })
    }

    /// False at the end.
    pub fn next_into(&mut self, row: &mut Row) -> Result<bool> {
        self.read_row(row).map_err(|error| unreadable(&self.path, error))
    }

    fn read_row(&mut self, row: &mut Row) -> Result<bool, ParquetError> {
        while self.rows_left == 0 {
            let Some(file) = self.file.as_ref().filter(|file| self.next_group < file.num_row_groups()) else {
                return Ok(false);
            };
            let group = file.get_row_group(self.next_group)?;
            let open = |at: usize| {
                let about = group.metadata().column(at).column_descr();
                let (logical, scale) = (about.logical_type_ref().cloned(), about.type_scale().max(0) as usize);
                let reader = group.get_column_reader(at);
                reader.map(|reader| StoredColumn { reader, logical, scale, cells: Vec::new().into_iter() })
            };
            self.columns = self.positions.iter().map(|at| at.map(open).transpose()).collect::<Result<_, _>>()?;
            self.rows_left = group.metadata().num_rows();
            self.next_group += 1;
        }
        self.rows_left -= 1;
        row.clear();
        for column in &mut self.columns {
            row.push(column.as_mut().map_or(Ok(EMPTY), StoredColumn::next)?);
        }
        Ok(true)
    }
}

impl StoredColumn {
    fn next(&mut self) -> Result<Text, ParquetError> {
        if self.cells.len() == 0 {
            self.cells = self.read_some()?.into_iter();
        }
        self.cells.next().ok_or_else(unexpected)
    }

    fn read_some(&mut self) -> Result<Vec<Text>, ParquetError> {
        match (&mut self.reader, &self.logical) {
            (ColumnReader::ByteArrayColumnReader(reader), _) => read(reader, |text| Text::from_utf8(text.data()).ok()),
            (ColumnReader::Int64ColumnReader(reader), Some(LogicalType::Timestamp(_))) => {
                read(reader, |micros| Some(timestamp_text(DateTime::from_timestamp_micros(micros)?.naive_utc())))
            }
            (ColumnReader::Int64ColumnReader(reader), _) => read(reader, |number| Some(number.to_compact_string())),
            (ColumnReader::Int32ColumnReader(reader), Some(LogicalType::Date)) => {
                read(reader, |days| NaiveDate::from_epoch_days(days).map(date_text))
            }
            (ColumnReader::FixedLenByteArrayColumnReader(reader), _) => {
                read(reader, |units| Some(decimal(i128::from_be_bytes(units.data().try_into().ok()?), self.scale)))
            }
            _ => Err(unexpected()),
        }
    }
}

fn read<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    to_text: impl Fn(T::T) -> Option<Text>,
) -> Result<Vec<Text>, ParquetError> {
    let (mut is_filled, mut values) = (Vec::new(), Vec::new());
    reader.read_records(ROWS_AT_ONCE, Some(&mut is_filled), None, &mut values)?;
    let mut values = values.into_iter();
    let cells = is_filled.into_iter().map(|level| if level == 0 { Some(EMPTY) } else { to_text(values.next()?) });
    cells.collect::<Option<_>>().ok_or_else(unexpected)
}

fn unexpected() -> ParquetError {
    ParquetError::General("the file is not as keybridge writes it".into())
}

fn decimal(units: i128, scale: usize) -> Text {
    let digits = format_compact!("{:01$}", units.unsigned_abs(), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let fraction = fraction.trim_end_matches('0');
    [if units < 0 { "-" } else { "" }, whole, if fraction.is_empty() { "" } else { "." }, fraction]
        .into_iter()
        .collect()
}
