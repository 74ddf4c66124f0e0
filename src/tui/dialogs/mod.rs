//! Dialogs open over a screen, and take the keys until they are closed. Each is a `View`, opened by `cx.open(dialog)`.
//! They stack, and only the topmost is drawn.
//!
//! - For any use: `chooser`, `prompt`, `reader`, `file_picker` and `waiting`.
//! - Putting rows into the draft: `edit_row` opens a `row_form` or a `range_form`; `move_rule`, `set_column`,
//!   `paste_box`, `imports`.
//! - Writing to the database: every change goes through `review`, and every load through `load_preview`.
//! - Looking at things: `collisions`, `look_up`, `value_counts`, `groups`, `export` and `help`.

mod chooser;
mod collisions;
mod edit_row;
mod edited_row;
mod export;
mod file_picker;
mod groups;
mod help;
mod import_form;
mod imports;
mod load_preview;
mod look_up;
mod move_rule;
mod paste_box;
mod prompt;
mod range_form;
mod reader;
mod review;
mod row_fields;
mod row_form;
mod set_column;
mod value_counts;
mod waiting;

pub use chooser::{Choice, Chooser};
pub use collisions::Collisions;
pub use edit_row::edit_row;
pub use edited_row::EditedRow;
pub use export::{export, save_as};
pub use file_picker::FilePicker;
pub use groups::Groups;
pub use help::{help, palette, themes};
pub use imports::{import_history, import_rows, stage};
pub use load_preview::LoadPreview;
pub use look_up::LookUp;
pub use move_rule::move_rule;
pub use paste_box::PasteBox;
pub use prompt::Prompt;
pub use reader::Reader;
pub use review::Review;
pub use set_column::SetColumn;
pub use value_counts::ValueCounts;
pub use waiting::{wait_for, wait_to_the_end};
