//! Whole rows of masters and texts, old and new, for matching. Each comes as its feed's values.

use std::collections::BTreeSet;

use super::address::IdScope;
use super::ods_ids::IdsIn;
use super::transaction::Tx;
use crate::db::{Batch, Lookup, quote};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::types::WarehouseId;
use crate::model::value::Row;

fn select(feed: &Feed, from: &str) -> String {
    let columns: Vec<_> = feed.columns.iter().map(|column| format!("t.{}", quote(&column.name))).collect();
    format!("SELECT {} FROM {from} t", columns.join(", "))
}

/// A country's imported or adopted rows: all, or those with these IDs.
pub fn each_legacy(
    tx: &mut Tx<'_>,
    IdsIn { feed, column }: IdsIn<'_>,
    scope: IdScope<'_>,
    only: Option<&BTreeSet<WarehouseId>>,
    each: impl FnMut(&mut Row) -> Result<()>,
) -> Result<()> {
    let statement = select(feed, &tx.layout.legacy_rows(feed, scope.country));
    let Some(ids) = only else { return tx.store.each(&statement, &[], each) };
    let column = &feed.columns[column];
    let by = vec![(format!("t.{}", quote(&column.name)), tx.layout.stored_type(column))];
    let lookup = Lookup { indexed: tx.layout.adoption(feed, scope.country).is_none(), ..Lookup::new(statement, by) };
    let stored = ids.iter().filter(|id| scope.domain.fits(id)).map(|id| scope.domain.stored(id.clone()));
    tx.store.lookup(&lookup, &Batch::singles(stored), each)
}

/// The ODS's rows that are not deleted.
pub fn each_live(tx: &mut Tx<'_>, feed: &Feed, each: impl FnMut(&mut Row) -> Result<()>) -> Result<()> {
    tx.store.each(&format!("{} WHERE t._deleted_fg = 0", select(feed, &tx.layout.ods_rows(feed))), &[], each)
}
