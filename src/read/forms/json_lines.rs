//! Reads JSON Lines: one object a line, whose keys are the headers.

use std::ops::ControlFlow;

use encoding_rs::Encoding;
use indexmap::IndexSet;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::error::{Error, Result};
use crate::model::value::trim;
use crate::read::bytes::Bytes;
use crate::read::options::ReadOptions;
use crate::read::table::{Layout, NativeType, RawRow, RowBuffer, Table, Visit};
use crate::read::text::{TextWindow, first_line};
use crate::read::{header, limits};

pub struct JsonLines {
    bytes: Bytes,
    encoding: Option<&'static Encoding>,
    keys: IndexSet<String>,
    layout: Layout,
}

struct Member {
    key: String,
    native_type: NativeType,
    value: String,
}

struct Object<'a> {
    line: u64,
    progress: u64,
    raw: &'a str,
    members: Vec<Member>,
}

/// Reads the whole file once, since writers leave out the keys of empty values.
pub fn open(bytes: Bytes, name: &str, options: &ReadOptions) -> Result<JsonLines> {
    let layout = Layout { name: name.to_owned(), point_by_default: true, ..Layout::default() };
    let mut table = JsonLines { bytes, encoding: options.stated_encoding(), keys: IndexSet::new(), layout };
    let mut keys = IndexSet::new();
    let mut key_bytes = 0;
    table.walk(|object| {
        for Member { key, .. } in object.members {
            let length = key.len();
            key_bytes += if keys.insert(key) { length } else { 0 };
        }
        if keys.len() > limits::COLUMNS || key_bytes > limits::ROW_BYTES {
            return Err(limits::too_many_columns().at(table.layout.place(object.line)));
        }
        Ok(ControlFlow::Continue(()))
    })?;
    table.layout.headers = keys.iter().map(|key| header::tidy(key)).collect();
    table.keys = keys;
    Ok(table)
}

impl JsonLines {
    fn walk(&self, mut each: impl FnMut(Object<'_>) -> Result<ControlFlow<()>>) -> Result<()> {
        let mut window = TextWindow::open(&self.bytes, &self.layout.name, self.encoding)?;
        while !(window.at_end && window.rest().is_empty()) {
            let line = window.line;
            let extent = match first_line(window.rest(), window.at_end) {
                Ok(extent) if extent.content <= limits::ROW_BYTES => extent,
                Err(_) if window.rest().len() <= limits::ROW_BYTES => {
                    window.extend()?;
                    continue;
                }
                _ => return Err(limits::row_too_long().at(self.layout.place(line))),
            };
            let raw = trim(&window.rest()[..extent.content]);
            if !raw.is_empty() {
                let members = members(raw).ok_or_else(|| {
                    Error::refused("this line is not one whole JSON object")
                        .at(self.layout.place(line))
                        .hint("JSON Lines has one object a line; if this is the last, the file is cut off")
                })?;
                if each(Object { line, progress: window.progress(), raw, members })?.is_break() {
                    break;
                }
            }
            window.advance(extent.bytes, 1);
        }
        Ok(())
    }
}

/// Takes a value off the start of `rest`, with its text. serde_json alone would make a float of a decimal.
fn next<'a, T: DeserializeOwned>(rest: &mut &'a str) -> Option<(T, &'a str)> {
    let mut values = serde_json::Deserializer::from_str(rest).into_iter();
    let value = values.next()?.ok()?;
    let (text, after) = rest.split_at_checked(values.byte_offset())?;
    *rest = after.trim_start();
    Some((value, text.trim_start()))
}

fn members(line: &str) -> Option<Vec<Member>> {
    let mut rest = line.strip_prefix('{')?.trim_start();
    let mut members = Vec::new();
    while rest != "}" && members.len() <= limits::COLUMNS {
        if !members.is_empty() {
            rest = rest.strip_prefix(',')?;
        }
        let (key, _) = next(&mut rest)?;
        rest = rest.strip_prefix(':')?;
        let (IgnoredAny, text) = next(&mut rest)?;
        let (native_type, value) = match text.as_bytes().first()? {
            b'"' => (NativeType::Text, serde_json::from_str(text).ok()?),
            b'n' => (NativeType::Text, String::new()),
            b'-' | b'0'..=b'9' => (NativeType::Number, text.to_owned()),
            _ => (NativeType::Text, text.to_owned()),
        };
        members.push(Member { key, native_type, value });
    }
    Some(members)
}

impl Table for JsonLines {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        let mut buffer = RowBuffer::default();
        self.walk(|object| {
            let here = |error: Error| error.at(self.layout.place(object.line));
            let mut cells = vec![None; self.keys.len()];
            for member in &object.members {
                if self.keys.get_index_of(&member.key).is_some_and(|at| cells[at].replace(member).is_some()) {
                    return Err(here(
                        Error::refused("this object has a key twice").hint("give each value its own key"),
                    ));
                }
            }
            buffer.clear();
            for cell in cells {
                match cell {
                    Some(member) => buffer.push(member.native_type, &member.value),
                    None => buffer.push(NativeType::Text, ""),
                }
            }
            let row = RawRow { raw: Some(object.raw), ..buffer.row(object.line, object.progress) };
            row.check_size().map_err(here)?;
            if row.is_blank() { Ok(ControlFlow::Continue(())) } else { visit(&row) }
        })?;
        Ok(vec!["JSON Lines".to_owned()])
    }
}
