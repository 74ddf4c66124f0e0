//! `keybridge.refusals`: the matches that stewards have rejected, and the old IDs that have no successor.

use std::collections::BTreeSet;

use super::address::IdScope;
use crate::db::{Batch, Store, ToRow, record};
use crate::error::Result;
use crate::model::types::{CountryCode, DomainName, NewId, WarehouseId, Year};

const COLUMNS: [&str; 5] = ["domain", "country", "year", "old_id", "new_id"];

record! {
    pub struct Refusal in "refusals" {
        pub domain: DomainName,
        pub country: CountryCode,
        pub year: Option<Year>,
        pub old_id: WarehouseId,
        /// None refuses every new ID.
        pub new_id: Option<NewId>,
    }
}

fn batch<'a>(refusals: impl IntoIterator<Item = &'a Refusal>) -> Batch {
    Batch::of(refusals.into_iter().map(Refusal::to_row).collect::<BTreeSet<_>>())
}

pub fn of_scope(store: &mut Store, scope: IdScope<'_>) -> Result<Vec<Refusal>> {
    store.records("WHERE domain = $1 AND country = $2", &[(&scope.domain.name).into(), scope.country.into()])
}

/// Those of these that are stored.
pub fn among<'a>(store: &mut Store, refusals: impl IntoIterator<Item = &'a Refusal>) -> Result<Vec<Refusal>> {
    store.find_records(&COLUMNS, &batch(refusals))
}

pub fn replace(store: &mut Store, removed: &[&Refusal], added: &[&Refusal]) -> Result<()> {
    store.delete_records::<Refusal>(&COLUMNS, &batch(removed.iter().copied()))?;
    store.insert_records(added.iter().copied())
}
