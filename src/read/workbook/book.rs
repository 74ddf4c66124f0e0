//! Opens a workbook, and refuses one that is too large to unpack safely.

use std::io::{BufRead, BufReader};

use calamine::{Reader, Sheets, Xls, XlsError, Xlsx};

use crate::error::{Error, Result};
use crate::read::bytes::SharedFile;
use crate::read::limits;

pub type Book = Sheets<BufReader<SharedFile>>;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Xlsx,
    Xls,
}

pub fn damaged(error: impl std::fmt::Display) -> Error {
    Error::refused(format!("the file is not a readable xlsx or xls workbook ({error})"))
        .hint("open it in a spreadsheet and save it as xlsx, without a password; unpack a zip archive first")
}

pub fn open_book(file: &SharedFile, format: Format) -> Result<Book> {
    let file = BufReader::new(file.clone());
    match format {
        Format::Xlsx => Xlsx::new(file).map(Sheets::Xlsx).map_err(damaged),
        Format::Xls => Xls::new(file).map(Sheets::Xls).map_err(|error| match error {
            // An xlsx file with a password is wrapped in the container that xls files use.
            XlsError::Password | XlsError::Cfb(_) => damaged("it is damaged or has a password"),
            other => damaged(other),
        }),
    }
}

/// Unpacks everything once, since an archive's own figures may lie. That also checks each part's checksum.
pub fn check_size(file: &SharedFile, format: Format) -> Result<()> {
    if format == Format::Xls {
        if file.size() > limits::WORKBOOK_MEMORY_BYTES {
            return Err(limits::workbook_too_large("the xls file", limits::WORKBOOK_MEMORY_BYTES));
        }
        return Ok(());
    }
    let mut archive = zip::ZipArchive::new(BufReader::new(file.clone())).map_err(damaged)?;
    let all_too_large = || limits::workbook_too_large("the unpacked workbook", limits::WORKBOOK_BYTES);
    if archive.decompressed_size().is_some_and(|size| size > limits::WORKBOOK_BYTES.into()) {
        return Err(all_too_large());
    }
    let mut all = 0;
    let mut in_memory = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let is_xml = name.ends_with(".xml");
        let is_loaded =
            ["sharedstrings.xml", "styles.xml", "workbook.xml", ".rels"].iter().any(|end| name.ends_with(end));
        let mut part = BufReader::with_capacity(1 << 16, part);
        let mut since_tag = 0;
        while let chunk @ [_, ..] = part.fill_buf().map_err(damaged)? {
            let length = chunk.len();
            since_tag = memchr::memrchr(b'<', chunk).map_or(since_tag + length, |tag| length - tag);
            part.consume(length);
            all += length as u64;
            in_memory += if is_loaded { length as u64 } else { 0 };
            if is_xml && since_tag > limits::ROW_BYTES {
                return Err(limits::field_too_long());
            } else if in_memory > limits::WORKBOOK_MEMORY_BYTES {
                return Err(limits::workbook_too_large(
                    "the workbook's texts and styles",
                    limits::WORKBOOK_MEMORY_BYTES,
                ));
            } else if all > limits::WORKBOOK_BYTES {
                return Err(all_too_large());
            }
        }
    }
    Ok(())
}
