//! Recognises the rows of sums that reports and people put among the data.

use super::number;
use crate::model::value::trim;
use crate::read::table::RawRow;

/// Whether a row holds nothing but the word "Total", or stars, and sums. A customer named TOTAL has more to show.
pub fn is_labelled_total(row: &RawRow<'_>) -> bool {
    #[rustfmt::skip]
    const LABELS: [&str; 15] = [
        "total", "totals", "grand total", "subtotal", "sum", "overall result", "summe", "gesamt", "gesamtsumme",
        "gesamtergebnis", "totale", "totaal", "*", "**", "***",
    ];
    let mut cells = row.cells().map(trim).filter(|cell| !cell.is_empty());
    let Some(label) = cells.next().map(|label| label.trim_end_matches(':')) else { return false };
    LABELS.iter().any(|known| known.eq_ignore_ascii_case(label))
        && (label.bytes().any(|byte| byte.is_ascii_lowercase()) || row.cells().any(str::is_empty))
        && are_sums(cells)
}

/// Whether the cells hold a number, and otherwise only units or currencies.
pub fn are_sums<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_unit = |cell: &str| cell.len() <= 3 && cell.bytes().all(|byte| byte.is_ascii_uppercase());
    cells.clone().any(is_sum) && cells.all(|cell| is_sum(cell) || is_unit(cell))
}

/// Digits with leading zeros are an ID.
pub fn is_sum(cell: &str) -> bool {
    number::is_number(cell) && !(cell.len() > 1 && cell.starts_with('0') && number::all_digits(cell))
}
