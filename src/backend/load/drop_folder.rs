//! Which of a drop folder's files are still to be loaded.

use std::path::{Path, PathBuf};

use super::delivery::{Known, file_name, known_file, time_of_change};
use crate::backend::tables::run_files;
use crate::backend::tables::run_files::RunFile;
use crate::db::Store;
use crate::error::Result;
use crate::model::definition::{Feed, Mode};
use crate::model::words::{counted, printable};

/// Only a new file is loaded.
pub enum Standing {
    New,
    Loaded(i64),
    TakenBack(i64),
    Outdated,
}

pub fn last_snapshot(store: &mut Store, feed: &Feed) -> Result<Option<RunFile>> {
    Ok(match feed.mode {
        Mode::Full => run_files::of_last_run(store, &feed.name)?.pop(),
        Mode::Delta | Mode::Slice => None,
    })
}

pub fn standing(
    store: &mut Store,
    folder: &Path,
    feed: &Feed,
    file: &Path,
    last_snapshot: Option<&RunFile>,
) -> Result<Standing> {
    let is_older = |last: &RunFile| {
        last.name != file_name(folder, file) && time_of_change(file).is_some_and(|time| time < last.modified)
    };
    Ok(match known_file(store, folder, &feed.name, file)? {
        Known::Loaded(run) => Standing::Loaded(run),
        Known::TakenBack(run) => Standing::TakenBack(run),
        Known::No if last_snapshot.is_some_and(is_older) => Standing::Outdated,
        Known::No => Standing::New,
    })
}

/// `notes` says what is passed over.
pub fn new_files(
    store: &mut Store,
    folder: &Path,
    feed: &Feed,
    files: Vec<PathBuf>,
    notes: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let last_snapshot = last_snapshot(store, feed)?;
    let (step, total) = (format!("looking for new files of {}", feed.name), files.len() as u64);
    let (mut new, mut loaded, mut outdated) = (Vec::new(), 0, 0);
    for (file, done) in files.into_iter().zip(0..) {
        store.watch.working(&step, (done, total), 0)?;
        let name = file_name(folder, &file);
        match standing(store, folder, feed, &file, last_snapshot.as_ref())? {
            Standing::Loaded(_) => loaded += 1,
            Standing::TakenBack(run) => {
                notes.push(format!("passed over {}: run {run} loaded it, and was taken back", printable(&name)))
            }
            Standing::Outdated => outdated += 1,
            Standing::New => new.push(file),
        }
    }
    if loaded > 0 {
        notes.push(format!("passed over {} that earlier runs have loaded", counted(loaded, "file")));
    }
    if outdated > 0 {
        notes.push(format!("passed over {} older than the last loaded one", counted(outdated, "snapshot")));
    }
    Ok(new)
}
