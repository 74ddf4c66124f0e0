//! Reads delimited text, SAP's lists and pasted cells as a table.
//!
//! Text passes through three steps, a chunk at a time: `decode` turns bytes into UTF-8, `split` cuts one row into
//! cells, and `table` walks the rows and leaves out those that are not data. Before that, `detect` looks at the first
//! lines to find the separator and the header.
//!
//! A *list* is a report saved from SAP's screen. Its cells stand between pipes or tabs, with rules, page titles and
//! starred totals among the rows. `list` recognises those.
//!
//! ```text
//! |  Supplier|Amount  |
//! |-------------------|
//! |  700001  |  12,50 |
//! |*         |  12,50 |
//! ```

mod decode;
mod detect;
mod list;
mod look_ahead;
mod report;
mod separator;
mod split;
mod table;

pub use self::decode::TextWindow;
pub use self::detect::{open, pasted};
pub use self::separator::Separator;
pub use self::split::line as first_line;
