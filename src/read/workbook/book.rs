//! Opens a workbook, and refuses one that is too large to unpack safely.

use std::io::{BufRead, BufReader, Read};
use std::rc::Rc;

use calamine::{Ods, Reader, Sheets, Xls, XlsError, Xlsb, Xlsx};
use foldhash::HashMap;
use memchr::memmem;

use super::marks::Marks;
use super::ods;
use crate::error::{Error, Result};
use crate::read::bytes::SharedFile;
use crate::read::contain::without_panic;
use crate::read::limits;

pub struct Book {
    pub sheets: Sheets<BufReader<SharedFile>>,
    pub contents: Rc<Contents>,
    pub file: SharedFile,
}

/// What unpacking showed. It spares most xlsx files a further pass.
#[derive(Default)]
pub struct Contents {
    pub has_merges: bool,
    pub has_formulas: bool,
    /// By sheet.
    pub ods: HashMap<String, Marks>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Xlsx,
    Xls,
    Xlsb,
    Ods,
}

/// None for a zip archive that is no workbook, and for any other file.
pub fn format_of_zip(file: &SharedFile) -> Option<Format> {
    const ODS: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";
    // An xls file may have an archive inside, such as its theme.
    let mut start = [0; 2];
    file.clone().read_exact(&mut start).ok().filter(|()| start == *b"PK")?;
    let mut archive = zip::ZipArchive::new(BufReader::new(file.clone())).ok()?;
    let has = |end: &[u8]| archive.file_names_raw().any(|name| name.to_ascii_lowercase().ends_with(end));
    if has(b"workbook.bin.rels") {
        return Some(Format::Xlsb);
    } else if has(b"workbook.xml.rels") || has(b"xl/workbook.xml") || has(b"xl/worksheets/sheet1.xml") {
        return Some(Format::Xlsx);
    }
    let mut media_type = [0; ODS.len()];
    archive.by_name("mimetype").ok()?.read_exact(&mut media_type).ok()?;
    (media_type == ODS).then_some(Format::Ods)
}

/// Calls calamine, which may panic on a damaged file.
pub fn guarded<T, E: std::fmt::Display>(call: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    without_panic(call).ok_or_else(|| damaged("it is damaged"))?.map_err(damaged)
}

pub fn damaged(error: impl std::fmt::Display) -> Error {
    Error::refused(format!("the file is not a readable workbook ({error})"))
        .hint("open it in a spreadsheet and save it as xlsx, without a password; unpack a zip archive first")
}

pub fn open_book(file: &SharedFile, format: Format, contents: Rc<Contents>) -> Result<Book> {
    let reader = BufReader::new(file.clone());
    let sheets = match format {
        Format::Xlsx => Sheets::Xlsx(guarded(|| Xlsx::new(reader))?),
        Format::Xlsb => Sheets::Xlsb(guarded(|| Xlsb::new(reader))?),
        Format::Ods => Sheets::Ods(guarded(|| Ods::new(reader))?),
        Format::Xls => Sheets::Xls(guarded(|| {
            Xls::new(reader).map_err(|error| match error {
                // An xlsx file with a password is wrapped in the container that xls files use.
                XlsError::Password | XlsError::Cfb(_) => "it is damaged or has a password".to_owned(),
                other => other.to_string(),
            })
        })?),
    };
    Ok(Book { sheets, contents, file: file.clone() })
}

/// Unpacks everything once, since an archive's own figures may lie. That also checks each part's checksum.
pub fn check_size(file: &SharedFile, format: Format) -> Result<Contents> {
    let mut contents = Contents::default();
    if format == Format::Xls {
        if file.size() > limits::WORKBOOK_MEMORY_BYTES {
            return Err(limits::workbook_too_large("the xls file", limits::WORKBOOK_MEMORY_BYTES));
        }
        return Ok(contents);
    }
    let mut archive = zip::ZipArchive::new(BufReader::new(file.clone())).map_err(damaged)?;
    let all_too_large = || limits::workbook_too_large("the unpacked workbook", limits::WORKBOOK_BYTES);
    if archive.decompressed_size().is_some_and(|size| size > limits::WORKBOOK_BYTES.into()) {
        return Err(all_too_large());
    }
    let mut items = 0;
    let mut all = 0;
    let mut in_memory = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let is_xml = name.ends_with(".xml");
        let is_loaded = [
            "sharedstrings.xml",
            "styles.xml",
            "workbook.xml",
            ".rels",
            "content.xml",
            "sharedstrings.bin",
            "styles.bin",
            "workbook.bin",
        ]
        .iter()
        .any(|end| name.ends_with(end));
        let mut part = BufReader::with_capacity(1 << 16, part);
        let mut since_tag = 0;
        let is_sheet = format == Format::Xlsx && is_xml && !is_loaded;
        let item_tags: &[&str] = match &name {
            name if name.ends_with("sharedstrings.xml") => &["<si", ":si"],
            name if name.ends_with("styles.xml") => &["<"],
            _ if is_sheet => &["mergeCell "],
            _ => &[],
        };
        // The chunk, after the end of the one before: a tag may lie across both.
        let mut window = Vec::new();
        while let chunk @ [_, ..] = part.fill_buf().map_err(damaged)? {
            let length = chunk.len();
            since_tag = memchr::memrchr(b'<', chunk).map_or(since_tag + length, |tag| length - tag);
            window.drain(..window.len().saturating_sub(16));
            window.extend_from_slice(chunk);
            items += item_tags.iter().map(|tag| memmem::find_iter(chunk, tag).count()).sum::<usize>();
            if is_sheet {
                let has = |tag: &str| memmem::find(&window, tag.as_bytes()).is_some();
                contents.has_merges = contents.has_merges || has("mergeCell");
                contents.has_formulas = contents.has_formulas || ["<f>", "<f ", ":f>", ":f "].into_iter().any(has);
            }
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
            } else if items > limits::WORKBOOK_ITEMS {
                return Err(limits::too_many_in_workbook("shared texts, styles and merged cells"));
            } else if all > limits::WORKBOOK_BYTES {
                return Err(all_too_large());
            }
        }
    }
    if format == Format::Ods {
        contents.ods = ods::survey(BufReader::new(archive.by_name("content.xml").map_err(damaged)?))?;
    }
    Ok(contents)
}
