//! From a feed's `source`, or the files that were named instead, to the reader's input.

use std::path::{Path, PathBuf};

use crate::config::{FILE_NAME, Source};
use crate::error::{Error, Result};
use crate::model::id;
use crate::model::value::Text;
use crate::model::words::quoted;
use crate::source::Input;

pub fn resolve(folder: &Path, feed: &str, source: Option<&Source>, files: Option<&[PathBuf]>) -> Result<Input> {
    match (files, source) {
        (Some(files), _) => Ok(Input::Files(files.to_vec())),
        (None, Some(Source::Files(pattern))) => matching(folder, pattern).map(Input::Files),
        (None, Some(Source::Query { url_env, statement })) => match std::env::var(url_env) {
            Ok(url) if !url.is_empty() => Ok(Input::Query { url, statement: statement.clone() }),
            _ => Err(Error::environment(format!("{url_env} is not set"))
                .hint(format!("set it to the URL that {feed} is read from"))),
        },
        (None, None) => Err(Error::usage(format!("{feed} has no source"))
            .at(FILE_NAME)
            .hint("name a file to load, or add `source`")),
    }
}

/// The parts of one extract, in name order.
pub fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let plain = folder.join(pattern);
    if plain.exists() || !pattern.contains(['*', '?', '[']) {
        return Ok(vec![plain]);
    }
    let faulty =
        |why: String| Error::environment(format!("{}: {why}", quoted(pattern))).hint("check the feed's `source`");
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options).map_err(|error| faulty(error.to_string()))?;
    let mut files = found.collect::<Result<Vec<_>, _>>().map_err(|error| faulty(error.to_string()))?;
    // A spreadsheet leaves such a file beside each workbook that it has open.
    files.retain(|file| !file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$")));
    files.sort_by_cached_key(|file| natural(&file.to_string_lossy()));
    if files.is_empty() { Err(faulty("no file matches".into())) } else { Ok(files) }
}

/// Orders `part-9` before `part-10`: of a change log's parts, the later one wins.
fn natural(name: &str) -> Vec<Text> {
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    pieces.map(|piece| id::order(&String::from_utf8_lossy(piece))).collect()
}

/// What each part is called in runs and rejects.
pub fn part_names(folder: &Path, input: &Input) -> Vec<Text> {
    let name = |file: &PathBuf| file.strip_prefix(folder).unwrap_or(file).to_string_lossy().into();
    match input {
        Input::Files(files) => files.iter().map(name).collect(),
        Input::Pasted(_) => vec!["paste".into()],
        Input::Query { .. } => vec!["query".into()],
    }
}
