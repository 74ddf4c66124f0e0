//! What every change is made of, whichever table it edits.
//!
//! A change is a list of [`entry`]s: a row before and after. It is first planned, then executed in a transaction, which
//! checks each entry against the stored row, writes it, and names the source rows to place again ([`execution`]). The
//! [`outcome`] tells what it found and moved. If nothing blocks it, the entries go into the [`log`], from where an undo
//! or an approval executes them again.
//!
//! The folders `edit`, `history`, `held` and `apply` plan and execute their own entries; `commit` chooses among them.

pub mod entry;
pub mod execution;
pub mod file_encoding;
pub mod historic_index;
pub mod import_options;
pub mod legacy_scan;
pub mod log;
pub mod outcome;
pub mod subjects;
