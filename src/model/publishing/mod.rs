//! The rules of publishing: which rows to compare, how to tell them apart, and what to send.

pub mod cells;
pub mod marks;
pub mod surrogate;
pub mod touched;
