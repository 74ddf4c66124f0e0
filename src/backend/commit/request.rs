//! What a front end asks to change, and how far it means it.

use crate::backend::change::import_options::ImportOptions;
use crate::backend::change::outcome::Outcome;
use crate::backend::held::collisions::CollisionAnswer;
use crate::backend::history::files::HistoryCountry;
use crate::backend::matching::deciding::MatchDecision;
use crate::backend::retention::erase_plan::EraseRequest;
use crate::model::finding;
use crate::model::finding::{Accepted, Finding};
use crate::model::release::HeldAction;
use crate::model::selection::HeldSelection;
use crate::model::steward::{Edit, StewardTable};
use crate::model::types::{CountryCode, DomainName, FeedName};
use crate::read::Input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Edits(Vec<Edit>),
    Import {
        table: StewardTable,
        input: Input,
        options: ImportOptions,
    },
    HistoryRows {
        feed: FeedName,
        input: Input,
        country: HistoryCountry,
        options: ImportOptions,
    },
    HistoryIds {
        domain: DomainName,
        input: Input,
        country: HistoryCountry,
        options: ImportOptions,
    },
    /// `columns` pairs our names with the table's.
    Adopt {
        feed: FeedName,
        table: String,
        country: CountryCode,
        columns: Vec<(String, String)>,
    },
    /// An adopted table now has the name `renamed`. `former` is the one that it had, if the user gave it.
    FollowRename {
        feed: FeedName,
        country: CountryCode,
        former: Option<String>,
        renamed: String,
    },
    Held {
        action: HeldAction,
        selections: Vec<HeldSelection>,
    },
    /// Settles each of these collisions in its own way, and leaves the others held.
    Collisions {
        selections: Vec<HeldSelection>,
        answers: Vec<CollisionAnswer>,
    },
    /// Gives these columns these values, as typed. Keys without a cause choose rows wherever they stand.
    Mend {
        selections: Vec<HeldSelection>,
        cells: Vec<(String, String)>,
    },
    Matches(Vec<MatchDecision>),
    Undo(i64),
    /// Takes a load back.
    UndoRun(i64),
    Erase(EraseRequest),
    /// Makes `keybridge.toml` the stored definition.
    Apply,
}

#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub reason: String,
    pub dry_run: bool,
    pub accept_warnings: bool,
    /// Short of all warnings, those that a person has read. Any that has come up since still blocks.
    pub accepted: Vec<Finding>,
    /// The fingerprint of the preview that a person has read. A change that now covers other rows is blocked.
    pub previewed: Option<u64>,
}

impl Intent {
    /// Errors, warnings that are not accepted, and a preview that has become outdated block a change.
    pub fn is_blocked(&self, outcome: &Outcome) -> bool {
        let accepted = if self.accept_warnings { Accepted::All } else { Accepted::Read(&self.accepted) };
        finding::blocks(&outcome.findings, accepted) || self.previewed.is_some_and(|seen| seen != outcome.fingerprint)
    }
}
