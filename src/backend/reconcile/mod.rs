//! Proves a feed's totals, and shows the rows behind each figure.
//!
//! [`lines`] sets each source row beside what the warehouse has of it. [`groups`] sums those lines, and compares the
//! sums with the source system's own, which [`their_totals`] reads. [`drill`] lists the lines of one figure, and
//! [`statement`] lays all of it out for a controller.

pub mod drill;
pub mod groups;
mod lines;
pub mod statement;
mod their_totals;
