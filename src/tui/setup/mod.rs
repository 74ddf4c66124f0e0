//! From an empty folder to the first load, without an editor.
//!
//! [`steps`] lists what is done and what is left. [`new_feed`] turns a file into a proposed feed, which [`feed_editor`]
//! shows and [`feed_choices`] changes. [`history`] and [`lists`] bring files in, through the [`column_picker`].

pub mod column_picker;
mod feed_choices;
mod feed_editor;
pub mod history;
mod lists;
mod new_feed;
mod questions;
pub mod step_review;
mod steps;

pub use steps::SetUp;

use crate::backend::Sample;
use crate::tui::render::text;

const VALUES_SHOWN: usize = 4;

/// The first values under a header.
fn values_of(sample: &Sample, header: &str) -> String {
    let is_meant = |name: &str| name.trim().eq_ignore_ascii_case(header.trim());
    let column = sample.columns.iter().find(|column| is_meant(&column.header));
    let values = column.into_iter().flat_map(|column| column.values.iter().take(VALUES_SHOWN));
    values.map(|value| text::safe(value)).collect::<Vec<_>>().join(" · ")
}
