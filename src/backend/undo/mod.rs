//! Taking a load back. What each row becomes is decided in [`crate::model::replay`].

pub mod reopened_rejects;
pub mod rewinding;
pub mod run_undo;
