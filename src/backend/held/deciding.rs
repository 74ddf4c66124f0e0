//! Releasing and discarding held rows. A decision binds to a source key's current version, in the country that held it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::collisions::plan_collisions;
use super::selection::{nothing_selected, selected_holds};
use crate::backend::change::entry::{Entry, OpenReject, OwnTarget, WaitingRow};
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::Plan;
use crate::backend::tables::decisions::{DecisionRow, RunAsText};
use crate::backend::tables::holds::{CausesInCountry, SelectedHold};
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{decisions, holds, ods, rejects, waits};
use crate::error::{Error, Result};
use crate::model::definition::Feed;
use crate::model::mapping::Role;
use crate::model::place::Cause;
use crate::model::release::HeldAction;
use crate::model::selection::HeldSelection;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::Text;
use crate::model::words::{counted, quoted};

/// A source key, and the country that it is held in.
type HeldPlace = (Text, Option<CountryCode>);

struct HeldRow {
    causes: Vec<Cause>,
    /// The run that wrote its current version.
    run: i64,
}

/// Those of these source keys that are held or discarded.
fn held_rows(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<HashMap<HeldPlace, HeldRow>> {
    let causes = holds::keeping_out(tx.store, feed, keys)?;
    with_runs(tx, feed, keys, causes)
}

/// The same for the keys of these holds. Only a row's first hold in a country names all its causes.
fn held_rows_of(
    tx: &mut Tx<'_>,
    feed: &Feed,
    keys: &BTreeSet<Text>,
    holds: &[SelectedHold],
) -> Result<HashMap<HeldPlace, HeldRow>> {
    let later = holds.iter().filter(|hold| !hold.causes.keeps_out()).map(|hold| hold.source_key.clone());
    let mut causes = holds::keeping_out(tx.store, feed, &later.collect())?;
    causes.extend(holds.iter().filter(|hold| hold.causes.keeps_out()).map(|hold| CausesInCountry {
        source_key: hold.source_key.clone(),
        country: hold.country.clone(),
        causes: hold.causes.clone(),
    }));
    with_runs(tx, feed, keys, causes)
}

fn with_runs(
    tx: &mut Tx<'_>,
    feed: &Feed,
    keys: &BTreeSet<Text>,
    causes: Vec<CausesInCountry>,
) -> Result<HashMap<HeldPlace, HeldRow>> {
    let runs = ods::runs_of(tx, feed, keys)?;
    let mut held = HashMap::with_capacity_and_hasher(causes.len(), Default::default());
    for hold in causes {
        if let Some(&run) = runs.get(&hold.source_key) {
            held.insert((hold.source_key, hold.country), HeldRow { causes: hold.causes.0, run });
        }
    }
    Ok(held)
}

fn place_of(row: &DecisionRow) -> HeldPlace {
    (row.source_key.clone(), row.country.clone())
}

fn stored_decisions(tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<BTreeMap<HeldPlace, DecisionRow>> {
    Ok(decisions::of_keys(tx.store, &feed.name, keys)?.into_iter().map(|row| (place_of(&row), row)).collect())
}

#[derive(Default)]
struct Chosen {
    taken: u64,
    passed_over: u64,
}

pub fn plan_held(tx: &mut Tx<'_>, action: HeldAction, selections: &[HeldSelection], plan: &mut Plan) -> Result<()> {
    let layout = tx.layout.clone();
    for selection in selections {
        layout.feed(&selection.feed)?;
    }
    let only_masters = "only rows that lack nothing but a master can be released this way, and masters and texts never under the dummy's key";
    let (verb, why_not) = match action {
        HeldAction::Same => return plan_collisions(tx, Role::Main, selections, plan),
        HeldAction::Different => return plan_collisions(tx, Role::Rekey, selections, plan),
        HeldAction::Release => (
            "release",
            "only rows that are ready can be released; those that lack only a master need --as unassigned or --as inferred, and those that fail a check --cause check",
        ),
        HeldAction::ReleaseChecked => ("release despite their checks", "they have another cause too; mend that first"),
        HeldAction::ReleaseUnassigned => ("release as unassigned", only_masters),
        HeldAction::ReleaseInferred => ("release as inferred", only_masters),
        HeldAction::Discard => ("discard", "they are discarded already"),
    };
    let mut chosen = Chosen::default();
    for feed in &layout.definition().feeds {
        plan_feed(tx, feed, action, selections, &mut chosen, plan)?;
    }
    if action == HeldAction::Discard {
        chosen.taken += plan_rejects(tx, selections, plan)?;
    }
    match chosen {
        Chosen { taken: 0, passed_over: 0 } => return Err(nothing_selected()),
        Chosen { taken: 0, passed_over } => {
            let message = format!("cannot {verb} any of the {}", counted(passed_over, "selected row"));
            return Err(Error::refused(message).hint(why_not));
        }
        Chosen { passed_over: 0, .. } => {}
        Chosen { passed_over, .. } => {
            plan.outcome.notes.push(format!("{} passed over: {why_not}", counted(passed_over, "row")));
        }
    }
    plan.outcome.summary = format!("{verb}: {}", counted(chosen.taken, "held row"));
    Ok(())
}

fn plan_feed(
    tx: &mut Tx<'_>,
    feed: &Feed,
    action: HeldAction,
    selections: &[HeldSelection],
    chosen: &mut Chosen,
    plan: &mut Plan,
) -> Result<()> {
    let mut selected = selected_holds(tx, feed, selections)?;
    let mut last = None;
    while let Some(batch) = selected.next_distinct_as::<SelectedHold>(BATCH)? {
        let keys = batch.iter().map(|hold| hold.source_key.clone()).collect();
        let held = held_rows_of(tx, feed, &keys, &batch)?;
        let mut decided = stored_decisions(tx, feed, &keys)?;
        let mut released = Vec::new();
        for SelectedHold { source_key, country, subject, .. } in batch {
            let place = (source_key.clone(), country.clone());
            let Some(held) = held.get(&place).filter(|_| last.as_ref() != Some(&place)) else { continue };
            last = Some(place.clone());
            if !action.applies(tx.layout.definition(), feed, &held.causes, &subject) {
                chosen.passed_over += 1;
                continue;
            }
            chosen.taken += 1;
            if feed.manual_release && action != HeldAction::Discard {
                released.push(WaitingRow { feed: feed.name.clone(), source_key: source_key.clone() });
            }
            if let Some(decision) = action.decision() {
                let after =
                    DecisionRow { feed: feed.name.clone(), source_key, country, decision, run: RunAsText(held.run) };
                plan.entries.push_own(OwnTarget::Decisions, &Entry::new(decided.remove(&place), Some(after)))?;
            }
        }
        for wait in released {
            plan.entries.push_own(OwnTarget::Waits, &Entry::new(Some(wait), None))?;
        }
    }
    Ok(())
}

/// Returns how many are discarded.
fn plan_rejects(tx: &mut Tx<'_>, selections: &[HeldSelection], plan: &mut Plan) -> Result<u64> {
    let mut seen = HashSet::default();
    let mut count = 0;
    for selection in selections {
        rejects::each_selected(tx.store, selection, |StoredReject { run, position, feed, raw, .. }| {
            if selections.len() > 1 && !seen.insert((run, position)) {
                return Ok(());
            }
            count += 1;
            plan.entries.push_own(OwnTarget::Rejects, &Entry::new(Some(OpenReject { run, position, feed, raw }), None))
        })?;
    }
    Ok(count)
}

/// Pairs each entry with its row, and groups consecutive ones by feed.
pub fn by_feed<R>(
    entries: &[Entry<R>],
    feed_of: impl Fn(&R) -> &FeedName,
) -> IndexMap<&FeedName, Vec<(&Entry<R>, &R)>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for entry in entries {
        if let Some(row) = entry.either() {
            groups.entry(feed_of(row)).or_default().push((entry, row));
        }
    }
    groups
}

pub fn execute_decisions(tx: &mut Tx<'_>, entries: &[Entry<DecisionRow>], execution: &mut Execution) -> Result<()> {
    let layout = tx.layout.clone();
    for (name, entries) in by_feed(entries, |row| &row.feed) {
        let feed = layout.feed(name)?;
        let keys = entries.iter().map(|(_, row)| row.source_key.clone()).collect();
        if execution.is_replayed {
            check_decisions(tx, feed, &keys, &entries, execution)?;
        }
        if !execution.outcome.has_errors() {
            let entries = || entries.iter().map(|(entry, _)| entry);
            decisions::replace(tx.store, entries().flat_map(|it| &it.before), entries().flat_map(|it| &it.after))?;
            execution.placing.affected.source_keys(tx, feed, &keys)?;
        }
    }
    Ok(())
}

/// Whether decisions from the log still find what they were made for.
fn check_decisions(
    tx: &mut Tx<'_>,
    feed: &Feed,
    keys: &BTreeSet<Text>,
    entries: &[(&Entry<DecisionRow>, &DecisionRow)],
    execution: &mut Execution,
) -> Result<()> {
    // An undo takes a decision back even where its row has moved on.
    let is_undo = execution.outcome.undoes.is_some();
    let stored = stored_decisions(tx, feed, keys)?;
    let held = if is_undo { HashMap::default() } else { held_rows(tx, feed, keys)? };
    for (entry, row) in entries {
        let place = place_of(row);
        let is_that_version = held.get(&place).is_some_and(|held| RunAsText(held.run) == row.run);
        if stored.get(&place) != entry.before.as_ref() || !(is_undo || is_that_version) {
            execution.stale(format!("the held {} row {}", feed.name, quoted(&row.source_key)));
        }
    }
    Ok(())
}

pub fn execute_waits(tx: &mut Tx<'_>, entries: &[Entry<WaitingRow>], execution: &mut Execution) -> Result<()> {
    let layout = tx.layout.clone();
    // Placing keeps the waits too, so an undo cannot expect them as they were.
    let is_undo = execution.outcome.undoes.is_some();
    for (name, entries) in by_feed(entries, |row| &row.feed) {
        let feed = layout.feed(name)?;
        let keys = entries.iter().map(|(_, row)| row.source_key.clone()).collect();
        let mut waiting = waits::waiting(tx.store, name, &keys)?;
        for (entry, row) in entries {
            if !waiting.remove(&row.source_key) && !is_undo {
                execution.stale(format!("the held {name} row {}", quoted(&row.source_key)));
            }
            if entry.after.is_some() && feed.manual_release {
                waiting.insert(row.source_key.clone());
            }
        }
        waits::replace(tx.store, name, &keys, &waiting)?;
        execution.placing.affected.source_keys(tx, feed, &keys)?;
    }
    Ok(())
}

/// Closes rejects, or for an undo opens them again.
pub fn execute_rejects(tx: &mut Tx<'_>, entries: &[Entry<OpenReject>], execution: &mut Execution) -> Result<()> {
    let keys = entries.iter().filter_map(Entry::either).map(|reject| (reject.run, reject.position));
    let mut found = rejects::find(tx.store, keys)?;
    let opens = entries.iter().any(|entry| entry.after.is_some());
    for reject in &mut found {
        if reject.is_open() == opens {
            execution.stale(format!("the reject on line {} of run {}", reject.line, reject.run));
        }
        reject.discarded = !opens;
        if opens {
            reject.open();
        } else {
            reject.address = None;
        }
        execution.placing.totals.count_reject(reject, if opens { 1 } else { -1 });
    }
    rejects::update(tx.store, &found)
}
