//! History from files: a feed's legacy rows, or a domain's bare IDs.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Plan;
use super::enact::Enactment;
use super::entry::{Entry, Target};
use super::history_files::{Files, HistoryCountry, Line, Occurrences};
use super::shaping::{Shaping, Sought, flaw};
use crate::backend::layout::Own;
use crate::backend::layout::own::{address, old_address};
use crate::backend::load::cell;
use crate::backend::placing::singles;
use crate::backend::store::Batch;
use crate::backend::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::country;
use crate::model::definition::{Feed, Kind};
use crate::model::finding::{Code, Finding};
use crate::model::id::{self, MOST_ID_BYTES, THOUSANDS_MARKS, has_thousands_marks};
use crate::model::key::key_of;
use crate::model::mapping::{check_fit, known_domain, year_in};
use crate::model::typing::{Origin, Typing};
use crate::model::value::{Row, Text, Type};
use crate::model::words::{counted, quoted};
use crate::source::{Cell, Input, ReadOptions};

pub type File<'a> = (&'a Input, &'a Shaping, &'a ReadOptions);

/// An absent column keeps its stored value. Returns whether a stored row changes.
fn plan_entry(target: &Target, mut line: Line, before: Option<Row>, plan: &mut Plan) -> Result<bool> {
    for (column, stored) in before.iter().flatten().enumerate().filter(|(column, _)| !line.present[*column]) {
        line.values[column] = stored.clone();
    }
    if before.as_ref() == Some(&line.values) {
        return Ok(false);
    }
    let changes = before.is_some();
    plan.entries
        .push(target, &Entry { before, after: Some(line.values), line: Some(line.place.line) })
        .map(|()| changes)
}

fn stored_rows(tx: &mut Tx<'_>, feed: &Feed, country: &str, keys: &[Text]) -> Result<HashMap<Text, Row>> {
    let rows = tx.store.find(&tx.layout.legacy(feed, country).by(&[0]), &singles(keys))?;
    Ok(rows.into_iter().map(|mut row| (row.remove(0), row)).collect())
}

