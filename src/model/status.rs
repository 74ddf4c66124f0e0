//! Where a run or a change stands.

use strum::{Display, EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum RunStatus {
    Running,
    Loaded,
    Refused,
    Cancelled,
    Failed,
    /// Its process ended before the run did.
    Interrupted,
    /// It was loaded, and then taken back.
    Undone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum ChangeStatus {
    Committed,
    /// It waits for a second steward.
    Proposed,
    Rejected,
}
