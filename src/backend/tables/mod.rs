//! keybridge's own tables: one module each, with a struct of named fields and the queries on it.

pub mod rejects;
pub mod routing_values;
pub mod run_files;
