//! Publishing to each kind of target.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod parquet;
mod sqlserver;
