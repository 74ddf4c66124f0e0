//! The encoding that an import form proposes, and how a line reads in it.

use std::path::Path;

use crate::backend::workspace::session::Session;
use crate::error::Result;
use crate::model::types::FeedName;
use crate::read;
use crate::read::{LikelyEncoding, ReadOptions, TellingLine};

/// None where the file leaves no choice. For a feed's history, the feed's own encoding comes before a guess.
pub fn proposed_encoding(session: &mut Session, file: &Path, feed: Option<&FeedName>) -> Result<Option<String>> {
    // A pipe gives its bytes only once.
    if !file.is_file() {
        return Ok(None);
    }
    let of_feed = match feed {
        Some(feed) => session.source_of(feed)?.own.read.encoding,
        None => None,
    };
    Ok(match read::likely_encoding(file)? {
        LikelyEncoding::NoChoice => None,
        LikelyEncoding::Utf8 => Some("utf-8".into()),
        LikelyEncoding::CodePage(name) => of_feed.or(Some(name.into())),
    })
}

pub fn line_as_read(file: &Path, encoding: &str) -> Result<Option<TellingLine>> {
    if !file.is_file() {
        return Ok(None);
    }
    read::telling_line(file, &ReadOptions { encoding: Some(encoding.into()), ..ReadOptions::default() })
}
