//! What a caller asks to have read: the input, and the columns wanted from it.

use std::path::PathBuf;

use super::options::ReadOptions;
use super::totals::KeyPart;
use super::way::{Origin, Way};
use crate::model::value::{Text, Type, trim};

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
    /// `Units#2` is the second column of that name. For a value from elsewhere, this is its name in messages.
    pub header: String,
    pub cell: Cell,
    /// An absent optional column reads as empty; any other absent column refuses the input.
    pub optional: bool,
    /// Texts that mean NULL in this column, beside those of `read.null`.
    pub null: Vec<Text>,
    pub way: Way,
    /// A row with a gap in its key may be a total.
    pub part: KeyPart,
}

impl Wanted {
    /// A column that must stand under this header.
    pub fn new(header: &str, cell: Cell) -> Self {
        Self { header: header.into(), cell, optional: false, null: Vec::new(), way: Way::default(), part: KeyPart::No }
    }

    /// The headers that it may stand under, best first. None if its value comes from elsewhere.
    pub(super) fn headers(&self) -> &[String] {
        match &self.way.origin {
            Origin::Header => std::slice::from_ref(&self.header),
            Origin::Headers(headers) => headers,
            _ => &[],
        }
    }

    pub(super) fn null_texts<'a>(&'a self, options: &'a ReadOptions) -> Vec<&'a str> {
        let in_every_column = options.null.iter().map(|text| trim(text));
        in_every_column.chain(self.null.iter().map(|text| trim(text))).collect()
    }
}
