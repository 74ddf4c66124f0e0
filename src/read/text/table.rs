//! Walks the data rows of a text whose separator and header are known.

use std::cell::Cell;
use std::ops::ControlFlow;

use encoding_rs::Encoding;

use super::decode::TextWindow;
use super::list::{self, Pipes, Star};
use super::look_ahead::LookAhead;
use super::report::{self, Rule};
use super::split::{self, Extent, SplitError, Splitter, TextDialect, open_quote};
use crate::error::{Error, Result};
use crate::model::value::trim;
use crate::model::words::counted;
use crate::read::bytes::Bytes;
use crate::read::header::{self, Candidate};
use crate::read::limits;
use crate::read::line_hash::{KnownInPart, LineHash};
use crate::read::table::{Layout, RawRow, RowFlaw, Table, Visit, VisitNew};

pub struct TextTable {
    bytes: Bytes,
    encoding: Option<&'static Encoding>,
    layout: Layout,
    dialect: TextDialect,
    pipes: Option<Pipes>,
    rule: Option<Rule>,
    header_line: Option<u64>,
    /// How much of the decoded text stands before the first row.
    bytes_before_rows: usize,
    lines_before_rows: u64,
    above_header: String,
    /// What stood above a list's header, and comes again on each page.
    titles: Vec<String>,
    /// Fewer fields than this are a fault.
    least_fields: usize,
    ends_its_last_line: Cell<bool>,
}

/// How a candidate for the header was cut, and where it stands in the text.
#[derive(Clone, Copy)]
pub struct HeaderCut {
    pub dialect: TextDialect,
    pub start: usize,
    pub extent: Extent,
}

