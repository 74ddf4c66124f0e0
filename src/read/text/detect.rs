//! Opens text as a table: finds its separator and its header among the first lines.

use encoding_rs::{Encoding, UTF_8};

use super::decode::TextWindow;
use super::list;
use super::split::{self, Extent, Splitter, TextDialect, open_quote};
use super::table::{HeaderCut, TextTable};
use crate::error::{Error, Result};
use crate::model::value::trim;
use crate::read::bytes::Bytes;
use crate::read::header::{self, Candidate, Score, Search, Sought};
use crate::read::input::Wanted;
use crate::read::limits;
use crate::read::options::ReadOptions;

const SEPARATORS: &[u8] = b",;\t|~^\x1f";

pub fn open(bytes: Bytes, name: &str, sought: Sought<'_>, options: &ReadOptions) -> Result<TextTable> {
    let encoding = options.stated_encoding();
    let head = head(&bytes, name, encoding)?;
    let stated = options.delimiter.map(|delimiter| [delimiter as u8]);
    let separators = stated.as_ref().map_or(SEPARATORS, |one| one);
    if let Some(names) = &options.header {
        // Of two separators that fit, the comma is the likelier to be part of values.
        let width = |&&separator: &&u8| {
            (widest_row(&head, separator, 1).abs_diff(names.len()), separator == b',' && names.len() > 1)
        };
        let separator = separators.iter().min_by_key(width).copied().unwrap_or(b',');
        let headers = names.iter().map(|name| header::tidy(name)).collect();
        return Ok(TextTable::without_header(bytes, encoding, name, separator, headers));
    }
    let found = find_header(&head, separators, sought);
    if found.as_ref().is_none_or(|(score, _)| !score.complete) {
        check_is_table(&head).map_err(|error| error.at(name))?;
    }
    let (_, header) = found.ok_or_else(|| open_quote().at(name))?;
    if header.cells.len() > limits::COLUMNS {
        return Err(limits::too_many_columns().at(name));
    }
    Ok(TextTable::with_header(bytes, encoding, name, &head, header))
}

pub fn pasted(cells: &str, wanted: &[Wanted]) -> Result<TextTable> {
    const NAME: &str = "the pasted text";
    let bytes = Bytes::Memory(cells.as_bytes().into());
    let head = head(&bytes, NAME, Some(UTF_8))?;
    // One cell that happens to be a column's name does not make a header of a row.
    let is_header = |(score, header): &(Score, Candidate<HeaderCut>)| {
        score.matched > 1
            || (score.matched == 1 && (score.complete || header.cells.len() == 1) && header.way.start == 0)
    };
    if let Some((_, header)) = find_header(&head, SEPARATORS, Sought::Columns(wanted)).filter(is_header) {
        return Ok(TextTable::with_header(bytes, Some(UTF_8), NAME, &head, header));
    }
    let separator = b"\t;,".iter().copied().find(|separator| cells.contains(char::from(*separator))).unwrap_or(b'\t');
    let headers: indexmap::IndexSet<String> = wanted.iter().map(|column| header::tidy(&column.header)).collect();
    let headers = headers.into_iter().take(widest_row(cells, separator, usize::MAX).max(1)).collect();
    Ok(TextTable::without_header(bytes, Some(UTF_8), NAME, separator, headers).allowing_short_rows())
}

/// The whole lines among which the header is looked for.
fn head(bytes: &Bytes, name: &str, encoding: Option<&'static Encoding>) -> Result<String> {
    let mut window = TextWindow::open(bytes, name, encoding)?;
    let mut length = 0;
    for line in 1..=limits::HEADER_LINES {
        let extent = loop {
            match split::line(&window.rest()[length..], window.at_end) {
                Ok(extent) if extent.content <= limits::ROW_BYTES => break extent,
                Err(_) if window.rest().len() - length <= limits::ROW_BYTES => window.extend()?,
                _ => return Err(limits::row_too_long().at(format!("{name}, line {line}"))),
            }
        };
        length += extent.bytes;
        if length > limits::FIELD_BYTES {
            break;
        }
    }
    Ok(window.rest()[..length].to_owned())
}

/// The most fields in the first so many rows that are not empty.
fn widest_row(mut text: &str, separator: u8, mut rows: usize) -> usize {
    let mut splitter = Splitter::new(TextDialect::plain(separator));
    let mut widest = 0;
    while rows > 0
        && let Ok(extent @ Extent { bytes: 1.., .. }) = splitter.split(text, true)
    {
        if extent.content > 0 {
            widest = widest.max(splitter.spans.len());
            rows -= 1;
        }
        text = &text[extent.bytes..];
    }
    widest
}

fn find_header(head: &str, separators: &[u8], sought: Sought<'_>) -> Option<(Score, Candidate<HeaderCut>)> {
    let under = |separator: u8| {
        let mut search = Search::new(sought);
        let mut splitter = Splitter::new(TextDialect { spaced: separator != b' ', ..TextDialect::plain(separator) });
        let mut start = 0;
        let mut line = 1;
        while start < head.len() {
            let rest = &head[start..];
            let mut step = split::line(rest, true).ok()?;
            if !list::is_rule(&rest[..step.content])
                && let Ok(extent) = splitter.split(rest, true)
            {
                if !search.offer(HeaderCut { separator, start, extent }, &splitter.row(rest, extent, line, 0)) {
                    break;
                }
                step = extent;
            }
            start += step.bytes;
            line += step.lines;
        }
        search.finish()
    };
    // Of equals, the earliest line and then the most usual separator.
    separators
        .iter()
        .rev()
        .filter_map(|separator| under(*separator))
        .max_by_key(|(score, header)| (*score, std::cmp::Reverse(header.line)))
}

/// Names the cause when text without a header is no table at all.
fn check_is_table(head: &str) -> Result<()> {
    let start = trim(head).chars().take(40).collect::<String>().to_lowercase();
    let (message, hint) = if start.is_empty() {
        ("the file is empty: it has no header", "check the export that wrote it")
    } else if ["<?xml", "<html", "<!doctype", "<table", "<meta", "mime-version"]
        .iter()
        .any(|tag| start.starts_with(tag))
    {
        ("the file is a web page or XML, not a table", "open it in a spreadsheet and save it as xlsx")
    } else if head.contains('\0') {
        (
            "the file is not a table, or is UTF-16 without a byte-order mark",
            "if it is text, set read.encoding = \"utf-16le\"",
        )
    } else if head.lines().next().is_some_and(|line| line.len() > limits::COLUMNS)
        && SEPARATORS.iter().any(|separator| widest_row(head, *separator, 1) > limits::COLUMNS)
    {
        return Err(limits::too_many_columns());
    } else {
        return Ok(());
    };
    Err(Error::refused(message).hint(hint))
}
