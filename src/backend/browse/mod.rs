//! Any table that a front end shows: a page at a time, filtered and sorted in the database.
//!
//! A [`query`] names a dataset. [`feeds`], [`stewards`] and [`records`] describe each dataset as a [`grid`]: its columns
//! as SQL, and the order that an index gives. [`paging`] runs it for a page, a count or an export. Rows that the front
//! end holds itself are served [`in_memory`]. A column's [`content`] says how its cells read, and [`sums`] adds them up.

pub mod change_table;
pub mod content;
pub mod export_target;
pub mod feeds;
pub mod grid;
pub mod in_memory;
pub mod paging;
pub mod query;
pub mod records;
pub mod stewards;
pub mod sums;
pub mod trends;
