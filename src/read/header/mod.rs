//! Finds an input's header, and the wanted columns in it.
//!
//! Reports often put titles above the header, so it need not be the first line. A [`Search`] is offered the first lines
//! one by one, and keeps the one that names the most wanted columns. [`positions`] then says where each wanted column
//! stands, or which are missing. Both compare names as `spelling` defines: `Valid From` matches `valid_from`.

mod columns;
mod search;
mod spelling;

pub use self::columns::{listed, positions, unread};
pub use self::search::{Candidate, Score, Search, Sought, is_names};
pub use self::spelling::{folded, is_repeat, tidy};
