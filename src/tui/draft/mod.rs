//! The draft: a steward's edits to countries, rules, mappings and ranges, before they are committed.
//!
//! Forms, pastes and imports add a [`DraftedEdit`] for each row. [`Draft`] holds them with undo and redo, and has the
//! backend check them after every change, so that grids can mark the faulty ones. `file` keeps them on disk. Nobody
//! else sees them until the review commits them all as one change.

mod edit;
pub mod file;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use self::edit::{DraftedEdit, DraftedEdits, EditState, edits, unread_warnings, unreadable};
use crate::model::finding::{Finding, Level};
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::{Row, Text};
use crate::tui::jobs::{Fetch, Jobs};

/// Undo forgets its oldest steps once they hold more rows than this together.
const ROWS_REMEMBERED: usize = 1_000_000;

/// The flag marks a row that is added: it may take a key that another edit frees.
type Identity = (StewardTable, Row, bool);

/// The first error of each faulty row, by its place in the draft.
pub type Faults = Arc<HashMap<usize, Finding>>;

#[derive(Default)]
pub struct Draft {
    /// Typed in a review that was left, for the next.
    pub reason: String,
    entries: DraftedEdits,
    places: HashMap<Identity, usize>,
    undone: Vec<DraftedEdits>,
    earlier: Vec<DraftedEdits>,
    version: u64,
    saved: u64,
    check: Fetch<u64, Faults>,
    checks: u64,
}

/// The stored row that an edit is about, or else the row that it adds.
fn identity(edit: &Edit) -> Identity {
    let row = edit.before.as_ref().or(edit.after.as_ref()).map_or(&[][..], Vec::as_slice);
    (edit.table, edit.table.identity(row), edit.before.is_none())
}

