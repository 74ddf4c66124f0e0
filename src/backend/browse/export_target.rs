//! Which files an export may write.

use std::path::Path;

use crate::backend::Backend;
use crate::backend::load::matching;
use crate::backend::store::Database;
use crate::config::{FILE_NAME, Source};
use crate::error::{Error, Result};

impl Backend {
    /// Refuses a file that must never be written over: the database, the definition, or a feed's extract.
    pub(super) fn check_not_ours(&mut self, file: &Path) -> Result<()> {
        let Ok(target) = file.canonicalize() else { return Ok(()) };
        let stored = self.read(|tx| Ok(tx.layout.config.clone()))?;
        let (folder, mut ours) =
            (self.workspace.folder(), vec![(self.workspace.folder().join(FILE_NAME), "the definition")]);
        if let Database::Sqlite(path) = &self.workspace.database {
            let path = path.canonicalize().unwrap_or(path.clone());
            ours.extend(
                ["", "-wal", "-shm", ".lock"]
                    .map(|suffix| (format!("{}{suffix}", path.display()).into(), "the database")),
            );
        }
        for feed in self.workspace.file.as_ref().unwrap_or(&stored).sources.values() {
            if let Some(Source::Files(pattern)) = &feed.source {
                ours.extend(matching(folder, pattern).into_iter().flatten().map(|path| (path, "a feed's source")));
            }
        }
        match ours.into_iter().find(|(path, _)| path.canonicalize().is_ok_and(|path| path == target)) {
            Some((_, what)) => Err(Error::usage(format!("this file is {what}"))
                .at(file.display().to_string())
                .hint("export to another name")),
            None => Ok(()),
        }
    }
}
