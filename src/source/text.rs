//! Delimited text, SAP's tab and pipe lists, and pasted cells, as a table.

use std::cell::Cell;
use std::ops::ControlFlow;

use encoding_rs::{Encoding, UTF_8};

use super::bytes::Bytes;
use super::decode::Window;
use super::header::{self, Candidate, Score, Search, Sought};
use super::list::{self, Pipes, Star};
use super::split::{self, Dialect, Extent, Splitter, Unsplit};
use super::table::{Flaw, Layout, Row, Table, Visit, trim};
use super::{ReadOptions, Wanted, limits};
use crate::error::{Error, Result};
use crate::model::words::counted;

const SEPARATORS: &[u8] = b",;\t|~^\x1f";

pub struct TextTable {
    bytes: Bytes,
    encoding: Option<&'static Encoding>,
    layout: Layout,
    dialect: Dialect,
    pipes: Option<Pipes>,
    header_line: Option<u64>,
    /// Where the rows start, in bytes of the decoded text and in lines.
    body: (usize, u64),
    /// What stood above a list's header, and comes again on each page.
    titles: Vec<String>,
    /// Fewer fields than this are a fault.
    least_fields: usize,
    ends_its_last_line: Cell<bool>,
}

/// How a candidate for the header was cut, and where it stands in the text.
#[derive(Clone, Copy)]
struct Cut {
    separator: u8,
    start: usize,
    extent: Extent,
}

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
    let is_header = |(score, header): &(Score, Candidate<Cut>)| {
        score.matched > 1
            || (score.matched == 1 && (score.complete || header.cells.len() == 1) && header.way.start == 0)
    };
    if let Some((_, header)) = find_header(&head, SEPARATORS, Sought::Columns(wanted)).filter(is_header) {
        return Ok(TextTable::with_header(bytes, Some(UTF_8), NAME, &head, header));
    }
    let separator = b"\t;,".iter().copied().find(|separator| cells.contains(char::from(*separator))).unwrap_or(b'\t');
    let headers: indexmap::IndexSet<String> = wanted.iter().map(|column| header::tidy(&column.header)).collect();
    let headers = headers.into_iter().take(widest_row(cells, separator, usize::MAX).max(1)).collect();
    Ok(TextTable { least_fields: 0, ..TextTable::without_header(bytes, Some(UTF_8), NAME, separator, headers) })
}

/// The whole lines among which the header is looked for.
fn head(bytes: &Bytes, name: &str, encoding: Option<&'static Encoding>) -> Result<String> {
    let mut window = Window::open(bytes, name, encoding)?;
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
    let (mut splitter, mut widest) = (Splitter::new(Dialect::plain(separator)), 0);
    while let (1.., Ok(extent @ Extent { bytes: 1.., .. })) = (rows, splitter.split(text, true)) {
        if extent.content > 0 {
            widest = widest.max(splitter.spans.len());
            rows -= 1;
        }
        text = &text[extent.bytes..];
    }
    widest
}

