//! Where the data is, and a connection to it.
//!
//! A [`location::Workspace`] is a folder with its `keybridge.toml` and the name of a database. A [`session::Session`] is
//! one connection to it: `read` sees one moment and never waits, and `write` needs the writers' locks. [`scaffold`]
//! writes the definition file for a newcomer.

pub mod first_draft;
pub mod links;
pub mod location;
pub mod scaffold;
pub mod session;
pub mod steps;
