//! Unpacks a zip of tables, and reads them as one.

use std::io::Read;

use zip::ZipArchive;

use super::joined::Joined;
use super::{damaged, too_large};
use crate::error::{Error, Result};
use crate::model::words::{printable, quoted};
use crate::read::bytes::{SharedFile, unreadable};
use crate::read::file::spool;
use crate::read::header::folded;
use crate::read::limits;
use crate::read::options::ReadOptions;
use crate::read::table::{Layout, Table};

/// Each is kept open while the zip is read.
const MOST_FILES: usize = 200;

pub struct Member {
    pub name: String,
    pub file: SharedFile,
}

/// The files in the order of their names, or only the `chosen` one if it is there.
pub fn members(file: SharedFile, name: &str, chosen: Option<&str>) -> Result<Vec<Member>> {
    let broken = |why: &dyn std::fmt::Display| damaged("zip or xlsx workbook", why).at(name);
    let mut zip = ZipArchive::new(file).map_err(|error| broken(&error))?;
    let mut listed = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(|error| broken(&error))?;
        let path = entry.name().map_err(|error| broken(&error))?.into_owned();
        let base = path.rsplit('/').next().unwrap_or("");
        if !(base.is_empty() || base.starts_with("._") || [".DS_Store", "Thumbs.db"].contains(&base)) {
            listed.push((path, index));
        }
    }
    listed.sort();
    if listed.iter().any(|(path, _)| Some(path.as_str()) == chosen) {
        listed.retain(|(path, _)| Some(path.as_str()) == chosen);
    } else if listed.iter().any(|(path, _)| path == "[Content_Types].xml") {
        return Err(super::sniff::not_read("an Office document without sheets", "export the table as xlsx").at(name));
    } else if listed.len() > MOST_FILES {
        return Err(Error::refused(format!("the zip holds more than the limit of {MOST_FILES} files"))
            .at(name)
            .hint("unpack it, and name its files with a glob"));
    }
    let mut room = limits::WORKBOOK_BYTES;
    let mut members = Vec::new();
    for (path, index) in listed {
        let entry = zip.by_index(index).map_err(|error| {
            Error::refused(format!("{} cannot be unpacked ({error})", quoted(&path)))
                .at(name)
                .hint("unpack it first, or have it packed by deflate and without a password")
        })?;
        let size = entry.size();
        room = room.checked_sub(size).ok_or_else(|| too_large("the unpacked zip", limits::WORKBOOK_BYTES).at(name))?;
        let file = spool(entry.take(size + 1)).map_err(|error| match error.raw_os_error() {
            Some(_) => unreadable(name, &error),
            None => broken(&error),
        })?;
        if file.size() != size {
            return Err(broken(&"a file in it is not of its stated size"));
        }
        members.push(Member { name: path, file });
    }
    Ok(members)
}

pub fn open(
    file: SharedFile,
    name: &str,
    options: &ReadOptions,
    open_member: impl Fn(SharedFile, &str, &ReadOptions) -> Result<Box<dyn Table>>,
) -> Result<Box<dyn Table>> {
    const CHOOSE: &str = "name the one to read in read.sheet, or unpack the zip";
    let members = members(file, name, options.sheet.as_deref())?;
    let sheet = options.sheet.clone().filter(|sheet| members.iter().all(|member| member.name != *sheet));
    let options = ReadOptions { sheet, ..options.clone() };
    let headers = |table: &dyn Table| table.layout().headers.iter().map(|header| folded(header)).collect::<Vec<_>>();
    let mut tables: Vec<Box<dyn Table>> = Vec::new();
    for member in &members {
        let table = open_member(member.file.clone(), &format!("{name}, {}", printable(&member.name)), &options)?;
        if let Some(sheet) = options.sheet.as_deref().filter(|_| !table.layout().workbook) {
            return Err(Error::refused(format!("the zip has no file {}", quoted(sheet))).at(name).hint(CHOOSE));
        } else if tables.first().is_some_and(|first| headers(&**first) != headers(&*table)) {
            let (first, other) = (quoted(&members[0].name), quoted(&member.name));
            return Err(Error::refused(format!("the zip's files {first} and {other} have different headers"))
                .at(name)
                .hint(CHOOSE));
        }
        tables.push(table);
    }
    let empty = || Error::refused("the zip is empty").at(name).hint("check the export that wrote it");
    let first = tables.first().ok_or_else(empty)?.layout().clone();
    let several = tables.len() > 1;
    let layout = Layout {
        name: if several { name.to_owned() } else { first.name.clone() },
        point_by_default: tables.iter().all(|table| table.layout().point_by_default),
        workbook: tables.iter().all(|table| table.layout().workbook),
        ..first
    };
    let description = if several { format!("zip of {} files", tables.len()) } else { "zip".to_owned() };
    Ok(Box::new(Joined { tables, layout, description }))
}
