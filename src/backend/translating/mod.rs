//! Another job's file, written again with each row's country and warehouse ID. The warehouse is only read.
//!
//! `request` turns what was asked into a feed of one ID. `translator` reads, types and places that feed's rows with
//! the code of a load, and hands them to an `output`.

pub mod output;
pub mod request;
pub mod translator;
