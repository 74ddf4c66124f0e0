//! The screens: a file for each tab, and one for the draft.
//!
//! All but the overview and the workbench are made of grids. Such a screen implements `GridScreen`: it names its grids, gives each a
//! `GridSpec`, and handles its own commands. Moving, filtering, sorting and exporting come from `grid_screen`, and
//! adding, editing and removing a steward table's rows from `editing`.
//!
//! To add a screen, write a `GridScreen` in a file here, list it in [`all`], and give it keys in `commands`.

mod countries;
mod data;
mod draft;
mod editing;
mod grid_screen;
mod held;
mod loads;
mod log;
mod mappings;
mod overview;
mod ranges;
mod screen;
mod totals;
mod workbench;

use grid_screen::of_grids;
pub use screen::Screen;

/// The place in [`all`] of the screen whose tab counts the held rows.
pub const HELD: usize = 4;
const MATCH: usize = 8;
const TOTALS: usize = 9;
/// The draft's place in [`all`]: it has no tab.
pub const DRAFT: usize = 10;

pub fn all() -> Vec<Box<dyn Screen>> {
    vec![
        Box::new(overview::Overview::default()),
        of_grids(mappings::Mappings),
        of_grids(countries::Countries),
        of_grids(ranges::Ranges::default()),
        of_grids(held::Held::default()),
        of_grids(loads::Loads::default()),
        of_grids(data::Data::default()),
        of_grids(log::Log),
        Box::new(workbench::Workbench::default()),
        of_grids(totals::Totals::default()),
        of_grids(draft::DraftRows::default()),
    ]
}
