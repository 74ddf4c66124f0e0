//! PostgreSQL keeps a lock on each table and index that a transaction has read, and by default has room for about 7,800
//! locks in all. Reading the country tables of 60 feeds in 25 countries takes more, so there each read gives its up.

use std::sync::Arc;

use crate::backend::tables::layout::Layout;
use crate::db::{Dialect, Store};
use crate::error::Result;

/// Of feeds and countries, each of up to nine locks. Up to here, reads are spared the two further round trips.
const MOST_PAIRS_KEPT_LOCKED: usize = 200;

/// For the rest of the transaction. Adopted tables stay locked when they are read by themselves: publishing needs that.
pub fn release_if_many(store: &mut Store, layout: &Arc<Layout>) -> Result<()> {
    let pairs = layout.definition().feeds.len() * layout.countries.len();
    if layout.dialect != Dialect::Postgres || layout.definition().citus || pairs <= MOST_PAIRS_KEPT_LOCKED {
        return Ok(());
    }
    let layout = layout.clone();
    let schema_start = format!("\"{}_", layout.definition().schemas.warehouse);
    store.release_locks_of(Box::new(move |statement| {
        // What follows is like `de"."supplier_loaded"`.
        let mut names = statement.split(&schema_start).skip(1).filter_map(|rest| rest.split('"').nth(2));
        names.any(|name| layout.is_country_table(name))
    }))
}
