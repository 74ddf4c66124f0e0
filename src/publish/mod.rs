//! The places that a warehouse is published to, behind the one trait in [`target`].
//!
//! What to send is decided in `backend/publishing`. A target only stores it, in one transaction.

pub mod parquet;
mod sql;
pub mod sqlserver;
pub mod target;

use std::path::PathBuf;

use self::target::{Sent, Target};
use crate::db::Database;
use crate::progress::Watch;

/// Where a target is. It may hold a password, so it cannot be printed.
pub enum Address {
    Database(Database),
    SqlServer(String),
    Folder(PathBuf),
}

impl Address {
    pub fn kind(&self) -> &'static str {
        match self {
            Address::Database(Database::Sqlite(_)) => "SQLite",
            Address::Database(Database::Postgres(_)) => "PostgreSQL",
            Address::SqlServer(_) => "SQL Server",
            Address::Folder(_) => "Parquet",
        }
    }

    /// Whether it is a file or a folder that is not there yet.
    pub fn is_absent(&self) -> bool {
        matches!(self, Address::Database(Database::Sqlite(path)) | Address::Folder(path) if !path.exists())
    }

    pub fn open(&self, schema: &str, memory: usize, watch: &Watch) -> Sent<Box<dyn Target>> {
        match self {
            Address::Database(database) => sql::open(database, schema, memory, watch),
            Address::SqlServer(url) => sqlserver::open(url, schema, watch),
            Address::Folder(folder) => parquet::open(folder, schema, memory, watch),
        }
    }
}
