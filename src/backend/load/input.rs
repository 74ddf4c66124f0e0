//! From the sources of a feed and its layouts, or the files that were named instead, to the reader's input.

use std::path::{Path, PathBuf};

use super::delivery::{file_name, time_of_change};
use super::patterns::{is_glob, standing};
use super::request::LoadRequest;
use super::{drop_folder, layouts};
use crate::backend::tables::run_files;
use crate::backend::tables::transaction::Tx;
use crate::config::{FILE_NAME, FeedSource, FilesAre, Source};
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Mode};
use crate::model::id;
use crate::model::value::Text;
use crate::model::words::quoted;
use crate::read::Input;

/// Whether each of the feed's files is a run of its own.
pub fn runs_per_file(feed: &Feed, source: &FeedSource) -> bool {
    feed.mode == Mode::Slice || source.files == Some(FilesAre::Snapshots)
}

pub struct Chosen {
    /// The input of each run, in their order. There is none where a drop folder has no new file.
    pub inputs: Vec<Input>,
    /// They were chosen because no run has loaded them.
    pub are_new_files: bool,
}

/// `notes` says what is passed over.
pub fn choose(
    tx: &mut Tx<'_>,
    folder: &Path,
    source: &FeedSource,
    request: &LoadRequest,
    notes: &mut Vec<String>,
) -> Result<Chosen> {
    let layout = tx.layout.clone();
    let feed = layout.feed(&request.feed)?;
    let named = request.layout.as_ref().map(|name| layouts::named(feed, source, name)).transpose()?;
    let as_runs = |mut files: Vec<PathBuf>| {
        if !runs_per_file(feed, source) {
            return Vec::from_iter((!files.is_empty()).then_some(Input::Files(files)));
        }
        files.sort_by_cached_key(|file| time_of_change(file));
        files.into_iter().map(|file| Input::Files(vec![file])).collect()
    };
    let all = |inputs| Ok(Chosen { inputs, are_new_files: false });
    if let Some(files) = &request.files {
        return all(if files.is_empty() { vec![Input::Files(Vec::new())] } else { as_runs(files.clone()) });
    }
    if let Some(Source::Query { url_env, statement }) = &source.source {
        return match std::env::var(url_env) {
            Ok(url) if !url.is_empty() => all(vec![Input::Query { url, statement: statement.clone() }]),
            _ => Err(Error::environment(format!("{url_env} is not set"))
                .hint(format!("set it to the URL that {} is read from", feed.name))),
        };
    }
    let patterns = named.map_or_else(|| source.patterns(), |layout| layout.source.as_deref().into_iter().collect());
    if patterns.is_empty() {
        let what = named.map_or(feed.name.to_string(), |layout| format!("the layout {} of {}", layout.name, feed.name));
        return Err(Error::usage(format!("{what} has no source"))
            .at(FILE_NAME)
            .hint("name a file to load, or add `source`"));
    }
    let has_several = source.patterns().len() > 1;
    if feed.mode == Mode::Full && named.is_some() && has_several {
        return Err(Error::usage(format!("the layouts of {} are parts of one extract", feed.name))
            .hint("leave out --layout: one part alone would delete the rows of the others"));
    }
    let has_glob = has_several || patterns.iter().any(|at| is_glob(folder, at));
    let is_drop_folder =
        feed.mode == Mode::Slice || has_glob && (feed.mode == Mode::Delta || runs_per_file(feed, source));
    if is_drop_folder && !request.again {
        let inputs = as_runs(new_in_drop_folders(tx, folder, feed, &patterns, notes)?);
        return Ok(Chosen { inputs, are_new_files: true });
    }
    // A full extract that lacks a part is no extract, but a delta's sources deliver when they like.
    let files = match is_drop_folder {
        true => gathered(&patterns, |pattern| existing(folder, pattern))?,
        false => gathered(&patterns, |pattern| matching(folder, pattern))?,
    };
    if files.is_empty() { Err(none_matches(&patterns)) } else { all(as_runs(files)) }
}

