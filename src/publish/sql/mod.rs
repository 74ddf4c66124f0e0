//! SQLite and PostgreSQL as targets. `schema` has the statements, and `faults` says what their errors mean.

mod faults;
mod schema;

use self::faults::fault;
use self::schema::Schema;
use super::target::{Action, Each, RowMark, Sent, Target, TargetTable};
use crate::db::{Batch, Database, Store};
use crate::model::value::Text;
use crate::progress::Watch;

pub fn open(database: &Database, schema: &str, memory: usize, watch: &Watch) -> Sent<Box<dyn Target>> {
    let mut store = Store::open(database, true, watch.clone()).map_err(fault)?;
    store.limit_cache(memory);
    Ok(Box::new(SqlTarget(Schema::new(store, schema))))
}

struct SqlTarget(Schema);

impl Target for SqlTarget {
    fn begin(&mut self) -> Sent<()> {
        self.0.begin().map_err(fault)
    }

    fn states(&mut self) -> Sent<Vec<(Text, Text)>> {
        self.0.states().map_err(fault)
    }

    fn column_names(&mut self, table: &str) -> Sent<Option<Vec<Text>>> {
        self.0.column_names(table).map_err(fault)
    }

    fn create(&mut self, table: &TargetTable) -> Sent<()> {
        self.0.create(table).map_err(fault)
    }

    fn alter(&mut self, was: &TargetTable, is: &TargetTable) -> Sent<()> {
        self.0.alter(was, is).map_err(fault)
    }

    fn drop_table(&mut self, table: &str) -> Sent<()> {
        self.0.drop_table(table).map_err(fault)
    }

    fn each_mark(&mut self, table: &TargetTable, groups: Option<&[Text]>, each: Each<'_, RowMark>) -> Sent<()> {
        self.0.each_mark(table, groups, each).map_err(fault)
    }

    fn each_row(&mut self, table: &TargetTable, each: crate::db::Each<'_>) -> Sent<()> {
        self.0.each_row(table, each).map_err(fault)
    }

    fn stage(&mut self, table: &TargetTable, action: Action, rows: &Batch) -> Sent<()> {
        self.0.stage(table, action, rows).map_err(fault)
    }

    fn apply(&mut self, table: &TargetTable) -> Sent<()> {
        self.0.apply(table).map_err(fault)
    }

    fn commit(&mut self, name: &str, state: &str) -> Sent<()> {
        self.0.commit(name, state).map_err(fault)
    }
}
