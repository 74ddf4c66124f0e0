//! `keybridge.rejects`: the lines that a run could not load. An open one shows among the held rows.
//!
//! `keybridge.reject_lines` has the text of those that were rejected as a whole. It stands apart because it may hold
//! columns that were never declared, which the reader role must not see.

use std::collections::BTreeSet;

use compact_str::ToCompactString;
use foldhash::HashSet;

use super::address::{address, key_addresses, under};
use crate::db::{Batch, Json, Name, Params, Record, Store, ToRow, record};
use crate::error::Result;
use crate::model::key::Fingerprint;
use crate::model::mend::RejectedCells;
use crate::model::place::Cause;
use crate::model::selection::{HeldIn, HeldSelection};
use crate::model::types::FeedName;
use crate::model::value::Text;

record! {
    pub struct StoredReject in "rejects" {
        pub run: i64,
        pub position: u64,
        pub feed: FeedName,
        /// Empty where the key could not be read.
        pub source_key: Text,
        pub cause: Cause,
        pub file: Text,
        pub line: u64,
        /// Empty where the line is at fault as a whole.
        pub column_name: Text,
        /// The text of that column.
        pub raw: Text,
        pub message: Text,
        pub since: Text,
        /// The feed and the source key while it is open.
        pub address: Option<Text>,
        /// Of the whole line, where its key could not be read.
        pub line_hash: Option<Fingerprint>,
        pub discarded: bool,
        /// The run that cleared it, or 0.
        pub closed_by: i64,
        /// None where the line cannot be mended.
        pub cells: Option<Json<RejectedCells>>,
    }
}

record! {
    pub struct RejectLine in "reject_lines" {
        pub run: i64,
        pub position: u64,
        pub whole_line: Text,
    }
}

impl StoredReject {
    pub fn is_open(&self) -> bool {
        self.address.is_some()
    }

    pub fn open(&mut self) {
        self.closed_by = 0;
        self.address = Some(address(&[&self.feed, &self.source_key]));
    }

    pub fn close(&mut self, by_run: i64) {
        self.address = None;
        self.closed_by = by_run;
    }

    pub fn key(&self) -> [Text; 2] {
        [self.run.to_compact_string(), self.position.to_compact_string()]
    }
}

pub fn lines_table() -> Name {
    RejectLine::table_name()
}

/// The expression for the text at fault of the reject `t`, as far as this login may see it.
pub fn text_at_fault(store: &mut Store) -> Result<String> {
    if !store.may_read(None, &lines_table())? {
        return Ok("t.raw".into());
    }
    let lines = store.name_of::<RejectLine>();
    Ok(format!("COALESCE((SELECT l.whole_line FROM {lines} l WHERE l.run = t.run AND l.position = t.position), t.raw)"))
}

/// By run and position.
pub fn find(store: &mut Store, keys: impl Iterator<Item = (i64, u64)>) -> Result<Vec<StoredReject>> {
    store.find_records(&["run", "position"], &Batch::of(keys.map(|key| key.to_row())))
}

pub fn has_whole_line(store: &mut Store, run: i64, position: i64) -> Result<bool> {
    Ok(store.count_where::<RejectLine>("run = $1 AND position = $2", &[run.into(), position.into()])? > 0)
}

pub fn update(store: &mut Store, rejects: &[StoredReject]) -> Result<()> {
    store.delete_records::<StoredReject>(&["run", "position"], &Batch::of(rejects.iter().map(StoredReject::key)))?;
    store.insert_records(rejects)
}

pub fn count_open(store: &mut Store, feed: &FeedName) -> Result<u64> {
    let mut params = Params::default();
    store.count_where::<StoredReject>(&under("address", &[feed], &mut params), &params.0)
}

/// The condition for the open rejects that a selection's feed, cause, value and country take.
pub fn condition(selection: &HeldSelection, params: &mut Params) -> String {
    let mut tests = vec![under("address", &[&selection.feed], params)];
    if let Some(cause) = selection.cause {
        tests.push(format!("cause = {}", params.bind(cause.into_str())));
    }
    if let Some(value) = &selection.value {
        tests.push(format!("raw = {}", params.bind(value)));
    }
    if let Some(HeldIn::Country(_)) = selection.country {
        tests.push("1 = 0".into());
    }
    tests.join(" AND ")
}

pub fn each_selected(
    store: &mut Store,
    selection: &HeldSelection,
    mut each: impl FnMut(StoredReject) -> Result<()>,
) -> Result<()> {
    let mut params = Params::default();
    let takes = selection.key_test();
    store.each_record(&format!("WHERE {}", condition(selection, &mut params)), &params.0, |reject: StoredReject| {
        if takes(&reject.source_key) { each(reject) } else { Ok(()) }
    })
}

pub fn each_open(store: &mut Store, each: impl FnMut(StoredReject) -> Result<()>) -> Result<()> {
    store.each_as(&format!("{} WHERE address > ''", StoredReject::table(store.dialect).select()), &[], each)
}

