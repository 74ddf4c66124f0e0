//! Finds which historic master is which new one. The score is [`crate::model::matching`]'s; this folder feeds it.
//!
//! [`shape`] says which columns describe a domain's IDs, and [`sides`] reads the records of both systems in that shape.
//! [`queue`] matches them all, and [`deciding`] turns a steward's answers into a change. [`doubt`] scores given pairs,
//! [`codes`] suggests an ID for a partner's code, and [`coverage`] says how far the mapping has come.

pub mod codes;
pub mod coverage;
pub mod deciding;
pub mod doubt;
mod footprint;
pub mod queue;
mod shape;
pub mod sides;
