//! Tells a file's form from its first bytes.

use encoding_rs::UTF_8;

use crate::error::{Error, Result};

pub const START_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Zip,
    CompoundFile,
    Parquet,
    JsonLines,
    Document(Markup),
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Markup {
    #[strum(to_string = "HTML")]
    Html,
    #[strum(to_string = "MHTML")]
    Mhtml,
    #[strum(to_string = "XML spreadsheet")]
    Xml,
}

const EXPORT: &str = "export the table as CSV or xlsx";
const UNPACK: &str = "unpack it first, or have it packed by zip or gzip";

/// Refuses, by name, the forms that are known and not read.
pub fn form(start: &[u8]) -> Result<Form> {
    let (what, hint) = match start {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Ok(Form::Zip),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => return Ok(Form::CompoundFile),
        // A header may start with these letters too.
        [b'P', b'A', b'R', b'1', 0x15 | 0x19, ..] => return Ok(Form::Parquet),
        [b'%', b'P', b'D', b'F', b'-', ..] => ("a PDF document", EXPORT),
        [b'{', b'\\', b'r', b't', b'f', ..] => ("an RTF document", EXPORT),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => ("a picture", EXPORT),
        [b'O', b'b', b'j', 1, ..] => ("an Avro file", EXPORT),
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => ("an Arrow file", EXPORT),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7z archive", UNPACK),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => ("a RAR archive", UNPACK),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => ("an xz archive", UNPACK),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ("a zstd archive", UNPACK),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => ("a bzip2 archive", UNPACK),
        [0x1f, 0x8b, ..] => ("a gzip file inside a gzip file", UNPACK),
        _ if matches!(start.get(257..263), Some(b"ustar\0" | b"ustar ")) && start.contains(&0) => {
            ("a tar archive", UNPACK)
        }
        _ if start.starts_with(b"SQLite format 3\0") => {
            ("a SQLite database", "read it through source = { url_env = \"ERP_URL\", query = \"SELECT …\" }")
        }
        _ => return written_form(UTF_8.decode(start).0.trim_start().to_ascii_lowercase().as_str()),
    };
    Err(not_read(what, hint))
}

fn written_form(text: &str) -> Result<Form> {
    const LINES: &str = "write it as JSON Lines, one object a line, or as CSV";
    let starts = |tags: &[&str]| tags.iter().any(|tag| text.starts_with(tag));
    let holds = |tags: &[&str]| tags.iter().any(|tag| text.contains(tag));
    let after =
        |open: char, next: &[char]| text.strip_prefix(open).is_some_and(|rest| rest.trim_start().starts_with(next));
    let mime = starts(&["mime-version:", "from:", "content-type:", "message-id:"]);
    if mime && holds(&["content-type:"]) {
        Ok(Form::Document(Markup::Mhtml))
    } else if starts(&["<?xml", "<workbook", "<ss:workbook"]) && !holds(&["<html"]) {
        if holds(&["urn:schemas-microsoft-com:office:spreadsheet"]) {
            Ok(Form::Document(Markup::Xml))
        } else {
            Err(not_read("XML other than a spreadsheet", EXPORT))
        }
    } else if starts(&["<?xml", "<html", "<!doctype", "<!--", "<table", "<meta", "<head>", "<body", "<style", "<div"]) {
        Ok(Form::Document(Markup::Html))
    } else if after('[', &['{', '[', '"', ']']) {
        Err(not_read("a JSON array", LINES))
    } else if !after('{', &['"']) {
        Ok(Form::Text)
    } else if text.split_once('\n').is_some_and(|(first, _)| !first.trim_end().ends_with('}')) {
        Err(not_read("a JSON document", LINES))
    } else {
        Ok(Form::JsonLines)
    }
}

pub fn not_read(what: &str, hint: &str) -> Error {
    Error::refused(format!("the file is {what}, a form that is not read")).hint(hint)
}
