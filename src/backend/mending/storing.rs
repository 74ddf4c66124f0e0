//! Stores or removes mends, and has their rows placed again.

use std::collections::{BTreeMap, BTreeSet};

use crate::backend::change::entry::Entry;
use crate::backend::change::execution::Execution;
use crate::backend::held::deciding::by_feed;
use crate::backend::tables::journal::JournalWrites;
use crate::backend::tables::mends::MendRow;
use crate::backend::tables::ods::By;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{erasures, mends, ods};
use crate::db::Batch;
use crate::error::{Error, Result};
use crate::model::definition::Feed;
use crate::model::key::cells_of;
use crate::model::value::Text;
use crate::model::words::quoted;

pub fn execute_mends(tx: &mut Tx<'_>, entries: &[Entry<MendRow>], execution: &mut Execution) -> Result<()> {
    let layout = tx.layout.clone();
    // An undo puts a mend back even where its row has moved on, and it has then lapsed.
    let is_undo = execution.outcome.undoes.is_some();
    for (name, entries) in by_feed(entries, |row| &row.feed) {
        let feed = layout.feed(name)?;
        let keys: BTreeSet<Text> = entries.iter().map(|(_, row)| row.source_key.clone()).collect();
        let rows = place_again(tx, feed, &keys, execution)?;
        let erased = erasures::cells(tx.store, feed, None)?;
        let stored = mends::of_keys(tx.store, name, &keys)?;
        let mut stored: BTreeMap<_, _> = stored.into_iter().map(|mend| (mend.identity(), mend)).collect();
        for (entry, mend) in entries {
            let (key, column) = (&mend.source_key, feed.column(&mend.column_name));
            if entry.after.is_some() && !is_undo && column.is_some_and(|column| erased.of_key(key).contains(&column)) {
                return Err(Error::refused(format!(
                    "{} of the {name} row {} is erased",
                    mend.column_name,
                    quoted(key)
                ))
                .hint("an erased value stays blank"));
            }
            let fits = column.is_some_and(|column| {
                let is_as_sent = || rows.get(key).is_some_and(|values: &Vec<Text>| values[column] == mend.sent);
                feed.columns[column].kind.is_canonical(&mend.mended) && (is_undo || mend.is_withheld || is_as_sent())
            });
            if stored.remove(&mend.identity()) != entry.before || (entry.after.is_some() && !fits) {
                execution.stale(format!("{} of the {name} row {}", mend.column_name, quoted(key)));
            }
            stored.extend(entry.after.clone().map(|after| (after.identity(), after)));
        }
        mends::replace(tx.store, name, &keys, stored.values())?;
    }
    tx.reload()
}

/// Returns the rows' values as the source sent them.
fn place_again(
    tx: &mut Tx<'_>,
    feed: &Feed,
    keys: &BTreeSet<Text>,
    execution: &mut Execution,
) -> Result<BTreeMap<Text, Vec<Text>>> {
    let rows = ods::fetch(tx, feed, &Batch::singles(keys))?;
    // A purged fact is read back from its country's table, which is about to differ from the source.
    let mut writes = JournalWrites::default();
    rows.iter().filter(|stored| stored.purged).for_each(|stored| writes.restore(stored.clone()));
    writes.write(tx, feed)?;
    execution.placing.affected.source_keys(tx, feed, keys)?;
    // Items take their currency from a header even while that stays held.
    let headers = Batch::of(rows.iter().map(|stored| cells_of(&stored.row.current.values, &feed.key)));
    for item in &tx.layout.clone().definition().feeds {
        if let Some((_, on)) = item.parent().filter(|(parent, _)| *parent == feed.index) {
            execution.placing.affected.matching(tx, item, By::Columns(on), &headers)?;
        }
    }
    Ok(rows.into_iter().map(|stored| (stored.row.key, stored.row.current.values)).collect())
}
