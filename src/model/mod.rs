//! The business rules, each once, without any input or output.

pub mod amounts;
pub mod base24;
pub mod check;
pub mod country;
pub mod currency;
pub mod definition;
pub mod diff;
pub mod finding;
pub mod guard;
pub mod id;
pub mod key;
pub mod language;
pub mod mapping;
pub mod names;
pub mod place;
pub mod range;
pub mod repeats;
pub mod steward;
pub mod typing;
pub mod value;
pub mod words;
