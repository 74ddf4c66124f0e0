//! Edits of the steward tables: countries, rules, mappings, ranges and codes.
//!
//! [`stage`] turns a file or a paste into edits. [`review`] returns the findings of the model's checks. [`write_edits`]
//! stores checked edits, and names the source rows that must be placed again.
//!
//! Countries, rules and ranges are small, and are checked whole. Mappings and codes come in millions, so they wait in a
//! [`queue`] and are checked a batch at a time, each with its [`neighbours`] from the other batches.

mod neighbours;
pub mod queue;
mod repeats;
mod replace;
pub mod review;
mod review_large;
pub mod stage;
pub mod write_edits;
