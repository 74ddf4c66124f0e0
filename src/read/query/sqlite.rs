//! SQLite as a source. Each value has a type of its own, whatever its column says.

use std::io::Read;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use super::driver::{Column, Driver, EachRow, Failure};
use crate::read::table::{NativeType, RowBuffer};

pub struct Sqlite;

/// The file, and the settings for SQLite that follow its name.
fn locate(url: &str) -> Result<(PathBuf, &str), Failure> {
    let Some(rest) = url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:")) else {
        return Ok((Path::new(url).canonicalize()?, ""));
    };
    let (path, settings) = rest.split_once('?').unwrap_or((rest, ""));
    let path = Path::new(percent_decode_str(path).decode_utf8()?.as_ref()).canonicalize();
    Ok((path.map_err(|error| format!("cannot open the SQLite file: {error}"))?, settings))
}

/// Whether opening it would make `-wal` and `-shm` files that its owner cannot write to.
fn would_leave_files(path: &Path) -> bool {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if Path::new(&log).exists() || rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok() {
        return false;
    }
    // The header's last byte here is 2 in WAL mode.
    let mut header = [0; 20];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok() && header[19] == 2
}

fn reading<T>(url: &str, work: impl FnOnce(&Connection) -> Result<T, Failure>) -> Result<T, Failure> {
    let (path, settings) = locate(url)?;
    let modified = path.metadata()?.modified()?;
    let is_unlocked = would_leave_files(&path);
    let mut uri = format!("file:{}?", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC));
    for setting in settings.split('&').filter(|setting| !setting.is_empty() && !setting.starts_with("mode=")) {
        uri += &format!("{setting}&");
    }
    uri += if is_unlocked { "immutable=1" } else { "mode=ro" };
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let done = work(&Connection::open_with_flags(uri, flags)?);
    if is_unlocked && path.metadata()?.modified()? != modified {
        return Err("the SQLite file was written while it was read; try again".into());
    }
    done
}

impl Driver for Sqlite {
    fn name(&self) -> &'static str {
        "SQLite"
    }

    fn columns(&self, url: &str, statement: &str) -> Result<Vec<Column>, Failure> {
        reading(url, |connection| {
            let prepared = connection.prepare(statement)?;
            // Only a single SELECT can stand in brackets.
            let select = statement.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
            connection.prepare(&format!("SELECT 1 FROM ({select}\n)"))?;
            Ok(prepared.column_names().map(|name| Column { name: name.into(), is_instant: false }).collect())
        })
    }

    fn rows(&self, url: &str, statement: &str, each: &mut EachRow<'_>) -> Result<(), Failure> {
        reading(url, |connection| {
            let mut prepared = connection.prepare(statement)?;
            let width = prepared.column_count();
            let mut rows = prepared.query([])?;
            let mut buffer = RowBuffer::default();
            while let Some(row) = rows.next()? {
                buffer.clear();
                for index in 0..width {
                    match row.get_ref(index)? {
                        ValueRef::Null => buffer.push(NativeType::Text, ""),
                        ValueRef::Integer(number) => buffer.push(NativeType::Number, number),
                        ValueRef::Real(number) => buffer.push(NativeType::Float, number),
                        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match str::from_utf8(bytes) {
                            Ok(text) => buffer.push(NativeType::Text, text),
                            Err(_) => buffer.push(NativeType::Broken, String::from_utf8_lossy(bytes)),
                        },
                    }
                }
                if each(&buffer).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}