/// Every file that a source of the feed or of its layouts finds now, once each: source by source, in name order.
pub fn existing_files(folder: &Path, source: &FeedSource) -> Result<Vec<PathBuf>> {
    gathered(&source.patterns(), |pattern| existing(folder, pattern))
}

pub fn existing(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    match is_glob(folder, pattern) {
        true => globbed(folder, pattern),
        false => Ok(Some(folder.join(pattern)).filter(|file| file.exists()).into_iter().collect()),
    }
}

/// A file that two sources find must not count twice.
fn gathered(patterns: &[&str], mut find: impl FnMut(&str) -> Result<Vec<PathBuf>>) -> Result<Vec<PathBuf>> {
    let mut files = indexmap::IndexMap::new();
    for pattern in patterns {
        for file in find(pattern)? {
            files.entry(standing(&file)).or_insert(file);
        }
    }
    Ok(files.into_values().collect())
}

fn new_in_drop_folders(
    tx: &mut Tx<'_>,
    folder: &Path,
    feed: &Feed,
    patterns: &[&str],
    notes: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let mut idle = Vec::new();
    let files = gathered(patterns, |pattern| {
        existing(folder, pattern).inspect(|files| idle.extend(files.is_empty().then(|| quoted(pattern))))
    })?;
    if files.is_empty() && feed.mode != Mode::Slice {
        // A folder that is emptied after each load is no fault. A pattern that the last files do not fit may be a slip.
        let last = run_files::of_last_run(tx.store, &feed.name)?;
        let came_from = |pattern: &str, name: &Text| {
            glob::Pattern::new(&file_name(folder, &folder.join(pattern))).is_ok_and(|whole| whole.matches(name))
                && folder.join(name.as_str()).with_file_name("").is_dir()
        };
        if !last.iter().any(|file| patterns.iter().any(|pattern| came_from(pattern, &file.name))) {
            return Err(none_matches(patterns));
        }
    } else if !idle.is_empty() {
        notes.push(format!("no file matches {}", idle.join(", ")));
    }
    let new = drop_folder::new_files(tx.store, folder, feed, files, notes)?;
    if new.is_empty() {
        notes.push("there is no new file".into());
    }
    Ok(new)
}

fn none_matches(patterns: &[&str]) -> Error {
    unmatched(&patterns.join(", "), "no file matches")
}

fn unmatched(pattern: &str, why: impl std::fmt::Display) -> Error {
    Error::environment(format!("{}: {why}", quoted(pattern))).hint("check the feed's `source`")
}

/// The parts of one extract, in name order.
pub fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    if !is_glob(folder, pattern) {
        return Ok(vec![folder.join(pattern)]);
    }
    let files = globbed(folder, pattern)?;
    if files.is_empty() { Err(unmatched(pattern, "no file matches")) } else { Ok(files) }
}

fn globbed(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options).map_err(|error| unmatched(pattern, error))?;
    let mut files = found.collect::<Result<Vec<_>, _>>().map_err(|error| unmatched(pattern, error))?;
    // A spreadsheet leaves such a file beside each workbook that it has open.
    files.retain(|file| !file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$")));
    files.sort_by_cached_key(|file| natural(&file.to_string_lossy()));
    Ok(files)
}

/// Orders `part-9` before `part-10`: of a change log's parts, the later one wins.
fn natural(name: &str) -> Vec<Text> {
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    pieces.map(|piece| id::order(&String::from_utf8_lossy(piece))).collect()
}

pub fn part_names(folder: &Path, input: &Input) -> Vec<Text> {
    match input {
        Input::Files(files) => files.iter().map(|file| file_name(folder, file)).collect(),
        Input::Pasted(_) => vec!["paste".into()],
        Input::Query { .. } => vec!["query".into()],
    }
}
