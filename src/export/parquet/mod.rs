//! The one Parquet writer, for exports and for published folders.
//!
//! A file states each decimal's scale before its first row, and only the last row shows what scale is needed. So the
//! rows wait in a [`Spool`], cut into row groups, while `column` learns each column's type. No value is ever rounded.

mod column;
mod spool;

use std::fs::File;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type as Schema;

use self::column::Column;
pub use self::spool::{Block, BlockCells, Spool, Spooled};
use super::names::distinct_names;
use super::sink::{Sink, SinkError};
use crate::model::value::{Text, Type};

/// Of a row group's text. Writing a file, or reading it back, holds about one group in memory.
pub const MOST_GROUP_BYTES: usize = 8 << 20;
/// A column with more distinct values than fill this gains little from a dictionary.
const DICTIONARY_BYTES: usize = 128 << 10;

pub struct ParquetWriter {
    file: File,
    columns: Vec<Column>,
    group_bytes: usize,
    /// The row group that is being filled, by column.
    filling: Vec<Block>,
    filled_bytes: usize,
    spool: Spool,
    groups: Vec<Vec<Spooled>>,
}

impl ParquetWriter {
    pub fn new(file: File, columns: &[(Text, Type)], group_bytes: usize) -> Self {
        let names = distinct_names(columns.iter().map(|(name, _)| name.as_str()), &[]);
        Self {
            file,
            columns: names.into_iter().zip(columns).map(|(name, (_, kind))| Column::new(name, *kind)).collect(),
            group_bytes,
            filling: columns.iter().map(|_| Block::default()).collect(),
            filled_bytes: 0,
            spool: Spool::default(),
            groups: Vec::new(),
        }
    }

    /// One canonical value per column.
    pub fn push(&mut self, values: &[Text]) -> Result<(), SinkError> {
        for ((column, block), value) in self.columns.iter_mut().zip(&mut self.filling).zip(values) {
            column.admit(value);
            block.push(value);
            self.filled_bytes += value.len() + 1;
        }
        if self.filled_bytes >= self.group_bytes { self.end_group() } else { Ok(()) }
    }

    fn end_group(&mut self) -> Result<(), SinkError> {
        if std::mem::take(&mut self.filled_bytes) > 0 {
            let blocks = self.filling.iter_mut().map(|block| self.spool.put(std::mem::take(block)));
            self.groups.push(blocks.collect::<Result<_, _>>()?);
        }
        Ok(())
    }

    /// The first column that its type cannot hold, and why. Such a column is written as text.
    pub fn misfit(&self) -> Option<String> {
        self.columns.iter().find_map(Column::misfit)
    }

    pub fn write_out(mut self) -> Result<(), SinkError> {
        self.end_group()?;
        let fields = self.columns.iter().map(|column| column.field().map(Arc::new)).collect::<Result<_, _>>()?;
        let schema = Schema::group_type_builder("schema").with_fields(fields).build()?;
        // Snappy is what every reader knows. Indexes of pages would stay in memory until the file's end.
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_page_size_limit(DICTIONARY_BYTES)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true);
        let mut writer = SerializedFileWriter::new(self.file, Arc::new(schema), Arc::new(properties.build()))?;
        for blocks in self.groups {
            let mut group = writer.next_row_group()?;
            for (column, block) in self.columns.iter().zip(blocks) {
                let Some(mut chunk) = group.next_column()? else { break };
                column.write(self.spool.get(block)?, &mut chunk)?;
                chunk.close()?;
            }
            group.close()?;
        }
        writer.close()?;
        Ok(())
    }
}

impl Sink for ParquetWriter {
    fn row(&mut self, values: &[Text]) -> Result<(), SinkError> {
        self.push(values)
    }

    fn finish(self: Box<Self>) -> Result<(), SinkError> {
        self.write_out()
    }
}
