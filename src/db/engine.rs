//! What a database must be able to do.

use super::locks::Locks;
use super::table::{Batch, Lookup, Param, Table};
use crate::error::Result;
use crate::model::value::Row;
use crate::progress::Watch;

/// Gets each row of an answer; it may take the row's cells.
pub type Each<'a> = &'a mut dyn FnMut(&mut Row) -> Result<()>;

pub type EachBytes<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;
pub type StatementTest = Box<dyn Fn(&str) -> bool + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// What each database does in its own way.
pub trait Engine: Send {
    fn script(&mut self, statements: &str) -> Result<()>;
    fn create_index(&mut self, statement: &str) -> Result<()> {
        self.script(statement)
    }
    fn query(&mut self, statement: &str, params: &[Param], each: Each<'_>) -> Result<()>;
    /// The tables and views that a statement would read, from a database whose catalog does not tell.
    fn names_read_by(&mut self, _statement: &str) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
    /// For a statement whose one column holds bytes.
    fn query_bytes(&mut self, statement: &str, params: &[Param], each: EachBytes<'_>) -> Result<()>;
    /// No value of a key is NULL.
    fn lookup(&mut self, lookup: &Lookup, condition: &str, keys: &Batch, each: Each<'_>) -> Result<()>;
    fn insert(&mut self, table: &Table, rows: &Batch) -> Result<()>;
    /// `rows` have the table's fields, of which the first finds the stored row.
    fn update(&mut self, table: &Table, rows: &Batch) -> Result<()>;
    /// How many bytes of its pages a writing transaction may keep in this process.
    fn limit_cache(&mut self, _bytes: usize) {}
    fn expect_appends(&mut self) -> Result<()> {
        Ok(())
    }
    /// Until the transaction ends, each SELECT that passes the test gives up the locks that it took on tables.
    fn release_locks_of(&mut self, _reads: StatementTest) {}
    fn begin(&mut self, access: Access) -> Result<()>;
    fn commit(&mut self) -> Result<()>;
    fn rollback(&mut self);
    /// Tells `waiting` who has them meanwhile. After an error it holds none.
    fn lock(&mut self, locks: &Locks, holder: &str, waiting: &dyn Fn(String)) -> Result<()>;
    fn unlock(&mut self);
    /// Only where several write at once.
    fn lock_until_commit(&mut self, _name: &str) -> Result<()> {
        Ok(())
    }
    fn are_locked(&mut self, names: &[String]) -> Result<Vec<bool>>;
    fn may_write(&mut self) -> Result<bool>;
    /// The role that is logged in, where the database has roles.
    fn role(&self) -> Option<String>;
    fn watch(&mut self, watch: &Watch);
}
