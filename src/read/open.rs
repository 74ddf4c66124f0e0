//! Opens a file in the form that its first bytes show, packed by gzip or not.

use std::io::{self, Read};
use std::path::Path;

use super::bytes::{Bytes, SharedFile, unreadable};
use super::copies::Copies;
use super::file::{hash_of, spool, with_file};
use super::forms::sniff::{self, Form};
use super::forms::{archive, document, json_lines, parquet};
use super::header::Sought;
use super::options::ReadOptions;
use super::table::Table;
use super::{limits, text, workbook};
use crate::error::Result;
use crate::thread;

const GZIP: &[u8] = b"\x1f\x8b";

/// Opens a file as what its content says it is, and fails if the file changes before `work` is done.
pub fn with_table<T>(
    path: &Path,
    sought: Sought<'_>,
    options: &ReadOptions,
    work: impl FnOnce(&dyn Table) -> Result<T>,
) -> Result<T> {
    with_file(path, &options.copies, |file, name| work(&*open(file, name, sought, options)?))
}

/// The same, with the content hash of the very bytes that were read.
pub fn with_table_and_hash<T>(
    path: &Path,
    sought: Sought<'_>,
    options: &ReadOptions,
    work: impl FnOnce(&dyn Table) -> Result<T>,
) -> Result<(T, u128)> {
    with_file(path, &options.copies, |file, name| {
        let (same_file, its_name) = (file.handle().map_err(|error| unreadable(name, &error))?, name.to_owned());
        let hashing = thread::spawn(move || hash_of(SharedFile::new(same_file), &its_name))?;
        Ok((work(&*open(file, name, sought, options)?)?, thread::join(hashing)?))
    })
}

/// Gives `work` the bytes of a text file, or of a zip's first file, and its name. None for other forms.
pub fn with_text<T>(path: &Path, work: impl FnOnce(&Bytes, &str) -> Result<T>) -> Result<Option<T>> {
    with_file(path, &Copies::default(), |file, name| {
        let mut found = content(file, name)?;
        if let (Bytes::File(file), Form::Zip) = &found
            && workbook::format_of_zip(file).is_none()
            && let Some(first) = archive::members(file.clone(), name, None).into_iter().flatten().next()
            && let Ok(inner) = content(first.file, name)
        {
            found = inner;
        }
        match found {
            (bytes, Form::Text | Form::JsonLines) => work(&bytes, name).map(Some),
            _ => Ok(None),
        }
    })
}

fn open(file: SharedFile, name: &str, sought: Sought<'_>, options: &ReadOptions) -> Result<Box<dyn Table>> {
    open_form(file, name, sought, options, |zip| {
        archive::open(zip, name, options, |file, name, options| {
            open_form(file, name, sought, options, |_| {
                Err(sniff::not_read("a zip inside a zip", "unpack the outer one first").at(name))
            })
        })
    })
}

fn open_form(
    file: SharedFile,
    name: &str,
    sought: Sought<'_>,
    options: &ReadOptions,
    open_zip: impl FnOnce(SharedFile) -> Result<Box<dyn Table>>,
) -> Result<Box<dyn Table>> {
    let (bytes, form) = content(file.clone(), name)?;
    let unpacked = || match bytes {
        Bytes::Gzip(_) => {
            spool(bytes.stream().0.take(limits::WORKBOOK_BYTES)).map_err(|error| unreadable(name, &error))
        }
        _ => Ok(file),
    };
    Ok(match form {
        Form::Text => Box::new(text::open(bytes, name, sought, options)?),
        Form::JsonLines => Box::new(json_lines::open(bytes, name, options)?),
        Form::Document(markup) => Box::new(document::open(&bytes, markup, name, sought, options)?),
        Form::Parquet => Box::new(parquet::open(&unpacked()?, name)?),
        Form::CompoundFile => Box::new(workbook::open(unpacked()?, workbook::Format::Xls, name, sought, options)?),
        Form::Zip => {
            let file = unpacked()?;
            match workbook::format_of_zip(&file) {
                Some(format) => Box::new(workbook::open(file, format, name, sought, options)?),
                None => open_zip(file)?,
            }
        }
    })
}

/// The unpacked bytes, and their form.
fn content(file: SharedFile, name: &str) -> Result<(Bytes, Form)> {
    let failed = |error| unreadable(name, &error);
    let gzip = start(&Bytes::File(file.clone())).map_err(failed)?.starts_with(GZIP);
    let bytes = if gzip { Bytes::Gzip(file) } else { Bytes::File(file) };
    let form = sniff::form(&start(&bytes).map_err(failed)?).map_err(|error| error.at(name))?;
    Ok((bytes, form))
}

fn start(bytes: &Bytes) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    bytes.stream().0.take(sniff::START_BYTES).read_to_end(&mut start)?;
    Ok(start)
}
