//! Clears erased values from rejects, mends, notes, runs and the log.
//!
//! Logged rows are blanked like the stored ones. So an undo or an approval still finds what it expects, and has no value
//! to bring back.

use std::collections::BTreeSet;

use crate::backend::change::entry::{OwnTarget, Target};
use crate::backend::change::execution::Execution;
use crate::backend::change::log;
use crate::backend::tables::change_rows::LoggedValues;
use crate::backend::tables::changes::StoredChange;
use crate::backend::tables::held_notes::StoredNote;
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{change_rows, changes, held_notes, mappings, mends, rejects, runs};
use crate::db::Json;
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::erasure::{ErasedValues, find_word};
use crate::model::key::key_of_parts;
use crate::model::place::Cause;
use crate::model::steward::StewardTable;
use crate::model::types::{CountryCode, Year};
use crate::model::value::{EMPTY, Text};

/// The records that are being erased.
pub struct Erased<'a> {
    pub feed: &'a Feed,
    pub columns: Vec<usize>,
    pub source_keys: BTreeSet<Text>,
    pub legacy_keys: BTreeSet<(CountryCode, Text)>,
    /// Each a domain, a country, a year and an ID.
    pub old_ids: BTreeSet<[Text; 4]>,
}

/// Rejects by run and position, as the log writes them.
type RejectKeys = BTreeSet<[Text; 2]>;

impl<'a> Erased<'a> {
    pub fn new(feed: &'a Feed, columns: Vec<usize>) -> Self {
        Self { feed, columns, source_keys: BTreeSet::new(), legacy_keys: BTreeSet::new(), old_ids: BTreeSet::new() }
    }

    pub fn takes_the_label(&self) -> bool {
        self.feed.label.is_some_and(|label| self.columns.contains(&label))
    }

    fn takes(&self, key: &Text, column: &str) -> bool {
        self.source_keys.contains(key) && self.feed.column(column).is_some_and(|column| self.columns.contains(&column))
    }

    /// Blanks a logged row if it is one of these records.
    fn blank(&self, target: &Target, row: &mut LoggedValues, rejects: &RejectKeys, values: &mut ErasedValues) {
        let cell = |name: &str| row.get(name).cloned().unwrap_or_default();
        let has_old_id = |id: &str| self.old_ids.contains(&["domain", "country", "year", id].map(cell));
        let names = match target {
            Target::Legacy { country, feed } if *feed == self.feed.name => {
                let key = key_of_parts(&self.feed.names(&self.feed.key).into_iter().map(cell).collect::<Vec<_>>());
                if !self.legacy_keys.contains(&(country.clone(), key)) {
                    return;
                }
                self.feed.names(&self.columns)
            }
            Target::Own(OwnTarget::Ids) if self.takes_the_label() && has_old_id("id") => vec!["label"],
            Target::Own(OwnTarget::Rejects) if rejects.contains(&["run", "position"].map(cell)) => vec!["raw"],
            Target::Own(OwnTarget::Mends)
                if self.feed.name == cell("feed").as_str() && self.takes(&cell("source_key"), &cell("column_name")) =>
            {
                vec!["sent", "mended"]
            }
            Target::Steward(StewardTable::Mappings) if has_old_id("old_id") => {
                if let Some(note) = row.get_mut("note") {
                    *note = values.struck_from(note).into();
                }
                return;
            }
            _ => return,
        };
        for value in names.into_iter().filter_map(|name| row.shift_remove(name)) {
            values.add(&value);
        }
    }
}

pub fn clear_traces(tx: &mut Tx<'_>, erased: &Erased<'_>, execution: &mut Execution) -> Result<()> {
    // History that was corrected or undone has values that only the log knows, and the later steps look for those too.
    let countries: BTreeSet<_> = erased.legacy_keys.iter().map(|(country, _)| country.clone()).collect();
    let history = countries.into_iter().map(|country| Target::Legacy { country, feed: erased.feed.name.clone() });
    for target in history.chain([Target::Own(OwnTarget::Ids), Target::Own(OwnTarget::Mends)]) {
        logged_rows(tx, &target, erased, &RejectKeys::new(), &mut execution.erased)?;
    }
    stored_mends(tx, erased)?;
    let rejects = stored_rejects(tx, erased, execution)?;
    let values = &mut execution.erased;
    for target in [Target::Own(OwnTarget::Rejects), Target::Steward(StewardTable::Mappings)] {
        logged_rows(tx, &target, erased, &rejects, values)?;
    }
    mapping_notes(tx, erased, values)?;
    group_notes(tx, values)?;
    for mut run in runs::with_message(tx.store)?.into_iter().filter(|run| values.stand_in(&run.message)) {
        run.message = values.struck_from(&run.message).into();
        runs::put(tx.store, &run)?;
    }
    changes::numbers(tx.store)?.into_iter().try_for_each(|change| logged_change(tx, change, erased, &rejects, values))
}

fn stored_mends(tx: &mut Tx<'_>, erased: &Erased<'_>) -> Result<()> {
    let mut found = mends::of_keys(tx.store, &erased.feed.name, &erased.source_keys)?;
    for mend in found.iter_mut().filter(|mend| erased.takes(&mend.source_key, &mend.column_name)) {
        (mend.sent, mend.mended) = (EMPTY, EMPTY);
    }
    mends::replace(tx.store, &erased.feed.name, &erased.source_keys, found.iter())
}

