//! What a check has to say about a change.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Error,
    /// Blocks until accepted.
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    UnlikeNames,
    /// A definition equals an earlier one.
    Reverts,
    /// A file has values in a column that is not read.
    UnreadColumn,
    /// Identical lines of legacy facts, of which only one counts.
    Duplicate,
}

impl Code {
    /// The name in JSON output.
    pub fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
    }

    fn level(self) -> Level {
        match self {
            Code::NoHistory
            | Code::Restates
            | Code::NoAmount
            | Code::UnlikeNames
            | Code::Reverts
            | Code::UnreadColumn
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
