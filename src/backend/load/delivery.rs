//! A run's files, compared with those that the feed was given before.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use chrono::DateTime;
use chrono::Utc;
use indexmap::IndexSet;

use super::extract::Part;
use crate::backend::tables::run_files::RunFile;
use crate::backend::tables::{rejects, run_files, runs};
use crate::db::{Json, Store};
use crate::error::Result;
use crate::model::guard::name_shape;
use crate::model::key::Fingerprint;
use crate::model::lateness::Sending;
use crate::model::types::FeedName;
use crate::model::value::{Text, parse_timestamp, timestamp_text};
use crate::read::{Input, content_hash, folded_header};

pub struct Delivery {
    pub files: Vec<RunFile>,
    /// Those of the feed's last run that had any.
    pub last: Vec<RunFile>,
    /// For each of `files`, whether only equal rows make it a copy, and equal bytes do not.
    is_known_by_rows: Vec<bool>,
}

/// What the runs so far have made of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    No,
    /// It equals the last file that was loaded under its name, by this run.
    Loaded(i64),
    /// Under its name, its content was last loaded by this run, which was taken back.
    TakenBack(i64),
}

pub fn known_file(store: &mut Store, folder: &Path, feed: &FeedName, file: &Path) -> Result<Known> {
    // A pipe gives its bytes only once. A file that cannot be read is left to its run, which says why.
    let Some(hash) = file.is_file().then(|| content_hash(file).ok()).flatten().map(Fingerprint) else {
        return Ok(Known::No);
    };
    let name = file_name(folder, file);
    if let Some(last) = run_files::last_named(store, feed, &name)? {
        let is_the_same = match last.content_hash {
            Some(loaded) => loaded == hash,
            // Format 1 kept only a file's name.
            None => runs::find(store, last.run)?.is_some_and(|run| is_untouched_since(file, &run.as_of)),
        };
        if is_the_same {
            return Ok(Known::Loaded(last.run));
        }
    }
    let last_copy = run_files::last_with_content(store, feed, &name, hash)?;
    Ok(last_copy.filter(|last| last.undone).map_or(Known::No, |last| Known::TakenBack(last.run)))
}

/// None for a pipe, and for a file that is not there.
pub fn time_of_change(file: &Path) -> Option<Text> {
    let modified = file.metadata().ok().filter(|found| found.is_file())?.modified().ok()?;
    Some(timestamp_text(DateTime::<Utc>::from(modified).naive_utc()))
}

/// By the time at which the file system last saw it change, which no copy carries along.
fn is_untouched_since(file: &Path, stamp: &str) -> bool {
    let changed =
        file.metadata().ok().and_then(|found| DateTime::from_timestamp(found.ctime(), found.ctime_nsec() as u32));
    changed.zip(parse_timestamp(stamp)).is_some_and(|(changed, stamp)| changed.naive_utc() < stamp)
}

/// Before the files are read, so that one which is replaced meanwhile is new to the next run.
pub fn note_times_of_change(parts: &mut [Part], input: &Input) {
    let Input::Files(files) = input else { return };
    for (part, file) in parts.iter_mut().zip(files) {
        part.modified = time_of_change(file).unwrap_or_default();
    }
}

fn sending(file: &RunFile) -> Sending<'_> {
    Sending { content: file.content_hash, modified: &file.modified }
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
            modified: part.modified.clone(),
            is_delivery: true,
            rows_hash: part.rows_hash,
            row_count: part.rows,
            ends_its_last_line: part.read.ends_its_last_line,
            headers: Json(part.read.headers.clone()),
            undone: false,
            layout: part.layout.clone(),
        };
        let mut files: Vec<_> = parts.iter().zip(1..).map(file).collect();
        let last = run_files::of_last_run(store, feed)?;
        for file in &mut files {
            let same_name = run_files::last_named(store, feed, &file.name)?;
            file.is_delivery = sending(file).is_delivery_after(same_name.iter().chain(&last).map(sending));
        }
        Ok(Self { files, last, is_known_by_rows: parts.iter().map(|part| part.has_outside_values).collect() })
    }

    /// The files that came last from where this one comes: in its layout, and under its name or one like it.
    fn forerunners(&self, store: &mut Store, file: &RunFile) -> Result<Vec<RunFile>> {
        let same_layout = |earlier: &RunFile| earlier.layout == file.layout;
        if let Some(same_name) = run_files::last_named(store, &file.feed, &file.name)?.filter(same_layout) {
            return Ok(vec![same_name]);
        }
        let mut same_shape = run_files::last_shaped(store, &file.feed, &file.name_shape)?;
        same_shape.retain(same_layout);
        if same_shape.is_empty() && self.files.iter().filter(|other| same_layout(other)).count() == 1 {
            return run_files::last_of_layout(store, &file.feed, &file.layout);
        }
        Ok(same_shape)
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
    pub fn original_of(&self, store: &mut Store, position: usize, may_repeat: bool) -> Result<Option<RunFile>> {
        let mut file = self.files[position].clone();
        if self.is_known_by_rows[position] {
            file.content_hash = file.content_hash.map(|_| Fingerprint::default());
        }
        let file = &file;
        if let Some(earlier) = self.files[..position].iter().find(|earlier| is_copy(file, earlier)) {
            return Ok(Some(earlier.clone()));
        }
        // The last run's files take nothing back. They come again after a new column, or a mended `read`.
        let repeats_last_run = may_repeat
            && self.files.len() == self.last.len()
            && self.files.iter().zip(&self.last).all(|(file, last)| is_copy(file, last));
        if repeats_last_run { Ok(None) } else { run_files::last_copy_of(store, file) }
    }

    /// A file whose rows were last loaded by a run that was taken back, with that run. Of a full extract's parts, some
    /// may have been right, so all must be the same.
    pub fn taken_back(&self, store: &mut Store, as_a_whole: bool) -> Result<Option<(&RunFile, i64)>> {
        let mut found = None;
        for file in &self.files {
            match run_files::last_with_rows(store, &file.feed, file.rows_hash)?.filter(|last| last.undone) {
                Some(last) if file.row_count > 0 || as_a_whole => found = found.or(Some((file, last.run))),
                _ if as_a_whole => return Ok(None),
                _ => {}
            }
        }
        Ok(found)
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

    /// The headers that neither its layout's last run nor a file's forerunners had.
    pub fn new_headers(&self, store: &mut Store) -> Result<IndexSet<String>> {
        let folded = |files: &[RunFile]| -> IndexSet<String> {
            files.iter().flat_map(|file| &file.headers.0).map(|header| folded_header(header)).collect()
        };
        let mut new = IndexSet::new();
        let mut by_layout = foldhash::HashMap::default();
        for file in &self.files {
            if !by_layout.contains_key(&file.layout) {
                by_layout.insert(&file.layout, folded(&run_files::last_of_layout(store, &file.feed, &file.layout)?));
            }
            let Some(known) = by_layout.get(&file.layout).filter(|known| !known.is_empty()) else { continue };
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
