//! `keybridge.held_notes`: what stewards tell each other about a group of held rows.

use foldhash::HashMap;

use crate::db::{Batch, Store, record};
use crate::error::Result;
use crate::model::value::Text;

record! {
    pub struct StoredNote in "held_notes" {
        /// That of the group's totals.
        pub address: Text,
        /// The group's value.
        pub value: Text,
        pub note: Text,
        pub owner: Text,
        pub author: Text,
        pub at: Text,
    }
}

/// By address.
pub fn all(store: &mut Store) -> Result<HashMap<Text, StoredNote>> {
    let notes: Vec<StoredNote> = store.records("", &[])?;
    Ok(notes.into_iter().map(|note| (note.address.clone(), note)).collect())
}

/// One with neither words nor an owner is removed.
pub fn put(store: &mut Store, notes: &[StoredNote]) -> Result<()> {
    store.delete_records::<StoredNote>(&["address"], &Batch::singles(notes.iter().map(|note| &note.address)))?;
    store.insert_records(notes.iter().filter(|it| !it.note.is_empty() || !it.owner.is_empty()))
}
