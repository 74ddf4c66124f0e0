//! Reads files, pasted cells and query results as rows of typed values.
//!
//! Loads, history and imports all come through [`read`]. The caller names an [`Input`] and the [`Wanted`] columns, and
//! gets one [`Record`] per data row. Rows are streamed, so a text file may be larger than memory.
//!
//! # How it works
//!
//! 1. The input is opened as a `Table`: a header, and rows of cells that are still text. `text`, `workbook` and `query`
//!    each make one. For a file, `open` picks by its first bytes, whatever its name.
//! 2. `header` finds the header among the first lines, and each wanted column in it.
//! 3. `values` turns each cell into canonical text, the one spelling that keybridge stores: `1.234,50` is `1234.5`.
//! 4. `record` collects a row's values for the caller, unless `totals` finds that it is a sum of other rows.
//!    Where a column's [`Way`] says so, `supplied` gives it a constant
//!    or a part of the file's name or title, and `unpivot` makes several records of one row.
//!
//! A bad cell or row becomes a [`Fault`] in its record, and reading goes on. What puts the whole input in doubt, such
//! as a missing column or an unclosed quote, is an error.
//!
//! [`propose`] reads a file whose columns are not yet declared, and drafts a feed for it.
//!
//! # Example
//!
//! ```
//! use keybridge::model::value::Type;
//! use keybridge::read::{Cell, Input, ReadOptions, Wanted, read};
//!
//! let input = Input::Pasted("supplier\tamount\n0007\t1.234,50\n".into());
//! let column = |header: &str, cell| Wanted::new(header, cell);
//! let wanted = [column("supplier", Cell::Id), column("amount", Cell::Typed(Type::Decimal))];
//!
//! let mut rows = Vec::new();
//! read(&input, &wanted, &ReadOptions::default(), &mut |record| {
//!     rows.push(record.values.to_vec());
//!     Ok(())
//! })?;
//! assert_eq!(rows, [["0007", "1234.5"]]);
//! # Ok::<(), keybridge::error::Error>(())
//! ```

mod bytes;
mod connection_string;
mod contain;
mod copies;
mod file;
mod forms;
mod header;
mod input;
mod limits;
mod line_hash;
mod open;
mod options;
mod propose;
mod query;
mod reading;
mod record;
mod supplied;
mod table;
mod text;
mod totals;
mod unpivot;
mod values;
mod way;
mod workbook;

pub use self::connection_string::{holds_a_password, is_connection_string};
pub use self::copies::Copies;
pub use self::file::{check_is_no_url, content_hash};
pub use self::header::folded as folded_header;
pub use self::input::{Cell, Input, Wanted};
pub use self::line_hash::{KnownLines, LineHash};
pub use self::options::{DateOrder, ReadOptions};
pub use self::propose::{
    ChangeLog, FactShape, LikelyEncoding, Sample, SampleColumn, SapAmounts, TellingLine, likely_encoding, propose,
    telling_line,
};
pub use self::reading::{PartRead, Reading, check_headers, read, read_new};
pub use self::record::{Fault, Record};
pub use self::totals::KeyPart;
pub use self::values::{id_damage, lone_value, typed_value};
pub use self::way::{Origin, Pattern, Way};
