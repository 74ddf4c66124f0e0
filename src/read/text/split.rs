//! One row of delimited text, cut into cells. csv-core parses quoted fields, and this adds the checks that it leaves
//! out. A row without quotes is cut in place, which keeps the daily load fast.

use std::ops::Range;

use csv_core::ReadFieldResult;
use memchr::{memchr_iter, memchr2, memchr2_iter, memchr3};

use super::separator::Separator;
use crate::error::Error;
use crate::read::limits;
use crate::read::table::RawRow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextDialect {
    pub separator: Separator,
    pub quoting: bool,
    /// How many fields a row has. 0 until the header is found.
    pub width: usize,
    /// A space follows every separator, as in `a, b, c`.
    pub spaced: bool,
    /// SAP's lists do not quote, so a value may start with a quote that never closes.
    pub tab_list: bool,
}

impl TextDialect {
    pub fn plain(separator: Separator) -> Self {
        Self { separator, quoting: true, width: 0, spaced: false, tab_list: false }
    }
}

/// The text that a row takes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Without the line end, and with it.
    pub content: usize,
    pub bytes: usize,
    pub lines: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitError {
    /// The row may go on past the text at hand.
    NeedsMore,
    /// A quote that is never closed, or closed on a later line in the middle of a value.
    OpenQuote,
}

pub fn open_quote() -> Error {
    Error::refused("a quote opens in this row and is not closed, so the rows after it would become part of its value")
        .hint("close the quote; inside a quoted value, write a quote twice")
}

pub fn line_ends(text: &str) -> u64 {
    let bytes = text.as_bytes();
    memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u64
}

/// The first line, whatever quotes it holds.
pub fn line(text: &str, at_end: bool) -> Result<Extent, SplitError> {
    extent(text, memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()), 1, at_end)
}

fn extent(text: &str, content: usize, lines: u64, at_end: bool) -> Result<Extent, SplitError> {
    let line_end = match &text.as_bytes()[content..] {
        [] | [b'\r'] if !at_end => return Err(SplitError::NeedsMore),
        [] => 0,
        [b'\r', b'\n', ..] => 2,
        _ => 1,
    };
    Ok(Extent { content, bytes: content + line_end, lines })
}

pub struct Splitter {
    dialect: TextDialect,
    parser: csv_core::Reader,
    pub spans: Vec<Range<usize>>,
    /// The cells of a row with quotes; any other row's spans point into the input.
    unquoted: String,
    has_quotes: bool,
    field: Vec<u8>,
}

