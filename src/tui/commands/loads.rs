//! The keys for loads, and for setting feeds up.

use super::{Binding, Command as C, Scope as S, reads, writes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeedCommand {}

impl FeedCommand {
    pub fn needs_row(self) -> bool {
        match self {}
    }
}

#[rustfmt::skip]
pub const TABLE: &[Binding] = &[
    writes(S::Loads, C::Load, &["n"], "load", "Preview and start a load from a feed's source"),
    writes(S::Loads, C::LoadFile, &["o"], "pick file", "Pick a file, preview its load and start it"),
    writes(S::Loads, C::ConfirmRun, &["C"], "confirm", "Confirm a run that a guard refused"),
    reads(S::Loads, C::RunChanges, &["V"], "changes", "Show what the run changed, cell by cell"),
    writes(S::Loads, C::UndoRun, &["U"], "take back", "Take the run back, through the review"),
    reads(S::Loads, C::Enter, &["Enter"], "open", "Show the run's rejects, or the whole row"),
    writes(S::Loads, C::ImportHistory, &["H"], "history", "Import a legacy file as history"),
    writes(S::LoadPreview, C::Commit, &["Ctrl+S"], "start the load", "Start the load"),
    reads(S::LoadPreview, C::Up, &["↑", "k"], "", "Scroll up"),
    reads(S::LoadPreview, C::Down, &["↓", "j"], "", "Scroll down"),
    reads(S::LoadPreview, C::PageUp, &["PgUp"], "", "Page up"),
    reads(S::LoadPreview, C::PageDown, &["PgDn"], "", "Page down"),
    reads(S::LoadPreview, C::Back, &["Esc"], "cancel", "Cancel"),
];
