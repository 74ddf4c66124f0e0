//! Finding the header among an input's first lines, and the wanted columns in it.

use foldhash::HashSet;

use super::table::{Layout, Row, trim};
use super::{Wanted, convention, number};
use crate::error::{Error, Result};
use crate::model::value::Type;
use crate::model::words::{nearest, quoted};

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

/// A header as it is compared: a wrapped or padded cell equals a plain one.
pub fn folded(header: &str) -> String {
    tidy(header).to_lowercase()
}

/// A header as people retype it: `Valid From` for `valid_from`. It counts where no header matches as it is.
fn loose(header: &str) -> String {
    let joined = folded(header).replace([' ', '_', '-'], "");
    if joined.is_empty() { folded(header) } else { joined }
}

pub fn tidy(header: &str) -> String {
    trim(header).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a row is the header again, as on a list's next page or in files that were joined.
pub fn is_repeat(row: &Row<'_>, headers: &[String]) -> bool {
    let initial = |text: &str| text.bytes().next().filter(u8::is_ascii).map(|byte| byte.to_ascii_lowercase());
    let pairs = || headers.iter().enumerate().map(|(index, header)| (trim(row.cell(index)), header));
    pairs().all(|(cell, header)| initial(cell) == initial(header))
        && pairs().all(|(cell, header)| folded(cell) == header.to_lowercase())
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

/// Keeps the best of the lines offered, top down, in one way.
pub struct Search<W> {
    /// Loose headers, and whether each is required. `None` when any table is sought.
    wanted: Option<Vec<(String, bool)>>,
    best: Option<(Score, Candidate<W>)>,
    /// For any table: the first lines, since it is their shape that tells.
    sample: Vec<Candidate<W>>,
}

impl<W> Search<W> {
    pub fn new(sought: Sought<'_>) -> Self {
        let wanted = match sought {
            Sought::Columns(wanted) => Some(wanted.iter().map(|one| (loose(&one.header), !one.optional)).collect()),
            Sought::AnyTable => None,
        };
        Self { wanted, best: None, sample: Vec::new() }
    }

    /// Says whether a later line could still be better.
    pub fn offer(&mut self, way: W, row: &Row<'_>) -> bool {
        const SAMPLE_LINES: usize = 60;
        if row.is_blank() {
            return true;
        }
        let candidate = Candidate { way, line: row.line, cells: row.cells().map(tidy).collect() };
        let Some(wanted) = &self.wanted else {
            // A tab inside a cell says that the tab is the separator.
            if !row.origins.is_empty() || !row.text.contains('\t') {
                self.sample.push(candidate);
            }
            return self.sample.len() < SAMPLE_LINES;
        };
        let cells: HashSet<String> = candidate.cells.iter().map(|cell| loose(cell)).collect();
        let matched = wanted.iter().filter(|(header, _)| cells.contains(header)).count();
        let complete = matched > 0 && wanted.iter().all(|(header, required)| !required || cells.contains(header));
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
        let mut widths: Vec<usize> = self.sample.iter().map(|line| filled(&line.cells)).collect();
        widths.sort_unstable();
        let usual = *widths.get(widths.len() / 2)?;
        // An index column often has no name.
        let is_wide =
            |line: &Candidate<W>| filled(&line.cells) + usize::from(usual > 2 && line.cells[0].is_empty()) >= usual;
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

/// Where each wanted column stands.
pub fn positions(layout: &Layout, wanted: &[Wanted]) -> Result<Vec<Option<usize>>> {
    let headers: Vec<String> = layout.headers.iter().map(|header| folded(header)).collect();
    let exact: HashSet<String> = wanted.iter().map(|column| folded(&column.header)).collect();
    let unclaimed: Vec<String> =
        headers.iter().map(|header| if exact.contains(header) { String::new() } else { loose(header) }).collect();
    let mut positions = Vec::new();
    for column in wanted {
        let name = folded(&column.header);
        let (name, headers) = if headers.contains(&name) { (name, &headers) } else { (loose(&name), &unclaimed) };
        let mut found = headers.iter().enumerate().filter(|(_, header)| **header == name).map(|(index, _)| index);
        let first = found.next();
        if let (Some(first), Some(second)) = (first, found.next()) {
            let message = format!("columns {} and {} are both named {}", first + 1, second + 1, quoted(&column.header));
            return Err(Error::refused(message).at(&layout.name).hint("rename or remove the one that is not meant"));
        }
        positions.push(first);
    }
    let none_found = positions.iter().all(Option::is_none);
    let any_required = wanted.iter().any(|column| !column.optional);
    let mut missing = indexmap::IndexSet::new();
    for (column, position) in wanted.iter().zip(&positions) {
        if position.is_none() && (!column.optional || (none_found && !any_required)) {
            missing.insert(column.header.as_str());
        }
    }
    let Some(first) = missing.first() else { return Ok(positions) };
    let names = missing.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    let message = match missing.len() {
        1 => format!("the column {names} is missing"),
        _ => format!("the columns {names} are missing"),
    };
    Err(Error::refused(message).at(&layout.name).hint(missing_hint(first, layout, &positions)))
}

/// Names the columns that were not read while an optional one is absent, since one may be its misspelling.
pub fn unread(layout: &Layout, positions: &[Option<usize>]) -> Option<String> {
    const SHOWN: usize = 5;
    let is_unread = |(index, header): &(usize, &String)| !header.is_empty() && !positions.contains(&Some(*index));
    let names: Vec<String> =
        layout.headers.iter().enumerate().filter(is_unread).map(|(_, name)| quoted(name)).take(SHOWN + 1).collect();
    let more = if names.len() > SHOWN { " …" } else { "" };
    (positions.contains(&None) && !names.is_empty())
        .then(|| format!("not read: {}{more}", names[..names.len().min(SHOWN)].join(" ")))
}

fn missing_hint(missing: &str, layout: &Layout, positions: &[Option<usize>]) -> String {
    const SHOWN: usize = 12;
    let unused = layout.headers.iter().enumerate().filter(|(index, _)| !positions.contains(&Some(*index)));
    let unused = unused.map(|(_, header)| header.as_str()).filter(|header| !header.is_empty() && header.len() < 200);
    let named: Vec<String> = layout.headers.iter().filter(|name| !name.is_empty()).map(|name| quoted(name)).collect();
    let more = if named.len() > SHOWN { ", …" } else { "" };
    let header = format!("the header has {}{more}", named[..named.len().min(SHOWN)].join(", "));
    match nearest(missing, unused) {
        Some(name) => format!("the nearest to {} is {}; {header}", quoted(missing), quoted(name)),
        None => header,
    }
}
