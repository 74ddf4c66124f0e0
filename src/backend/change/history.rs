//! History from files: a feed's legacy rows, or a domain's bare IDs.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::ToCompactString;
use foldhash::HashMap;

use super::enact::Enactment;
use super::entry::{Entry, Target};
use super::shaping::{Shaping, Sought, flaw};
use super::{Outcome, Plan};
use crate::backend::layout::Own;
use crate::backend::layout::own::{address, old_address};
use crate::backend::load::cell;
use crate::backend::placing::singles;
use crate::backend::sort::Sorter;
use crate::backend::store::Batch;
use crate::backend::transaction::{BATCH, Tx};
use crate::error::{Error, Result};
use crate::model::country;
use crate::model::definition::{Feed, Kind};
use crate::model::finding::{Code, Finding};
use crate::model::id::{self, MOST_ID_BYTES};
use crate::model::key::key_of;
use crate::model::mapping::{check_fit, known_domain, year_in};
use crate::model::typing::{Origin, Typing};
use crate::model::value::{Row, Text, Type};
use crate::model::words::{counted, quoted};
use crate::source::{Cell, Input, ReadOptions};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HistoryCountry {
    Code(Text),
    /// The header of the column that holds each row's country.
    Column(String),
}

pub type File<'a> = (&'a Input, &'a Shaping, &'a ReadOptions);

/// Reads a file into rows sorted by country and key, each followed by its country and line.
/// `prepare` makes a row canonical and returns its key. Returns the rows, and which columns the file has.
fn read_sorted(
    tx: &mut Tx<'_>,
    (input, shaping, feeds): File<'_>,
    (mut sought, country): (Vec<Sought>, &HistoryCountry),
    outcome: &mut Outcome,
    prepare: impl Fn(&mut Row, u64) -> Result<Text, Finding>,
) -> Result<(Sorter, Vec<bool>)> {
    let (mut sorter, mut present, setting, watch) =
        (tx.sorter(2), Vec::new(), tx.setting.clone(), tx.store.watch.clone());
    match country {
        HistoryCountry::Column(header) => sought
            .push(Sought { headers: vec![header.as_str().into()], ..Sought::new("_country", Cell::Trimmed, false) }),
        HistoryCountry::Code(code) => {
            if let Err(finding) = country::known(code, &setting.countries) {
                outcome.find(finding);
                return Ok((sorter, present));
            }
        }
    }
    // Separator, sheet and header describe the new system's extracts, and are found anew for a legacy file.
    let options = ReadOptions { delimiter: None, sheet: None, header: None, ..feeds.clone() };
    let reading = shaping.rows(input, &sought, &options, &mut |mut row| {
        if row.line.is_multiple_of(BATCH as u64) {
            watch.working("reading", row.progress, sorter.count())?;
        }
        let unreadable = row.finding(&sought);
        let code = match country {
            HistoryCountry::Code(code) => code.clone(),
            HistoryCountry::Column(_) => row.values.pop().unwrap_or_default(),
        };
        let keyed = unreadable
            .map_or(Ok(()), Err)
            .and_then(|()| Ok((&country::known(&code, &setting.countries)?.code, prepare(&mut row.values, row.line)?)));
        present = row.present;
        match keyed {
            Ok((code, key)) => {
                row.values.extend([code.clone(), row.line.to_compact_string()]);
                return sorter.push_row(&address(&[code, &key]), &row.values);
            }
            Err(finding) => outcome.find(finding.on_line(Some(row.line))),
        }
        Ok(())
    })?;
    outcome.notes.push(reading.summary);
    Ok((sorter, present))
}

/// A row without its repeats.
struct Line {
    country: Text,
    values: Row,
    number: Option<u64>,
}

/// Gives `each` the distinct keys' rows, a batch of one country at a time.
/// `later_wins` decides between differing rows of one key, if anything does.
fn distinct(
    rows: Sorter,
    plan: &mut Plan,
    later_wins: impl Fn(&Row, &Row) -> Option<bool>,
    mut each: impl FnMut(Vec<Line>, &mut Plan) -> Result<()>,
) -> Result<()> {
    let (mut rows, mut batch, mut last_key) = (rows.finish()?, Vec::<Line>::new(), Text::default());
    while let Some((key, mut values)) = rows.next_row()? {
        let (number, country) = (values.pop().and_then(|line| line.parse().ok()), values.pop().unwrap_or_default());
        let line = Line { country, values, number };
        match batch.last_mut() {
            Some(earlier) if key == last_key => match later_wins(&line.values, &earlier.values) {
                _ if line.values == earlier.values => {}
                Some(true) => *earlier = line,
                Some(false) => {}
                None => {
                    let message =
                        format!("this row has the key of line {}, but other values", earlier.number.unwrap_or(0));
                    plan.outcome.find(
                        Finding::new(Code::Invalid, message)
                            .hint("keep one; or does the key lack a column, such as the year?")
                            .on_line(number),
                    );
                }
            },
            _ => {
                if batch.len() >= BATCH || batch.first().is_some_and(|first| first.country != line.country) {
                    each(std::mem::take(&mut batch), plan)?;
                }
                last_key = key;
                batch.push(line);
            }
        }
    }
    if batch.is_empty() { Ok(()) } else { each(batch, plan) }
}

