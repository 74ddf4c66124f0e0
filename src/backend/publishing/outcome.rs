//! What a front end asks of a publish, and what it learns.

use serde::Serialize;

use crate::error::Error;
use crate::model::value::Text;
use crate::model::words::grouped;

#[derive(Clone, Debug, Default)]
pub struct PublishRequest {
    /// None for every target.
    pub name: Option<Text>,
    /// Count the differences, and write nothing.
    pub dry_run: bool,
    /// Compare every cell of the target, and send nothing.
    pub verify: bool,
}

impl PublishRequest {
    pub fn sends(&self) -> bool {
        !self.dry_run && !self.verify
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Published {
    pub target: Text,
    #[serde(skip)]
    pub tables: Vec<PublishedTable>,
    pub warnings: Vec<String>,
    /// A verification has found a difference, and could not note that in the target.
    #[serde(skip)]
    pub is_unrecorded: bool,
    /// Why the target is as it was, or in doubt.
    pub error: Option<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reshaping {
    Created,
    Altered,
    Dropped,
}

/// What was sent, or after a dry run or a verification what would be.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PublishedTable {
    pub target: Text,
    pub table: Text,
    pub inserted: u64,
    pub updated: u64,
    pub deleted: u64,
    /// The warehouse's rows that had to be read.
    pub compared: u64,
    pub shape: Option<Reshaping>,
}

impl PublishedTable {
    pub fn differs(&self) -> bool {
        self.inserted + self.updated + self.deleted > 0 || self.shape.is_some()
    }
}

impl Published {
    pub fn differs(&self) -> bool {
        self.tables.iter().any(PublishedTable::differs)
    }

    /// Such as `5 inserted, 1 updated, 0 deleted`.
    pub fn counts(&self) -> String {
        let sum = |count: fn(&PublishedTable) -> u64| grouped(self.tables.iter().map(count).sum::<u64>());
        let (inserted, updated) = (sum(|table| table.inserted), sum(|table| table.updated));
        format!("{inserted} inserted, {updated} updated, {} deleted", sum(|table| table.deleted))
    }
}
