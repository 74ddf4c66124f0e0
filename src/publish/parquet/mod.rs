//! A folder of Parquet files as a target: `FOLDER/SCHEMA/TABLE.parquet`.
//!
//! A Parquet file cannot be changed, so a table with `changes` is written anew: its `stored` rows and the staged ones
//! are both in the order of their marks, and are merged. The new files go into a hidden folder, the unchanged ones are
//! linked into it, and one rename exchanges it for the published `folder`. The `manifest` moves with them.

mod changes;
mod folder;
mod manifest;
mod stored;

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};

use self::changes::Changes;
use self::folder::{Folder, unwritable};
use self::manifest::{FileRecord, Manifest, file_name};
use self::stored::StoredRows;
use super::target::{Action, Each, Fault, GROUP, HASH, ROW, RowMark, Sent, Target, TargetColumn, TargetTable};
use crate::db::{Batch, Cells, SqlType};
use crate::error::{Error, Result};
use crate::export::{MOST_GROUP_BYTES, ParquetWriter, SinkError, Spool};
use crate::model::value::{Row, Text, Type};
use crate::progress::Watch;

const MARK: [(&str, Type); 3] = [(GROUP, Type::Text), (ROW, Type::Integer), (HASH, Type::Integer)];
const LEAST_GROUP_BYTES: usize = 256 << 10;
const ROWS_PER_PROGRESS: u64 = 4096;
/// Long enough for the publish to start once more.
const TO_START_AGAIN: Duration = Duration::from_secs(1);

pub fn open(folder: &Path, schema: &str, memory: usize, watch: &Watch) -> Sent<Box<dyn Target>> {
    Ok(Box::new(ParquetTarget {
        folder: Folder::new(folder, schema),
        manifest: None,
        conditions: HashMap::default(),
        changes: HashMap::default(),
        spool: Spool::default(),
        replaced: HashSet::default(),
        group_bytes: (memory / 4).clamp(LEAST_GROUP_BYTES, MOST_GROUP_BYTES),
        watch: watch.clone(),
    }))
}

struct ParquetTarget {
    folder: Folder,
    /// From `begin` or `states` on, and as the commit will store it.
    manifest: Option<Manifest>,
    /// Of the files that have been read through.
    conditions: HashMap<Text, Condition>,
    changes: HashMap<Text, Changes>,
    spool: Spool,
    /// The names of the files that this publish has written anew or dropped.
    replaced: HashSet<String>,
    group_bytes: usize,
    watch: Watch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Condition {
    AsWritten,
    /// Or gone. None of its rows is kept.
    Damaged,
}

impl ParquetTarget {
    fn manifest(&mut self) -> &mut Manifest {
        self.manifest.get_or_insert_default()
    }

    /// Reads the whole file, once per publish.
    fn condition(&mut self, table: &str) -> Result<Condition> {
        if let Some(known) = self.conditions.get(table) {
            return Ok(*known);
        }
        let path = self.folder.file_of(table);
        let is_sound = self.manifest().files.get_mut(table).map_or(Ok(false), |record| record.check(&path))?;
        let condition = if is_sound { Condition::AsWritten } else { Condition::Damaged };
        self.conditions.insert(table.into(), condition);
        Ok(condition)
    }

    /// Damage that left a file's size and time alone shows only when it is read, after it was reported as there. So
    /// each such file gets a new time, and the publish starts again.
    fn check_is_sound(&mut self, table: &str) -> Sent<()> {
        if self.condition(table)? == Condition::AsWritten {
            return Ok(());
        }
        for other in self.manifest().files.keys().cloned().collect::<Vec<_>>() {
            if self.condition(&other)? == Condition::Damaged {
                let _ = File::open(self.folder.file_of(&other)).and_then(|file| file.set_modified(SystemTime::now()));
            }
        }
        let error = Error::environment(format!("{} is damaged", self.folder.file_of(table).display()));
        Err(Fault { error: error.hint("delete it, and publish again"), retry_for: TO_START_AGAIN })
    }

    /// The marks and these columns. A column that the file lacks, or has with another type, is empty.
    fn stored_rows(&mut self, table: &str, columns: &[TargetColumn]) -> Result<StoredRows> {
        let (condition, path) = (self.condition(table)?, self.folder.file_of(table));
        let Some(record) = self.manifest().files.get(table).filter(|_| condition == Condition::AsWritten) else {
            return Ok(StoredRows::default());
        };
        let position = |column| Some(MARK.len() + record.columns.iter().position(|stored| stored == column)?);
        StoredRows::open(&path, (0..MARK.len()).map(Some).chain(columns.iter().map(position)).collect())
    }

    fn read(&mut self, table: &str, columns: &[TargetColumn], each: crate::db::Each<'_>) -> Result<()> {
        let (mut rows, mut row, mut count) = (self.stored_rows(table, columns)?, Row::new(), 0u64);
        while rows.next_into(&mut row)? {
            if count.is_multiple_of(ROWS_PER_PROGRESS) {
                self.watch.cancel.check()?;
            }
            count += 1;
            each(&mut row)?;
        }
        Ok(())
    }

