//! Blanks records in the journal and in imported history. Placing them again reaches the country tables and the holds.

use std::collections::BTreeSet;

use super::erase_traces::{Erased, clear_traces};
use crate::backend::change::entry::Entry;
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::Outcome;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::erasures::Erasure;
use crate::backend::tables::historic_ids::{HistoricId, origin_of};
use crate::backend::tables::journal::JournalWrites;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{erasures, historic_ids, legacy, ods};
use crate::db::{Batch, Store};
use crate::error::{Error, Result};
use crate::model::erasure::{Remainder, erasable};
use crate::model::finding::{Code, Finding};
use crate::model::key::parts_of_key;
use crate::model::row_hash::RowHasher;
use crate::model::types::{CountryCode, Year};
use crate::model::value::{EMPTY, Text};
use crate::model::words::counted;

/// All entries of one change have the same feed and columns.
pub fn execute_erasures(tx: &mut Tx<'_>, entries: &[Entry<Erasure>], execution: &mut Execution) -> Result<()> {
    let Some(records) = entries.iter().map(|entry| entry.after.as_ref()).collect::<Option<Vec<_>>>() else {
        return Err(Error::refused("an erasure cannot be undone").hint("the values are stored nowhere"));
    };
    let Some(first) = records.first() else { return Ok(()) };
    let layout = tx.layout.clone();
    let feed = layout.feed(&first.feed)?;
    let mut erased = Erased::new(feed, erasable(layout.definition(), feed, &first.columns.0)?);
    for record in &records {
        match &record.country {
            Some(country) => legacy_row(tx, &mut erased, country, &record.record, execution)?,
            None => drop(erased.source_keys.insert(record.record.clone())),
        }
        if !feed.key.is_empty() {
            erasures::add(tx.store, record)?;
        }
    }
    source_rows(tx, &mut erased, execution)?;
    clear_traces(tx, &erased, execution)?;
    // The flows of a preview name the rows, so they are kept out of the log.
    let released = execution.placing.finish(tx, None)?.released;
    let outcome = &mut execution.outcome;
    if released > 0 {
        outcome.notes.push(format!("without these values, {} will no longer be held", counted(released, "row")));
    }
    if !std::mem::replace(&mut outcome.erases, true) {
        let message = format!("{} will be blanked for good", feed.names(&erased.columns).join(", "));
        outcome.find(Finding::new(Code::Irreversible, message).hint("no undo and no later load brings a value back"));
        for adoption in layout.countries.iter().filter_map(|country| layout.adoption(feed, country)) {
            let table = layout.dialect.plain(&adoption.table);
            let note = format!("{table} is adopted and only read: erase the record there too");
            if !outcome.notes.contains(&note) {
                outcome.notes.push(note);
            }
        }
    }
    Ok(())
}

fn source_rows(tx: &mut Tx<'_>, erased: &mut Erased<'_>, execution: &mut Execution) -> Result<()> {
    let (feed, keys) = (erased.feed, Batch::singles(&erased.source_keys));
    let mut writes = JournalWrites::default();
    for stored in ods::fetch(tx, feed, &keys)?.into_iter().filter(|stored| stored.purged) {
        writes.restore(stored);
    }
    writes.write(tx, feed)?;
    let mut versions = erasures::every_version(tx, feed, &keys)?;
    let mut hasher = RowHasher::new(feed);
    let erased_before = erasures::cells(tx.store, feed, None)?;
    let mut remainders = Vec::new();
    for version in &mut versions {
        let values = &mut version.row.current.values;
        if feed.key.is_empty() {
            // An earlier erasure's hash covers the values that go now.
            let earlier = erased_before.of_keyless(&mut hasher, values);
            let remainder = Remainder::after(feed, &erased.columns, &earlier);
            for (earlier, hash) in earlier {
                erasures::take(tx.store, &Erasure::of_remainder(feed, earlier, hash))?;
            }
            remainders.push(Erasure::of_remainder(feed, &remainder, remainder.hash(&mut hasher, values)));
        }
        execution.erased.take_from(values, &erased.columns);
    }
    for remainder in &remainders {
        erasures::add(tx.store, remainder)?;
    }
    ods::replace_versions(tx, feed, versions)?;
    execution.placing.affected.source_keys(tx, feed, &erased.source_keys)
}

fn legacy_row(
    tx: &mut Tx<'_>,
    erased: &mut Erased<'_>,
    country: &CountryCode,
    key: &Text,
    execution: &mut Execution,
) -> Result<()> {
    let (layout, feed) = (tx.layout.clone(), erased.feed);
    let is_imported = layout.countries.contains(country) && layout.adoption(feed, country).is_none();
    erased.legacy_keys.insert((country.clone(), key.clone()));
    if is_imported && let Some(mut row) = legacy::find(tx, feed, country, std::slice::from_ref(key))?.remove(key) {
        execution.erased.take_from(&mut row, &erased.columns);
        legacy::replace(tx, feed, country, [&row].into_iter(), [&row].into_iter())?;
    }
    let mut row = vec![EMPTY; feed.columns.len()];
    for (&column, part) in feed.key.iter().zip(parts_of_key(key, feed.key.len())) {
        row[column] = part;
    }
    for (column, id) in feed.id_columns().filter(|(column, _)| feed.owns(*column)) {
        let scope = IdScope { domain: &layout.definition().domains[id.domain], country };
        let (old_id, year) = (scope.domain.old_id(&row[column]), id.year_in(&row));
        erased.old_ids.insert([scope.domain.name.text(), country.text(), Year::to_cell(year), old_id.text()]);
        if !erased.takes_the_label() {
            continue;
        }
        // An adopted table's labels follow that table.
        let origins: BTreeSet<Text> = [EMPTY].into_iter().chain(is_imported.then(|| origin_of(feed, column))).collect();
        let mut named = historic_ids::of_ids(tx.store, scope, [&old_id])?;
        named.retain(|found| origins.contains(&found.origin) && found.year.is_none_or(|own| Some(own) == year));
        named.iter().for_each(|found| execution.erased.add(&found.label));
        let unnamed: Vec<_> = named.iter().map(|found| HistoricId { label: EMPTY, ..found.clone() }).collect();
        historic_ids::replace(tx.store, &named, &unnamed)?;
    }
    Ok(())
}

/// After the commit. The erasure stands whatever happens here, so a failure is a note.
pub fn wipe_after(store: &mut Store, outcome: &mut Outcome) {
    if !(outcome.erases && outcome.committed) {
        return;
    }
    let why = match erasures::wipe_free_space(store) {
        Ok(true) => return,
        Ok(false) => "another program is reading the database".to_owned(),
        Err(error) => error.to_string(),
    };
    outcome.notes.push(format!("the old bytes may still be in the file ({why}); repeat the command to remove them"));
}
