//! Opens a file as text or as a workbook, packed by gzip or not, as its first bytes show.

use std::io::{self, Read};
use std::path::Path;

use super::bytes::{Bytes, SharedFile, unreadable};
use super::file::{hash_of, spool, with_file};
use super::header::Sought;
use super::options::ReadOptions;
use super::table::Table;
use super::{limits, text, workbook};
use crate::error::Result;

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Opens a file as what its content says it is, and fails if the file changes before `work` is done.
pub fn with_table<T>(
    path: &Path,
    sought: Sought<'_>,
    options: &ReadOptions,
    work: impl FnOnce(&dyn Table) -> Result<T>,
) -> Result<T> {
    with_file(path, |file, name| work(&*open(file, name, sought, options)?))
}

/// The same, with the content hash of the very bytes that were read.
pub fn with_table_and_hash<T>(
    path: &Path,
    sought: Sought<'_>,
    options: &ReadOptions,
    work: impl FnOnce(&dyn Table) -> Result<T>,
) -> Result<(T, u128)> {
    with_file(path, |file, name| Ok((work(&*open(file.clone(), name, sought, options)?)?, hash_of(file, name)?)))
}

/// Gives `work` the bytes of a text file, and its name. None for a workbook.
pub fn with_text<T>(path: &Path, work: impl FnOnce(&Bytes, &str) -> Result<T>) -> Result<Option<T>> {
    with_file(path, |file, name| match content(file, name)? {
        (bytes, None) => work(&bytes, name).map(Some),
        (_, Some(_)) => Ok(None),
    })
}

fn open(file: SharedFile, name: &str, sought: Sought<'_>, options: &ReadOptions) -> Result<Box<dyn Table>> {
    let (bytes, format) = content(file.clone(), name)?;
    let Some(format) = format else { return Ok(Box::new(text::open(bytes, name, sought, options)?)) };
    let file = match bytes {
        Bytes::Gzip(_) => {
            spool(bytes.stream().0.take(limits::WORKBOOK_BYTES)).map_err(|error| unreadable(name, &error))?
        }
        _ => file,
    };
    let format = workbook::format_of_zip(&file).unwrap_or(format);
    Ok(Box::new(workbook::open(file, format, name, sought, options)?))
}

/// The unpacked bytes, and their format if they are a workbook.
fn content(file: SharedFile, name: &str) -> Result<(Bytes, Option<workbook::Format>)> {
    let failed = |error| unreadable(name, &error);
    let gzip = magic(&Bytes::File(file.clone())).map_err(failed)?.starts_with(GZIP);
    let bytes = if gzip { Bytes::Gzip(file) } else { Bytes::File(file) };
    let format = match magic(&bytes).map_err(failed)?.as_slice() {
        ZIP => Some(workbook::Format::Xlsx),
        COMPOUND_FILE => Some(workbook::Format::Xls),
        _ => None,
    };
    Ok((bytes, format))
}

fn magic(bytes: &Bytes) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    bytes.stream().0.take(4).read_to_end(&mut start)?;
    Ok(start)
}
