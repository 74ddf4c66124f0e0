//! Recognises the pipes, rules, page titles and starred totals of SAP's lists.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use crate::model::value::trim;
use crate::read::limits;
use crate::read::table::RawRow;
use crate::read::values::number;
use crate::read::values::totals::{are_sums, is_sum};

/// Whether a line is framed like a row of SAP's unconverted list.
pub fn is_framed(line: &str) -> bool {
    let line = trim(line);
    line.len() > 1 && line.starts_with('|') && line.ends_with('|')
}

pub fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=|+:\t ".contains(c)) && (line.contains("--") || line.contains("=="))
}

/// A title with its page number, date and time taken out, so that it is known again on the next page.
pub fn title_pattern(line: &str) -> String {
    line.chars().filter(|c| !c.is_ascii_digit() && !c.is_whitespace()).collect()
}

/// Where the header of a pipe list has its pipes.
#[derive(Clone, Debug)]
pub struct Pipes(Vec<usize>);

impl Pipes {
    pub fn of(header: &str) -> Self {
        Self(
            header.chars().enumerate().filter(|(_, c)| *c == '|').map(|(at, _)| at).take(limits::COLUMNS + 2).collect(),
        )
    }

    /// Cuts a line into cells without their padding, and says whether it fitted.
    pub fn cut(&self, line: &str, spans: &mut Vec<Range<usize>>) -> bool {
        // SAP pads Asian characters to their width on screen in some exports, and counts them once in others.
        let widths: [fn(char) -> usize; 2] = [|_| 1, |c| c.width().unwrap_or(1)];
        let pipes = || line.match_indices('|').map(|(at, _)| at);
        let fits = if pipes().count() == self.0.len() {
            between(line, pipes(), spans);
            true
        } else {
            widths.into_iter().any(|width| self.cut_under_header(line, width, spans))
        };
        if !fits {
            between(line, pipes().take(limits::COLUMNS), spans);
        }
        fits && is_framed(line)
    }

    fn cut_under_header(&self, line: &str, width: fn(char) -> usize, spans: &mut Vec<Range<usize>>) -> bool {
        let mut column = 0;
        let under_header = line.char_indices().filter(|&(_, c)| {
            let found = c == '|' && self.0.binary_search(&column).is_ok();
            column += width(c);
            found
        });
        let last = between(line, under_header.map(|(at, _)| at), spans);
        spans.len() + 1 == self.0.len() && last == line.rfind('|')
    }
}

/// Sets `spans` to what stands between the pipes, and gives the last pipe.
fn between(line: &str, pipes: impl Iterator<Item = usize>, spans: &mut Vec<Range<usize>>) -> Option<usize> {
    spans.clear();
    pipes.reduce(|left, right| {
        spans.push(unpadded(line, left + 1..right));
        right
    })
}

pub fn unpadded(text: &str, span: Range<usize>) -> Range<usize> {
    let start = span.end - text[span.clone()].trim_start_matches(' ').len();
    start..start + text[start..span.end].trim_end_matches(' ').len()
}

/// Whether a number stands in a spacer column beside an empty cell, and so would be lost without a word.
pub fn has_stray_number(row: &RawRow<'_>, headers: &[String]) -> bool {
    let lacks_value = |at: usize| headers.get(at).is_some_and(|header| !header.is_empty()) && row.cell(at).is_empty();
    (1..headers.len()).any(|at| {
        headers[at].is_empty()
            && !row.cell(at).is_empty()
            && (lacks_value(at - 1) || lacks_value(at + 1))
            && number::is_number(row.cell(at))
    })
}

/// What a star at the start of a list's row means. It marks totals, but is also SAP's wildcard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Star {
    Data,
    Total,
    /// Sums and gaps as in a subtotal, but text as well.
    Unclear,
}

pub fn star(row: &RawRow<'_>, headers: &[String]) -> Star {
    let Some((first, cell)) = row.cells().enumerate().find(|(_, cell)| !cell.is_empty()) else { return Star::Data };
    let after_stars = cell.trim_start_matches('*');
    if after_stars.len() == cell.len() || !(after_stars.is_empty() || after_stars.starts_with(' ')) {
        return Star::Data;
    }
    let others = || (first + 1..headers.len()).filter(|at| !headers[*at].is_empty()).map(|at| row.cell(at));
    if headers.get(first).is_none_or(String::is_empty) || are_sums(others()) {
        Star::Total
    } else if others().any(is_sum) && others().any(str::is_empty) {
        Star::Unclear
    } else {
        Star::Data
    }
}
