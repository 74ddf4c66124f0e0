//! Scores given pairs, such as mappings or collisions, among a bounded sample of their country's records.

use std::collections::BTreeSet;

use super::queue::Named;
use super::shape::Shape;
use super::sides::Sides;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{historic_ids, mappings};
use crate::error::Result;
use crate::model::matching::{Records, Study};
use crate::model::types::{NewId, WarehouseId, Year};

/// This many mappings teach which columns to trust. Where there are fewer, other records show which words are rare.
const SAMPLE: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    Alike,
    Doubtful,
    /// The two records have no column in which both have a value.
    Unknown,
}

/// One for each pair.
pub fn likenesses(
    tx: &mut Tx<'_>,
    scope: IdScope<'_>,
    year: Option<Year>,
    pairs: &[(WarehouseId, NewId)],
) -> Result<Vec<Likeness>> {
    let layout = tx.layout.clone();
    let Some(shape) = Shape::of(layout.definition(), scope.domain) else {
        return Ok(vec![Likeness::Unknown; pairs.len()]);
    };
    let mut found = Vec::new();
    for batch in pairs.chunks(BATCH) {
        found.extend(judge(tx, &Sides { shape: &shape, scope, year }, batch)?);
    }
    Ok(found)
}

fn judge(tx: &mut Tx<'_>, sides: &Sides<'_>, pairs: &[(WarehouseId, NewId)]) -> Result<Vec<Likeness>> {
    let Sides { shape, scope, year } = *sides;
    let mut sample = mappings::first_of_scope(tx.store, scope, SAMPLE)?;
    sample.retain(|mapping| mapping.year == year);
    let sampled = sample.iter().map(|mapping| (mapping.old_id.clone(), mapping.new_id.clone()));
    let (mut old_ids, mut new_ids): (BTreeSet<_>, BTreeSet<_>) = sampled.chain(pairs.iter().cloned()).unzip();
    let lacking = SAMPLE - sample.len();
    if lacking > 0 {
        old_ids.extend(historic_ids::starting_at(tx.store, scope, "", lacking)?);
        for source in shape.sources.iter().filter(|source| source.makes_masters) {
            new_ids.extend(source.ids.starting_with(tx, "", lacking)?);
        }
    }
    let mut records = Records::new(shape.columns.clone(), shape.label);
    let (mut old, mut new) = (Named::new(), Named::new());
    sides.each_old(tx, Some(&old_ids), std::iter::empty(), |id, cells| {
        records.push_old(cells);
        old.push(id, &[]);
    })?;
    sides.each_new(tx, Some(&new_ids), |id, cells| {
        records.push_new(cells);
        new.push(id, &[]);
    })?;
    let numbers = |old_id: &WarehouseId, new_id: &NewId| old.number_of(old_id).zip(new.number_of(new_id));
    if pairs.iter().all(|(old_id, new_id)| numbers(old_id, new_id).is_none()) {
        return Ok(vec![Likeness::Unknown; pairs.len()]);
    }
    for (old, new) in sample.iter().filter_map(|mapping| numbers(&mapping.old_id, &mapping.new_id)) {
        records.mapped(old, new);
    }
    let study = Study::new(records, &tx.store.watch)?;
    let likeness = |(old_id, new_id): &(WarehouseId, NewId)| match numbers(old_id, new_id)
        .map(|(old, new)| study.compare(old, new))
    {
        Some(comparison) if comparison.doubtful => Likeness::Doubtful,
        Some(comparison) if !comparison.reasons.is_empty() => Likeness::Alike,
        _ => Likeness::Unknown,
    };
    Ok(pairs.iter().map(likeness).collect())
}
