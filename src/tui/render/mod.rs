//! How text gets onto the screen. Nothing here knows of screens, jobs or the database.
//!
//! Code builds a `StyledLine` (in `text`) from pieces, each with a `Slot` that says what it means, such as a warning or
//! a heading. The `theme` gives each slot its colours, and the `canvas` draws lines and frames, clipped to their areas.
//! A line replaces control characters as it is built, so that no loaded value can steer the terminal.
//!
//! ```text
//! canvas.line(area, &StyledLine::of(Slot::Heading, "3 rows").and(Slot::Warning, " held"));
//! ```

pub mod canvas;
pub mod hints;
pub mod text;
pub mod theme;
