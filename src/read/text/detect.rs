//! Opens text as a table: finds its separator and its header among the first lines.

use encoding_rs::{Encoding, UTF_8};

use super::decode::TextWindow;
use super::list;
use super::report::Rule;
use super::separator::Separator;
use super::split::{self, Extent, Splitter, TextDialect, open_quote};
use super::table::{HeaderCut, TextTable};
use crate::error::{Error, Result};
use crate::model::value::trim;
use crate::read::bytes::Bytes;
use crate::read::header::{self, Candidate, Score, Search, Sought};
use crate::read::input::Wanted;
use crate::read::limits;
use crate::read::options::ReadOptions;
use crate::read::table::RawRow;

const SEPARATORS: &[u8] = b",;\t|~^\x1f";
const LONG_SEPARATORS: [&str; 8] = ["~|~", "|~|", "^|^", "|^|", "#|#", "@|@", "*|*", "||"];

/// The ways to cut the text that are worth a try, the most usual first.
fn dialects(head: &str, options: &ReadOptions) -> Vec<TextDialect> {
    // `||` may also be an empty field between pipes.
    let is_used = |long: &&str| {
        let mut lines = head.lines().filter(|line| line.contains('|')).take(3).peekable();
        lines.peek().is_some() && lines.all(|line| line.contains(long) && !line.replace(long, "").contains('|'))
    };
    let long = LONG_SEPARATORS.into_iter().find(is_used).filter(|_| options.header.is_none()).and_then(Separator::of);
    let single = SEPARATORS.iter().filter(|sign| long.is_none_or(|long| !long.as_bytes().contains(sign)));
    let separators: Vec<_> = match options.delimiter.as_deref().and_then(Separator::of) {
        Some(stated) => vec![stated],
        None => single.copied().map(Separator::one).chain(long).collect(),
    };
    let quoting = options.quote.as_deref() != Some("");
    separators.into_iter().map(|separator| TextDialect { quoting, ..TextDialect::plain(separator) }).collect()
}

fn plain(separator: u8) -> TextDialect {
    TextDialect::plain(Separator::one(separator))
}

pub fn open(bytes: Bytes, name: &str, sought: Sought<'_>, options: &ReadOptions) -> Result<TextTable> {
    let encoding = options.stated_encoding();
    let head = head(&bytes, name, encoding)?;
    let dialects = dialects(&head, options);
    if let Some(names) = &options.header {
        // Of two separators that fit, the comma is the likelier to be part of values.
        let width = |&&dialect: &&TextDialect| {
            (widest_row(&head, dialect, 1).abs_diff(names.len()), dialect.separator == b',' && names.len() > 1)
        };
        let dialect = dialects.iter().min_by_key(width).copied().unwrap_or(plain(b','));
        let headers = names.iter().map(|name| header::tidy(name)).collect();
        return Ok(TextTable::without_header(bytes, encoding, name, dialect, headers));
    }
    let found = find_header(&head, &dialects, sought);
    if options.delimiter.is_none()
        && let Some((score, header, rule)) = find_ruled_header(&head, sought)
        && found.as_ref().is_none_or(|(other, _)| (score.complete, score.matched) >= (other.complete, other.matched))
    {
        return Ok(TextTable::with_header(bytes, encoding, name, &head, header).under_rule(rule));
    }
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
    if let Some((_, header)) =
        find_header(&head, &dialects(&head, &ReadOptions::default()), Sought::Columns(wanted)).filter(is_header)
    {
        return Ok(TextTable::with_header(bytes, Some(UTF_8), NAME, &head, header));
    }
    let separator = b"\t;,".iter().copied().find(|separator| cells.contains(char::from(*separator))).unwrap_or(b'\t');
    let headers: indexmap::IndexSet<String> = wanted.iter().map(|column| header::tidy(&column.header)).collect();
    let headers = headers.into_iter().take(widest_row(cells, plain(separator), usize::MAX).max(1)).collect();
    Ok(TextTable::without_header(bytes, Some(UTF_8), NAME, plain(separator), headers).allowing_short_rows())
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
fn widest_row(mut text: &str, dialect: TextDialect, mut rows: usize) -> usize {
    let mut splitter = Splitter::new(dialect);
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

fn find_header(head: &str, dialects: &[TextDialect], sought: Sought<'_>) -> Option<(Score, Candidate<HeaderCut>)> {
    let under = |dialect: TextDialect| {
        let mut search = Search::new(sought);
        let mut splitter = Splitter::new(TextDialect { spaced: dialect.separator != b' ', ..dialect });
        let mut start = 0;
        let mut line = 1;
        while start < head.len() {
            let rest = &head[start..];
            let mut step = split::line(rest, true).ok()?;
            if !list::is_rule(&rest[..step.content])
                && let Ok(extent) = splitter.split(rest, true)
            {
                if !search.offer(HeaderCut { dialect, start, extent }, &splitter.row(rest, extent, line, 0)) {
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
    dialects
        .iter()
        .rev()
        .filter_map(|dialect| under(*dialect))
        .max_by_key(|(score, header)| (*score, std::cmp::Reverse(header.line)))
}

/// The best of the lines that stand over a rule with gaps.
fn find_ruled_header(head: &str, sought: Sought<'_>) -> Option<(Score, Candidate<HeaderCut>, Rule)> {
    let mut best: Option<(Score, Candidate<HeaderCut>, Rule)> = None;
    let mut spans = Vec::new();
    let mut start = 0;
    for line in 1..limits::HEADER_LINES as u64 {
        let extent = split::line(&head[start..], true).ok()?;
        let (text, below) = (&head[start..start + extent.content], &head[start + extent.bytes..]);
        if let Some(rule) = Rule::of(&below[..split::line(below, true).ok()?.content])
            && rule.cut(text, &mut spans)
            && (2..=limits::COLUMNS).contains(&spans.len())
        {
            let mut search = Search::new(sought);
            let row = RawRow { line, text, spans: &spans, native_types: &[], raw: None, flaw: None, progress: 0 };
            search.offer(HeaderCut { dialect: plain(b' '), start, extent }, &row);
            if let Some((score, header)) = search.finish()
                && best.as_ref().is_none_or(|(other, ..)| score > *other)
            {
                best = Some((score, header, rule));
            }
        }
        start += extent.bytes;
    }
    best
}

/// Names the cause when text without a header is no table at all.
fn check_is_table(head: &str) -> Result<()> {
    let start = trim(head).chars().take(40).collect::<String>().to_lowercase();
    let (message, hint) = if start.is_empty() {
        ("the file is empty: it has no header", "check the export that wrote it")
    } else if head.contains('\0') {
        (
            "the file is not a table, or is UTF-16 without a byte-order mark",
            "if it is text, set read.encoding = \"utf-16le\"",
        )
    } else if head.lines().next().is_some_and(|line| line.len() > limits::COLUMNS)
        && SEPARATORS.iter().any(|separator| widest_row(head, plain(*separator), 1) > limits::COLUMNS)
    {
        return Err(limits::too_many_columns());
    } else {
        return Ok(());
    };
    Err(Error::refused(message).hint(hint))
}
