//! The tables, indexes and views that keybridge generates from the definition and the countries.
//!
//! [`views`] writes the SQL of what reports read. [`sync`] compares what is wanted with what the database has, and
//! makes, alters or drops the difference. [`citus`] spreads tables over workers, [`late_indexes`] builds a feed's indexes
//! after its first load, and [`roles`] writes the script for a team's rights. [`ahead`] and [`read_locks`] keep a large
//! layout within PostgreSQL's table of locks.

pub mod ahead;
pub mod citus;
pub mod late_indexes;
pub mod ods_to_journal;
pub mod read_locks;
pub mod roles;
mod statements;
pub mod sync;
pub mod views;
