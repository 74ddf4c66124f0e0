//! What each kind of source database must provide.

use std::ops::ControlFlow;

use crate::read::table::RowBuffer;

pub const ROW_SECURITY_HINT: &str = "rows that a policy hides would count as deleted; give the login BYPASSRLS, or read a view \
    whose owner sees every row";

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// The database keeps a moment in time without the zone that it was written in, as in a `timestamptz`.
    pub is_instant: bool,
}

/// A kind of database. Its errors may hold passwords, which the caller takes out.
pub trait Driver {
    fn name(&self) -> &'static str;

    fn columns(&self, url: &str, statement: &str) -> Result<Vec<Column>, Failure>;

    /// Fills a buffer for each row, until `each` breaks off.
    fn rows(&self, url: &str, statement: &str, each: &mut EachRow<'_>) -> Result<(), Failure>;
}

pub type EachRow<'a> = dyn FnMut(&RowBuffer) -> ControlFlow<()> + 'a;

pub type Failure = Box<dyn std::error::Error>;
