//! One edit in the draft, and how it compares with the stored row.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::backend::unread_warning;
use crate::model::finding::Finding;
use crate::model::steward::Edit;
use crate::model::value::Text;
use crate::tui::commands::{Command, key_for};
use crate::tui::render::theme::Slot;

/// An edit in the draft.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftedEdit {
    pub edit: Edit,
    /// Why its line of a file or a paste could not be read. It stays faulty until the steward has edited it.
    pub unreadable: Option<Finding>,
    /// The columns of its file or paste that have values and were not read, for the review to warn of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread_columns: Option<Text>,
}

impl From<Edit> for DraftedEdit {
    fn from(edit: Edit) -> Self {
        Self { edit, unreadable: None, unread_columns: None }
    }
}

/// One state of the draft. States share their rows, so keeping many is cheap.
pub type DraftedEdits = Arc<Vec<Arc<DraftedEdit>>>;

/// In the order in which the draft lists its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum EditState {
    Faulty,
    Changed,
    Removed,
    New,
    Same,
}

impl EditState {
    pub fn of(edit: &Edit, faulty: bool) -> Self {
        match (&edit.before, &edit.after) {
            _ if faulty => Self::Faulty,
            (before, after) if before == after => Self::Same,
            (None, _) => Self::New,
            (_, None) => Self::Removed,
            _ => Self::Changed,
        }
    }

    pub fn mark(self) -> (char, Slot) {
        match self {
            Self::Faulty => ('✗', Slot::Error),
            Self::Changed => ('~', Slot::Changed),
            Self::Removed => ('-', Slot::Removed),
            Self::New => ('+', Slot::Added),
            Self::Same => ('=', Slot::Muted),
        }
    }
}

pub fn edits(entries: &DraftedEdits) -> Vec<Edit> {
    entries.iter().map(|entry| entry.edit.clone()).collect()
}

pub fn unreadable(entries: &DraftedEdits) -> impl Iterator<Item = (usize, Finding)> {
    entries.iter().enumerate().filter_map(|(place, entry)| Some((place, entry.unreadable.clone()?)))
}

pub fn unread_warnings(entries: &DraftedEdits) -> Vec<Finding> {
    let columns: BTreeSet<&Text> = entries.iter().filter_map(|entry| entry.unread_columns.as_ref()).collect();
    let hint = format!(
        "if they matter: {}, then {} undoes the import, and {} reads a file under other headings",
        key_for(Command::Back),
        key_for(Command::Undo),
        key_for(Command::Import)
    );
    columns.into_iter().map(|columns| unread_warning(columns).hint(&hint)).collect()
}