impl Splitter {
    pub fn new(dialect: TextDialect) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(dialect.separator.first()).build();
        Self { dialect, parser, spans: Vec::new(), unquoted: String::new(), has_quotes: false, field: Vec::new() }
    }

    /// Cuts the row that `text` starts with. One span past the limit of columns is kept, to show that it was passed.
    #[inline]
    pub fn split(&mut self, text: &str, at_end: bool) -> Result<Extent, SplitError> {
        let bytes = text.as_bytes();
        let end = memchr3(b'\n', b'\r', b'"', bytes).unwrap_or(bytes.len());
        self.spans.clear();
        self.has_quotes =
            bytes.get(end) == Some(&b'"') || self.dialect.spaced || self.dialect.separator.as_bytes().len() > 1;
        if self.has_quotes {
            return self.split_by_field(text, at_end);
        }
        let mut start = 0;
        for separator in memchr_iter(self.dialect.separator.first(), &bytes[..end]).take(limits::COLUMNS) {
            self.spans.push(start..separator);
            start = separator + 1;
        }
        self.spans.push(start..end);
        extent(text, end, 1, at_end)
    }

    /// The row that was split last.
    pub fn row<'a>(&'a self, text: &'a str, extent: Extent, line: u64, progress: u64) -> RawRow<'a> {
        let raw = &text[..extent.content];
        let text = if self.has_quotes { &self.unquoted } else { raw };
        RawRow { line, text, spans: &self.spans, native_types: &[], raw: Some(raw), flaw: None, progress }
    }

    fn split_by_field(&mut self, text: &str, at_end: bool) -> Result<Extent, SplitError> {
        self.unquoted.clear();
        let mut at = 0;
        loop {
            let start = self.unquoted.len();
            let rest = &text[at..];
            let quoted =
                if self.dialect.quoting && rest.starts_with('"') { self.quoted_field(text, at, at_end)? } else { None };
            at += if let Some(length) = quoted {
                length
            } else {
                let length = self.dialect.separator.field_length(rest.as_bytes());
                self.unquoted.push_str(&rest[..length]);
                length
            };
            if self.spans.len() <= limits::COLUMNS {
                self.spans.push(start..self.unquoted.len());
            }
            if !text.as_bytes()[at..].starts_with(self.dialect.separator.as_bytes()) {
                return extent(text, at, 1 + line_ends(&text[..at]), at_end);
            }
            at += self.dialect.separator.as_bytes().len();
            at += usize::from(self.dialect.spaced && text[at..].starts_with(' '));
        }
    }

    /// Whether the row's first line and the line at `end` each have all fields. Then the quotes on them are strays,
    /// such as inch marks, that only happen to pair up.
    fn are_whole_rows(&self, row: &str, end: usize, at_end: bool) -> Result<bool, SplitError> {
        let is_whole = |text: &str| {
            line(text, at_end).map(|extent| text[..extent.content].matches('\t').count() + 1 == self.dialect.width)
        };
        let last = row[..end].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        Ok(self.spans.len() < self.dialect.width && is_whole(row)? && is_whole(&row[last..])?)
    }

    /// Takes a well-formed quoted field and gives its length. `None` when its quotes are just text: `"Best" Foods`.
    fn quoted_field(&mut self, row: &str, start: usize, at_end: bool) -> Result<Option<usize>, SplitError> {
        let text = &row[start..];
        let tabs = self.dialect.separator == b'\t';
        // As long as the input, so that it never runs full.
        self.field.resize(self.field.len().max(text.len() + 1), 0);
        self.parser.reset();
        let (result, read, written) = self.parser.read_field(text.as_bytes(), &mut self.field);
        let ended = result != ReadFieldResult::InputEmpty;
        let raw = &text[..read - usize::from(ended)];
        if (self.dialect.tab_list || (tabs && raw.len() > limits::FIELD_BYTES)) && raw.contains('\t') {
            return Ok(None);
        } else if !ended && !at_end {
            return Err(SplitError::NeedsMore);
        } else if tabs && raw.contains('\t') && self.are_whole_rows(row, start + raw.len(), at_end)? {
            return Ok(None);
        } else if self.dialect.separator.field_length(&text.as_bytes()[raw.len()..]) > 0 {
            // Only the first sign of a longer separator follows.
            return if line_ends(raw) == 0 {
                Ok(None)
            } else if at_end || text.len() > raw.len() + 8 {
                Err(SplitError::OpenQuote)
            } else {
                Err(SplitError::NeedsMore)
            };
        }
        // The parser takes anything. A field was well-formed if quoting its value again gives its length.
        let unpadded = raw.trim_end_matches(' ');
        let value = &self.field[..written.saturating_sub(raw.len() - unpadded.len())];
        let quotes = value.iter().filter(|&&byte| byte == b'"').count();
        match str::from_utf8(value) {
            Ok(value) if unpadded.ends_with('"') && unpadded.len() == value.len() + quotes + 2 => {
                self.unquoted.push_str(value);
                Ok(Some(raw.len()))
            }
            _ if tabs => Ok(None),
            _ if line_ends(raw) > 0 || (!ended && raw.matches('"').count() % 2 == 1) => Err(SplitError::OpenQuote),
            _ => Ok(None),
        }
    }
}
