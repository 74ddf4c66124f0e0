//! Which files an export may write.

use std::path::{Path, PathBuf};

use crate::backend::load::input::existing_files;
use crate::backend::load::patterns::{finds, resolved};
use crate::backend::workspace::session::Session;
use crate::config::FILE_NAME;
use crate::db::Database;
use crate::error::{Error, Result};

/// What an export does when its file is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExistingFile {
    Keep,
    Replace,
}

/// Refuses a file that the export may not write.
pub fn check_export_target(session: &mut Session, file: &Path, existing: ExistingFile) -> Result<()> {
    if export_would_replace(session, file)? && existing == ExistingFile::Keep {
        return Err(Error::refused("this file is already there")
            .at(file.display().to_string())
            .hint("export to another name, or replace it with --force; to read it, use `keybridge import`"));
    }
    Ok(())
}

/// The same, but a folder without a definition may be given one.
pub fn check_definition_target(session: &mut Session, file: &Path, existing: ExistingFile) -> Result<()> {
    let is_first = !file.exists() && resolved(file) == resolved(&session.workspace.folder().join(FILE_NAME));
    if is_first { Ok(()) } else { check_export_target(session, file, existing) }
}

/// Refuses a name that is never written: that of the database, the definition, or a feed's extract.
pub fn export_would_replace(session: &mut Session, file: &Path) -> Result<bool> {
    let found = file.metadata().ok();
    // A device or a pipe is written to, not replaced.
    if found.as_ref().is_some_and(|found| !found.is_file()) {
        return Ok(false);
    }
    if let Some(what) = own_use_of(session, &resolved(file))? {
        return Err(Error::usage(format!("this file is {what}"))
            .at(file.display().to_string())
            .hint("export to another name"));
    }
    // A shell has made the file behind these names for this very output.
    let is_redirected = file == Path::new("/dev/stdout") || file.starts_with("/dev/fd");
    Ok(found.is_some_and(|found| !is_redirected || found.len() > 0))
}

fn own_use_of(session: &mut Session, target: &Path) -> Result<Option<String>> {
    let config = session.latest_config()?;
    let folder = session.workspace.folder();
    if target == resolved(&folder.join(FILE_NAME)) {
        return Ok(Some("the definition".into()));
    }
    if let Database::Sqlite(path) = &session.workspace.database {
        let with_suffix = |suffix| PathBuf::from(format!("{}{suffix}", resolved(path).display()));
        if ["", "-wal", "-shm", ".lock"].into_iter().any(|suffix| target == with_suffix(suffix)) {
            return Ok(Some("the database".into()));
        }
    }
    for (feed, settings) in &config.sources {
        let is_among_files =
            existing_files(folder, settings).into_iter().flatten().any(|path| resolved(&path) == target);
        if is_among_files || settings.patterns().iter().any(|pattern| finds(folder, pattern, target)) {
            return Ok(Some(format!("what {feed} is loaded from")));
        }
    }
    Ok(None)
}
