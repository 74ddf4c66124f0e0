//! The encoding that an import form proposes, and how a line reads in it.

use std::path::Path;

use crate::backend::Backend;
use crate::error::Result;
use crate::source::{self, LikelyEncoding, ReadOptions, TellingLine};

impl Backend {
    /// None where the file leaves no choice. For a feed's history, the feed's own encoding comes before a guess.
    pub fn proposed_encoding(&mut self, file: &Path, feed: Option<&str>) -> Result<Option<String>> {
        // A pipe gives its bytes only once.
        if !file.is_file() {
            return Ok(None);
        }
        let of_feed = match feed {
            Some(feed) => self.source_of(feed)?.read.encoding,
            None => None,
        };
        Ok(match source::likely_encoding(file)? {
            LikelyEncoding::NoChoice => None,
            LikelyEncoding::Utf8 => Some("utf-8".into()),
            LikelyEncoding::CodePage(name) => of_feed.or(Some(name.into())),
        })
    }
}

pub fn line_as_read(file: &Path, encoding: &str) -> Result<Option<TellingLine>> {
    if !file.is_file() {
        return Ok(None);
    }
    source::telling_line(file, &ReadOptions { encoding: Some(encoding.into()), ..ReadOptions::default() })
}
