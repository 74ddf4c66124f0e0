//! Whether cells could be a report's sums.

use super::number;

/// Whether the cells hold a number, and otherwise only units or currencies.
pub fn are_sums<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_unit = |cell: &str| cell.len() <= 3 && cell.bytes().all(|byte| byte.is_ascii_uppercase());
    cells.clone().any(is_sum) && cells.all(|cell| is_sum(cell) || is_unit(cell))
}

/// Digits with leading zeros are an ID.
pub fn is_sum(cell: &str) -> bool {
    number::is_number(cell) && !(cell.len() > 1 && cell.starts_with('0') && number::all_digits(cell))
}
