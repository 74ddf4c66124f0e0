//! SQLite and PostgreSQL behind one interface.
//!
//! A [`Store`] is one connection. Values go in and come out as canonical text, and [`record!`] gives rows named, typed
//! fields on top of that:
//!
//! ```text
//! let runs: Vec<StoredRun> = store.records("WHERE feed = $1", &[feed.into()])?;
//! ```
//!
//! Statements are written once, with `$1` placeholders; [`Dialect`] holds the differences. Work on many rows goes
//! through a [`Lookup`] or a [`Batch`], which each engine runs in its own fastest way. Large writes go on in the
//! background (`write_queue`), so their errors may come with a later call.

mod catalog;
mod declared;
pub mod dialect;
mod engine;
mod insert_buffer;
mod lineage;
mod locks;
mod lookups;
mod new_columns;
pub mod postgres;
mod record;
mod rehearsal;
mod second_reader;
mod sqlite;
pub mod sqlserver;
mod store;
mod table;
mod updates;
mod write_queue;

pub use catalog::{ObjectKind, Relation};
pub use declared::DeclaredColumn;
pub use dialect::{Arrangement, Dialect, Name, SqlType, literal, quote};
use engine::Engine;
pub use engine::{Access, Each, StatementTest};
pub use lineage::Lineage;
pub use locks::Locks;
pub use new_columns::NewColumns;
pub(crate) use record::record;
pub use record::{Cells, Column, FromRow, Json, Record, ToRow};
pub use second_reader::SecondReader;
pub use store::{Database, Store};
pub use table::{Batch, Field, Lookup, Param, Params, Probe, Table};
pub use updates::Updates;
