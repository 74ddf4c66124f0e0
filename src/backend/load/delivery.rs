//! A run's files, compared with those that the feed was given before.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use chrono::DateTime;
use indexmap::IndexSet;

use super::extract::Part;
use crate::backend::tables::run_files::RunFile;
use crate::backend::tables::{rejects, run_files, runs};
use crate::db::{Json, Store};
use crate::error::Result;
use crate::model::guard::name_shape;
use crate::model::key::Fingerprint;
use crate::model::types::FeedName;
use crate::model::value::{Text, parse_timestamp};
use crate::read::{content_hash, folded_header};

pub struct Delivery {
    pub files: Vec<RunFile>,
    /// Those of the feed's last run that had any.
    pub last: Vec<RunFile>,
}

/// Leaves out each file that equals the last one that was loaded under its name.
pub fn new_files(store: &mut Store, folder: &Path, feed: &FeedName, files: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut new = Vec::new();
    for (done, file) in files.iter().enumerate() {
        store.watch.working(&format!("looking for new files of {feed}"), (done as u64, files.len() as u64), 0)?;
        let is_loaded = match run_files::last_named(store, feed, &file_name(folder, file))? {
            // A pipe gives its bytes only once.
            Some(last) if file.is_file() => match last.content_hash {
                Some(hash) => hash == Fingerprint(content_hash(file)?),
                // Format 1 kept only a file's name.
                None => runs::find(store, last.run)?.is_some_and(|run| is_untouched_since(file, &run.as_of)),
            },
            _ => false,
        };
        if !is_loaded {
            new.push(file.clone());
        }
    }
    Ok(new)
}

/// By the time at which the file system last saw it change, which no copy carries along.
fn is_untouched_since(file: &Path, stamp: &str) -> bool {
    let changed =
        file.metadata().ok().and_then(|found| DateTime::from_timestamp(found.ctime(), found.ctime_nsec() as u32));
    changed.zip(parse_timestamp(stamp)).is_some_and(|(changed, stamp)| changed.naive_utc() < stamp)
}

fn is_copy(one: &RunFile, other: &RunFile) -> bool {
    one.content_hash.is_some() && (one.content_hash == other.content_hash || one.rows_hash == other.rows_hash)
}

impl Delivery {
    pub fn new(store: &mut Store, run: i64, feed: &FeedName, parts: &[Part]) -> Result<Self> {
        let file = |(part, position): (&Part, u32)| RunFile {
            run,
            position,
            feed: feed.clone(),
            name: part.name.clone(),
            name_shape: name_shape(&part.name),
            content_hash: part.read.content_hash.map(Fingerprint),
            rows_hash: part.rows_hash,
            row_count: part.rows,
            ends_its_last_line: part.read.ends_its_last_line,
            headers: Json(part.read.headers.clone()),
        };
        Ok(Self { files: parts.iter().zip(1..).map(file).collect(), last: run_files::of_last_run(store, feed)? })
    }

    /// The files that came last from where this one comes: under its name, or one like it.
    fn forerunners(&self, store: &mut Store, file: &RunFile) -> Result<Vec<RunFile>> {
        if let Some(same_name) = run_files::last_named(store, &file.feed, &file.name)? {
            return Ok(vec![same_name]);
        }
        let same_shape = run_files::last_shaped(store, &file.feed, &file.name_shape)?;
        Ok(if same_shape.is_empty() && self.files.len() == 1 { self.last.clone() } else { same_shape })
    }

    /// A text file that stops in the middle of a line, where its forerunners did not.
    pub fn cut_file(&self, store: &mut Store) -> Result<Option<&RunFile>> {
        for file in self.files.iter().filter(|file| file.ends_its_last_line == Some(false)) {
            let endings: Vec<bool> =
                self.forerunners(store, file)?.iter().filter_map(|earlier| earlier.ends_its_last_line).collect();
            if !endings.is_empty() && !endings.contains(&false) {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// The file that this run's file at `position` is a copy of, where something may have been loaded in between.
    pub fn original_of(&self, store: &mut Store, position: usize) -> Result<Option<RunFile>> {
        let file = &self.files[position];
        if let Some(earlier) = self.files[..position].iter().find(|earlier| is_copy(file, earlier)) {
            return Ok(Some(earlier.clone()));
        }
        // The last run's files take nothing back. They come again after a new column, or a mended `read`.
        let repeats_last_run = self.files.len() == self.last.len()
            && self.files.iter().zip(&self.last).all(|(file, last)| is_copy(file, last));
        if repeats_last_run { Ok(None) } else { run_files::last_copy_of(store, file) }
    }

    pub fn has_only_copies(&self, store: &mut Store) -> Result<bool> {
        for file in &self.files {
            if run_files::last_copy_of(store, file)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The last file of the same name, if the one at `position` looks like a correction of it and not like the next
    /// delivery: it has as many rows, but for lines that were rejected.
    pub fn mended_file(&self, store: &mut Store, position: usize) -> Result<Option<RunFile>> {
        let file = &self.files[position];
        let Some(earlier) = run_files::last_named(store, &file.feed, &file.name)? else { return Ok(None) };
        let rejected = rejects::count_in_file(store, earlier.run, &earlier.name)?;
        // One name that is used for every delivery says nothing.
        let is_own_name = self.last.iter().any(|last| last.name != file.name);
        let is_mended =
            is_own_name && !is_copy(file, &earlier) && earlier.row_count.abs_diff(file.row_count) <= rejected;
        Ok(is_mended.then_some(earlier))
    }

    /// The headers that neither the last run nor a file's forerunners had.
    pub fn new_headers(&self, store: &mut Store) -> Result<IndexSet<String>> {
        let folded = |files: &[RunFile]| -> IndexSet<String> {
            files.iter().flat_map(|file| &file.headers.0).map(|header| folded_header(header)).collect()
        };
        let known = folded(&self.last);
        let mut new = IndexSet::new();
        for file in self.files.iter().filter(|_| !known.is_empty()) {
            let mut unknown: Vec<&String> = file.headers.0.iter().collect();
            unknown.retain(|header| !header.is_empty() && !known.contains(&folded_header(header)));
            if !unknown.is_empty() {
                let known_there = folded(&self.forerunners(store, file)?);
                new.extend(unknown.into_iter().filter(|header| !known_there.contains(&folded_header(header))).cloned());
            }
        }
        Ok(new)
    }
}

/// What a file is called in runs and rejects: its path from the workspace, however it was named.
pub fn file_name(folder: &Path, file: &Path) -> Text {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.to_owned());
    absolute(file).strip_prefix(absolute(folder)).unwrap_or(file).to_string_lossy().into()
}
