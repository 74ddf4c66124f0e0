//! From a feed's `source`, or the files that were named instead, to the reader's input.

use std::path::{Path, PathBuf};

use super::delivery;
use super::delivery::file_name;
use super::request::LoadRequest;
use crate::backend::tables::run_files;
use crate::backend::tables::transaction::Tx;
use crate::config::{FILE_NAME, FeedSource, Source};
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Mode};
use crate::model::id;
use crate::model::value::Text;
use crate::model::words::{counted, quoted};
use crate::read::Input;

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// None where a delta's glob has no new file, which `notes` then says.
pub fn choose(
    tx: &mut Tx<'_>,
    folder: &Path,
    source: &FeedSource,
    request: &LoadRequest,
    notes: &mut Vec<String>,
) -> Result<Option<Input>> {
    let layout = tx.layout.clone();
    let feed = layout.feed(&request.feed)?;
    match (&request.files, &source.source) {
        (Some(files), _) => Ok(Some(Input::Files(files.clone()))),
        (None, Some(Source::Files(pattern)))
            if feed.mode == Mode::Delta && is_glob(folder, pattern) && !request.again =>
        {
            let files = new_in_drop_folder(tx, folder, feed, pattern, notes)?;
            Ok((!files.is_empty()).then_some(Input::Files(files)))
        }
        (None, Some(Source::Files(pattern))) => Ok(Some(Input::Files(matching(folder, pattern)?))),
        (None, Some(Source::Query { url_env, statement })) => match std::env::var(url_env) {
            Ok(url) if !url.is_empty() => Ok(Some(Input::Query { url, statement: statement.clone() })),
            _ => Err(Error::environment(format!("{url_env} is not set"))
                .hint(format!("set it to the URL that {} is read from", feed.name))),
        },
        (None, None) => Err(Error::usage(format!("{} has no source", feed.name))
            .at(FILE_NAME)
            .hint("name a file to load, or add `source`")),
    }
}

fn is_glob(folder: &Path, pattern: &str) -> bool {
    pattern.contains(WILDCARDS) && !folder.join(pattern).exists()
}

fn new_in_drop_folder(
    tx: &mut Tx<'_>,
    folder: &Path,
    feed: &Feed,
    pattern: &str,
    notes: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let files = globbed(folder, pattern)?;
    if files.is_empty() {
        // A folder that is emptied after each load is no fault. A pattern that the last files do not fit may be a slip.
        let last = run_files::of_last_run(tx.store, &feed.name)?;
        let whole = glob::Pattern::new(&file_name(folder, &folder.join(pattern)));
        let came_from_there = |name: &Text| {
            whole.as_ref().is_ok_and(|whole| whole.matches(name))
                && folder.join(name.as_str()).with_file_name("").is_dir()
        };
        if !last.iter().any(|file| came_from_there(&file.name)) {
            return Err(unmatched(pattern, "no file matches"));
        }
    }
    let new = delivery::new_files(tx.store, folder, &feed.name, &files)?;
    if new.len() < files.len() {
        let loaded = counted((files.len() - new.len()) as u64, "file");
        notes.push(format!("passed over {loaded} that earlier runs have loaded; --again loads all"));
    }
    if new.is_empty() {
        notes.push("there is no new file".into());
    }
    Ok(new)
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
