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
        /// Its time of change. Empty for a query or a pipe.
        pub modified: Text,
        /// Stored, so that the last delivery is found at once behind any number of repeats.
        pub is_delivery: bool,
        /// Of its rows as they were read, so the same for a copy that was saved in another form.
        pub rows_hash: Fingerprint,
        /// Without the rows that the feed's filter left out.
        pub row_count: u64,
        /// None for all but text.
        pub ends_its_last_line: Option<bool>,
        pub headers: Json<Vec<String>>,
        /// Its run was taken back.
        pub undone: bool,
        /// Empty where the feed's own columns were read.
        pub layout: Text,
    }
}

/// The files of the feed's last run that had any.
pub fn of_last_run(store: &mut Store, feed: &FeedName) -> Result<Vec<RunFile>> {
    let last = format!("SELECT MAX(run) FROM {} WHERE feed = $1 AND undone = 0", store.name_of::<RunFile>());
    store.records(&format!("WHERE run = ({last}) ORDER BY position"), &[feed.into()])
}

/// The files of this layout, from the feed's last run that had any.
pub fn last_of_layout(store: &mut Store, feed: &FeedName, layout: &Text) -> Result<Vec<RunFile>> {
    let last =
        format!("SELECT MAX(run) FROM {} WHERE feed = $1 AND layout = $2 AND undone = 0", store.name_of::<RunFile>());
    store.records(&format!("WHERE run = ({last}) AND layout = $2 ORDER BY position"), &[feed.into(), layout.into()])
}

pub fn last_named(store: &mut Store, feed: &FeedName, name: &Text) -> Result<Option<RunFile>> {
    let clauses = "WHERE name = $1 AND feed = $2 AND undone = 0 ORDER BY run DESC LIMIT 1";
    Ok(store.records(clauses, &[name.into(), feed.into()])?.pop())
}

/// The first run after this one that loaded a file of this name.
pub fn next_named(store: &mut Store, feed: &FeedName, name: &Text, after: i64) -> Result<Option<i64>> {
    let clauses = "WHERE name = $1 AND feed = $2 AND undone = 0 AND run > $3 ORDER BY run LIMIT 1";
    let next: Option<RunFile> = store.records(clauses, &[name.into(), feed.into(), after.into()])?.pop();
    Ok(next.map(|file| file.run))
}

/// The files of this shape of name, from the last run that had any.
pub fn last_shaped(store: &mut Store, feed: &FeedName, name_shape: &Text) -> Result<Vec<RunFile>> {
    let last = format!(
        "SELECT MAX(run) FROM {} WHERE name_shape = $1 AND feed = $2 AND undone = 0",
        store.name_of::<RunFile>()
    );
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

/// The feed's last file with these rows, whatever its form. A query counts too.
pub fn last_with_rows(store: &mut Store, feed: &FeedName, rows_hash: Fingerprint) -> Result<Option<RunFile>> {
    let clauses = "WHERE rows_hash = $1 AND feed = $2 ORDER BY run DESC LIMIT 1";
    Ok(store.records(clauses, &[rows_hash.text().into(), feed.into()])?.pop())
}

pub fn last_with_content(
    store: &mut Store,
    feed: &FeedName,
    name: &Text,
    hash: Fingerprint,
) -> Result<Option<RunFile>> {
    let clauses = "WHERE content_hash = $1 AND feed = $2 AND name = $3 ORDER BY run DESC LIMIT 1";
    Ok(store.records(clauses, &[hash.text().into(), feed.into(), name.into()])?.pop())
}

pub fn of_run(store: &mut Store, run: i64) -> Result<Vec<RunFile>> {
    store.records("WHERE run = $1 ORDER BY position", &[run.into()])
}

pub fn mark_undone(store: &mut Store, run: i64) -> Result<()> {
    store.execute(&format!("UPDATE {} SET undone = 1 WHERE run = $1", store.name_of::<RunFile>()), &[run.into()])
}
