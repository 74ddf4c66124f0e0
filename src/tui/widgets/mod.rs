//! The parts that screens and dialogs are made of. A widget is no `View`: its owner passes it commands and an area to
//! draw in, and it never opens a dialog.
//!
//! - `grid` shows any query's rows, and `browser` holds a screen's grids as tabs.
//! - `input` is one line being typed, `form` several with labels, and `list` a choice that typing narrows.
//! - `scroll` moves through more lines than fit.
//! - `chart`, `number_line`, `preview`, `progress` and `table` keep no state: they turn an answer into lines.

pub mod browser;
pub mod chart;
pub mod form;
pub mod grid;
pub mod input;
pub mod list;
pub mod number_line;
pub mod preview;
pub mod progress;
pub mod scroll;
pub mod table;
