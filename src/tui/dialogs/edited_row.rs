//! The row of a steward table that a form adds or edits.

use crate::model::steward::{Edit, StewardTable};
use crate::model::value::{Row, Text};
use crate::tui::state::context::Context;

/// The row that a form is about.
pub struct EditedRow {
    pub edit: Edit,
    /// Its place in the draft, if it is there already.
    pub place: Option<usize>,
}

impl EditedRow {
    pub fn new(table: StewardTable, cells: &[(&str, &str)]) -> Self {
        let cell = |column: &&str| cells.iter().find(|(name, _)| name == column).map_or("", |(_, value)| value).into();
        let after = Some(table.columns().iter().map(cell).collect());
        Self { edit: Edit { table, before: None, after, line: None }, place: None }
    }

    pub fn stored(table: StewardTable, row: Row) -> Self {
        Self { edit: Edit { table, before: Some(row.clone()), after: Some(row), line: None }, place: None }
    }

    pub fn drafted(place: usize, cx: &Context) -> Self {
        Self { edit: cx.draft.entries()[place].edit.clone(), place: Some(place) }
    }

    pub fn row(&self) -> &[Text] {
        self.edit.after.as_ref().or(self.edit.before.as_ref()).map_or(&[], Vec::as_slice)
    }

    /// Empty for a column that the table does not have.
    pub fn cell(&self, column: &str) -> &str {
        cell_named(self.edit.table, self.row(), column).map_or("", Text::as_str)
    }

    /// The cell as it is stored. None for a row that is being added.
    pub fn stored_cell(&self, column: &str) -> Option<&Text> {
        cell_named(self.edit.table, self.edit.before.as_ref()?, column)
    }
}

pub fn cell_named<'a>(table: StewardTable, row: &'a [Text], column: &str) -> Option<&'a Text> {
    row.get(table.columns().iter().position(|name| *name == column)?)
}
