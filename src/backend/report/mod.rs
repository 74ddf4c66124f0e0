//! Answers that only read: what needs a steward ([`status`]), what is held ([`held_groups`]), what an ID means
//! ([`explain`]), and the names and IDs that forms offer ([`catalog`]). Whole tables are `browse`'s.

pub mod catalog;
pub mod explain;
pub mod file_states;
pub mod held_groups;
mod late;
pub mod row_history;
pub mod run_changes;
pub mod status;
pub mod trace;
pub mod trace_reasons;
mod whereabouts;
