//! `keybridge.stretches`: long runs of historic numbers, with the widest gap in each.

use super::address::IdScope;
use crate::db::{Batch, Store, record};
use crate::error::Result;
use crate::model::value::Text;

record! {
    pub struct DenseRun in "stretches" {
        /// Of its last number.
        pub address: Text,
        pub first_id: u128,
        pub last_id: u128,
        pub widest_gap: u128,
    }
}

/// In order, up to `most` of those that end at or after this number.
pub fn ending_from(store: &mut Store, scope: IdScope<'_>, number: u128, most: usize) -> Result<Vec<DenseRun>> {
    let clauses = format!("WHERE address >= $1 AND address < $2 ORDER BY address LIMIT {most}");
    store.records(&clauses, &[scope.number_address(number).into(), scope.after_numbers().into()])
}

pub fn replace(store: &mut Store, removed: &[DenseRun], added: &[DenseRun]) -> Result<()> {
    store.delete_records::<DenseRun>(&["address"], &Batch::singles(removed.iter().map(|run| &run.address)))?;
    store.insert_records(added)
}
