//! Which slice a file is, in a feed without `slice`. A slice keeps the path that it first came under as its name, so a
//! file that moves changes no row.

use std::collections::BTreeMap;
use std::path::Path;

use compact_str::format_compact;

use super::extract::Part;
use super::patterns::{finds, standing};
use crate::backend::tables::slices::LoadedSlice;
use crate::backend::tables::{run_files, slices};
use crate::config::FeedSource;
use crate::db::Store;
use crate::error::Result;
use crate::model::key::Fingerprint;
use crate::model::types::FeedName;
use crate::model::value::Text;

pub struct FileSlices<'a> {
    pub feed: &'a FeedName,
    pub folder: &'a Path,
    pub source: &'a FeedSource,
}

/// A stored slice whose files have the same base name and layout as the new one.
struct Namesake<'a> {
    slice: &'a Text,
    is_gone: bool,
    has_same_bytes: bool,
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl FileSlices<'_> {
    pub fn slice_of(&self, store: &mut Store, part: &Part, run: i64) -> Result<Text> {
        let mut stored: BTreeMap<Text, Vec<LoadedSlice>> = BTreeMap::new();
        for load in slices::of_files_like(store, self.feed, base_name(&part.name))? {
            if base_name(&load.file) == base_name(&part.name) {
                stored.entry(load.slice()).or_default().push(load);
            }
        }
        let path = standing(&self.folder.join(part.name.as_str()));
        let is_here = |load: &LoadedSlice| standing(&self.folder.join(load.file.as_str())) == path;
        let is_gone = |load: &LoadedSlice| !self.folder.join(load.file.as_str()).exists();
        let mut namesakes = Vec::new();
        for (slice, loads) in &stored {
            let Some(last) = loads.last() else { continue };
            // A correction from elsewhere leaves the slice's own file where it is.
            let in_sources = loads.iter().rfind(|load| self.is_in_sources(&load.file));
            // Once the drop folder is renamed, no source finds the old path.
            let home = in_sources.or_else(|| loads.iter().rfind(|load| is_gone(load))).unwrap_or(last);
            if is_here(home) || is_here(last) {
                return Ok(slice.clone());
            }
            let files = run_files::of_run(store, home.run)?;
            if let Some(file) = files.first().filter(|file| file.layout == part.layout) {
                let content = part.read.content_hash.map(Fingerprint);
                namesakes.push(Namesake {
                    slice,
                    is_gone: is_gone(home),
                    has_same_bytes: content.is_some() && file.content_hash == content,
                });
            }
        }
        let taken_over = match &namesakes[..] {
            [only] => Some(only).filter(|only| only.is_gone || !self.is_in_sources(&part.name)),
            // Where a whole tree has moved, its bytes tell which of several a file was.
            several => several.iter().find(|one| one.is_gone && one.has_same_bytes),
        };
        Ok(match taken_over {
            Some(namesake) => namesake.slice.clone(),
            // The slice that began under this path has moved on with its file.
            None if stored.contains_key(&part.name) => format_compact!("{} (run {run})", part.name),
            None => part.name.clone(),
        })
    }

    fn is_in_sources(&self, name: &str) -> bool {
        self.source.patterns().iter().any(|pattern| finds(self.folder, pattern, &self.folder.join(name)))
    }
}