    fn rewrite(&mut self, table: &TargetTable) -> Result<()> {
        let stored = self.stored_rows(&table.name, &table.columns)?;
        let (name, shown) = (file_name(&table.name), self.folder.file_of(&table.name));
        let failed = |(SinkError::Unwritable(why) | SinkError::DoesNotFit(why))| unwritable(&shown, why);
        let columns = table.columns.iter().map(|column| (column.name.clone(), type_of(column.kind)));
        let columns: Vec<_> = MARK.map(|(name, kind)| (name.into(), kind)).into_iter().chain(columns).collect();
        let (file, path) = self.folder.create_next(&name)?;
        let mut writer = ParquetWriter::new(file, &columns, self.group_bytes);
        let (step, mut rows) = (format!("storing {}", table.name), 0u64);
        let changes = self.changes.remove(&table.name).unwrap_or_default();
        changes.merge(stored, columns.len(), &mut self.spool, |row| {
            if rows.is_multiple_of(ROWS_PER_PROGRESS) {
                self.watch.working(&step, (0, 0), rows)?;
            }
            rows += 1;
            writer.push(row).map_err(failed)
        })?;
        // As text, the column would break the reports that add it up.
        if let Some(why) = writer.misfit() {
            let hint = "round the values where they come from, or declare the column as text; nothing was published";
            return Err(Error::refused(why).at(&*table.name).hint(hint));
        }
        writer.write_out().map_err(failed)?;
        let record = FileRecord::of(&path, &table.columns, rows).map_err(|error| unwritable(&shown, error))?;
        self.manifest().files.insert(table.name.clone(), record);
        self.conditions.insert(table.name.clone(), Condition::AsWritten);
        self.replaced.insert(name);
        Ok(())
    }
}

fn type_of(kind: SqlType) -> Type {
    match kind {
        SqlType::Code | SqlType::Text | SqlType::Padded => Type::Text,
        SqlType::Smallint | SqlType::Integer | SqlType::Bigint => Type::Integer,
        SqlType::Decimal => Type::Decimal,
        SqlType::Date => Type::Date,
        SqlType::Timestamp => Type::Timestamp,
    }
}

impl Target for ParquetTarget {
    fn begin(&mut self) -> Sent<()> {
        self.manifest = Some(self.folder.lock(&self.watch)?);
        Ok(())
    }

    fn states(&mut self) -> Sent<Vec<(Text, Text)>> {
        if self.manifest.is_none() {
            self.manifest = Some(self.folder.manifest()?);
        }
        Ok(self.manifest().states.clone().into_iter().collect())
    }

    /// A damaged file counts as gone, so that the publisher makes it again.
    fn column_names(&mut self, table: &str) -> Sent<Option<Vec<Text>>> {
        let path = self.folder.file_of(table);
        let Some(record) = self.manifest().files.get(table).cloned() else {
            return if path.symlink_metadata().is_ok() { Err(folder::not_ours(&path).into()) } else { Ok(None) };
        };
        // Damage to a table without rows could not show as a difference in its rows.
        let is_in_doubt = record.rows == 0 || !record.looks_unchanged(&path);
        if is_in_doubt && self.condition(table)? == Condition::Damaged {
            return Ok(None);
        }
        let names = record.columns.into_iter().map(|column| column.name);
        Ok(Some(MARK.map(|(name, _)| name.into()).into_iter().chain(names).collect()))
    }

    fn create(&mut self, table: &TargetTable) -> Sent<()> {
        self.manifest().files.remove(&table.name);
        Ok(())
    }

    /// The stored rows are read into the new columns when the file is written anew.
    fn alter(&mut self, _was: &TargetTable, _is: &TargetTable) -> Sent<()> {
        Ok(())
    }

    fn drop_table(&mut self, table: &str) -> Sent<()> {
        self.manifest().files.remove(table);
        self.replaced.insert(file_name(table));
        Ok(())
    }

    fn each_mark(&mut self, table: &TargetTable, groups: Option<&[Text]>, each: Each<'_, RowMark>) -> Sent<()> {
        self.check_is_sound(&table.name)?;
        let groups: Option<HashSet<&Text>> = groups.map(|groups| groups.iter().collect());
        Ok(self.read(&table.name, &[], &mut |row| {
            if groups.as_ref().is_some_and(|groups| !groups.contains(&row[0])) {
                return Ok(());
            }
            let mut cells = Cells::of(row);
            each(RowMark { group: cells.take(GROUP)?, row: cells.take(ROW)?, hash: cells.take(HASH)? })
        })?)
    }

    fn each_row(&mut self, table: &TargetTable, each: crate::db::Each<'_>) -> Sent<()> {
        self.check_is_sound(&table.name)?;
        Ok(self.read(&table.name, &table.columns, each)?)
    }

    fn stage(&mut self, table: &TargetTable, action: Action, rows: &Batch) -> Sent<()> {
        Ok(self.changes.entry(table.name.clone()).or_default().add(action, rows, &mut self.spool)?)
    }

    fn apply(&mut self, table: &TargetTable) -> Sent<()> {
        Ok(self.rewrite(table)?)
    }

    fn commit(&mut self, name: &str, state: &str) -> Sent<()> {
        // A damaged file that a publish has not made again is no longer published. A verification removes nothing.
        if !self.replaced.is_empty() {
            for (table, condition) in std::mem::take(&mut self.conditions) {
                if condition == Condition::Damaged {
                    self.drop_table(&table)?;
                }
            }
        }
        let mut manifest = self.manifest.take().unwrap_or_default();
        manifest.states.insert(name.into(), state.into());
        self.watch.cancel.check()?;
        Ok(self.folder.commit(&manifest, &self.replaced)?)
    }
}
