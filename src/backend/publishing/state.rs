//! What a target remembers of its last publish, and what may have changed since.

use std::collections::BTreeMap;

use compact_str::format_compact;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::backend::tables::commits::{self, Moment};
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::key::Fingerprint;
use crate::model::publishing::touched::Touched;
use crate::model::value::Text;
use crate::publish::target::{STATE_TABLE, Sent, Target, TargetTable};
use crate::spill::pack;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetState {
    pub moment: Moment,
    /// When it was stored.
    pub at: Text,
    /// The tables that this name has made. No other is ever touched.
    pub tables: Vec<TargetTable>,
    /// The fingerprint of each adopted table, by `COUNTRY FEED`.
    pub adopted: BTreeMap<Text, Text>,
    /// A verification has found a difference, so the stored hashes prove nothing.
    pub doubted: bool,
}

impl TargetState {
    /// None before the first publish of this name.
    pub fn read(target: &mut dyn Target, name: &str) -> Sent<Option<Self>> {
        let Some((_, text)) = target.states()?.into_iter().find(|(stored, _)| stored == name) else { return Ok(None) };
        let unreadable = |_| {
            Error::environment(format!("the target's {STATE_TABLE} holds a state that keybridge cannot read")).hint(
                "did a newer keybridge write it? Otherwise drop that table and the published ones, and publish again",
            )
        };
        Ok(Some(serde_json::from_str(&text).map_err(unreadable)?))
    }

    /// The `[publish]` name that has made a table.
    pub fn maker_of(target: &mut dyn Target, table: &str) -> Sent<Option<Text>> {
        let has_it = |text: &str| serde_json::from_str::<Self>(text).is_ok_and(|state| state.table(table).is_some());
        Ok(target.states()?.into_iter().find(|(_, text)| has_it(text)).map(|(name, _)| name))
    }

    /// The same, in doubt if the target has lost one of its tables or columns.
    pub fn checked_against(mut self, target: &mut dyn Target) -> Sent<Self> {
        for table in &self.tables {
            let found = target.column_names(&table.name)?.unwrap_or_default();
            let is_there = |name: &Text| found.iter().any(|found| found.eq_ignore_ascii_case(name));
            self.doubted |= !table.columns.iter().all(|column| is_there(&column.name));
        }
        Ok(self)
    }

    pub fn commit(&self, target: &mut dyn Target, name: &str) -> Sent<()> {
        target.commit(name, &serde_json::json!(self).to_string())
    }

    pub fn table(&self, name: &str) -> Option<&TargetTable> {
        self.tables.iter().find(|table| table.name == name)
    }

    /// Brings the moment and the fingerprints up to this transaction's, and says what has been touched on the way.
    pub fn advance(&mut self, tx: &mut Tx<'_>, is_published: impl Fn(&str) -> bool) -> Result<Touched> {
        let most_key_bytes = tx.memory(32).max(1 << 20);
        let mut touched = commits::touched_since(tx.store, &self.moment, tx.revision, most_key_bytes)?;
        self.moment = commits::moment(tx.store, tx.revision)?;
        let (layout, known) = (tx.layout.clone(), std::mem::take(&mut self.adopted));
        let definition = layout.definition();
        for (feed, country) in layout.adoptions.keys() {
            let feed = layout.feed(feed)?;
            // Legacy items are hidden by way of their headers.
            let is_needed = definition.feeds.iter().filter(|other| is_published(&other.name)).any(|published| {
                std::iter::successors(Some(published), |item| definition.parent_of(item))
                    .any(|one| one.index == feed.index)
            });
            if is_needed {
                let name = format_compact!("{country} {}", feed.name);
                let fingerprint = fingerprint(tx, &layout.all_legacy_rows(feed, country), &feed.name)?;
                if known.get(&name) != Some(&fingerprint) {
                    touched.legacy(definition, feed, country);
                }
                self.adopted.insert(name, fingerprint);
            }
        }
        Ok(touched)
    }
}

/// An adopted table can change without a commit of ours, so only reading it tells.
fn fingerprint(tx: &mut Tx<'_>, statement: &str, feed: &str) -> Result<Text> {
    tx.store.watch.working(&format!("reading the adopted {feed}"), (0, 0), 0)?;
    let (mut fingerprint, mut bytes) = (Fingerprint::default(), Vec::new());
    tx.store.each(statement, &[], |row| {
        bytes.clear();
        pack(row, &mut bytes);
        fingerprint.extend(xxh3_128(&bytes));
        Ok(())
    })?;
    Ok(fingerprint.text())
}
