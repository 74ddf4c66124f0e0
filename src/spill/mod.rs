//! Any number of rows in bounded memory: what outgrows a budget waits in a temporary file.
//!
//! A [`Sorter`] gives its rows back by key, and a [`Queue`] in the order in which they came. Both are filled first, and
//! read after `finish`. A connection cannot be used while it streams an answer, so an answer that leads to more
//! queries or to writes goes through one of these.

mod packing;
mod queue;
mod sorter;

pub use packing::{pack, text, unpack};
pub use queue::{Queue, Queued};
pub use sorter::{Sorted, Sorter, spill_failed};
