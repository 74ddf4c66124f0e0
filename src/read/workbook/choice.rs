//! Chooses which sheet of a workbook to read, and finds its header.

use std::ops::ControlFlow;

use calamine::{Reader, SheetType, SheetVisible};

use super::book::Book;
use super::rows::walk;
use crate::error::{Error, Result};
use crate::model::words::{did_you_mean, quoted};
use crate::read::header::{self, Search, Sought};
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
    let all = || book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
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
    Ok(ChosenSheet { sheet: only.name.clone(), header_line: 0, headers })
}

fn best_sheet(book: &mut Book, name: &str, sheets: &[EligibleSheet], sought: Sought<'_>) -> Result<ChosenSheet> {
    let mut found = Vec::new();
    for EligibleSheet { name: sheet, visible } in sheets {
        let mut search = Search::new(sought);
        let mut offered = 0;
        walk(book, sheet, name, 0, &mut |row| {
            offered += 1;
            let goes_on = search.offer(sheet, row) && offered < limits::HEADER_LINES;
            Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        if let Some((score, header)) = search.finish() {
            found.push((Rank { complete: score.complete, visible: *visible, matched: score.matched }, header));
        }
    }
    let best = found.iter().map(|(rank, _)| *rank).max();
    found.retain(|(rank, _)| Some(*rank) == best);
    if matches!(sought, Sought::Columns(_)) && found.len() > 1 && best.is_some_and(|rank| rank.complete) {
        return Err(several_sheets("have the expected columns", found.iter().map(|(_, header)| header.way)));
    }
    let empty = || Error::refused("the workbook is empty: it has no header").hint("check the export that wrote it");
    let (_, header) = found.into_iter().next().ok_or_else(empty)?;
    Ok(ChosenSheet { sheet: header.way.clone(), header_line: header.line, headers: header.cells })
}

fn several_sheets<'a>(what: &str, sheets: impl Iterator<Item = &'a String>) -> Error {
    let names = sheets.map(|sheet| quoted(sheet)).collect::<Vec<_>>().join(", ");
    Error::refused(format!("several sheets {what}: {names}"))
        .hint("name one with read.sheet, or save it as a workbook of its own")
}
