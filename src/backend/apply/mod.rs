//! `apply`: `keybridge.toml` becomes the stored definition.
//!
//! [`new_definition`] lists what differs, and which rows must be placed again for it. [`reshape`] fits the stored rows to
//! changed columns, or refuses where the model's `compatibility` sees a loss. [`rescale`] follows a change of a
//! currency's decimals, and [`recompute`] one of a formula.

pub mod new_definition;
pub mod recompute;
pub mod rescale;
pub mod reshape;
