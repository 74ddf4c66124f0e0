//! Keeping and forgetting.

pub mod purge;
