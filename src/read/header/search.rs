//! Picks the header among an input's first lines.

use foldhash::HashSet;

use super::spelling::{loose, spellings, tidy};
use crate::model::value::Type;
use crate::read::input::Wanted;
use crate::read::table::RawRow;
use crate::read::values::{convention, number};
use crate::read::way::{Origin, Pattern};

/// After a line with every required column, one with more of the optional ones may follow within so many lines.
const TITLE_LINES: u64 = 20;

/// An unknown table's header is among the first so many lines that are as wide as its rows.
const WIDE_LINES: usize = 8;

#[derive(Clone, Copy)]
pub enum Sought<'a> {
    Columns(&'a [Wanted]),
    /// Whatever table there is, for a feed that is not yet declared.
    AnyTable,
}

/// A line that may be the header, when the input is taken in the way `W`: under one separator, or as one sheet.
pub struct Candidate<W> {
    pub way: W,
    pub line: u64,
    pub cells: Vec<String>,
}

/// Better is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    /// Whether it has every required column.
    pub complete: bool,
    pub matched: usize,
    /// A title that happens to be a column's name loses to a line of several cells.
    several_cells: bool,
}

struct SoughtColumn {
    loose_headers: Vec<String>,
    unpivoted: Option<Pattern>,
    required: bool,
}

impl SoughtColumn {
    /// None for a column that is under no header.
    fn of(column: &Wanted) -> Option<Self> {
        let loose_headers: Vec<_> = column.headers().iter().flat_map(|header| spellings(header)).map(loose).collect();
        let unpivoted =
            if let Origin::UnpivotedCell(headers) = &column.way.origin { Some(headers.clone()) } else { None };
        (!loose_headers.is_empty() || unpivoted.is_some()).then_some(Self {
            loose_headers,
            unpivoted,
            required: !column.optional,
        })
    }

    fn is_among(&self, cells: &[String], loose_cells: &HashSet<String>) -> bool {
        self.loose_headers.iter().any(|header| loose_cells.contains(header))
            || self.unpivoted.as_ref().is_some_and(|headers| cells.iter().any(|cell| headers.pick(cell).is_some()))
    }
}

/// Keeps the best of the lines offered, top down, in one way.
pub struct Search<W> {
    /// `None` when any table is sought.
    wanted: Option<Vec<SoughtColumn>>,
    best: Option<(Score, Candidate<W>)>,
    /// For any table: the first lines, since it is their shape that tells.
    sample: Vec<Candidate<W>>,
}

impl<W> Search<W> {
    pub fn new(sought: Sought<'_>) -> Self {
        let wanted = match sought {
            Sought::Columns(wanted) => Some(wanted.iter().filter_map(SoughtColumn::of).collect()),
            Sought::AnyTable => None,
        };
        Self { wanted, best: None, sample: Vec::new() }
    }

    /// Says whether a later line could still be better.
    pub fn offer(&mut self, way: W, row: &RawRow<'_>) -> bool {
        const SAMPLE_LINES: usize = 200;
        if row.is_blank() {
            return true;
        }
        let candidate = Candidate { way, line: row.line, cells: row.cells().map(tidy).collect() };
        let Some(wanted) = &self.wanted else {
            // A tab inside a cell says that the tab is the separator.
            if !row.native_types.is_empty() || !row.text.contains('\t') {
                self.sample.push(candidate);
            }
            return self.sample.len() < SAMPLE_LINES;
        };
        let cells: HashSet<String> = candidate.cells.iter().map(|cell| loose(cell)).collect();
        let matched = wanted.iter().filter(|column| column.is_among(&candidate.cells, &cells)).count();
        let complete =
            matched > 0 && wanted.iter().all(|column| !column.required || column.is_among(&candidate.cells, &cells));
        let score = Score { complete, matched, several_cells: filled(&candidate.cells) > 1 };
        // Among lines that differ only in shape, a wider one counts as the header only if it is made of names.
        let beats = |best: &Score| {
            score > *best && (matched > best.matched || complete != best.complete || is_names(&candidate.cells))
        };
        if self.best.as_ref().is_none_or(|(best, _)| beats(best)) {
            self.best = Some((score, candidate));
        }
        self.best.as_ref().is_none_or(|(best, candidate)| {
            let perfect = best.matched == wanted.len() && best.several_cells;
            !perfect && (!best.complete || row.line < candidate.line + TITLE_LINES)
        })
    }

    pub fn finish(mut self) -> Option<(Score, Candidate<W>)> {
        if self.wanted.is_some() {
            return self.best;
        }
        self.sample.drain(..long_preamble(&self.sample));
        let mut widths: Vec<usize> = self.sample.iter().map(|line| filled(&line.cells)).collect();
        widths.sort_unstable();
        let usual = *widths.get(widths.len() / 2)?;
        // An index column often has no name.
        let is_wide = |line: &Candidate<W>| {
            filled(&line.cells) + usize::from(usual > 2 && line.cells.first().is_some_and(String::is_empty)) >= usual
        };
        let wide: Vec<usize> =
            (0..self.sample.len()).filter(|at| is_wide(&self.sample[*at])).take(WIDE_LINES).collect();
        let width = |at: &usize| filled(&self.sample[*at].cells);
        let named = || wide.iter().copied().filter(|at| is_names(&self.sample[*at].cells));
        // Details above a table are names too, but far fewer.
        let most = named().map(|at| width(&at)).max().unwrap_or(0);
        let named = named().find(|at| width(at) * 3 >= most * 2);
        let header = self.sample.swap_remove(named.or(wide.first().copied())?);
        let matched = filled(&header.cells).min(usual);
        Some((Score { complete: named.is_some() && matched > 1, matched, several_cells: usual > 1 }, header))
    }
}

/// The number of lines above a table, if they are so many that their shape would pass for the table's. Else 0.
fn long_preamble<W>(lines: &[Candidate<W>]) -> usize {
    let mut widest = 0;
    for (at, line) in lines.iter().enumerate() {
        let below = &lines[at + 1..];
        let is_row = |row: &&Candidate<W>| filled(&row.cells) > widest && !is_names(&row.cells);
        if at >= below.len()
            && filled(&line.cells) > widest
            && is_names(&line.cells)
            && below.iter().filter(is_row).count() * 2 >= below.len().max(1)
        {
            return at;
        }
        widest = widest.max(filled(&line.cells));
    }
    0
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// Whether the cells could be names of columns. Some may be years.
pub fn is_names(cells: &[String]) -> bool {
    // People keep notes to the right of a table.
    let cells = cells.split(String::is_empty).next().filter(|table| table.len() > 4).unwrap_or(cells);
    let is_date = |cell: &str| convention::readings(cell, Type::Date, None).iter().any(Result::is_ok);
    let is_value = |cell: &&String| number::is_number(cell) || is_date(cell) || cell.contains(';');
    let is_year = |cell: &&String| cell.len() == 4 && (cell.starts_with("19") || cell.starts_with("20"));
    let values = || cells.iter().filter(is_value);
    values().all(|cell| is_year(&cell)) && values().count() < filled(cells)
}
