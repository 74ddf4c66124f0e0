//! Makes a target show what the views show, in one transaction, and sends only what differs.
//!
//! 1. [`publisher`] takes the target's lock and then a [`snapshot`] of the warehouse, and retries after a passing fault.
//! 2. The target's [`state`] names the moment that it shows. The commits since then say which rows may differ.
//! 3. For each of the [`tables`], [`comparison`] sorts those rows beside the target's marks, and stages the differences.
//! 4. [`master_keys`] makes sure that no two masters share a surrogate key.
//!
//! [`targets`] finds the targets, and says how far behind each is.

mod comparison;
mod master_keys;
pub mod outcome;
pub mod publisher;
mod snapshot;
mod state;
mod tables;
pub mod targets;
