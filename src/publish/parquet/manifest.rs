//! The list of the files that keybridge has made in a published folder, with what tells whether they are damaged.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, BufReader, ErrorKind};
use std::path::Path;
use std::time::SystemTime;

use percent_encoding::percent_encode_byte;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::folder::unreadable;
use crate::error::Result;
use crate::model::key::hash_text;
use crate::model::value::Text;
use crate::publish::target::TargetColumn;

/// Hidden, so that `SCHEMA/*` finds only tables.
pub const MANIFEST: &str = ".keybridge_publish.json";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// By `[publish]` name.
    pub states: BTreeMap<Text, Text>,
    /// By table.
    pub files: BTreeMap<Text, FileRecord>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileRecord {
    /// After those of the mark.
    pub columns: Vec<TargetColumn>,
    pub rows: u64,
    stamp: Stamp,
    hash: Text,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self { bytes: file.len(), modified: file.modified().ok().filter(|time| *time >= SystemTime::UNIX_EPOCH) }
    }
}

impl Manifest {
    /// None if the folder has none. One that cannot be understood is `InvalidData`.
    pub fn read(folder: &Path) -> io::Result<Option<Self>> {
        match fs::read(folder.join(MANIFEST)) {
            Ok(json) => {
                serde_json::from_slice(&json).map(Some).map_err(|why| io::Error::new(ErrorKind::InvalidData, why))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn lists(&self, file: &std::ffi::OsStr) -> bool {
        self.files.keys().any(|table| *file == *file_name(table))
    }
}

impl FileRecord {
    pub fn of(path: &Path, columns: &[TargetColumn], rows: u64) -> io::Result<Self> {
        // A network's file system may set the time only when it has the bytes.
        File::open(path)?.sync_all()?;
        Ok(Self { columns: columns.to_vec(), rows, stamp: Stamp::of(&path.metadata()?), hash: hash(path)? })
    }

    /// By its size and time alone.
    pub fn looks_unchanged(&self, path: &Path) -> bool {
        path.metadata().is_ok_and(|file| Stamp::of(&file) == self.stamp)
    }

    /// Whether it has the bytes that were written. A sound copy's time is taken up, to spare the next reading.
    pub fn check(&mut self, path: &Path) -> Result<bool> {
        let stamp = match path.metadata() {
            Ok(file) if file.is_file() => Stamp::of(&file),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(unreadable(path, error)),
            _ => return Ok(false),
        };
        let is_sound = stamp.bytes == self.stamp.bytes && hash(path).map_err(|why| unreadable(path, why))? == self.hash;
        if is_sound {
            self.stamp = stamp;
        }
        Ok(is_sound)
    }
}

fn hash(path: &Path) -> io::Result<Text> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut BufReader::with_capacity(1 << 17, File::open(path)?), &mut hasher)?;
    Ok(hash_text(hasher.digest128()))
}

pub fn file_name(table: &str) -> String {
    format!("{}.parquet", path_part(table))
}

/// A name that leads nowhere else, hides nothing, and that Windows can open: `a/b` is `a%2Fb`.
pub fn path_part(name: &str) -> String {
    let mut part = String::new();
    for letter in name.chars() {
        if r#"/\%:*?"<>|"#.contains(letter) || (letter == '.' && part.is_empty()) {
            part.push_str(percent_encode_byte(letter as u8));
        } else {
            part.push(letter);
        }
    }
    part
}
