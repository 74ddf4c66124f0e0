//! A source row with its versions, as the ODS holds it.

use crate::model::value::{Row, Text};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub values: Row,
    pub deleted: bool,
    pub since: Text,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceRow {
    pub key: Text,
    pub current: Version,
    /// A master's earlier versions, oldest first.
    pub past: Vec<Version>,
    /// Empty for a tombstone: the delete of a key that was never loaded.
    pub created: Text,
    /// The run that wrote the current version.
    pub run: i64,
}
