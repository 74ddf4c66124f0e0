//! The one way from a front end's [`request`] to the log.
//!
//! [`committing`] has the change planned under its locks ([`planning`]), and has its entries executed ([`execute`]). A dry run and a
//! blocked change are then rolled back. With `approval` on, so is any other, and it is logged as one of the
//! [`proposals`] instead.

pub mod add_feed;
pub mod committing;
pub mod execute;
pub mod planning;
pub mod proposals;
pub mod request;
