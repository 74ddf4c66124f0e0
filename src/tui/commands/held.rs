//! The keys for held rows, and for following a row back.

use super::{Binding, Command as C, Scope as S, reads, writes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowCommand {}

impl RowCommand {
    pub fn needs_row(self) -> bool {
        match self {}
    }
}

#[rustfmt::skip]
pub const TABLE: &[Binding] = &[
    reads(S::Held, C::Enter, &["Enter"], "open", "Show the group's rows, or the whole row"),
    writes(S::Held, C::Fix, &["f"], "fix", "Fix the cause of the row, the group or the selection"),
    writes(S::Held, C::Release, &["r"], "release", "Release the row, the group or the selection"),
    writes(S::Held, C::Discard, &["d", "Delete"], "discard", "Discard the row, the group or the selection"),
];
