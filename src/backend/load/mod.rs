//! Loads. One run of one feed is one transaction over the ODS, every country, the held rows and what depends on them.
//!
//! [`all_feeds`] says which feeds load when. For one feed, [`loader`] chooses the [`input`], of a [`drop_folder`] the new
//! files. [`sifting`] does the first three of these steps without a lock. The loader then takes the locks, has them done
//! again if their [`basis`] has changed, and keeps the [`run_record`]. The [`job`] does the other steps.
//!
//! | Step | Module |
//! |---|---|
//! | Choose each file's layout | [`layouts`], [`patterns`] |
//! | Read the files into typed lines, on a thread of their own | [`reading`], [`extract`], [`mended_lines`], [`packet`] |
//! | Pass over the lines that are known from the last extract | [`known_filter`], [`line_index`], [`next_list`] |
//! | Drop the lines whose hash is the stored one, and sort the rest | [`unchanged_filter`], [`slicing`], [`file_slice`] |
//! | Write what differs to the ODS, and place it | [`merge`], [`candidates`], [`absent`], [`rejected`] |
//! | Refuse the run if it looks like a mishap | [`guards`], [`slice_guards`], [`delivery`] |

pub mod absent;
pub mod all_feeds;
pub mod basis;
pub mod candidates;
pub mod delivery;
pub mod drop_folder;
pub mod extract;
pub mod file_slice;
pub mod guards;
pub mod input;
pub mod job;
pub mod known_filter;
pub mod layouts;
pub mod line_index;
pub mod loader;
pub mod mended_lines;
pub mod merge;
pub mod next_list;
pub mod packet;
pub mod patterns;
pub mod reading;
pub mod rejected;
pub mod request;
pub mod run_record;
pub mod sifting;
pub mod slice_guards;
pub mod slicing;
pub mod unchanged_filter;
