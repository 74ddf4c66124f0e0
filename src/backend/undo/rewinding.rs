//! Rewrites the journal for each key that a run has written, and places those rows again.

use std::collections::BTreeMap;

use crate::backend::placing::placing_run::Placing;
use crate::backend::placing::row_amounts::add_amounts;
use crate::backend::tables::decisions::RunAsText;
use crate::backend::tables::journal::JournalWrites;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{decisions, journal, mends, ods};
use crate::db::Batch;
use crate::error::{Error, Result};
use crate::model::amounts::Amounts;
use crate::model::definition::Feed;
use crate::model::diff::Stored;
use crate::model::key::hash_text;
use crate::model::mend::RowMends;
use crate::model::place::{SourceRow, Version};
use crate::model::replay::{KeyHistory, LaterRun, without_run};
use crate::model::row_hash::RowHasher;
use crate::model::value::{EMPTY, Row, Text};
use crate::model::words::quoted;

/// What an undo does to the current rows.
#[derive(Default)]
pub struct Rewound {
    pub removed: u64,
    pub restored: u64,
    pub altered: u64,
    /// The run's own.
    pub versions: u64,
    /// Of the rows that change.
    pub before: Amounts,
    pub after: Amounts,
}

/// One key's current version, with and without the run.
struct Turn {
    with: Stored,
    without: Option<Stored>,
}

/// The inner error is a later run whose effect cannot be told. The transaction must then not be kept.
/// `emptied` has the mends that the run ended by emptying a cell, as they were before that was forgotten.
pub fn rewind(
    tx: &mut Tx<'_>,
    feed: &Feed,
    run: i64,
    later: &mut [LaterRun],
    mut emptied: BTreeMap<Text, RowMends>,
    placing: &mut Placing,
) -> Result<Result<Rewound, i64>> {
    let mut rewound = Rewound::default();
    let mut last_key = None;
    loop {
        tx.store.watch.working(&format!("taking back run {run}"), (0, 0), rewound.versions)?;
        let own = journal::of_run(tx, feed, run, last_key.as_ref(), BATCH)?;
        let Some(last) = own.last() else { return Ok(Ok(rewound)) };
        last_key = Some(last.row.key.clone());
        rewound.versions += own.len() as u64;
        let keys = Batch::singles(own.iter().map(|version| &version.row.key));
        let mut mends = mends::read(tx.store, &tx.layout, feed, own.iter().map(|version| &version.row.key))?;
        mends.extend(own.iter().filter_map(|version| emptied.remove_entry(&version.row.key)));
        let turns = match rewrite(tx, feed, run, later, &keys)? {
            Ok(turns) => turns,
            Err(unclear) => return Ok(Err(unclear)),
        };
        rewound.count(tx, feed, &turns, &mends)?;
        keep_decisions(tx, feed, &turns)?;
        place_again(tx, feed, turns, placing)?;
    }
}

fn rewrite(
    tx: &mut Tx<'_>,
    feed: &Feed,
    run: i64,
    later: &mut [LaterRun],
    keys: &Batch,
) -> Result<Result<Vec<Turn>, i64>> {
    let current = ods::fetch(tx, feed, keys)?;
    let mut earlier = journal::earlier_versions(tx.store, &tx.layout, feed, &current, |version| version.row.run < run)?;
    let mut hasher = RowHasher::new(feed);
    let mut writes = JournalWrites::default();
    let mut turns = Vec::new();
    for with in current {
        let key = &with.row.key;
        let mut versions = earlier.remove(key).unwrap_or_default();
        for version in &mut versions {
            version.hash = hash_text(hasher.hash(&version.row.current.values));
        }
        versions.push(with.clone());
        let (before, from_the_run) = versions.split_at(versions.partition_point(|version| version.row.run < run));
        let Some((taken_back, after)) = from_the_run
            .split_first()
            .filter(|(own, _)| own.row.run == run && own.follows == before.last().map(|last| last.row.run))
        else {
            return Err(Error::refused(format!(
                "versions of the {} row {} are missing from the journal",
                feed.name,
                quoted(key)
            ))
            .hint("were they deleted by hand? Restore them from a backup"));
        };
        let replayed = match without_run(feed, &KeyHistory { before: before.last(), taken_back, later: after }, later) {
            Ok(replayed) => replayed,
            Err(unclear) => return Ok(Err(unclear)),
        };
        for version in from_the_run {
            writes.remove(version.row.run, key);
        }
        for version in &replayed {
            writes.append(version);
        }
        let without = replayed.last().or(before.last()).cloned();
        match &without {
            Some(version) => writes.set_current(version),
            None => writes.remove_key(key),
        }
        turns.push(Turn { with, without });
    }
    writes.write(tx, feed)?;
    Ok(Ok(turns))
}

