//! What a steward does with held rows.
//!
//! [`selection`] finds the rows that were chosen. [`deciding`] releases or discards them, and [`collisions`] turns
//! colliding IDs into mappings; [`notes`] are for colleagues. Why a row is held is the model's to say, in `place`; what may be done about it, in
//! `release`.

pub mod collisions;
pub mod deciding;
pub mod notes;
pub mod selection;
