//! Releasing and discarding held rows. A decision binds to a source key's current version, in the country that held it.

use std::collections::BTreeSet;

use compact_str::ToCompactString;
use foldhash::HashMap;

use super::enact::Enactment;
use super::entry::{Entry, Target};
use super::{Plan, collisions};
use crate::backend::held::{self, HeldSelection};
use crate::backend::layout::own::address;
use crate::backend::layout::{Own, SOURCE_KEY, hold};
use crate::backend::placing::singles;
use crate::backend::store::{Batch, Lookup};
use crate::backend::tables::rejects;
use crate::backend::transaction::{BATCH, Tx};
use crate::error::{Error, Result};
use crate::model::definition::Feed;
use crate::model::place::{Cause, Decision};
use crate::model::value::{Row, Text};
use crate::model::words::{counted, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeldAction {
    /// Rows that are `ready`.
    Release,
    ReleaseUnassigned,
    ReleaseInferred,
    Discard,
    /// Colliding IDs are the same things as the historic ones: main mappings to themselves.
    Same,
    /// Colliding IDs are different things: rekeys to free IDs.
    Different,
}

/// A source key that is held in a country.
struct HeldRow {
    key: Text,
    country: Text,
    causes: Text,
    /// The run that wrote its current version.
    run: Text,
}

/// Those of these source keys that are held or discarded, by key and country.
fn held_rows(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<HashMap<(Text, Text), HeldRow>> {
    let by_key = |columns: &str, table: String| {
        Lookup::by_code(format!("SELECT {SOURCE_KEY}, {columns} FROM {table}"), SOURCE_KEY)
    };
    let runs = tx.store.find(&by_key("_run", tx.layout.ods(feed).sql), &singles(keys))?;
    let runs: HashMap<_, _> = runs.iter().map(|row| (&row[0], &row[1])).collect();
    let holds = tx.store.find(&by_key("country, causes", tx.layout.holds(feed).sql), &singles(keys))?;
    let held = holds.into_iter().filter(|row| !row[2].is_empty()).filter_map(|row| {
        let held = HeldRow {
            key: row[0].clone(),
            country: row[1].clone(),
            causes: row[2].clone(),
            run: (*runs.get(&row[0])?).clone(),
        };
        Some(((row[0].clone(), row[1].clone()), held))
    });
    Ok(held.collect())
}

/// The stored rows of decisions or waits for these keys, without their addresses, by their first cells.
fn stored(tx: &mut Tx<'_>, target: &Target, feed: &Feed, keys: &BTreeSet<Text>) -> Result<HashMap<Row, Row>> {
    let table = tx.own(if *target == Target::Waits { Own::Waits } else { Own::Decisions });
    let last = table.fields.len() - 1;
    let rows = tx.store.find(&table.by(&[last]), &Batch::of(keys.iter().map(|key| [address(&[&feed.name, key])])))?;
    Ok(rows.into_iter().map(|row| (identity(&row[..last]).to_vec(), row[..last].to_vec())).collect())
}

fn identity(row: &[Text]) -> &[Text] {
    &row[..row.len().min(3)]
}

pub fn plan(tx: &mut Tx<'_>, action: HeldAction, selections: &[HeldSelection], plan: &mut Plan) -> Result<()> {
    let layout = tx.layout.clone();
    selections.iter().try_for_each(|selection| layout.feed(&selection.feed).map(drop))?;
    let (verb, decision, only_cause) = match action {
        HeldAction::Same | HeldAction::Different => {
            return collisions::plan(tx, action == HeldAction::Same, selections, plan);
        }
        HeldAction::Release => ("release", None, Some(Cause::Ready)),
        HeldAction::ReleaseUnassigned => {
            ("release as unassigned", Some(Decision::Unassigned), Some(Cause::MissingMaster))
        }
        HeldAction::ReleaseInferred => ("release as inferred", Some(Decision::Inferred), Some(Cause::MissingMaster)),
        HeldAction::Discard => ("discard", Some(Decision::Discarded), None),
    };
    let (mut taken, mut passed_over) = (0, 0);
    for feed in
        layout.definition().feeds.iter().filter(|feed| selections.iter().any(|selection| selection.feed == feed.name))
    {
        let (mut selected, mut last) = (held::selected(tx, feed, selections)?, None);
        while let Some(batch) = Some(selected.next_distinct(BATCH)?).filter(|batch| !batch.is_empty()) {
            let keys = batch.iter().map(|row| row[0].clone()).collect();
            let (held, mut decided) = (held_rows(tx, feed, &keys)?, stored(tx, &Target::Decisions, feed, &keys)?);
            let mut released = Vec::new();
            for row in &batch {
                let place = (row[0].clone(), row[hold::COUNTRY].clone());
                let Some(held) = held.get(&place).filter(|_| last.replace(place.clone()) != Some(place.clone())) else {
                    continue;
                };
                let cannot_unassign = decision == Some(Decision::Unassigned)
                    && shares_the_dummys_key(&layout.definition().feeds, feed, &row[hold::SUBJECT]);
                if only_cause.is_some_and(|cause| held.causes != cause.name())
                    || held.causes == Cause::Discarded.name()
                    || cannot_unassign
                {
                    passed_over += 1;
                    continue;
                }
                taken += 1;
                released.extend(
                    (feed.manual_release && only_cause.is_some()).then(|| vec![feed.name.clone(), held.key.clone()]),
                );
                if let Some(decision) = decision {
                    let after = vec![
                        feed.name.clone(),
                        held.key.clone(),
                        held.country.clone(),
                        decision.name().into(),
                        held.run.clone(),
                    ];
                    plan.entries.push(
                        &Target::Decisions,
                        &Entry { before: decided.remove(identity(&after)), after: Some(after), line: None },
                    )?;
                }
            }
            released.into_iter().try_for_each(|wait| {
                plan.entries.push(&Target::Waits, &Entry { before: Some(wait), ..Entry::default() })
            })?;
        }
    }
    let mut seen = foldhash::HashSet::default();
    for selection in selections.iter().filter(|_| action == HeldAction::Discard) {
        selection.rejects(tx, |reject| {
            let is_first = selections.len() == 1 || seen.insert((reject.run, reject.position));
            let before = Some(vec![
                reject.run.to_compact_string(),
                reject.position.to_compact_string(),
                reject.feed,
                reject.raw,
            ]);
            taken += u64::from(is_first);
            if is_first { plan.entries.push(&Target::Rejects, &Entry { before, ..Entry::default() }) } else { Ok(()) }
        })?;
    }
    summarise(verb, only_cause, (taken, passed_over), plan)
}

fn shares_the_dummys_key(feeds: &[Feed], feed: &Feed, master: &str) -> bool {
    feed.id_columns().any(|(column, id)| {
        id.reference.is_some_and(|reference| feeds[reference.master].name == master) && !feed.can_unassign(column)
    })
}

fn summarise(verb: &str, only_cause: Option<Cause>, (taken, passed_over): (u64, u64), plan: &mut Plan) -> Result<()> {
    let why = match only_cause {
        Some(Cause::Ready) => {
            "only rows that are ready can be released; those that lack only a master need --as unassigned or --as inferred"
        }
        Some(_) => {
            "only rows that lack nothing but a master can be released this way, and masters and texts never under the dummy's key"
        }
        None => "they are discarded already",
    };
    match (taken, passed_over) {
        (0, 0) => return Err(nothing_selected()),
        (0, _) => {
            return Err(
                Error::refused(format!("cannot {verb} any of the {}", counted(passed_over, "selected row"))).hint(why)
            );
        }
        (_, 0) => {}
        _ => plan.outcome.notes.push(format!("{} passed over: {why}", counted(passed_over, "row"))),
    }
    plan.outcome.summary = format!("{verb}: {}", counted(taken, "held row"));
    Ok(())
}

pub fn nothing_selected() -> Error {
    Error::refused("no held row matches").hint("`keybridge held` lists the groups, with their causes and values")
}

pub fn enact(tx: &mut Tx<'_>, target: &Target, entries: &[Entry], enactment: &mut Enactment) -> Result<()> {
    let layout = tx.layout.clone();
    let table = tx.own(if *target == Target::Waits { Own::Waits } else { Own::Decisions });
    // An undo takes a decision back even where its row has moved on.
    let is_undo = enactment.outcome.undoes.is_some();
    for entries in entries.chunk_by(|a, b| a.row()[0] == b.row()[0]) {
        let feed = layout.feed(&entries[0].row()[0])?;
        let keys = entries.iter().map(|entry| entry.row()[1].clone()).collect();
        let mut rows = stored(tx, target, feed, &keys)?;
        let held =
            if *target == Target::Decisions && !is_undo { held_rows(tx, feed, &keys)? } else { HashMap::default() };
        for entry in entries {
            let row = entry.row();
            let is_current = match target {
                // Placing keeps the waits too, so an undo cannot expect them as they were.
                Target::Waits => is_undo || rows.contains_key(row),
                _ if rows.get(identity(row)) != entry.before.as_ref() => false,
                _ => is_undo || held.get(&(row[1].clone(), row[2].clone())).is_some_and(|held| held.run == row[4]),
            };
            if !is_current {
                enactment.stale(format!("the held {} row {}", feed.name, quoted(&row[1])));
            }
            rows.remove(identity(row));
            rows.extend(
                entry
                    .after
                    .clone()
                    .filter(|_| *target != Target::Waits || feed.manual_release)
                    .map(|after| (identity(&after).to_vec(), after)),
            );
        }
        let mut rows: Vec<_> =
            rows.into_values().map(|row| [row.as_slice(), &[address(&[&row[0], &row[1]])]].concat()).collect();
        rows.sort_unstable();
        tx.store.delete(
            &table,
            &[table.fields.len() - 1],
            &Batch::of(keys.iter().map(|key| [address(&[&feed.name, key])])),
        )?;
        tx.store.insert(&table, &Batch::of(rows))?;
        enactment.placing.dirty.source_keys(tx, feed, &keys)?;
    }
    Ok(())
}

/// Closes rejects, or for an undo opens them again.
pub fn enact_rejects(tx: &mut Tx<'_>, entries: &[Entry], enactment: &mut Enactment) -> Result<()> {
    let mut found = rejects::find(tx.store, &Batch::of(entries.iter().map(|entry| &entry.row()[..2])))?;
    let opens = entries[0].after.is_some();
    for reject in &mut found {
        if reject.is_open() == opens {
            enactment.stale(format!("the reject on line {} of run {}", reject.line, reject.run));
        }
        reject.discarded = !opens;
        if opens {
            reject.open()
        } else {
            reject.address = None
        }
        enactment.placing.totals.count_reject(reject, if opens { 1 } else { -1 });
    }
    rejects::update(tx.store, &found)
}
