//! Writes a table to CSV, xlsx or Parquet, so that a reader sees every value as it is and runs none as a formula.
//!
//! [`SheetWriter`] is the way in. It picks a format by the file's name, and hands each row to that format's `Sink`:
//! `csv`, `xlsx` or `parquet`. A new format is one more sink. `staging` keeps the file under a temporary name until it
//! is complete, so a failed export leaves an older file as it was.
//!
//! ```no_run
//! use keybridge::export::SheetWriter;
//! use keybridge::model::value::Type;
//!
//! let columns = [("supplier".into(), Type::Text), ("amount".into(), Type::Decimal)];
//! let mut writer = SheetWriter::create("amounts.xlsx".as_ref(), &columns)?;
//! writer.row(&["0007".into(), "12.5".into()])?;
//! writer.finish()?;
//! # Ok::<(), keybridge::error::Error>(())
//! ```

mod background;
mod csv;
mod formulas;
mod names;
mod parquet;
mod sink;
mod staging;
mod statement;
mod xlsx;

use std::io::Write;
use std::path::Path;

use self::csv::CsvSink;
use self::formulas::{Guard, guard_copied};
pub use self::formulas::{guard, unguard};
pub use self::names::distinct_names;
pub(crate) use self::parquet::{Block, BlockCells, MOST_GROUP_BYTES, ParquetWriter, Spool, Spooled};
use self::sink::Sink;
pub(crate) use self::sink::SinkError;
use self::staging::StagedFile;
pub use self::statement::{Statement, StatementTable};
use self::xlsx::XlsxSink;
use crate::error::Result;
use crate::model::value::{Text, Type};
use crate::model::words::printable;

pub fn is_workbook(path: &Path) -> bool {
    ends_in(path, "xlsx")
}

fn ends_in(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Writes text as it is. Like a table, it appears only once it is complete.
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    let written = staging::open(path).and_then(|(mut file, staged)| {
        file.write_all(text.as_bytes())?;
        staged.map_or(Ok(()), StagedFile::persist)
    });
    written.map_err(|error| SinkError::from(error).at(&printable(&path.display().to_string())))
}

/// Writes one table. A file appears, or replaces an older one, only at [`finish`](Self::finish).
pub struct SheetWriter {
    /// The output as messages name it.
    name: String,
    sink: Box<dyn Sink>,
    /// `None` for a stream.
    staged: Option<StagedFile>,
    rows: u64,
}

impl SheetWriter {
    /// xlsx or Parquet if the name ends so, else CSV with a byte-order mark, which Excel needs to know UTF-8.
    pub fn create(path: &Path, columns: &[(Text, Type)]) -> Result<Self> {
        Self::on_file(path, columns, guard)
    }

    /// CSV without a byte-order mark, for other programs.
    pub fn to_stdout(columns: &[(Text, Type)]) -> Result<Self> {
        Self::on_stdout(columns, guard)
    }

    /// For cells that are copied from another file, whose types nobody knows. Without a path, to standard output.
    pub fn for_copy(path: Option<&Path>, names: &[Text]) -> Result<Self> {
        let columns: Vec<_> = names.iter().map(|name| (name.clone(), Type::Text)).collect();
        match path {
            Some(path) => Self::on_file(path, &columns, guard_copied),
            None => Self::on_stdout(&columns, guard_copied),
        }
    }

    fn on_file(path: &Path, columns: &[(Text, Type)], guard: Guard) -> Result<Self> {
        let name = printable(&path.display().to_string());
        let failed = |error: SinkError| error.at(&name);
        let (file, staged) = staging::open(path).map_err(|error| failed(error.into()))?;
        let sink: Box<dyn Sink> = if is_workbook(path) {
            Box::new(XlsxSink::new(file, columns).map_err(failed)?)
        } else if ends_in(path, "parquet") {
            Box::new(ParquetWriter::new(file, columns, MOST_GROUP_BYTES))
        } else {
            Box::new(CsvSink::to_file(file, columns, guard).map_err(failed)?)
        };
        Ok(Self { name, sink, staged, rows: 0 })
    }

    fn on_stdout(columns: &[(Text, Type)], guard: Guard) -> Result<Self> {
        let name = "standard output".to_owned();
        let sink = CsvSink::to_stdout(columns, guard).map_err(|error| error.at(&name))?;
        Ok(Self { name, sink: Box::new(sink), staged: None, rows: 0 })
    }

    /// One canonical value per column.
    pub fn row(&mut self, values: &[Text]) -> Result<()> {
        self.rows += 1;
        self.sink.row(values).map_err(|error| error.at(&self.name))
    }

    /// The number of rows written.
    pub fn finish(self) -> Result<u64> {
        let failed = |error: SinkError| error.at(&self.name);
        self.sink.finish().map_err(failed)?;
        if let Some(staged) = self.staged {
            staged.persist().map_err(|error| failed(error.into()))?;
        }
        Ok(self.rows)
    }
}
