//! `verify` and `rebuild`: the warehouse is computed afresh, to compare it or to mend it.
//!
//! [`compare`] places every source row again. [`sources`] checks what that starts from: the ODS against its hashes, and
//! the legacy rows against the index of historic IDs.

pub mod compare;
pub mod sources;
