//! What format 2 needs beyond its SQL migration.

use std::collections::BTreeSet;

use crate::backend::change::entry::OwnTarget;
use crate::backend::change::log;
use crate::backend::schema::ods_to_journal;
use crate::backend::schema::sync::SchemaSync;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::change_rows::LoggedValues;
use crate::backend::tables::changes::StoredChange;
use crate::backend::tables::historic_ids::HistoricId;
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::objects::MadeObject;
use crate::backend::tables::run_files::RunFile;
use crate::backend::tables::runs::StoredRun;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{change_rows, changes, historic_ids, mappings, objects, rejects, runs};
use crate::db::postgres::rights::Rights;
use crate::db::{Json, ObjectKind, Store};
use crate::error::Result;
use crate::model::guard::name_shape;
use crate::model::key::Fingerprint;
use crate::model::value::EMPTY;

pub fn move_the_ods_into_journals(tx: &mut Tx<'_>) -> Result<()> {
    let layout = tx.layout.clone();
    let rights = Rights::read(tx.store)?;
    let mut sync = SchemaSync::plan(tx.store, &layout)?;
    let for_new_tables = Rights::read(tx.store)?;
    sync.grow(tx.store, for_new_tables)?;
    let mut made = objects::all(tx.store)?;
    for feed in &layout.definition().feeds {
        tx.store.watch.working(&format!("moving {} into its journal", feed.name), (0, 0), 0)?;
        ods_to_journal::convert(tx.store, &layout, feed, &rights)?;
        if let Some(ods) = made.get_mut(&layout.ods(feed).name) {
            ods.kind = ObjectKind::View;
        }
    }
    // The tables that were just made are ours too.
    for plan in layout.definition().feeds.iter().flat_map(|feed| layout.tables(feed)) {
        let indexes = plan.index_statements(layout.dialect).into_iter().map(|(name, _)| (name, ObjectKind::Index));
        for (name, kind) in indexes.chain([(plan.table.name, ObjectKind::Table)]) {
            let object =
                MadeObject { schema_name: name.schema.clone(), name: name.name.clone(), kind, fingerprint: EMPTY };
            made.entry(name).or_insert(object);
        }
    }
    objects::replace_all(tx.store, &made.into_values().collect::<Vec<_>>())
}

pub fn fill_in(tx: &mut Tx<'_>) -> Result<()> {
    readdress_ids(tx)?;
    list_the_last_runs_files(tx)?;
    take_whole_lines_out_of_the_log(tx)
}

/// IDs that differ only in case now stand together, so those with a lower-case letter get new addresses.
fn readdress_ids(tx: &mut Tx<'_>) -> Result<()> {
    let layout = tx.layout.clone();
    let definition = layout.definition();
    let mut moved = tx.queue(8);
    historic_ids::each_word(tx.store, |old| {
        let Some(domain) = definition.domain(&old.domain) else { return Ok(()) };
        let new = HistoricId { address: IdScope { domain, country: &old.country }.old_address(&old.id), ..old.clone() };
        if new == old { Ok(()) } else { moved.push_as(&(old, new)) }
    })?;
    let mut moved = moved.finish()?;
    while let Some(pairs) = moved.next_batch_as::<(HistoricId, HistoricId)>(BATCH)? {
        let (old, new): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        historic_ids::replace(tx.store, &old, &new)?;
    }
    let mut moved = tx.queue(8);
    mappings::each_with_words(tx.store, |old| {
        let new = StoredMapping::of(&old.steward_row(), definition)?;
        if new == old { Ok(()) } else { moved.push_as(&(old, new)) }
    })?;
    let mut moved = moved.finish()?;
    while let Some(pairs) = moved.next_batch_as::<(StoredMapping, StoredMapping)>(BATCH)? {
        let (old, new): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        mappings::replace(tx.store, &old, &new)?;
    }
    Ok(())
}

/// Discarding a line that was rejected as a whole logged its text, where the reader role can see it.
fn take_whole_lines_out_of_the_log(tx: &mut Tx<'_>) -> Result<()> {
    let target = OwnTarget::Rejects.into_str();
    let mut touched = BTreeSet::new();
    for mut row in change_rows::of_target(tx.store, target)? {
        let logged = row.clone();
        for Json(values) in row.before.iter_mut().chain(&mut row.after) {
            if is_whole_line(tx.store, values)? {
                values.shift_remove("raw");
            }
        }
        if row != logged {
            touched.insert(row.change);
            change_rows::update(tx.store, &[row])?;
        }
    }
    // A change also keeps the first edits that its author was shown.
    for change in touched {
        let stored = changes::find(tx.store, change)?;
        let mut shown = log::outcome_of(&stored)?;
        for edit in shown.edits.iter_mut().filter(|edit| edit.table == target) {
            for pairs in edit.before.iter_mut().chain(&mut edit.after) {
                if is_whole_line(tx.store, &pairs.iter().cloned().collect())? {
                    pairs.retain(|(column, _)| column != "raw");
                }
            }
        }
        changes::update(tx.store, &StoredChange { outcome: log::outcome_text(&shown)?, ..stored })?;
    }
    Ok(())
}

fn is_whole_line(store: &mut Store, reject: &LoggedValues) -> Result<bool> {
    let number = |column: &str| reject.get(column).and_then(|text| text.parse().ok());
    match (number("run"), number("position")) {
        (Some(run), Some(position)) => rejects::has_whole_line(store, run, position),
        _ => Ok(false),
    }
}

/// Format 1 kept only their names. That is enough to miss a part, and to pass over a delta that has not been touched.
fn list_the_last_runs_files(tx: &mut Tx<'_>) -> Result<()> {
    for feed in &tx.layout.clone().definition().feeds {
        let Some(StoredRun { run, source, .. }) = runs::last_loaded(tx.store, &feed.name)? else { continue };
        let file = |(name, position): (&str, u32)| RunFile {
            run,
            position,
            feed: feed.name.clone(),
            name: name.into(),
            name_shape: name_shape(name),
            content_hash: None,
            modified: Default::default(),
            is_delivery: true,
            rows_hash: Fingerprint::default(),
            row_count: 1,
            ends_its_last_line: None,
            headers: Json(Vec::new()),
            undone: false,
            layout: Default::default(),
        };
        tx.store.insert_records(&source.split(", ").zip(1..).map(file).collect::<Vec<_>>())?;
    }
    Ok(())
}