fn find_header(head: &str, separators: &[u8], sought: Sought<'_>) -> Option<(Score, Candidate<Cut>)> {
    let under = |separator: u8| {
        let mut search = Search::new(sought);
        let mut splitter = Splitter::new(Dialect { spaced: separator != b' ', ..Dialect::plain(separator) });
        let (mut start, mut line) = (0, 1);
        while start < head.len() {
            let rest = &head[start..];
            let mut step = split::line(rest, true).ok()?;
            if let (false, Ok(extent)) = (list::is_rule(&rest[..step.content]), splitter.split(rest, true)) {
                if !search.offer(Cut { separator, start, extent }, &splitter.row(rest, extent, line, 0)) {
                    break;
                }
                step = extent;
            }
            (start, line) = (start + step.bytes, line + step.lines);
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

fn open_quote() -> Error {
    Error::refused("a quote opens in this row and is not closed, so the rows after it would become part of its value")
        .hint("close the quote; inside a quoted value, write a quote twice")
}

impl TextTable {
    fn without_header(
        bytes: Bytes,
        encoding: Option<&'static Encoding>,
        name: &str,
        separator: u8,
        headers: Vec<String>,
    ) -> Self {
        Self {
            bytes,
            encoding,
            dialect: Dialect::plain(separator),
            pipes: None,
            header_line: None,
            body: (0, 0),
            titles: Vec::new(),
            ends_its_last_line: Cell::new(true),
            least_fields: headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1),
            layout: Layout {
                name: name.to_owned(),
                point_by_default: separator == b',' && headers.len() > 1,
                headers,
                may_hold_totals: true,
                ..Layout::default()
            },
        }
    }

    fn with_header(
        bytes: Bytes,
        encoding: Option<&'static Encoding>,
        name: &str,
        head: &str,
        header: Candidate<Cut>,
    ) -> Self {
        let Cut { separator, start, extent } = header.way;
        let raw = &head[start..start + extent.content];
        let mut table = Self::without_header(bytes, encoding, name, separator, header.cells);
        table.header_line = Some(header.line);
        table.body = (start + extent.bytes, header.line - 1 + extent.lines);
        table.ends_its_last_line.set(extent.bytes > extent.content);
        if separator == b'|' && list::is_framed(raw) && !raw.contains("|\"") {
            let (pipes, mut spans) = (Pipes::of(raw), Vec::new());
            pipes.cut(raw, &mut spans);
            table.layout.headers = spans.into_iter().map(|span| header::tidy(&raw[span])).collect();
            table.pipes = Some(pipes);
        } else if separator == b'\t' && raw.starts_with('\t') {
            table.dialect.tab_list = true;
            table.least_fields = 0;
        } else if separator != b'\t' && separator != b' ' {
            let mut later = raw.split(char::from(separator)).skip(1).peekable();
            table.dialect.spaced = later.peek().is_some() && later.all(|cell| cell.starts_with(' '));
        }
        table.titles =
            head[..start].split(['\r', '\n']).map(list::title_pattern).filter(|title| !title.is_empty()).collect();
        table
    }

    fn is_list(&self) -> bool {
        self.pipes.is_some() || self.dialect.tab_list
    }

    /// A line of a list that is no row: a rule, or a page's title.
    fn is_furniture(&self, line: &str) -> bool {
        let like_a_row = match self.pipes {
            Some(_) if !line.contains('|') => return true,
            Some(_) => line.matches('|').count() > self.layout.headers.len(),
            None => line.starts_with('\t'),
        };
        list::is_rule(line) || (!like_a_row && self.titles.contains(&list::title_pattern(line)))
    }

    fn flaw(&self, row: &Row<'_>) -> Option<Flaw> {
        let width = self.layout.headers.len();
        let extra = row.spans.len() > width && !(self.dialect.tab_list && row.cells().skip(width).all(str::is_empty));
        if extra || row.spans.len() < self.least_fields {
            return Some(Flaw::FieldCount);
        }
        (self.dialect.tab_list && list::has_stray_number(row, &self.layout.headers)).then_some(Flaw::Misaligned)
    }

    /// SQL Server's tools underline their header: `---,------`.
    fn is_underline(&self, row: &Row<'_>) -> bool {
        self.header_line.is_some()
            && row.line == self.body.1 + 1
            && row.text.contains("--")
            && row.cells().all(|cell| cell.chars().all(|c| "-+ ".contains(c)))
    }

    fn description(&self, encoding: &str, totals: u64) -> Vec<String> {
        let form = match (&self.bytes, &self.pipes, self.dialect.tab_list) {
            (Bytes::Memory(_), ..) => "pasted text",
            (_, Some(_), _) => "SAP pipe list",
            (_, _, true) => "SAP tab list",
            _ => "text",
        };
        let separator = match self.dialect.separator {
            b'\t' => "separator tab".to_owned(),
            other => format!("separator \"{}\"", char::from(other).escape_debug()),
        };
        let phrases = [
            Some(form.to_owned()),
            matches!(self.bytes, Bytes::Gzip(_)).then(|| "gzip".to_owned()),
            Some(encoding.to_owned()),
            (!self.is_list()).then_some(separator),
            Some(self.header_line.map_or_else(|| "no header".to_owned(), |line| format!("header on line {line}"))),
            (totals > 0).then(|| format!("{} passed over", counted(totals, "starred total"))),
        ];
        phrases.into_iter().flatten().collect()
    }
}

impl Table for TextTable {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        let mut window = Window::open(&self.bytes, &self.layout.name, self.encoding)?;
        while window.rest().len() < self.body.0 && !window.at_end {
            window.extend()?;
        }
        window.advance(window.rest().floor_char_boundary(self.body.0), self.body.1);
        let (mut splitter, mut list_spans, mut totals) = (Splitter::new(self.dialect), Vec::new(), 0);
        while !(window.at_end && window.rest().is_empty()) {
            let (text, line) = (window.rest(), window.line);
            let here = |error: Error| error.at(self.layout.place(line));
            let cut = if self.pipes.is_some() {
                split::line(text, window.at_end)
            } else {
                splitter.split(text, window.at_end)
            };
            let extent = match cut {
                Ok(extent) if extent.content <= limits::ROW_BYTES => extent,
                Err(Unsplit::OpenQuote) => return Err(here(open_quote())),
                Err(Unsplit::NeedsMore) if text.len() <= limits::ROW_BYTES => {
                    window.extend()?;
                    continue;
                }
                _ => return Err(here(limits::row_too_long())),
            };
            let mut row = splitter.row(text, extent, line, window.progress());
            if let Some(pipes) = &self.pipes {
                row.flaw = (!pipes.cut(row.text, &mut list_spans)).then_some(Flaw::Misaligned);
                row.spans = &list_spans;
            } else {
                if self.dialect.tab_list {
                    list_spans.clear();
                    list_spans.extend(row.spans.iter().map(|span| list::unpadded(row.text, span.clone())));
                    row.spans = &list_spans;
                }
                row.flaw = self.flaw(&row);
            }
            row.check_size().map_err(here)?;
            let headers = &self.layout.headers;
            let no_data = (row.is_blank() && row.flaw != Some(Flaw::Misaligned))
                || header::is_repeat(&row, headers)
                || self.is_underline(&row)
                || (self.is_list() && self.is_furniture(&text[..extent.content]));
            if !no_data {
                let star = if self.is_list() { list::star(&row, headers) } else { Star::Data };
                if star == Star::Unclear {
                    row.flaw = Some(Flaw::Starred);
                }
                if star == Star::Total {
                    totals += 1;
                } else if visit(&row)? == ControlFlow::Break(()) {
                    break;
                }
            }
            // An end-of-file mark or padding after the last line end is no line.
            self.ends_its_last_line.set(extent.bytes > extent.content || trim(&text[..extent.content]).is_empty());
            window.advance(extent.bytes, extent.lines);
        }
        Ok(self.description(window.encoding(), totals))
    }

    fn ends_its_last_line(&self) -> Option<bool> {
        Some(self.ends_its_last_line.get())
    }
}
