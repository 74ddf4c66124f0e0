//! Notes on groups of held rows. A note changes no data, so it is neither logged nor approved.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::Serialize;

use super::selection::nothing_selected;
use crate::backend::tables::held_notes::StoredNote;
use crate::backend::tables::held_totals::group_address;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{held_notes, held_totals};
use crate::error::{Error, Result};
use crate::model::id::without_zeros;
use crate::model::place::Cause;
use crate::model::selection::HeldSelection;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::{EMPTY, Text};

const MOST_CHARS: usize = 1000;

#[derive(Clone, Debug, Default, Serialize)]
pub struct HeldNote {
    pub note: Text,
    pub owner: Text,
    pub noted_by: Text,
    pub noted_at: Text,
}

/// Those of all groups.
#[derive(Default)]
pub struct HeldNotes(HashMap<Text, StoredNote>);

impl HeldNotes {
    pub(in crate::backend) fn read(tx: &mut Tx<'_>) -> Result<Self> {
        held_notes::all(tx.store).map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, feed: &FeedName, cause: Cause, value: &str, country: Option<&CountryCode>) -> Option<HeldNote> {
        let StoredNote { note, owner, author, at, .. } =
            self.0.get(&group_address(feed, Some(cause), value, country))?.clone();
        Some(HeldNote { note, owner, noted_by: author, noted_at: at })
    }
}

/// The address and value of each group that is selected. An ID may be typed with its padding.
fn groups(tx: &mut Tx<'_>, selection: &HeldSelection) -> Result<BTreeSet<(Text, Text)>> {
    tx.layout.feed(&selection.feed)?;
    let (mut exact, mut unpadded) = (BTreeSet::new(), BTreeSet::new());
    held_totals::each_of_feed(tx.store, &selection.feed, |total| {
        let is_taken = total.cause.is_some_and(|cause| selection.cause.is_none_or(|only| only == cause))
            && selection
                .country
                .as_ref()
                .is_none_or(|only| only.as_str() == total.country.as_deref().unwrap_or_default());
        if is_taken && selection.value.as_ref().is_none_or(|value| *value == total.value) {
            exact.insert((total.address, total.value));
        } else if is_taken && selection.value.as_ref().is_some_and(|value| without_zeros(value.trim()) == total.value) {
            unpadded.insert((total.address, total.value));
        }
        Ok(())
    })?;
    Ok(if exact.is_empty() { unpadded } else { exact })
}

/// What is not given stays as it is. Returns the number of groups.
pub fn write(tx: &mut Tx<'_>, selections: &[HeldSelection], note: Option<&str>, owner: Option<&str>) -> Result<u64> {
    if [note, owner].into_iter().flatten().any(|text| text.chars().count() > MOST_CHARS) {
        return Err(Error::usage(format!("a note or an owner has at most {MOST_CHARS} characters")).hint("shorten it"));
    }
    let mut chosen = BTreeSet::new();
    for selection in selections {
        chosen.extend(groups(tx, selection)?);
    }
    if chosen.is_empty() {
        return Err(nothing_selected());
    }
    let mut stored = held_notes::all(tx.store)?;
    let or_kept = |given: Option<&str>, kept| given.map_or(kept, |text| text.trim().replace('\0', "\u{2400}").into());
    let noted = |(address, value): (Text, Text)| {
        let (kept_note, kept_owner) = stored.remove(&address).map_or((EMPTY, EMPTY), |it| (it.note, it.owner));
        let (note, owner) = (or_kept(note, kept_note), or_kept(owner, kept_owner));
        StoredNote { address, value, note, owner, author: tx.user.into(), at: tx.now.clone() }
    };
    let notes: Vec<_> = chosen.into_iter().map(noted).collect();
    held_notes::put(tx.store, &notes)?;
    Ok(notes.len() as u64)
}
