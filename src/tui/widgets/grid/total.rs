//! The total of a selection: of the column at the cursor if that adds up, and else of the first with money.

use rust_decimal::Decimal;

use super::Grid;
use crate::backend::{Currency, Dataset, GridColumn, Total, amounts_in_words};
use crate::model::value::Text;
use crate::model::words::{counted, grouped};
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;

/// A selection may have 100,000 rows, so it is added up only when it or the column changes.
#[derive(Default)]
pub struct SelectionTotal {
    rows_and_column: (usize, usize),
    pub line: Option<StyledLine>,
}

/// What a reader must know about the sums of these rows.
pub fn caveat(dataset: &Dataset, columns: &[GridColumn]) -> Option<&'static str> {
    if columns.iter().any(|column| column.currency == Currency::InHeader) {
        return Some("The currency stands in the headers, so only Totals (0) adds up the amounts.");
    }
    (*dataset == Dataset::HeldGroups).then_some("A row in two groups counts twice.")
}

impl Grid {
    pub(super) fn sync_total(&mut self) {
        let columns = self.rows.columns();
        let at_cursor = self.columns.current().filter(|&at| columns.get(at).is_some_and(GridColumn::adds_up));
        let Some(at) =
            at_cursor.or(columns.iter().position(GridColumn::is_money)).filter(|_| !self.selected.is_empty())
        else {
            return self.total = SelectionTotal::default();
        };
        if self.total.rows_and_column == (self.selected.len(), at) {
            return;
        }
        let caveat = StyledLine::of(Slot::Muted, caveat(&self.query.dataset, columns).unwrap_or_default());
        let line = match Total::of(columns, at, self.selected.iter()) {
            None => Some(caveat),
            Some(total) if total.amounts.0.is_empty() && total.deleted == 0 => None,
            Some(Total { amounts, deleted }) => {
                let sum = if columns[at].is_money() {
                    amounts_in_words(&amounts)
                } else {
                    let part = |(currency, sum): (&Text, &Decimal)| match currency.as_str() {
                        "" => grouped(sum.normalize()),
                        _ => format!("{} in {currency} rows", grouped(sum.normalize())),
                    };
                    amounts.0.iter().map(part).collect::<Vec<_>>().join(", ")
                };
                let without =
                    if deleted > 0 { format!("without {} ", counted(deleted, "deleted row")) } else { String::new() };
                let line = StyledLine::of(Slot::Selected, format!("Σ {} {sum}  ", columns[at].heading(columns)));
                Some(line.and(Slot::Muted, without).then(caveat))
            }
        };
        self.total = SelectionTotal { rows_and_column: (self.selected.len(), at), line };
    }
}