pub fn any_open(store: &mut Store, feed: &FeedName) -> Result<bool> {
    let mut params = Params::default();
    let of_feed = under("address", &[feed], &mut params);
    store.any(&format!("{} WHERE {of_feed}", store.name_of::<StoredReject>()), &params.0)
}

/// Closes the feed's open rejects, or only those of one run, and gives each to `closed`.
pub fn close_all(
    store: &mut Store,
    feed: &FeedName,
    of_run: Option<i64>,
    closed_by: i64,
    closed: impl FnMut(StoredReject) -> Result<()>,
) -> Result<()> {
    let table = StoredReject::table(store.dialect);
    let mut params = Params::default();
    let mut condition = under("address", &[feed], &mut params);
    if let Some(run) = of_run {
        condition += &format!(" AND run = {}", params.bind(run));
    }
    let close = format!(
        "UPDATE {} SET address = '', closed_by = {} WHERE {condition} RETURNING {}",
        table.sql,
        params.bind(closed_by),
        table.column_list()
    );
    store.each_as(&close, &params.0, closed)
}

pub fn closed_by(store: &mut Store, run: i64) -> Result<Vec<StoredReject>> {
    store.records("WHERE run < $1 AND closed_by = $1", &[run.into()])
}

/// The empty key stands for those that could not be read.
pub fn keys_of_run(store: &mut Store, run: i64) -> Result<BTreeSet<Text>> {
    let statement = format!("SELECT DISTINCT source_key FROM {} WHERE run = $1", store.name_of::<StoredReject>());
    Ok(store.select(&statement, &[run.into()])?.into_iter().collect())
}

/// In the order in which they were found.
pub fn open_of_keys(store: &mut Store, feed: &FeedName, keys: &BTreeSet<Text>) -> Result<Vec<StoredReject>> {
    let mut rejects: Vec<StoredReject> = store.find_records(&["address"], &key_addresses(feed, keys))?;
    rejects.sort_by_key(|reject| (reject.run, reject.position));
    Ok(rejects)
}

pub fn open_keys_starting(store: &mut Store, feed: &FeedName, start: &str, most: usize) -> Result<Vec<Text>> {
    let (table, from) = (store.name_of::<StoredReject>(), address(&[feed, start]));
    let statement = format!("SELECT source_key FROM {table} WHERE address >= $1 AND address < $2 LIMIT {most}");
    store.select(&statement, &[(&from).into(), format!("{from}{}", char::MAX).as_str().into()])
}

/// Closes the open rejects of these source keys, and returns them.
pub fn close_keys(store: &mut Store, feed: &FeedName, keys: &[Text], closed_by: i64) -> Result<Vec<StoredReject>> {
    let mut rejects: Vec<StoredReject> = store.find_records(&["address"], &key_addresses(feed, keys))?;
    for reject in &mut rejects {
        reject.close(closed_by);
    }
    update(store, &rejects)?;
    Ok(rejects)
}

/// The lines without a readable key that a steward has discarded.
pub fn discarded_lines(store: &mut Store, feed: &FeedName) -> Result<HashSet<Fingerprint>> {
    let table = store.name_of::<StoredReject>();
    let statement =
        format!("SELECT DISTINCT line_hash FROM {table} WHERE discarded = 1 AND feed = $1 AND line_hash <> ''");
    Ok(store.select(&statement, &[feed.into()])?.into_iter().collect())
}

pub fn count_in_file(store: &mut Store, run: i64, file: &Text) -> Result<u64> {
    store.count_where::<StoredReject>("run = $1 AND file = $2", &[run.into(), file.into()])
}

pub fn any_of_key(store: &mut Store, feed: &FeedName, key: &Text) -> Result<bool> {
    Ok(store.count_where::<StoredReject>("feed = $1 AND source_key = $2", &[feed.into(), key.into()])? > 0)
}

/// All of a feed's rejects, open or not, each with its whole line if that was kept.
pub fn each_with_line(
    store: &mut Store,
    feed: &FeedName,
    each: impl FnMut((StoredReject, Text)) -> Result<()>,
) -> Result<()> {
    let (table, lines) = (StoredReject::table(store.dialect), store.name_of::<RejectLine>());
    let line = format!("SELECT l.whole_line FROM {lines} l WHERE l.run = t.run AND l.position = t.position");
    let statement = format!("SELECT {}, ({line}) FROM {} t WHERE feed = $1", table.column_list(), table.sql);
    store.each_as(&statement, &[feed.into()], each)
}

pub fn blank_lines(store: &mut Store, rejects: &[StoredReject]) -> Result<()> {
    let keys = Batch::of(rejects.iter().map(StoredReject::key));
    let mut lines: Vec<RejectLine> = store.find_records(&["run", "position"], &keys)?;
    lines.iter_mut().for_each(|line| line.whole_line.clear());
    store.delete_records::<RejectLine>(&["run", "position"], &keys)?;
    store.insert_records(&lines)
}