/// The note on a group whose value is erased goes as a whole.
fn group_notes(tx: &mut Tx<'_>, values: &ErasedValues) -> Result<()> {
    let mut notes: Vec<_> = held_notes::all(tx.store)?.into_values().collect();
    notes.retain(|it| values.stand_in(&it.note) || values.stand_in(&it.value));
    let struck = |it: StoredNote| match values.stand_in(&it.value) {
        true => StoredNote { note: EMPTY, owner: EMPTY, ..it },
        false => StoredNote { note: values.struck_from(&it.note).into(), ..it },
    };
    held_notes::put(tx.store, &notes.into_iter().map(struck).collect::<Vec<_>>())
}

fn stored_rejects(tx: &mut Tx<'_>, erased: &Erased<'_>, execution: &mut Execution) -> Result<RejectKeys> {
    let mut found = Vec::new();
    rejects::each_with_line(tx.store, &erased.feed.name, |(reject, line)| {
        let text = if line.is_empty() { &reject.raw } else { &line };
        let is_theirs = match reject.source_key.is_empty() {
            false => erased.source_keys.contains(&reject.source_key),
            // Such a line may be anyone's, so a doubt counts against keeping its text.
            true => {
                execution.erased.stand_in(text) || erased.source_keys.iter().any(|key| find_word(&line, key).is_some())
            }
        };
        if is_theirs {
            found.push(reject);
        }
        Ok(())
    })?;
    for reject in &mut found {
        let sign = i64::from(reject.is_open());
        execution.placing.totals.count_reject(reject, -sign);
        let mut own = ErasedValues::default();
        // A layout may call the column anything, so the text goes whichever column it is from.
        if reject.cause == Cause::Invalid {
            own.add(&reject.raw);
            execution.erased.add(&std::mem::take(&mut reject.raw));
        }
        reject.message = execution.erased.struck_from(&own.struck_from(&reject.message)).into();
        reject.line_hash = None;
        if let Some(Json(line)) = &mut reject.cells {
            for name in erased.feed.names(&erased.columns) {
                line.cells.remove(name).iter().for_each(|value| execution.erased.add(value));
                line.unreadable.retain(|unreadable| unreadable != name);
            }
        }
        execution.placing.totals.count_reject(reject, sign);
    }
    rejects::update(tx.store, &found)?;
    rejects::blank_lines(tx.store, &found)?;
    Ok(found.iter().map(|reject| reject.key()).collect())
}

fn logged_rows(
    tx: &mut Tx<'_>,
    target: &Target,
    erased: &Erased<'_>,
    rejects: &RejectKeys,
    values: &mut ErasedValues,
) -> Result<()> {
    let mut changed = Vec::new();
    change_rows::each_of_target(tx.store, &target.name(), |logged| {
        let mut row = logged.clone();
        for Json(side) in row.before.iter_mut().chain(&mut row.after) {
            erased.blank(target, side, rejects, values);
        }
        changed.extend((row != logged).then_some(row));
        Ok(())
    })?;
    change_rows::update(tx.store, &changed)
}

fn mapping_notes(tx: &mut Tx<'_>, erased: &Erased<'_>, values: &ErasedValues) -> Result<()> {
    let mut noted = mappings::with_notes(tx.store)?;
    noted.retain(|it| {
        let old_id = [it.domain.text(), it.country.text(), Year::to_cell(it.year), it.old_id.text()];
        erased.old_ids.contains(&old_id) && values.stand_in(&it.note)
    });
    let struck = |it: &StoredMapping| StoredMapping { note: values.struck_from(&it.note).into(), ..it.clone() };
    mappings::replace(tx.store, &noted, &noted.iter().map(struck).collect::<Vec<_>>())
}

/// What its author wrote, and was shown.
fn logged_change(
    tx: &mut Tx<'_>,
    change: i64,
    erased: &Erased<'_>,
    rejects: &RejectKeys,
    values: &mut ErasedValues,
) -> Result<()> {
    let stored = changes::find(tx.store, change)?;
    let mut shown = log::outcome_of(&stored)?;
    for edit in &mut shown.edits {
        let target = Target::named(&edit.table)?;
        for side in edit.before.iter_mut().chain(&mut edit.after) {
            let mut row: LoggedValues = side.drain(..).collect();
            erased.blank(&target, &mut row, rejects, values);
            side.extend(row);
        }
    }
    let findings = shown.findings.iter_mut().flat_map(|it| [&mut it.message].into_iter().chain(&mut it.hint));
    let flows = shown.preview.flows.iter_mut().flat_map(|flow| [&mut flow.from, &mut flow.to]);
    for text in findings.chain(flows).chain(&mut shown.notes).chain([&mut shown.summary]) {
        *text = values.struck_from(text);
    }
    let [summary, reason, comment] =
        [&stored.summary, &stored.reason, &stored.comment].map(|text| values.struck_from(text).into());
    let cleared = StoredChange { summary, reason, comment, outcome: log::outcome_text(&shown)?, ..stored.clone() };
    if cleared == stored { Ok(()) } else { changes::update(tx.store, &cleared) }
}
