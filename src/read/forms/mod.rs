//! Reads the forms that are neither delimited text nor a workbook.
//!
//! `sniff` tells the form from a file's first bytes. `json_lines` and `parquet` name their columns themselves, and are
//! streamed. `html` and `xml` fill a `sheet` in memory for each table, among which `document` finds the header.
//! `archive` unpacks a zip, and `joined` reads its tables as one.

pub mod archive;
pub mod document;
mod html;
mod joined;
pub mod json_lines;
pub mod parquet;
mod sheet;
pub mod sniff;
mod xml;

use crate::error::Error;
use crate::model::words::printable;

fn damaged(form: &str, why: impl std::fmt::Display) -> Error {
    let why: String = why.to_string().chars().take(200).collect();
    Error::refused(format!("the {form} is cut off or damaged ({})", printable(&why))).hint("copy or export it again")
}

fn too_large(what: &str, limit: u64) -> Error {
    super::limits::workbook_too_large(what, limit).hint("export it as CSV, plain or packed by gzip, which has no limit")
}
