//! Getting a database ready: an empty one is set up, and an older one is upgraded.
//!
//! [`connect`] decides which, by the stored format and by what the connection is for. [`upgrading`] does the steps that
//! every upgrade has, and a module per format does the rest.

pub mod connect;
pub mod format_2;
pub mod upgrading;
