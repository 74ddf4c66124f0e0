//! Edits of the steward tables: countries, rules, mappings, ranges and codes.
//!
//! [`stage`] turns a file or a paste into edits. [`review`] fetches what the model's checks need, and returns their
//! findings. [`write_edits`] stores checked edits, and names the source rows that must be placed again.

mod replace;
pub mod review;
pub mod stage;
pub mod write_edits;
