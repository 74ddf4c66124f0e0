//! What a check has to say about a change.

use serde::{Deserialize, Serialize};

use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Error,
    /// Blocks until accepted.
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    Invalid,
    UnknownCountry,
    UnknownDomain,
    UnknownOldId,
    TwoTargets,
    TwoSources,
    AliasWithoutMain,
    TargetInUse,
    Collision,
    Overlap,
    DoesNotFit,
    InUse,
    /// Someone else changed the row meanwhile.
    Stale,
    NoHistory,
    Restates,
    NoAmount,
    /// Two records that are said to be one thing do not look it.
    UnlikeNames,
    /// The new master is loaded, but only in other countries.
    OtherCountry,
    /// A definition equals an earlier one.
    Reverts,
    /// A file has values in a column that is not read.
    UnreadColumn,
    /// Identical lines of legacy facts, of which only one counts.
    Duplicate,
    /// No undo takes the change back.
    Irreversible,
}

impl Code {
    fn level(self) -> Level {
        match self {
            Code::NoHistory
            | Code::Restates
            | Code::NoAmount
            | Code::UnlikeNames
            | Code::OtherCountry
            | Code::Reverts
            | Code::UnreadColumn
            | Code::Irreversible
            | Code::Duplicate => Level::Warning,
            _ => Level::Error,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub level: Level,
    pub code: Code,
    pub message: String,
    pub hint: Option<String>,
    /// The line of the imported file.
    pub line: Option<u64>,
    /// Which of the edits that were checked is at fault.
    #[serde(skip)]
    pub edit: Option<usize>,
}

impl Finding {
    /// For work that this stops, and that has no findings of its own to show.
    pub fn into_refusal(self) -> Error {
        Error { hint: self.hint, ..Error::refused(self.message) }
    }

    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { level: code.level(), code, message: message.into(), hint: None, line: None, edit: None }
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    #[must_use]
    pub fn on_line(mut self, line: Option<u64>) -> Self {
        self.line = line;
        self
    }

    /// History is fact, so the conflicts that it causes only warn.
    #[must_use]
    pub fn as_warning(mut self) -> Self {
        self.level = Level::Warning;
        self
    }
}

/// For a question that is asked wrongly, where there is no change to block.
impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        Error { hint: finding.hint, ..Error::usage(finding.message) }
    }
}

/// The warnings that a person has accepted.
#[derive(Clone, Copy, Debug)]
pub enum Accepted<'a> {
    All,
    /// Those that they have read. One that has come up since still blocks.
    Read(&'a [Finding]),
}

/// An error always blocks a change, and a warning does until it is accepted.
pub fn blocks(findings: &[Finding], accepted: Accepted<'_>) -> bool {
    findings.iter().any(|finding| match (finding.level, accepted) {
        (Level::Error, _) => true,
        (Level::Warning, Accepted::All) => false,
        (Level::Warning, Accepted::Read(read)) => read.iter().all(|seen| seen.message != finding.message),
    })
}
