//! The calls behind the overview, the panes and the sums of grids.

pub use super::browse::change_table::{BECOMES, columns_of};
pub use super::browse::content::{Content, Currency, amounts_in_words};
pub use super::browse::sums::{Grouping, Total};
pub use super::browse::trends::{FeedTrend, HeldMoney, PastRun, Trends};
use super::{Backend, LoggedEdit, Page, Query, Workspace, browse};
use crate::db::Database;
use crate::error::Result;

impl Workspace {
    /// `SQLite`, or `PostgreSQL` with the database's name.
    pub fn database_in_brief(&self) -> String {
        match &self.database {
            Database::Sqlite(_) => "SQLite".into(),
            Database::Postgres(url) => format!("PostgreSQL {}", url.path().trim_matches('/')).trim_end().into(),
        }
    }
}

impl Backend {
    /// A row for each value of a column and each currency, with its count and its exact sums. Reads every row.
    pub fn grouped(&mut self, query: &Query, by: &Grouping) -> Result<Page> {
        self.session.read(|tx| browse::paging::grouped(tx, query, by))
    }

    /// A logged change's first rows, with the names behind their IDs.
    pub fn first_edits(&mut self, change: i64, limit: usize) -> Result<Vec<LoggedEdit>> {
        self.session.read(|tx| browse::change_table::first_edits(tx, change, limit))
    }

    /// These edits, with the names behind their IDs.
    pub fn with_names(&mut self, edits: &[LoggedEdit]) -> Result<Vec<LoggedEdit>> {
        self.session.read(|tx| browse::change_table::with_names(tx, edits.to_vec()))
    }

    /// Each feed's recent runs, and the held money by its age. Reads no feed's rows.
    pub fn trends(&mut self) -> Result<Trends> {
        self.session.read(browse::trends::trends)
    }
}
