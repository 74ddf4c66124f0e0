//! A feed's indexes are built at the end of its first load, which is several times faster than row by row. On PostgreSQL
//! that includes its tables' keys.
//!
//! They are left out until then, and never dropped for it: on PostgreSQL that would make readers wait.

use crate::backend::tables::layout::Layout;
use crate::db::{Dialect, Store};
use crate::error::Result;
use crate::model::definition::Feed;

/// The statements for those of the feed's indexes that are not there yet.
pub fn lacking(store: &mut Store, layout: &Layout, feed: &Feed) -> Result<Vec<String>> {
    let (dialect, present, keyless) = (layout.dialect, store.relations()?, store.tables_without_key()?);
    let mut statements = Vec::new();
    for plan in layout.tables(feed) {
        statements.extend(keyless.contains(&plan.table.name).then(|| plan.late_key()));
        let lacking =
            plan.index_statements(dialect).into_iter().filter(|(name, _)| !present.contains_key(&dialect.folded(name)));
        statements.extend(lacking.map(|(_, statement)| statement));
    }
    Ok(statements)
}

/// Returns false where some are lacking and this login may not build them.
pub fn build(store: &mut Store, layout: &Layout, feed: &Feed) -> Result<bool> {
    let statements = lacking(store, layout, feed)?;
    let owned = "pg_catalog.pg_class WHERE oid = to_regclass($1) AND pg_has_role(relowner, 'USAGE')";
    if layout.dialect == Dialect::Postgres && !store.any(owned, &[layout.current(feed).sql.as_str().into()])? {
        return Ok(statements.is_empty());
    }
    for (done, statement) in statements.iter().enumerate() {
        store.watch.working("indexing", (done as u64, statements.len() as u64), 0)?;
        store.create_index(statement)?;
    }
    Ok(true)
}
