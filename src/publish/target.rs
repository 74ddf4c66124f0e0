//! What a place that is published to must be able to do. What to send is the publisher's to say.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::db::{Batch, SqlType};
use crate::error::Error;
use crate::model::value::Text;

/// The columns that stand first in every published table. The first two are its primary key.
pub const GROUP: &str = "_group";
pub const ROW: &str = "_row";
pub const HASH: &str = "_hash";
/// A group is this many hexadecimal digits in lower case, so no collation takes two for one.
pub const GROUP_LENGTH: usize = 24;
/// Beside the published tables: one row per `[publish]` name, with what its last publish left.
pub const STATE_TABLE: &str = "_keybridge_publish";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetColumn {
    pub name: Text,
    pub kind: SqlType,
    /// Reports join on it: an `x_key`, an `x_sid`, or a part of the feed's key.
    pub is_key: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetTable {
    /// Without the schema.
    pub name: Text,
    /// Without [`GROUP`], [`ROW`] and [`HASH`].
    pub columns: Vec<TargetColumn>,
}

/// The rows that are compared together make a group: one source row's, or a country's history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowMark {
    pub group: Text,
    pub row: i64,
    pub hash: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Insert,
    Update,
    Delete,
}

/// An error, and for how long it is worth trying the whole publish again.
#[derive(Clone, Debug)]
pub struct Fault {
    pub error: Error,
    pub retry_for: Duration,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, retry_for: Duration::ZERO }
    }
}

pub type Sent<T> = Result<T, Fault>;
pub type Each<'a, T> = &'a mut dyn FnMut(T) -> crate::error::Result<()>;

/// One connection to one schema or folder. Cells are canonical text. Dropping it before [`Self::commit`] changes nothing.
pub trait Target {
    /// Waits until no other publish is at work here, and starts the one transaction.
    fn begin(&mut self) -> Sent<()>;
    /// By `[publish]` name, what the last commits have stored. It also works without `begin`, and makes nothing.
    fn states(&mut self) -> Sent<Vec<(Text, Text)>>;
    /// All column names of whatever has this name, as the target compares names. None if nothing has.
    /// After `states`, it works without `begin` too.
    fn column_names(&mut self, table: &str) -> Sent<Option<Vec<Text>>>;
    fn create(&mut self, table: &TargetTable) -> Sent<()>;
    /// Drops the columns that only `was` has, and adds those that only `is` has. A changed one is dropped and added.
    fn alter(&mut self, was: &TargetTable, is: &TargetTable) -> Sent<()>;
    fn drop_table(&mut self, table: &str) -> Sent<()>;
    /// The marks of these groups, or of all, in any order. It is called once per table, before any row is staged.
    fn each_mark(&mut self, table: &TargetTable, groups: Option<&[Text]>, each: Each<'_, RowMark>) -> Sent<()>;
    /// Every row as it really stands: its mark's three cells, then the table's columns.
    fn each_row(&mut self, table: &TargetTable, each: crate::db::Each<'_>) -> Sent<()>;
    /// Rows in that same form; for a delete only the group and the row. They come in the order of their marks.
    fn stage(&mut self, table: &TargetTable, action: Action, rows: &Batch) -> Sent<()>;
    /// Updates, deletes and inserts what is staged for the table, and indexes its keys. It is called for every table
    /// that was made, altered or staged to, once all tables are staged, so that readers wait as briefly as can be.
    fn apply(&mut self, table: &TargetTable) -> Sent<()>;
    fn commit(&mut self, name: &str, state: &str) -> Sent<()>;
}