fn live(version: Option<&Stored>) -> Option<&Row> {
    version.map(|version| &version.row.current).filter(|current| !current.deleted).map(|current| &current.values)
}

impl Turn {
    fn keeps_its_values(&self) -> bool {
        live(Some(&self.with)) == live(self.without.as_ref())
    }
}

impl Rewound {
    fn count(&mut self, tx: &mut Tx<'_>, feed: &Feed, turns: &[Turn], mends: &BTreeMap<Text, RowMends>) -> Result<()> {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for turn in turns.iter().filter(|turn| !turn.keeps_its_values()) {
            let (with, without) = (live(Some(&turn.with)), live(turn.without.as_ref()));
            *match (with, without) {
                (_, None) => &mut self.removed,
                (None, _) => &mut self.restored,
                _ => &mut self.altered,
            } += 1;
            before.extend(with.map(|_| turn.with.row.clone()));
            after.extend(without.and(turn.without.as_ref()).map(|stored| stored.row.clone()));
        }
        // Reports show the mended amounts. The journal is rewritten by now, so `mends` were read beforehand.
        let layout = tx.layout.clone();
        let typing = mends::typing(&layout, feed);
        for row in &mut before {
            if let Some(mends) = mends.get(&row.key) {
                mends.lay_over(&typing, row);
            }
        }
        mends::lay_over(tx.store, &layout, feed, &mut after)?;
        for (rows, amounts) in [(before, &mut self.before), (after, &mut self.after)] {
            add_amounts(tx, feed, &Vec::from_iter(rows.iter().map(|row| &row.current.values)), amounts)?;
        }
        Ok(())
    }
}

/// A decision binds to a version by its run. Where the same values now count as another run's, it follows them.
fn keep_decisions(tx: &mut Tx<'_>, feed: &Feed, turns: &[Turn]) -> Result<()> {
    let mut moved = BTreeMap::new();
    for turn in turns.iter().filter(|turn| turn.keeps_its_values()) {
        if let Some(without) = turn.without.as_ref().filter(|without| without.row.run != turn.with.row.run) {
            moved.insert(turn.with.row.key.clone(), (RunAsText(turn.with.row.run), RunAsText(without.row.run)));
        }
    }
    let mut decided = decisions::of_keys(tx.store, &feed.name, &moved.keys().cloned().collect())?;
    for decision in &mut decided {
        if let Some((_, to)) = moved.get(&decision.source_key).filter(|(from, _)| *from == decision.run) {
            decision.run = *to;
        }
    }
    decisions::replace(tx.store, decided.iter(), decided.iter())
}

fn place_again(tx: &mut Tx<'_>, feed: &Feed, turns: Vec<Turn>, placing: &mut Placing) -> Result<()> {
    let tombstone = |Stored { row, .. }: Stored| {
        let current = Version { deleted: true, ..row.current };
        Stored { row: SourceRow { current, created: EMPTY, ..row }, ..Stored::default() }
    };
    let rows = turns.into_iter().map(|Turn { with, without }| without.unwrap_or_else(|| tombstone(with)));
    placing.undone(tx, feed, rows.collect())
}
