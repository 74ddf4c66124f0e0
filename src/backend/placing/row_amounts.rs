//! The amounts of source rows, wherever they are placed.

use super::caches::Caches;
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::model::amounts::Amounts;
use crate::model::definition::Feed;
use crate::model::value::Row;

/// An item's currency may be its header's.
pub fn add_amounts(tx: &mut Tx<'_>, feed: &Feed, rows: &[&Row], amounts: &mut Amounts) -> Result<()> {
    if feed.amount.is_none() {
        return Ok(());
    }
    for placement in Caches::new(tx).answer(tx.store, rows.len(), |placer, at| placer.amount_only(feed, rows[at]))? {
        amounts.add(&placement.currency, &placement.amount);
    }
    Ok(())
}
