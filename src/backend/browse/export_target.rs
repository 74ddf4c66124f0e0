//! Which files an export may write.

use std::path::{Path, PathBuf};

use crate::backend::load::input::matching;
use crate::backend::workspace::session::Session;
use crate::config::{FILE_NAME, Source};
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
        let Some(Source::Files(pattern)) = &settings.source else { continue };
        let is_among_files = matching(folder, pattern).into_iter().flatten().any(|path| resolved(&path) == target);
        if is_among_files || would_match(folder, pattern, target) {
            return Ok(Some(format!("what {feed} is loaded from")));
        }
    }
    Ok(None)
}

/// Whether a glob would find the file, once it is there.
fn would_match(folder: &Path, pattern: &str, target: &Path) -> bool {
    let (mut start, mut rest) = (folder.to_owned(), PathBuf::new());
    for part in Path::new(pattern) {
        if rest.as_os_str().is_empty() && !part.to_string_lossy().contains(['*', '?', '[']) {
            start.push(part);
        } else {
            rest.push(part);
        }
    }
    let options =
        glob::MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };
    match (glob::Pattern::new(&rest.to_string_lossy()), target.strip_prefix(resolved(&start))) {
        (Ok(glob), Ok(below)) => glob.matches_path_with(below, options),
        _ => false,
    }
}

/// The whole path without links, also of a file that is not there yet.
fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(Path::new(".").join(path)).unwrap_or(path.to_owned());
    match (whole.canonicalize(), whole.parent(), whole.file_name()) {
        (Ok(real), ..) => real,
        (Err(_), Some(parent), Some(name)) => resolved(parent).join(name),
        _ => whole,
    }
}