impl TextTable {
    pub fn without_header(
        bytes: Bytes,
        encoding: Option<&'static Encoding>,
        name: &str,
        dialect: TextDialect,
        headers: Vec<String>,
    ) -> Self {
        Self {
            bytes,
            encoding,
            dialect: TextDialect { width: headers.len(), spaced: false, ..dialect },
            pipes: None,
            rule: None,
            header_line: None,
            bytes_before_rows: 0,
            lines_before_rows: 0,
            above_header: String::new(),
            titles: Vec::new(),
            ends_its_last_line: Cell::new(true),
            least_fields: headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1),
            layout: Layout {
                name: name.to_owned(),
                point_by_default: dialect.separator == b',' && headers.len() > 1,
                headers,
                may_hold_totals: true,
                ..Layout::default()
            },
        }
    }

    pub fn with_header(
        bytes: Bytes,
        encoding: Option<&'static Encoding>,
        name: &str,
        head: &str,
        header: Candidate<HeaderCut>,
    ) -> Self {
        let HeaderCut { dialect, start, extent } = header.way;
        let separator = dialect.separator;
        let raw = &head[start..start + extent.content];
        let mut table = Self::without_header(bytes, encoding, name, dialect, header.cells);
        table.header_line = Some(header.line);
        table.bytes_before_rows = start + extent.bytes;
        table.lines_before_rows = header.line - 1 + extent.lines;
        table.ends_its_last_line.set(extent.bytes > extent.content);
        if separator == b'|' && list::is_framed(raw) && !raw.contains("|\"") {
            let pipes = Pipes::of(raw);
            let mut spans = Vec::new();
            pipes.cut(raw, &mut spans);
            table.layout.headers = spans.into_iter().map(|span| header::tidy(&raw[span])).collect();
            table.pipes = Some(pipes);
        } else if separator == b'\t' && raw.starts_with('\t') {
            table.dialect.tab_list = true;
            table.least_fields = 0;
        } else if separator != b'\t' && separator != b' ' {
            let mut later = raw.split(separator.as_str()).skip(1).peekable();
            table.dialect.spaced = later.peek().is_some() && later.all(|cell| cell.starts_with(' '));
        }
        table.above_header = head[..start].to_owned();
        table.titles =
            head[..start].split(['\r', '\n']).map(list::title_pattern).filter(|title| !title.is_empty()).collect();
        table
    }

    /// Cuts the rows at the gaps of the rule. Editors strip the spaces of empty cells off a line's end.
    pub fn under_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub fn allowing_short_rows(self) -> Self {
        Self { least_fields: 0, ..self }
    }

    fn is_list(&self) -> bool {
        self.pipes.is_some() || self.dialect.tab_list
    }

    /// A line of a list that is no row: a rule, or a page's title.
    fn is_decoration(&self, line: &str) -> bool {
        let like_a_row = match self.pipes {
            Some(_) if !line.contains('|') => return true,
            Some(_) => line.matches('|').count() > self.layout.headers.len(),
            None => line.starts_with('\t'),
        };
        list::is_rule(line) || (!like_a_row && self.titles.contains(&list::title_pattern(line)))
    }

    fn flaw(&self, row: &RawRow<'_>) -> Option<RowFlaw> {
        let width = self.layout.headers.len();
        let extra = row.spans.len() > width && !(self.dialect.tab_list && row.cells().skip(width).all(str::is_empty));
        if extra || row.spans.len() < self.least_fields {
            return Some(RowFlaw::FieldCount);
        }
        (self.dialect.tab_list && list::has_stray_number(row, &self.layout.headers)).then_some(RowFlaw::Misaligned)
    }

    /// SQL Server's tools underline their header: `---,------`.
    fn is_underline(&self, row: &RawRow<'_>) -> bool {
        self.header_line.is_some()
            && row.line == self.lines_before_rows + 1
            && row.text.contains("--")
            && row.cells().all(|cell| cell.chars().all(|c| "-+ ".contains(c)))
    }

    /// The first line may underline the header, and whether a quote among tabs is a stray depends on later lines.
    fn stands_for_itself(&self, text: &str, line: u64) -> bool {
        line > self.lines_before_rows + 1 && !(self.dialect.separator == b'\t' && text.contains('"'))
    }

    fn walk(&self, mut known: Option<KnownInPart<'_>>, visit: &mut VisitNew<'_>) -> Result<Vec<String>> {
        let mut window = TextWindow::open(&self.bytes, &self.layout.name, self.encoding)?;
        while window.rest().len() < self.bytes_before_rows && !window.at_end {
            window.extend()?;
        }
        window.advance(window.rest().floor_char_boundary(self.bytes_before_rows), self.lines_before_rows);
        let mut splitter = Splitter::new(self.dialect);
        let mut list_spans = Vec::new();
        let (mut ahead, mut passed_over) = (LookAhead::default(), 0);
        let (mut totals, mut is_after_the_rows) = (0, false);
        while !(window.at_end && window.rest().is_empty()) {
            let text = window.rest();
            let line = window.line;
            let here = |error: Error| error.at(self.layout.place(line));
            let mut hash = LineHash::NONE;
            if let Some(known) = &mut known
                && let Some((extent, own_hash)) = ahead.line(line, text, window.at_end, known)
                && self.stands_for_itself(&text[..extent.content], line)
            {
                if known.has(own_hash, window.progress())? {
                    (passed_over, is_after_the_rows) = (passed_over + 1, false);
                    self.ends_its_last_line.set(extent.bytes > extent.content);
                    window.advance(extent.bytes, extent.lines);
                    continue;
                }
                hash = own_hash;
            }
            let cut = if self.pipes.is_some() || self.rule.is_some() {
                split::line(text, window.at_end)
            } else {
                splitter.split(text, window.at_end)
            };
            let extent = match cut {
                Ok(extent) if extent.content <= limits::ROW_BYTES => extent,
                Err(SplitError::OpenQuote) => return Err(here(open_quote())),
                Err(SplitError::NeedsMore) if text.len() <= limits::ROW_BYTES => {
                    window.extend()?;
                    continue;
                }
                _ => return Err(here(limits::row_too_long())),
            };
            let mut row = splitter.row(text, extent, line, window.progress());
            if let Some(pipes) = &self.pipes {
                row.flaw = (!pipes.cut(row.text, &mut list_spans)).then_some(RowFlaw::Misaligned);
                row.spans = &list_spans;
            } else if let Some(rule) = &self.rule {
                row.flaw = (!rule.cut(row.text, &mut list_spans)).then_some(RowFlaw::Misaligned);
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
            // A report's closing remarks follow an empty line. A row that was cut short does not.
            let is_remark = row.flaw == Some(RowFlaw::FieldCount) && row.spans.len() <= 3 && headers.len() >= 12;
            is_after_the_rows = extent.content == 0 || (is_after_the_rows && is_remark);
            let no_data = is_after_the_rows
                || (row.is_blank() && row.flaw != Some(RowFlaw::Misaligned))
                || header::is_repeat(&row, headers)
                || self.is_underline(&row)
                || report::is_row_count(&text[..extent.content])
                || (self.rule.is_some() && (list::is_rule(row.text) || row.text.starts_with("Completion time: ")))
                || (self.is_list() && self.is_decoration(&text[..extent.content]));
            if !no_data {
                let star = if self.is_list() { list::star(&row, headers) } else { Star::Data };
                if star == Star::Unclear {
                    row.flaw = Some(RowFlaw::Starred);
                }
                let hash = if extent.lines == 1 { hash } else { LineHash::NONE };
                if star == Star::Total {
                    totals += 1;
                } else if visit(&row, hash, std::mem::take(&mut passed_over))? == ControlFlow::Break(()) {
                    break;
                }
            }
            // An end-of-file mark or padding after the last line end is no line.
            self.ends_its_last_line.set(extent.bytes > extent.content || trim(&text[..extent.content]).is_empty());
            window.advance(extent.bytes, extent.lines);
        }
        Ok(self.description(window.encoding(), totals))
    }

    fn description(&self, encoding: &str, totals: u64) -> Vec<String> {
        let form = match (&self.bytes, &self.pipes, self.dialect.tab_list) {
            (Bytes::Memory(_), ..) => "pasted text",
            (_, Some(_), _) => "SAP pipe list",
            (_, _, true) => "SAP tab list",
            _ if self.rule.is_some() => "fixed-width text",
            _ => "text",
        };
        let separator = match self.dialect.separator.as_str() {
            "\t" => "separator tab".to_owned(),
            other => format!("separator \"{}\"", other.escape_debug()),
        };
        let mut phrases = vec![form.to_owned()];
        if matches!(self.bytes, Bytes::Gzip(_)) {
            phrases.push("gzip".to_owned());
        }
        phrases.push(encoding.to_owned());
        if !self.is_list() && self.rule.is_none() {
            phrases.push(separator);
        }
        phrases.push(self.header_line.map_or_else(|| "no header".to_owned(), |line| format!("header on line {line}")));
        if totals > 0 {
            phrases.push(format!("{} passed over", counted(totals, "starred total")));
        }
        phrases
    }
}

impl Table for TextTable {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        self.walk(None, &mut |row, _, _| visit(row))
    }

    fn way_of_cutting(&self) -> Option<String> {
        (!self.is_list() && self.rule.is_none()).then(|| format!("{:?} {}", self.dialect, self.least_fields))
    }

    fn scan_new(&self, known: KnownInPart<'_>, visit: &mut VisitNew<'_>) -> Result<Vec<String>> {
        self.walk(Some(known), visit)
    }

    fn titles(&self) -> Result<Vec<String>> {
        Ok(self.above_header.split(['\r', '\n']).map(trim).filter(|line| !line.is_empty()).map(str::to_owned).collect())
    }

    fn ends_its_last_line(&self) -> Option<bool> {
        Some(self.ends_its_last_line.get())
    }
}
