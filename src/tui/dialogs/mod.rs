//! What opens over a screen and takes the keys until it is closed.

mod chooser;
mod collisions;
mod export;
mod file_picker;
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
mod value_counts;
mod waiting;

pub use chooser::{Choice, Chooser};
pub use collisions::Collisions;
pub use export::export;
pub use file_picker::FilePicker;
pub use help::{help, palette, themes};
pub use imports::{import_history, import_rows, stage};
pub use load_preview::LoadPreview;
pub use look_up::LookUp;
pub use move_rule::move_rule;
pub use paste_box::PasteBox;
pub use reader::Reader;
pub use review::Review;
pub use row_form::{Subject, edit_row};
pub use value_counts::ValueCounts;
