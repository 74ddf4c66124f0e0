//! A row's numbers for comparing with sums. Floats do, since no total is ever computed from them.

use crate::model::value::{Type, trim};
use crate::read::table::{NativeType, RawRow};
use crate::read::values::{convention, number};

#[derive(Clone, Copy, Debug, Default)]
pub struct Shown {
    pub value: f64,
    /// The worth of its last digit.
    step: f64,
}

impl Shown {
    /// Lines are rounded on their own, and those errors mostly cancel out.
    pub fn is_sum(self, sum: f64, lines: u64) -> bool {
        let rounding = (self.step * (lines as f64).sqrt()).min(sum.abs() * 1e-3);
        let last_digit = if self.step < 1.0 || sum.abs() >= 100.0 { self.step / 2.0 } else { 0.0 };
        (self.value - sum).abs() <= rounding.max(last_digit) + sum.abs() * 1e-9 + 1e-9
    }
}

/// Whether the cell can only be read with a decimal comma, or only with a point.
pub fn proves_comma(row: &RawRow<'_>, position: usize) -> Option<bool> {
    let cell = trim(row.cell(position));
    if !cell.contains(['.', ',']) || !is_written(row, position) {
        return None;
    }
    match convention::readings(cell, Type::Decimal, None) {
        [Ok(_), Err(_)] => Some(false),
        [Err(_), Ok(_)] => Some(true),
        _ => None,
    }
}

fn is_written(row: &RawRow<'_>, position: usize) -> bool {
    matches!(row.native_type(position), NativeType::Untyped | NativeType::Text)
}

/// An empty cell counts as 0. Returns whether every cell was read; one that was not is 0 too.
pub fn read_numbers(row: &RawRow<'_>, positions: &[usize], decimal_comma: bool, numbers: &mut Vec<Shown>) -> bool {
    let mut is_whole = true;
    numbers.clear();
    for &position in positions {
        let cell = trim(row.cell(position));
        let shown = number::parse(cell, decimal_comma && is_written(row, position)).ok().and_then(|canonical| {
            let decimals = canonical.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            // The zeros of 45.00 are digits too.
            let zeros = if cell.ends_with(".00") || cell.ends_with(",00") || decimals == 1 { 2 } else { 0 };
            Some(Shown { value: canonical.parse().ok()?, step: 0.1_f64.powi(decimals.max(zeros) as i32) })
        });
        is_whole &= shown.is_some() || cell.is_empty();
        numbers.push(shown.unwrap_or_default());
    }
    is_whole
}
