//! Writes a mended line to the journal as a version of the run that rejected it; an undo takes it out again.

use std::collections::{BTreeMap, BTreeSet};

use super::choosing::unmendable;
use super::planning::flawed;
use crate::backend::change::entry::{Entry, MendedLine};
use crate::backend::change::execution::Execution;
use crate::backend::held::deciding::by_feed;
use crate::backend::tables::journal::JournalWrites;
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{erasures, journal, mends, ods, rejects, routing_values, slices};
use crate::db::{Batch, Json};
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Mode};
use crate::model::diff::{self, Effect, Incoming, LineKind, Place, Stamp, Stored};
use crate::model::key::hash_text;
use crate::model::mend::{Mend, withhold};
use crate::model::row_hash::RowHasher;
use crate::model::value::{EMPTY, Text};
use crate::model::words::quoted;

pub fn execute_lines(tx: &mut Tx<'_>, entries: &[Entry<MendedLine>], execution: &mut Execution) -> Result<()> {
    let layout = tx.layout.clone();
    let lets_in = entries.iter().any(|entry| entry.after.is_some());
    for (name, entries) in by_feed(entries, |line| &line.feed) {
        let feed = layout.feed(name)?;
        let mut lines = rejects::find(tx.store, entries.iter().map(|(_, line)| (line.run, line.position)))?;
        lines.sort_by(|a, b| a.source_key.cmp(&b.source_key));
        if let Some(line) = lines.iter().find(|line| line.is_open() != lets_in) {
            execution.stale(format!("the reject on line {} of run {}", line.line, line.run));
            return Ok(());
        }
        let stored = ods::fetch(tx, feed, &Batch::singles(lines.iter().map(|line| &line.source_key)))?;
        let stored: BTreeMap<_, _> = stored.into_iter().map(|stored| (stored.row.key.clone(), stored)).collect();
        if !lets_in {
            // Where the run itself was taken back, so was the line.
            lines.retain(|line| stored.get(&line.source_key).is_some_and(|stored| stored.row.run >= line.run));
        }
        let rows = if lets_in { let_in(tx, feed, &lines, stored)? } else { take_out(tx, feed, &lines, stored)? };
        for line in &mut lines {
            if lets_in {
                line.address = None;
            } else {
                line.open();
            }
            execution.placing.totals.count_reject(line, if lets_in { -1 } else { 1 });
        }
        rejects::update(tx.store, &lines)?;
        execution.placing.undone(tx, feed, rows)?;
    }
    Ok(())
}

/// The line as its run would have read it with these mends.
fn incoming(tx: &Tx<'_>, feed: &Feed, reject: &StoredReject, mends: &[Mend], erased: &[usize]) -> Result<Incoming> {
    let key = &reject.source_key;
    let Some(Json(cells)) = &reject.cells else { return Err(unmendable(key, "its values were not kept")) };
    let mut values = cells.row(feed);
    let mends: Vec<_> = mends.iter().filter(|mend| values[mend.column] == mend.sent).collect();
    for (index, column) in feed.columns.iter().enumerate() {
        let is_unreadable = cells.unreadable.contains(&column.name) || !column.kind.is_canonical(&values[index]);
        if is_unreadable && mends.iter().all(|mend| mend.column != index) {
            let why = format!("{} is no {}", quoted(&values[index]), column.kind);
            return Err(flawed(feed, key, (index, why)).hint(format!("mend {} in the same change", column.name)));
        }
    }
    withhold(&mends::typing(&tx.layout, feed), &mends, erased, &mut values).map_err(|flaw| flawed(feed, key, flaw))?;
    Ok(Incoming {
        place: Place { part: cells.part, line: reject.line },
        kind: LineKind::Row,
        hash: RowHasher::new(feed).hash(&values),
        slice: feed.slice_of(&values, &cells.file_slice),
        values,
    })
}

fn let_in(
    tx: &mut Tx<'_>,
    feed: &Feed,
    lines: &[StoredReject],
    mut stored: BTreeMap<Text, Stored>,
) -> Result<Vec<Stored>> {
    let mut found = mends::read(tx.store, &tx.layout, feed, lines.iter().map(|line| &line.source_key))?;
    let erased = erasures::cells(tx.store, feed, None)?;
    let (mut writes, mut rows) = (JournalWrites::default(), Vec::new());
    for reject in lines {
        let key = &reject.source_key;
        let line =
            incoming(tx, feed, reject, &found.remove(key).unwrap_or_default().withholding(), erased.of_key(key))?;
        let before = stored.remove(key);
        let effect = match diff::effect(feed, &line, before.as_ref()) {
            // Other bad text leaves the same empty cell.
            Effect::Unchanged => Effect::Update,
            effect => effect,
        };
        if !effect.is_written() || before.as_ref().is_some_and(|before| before.row.run >= reject.run) {
            return Err(unmendable(key, "a later line for its key is loaded"));
        }
        if before.as_ref().is_some_and(|before| !before.row.current.deleted && before.slice != line.slice) {
            return Err(unmendable(key, "its key is stored in another slice"));
        }
        if feed.mode == Mode::Slice
            && slices::last_run_of(tx.store, &feed.name, &line.slice)?.is_some_and(|run| run != reject.run)
        {
            return Err(unmendable(key, "its slice is loaded from another file"));
        }
        let is_fresh = before.is_none();
        let mut row = before.unwrap_or_else(|| Stored::new(key.clone()));
        if row.purged {
            writes.append(&row);
        }
        row.advance(feed, effect, Some(line), Stamp { run: reject.run, as_of: &reject.since });
        writes.append(&row);
        if is_fresh {
            writes.add_key(&row);
        } else {
            writes.set_current(&row);
        }
        rows.push(row);
    }
    if let Some(column) = feed.routing_column() {
        let spellings: BTreeSet<_> = rows.iter().map(|stored| stored.row.current.values[column].clone()).collect();
        routing_values::note(tx.store, feed, spellings)?;
    }
    writes.write(tx, feed)?;
    Ok(rows)
}

/// A row that had no version before comes back as a tombstone.
fn take_out(
    tx: &mut Tx<'_>,
    feed: &Feed,
    lines: &[StoredReject],
    mut stored: BTreeMap<Text, Stored>,
) -> Result<Vec<Stored>> {
    let earlier = stored.values().filter_map(|stored| Some((stored.follows?, &stored.row.key)));
    let earlier = journal::versions(tx.store, &tx.layout, feed, earlier)?;
    let mut earlier: BTreeMap<_, _> = earlier.into_iter().map(|stored| (stored.row.key.clone(), stored)).collect();
    let (mut writes, mut rows, mut hasher) = (JournalWrites::default(), Vec::new(), RowHasher::new(feed));
    for StoredReject { source_key: key, run, .. } in lines {
        let mut row = stored.remove(key).filter(|stored| stored.row.run == *run).ok_or_else(|| {
            Error::refused(format!("the {} row {} is no longer the one that run {run} sent", feed.name, quoted(key)))
                .hint("mend it again with the right value, or take the later runs back first")
        })?;
        writes.remove(*run, key);
        if let Some(before) = earlier.remove(key) {
            row = Stored { hash: hash_text(hasher.hash(&before.row.current.values)), ..before };
            writes.set_current(&row);
        } else {
            writes.remove_key(key);
            (row.row.current.deleted, row.row.created) = (true, EMPTY);
        }
        rows.push(row);
    }
    writes.write(tx, feed)?;
    Ok(rows)
}
