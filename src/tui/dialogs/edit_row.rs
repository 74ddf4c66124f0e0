//! Opens the right form for a row of a steward table.

use super::edited_row::EditedRow;
use super::range_form::RangeForm;
use super::row_form::RowForm;
use crate::model::steward::StewardTable;
use crate::tui::state::context::Context;

pub fn edit_row(row: EditedRow, cx: &mut Context) {
    let table = row.edit.table;
    let form = RowForm::new(row, cx);
    if table == StewardTable::Ranges { cx.open(RangeForm::new(form)) } else { cx.open(form) }
}
