//! Finds the holds that a steward has chosen.

use compact_str::CompactStringExt;

use crate::backend::tables::holds;
use crate::backend::tables::holds::SelectedHold;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::definition::{Definition, Feed};
use crate::model::id::without_zeros;
use crate::model::selection::HeldSelection;
use crate::model::value::{EMPTY, Text, integer_text};
use crate::spill::{Sorted, Sorter};

/// What the feed's holds may name as their subject where the value is an ID whose zeros count.
fn subjects_that_keep_zeros(definition: &Definition, feed: &Feed) -> Vec<Text> {
    let mut subjects = Vec::new();
    for (column, id) in feed.id_columns().filter(|(_, id)| definition.domains[id.domain].keep_zeros) {
        subjects.push(definition.domains[id.domain].name.text());
        if let Some(reference) = id.reference {
            subjects.push(definition.feeds[reference.master].name.text());
        }
        if feed.key.contains(&column) {
            subjects.push(EMPTY);
        }
        if let Some((parent, _)) = feed.parent().filter(|(_, on)| on.contains(&column)) {
            subjects.push(definition.feeds[parent].name.text());
        }
    }
    subjects
}

/// The feed's [`SelectedHold`]s that any of the selections matches, sorted by source key and country.
pub fn selected_holds(tx: &mut Tx<'_>, feed: &Feed, selections: &[HeldSelection]) -> Result<Sorted> {
    let mut sorter = tx.sorter(4);
    let push = |sorter: &mut Sorter, hold: &SelectedHold| {
        let country = hold.country.as_deref().unwrap_or_default();
        sorter.push_as(&[&hold.source_key, country, &integer_text(hold.position)].join_compact("\0"), hold)
    };
    let exact_subjects = subjects_that_keep_zeros(tx.layout.definition(), feed);
    for selection in selections.iter().filter(|selection| selection.feed == feed.name) {
        let before = sorter.count();
        holds::each_selected(tx.store, feed, selection, |hold| push(&mut sorter, &hold))?;
        // An ID may be typed with its padding; but where zeros count, the exact value is the one that is meant.
        let value = selection.value.as_deref().map(|value| without_zeros(value.trim()).into());
        if sorter.count() == before && value != selection.value {
            holds::each_selected(tx.store, feed, &HeldSelection { value, ..selection.clone() }, |hold| {
                if exact_subjects.contains(&hold.subject) { Ok(()) } else { push(&mut sorter, &hold) }
            })?;
        }
    }
    sorter.finish()
}

pub fn nothing_selected() -> Error {
    Error::refused("no held row matches").hint("`keybridge held` lists the groups, with their causes and values")
}
