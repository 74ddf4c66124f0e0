//! Finds what a sheet's cells do not show: merged areas, and formulas that were never computed.

use calamine::{DataRef, Dimensions, Sheets};

use super::book::{Book, guarded};
use crate::error::Result;
use crate::read::limits;

#[derive(Clone, Default)]
pub struct Marks {
    /// In reading order.
    pub merged: Vec<Dimensions>,
    /// Row and column, in reading order.
    pub uncomputed: Vec<(u32, u32)>,
}

pub fn merged(book: &mut Book, sheet: &str) -> Result<Vec<Dimensions>> {
    let mut areas = match &mut book.sheets {
        Sheets::Xlsx(_) if !book.contents.has_merges => Vec::new(),
        Sheets::Xlsx(sheets) => guarded(|| sheets.merge_cells_by_sheet_name(sheet))?,
        Sheets::Xlsb(sheets) => guarded(|| sheets.merge_cells_by_sheet_name(sheet))?,
        Sheets::Xls(sheets) => guarded(|| sheets.merge_cells_by_sheet_name(sheet))?,
        Sheets::Ods(_) => book.contents.ods.get(sheet).map(|marks| marks.merged.clone()).unwrap_or_default(),
    };
    areas.sort_unstable();
    Ok(areas)
}

/// The binary formats always store a result.
pub fn uncomputed(book: &mut Book, sheet: &str) -> Result<Vec<(u32, u32)>> {
    let mut found = book.contents.ods.get(sheet).map(|marks| marks.uncomputed.clone()).unwrap_or_default();
    if let (Sheets::Xlsx(sheets), true) = (&mut book.sheets, book.contents.has_formulas) {
        let mut cells = guarded(move || sheets.worksheet_cells_reader(sheet))?;
        while let Some(cell) = guarded(|| cells.next_cell_with_formula_metadata())? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                found.push(cell.pos);
            }
            if found.len() > limits::WORKBOOK_ITEMS {
                return Err(limits::too_many_in_workbook("formulas without a result"));
            }
        }
    }
    found.sort_unstable();
    Ok(found)
}
