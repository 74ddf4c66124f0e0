//! The keys of Totals.

use super::{Binding, Command as C, Scope as S, reads};

#[rustfmt::skip]
pub const TABLE: &[Binding] = &[
    reads(S::Totals, C::Enter, &["Enter"], "rows", "Show the rows behind the figure, or trace the row"),
    reads(S::Totals, C::ChooseTotals, &["e"], "choose", "Choose the feed, the month and what totals go by"),
    reads(S::Totals, C::CompareTotals, &["o"], "compare", "Pick a file of the source system's own totals"),
    reads(S::Totals, C::SaveTotals, &["S"], "save", "Save the workbook for a controller"),
];
