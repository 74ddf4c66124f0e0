//! Chooses which sheet of a workbook to read, and finds its header.

use std::ops::ControlFlow;

use calamine::{Dimensions, Reader, SheetType, SheetVisible};

use super::book::Book;
use super::marks;
use super::rows::walk;
use super::two_rows::UpperRow;
use crate::error::{Error, Result};
use crate::model::words::{did_you_mean, quoted};
use crate::read::header::{self, Candidate, Score, Search, Sought};
use crate::read::limits;

pub struct EligibleSheet {
    name: String,
    visible: bool,
}

pub struct ChosenSheet {
    pub sheet: String,
    /// 0 when the sheet has none.
    pub header_line: u64,
    pub headers: Vec<String>,
    pub merged: Vec<Dimensions>,
}

/// How well a sheet fits. Greater is better, and an earlier field counts before a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    complete: bool,
    visible: bool,
    matched: usize,
}

/// The sheets that may be meant: the stated one, or else all.
pub fn eligible_sheets(book: &Book, stated: Option<&str>) -> Result<Vec<EligibleSheet>> {
    let all = || book.sheets.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let meant = all().filter(|sheet| stated.is_none_or(|name| header::folded(name) == header::folded(&sheet.name)));
    let meant: Vec<_> = meant
        .map(|sheet| EligibleSheet { name: sheet.name.clone(), visible: sheet.visible == SheetVisible::Visible })
        .collect();
    match stated {
        Some(name) if meant.is_empty() => Err(Error::refused(format!(
            "there is no sheet {} (read.sheet)",
            quoted(name)
        ))
        .hint(did_you_mean(name, all().map(|sheet| sheet.name.as_str()), "the workbook has no worksheet"))),
        _ => Ok(meant),
    }
}

/// With a `stated_header` there is nothing to search for, so only one sheet may be eligible.
pub fn choose_sheet(
    book: &mut Book,
    name: &str,
    sheets: &[EligibleSheet],
    sought: Sought<'_>,
    stated_header: Option<&[String]>,
) -> Result<ChosenSheet> {
    let Some(names) = stated_header else { return best_sheet(book, name, sheets, sought) };
    let [only] = sheets else {
        return Err(several_sheets("could be meant", sheets.iter().map(|sheet| &sheet.name)));
    };
    let headers = names.iter().map(|name| header::tidy(name)).collect();
    Ok(ChosenSheet { sheet: only.name.clone(), header_line: 0, headers, merged: marks::merged(book, &only.name)? })
}

fn best_sheet(book: &mut Book, name: &str, sheets: &[EligibleSheet], sought: Sought<'_>) -> Result<ChosenSheet> {
    let mut found = Vec::new();
    for EligibleSheet { name: sheet, visible } in sheets {
        let merged = marks::merged(book, sheet)?;
        if let Some((score, header)) = best_header(book, name, sheet, sought, &merged)? {
            let chosen = ChosenSheet { sheet: sheet.clone(), header_line: header.line, headers: header.cells, merged };
            found.push((Rank { complete: score.complete, visible: *visible, matched: score.matched }, chosen));
        }
    }
    let best = found.iter().map(|(rank, _)| *rank).max();
    found.retain(|(rank, _)| Some(*rank) == best);
    if matches!(sought, Sought::Columns(_)) && found.len() > 1 && best.is_some_and(|rank| rank.complete) {
        return Err(several_sheets("have the expected columns", found.iter().map(|(_, chosen)| &chosen.sheet)));
    }
    let empty = || Error::refused("the workbook is empty: it has no header").hint("check the export that wrote it");
    found.into_iter().next().map(|(_, chosen)| chosen).ok_or_else(empty)
}

/// The way of a candidate says whether it is two rows joined.
type Found = Option<(Score, Candidate<bool>)>;

fn best_header(book: &mut Book, name: &str, sheet: &str, sought: Sought<'_>, merged: &[Dimensions]) -> Result<Found> {
    let single = search(book, name, sheet, sought, &[])?;
    if merged.is_empty() {
        return Ok(single);
    }
    let joined = search(book, name, sheet, sought, merged)?.filter(|(_, header)| header.way);
    let (Some((single_score, one)), Some((joined_score, two))) = (&single, &joined) else { return Ok(single) };
    // A feed that is content with the lower row's names keeps them.
    let joined_wins = matches!(sought, Sought::AnyTable)
        || joined_score > single_score
        || (joined_score == single_score && one.line + 1 == two.line);
    Ok(if joined_wins { joined } else { single })
}

/// Rows that `merged` shows to be one header are offered as one, on the lower line.
fn search(book: &mut Book, name: &str, sheet: &str, sought: Sought<'_>, merged: &[Dimensions]) -> Result<Found> {
    let mut search = Search::new(sought);
    let mut offered = 0;
    let mut held: Option<UpperRow<'_>> = None;
    walk(book, sheet, name, &[], &mut |row| {
        offered += 1;
        let upper = held.take();
        let goes_on = if let Some(joined) = upper.as_ref().and_then(|upper| upper.joined(row)) {
            search.offer(true, &joined.row(row.line, 0))
        } else {
            held = if merged.is_empty() { None } else { UpperRow::of(row, merged) };
            upper.is_none_or(|upper| search.offer(false, &upper.alone().row(upper.line, 0)))
                && (held.is_some() || search.offer(false, row))
        };
        Ok(if goes_on && offered < limits::HEADER_LINES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(search.finish())
}

fn several_sheets<'a>(what: &str, sheets: impl Iterator<Item = &'a String>) -> Error {
    let names = sheets.map(|sheet| quoted(sheet)).collect::<Vec<_>>().join(", ");
    Error::refused(format!("several sheets {what}: {names}"))
        .hint("name one with read.sheet, or save it as a workbook of its own")
}