fn check_not_adopted(tx: &Tx<'_>, feed: &Feed, country: &str) -> Result<()> {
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

pub fn plan_rows(tx: &mut Tx<'_>, feed: &str, file: File<'_>, country: &HistoryCountry, plan: &mut Plan) -> Result<()> {
    let layout = tx.layout.clone();
    let feed = layout.feed(feed)?;
    plan.outcome.summary = format!("import {} history", feed.name);
    let sought = feed.columns.iter().enumerate().map(|(index, column)| {
        let mut headers = vec![column.header.clone(), column.name.clone()];
        // Our name will do for a header too, unless it is another column's.
        headers.truncate(if feed.columns.iter().any(|other| other.header.eq_ignore_ascii_case(&column.name)) {
            1
        } else {
            2
        });
        let optional = !feed.key.contains(&index);
        Sought { name: column.name.clone(), headers, cell: cell(feed, index), optional, null: column.null.clone() }
    });
    let files = Files::new(tx, file, country)?;
    let typing = Typing::new(layout.definition(), feed, Origin::Legacy, files.options.trust_ids);
    let rows = files.read_sorted(tx, sought.collect(), &mut plan.outcome, |row| {
        match typing.key(&mut row.values).and_then(|()| typing.rest(&mut row.values)) {
            Ok(()) => Ok(key_of(&row.values, &feed.key)),
            Err((column, why)) => Err(flaw(Some(&feed.columns[column].name), &row.values[column], &why, row.line)),
        }
    })?;
    for (part, present) in &rows.present {
        if let Some(finding) = no_amount(feed, |column| present[column]) {
            plan.outcome.findings.push(files.in_file(*part, finding));
        }
    }
    let later_wins = |later: &Line, earlier: &Line| {
        let column = feed.latest_by.filter(|&column| later.present[column] && earlier.present[column])?;
        Some(feed.columns[column].kind.compare(&later.values[column], &earlier.values[column]).is_ge())
    };
    let mut restated = Occurrences::default();
    let repeats = files.distinct(rows, plan, later_wins, |lines, plan| {
        let country = lines[0].country.clone();
        check_not_adopted(tx, feed, &country)?;
        let keys: Vec<_> = lines.iter().map(|line| key_of(&line.values, &feed.key)).collect();
        let (mut stored, target) =
            (stored_rows(tx, feed, &country, &keys)?, Target::Legacy { country, feed: feed.name.clone() });
        for (line, key) in lines.into_iter().zip(keys) {
            let place = line.place;
            if plan_entry(&target, line, stored.remove(&key), plan)? {
                restated.note(place);
            }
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

pub fn enact_rows(
    tx: &mut Tx<'_>,
    feed: &str,
    country: &Text,
    entries: &[Entry],
    enactment: &mut Enactment,
) -> Result<()> {
    let layout = tx.layout.clone();
    let feed = layout.feed(feed)?;
    if let Err(finding) = country::known(country, &tx.setting.countries) {
        enactment.outcome.find(finding);
        return Ok(());
    }
    check_not_adopted(tx, feed, country)?;
    let keys: Vec<_> = entries.iter().map(|entry| key_of(entry.row(), &feed.key)).collect();
    let (stored, mut outdated, mut written) =
        (stored_rows(tx, feed, country, &keys)?, Batch::default(), Batch::default());
    for (entry, key) in entries.iter().zip(&keys) {
        if stored.get(key) != entry.before.as_ref() {
            enactment.stale(format!("the legacy {} row {} of {country}", feed.name, quoted(key)));
            return Ok(());
        }
        if let Some(before) = &entry.before {
            outdated.push(key);
            enactment.historic.count_row(&layout, feed, country, before, -1);
        }
        if let Some(after) = &entry.after {
            written.push(key);
            written.extend(after);
            enactment.historic.count_row(&layout, feed, country, after, 1);
        }
    }
    let table = layout.legacy(feed, country);
    tx.store.delete(&table, &[0], &outdated)?;
    tx.store.insert(&table, &written)?;
    let came_or_went: Vec<_> =
        entries.iter().filter(|entry| entry.before.is_none() || entry.after.is_none()).map(Entry::row).collect();
    affected_by_keys(tx, feed, country, &came_or_went, enactment)?;
    enactment.historic.flush(tx, &mut enactment.placing.dirty, &mut enactment.outcome)
}

/// A legacy row is a master to facts, and something to replace or clash with, even where its IDs were historic before.
fn affected_by_keys(
    tx: &mut Tx<'_>,
    feed: &Feed,
    country: &str,
    rows: &[&[Text]],
    enactment: &mut Enactment,
) -> Result<()> {
    let columns = feed.warehouse_key();
    let ids = columns.iter().filter_map(|&column| Some((column, feed.columns[column].id?.domain)));
    match ids.min_by_key(|(column, _)| !feed.owns(*column)) {
        Some((column, domain)) => {
            let old_ids = rows.iter().map(|row| tx.layout.definition().domains[domain].old_id(&row[column])).collect();
            super::historic::affected_by_old_ids(tx, domain, country, &old_ids, &mut enactment.placing.dirty)
        }
        None if feed.kind == Kind::Text => {
            let units = rows.iter().map(|row| columns.iter().map(|&column| row[column].clone()).collect()).collect();
            enactment.placing.dirty.with_values(tx, feed, &columns, &units)
        }
        None => enactment.placing.dirty.source_keys(tx, feed, &rows.iter().map(|row| key_of(row, &columns)).collect()),
    }
}

/// The listed IDs among these, as rows of [`Target::Ids`] by their first four cells.
fn stored_ids<'a>(tx: &mut Tx<'_>, rows: impl Iterator<Item = &'a [Text]>) -> Result<BTreeMap<Row, Row>> {
    let addresses: BTreeSet<_> =
        rows.filter_map(|row| Some(old_address(tx.layout.definition().domain(&row[0])?.1, &row[1], &row[3]))).collect();
    let stored = tx
        .store
        .find(&tx.own(Own::HistoricIds).by(&[0]), &singles(&addresses))?
        .into_iter()
        .filter(|row| row[2].is_empty());
    Ok(stored
        .map(|row| [3, 4, 1, 5, 6].map(|cell| row[cell].clone()))
        .map(|row| (row[..4].to_vec(), row.to_vec()))
        .collect())
}

pub fn plan_ids(
    tx: &mut Tx<'_>,
    domain: &str,
    file: File<'_>,
    country: &HistoryCountry,
    plan: &mut Plan,
) -> Result<()> {
    let layout = tx.layout.clone();
    let (_, domain) = match known_domain(domain, layout.definition()) {
        Ok(domain) => domain,
        Err(finding) => {
            plan.outcome.find(finding);
            return Ok(());
        }
    };
    plan.outcome.summary = format!("import historic {} IDs", domain.name);
    let mut sought = vec![Sought::new("id", Cell::Id, false), Sought::new("label", Cell::Typed(Type::Text), true)];
    sought.extend(domain.yearly.then(|| Sought::new("year", Cell::Trimmed, true)));
    let files = Files::new(tx, file, country)?;
    let rows = files.read_sorted(tx, sought, &mut plan.outcome, |row| {
        let (id, year) = (domain.old_id(&row.values[0]), year_in(domain, row.values.get(2).map_or("", Text::as_str))?);
        if id.is_empty() || id.len() > MOST_ID_BYTES {
            return Err(flaw(Some("id"), &id, &format!("an ID has 1 to {MOST_ID_BYTES} bytes"), row.line));
        }
        if has_thousands_marks(&row.values[0]) && !files.options.trust_ids {
            return Err(flaw(Some("id"), &row.values[0], THOUSANDS_MARKS, row.line));
        }
        check_fit(domain, &id)?;
        let key = address(&[&id::order(&id), &year]);
        row.values = vec![domain.name.clone(), Text::default(), year, id, row.values[1].clone()];
        row.present = vec![true, true, true, true, row.present[1]];
        Ok(key)
    })?;
    // A list may name an ID many times; a label is only there to recognise it by.
    let has_label = |later: &Line, _: &Line| Some(!later.values[4].is_empty());
    files.distinct(rows, plan, has_label, |mut lines, plan| {
        lines.iter_mut().for_each(|line| line.values[1] = line.country.clone());
        let mut stored = stored_ids(tx, lines.iter().map(|line| line.values.as_slice()))?;
        for line in lines {
            let before = stored.remove(&line.values[..4]);
            plan_entry(&Target::Ids, line, before, plan)?;
        }
        Ok(())
    })?;
    Ok(())
}

pub fn enact_ids(tx: &mut Tx<'_>, entries: &[Entry], enactment: &mut Enactment) -> Result<()> {
    let (layout, stored) = (tx.layout.clone(), stored_ids(tx, entries.iter().map(Entry::row))?);
    for entry in entries {
        let row = entry.row();
        let known = known_domain(&row[0], layout.definition()).and_then(|(_, domain)| {
            country::known(&row[1], &tx.setting.countries).and(check_fit(domain, &row[3])).map(|()| domain)
        });
        match known {
            Err(finding) => enactment.outcome.find(finding),
            Ok(_) if stored.get(&row[..4]) != entry.before.as_ref() => {
                enactment.stale(format!("the historic {} {} of {}", row[0], row[3], row[1]))
            }
            Ok(domain) => {
                for (side, sign) in [(&entry.before, -1), (&entry.after, 1)] {
                    side.iter().for_each(|row| {
                        enactment.historic.count(domain, [&row[1], &row[2], "", &row[3], &row[4]], sign)
                    });
                }
            }
        }
    }
    enactment.historic.flush(tx, &mut enactment.placing.dirty, &mut enactment.outcome)
}
