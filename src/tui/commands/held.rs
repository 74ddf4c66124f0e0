//! The keys for held rows, and for following a row back.

use super::{Binding, Command as C, Scope as S, reads, writes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowCommand {
    Mend,
    Note,
    History,
}

impl RowCommand {
    pub fn needs_row(self) -> bool {
        matches!(self, Self::Mend | Self::Note | Self::History)
    }
}

#[rustfmt::skip]
pub const TABLE: &[Binding] = &[
    reads(S::Held, C::Enter, &["Enter"], "open", "Show the group's rows, or the whole row"),
    writes(S::Held, C::Fix, &["f"], "fix", "Fix the cause of the row, the group or the selection"),
    writes(S::Held, C::Row(RowCommand::Mend), &["e"], "mend", "Mend a cell of the row, the group or the selection"),
    writes(S::Held, C::Release, &["r"], "release", "Release the row, the group or the selection"),
    writes(S::Held, C::Discard, &["d", "Delete"], "discard", "Discard the row, the group or the selection"),
    writes(S::Held, C::Row(RowCommand::Note), &["N"], "note", "Leave a note and an owner on the group or the selected groups"),
    reads(S::Editing, C::Row(RowCommand::History), &["H"], "history", "Show who changed the row, when and why"),
];
