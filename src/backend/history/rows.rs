//! `history import`: a feed's legacy rows, from files.

use std::collections::BTreeSet;

use super::files::{HistoryFiles, HistoryLine, Occurrences};
use crate::backend::change::entry::{Entry, Target};
use crate::backend::change::execution::Execution;
use crate::backend::change::import_options::{Sought, flaw};
use crate::backend::change::outcome::Plan;
use crate::backend::load::extract::cell_of;
use crate::backend::tables::ods::By;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{erasures, legacy};
use crate::db::Batch;
use crate::error::{Error, Result};
use crate::model::country;
use crate::model::definition::{Feed, Kind};
use crate::model::erasure::blank;
use crate::model::finding::{Code, Finding};
use crate::model::key::{cells_of, key_of};
use crate::model::types::CountryCode;
use crate::model::typing::{System, Typing};
use crate::model::value::{Row, Text};
use crate::model::words::{counted, quoted};

fn check_not_adopted(tx: &Tx<'_>, feed: &Feed, country: &CountryCode) -> Result<()> {
    match tx.layout.adoption(feed, country) {
        Some(_) => {
            Err(Error::refused(format!("{country}'s {} history is an adopted table, which is only read", feed.name))
                .hint("add the rows there, and adopt it again"))
        }
        None => Ok(()),
    }
}

pub fn no_amount(feed: &Feed, present: impl Fn(usize) -> bool) -> Option<Finding> {
    let name =
        &feed.columns[feed.amount.filter(|amount| feed.kind == Kind::Fact && !present(amount.column))?.column].name;
    Some(
        Finding::new(Code::NoAmount, format!("these facts come without {name}, so totals will lack them"))
            .hint(format!("name its column with --column {name}=THEIRS")),
    )
}

pub fn plan_rows(tx: &mut Tx<'_>, feed: &str, files: &HistoryFiles<'_>, plan: &mut Plan) -> Result<()> {
    let layout = tx.layout.clone();
    let feed = layout.feed(feed)?;
    if feed.key.is_empty() {
        return Err(Error::refused(format!("{} has no key to tell its legacy rows apart by", feed.name))
            .hint("put them in a table of the database, and use `keybridge history adopt`"));
    }
    plan.outcome.summary = format!("import {} history", feed.name);
    let sought = feed.columns.iter().enumerate().map(|(index, column)| {
        let mut headers = vec![column.header.clone()];
        // Our name will do for a header too, unless it is another column's.
        if !feed.columns.iter().any(|other| other.header.eq_ignore_ascii_case(&column.name)) {
            headers.push(column.name.clone());
        }
        let optional = !feed.key.contains(&index);
        Sought { name: column.name.clone(), headers, cell: cell_of(feed, index), optional, null: column.null.clone() }
    });
    let typing = Typing::new(layout.definition(), feed, System::Legacy, files.options.trust_ids);
    let rows = files.read_sorted(tx, sought.collect(), &mut plan.outcome, |row| {
        match typing.key(&mut row.values).and_then(|()| typing.rest(&mut row.values)) {
            Ok(()) => Ok(key_of(&row.values, &feed.key)),
            Err((column, why)) => Err(flaw(Some(&feed.columns[column].name), &row.values[column], &why, row.line)),
        }
    })?;
    for (part, present) in &rows.present {
        if let Some(finding) = no_amount(feed, |column| feed.is_given(column, present)) {
            plan.outcome.findings.push(files.in_file(*part, finding));
        }
    }
    let later_wins = |later: &HistoryLine, earlier: &HistoryLine| {
        let column = feed.latest_by.filter(|&column| later.present[column] && earlier.present[column])?;
        Some(feed.columns[column].kind.compare(&later.values[column], &earlier.values[column]).is_ge())
    };
    let mut restated = Occurrences::default();
    let repeats = files.distinct(rows, plan, later_wins, |country, lines, plan| {
        check_not_adopted(tx, feed, country)?;
        let keys: Vec<_> = lines.iter().map(|line| key_of(&line.values, &feed.key)).collect();
        let mut stored = legacy::find(tx, feed, country, &keys)?;
        let erased = erasures::cells(tx.store, feed, Some(country))?;
        let target = Target::Legacy { country: country.clone(), feed: feed.name.clone() };
        for (mut line, key) in lines.into_iter().zip(keys) {
            let (place, before) = (line.place, stored.remove(&key));
            if let Err((column, why)) = typing.complete(&mut line.values, &mut line.present, before.as_deref()) {
                let message = format!("{} cannot be computed: {why}", feed.columns[column].name);
                let hint = "mend the row, or give the file this column";
                plan.outcome.find(files.at(place, Finding::new(Code::Invalid, message).hint(hint)));
                continue;
            }
            blank(&mut line.values, erased.of_key(&key));
            let Some(entry) = line.entry(before) else { continue };
            if entry.before.is_some() {
                restated.note(place);
            }
            plan.entries.push(&target, &entry)?;
        }
        Ok(())
    })?;
    if let Some(first) = repeats.first.filter(|_| feed.kind == Kind::Fact) {
        let message =
            format!("this line repeats an earlier one; {} will be left out", counted(repeats.count, "such line"));
        let hint = "if they are separate facts, totals will lack them: the key needs another column, such as the item";
        plan.outcome.findings.push(files.at(first, Finding::new(Code::Duplicate, message).hint(hint)));
    }
    if let Some(first) = restated.first {
        let message = format!("{} will change", counted(restated.count, "stored legacy row"));
        let hint = "accept it only if the file corrects history; or does the key lack a column?";
        plan.outcome.findings.push(files.at(first, Finding::new(Code::Restates, message).hint(hint)));
    }
    Ok(())
}

