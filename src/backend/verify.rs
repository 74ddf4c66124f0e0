//! Computes the warehouse afresh from history, the ODS, the steward tables and the decisions: to compare, or to mend.
//!
//! Each feed is placed against its masters and parents as stored. Those were compared just before, so if all agree,
//! the whole equals a computation from nothing.

use serde::Serialize;

use super::Backend;
use super::change::{Outcome, adoptable, historic};
use super::layout::rights::Rights;
use super::layout::{Own, SOURCE_KEY, Sync};
use super::ods;
use super::placing::{Placing, Preview, Purpose};
use super::ranges::stretches::Touched;
use super::tables::{rejects, routing_values};
use super::transaction::Tx;
use crate::error::{ErrorKind, Result};
use crate::model::definition::Feed;
use crate::model::finding::Finding;
use crate::model::key::{RowHasher, hash_text};
use crate::model::words::{counted, quoted};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Verification {
    pub clean: bool,
    /// What differs; after a rebuild, what was mended.
    pub differences: Vec<String>,
    pub preview: Preview,
}

impl Backend {
    /// Reads one moment of the database. That takes no lock, except on Citus, whose nodes share no snapshot.
    pub fn verify(&mut self) -> Result<Verification> {
        match self.read(|tx| Ok(tx.layout.definition().citus))? {
            true => self.locked("verifying", Self::compare),
            false => self.compare(),
        }
    }

    fn compare(&mut self) -> Result<Verification> {
        self.read(|tx| {
            let layout = tx.layout.clone();
            let mut differences: Vec<_> =
                Sync::plan(tx.store, &layout)?.lacking().iter().map(|name| format!("{name} is missing")).collect();
            if differences.is_empty() {
                for feed in &layout.definition().feeds {
                    differences.extend(altered_sources(tx, feed)?);
                    differences.extend(changed_history(tx, feed)?);
                }
                let mut placing = place_all(tx, Purpose::Verify, &mut differences)?.0;
                count_rejects(tx, &mut placing)?;
                let wrong = placing.totals.differences(tx.store)?;
                differences.extend(
                    (wrong > 0)
                        .then(|| format!("{} of held rows or stand-in masters are wrong", counted(wrong, "total"))),
                );
            }
            Ok(Verification { clean: differences.is_empty(), differences, preview: Preview::default() })
        })
    }

    /// Makes every view and country table what it should be. The ODS and the legacy rows are only read.
    pub fn rebuild(&mut self, dry_run: bool) -> Result<Verification> {
        self.check_may_change()?;
        self.writing("rebuilding", |backend| {
            backend.write(|tx| {
                let (sync, mut differences) = grow_layout(tx)?;
                recount_history(tx)?;
                let preview = place_afresh(tx, &mut differences)?;
                if !dry_run {
                    sync.finish(tx.store, true)?;
                    tx.keep();
                }
                Ok(Verification { clean: true, differences, preview })
            })
        })
    }
}

/// Makes the tables and indexes that are lacking, and says which tables and views were.
pub(super) fn grow_layout(tx: &mut Tx<'_>) -> Result<(Sync, Vec<String>)> {
    let layout = tx.layout.clone();
    let mut sync = Sync::plan(tx.store, &layout)?;
    let missing = sync.lacking().iter().map(|name| format!("{name} was missing")).collect();
    sync.refuse_to_replace_lost_data(&layout)?;
    let rights = Rights::read(tx.store)?;
    sync.grow(tx.store, rights)?;
    Ok((sync, missing))
}

/// Places every row again, and counts the totals from zero.
pub(super) fn place_afresh(tx: &mut Tx<'_>, differences: &mut Vec<String>) -> Result<Preview> {
    let layout = tx.layout.clone();
    for feed in &layout.definition().feeds {
        routing_values::refill(tx.store, &layout, feed)?;
    }
    for own in [Own::HeldTotals, Own::StandIns] {
        tx.store.execute(&format!("DELETE FROM {}", tx.own(own).sql), &[])?;
    }
    let (mut placing, preview) = place_all(tx, Purpose::Rebuild, differences)?;
    count_rejects(tx, &mut placing)?;
    placing.totals.flush(tx.store)?;
    Ok(preview)
}

