//! `keybridge.known_lines`: a feed's live rows once more, packed so that a million are read in a few hundredths of a
//! second. Each entry has a source key, the row's hash, and the hash of the line that brought it.
//!
//! A load appends entries, and the numbers of those that are gone. Any other write to the feed's current versions
//! deletes the list. Only writers may read it, since a line's hash covers undeclared columns too.

use serde::{Deserialize, Serialize};

use crate::db::{Name, Param, Store};
use crate::error::Result;
use crate::model::definition::OWN_SCHEMA;
use crate::model::types::FeedName;
use crate::read::LineHash;

#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Piece {
    Head,
    /// One line hash per entry.
    Lines,
    /// Per entry, what [`pack_row`] writes.
    Rows,
    /// Numbers of entries, four bytes each.
    Gone,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    /// The last run that wrote to the list.
    pub run: i64,
    /// With those that are gone.
    pub entries: usize,
    pub gone: usize,
    /// The position of the next piece.
    pub pieces: i64,
    /// Those of each part of the extracts.
    pub conventions: Vec<Option<String>>,
}

pub fn table_name() -> Name {
    Name::new(OWN_SCHEMA, "known_lines")
}

fn table(store: &Store) -> String {
    store.dialect.table(&table_name())
}

pub fn pack_row(key: &str, hash: u128, out: &mut Vec<u8>) {
    out.extend_from_slice(&hash.to_le_bytes());
    out.extend_from_slice(&(key.len() as u32).to_le_bytes());
    out.extend_from_slice(key.as_bytes());
}

/// Each key's bytes, with its row's hash.
pub fn unpack_rows(mut piece: &[u8]) -> impl Iterator<Item = (&[u8], u128)> {
    std::iter::from_fn(move || {
        let (hash, rest) = piece.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let key;
        (key, piece) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((key, u128::from_le_bytes(*hash)))
    })
}

pub fn unpack_lines(piece: &[u8]) -> impl Iterator<Item = LineHash> {
    piece.as_chunks().0.iter().copied().map(LineHash::from_bytes)
}

pub fn unpack_gone(piece: &[u8]) -> impl Iterator<Item = usize> {
    piece.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes) as usize)
}

/// In the order in which they were appended.
pub fn each(store: &mut Store, feed: &FeedName, kind: Piece, each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let statement = format!("SELECT bytes FROM {} WHERE feed = $1 AND kind = $2 ORDER BY position", table(store));
    store.each_bytes(&statement, &[feed.into(), <&str>::from(kind).into()], each)
}

pub fn append(store: &mut Store, feed: &FeedName, kind: Piece, position: i64, bytes: Vec<u8>) -> Result<()> {
    let statement = format!("INSERT INTO {} (feed, kind, position, bytes) VALUES ($1, $2, $3, $4)", table(store));
    store.execute(&statement, &[feed.into(), <&str>::from(kind).into(), position.into(), Param::Bytes(bytes)])
}

pub fn head(store: &mut Store, feed: &FeedName) -> Result<Option<Head>> {
    let mut head = None;
    each(store, feed, Piece::Head, |bytes| {
        head = serde_json::from_slice(bytes).ok();
        Ok(())
    })?;
    Ok(head)
}

pub fn set_head(store: &mut Store, feed: &FeedName, head: &Head) -> Result<()> {
    let statement = format!("DELETE FROM {} WHERE feed = $1 AND kind = $2", table(store));
    store.execute(&statement, &[feed.into(), <&str>::from(Piece::Head).into()])?;
    append(store, feed, Piece::Head, 0, serde_json::json!(head).to_string().into_bytes())
}

pub fn forget(store: &mut Store, feed: &FeedName) -> Result<()> {
    store.execute(&format!("DELETE FROM {} WHERE feed = $1", table(store)), &[feed.into()])
}

pub fn forget_all(store: &mut Store) -> Result<()> {
    store.execute(&format!("DELETE FROM {}", table(store)), &[])
}