pub fn execute_rows(
    tx: &mut Tx<'_>,
    feed: &str,
    country: &CountryCode,
    entries: &[Entry],
    execution: &mut Execution,
) -> Result<()> {
    let layout = tx.layout.clone();
    let feed = layout.feed(feed)?;
    if let Err(finding) = country::known(country, &tx.stewards.countries) {
        execution.outcome.find(finding);
        return Ok(());
    }
    check_not_adopted(tx, feed, country)?;
    if execution.is_replayed
        && let Some(key) = first_stale_key(tx, feed, country, entries)?
    {
        execution.stale(format!("the legacy {} row {} of {country}", feed.name, quoted(&key)));
        return Ok(());
    }
    for entry in entries {
        if let Some(before) = &entry.before {
            execution.historic.count_row(layout.definition(), feed, country, before, -1)?;
        }
        if let Some(after) = &entry.after {
            execution.historic.count_row(layout.definition(), feed, country, after, 1)?;
        }
    }
    let removed = entries.iter().flat_map(|entry| &entry.before);
    legacy::replace(tx, feed, country, removed, entries.iter().flat_map(|entry| &entry.after))?;
    let came_or_went = entries.iter().filter(|entry| entry.before.is_none() || entry.after.is_none());
    affected_by_keys(tx, feed, &came_or_went.filter_map(Entry::either).collect::<Vec<_>>(), execution)
}

fn first_stale_key(tx: &mut Tx<'_>, feed: &Feed, country: &CountryCode, entries: &[Entry]) -> Result<Option<Text>> {
    let keys: Vec<_> = entries.iter().filter_map(Entry::either).map(|row| key_of(row, &feed.key)).collect();
    let stored = legacy::find(tx, feed, country, &keys)?;
    Ok(entries.iter().zip(keys).find(|(entry, key)| stored.get(key) != entry.before.as_ref()).map(|(_, key)| key))
}

/// A legacy row is a master to facts, and something to replace or clash with, even where its IDs were historic before.
fn affected_by_keys(tx: &mut Tx<'_>, feed: &Feed, rows: &[&Row], execution: &mut Execution) -> Result<()> {
    let columns = feed.warehouse_key();
    let ids = columns.iter().copied().filter(|&column| feed.columns[column].id.is_some());
    match ids.min_by_key(|column| !feed.owns(*column)) {
        Some(column) => {
            if !rows.is_empty() {
                execution.historic.follow_all_of(feed, column);
            }
            Ok(())
        }
        None if feed.kind == Kind::Text => {
            let units: BTreeSet<Row> = rows.iter().map(|row| cells_of(row, &columns)).collect();
            execution.placing.affected.matching(tx, feed, By::Columns(&columns), &Batch::of(units))
        }
        None => {
            execution.placing.affected.source_keys(tx, feed, &rows.iter().map(|row| key_of(row, &columns)).collect())
        }
    }
}