impl Draft {
    pub fn entries(&self) -> &DraftedEdits {
        &self.entries
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// Changes with the rows, and with what is known of their faults.
    pub fn stamp(&self) -> (u64, u64) {
        (self.version, self.checks)
    }

    pub fn is_checking(&self) -> bool {
        self.check.is_working()
    }

    pub fn faults(&self) -> Faults {
        self.check
            .last()
            .filter(|(version, _)| **version == self.version)
            .map(|(_, faults)| faults.clone())
            .unwrap_or_default()
    }

    pub fn faulty(&self) -> usize {
        self.faults().len()
    }

    pub fn state(&self, place: usize) -> EditState {
        EditState::of(&self.entries[place].edit, self.faults().contains_key(&place))
    }

    /// The place of the edit to this stored row, or of the edit that adds it.
    pub fn place_of(&self, table: StewardTable, row: &[Text]) -> Option<usize> {
        let [stored, added] = [false, true].map(|adds| self.places.get(&(table, table.identity(row), adds)).copied());
        let is_it =
            |place: &usize| self.entries[*place].edit.before.as_ref().is_some_and(|before| row.starts_with(before));
        stored.filter(is_it).or(added).or(stored)
    }

    /// The place of the edit that this one would replace.
    pub fn place_taken_by(&self, edit: &Edit) -> Option<usize> {
        self.places.get(&identity(edit)).copied()
    }

    /// Adds edits, in place of earlier ones to the same rows.
    pub fn add(&mut self, added: Vec<DraftedEdit>) {
        let identities: HashSet<Identity> = added.iter().map(|entry| identity(&entry.edit)).collect();
        let earlier = self.entries.iter().enumerate().filter(|(_, entry)| identities.contains(&identity(&entry.edit)));
        self.replace(&earlier.map(|(place, _)| place).collect::<Vec<_>>(), added);
    }

    /// Puts an edit in place of the one at `place`. What its file left unread is still unread.
    pub fn mend(&mut self, place: usize, edit: Edit) {
        let unread_columns = self.entries[place].unread_columns.clone();
        self.replace(&[place], vec![DraftedEdit { edit, unreadable: None, unread_columns }]);
    }

    /// One step that can be undone: drops the edits at these places, and adds others.
    pub fn replace(&mut self, dropped: &[usize], added: Vec<impl Into<DraftedEdit>>) {
        let gone: HashSet<usize> = dropped.iter().copied().collect();
        let kept = self.entries.iter().enumerate().filter(|(place, _)| !gone.contains(place));
        let entries =
            kept.map(|(_, entry)| entry.clone()).chain(added.into_iter().map(|added| Arc::new(added.into()))).collect();
        self.step_to(Arc::new(entries));
    }

    pub fn clear(&mut self) {
        self.step_to(DraftedEdits::default());
        self.reason.clear();
    }

    /// What is committed cannot come back by undo: the Log undoes it.
    pub fn committed(&mut self) {
        self.set(DraftedEdits::default());
        self.reason.clear();
        self.earlier.clear();
        self.undone.clear();
    }

    pub fn recover(&mut self, entries: DraftedEdits) {
        self.set(entries);
        self.saved = self.version;
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(entries) = self.earlier.pop() {
            let left = self.set(entries);
            self.undone.push(left);
        }
    }

    pub fn redo(&mut self) {
        if let Some(entries) = self.undone.pop() {
            let left = self.set(entries);
            self.earlier.push(left);
        }
    }

    fn step_to(&mut self, entries: DraftedEdits) {
        let left = self.set(entries);
        self.earlier.push(left);
        self.undone.clear();
        while self.earlier.len() > 1 && self.earlier.iter().map(|state| state.len()).sum::<usize>() > ROWS_REMEMBERED {
            self.earlier.remove(0);
        }
    }

    fn set(&mut self, entries: DraftedEdits) -> DraftedEdits {
        self.version += 1;
        self.places = entries.iter().enumerate().map(|(place, entry)| (identity(&entry.edit), place)).collect();
        std::mem::replace(&mut self.entries, entries)
    }

    /// The edits, if they have changed since the last call.
    pub fn take_unsaved(&mut self) -> Option<DraftedEdits> {
        if self.saved == self.version {
            return None;
        }
        self.saved = self.version;
        Some(self.entries.clone())
    }

    /// Keeps the check of the edits current.
    pub fn sync(&mut self, jobs: &mut Jobs) {
        if self.is_empty() {
            return;
        }
        let entries = self.entries.clone();
        let checked = self.check.want(jobs, self.version, move |backend, _| {
            let errors = backend.check(&edits(&entries))?.into_iter().filter(|finding| finding.level == Level::Error);
            Ok(Arc::new(
                errors.rev().filter_map(|finding| Some((finding.edit?, finding))).chain(unreadable(&entries)).collect(),
            ))
        });
        self.checks += u64::from(checked);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn country(code: &str, name: &str) -> Edit {
        let after = Some([code, name, "", ""].map(Text::from).to_vec());
        Edit { table: StewardTable::Countries, before: None, after, line: None }
    }

    #[test]
    fn a_second_edit_to_a_row_replaces_the_first_and_undo_brings_it_back() {
        let mut draft = Draft::default();
        draft.add(vec![country("SI", "Slovenja").into(), country("ME", "").into()]);
        draft.add(vec![country("SI", "Slovenia").into()]);
        assert_eq!(edits(draft.entries()), [country("ME", ""), country("SI", "Slovenia")]);
        draft.undo();
        assert_eq!(edits(draft.entries()), [country("SI", "Slovenja"), country("ME", "")]);
        draft.redo();
        assert_eq!(draft.place_of(StewardTable::Countries, &["SI".into()]), Some(1));
    }

    #[test]
    fn a_row_that_is_added_leaves_an_edit_to_its_stored_namesake() {
        let (stored, added) = (country("SI", "Slovenia").after, country("SI", "Sierra Leone"));
        let renamed = Edit { before: stored.clone(), ..country("SV", "Slovenia") };
        let mut draft = Draft::default();
        draft.add(vec![renamed.clone().into()]);
        draft.add(vec![added.clone().into()]);
        assert_eq!(edits(draft.entries()), [renamed, added.clone()]);
        assert_eq!(
            [stored, added.after].map(|row| draft.place_of(StewardTable::Countries, &row.unwrap())),
            [Some(0), Some(1)]
        );
    }
}
