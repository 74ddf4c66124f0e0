//! Computes the warehouse afresh from history, the ODS, the steward tables and the decisions: to compare, or to mend.
//!
//! Each feed is placed against its masters and parents as stored. Those were compared just before, so if all agree,
//! the whole equals a computation from nothing.

use serde::Serialize;

use super::sources::{altered_sources, changed_history, recount_history, refuse_lost_texts};
use crate::backend::history::upkeep::names_astray;
use crate::backend::placing::placing_run::{Placing, Purpose};
use crate::backend::placing::preview::Preview;
use crate::backend::placing::totals::Totals;
use crate::backend::placing::write::Differing;
use crate::backend::schema::sync::SchemaSync;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{country_rows, rejects, routing_values};
use crate::backend::workspace::session::Session;
use crate::db::postgres::rights::Rights;
use crate::error::Result;
use crate::model::words::{counted, quoted};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Verification {
    pub clean: bool,
    /// What differs; after a rebuild, what was mended.
    pub differences: Vec<String>,
    pub preview: Preview,
}

/// Reads one moment of the database. That takes no lock, except on Citus, whose nodes share no snapshot.
pub fn verify(session: &mut Session) -> Result<Verification> {
    if session.read(|tx| Ok(tx.layout.definition().citus))? {
        session.locked("verifying", |session| session.read(compare))
    } else {
        session.read(compare)
    }
}

fn compare(tx: &mut Tx<'_>) -> Result<Verification> {
    let layout = tx.layout.clone();
    let mut differences: Vec<_> =
        SchemaSync::plan(tx.store, &layout)?.lacking().iter().map(|name| format!("{name} is missing")).collect();
    differences.extend(names_astray(tx)?);
    if differences.is_empty() {
        for feed in &layout.definition().feeds {
            refuse_lost_texts(tx, feed)?;
            for country in &layout.countries {
                differences.extend(changed_history(tx, feed, country)?);
            }
        }
        let (mut placing, _) = place_all(tx, Purpose::Verify, &mut differences)?;
        count_rejects(tx, &mut placing)?;
        let wrong = placing.totals.differences(tx.store)?;
        if wrong > 0 {
            differences.push(format!("{} of held rows or stand-in masters are wrong", counted(wrong, "total")));
        }
    }
    Ok(Verification { clean: differences.is_empty(), differences, preview: Preview::default() })
}

pub fn rebuild(session: &mut Session, dry_run: bool) -> Result<Verification> {
    session.check_may_change()?;
    session.writing("rebuilding", |session| {
        session.write(|tx| {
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

/// Makes the tables and indexes that are lacking, and says which tables and views were.
pub fn grow_layout(tx: &mut Tx<'_>) -> Result<(SchemaSync, Vec<String>)> {
    let layout = tx.layout.clone();
    let mut sync = SchemaSync::plan(tx.store, &layout)?;
    let missing = sync.lacking().iter().map(|name| format!("{name} was missing")).collect();
    sync.refuse_to_replace_lost_data(&layout)?;
    let rights = Rights::read(tx.store)?;
    sync.grow(tx.store, rights)?;
    Ok((sync, missing))
}

/// Places every row again, and counts the totals from zero.
pub fn place_afresh(tx: &mut Tx<'_>, differences: &mut Vec<String>) -> Result<Preview> {
    let layout = tx.layout.clone();
    tx.touched.everything();
    for feed in &layout.definition().feeds {
        routing_values::refill(tx, feed)?;
    }
    Totals::clear_stored(tx.store)?;
    let (mut placing, preview) = place_all(tx, Purpose::Rebuild, differences)?;
    count_rejects(tx, &mut placing)?;
    placing.totals.flush(tx.store)?;
    Ok(preview)
}

fn place_all(tx: &mut Tx<'_>, purpose: Purpose, differences: &mut Vec<String>) -> Result<(Placing, Preview)> {
    let layout = tx.layout.clone();
    let mut placing = Placing::new(tx, purpose, tx.now.clone());
    if purpose == Purpose::Rebuild {
        find_strays(tx, purpose, &placing, differences)?;
    }
    let preview = placing.finish(tx, None)?;
    for (feed, altered) in &placing.altered {
        differences.push(altered_sources(tx, &layout.definition().feeds[*feed], altered));
    }
    if purpose == Purpose::Verify {
        find_strays(tx, purpose, &placing, differences)?;
    }
    let described = placing.differences.iter().map(|(table, Differing { count, first })| {
        format!("{table}: {} not as placed, such as {}", counted(*count, "source key"), quoted(first))
    });
    differences.extend(described);
    Ok((placing, preview))
}

/// Rows that no source row accounts for. A table has none if placing has read as many rows as it holds.
fn find_strays(tx: &mut Tx<'_>, purpose: Purpose, placing: &Placing, differences: &mut Vec<String>) -> Result<()> {
    let layout = tx.layout.clone();
    for feed in &layout.definition().feeds {
        for table in layout.computed(feed) {
            let name = layout.dialect.plain(&table.name);
            if let Some(&read) = placing.rows_read.get(&name)
                && read == country_rows::count(tx, &table)?
            {
                continue;
            }
            let count = country_rows::count_strays(tx, feed, &table)?;
            if count == 0 {
                continue;
            }
            differences.push(format!("{name}: {} that no source row accounts for", counted(count, "row")));
            if purpose == Purpose::Rebuild {
                country_rows::delete_strays(tx, feed, &table)?;
            }
        }
    }
    Ok(())
}

fn count_rejects(tx: &mut Tx<'_>, placing: &mut Placing) -> Result<()> {
    let memory = tx.memory(1);
    rejects::each_open(tx.store, |reject| {
        placing.totals.count_reject(&reject, 1);
        placing.totals.spill_if_large(memory)
    })
}
