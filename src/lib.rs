//! keybridge keeps the bridge between one new, global source system and a warehouse's history under the old IDs.
//!
//! Each module uses only those below it:
//!
//! ```text
//! cli, tui, demo     the front ends, and the example workspace
//! backend            every use of the warehouse: load, change, browse, verify
//! config             keybridge.toml
//! read, export       tables from files and queries, and to files
//! publish            the databases and folders that are published to
//! db, spill          SQLite and PostgreSQL behind one interface; sorting and queueing on disk
//! model              the business rules, without input or output
//! ```

pub mod backend;
pub mod cli;
pub mod config;
pub mod db;
pub mod demo;
pub mod error;
pub mod export;
pub mod model;
mod progress;
pub mod publish;
pub mod read;
mod spill;
mod thread;
pub mod tui;
