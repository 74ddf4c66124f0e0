//! Drops from the journal what it has held for longer than a feed's `keep`. No view of the warehouse changes.

use std::collections::BTreeSet;

use chrono::Days;
use serde::Serialize;

use crate::backend::tables::journal::{CurrentVersion, JournalWrites};
use crate::backend::tables::ods::Which;
use crate::backend::tables::purges::PurgedFeed;
use crate::backend::tables::runs::StoredRun;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{holds, journal, mends, ods, purged_rows, purges, runs};
use crate::backend::workspace::session::Session;
use crate::db::{FromRow, ToRow};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::diff::Stored;
use crate::model::publishing::touched::Touched;
use crate::model::types::FeedName;
use crate::model::value::{Text, parse_timestamp, timestamp_text};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Purged {
    pub feed: FeedName,
    /// This run and those before it can no longer be taken back. None where no run is old enough.
    pub up_to_run: Option<i64>,
    /// Versions that a later one had replaced.
    pub versions: u64,
    /// Placed facts, which now stand in their country's table alone.
    pub rows: u64,
}

/// One transaction per feed that has a `keep`.
pub fn purge(session: &mut Session, only: Option<&FeedName>, dry_run: bool) -> Result<Vec<Purged>> {
    session.writing("purging", |session| {
        let layout = session.read(|tx| Ok(tx.layout.clone()))?;
        let named = only.map(|name| layout.feed(name)).transpose()?;
        let feeds = layout.definition().feeds.iter().filter(|feed| named.is_none_or(|named| named.index == feed.index));
        let purge_one = |feed: &Feed| {
            session.write(|tx| {
                let purged = purge_feed(tx, feed)?;
                if !dry_run && purged.up_to_run.is_some() {
                    // Rows have only moved within the ODS.
                    tx.touched = Touched::default();
                    tx.keep();
                }
                Ok(purged)
            })
        };
        feeds.filter(|feed| feed.keep_days.is_some()).map(purge_one).collect()
    })
}

fn purge_feed(tx: &mut Tx<'_>, feed: &Feed) -> Result<Purged> {
    let mut purged = Purged { feed: feed.name.clone(), ..Purged::default() };
    let kept_since = parse_timestamp(&tx.now)
        .zip(feed.keep_days)
        .and_then(|(now, days)| now.checked_sub_days(Days::new(days.into())));
    let Some(kept_since) = kept_since.filter(|_| feed.kind == Kind::Fact) else { return Ok(purged) };
    let Some(StoredRun { run, .. }) = runs::last_loaded_before(tx.store, &feed.name, &timestamp_text(kept_since))?
    else {
        return Ok(purged);
    };
    let last_purge = purges::all(tx.store)?.remove(&feed.name).unwrap_or_default();
    purged.up_to_run = Some(run.max(last_purge));
    // Their versions tell whether a mend has lapsed.
    let mended = mends::keys(tx.store, &tx.layout, feed)?;
    purged.versions = drop_replaced(tx, feed, last_purge + 1..=run, &mended)?;
    ods::each_batch(tx, feed, Which::KeptUpTo(run), |tx, mut rows| {
        rows.retain(|stored| !mended.contains(&stored.row.key));
        purged.rows += drop_placed(tx, feed, rows)?;
        Ok(())
    })?;
    purges::set(tx.store, &PurgedFeed { feed: feed.name.clone(), up_to_run: run.max(last_purge) })?;
    Ok(purged)
}

fn drop_replaced(
    tx: &mut Tx<'_>,
    feed: &Feed,
    by_runs: std::ops::RangeInclusive<i64>,
    but_for: &BTreeSet<Text>,
) -> Result<u64> {
    let mut replaced = tx.queue(8);
    journal::each_replaced(tx, feed, by_runs, |version| {
        if but_for.contains(&version.1) { Ok(()) } else { replaced.push(&version.to_row()) }
    })?;
    let count = replaced.count();
    let mut replaced = replaced.finish()?;
    while let Some(batch) = replaced.next_batch(BATCH)? {
        let mut writes = JournalWrites::default();
        for mut version in batch {
            let (run, key) = <(i64, Text)>::from_row(&mut version)?;
            writes.remove(run, &key);
        }
        writes.write(tx, feed)?;
    }
    Ok(count)
}

/// Only a row that its country's table gives back exactly may go. One under a stand-in master is not settled yet.
fn drop_placed(tx: &mut Tx<'_>, feed: &Feed, rows: Vec<Stored>) -> Result<u64> {
    let keys: BTreeSet<Text> = rows.iter().map(|stored| stored.row.key.clone()).collect();
    let mut placed = purged_rows::values_in_countries(tx.store, &tx.layout, feed, &keys.iter().collect::<Vec<_>>())?;
    for hold in holds::of_keys(tx.store, feed, &keys)? {
        placed.remove(&hold.source_key);
    }
    let mut writes = JournalWrites::default();
    let mut count = 0;
    for stored in rows.into_iter().filter(|stored| placed.get(&stored.row.key) == Some(&stored.row.current.values)) {
        writes.remove(stored.row.run, &stored.row.key);
        let purged_amount =
            feed.amount.map(|amount| stored.row.current.values[amount.column].clone()).unwrap_or_default();
        writes.move_current(&CurrentVersion::of(&stored), &Stored { purged: true, purged_amount, ..stored });
        count += 1;
    }
    writes.write(tx, feed)?;
    Ok(count)
}
