//! Writes a file under a temporary name, and puts it in place once it is complete.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// An unfinished file, which is deleted if it is dropped.
pub struct StagedFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl StagedFile {
    pub fn persist(self) -> io::Result<()> {
        self.temporary.as_file().sync_all()?;
        self.temporary.persist(self.destination)?;
        Ok(())
    }
}

/// Opens a temporary file beside `path`. A device or a pipe is written to directly, never replaced.
pub fn open(path: &Path) -> io::Result<(File, Option<StagedFile>)> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        return Ok((File::options().write(true).open(path)?, None));
    }
    let path = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    // Created like any file, so that the umask decides who may read it.
    let staged = tempfile::Builder::new()
        .prefix(".export")
        .make_in(path.parent().unwrap_or(&path), |at| File::create_new(at))?;
    if let Some(existing) = existing {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    Ok((staged.as_file().try_clone()?, Some(StagedFile { temporary: staged, destination: path })))
}