fn place_all(tx: &mut Tx<'_>, purpose: Purpose, differences: &mut Vec<String>) -> Result<(Placing, Preview)> {
    let layout = tx.layout.clone();
    for feed in &layout.definition().feeds {
        let ods = layout.ods(feed).sql;
        for table in layout.computed(feed).into_iter().map(|plan| plan.table) {
            let strays = format!(
                "FROM {} AS t WHERE NOT EXISTS (SELECT 1 FROM {ods} o WHERE o.{SOURCE_KEY} = t.{SOURCE_KEY})",
                table.sql
            );
            let count = tx.store.number(&format!("SELECT COUNT(*) {strays}"), &[])?;
            if count > 0 {
                differences.push(format!(
                    "{}: {} that no source row accounts for",
                    layout.dialect.plain(&table.name),
                    counted(count, "row")
                ));
                (purpose == Purpose::Rebuild)
                    .then(|| tx.store.execute(&format!("DELETE {strays}"), &[]))
                    .transpose()?;
            }
        }
    }
    let mut placing = Placing::new(tx, purpose, tx.now.clone());
    let preview = placing.finish(tx, None)?;
    let described = placing.differences.iter().map(|(table, (count, first))| {
        format!("{table}: {} not as placed, such as {}", counted(*count, "source key"), quoted(first))
    });
    differences.extend(described);
    Ok((placing, preview))
}

fn count_rejects(tx: &mut Tx<'_>, placing: &mut Placing) -> Result<()> {
    rejects::each_open(tx.store, |reject| {
        placing.totals.count_reject(&reject, 1);
        Ok(())
    })
}

/// A source row that no longer matches its hash was edited by hand, and no load would notice.
fn altered_sources(tx: &mut Tx<'_>, feed: &Feed) -> Result<Option<String>> {
    let (table, mut hasher, mut altered) = (tx.layout.ods(feed), RowHasher::new(feed), (0, String::new()));
    tx.store.each(&table.select(), &[], |row| {
        let stored = ods::stored(feed, row);
        if hash_text(hasher.hash(&stored.row.current.values)) != stored.hash {
            altered = (altered.0 + 1, quoted(&stored.row.key));
        }
        Ok(())
    })?;
    let (name, (count, key)) = (tx.layout.dialect.plain(&table.name), altered);
    Ok((count > 0).then(|| {
        format!(
            "{name}: {} edited by hand, such as {key}; set their _update_hash to NULL and load them again",
            counted(count, "row")
        )
    }))
}

fn changed_history(tx: &mut Tx<'_>, feed: &Feed) -> Result<Vec<String>> {
    let (layout, mut found) = (tx.layout.clone(), Vec::new());
    for country in &layout.countries {
        // Its owner may since have added a value that reports misread, or a key that doubles their facts.
        if let Some(adoption) = layout.adoption(feed, country).filter(|adoption| adoption.in_reach) {
            let faults = adoptable::faults(tx, feed, adoption)?;
            if !faults.is_empty() {
                found.extend(faults.into_iter().map(|Finding { message, hint, .. }| {
                    format!(
                        "{country}'s {} history: {message}; {}",
                        feed.name,
                        hint.as_deref().unwrap_or("adopt it again")
                    )
                }));
                continue;
            }
        }
        let (adopted, mut changed) = (layout.adoption(feed, country).is_some(), (0, String::new()));
        let scanned = historic::differences(tx, feed, country, |_, _, [.., id, _], stored, counted| {
            // An adopted table is its owner's to correct; only its set of IDs is ours to know.
            if stored != counted && (!adopted || stored == 0 || counted == 0) {
                changed = (changed.0 + 1, quoted(id));
            }
            Ok(())
        });
        match scanned {
            Err(error) if error.kind == ErrorKind::Refused => found.push(error.to_string()),
            other => other?,
        }
        let mend = if adopted { "run `history adopt` again" } else { "its legacy table was edited by hand" };
        found.extend((changed.0 > 0).then(|| {
            format!(
                "{country}'s {} history: {} changed, such as {}; {mend}",
                feed.name,
                counted(changed.0, "ID"),
                changed.1
            )
        }));
    }
    Ok(found)
}

/// Adopted tables are left out: taking up their new IDs is a change, which may need approval.
fn recount_history(tx: &mut Tx<'_>) -> Result<()> {
    let (layout, mut index) = (tx.layout.clone(), historic::Historic::new(tx));
    let mut unused = Placing::new(tx, Purpose::Rebuild, tx.now.clone());
    for country in &layout.countries {
        for feed in layout.definition().feeds.iter().filter(|feed| layout.adoption(feed, country).is_none()) {
            index.recount(tx, feed, country, &mut unused.dirty, &mut Outcome::default())?;
        }
        layout.definition().domains.iter().try_for_each(|domain| Touched::everything().store(tx, domain, country))?;
    }
    Ok(())
}
