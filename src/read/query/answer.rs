//! A query's rows in a temporary file, from which they can be walked again without asking the source.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::ops::ControlFlow;

use super::driver::{Column, EachRow};
use crate::error::{Error, Result};
use crate::read::bytes::SharedFile;
use crate::read::table::{NativeType, RawRow, RowBuffer};

const BUFFER_BYTES: usize = 1 << 16;

pub struct Answer {
    pub statement: String,
    pub columns: Vec<Column>,
    /// Each cell is its type, its length and its text.
    file: File,
    rows: u64,
}

pub struct Recording {
    file: BufWriter<File>,
    rows: u64,
}

fn copy_failed(error: io::Error) -> Error {
    Error::environment(format!("cannot keep the query's rows: {error}"))
        .at(std::env::temp_dir().display().to_string())
        .hint("make room there, or name another folder in TMPDIR; nothing was changed")
}

impl Recording {
    pub fn start() -> Result<Self> {
        Ok(Self { file: BufWriter::with_capacity(BUFFER_BYTES, tempfile::tempfile().map_err(copy_failed)?), rows: 0 })
    }

    pub fn push(&mut self, row: &RawRow<'_>, width: usize) -> Result<()> {
        self.rows += 1;
        let write_cell = |index| {
            let text = row.cell(index);
            self.file.write_all(&[row.native_type(index) as u8])?;
            self.file.write_all(&(text.len() as u32).to_le_bytes())?;
            self.file.write_all(text.as_bytes())
        };
        (0..width).try_for_each(write_cell).map_err(copy_failed)
    }

    pub fn finish(self, statement: &str, columns: &[Column]) -> Result<Answer> {
        let file = self.file.into_inner().map_err(|error| copy_failed(error.into_error()))?;
        Ok(Answer { statement: statement.into(), columns: columns.to_vec(), file, rows: self.rows })
    }
}

impl Answer {
    pub fn rows(&self, each: &mut EachRow<'_>) -> Result<()> {
        let file = self.file.try_clone().map(SharedFile::new).map_err(copy_failed)?;
        let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
        let (mut row, mut text) = (RowBuffer::default(), Vec::new());
        for _ in 0..self.rows {
            row.clear();
            for _ in &self.columns {
                let native_type = read_cell(&mut file, &mut text).map_err(copy_failed)?;
                row.push(native_type, String::from_utf8_lossy(&text));
            }
            if each(&row) == ControlFlow::Break(()) {
                break;
            }
        }
        Ok(())
    }
}

fn read_cell(file: &mut impl Read, text: &mut Vec<u8>) -> io::Result<NativeType> {
    let mut head = [0; 5];
    file.read_exact(&mut head)?;
    let [native_type, length @ ..] = head;
    text.resize(u32::from_le_bytes(length) as usize, 0);
    file.read_exact(text)?;
    NativeType::from_repr(native_type.into()).ok_or_else(|| io::ErrorKind::InvalidData.into())
}
