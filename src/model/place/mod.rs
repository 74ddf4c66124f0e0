//! The one step that decides where a source row goes. Loads, commits, releases, rebuilds and `verify` all run it.
//!
//! [`Placer::place`] takes a [`SourceRow`] and gives a [`Placement`]: the row under warehouse IDs for each country that
//! it goes to, and a [`Hold`] for each cause that keeps it out of one. It first finds the country (`fact`, `master`,
//! `text`), then translates each ID and looks for the masters (`translate`).
//!
//! It is a function of the row, the steward tables and what [`Facts`] answers, so the order of events cannot matter.

mod fact;
mod lone_id;
mod master;
mod placement;
mod placer;
mod source;
mod text;
mod translate;

pub use lone_id::{LoneId, lone_id_feed};
pub use master::{FIRST_MOMENT, LAST_MOMENT};
pub use placement::{Cause, Hold, PastRow, Placed, Placement, source_positions};
pub use placer::{Facts, Header, HeaderHold, IdAt, Placer, StewardData};
pub use source::{SourceRow, Version};
pub use translate::{Translation, Way};
