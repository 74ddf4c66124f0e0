//! How a country's history comes in.
//!
//! `history import` copies legacy [`rows`] from [`files`], and `history ids` lists bare [`ids`]. `history adopt` reads a
//! table where it stands ([`adopt`]), once it is known that no report would misread it ([`adoptable`]). Each keeps the
//! index of historic IDs in step. An adoption follows a table that is [`renamed`], and [`upkeep`] finds where the views
//! have fallen behind one.

pub mod adopt;
pub mod adoptable;
pub mod files;
pub mod ids;
pub mod renamed;
pub mod rows;
pub mod upkeep;
