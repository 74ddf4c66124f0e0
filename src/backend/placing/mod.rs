//! Runs the model's place step over the rows that something affects, and stores what it gives.
//!
//! A load or a change creates a [`placing_run::Placing`] and names the [`affected_rows`]. Then, feed by feed:
//!
//! 1. They are read, a [`stored_portion`] at a time, and the model places each. [`caches`] answers its questions in batches.
//! 2. [`write`] compares the result with the stored rows, so that only differences are written.
//! 3. [`totals`] counts the holds in and out, and [`preview`] sums up what has moved.
//! 4. The [`dependants`] of a changed row, such as facts that wait for a master, become affected in turn.

pub mod affected_rows;
pub mod cache;
pub mod caches;
pub mod dependants;
pub mod next_version;
pub mod placing_run;
pub mod preview;
pub mod row_amounts;
pub mod stored_portion;
pub mod totals;
pub mod unadopted;
pub mod write;
