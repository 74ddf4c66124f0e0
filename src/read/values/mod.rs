//! Turns the text of a cell into its canonical value, and never guesses.
//!
//! `number`, `date` and `id` each read one kind of text. Some texts read two ways: `1.100` is 1.1 or 1100, and
//! `03/04/2026` is in April or in March. What happens then depends on where the text is from:
//!
//! - In a table, the [`CellReader`] goes by the feed's settings, or else looks in other rows for a *proof*: a value
//!   such as `12,50` or `31/12/2026` that reads one way only. `convention` keeps track of the proofs.
//! - A value that a person types has no other rows, so [`typed_value`] asks for a clearer spelling.
//!
//! `totals` says whether cells could be sums.

mod cell_reader;
pub mod convention;
mod date;
pub mod id;
mod months;
pub mod number;
mod single;
pub mod totals;
mod zones;

pub use self::cell_reader::{CellError, CellReader, PlacedColumn};
pub use self::id::id_damage;
pub use self::single::{HOLDS_NUL, lone_value, typed_value};
