//! Keeping and forgetting.
//!
//! An erasure is a change. `erase_plan` finds its records, `erase` blanks their rows, and `erase_traces` clears what
//! rejects, runs and the log have kept of them.

pub mod erase;
pub mod erase_plan;
mod erase_traces;
pub mod purge;
