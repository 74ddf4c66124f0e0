//! Which of a drop folder's files are still to be loaded.

use std::path::{Path, PathBuf};

use super::delivery::{Known, file_name, known_file, time_of_change};
use crate::backend::tables::run_files;
use crate::backend::tables::run_files::RunFile;
use crate::db::Store;
use crate::error::Result;
use crate::model::definition::{Feed, Mode};
use crate::model::words::{counted, printable};

/// `notes` says what is passed over.
pub fn new_files(
    store: &mut Store,
    folder: &Path,
    feed: &Feed,
    files: Vec<PathBuf>,
    notes: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let last_snapshot = match feed.mode {
        Mode::Full => run_files::of_last_run(store, &feed.name)?.pop(),
        Mode::Delta | Mode::Slice => None,
    };
    let (step, total) = (format!("looking for new files of {}", feed.name), files.len() as u64);
    let (mut new, mut loaded, mut outdated) = (Vec::new(), 0, 0);
    for (file, done) in files.into_iter().zip(0..) {
        store.watch.working(&step, (done, total), 0)?;
        let name = file_name(folder, &file);
        let is_older =
            |last: &RunFile| last.name != name && time_of_change(&file).is_some_and(|time| time < last.modified);
        match known_file(store, folder, &feed.name, &file)? {
            Known::Loaded(_) => loaded += 1,
            Known::TakenBack(run) => {
                notes.push(format!("passed over {}: run {run} loaded it, and was taken back", printable(&name)))
            }
            Known::No if last_snapshot.as_ref().is_some_and(is_older) => outdated += 1,
            Known::No => new.push(file),
        }
    }
    if loaded > 0 {
        notes.push(format!("passed over {} that earlier runs have loaded; --again loads all", counted(loaded, "file")));
    }
    if outdated > 0 {
        notes.push(format!("passed over {} older than the last loaded one", counted(outdated, "snapshot")));
    }
    Ok(new)
}
