//! A feed's indexes are built at the end of its first load, which is several times faster than row by row.
//!
//! They are left out until then, and never dropped for it: on PostgreSQL that would make readers wait. There the tables'
//! keys are late too. Each is built as a unique index, and made the primary key when no reader has the table.

use crate::backend::tables::layout::{Layout, TablePlan};
use crate::db::postgres::rights;
use crate::db::{Dialect, Store};
use crate::error::Result;
use crate::model::definition::Feed;

#[derive(Default)]
pub struct LateIndexes {
    /// For those that are not there yet.
    pub indexes: Vec<String>,
    /// For the tables that have no primary key yet, after their indexes.
    pub primary_keys: Vec<String>,
}

impl LateIndexes {
    pub fn of(store: &mut Store, layout: &Layout, feed: &Feed) -> Result<Self> {
        let plans = layout.tables(feed);
        let keyless = without_primary_key(store, &plans)?;
        Self::lacking(store, layout, &plans, &keyless)
    }

    /// What a first load has had to leave. Quick where it has left nothing.
    pub fn left_over(store: &mut Store, layout: &Layout, feed: &Feed) -> Result<Self> {
        let plans = layout.tables(feed);
        let keyless = without_primary_key(store, &plans)?;
        if keyless.is_empty() { Ok(Self::default()) } else { Self::lacking(store, layout, &plans, &keyless) }
    }

    fn lacking(store: &mut Store, layout: &Layout, plans: &[TablePlan], keyless: &[&TablePlan]) -> Result<Self> {
        let (dialect, present) = (layout.dialect, store.relations()?);
        let all =
            keyless.iter().map(|plan| plan.late_key()).chain(plans.iter().flat_map(|it| it.index_statements(dialect)));
        let lacking = all.filter(|(name, _)| !present.contains_key(&dialect.folded(name)));
        // Only tables from before `citus = true` can lack one there, and their unique indexes will do.
        let to_promote = keyless.iter().filter(|_| !layout.definition().citus);
        Ok(Self {
            indexes: lacking.map(|(_, statement)| statement).collect(),
            primary_keys: to_promote.map(|plan| plan.key_promotion()).collect(),
        })
    }

    /// Returns false where some are lacking and this login may not build them.
    pub fn build(&self, store: &mut Store) -> Result<bool> {
        if !self.indexes.is_empty() && !may_alter(store)? {
            return Ok(false);
        }
        for (done, statement) in self.indexes.iter().enumerate() {
            store.watch.working("indexing", (done as u64, self.indexes.len() as u64), 0)?;
            store.create_index(statement)?;
        }
        Ok(true)
    }

    /// Shortly before the commit, since readers wait from here on.
    pub fn make_keys_primary(&self, store: &mut Store) -> Result<()> {
        if self.primary_keys.is_empty() || store.is_rehearsing() || !may_alter(store)? {
            return Ok(());
        }
        store.script(&self.primary_keys.join("; "))
    }
}

fn may_alter(store: &mut Store) -> Result<bool> {
    Ok(store.dialect == Dialect::Sqlite || rights::is_owner(store)?)
}

fn without_primary_key<'a>(store: &mut Store, plans: &'a [TablePlan]) -> Result<Vec<&'a TablePlan>> {
    let names = store.without_primary_key(plans.iter().map(|plan| &plan.table))?;
    Ok(plans.iter().filter(|plan| names.contains(plan.table.sql.as_str())).collect())
}
