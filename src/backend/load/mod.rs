//! Loads. One run of one feed is one transaction over the ODS, every country, the held rows and what depends on them.
//!
//! [`loader`] takes the lock, chooses the [`input`] and keeps the [`run_record`]. The [`job`] then does these steps:
//!
//! | Step | Module |
//! |---|---|
//! | Read the files into typed lines, on a thread of their own | [`reading`], [`extract`], [`packet`] |
//! | Drop the lines whose hash is the stored one, and sort the rest | [`unchanged_filter`] |
//! | Write what differs to the ODS, and place it | [`merge`], [`absent`], [`rejected`] |
//! | Refuse the run if it looks like a mishap | [`guards`], [`delivery`] |

pub mod absent;
pub mod delivery;
pub mod extract;
pub mod guards;
pub mod input;
pub mod job;
pub mod loader;
pub mod merge;
pub mod packet;
pub mod reading;
pub mod rejected;
pub mod request;
pub mod run_record;
pub mod unchanged_filter;
