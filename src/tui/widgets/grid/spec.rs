//! What a screen says about one of its grids: the order of the columns, the marks, and the note under the rows.

use super::row::GridRow;
use crate::error::Result;
use crate::tui::commands::Scope;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;

/// A sign in the gutter, and the colour of its row.
pub type Mark = (char, Slot);

/// For a row whose status or cause cannot be read.
pub const UNREADABLE: Mark = ('?', Slot::Error);

/// Words for a row. Where the row cannot be read, the error is shown in their place.
type Note = fn(&GridRow) -> Result<StyledLine>;

/// What is particular to one kind of grid.
pub struct GridSpec {
    pub scopes: &'static [Scope],
    /// These columns come first, and are narrowed until they fit together.
    pub lead: &'static [&'static str],
    /// These come last.
    pub trail: &'static [&'static str],
    /// Columns of timestamps that are shown to the minute.
    pub times: &'static [&'static str],
    /// What to do next when there are no rows.
    pub empty: &'static str,
    /// For a row that needs attention.
    pub mark: fn(&GridRow) -> Option<Mark>,
    /// Said under the grid about the row at the cursor.
    pub note: Option<Note>,
}

impl GridSpec {
    pub const PLAIN: Self =
        Self { scopes: &[], lead: &[], trail: &[], times: &[], empty: "No rows.", mark: |_| None, note: None };
}
