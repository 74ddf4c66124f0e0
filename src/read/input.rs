//! What a caller asks to have read: the input, and the columns wanted from it.

use std::path::PathBuf;

use crate::model::value::{Text, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// The parts of one extract, each with its own header.
    Files(Vec<PathBuf>),
    /// Cells copied from a spreadsheet. Without a header line they stand in the order of the wanted columns.
    Pasted(String),
    /// The rows of one statement. The URL may hold a password, so it is never shown.
    Query { url: String, statement: String },
}

/// How the cells of a column are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Text stays as typed; other types are trimmed and made canonical.
    Typed(Type),
    /// A key or an ID: trimmed text, and faulty where a spreadsheet has destroyed it.
    Id,
    /// Trimmed text, such as a flag that a filter looks at.
    Trimmed,
}

/// A column that the caller asks for. Several may name one header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    pub header: String,
    pub cell: Cell,
    /// An absent optional column reads as empty; any other absent column refuses the input.
    pub optional: bool,
    /// Texts that mean NULL in this column, beside those of `read.null`.
    pub null: Vec<Text>,
}
