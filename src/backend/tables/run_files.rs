//! `keybridge.run_files`: the files of each run that loaded.

use crate::db::{Json, Store, record};
use crate::error::Result;
use crate::model::key::Fingerprint;
use crate::model::types::FeedName;
use crate::model::value::Text;

record! {
    pub struct RunFile in "run_files" {
        pub run: i64,
        pub position: u32,
        pub feed: FeedName,
        pub name: Text,
        /// The name without its digits, which is the same for each day's file.
        pub name_shape: Text,
        /// Of its bytes. A query has none.
        pub content_hash: Option<Fingerprint>,
        /// Of its rows as they were read, so the same for a copy that was saved in another form.
        pub rows_hash: Fingerprint,
        /// Without the rows that the feed's filter left out.
        pub row_count: u64,
        /// None for all but text.
        pub ends_its_last_line: Option<bool>,
        pub headers: Json<Vec<String>>,
    }
}

/// The files of the feed's last run that had any.
pub fn of_last_run(store: &mut Store, feed: &FeedName) -> Result<Vec<RunFile>> {
    let last = format!("SELECT MAX(run) FROM {} WHERE feed = $1", store.name_of::<RunFile>());
    store.records(&format!("WHERE run = ({last}) ORDER BY position"), &[feed.into()])
}

pub fn last_named(store: &mut Store, feed: &FeedName, name: &Text) -> Result<Option<RunFile>> {
    let clauses = "WHERE name = $1 AND feed = $2 ORDER BY run DESC LIMIT 1";
    Ok(store.records(clauses, &[name.into(), feed.into()])?.pop())
}

/// The files of this shape of name, from the last run that had any.
pub fn last_shaped(store: &mut Store, feed: &FeedName, name_shape: &Text) -> Result<Vec<RunFile>> {
    let last = format!("SELECT MAX(run) FROM {} WHERE name_shape = $1 AND feed = $2", store.name_of::<RunFile>());
    store.records(&format!("WHERE run = ({last}) AND name_shape = $1"), &[name_shape.into(), feed.into()])
}

/// The feed's last file with the same bytes or the same rows.
pub fn last_copy_of(store: &mut Store, file: &RunFile) -> Result<Option<RunFile>> {
    let Some(content_hash) = file.content_hash else { return Ok(None) };
    let clauses = "WHERE (content_hash = $1 OR rows_hash = $2) AND feed = $3 ORDER BY run DESC LIMIT 1";
    let params = [content_hash.text().into(), file.rows_hash.text().into(), (&file.feed).into()];
    Ok(store.records(clauses, &params)?.pop())
}

/// For a feed that is removed, or starts again in another shape.
pub fn forget(store: &mut Store, feed: &FeedName) -> Result<()> {
    store.execute(&format!("DELETE FROM {} WHERE feed = $1", store.name_of::<RunFile>()), &[feed.into()])
}
