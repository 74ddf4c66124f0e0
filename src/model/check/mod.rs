//! Checks edits of the steward tables against the state that would result.
//!
//! The backend makes each typed row [`canonical`], applies the edits to the stored [`StewardRows`], and hands both
//! states to a [`Check`]. Only what the edits introduce is found, never what was there before.

mod findings;
mod mappings;
mod rows;
mod small_tables;
mod spots;

pub use findings::{Findings, Verdict};
pub use mappings::{Surroundings, conflicts_with_history, numbers_of, other_country};
pub use rows::{StewardRows, canonical, describe, identifying};
pub use small_tables::{Check, Number};
pub use spots::{Spot, spots};