/// An absent column keeps its stored value. Returns whether a stored row changes.
fn plan_entry(target: &Target, mut line: Line, before: Option<Row>, present: &[bool], plan: &mut Plan) -> Result<bool> {
    for (column, stored) in before.iter().flatten().enumerate().filter(|(column, _)| !present[*column]) {
        line.values[column] = stored.clone();
    }
    if before.as_ref() == Some(&line.values) {
        return Ok(false);
    }
    let changes = before.is_some();
    plan.entries.push(target, &Entry { before, after: Some(line.values), line: line.number }).map(|()| changes)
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
        Sought { name: column.name.clone(), headers, cell: cell(feed, index), optional: !feed.key.contains(&index) }
    });
    let typing = Typing::new(layout.definition(), feed, Origin::Legacy, file.2.trust_ids);
    let (rows, present) = read_sorted(tx, file, (sought.collect(), country), &mut plan.outcome, |values, line| {
        let typed = typing.key(values).and_then(|()| typing.rest(values));
        typed
            .map(|()| key_of(values, &feed.key))
            .map_err(|(column, why)| flaw(Some(&feed.columns[column].name), &values[column], &why, line))
    })?;
    plan.outcome.findings.extend(no_amount(feed, |column| present.get(column) != Some(&false)));
    let latest_by = feed.latest_by.filter(|&column| present.get(column) == Some(&true));
    let later_wins = |later: &Row, earlier: &Row| {
        latest_by.map(|column| feed.columns[column].kind.compare(&later[column], &earlier[column]).is_ge())
    };
    let mut restated = (0, None);
    distinct(rows, plan, later_wins, |lines, plan| {
        let country = lines[0].country.clone();
        check_not_adopted(tx, feed, &country)?;
        let keys: Vec<_> = lines.iter().map(|line| key_of(&line.values, &feed.key)).collect();
        let (mut stored, target) =
            (stored_rows(tx, feed, &country, &keys)?, Target::Legacy { country, feed: feed.name.clone() });
        for (line, key) in lines.into_iter().zip(keys) {
            let number = line.number;
            if plan_entry(&target, line, stored.remove(&key), &present, plan)? {
                restated = (restated.0 + 1, restated.1.or(number));
            }
        }
        Ok(())
    })?;
    if restated.0 > 0 {
        let message = format!("{} will change", counted(restated.0, "stored legacy row"));
        plan.outcome.findings.push(
            Finding::new(Code::Restates, message)
                .hint("accept it only if the file corrects history; or does the key lack a column?")
                .on_line(restated.1),
        );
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
    let (rows, present) = read_sorted(tx, file, (sought, country), &mut plan.outcome, |values, line| {
        let (id, year) = (domain.old_id(&values[0]), year_in(domain, values.get(2).map_or("", Text::as_str))?);
        if id.is_empty() || id.len() > MOST_ID_BYTES {
            return Err(flaw(Some("id"), &id, &format!("an ID has 1 to {MOST_ID_BYTES} bytes"), line));
        }
        check_fit(domain, &id)?;
        let key = address(&[&id::order(&id), &year]);
        *values = vec![domain.name.clone(), Text::default(), year, id, values[1].clone()];
        Ok(key)
    })?;
    let present = [true, true, true, true, present.get(1) == Some(&true)];
    // A list may name an ID many times; a label is only there to recognise it by.
    distinct(
        rows,
        plan,
        |later, _| Some(!later[4].is_empty()),
        |mut lines, plan| {
            lines.iter_mut().for_each(|line| line.values[1] = line.country.clone());
            let mut stored = stored_ids(tx, lines.iter().map(|line| line.values.as_slice()))?;
            lines.into_iter().try_for_each(|line| {
                let before = stored.remove(&line.values[..4]);
                plan_entry(&Target::Ids, line, before, &present, plan).map(drop)
            })
        },
    )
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
