//! The names behind IDs: the legacy label of an old ID, and the master's label of a new one.

use std::collections::BTreeSet;
use std::hash::Hash;

use foldhash::HashMap;

use super::address::IdScope;
use super::ods_ids::IdsIn;
use super::transaction::Tx;
use super::{historic_ids, mappings};
use crate::error::Result;
use crate::model::definition::Labelling;
use crate::model::id::Domain;
use crate::model::types::{NewId, WarehouseId};
use crate::model::value::Text;

/// Of several labels, the same one on both databases.
fn greatest<Id: Hash + Eq>(labels: impl IntoIterator<Item = (Id, Text)>) -> HashMap<Id, Text> {
    let mut names: HashMap<Id, Text> = HashMap::default();
    for (id, label) in labels {
        if names.get(&id).map_or(!label.is_empty(), |known| *known < label) {
            names.insert(id, label);
        }
    }
    names
}

pub fn of_old_ids<'a>(
    tx: &mut Tx<'_>,
    scope: IdScope<'_>,
    ids: impl IntoIterator<Item = &'a WarehouseId>,
) -> Result<HashMap<WarehouseId, Text>> {
    Ok(greatest(historic_ids::of_ids(tx.store, scope, ids)?.into_iter().map(|found| (found.id, found.label))))
}

pub fn of_new_ids<'a>(
    tx: &mut Tx<'_>,
    domain: &Domain,
    ids: impl IntoIterator<Item = &'a NewId>,
) -> Result<HashMap<NewId, Text>> {
    let layout = tx.layout.clone();
    let mut unnamed: BTreeSet<NewId> = ids.into_iter().cloned().collect();
    let mut names = HashMap::default();
    for Labelling { feed, id, label } in layout.definition().labelling(domain.index) {
        names.extend(greatest(IdsIn { feed, column: id }.labels(tx, label, &unnamed)?));
        unnamed.retain(|id| !names.contains_key(id));
    }
    Ok(names)
}

/// The name of whatever stands under a warehouse ID: the historic thing, else the new one.
pub fn of_stored(tx: &mut Tx<'_>, scope: IdScope<'_>, id: &WarehouseId) -> Result<Text> {
    if let Some(name) = of_old_ids(tx, scope, [id])?.remove(id) {
        return Ok(name);
    }
    let mapped = mappings::by_old_addresses(tx.store, &[scope.old_address(id)].into())?.into_iter().next();
    let passing = scope.domain.new_id_of(id, tx.stewards.letter(scope.country));
    let new_id = mapped.map(|mapping| mapping.new_id).or(passing);
    Ok(of_new_ids(tx, scope.domain, &new_id)?.into_values().next().unwrap_or_default())
}
