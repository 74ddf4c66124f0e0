//! Number ranges against history: whether one is free, where a free one is, and how full each is.
//!
//! An ID is [`taken`] if it is historic or a mapping's target, and [`in_use`] if the new system has given it out.
//! [`search`] answers `range check` and `range suggest` from those two, and leaps over [`dense_history`]. [`usage`] and
//! [`line`] serve the status and the Ranges screen. Whether a taken ID makes a range collide is the model's to say.

pub mod dense_history;
pub mod in_use;
pub mod line;
pub mod search;
pub mod taken;
pub mod usage;
