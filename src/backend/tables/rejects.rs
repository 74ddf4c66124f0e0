//! `keybridge.rejects`: the lines that a run could not load. An open one shows among the held rows.
//!
//! `keybridge.reject_lines` has the text of those that were rejected as a whole. It stands apart because it may hold
//! columns that were never declared, which the reader role must not see.

use compact_str::ToCompactString;
use foldhash::HashSet;

use crate::backend::layout::own::{address, under};
use crate::backend::store::{Batch, Dialect, Lookup, Name, Params, Record, Store, record};
use crate::config::OWN_SCHEMA;
use crate::error::Result;
use crate::model::key::Fingerprint;
use crate::model::value::Text;

record! {
    pub struct StoredReject in "rejects" {
        pub run: i64,
        pub position: u64,
        pub feed: Text,
        /// Empty where the key could not be read.
        pub source_key: Text,
        pub cause: Text,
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
        self.address = Some(address(&[&self.feed, &self.source_key]));
    }

    fn key(&self) -> [Text; 2] {
        [self.run.to_compact_string(), self.position.to_compact_string()]
    }
}

pub fn lines_table() -> Name {
    Name::new(OWN_SCHEMA, RejectLine::NAME)
}

/// The expression for the text at fault of the reject `t`, as far as this login may see it.
pub fn text_at_fault(store: &mut Store) -> Result<String> {
    if !store.may_read(None, &lines_table())? {
        return Ok("t.raw".into());
    }
    let lines = store.name_of::<RejectLine>();
    Ok(format!("COALESCE((SELECT l.whole_line FROM {lines} l WHERE l.run = t.run AND l.position = t.position), t.raw)"))
}

fn by_key(dialect: Dialect) -> Lookup {
    StoredReject::table(dialect).by_named(&["run", "position"])
}

/// By run and position.
pub fn find(store: &mut Store, keys: &Batch) -> Result<Vec<StoredReject>> {
    store.find_as(&by_key(store.dialect), keys)
}

pub fn update(store: &mut Store, rejects: &[StoredReject]) -> Result<()> {
    let delete = Lookup::new(format!("DELETE FROM {}", store.name_of::<StoredReject>()), by_key(store.dialect).by);
    store.lookup(&delete, &Batch::of(rejects.iter().map(StoredReject::key)), |_| Ok(()))?;
    store.insert_records(rejects)
}

pub fn each_open(store: &mut Store, each: impl FnMut(StoredReject) -> Result<()>) -> Result<()> {
    store.each_as(&format!("{} WHERE address > ''", StoredReject::table(store.dialect).select()), &[], each)
}

pub fn any_open(store: &mut Store, feed: &str) -> Result<bool> {
    let mut params = Params::default();
    let of_feed = under("address", &[feed], &mut params);
    store.any(&format!("{} WHERE {of_feed}", store.name_of::<StoredReject>()), &params.0)
}

/// Closes all of the feed's open rejects, and gives each to `closed`.
pub fn close_all(store: &mut Store, feed: &str, closed: impl FnMut(StoredReject) -> Result<()>) -> Result<()> {
    let table = StoredReject::table(store.dialect);
    let mut params = Params::default();
    let of_feed = under("address", &[feed], &mut params);
    let close = format!("UPDATE {} SET address = '' WHERE {of_feed} RETURNING {}", table.sql, table.column_list());
    store.each_as(&close, &params.0, closed)
}

/// Closes the open rejects of these source keys, and returns them.
pub fn close_keys(store: &mut Store, feed: &str, keys: &[Text]) -> Result<Vec<StoredReject>> {
    let by_address = StoredReject::table(store.dialect).by_named(&["address"]);
    let mut rejects: Vec<StoredReject> =
        store.find_as(&by_address, &Batch::of(keys.iter().map(|key| [address(&[feed, key])])))?;
    for reject in &mut rejects {
        reject.address = None;
    }
    update(store, &rejects)?;
    Ok(rejects)
}

/// The lines without a readable key that a steward has discarded.
pub fn discarded_lines(store: &mut Store, feed: &Text) -> Result<HashSet<Fingerprint>> {
    let table = store.name_of::<StoredReject>();
    let statement =
        format!("SELECT DISTINCT line_hash FROM {table} WHERE discarded = 1 AND feed = $1 AND line_hash <> ''");
    Ok(store.select(&statement, &[feed.into()])?.into_iter().collect())
}

pub fn count_in_file(store: &mut Store, run: i64, file: &Text) -> Result<u64> {
    let statement = format!("SELECT COUNT(*) FROM {} WHERE run = $1 AND file = $2", store.name_of::<StoredReject>());
    store.number(&statement, &[run.into(), file.into()])
}
