//! The statements that make a feed's tables and indexes.

use compact_str::format_compact;
use xxhash_rust::xxh3::xxh3_64;

use crate::backend::tables::layout::TablePlan;
use crate::db::postgres::rights::Template;
use crate::db::{Dialect, Name, quote};

impl TablePlan {
    pub fn template(&self) -> Template {
        if self.is_legacy { Template::ReadOnly } else { Template::Loaded }
    }

    fn key_list(&self) -> String {
        self.key.iter().map(|column| quote(column)).collect::<Vec<_>>().join(", ")
    }

    fn creation_with(&self, dialect: Dialect, constraint: &str) -> String {
        let columns: Vec<_> = self.table.fields.iter().map(|field| dialect.column(&field.name, field.kind)).collect();
        let options = dialect.table_options(self.arrangement);
        format!("CREATE TABLE {} ({}{constraint}){options}", self.table.sql, columns.join(", "))
    }

    pub fn creation(&self, dialect: Dialect) -> String {
        self.creation_with(dialect, &format!(", PRIMARY KEY ({})", self.key_list()))
    }

    /// For PostgreSQL; [`Self::late_key`] follows. Without a primary key, a table that is published for logical
    /// replication could not be updated unless its whole row identifies it.
    pub fn creation_without_key(&self) -> String {
        format!("{}; ALTER TABLE {} REPLICA IDENTITY FULL", self.creation_with(Dialect::Postgres, ""), self.table.sql)
    }

    /// A unique index, since adding a primary key would make readers wait.
    pub fn late_key(&self) -> String {
        let columns = format!("({})", self.key_list());
        format!("CREATE UNIQUE INDEX {} ON {} {columns}", quote(&self.index_name("key", &columns).name), self.table.sql)
    }

    /// It is a hash, so that it never runs past 63 bytes or into another's.
    fn index_name(&self, kind: &str, columns: &str) -> Name {
        let hash = xxh3_64(format!("{} {columns}", self.table.sql).as_bytes());
        Name::new(&self.table.name.schema, format_compact!("{kind}_{hash:016x}"))
    }

    /// Each index's name and statement.
    pub fn index_statements(&self, dialect: Dialect) -> Vec<(Name, String)> {
        let index = |columns: &String| {
            let name = self.index_name("by", columns);
            // PostgreSQL puts an index in its table's schema, and refuses to be told so.
            let own_name = if dialect == Dialect::Postgres { quote(&name.name) } else { dialect.table(&name) };
            (name, format!("CREATE INDEX IF NOT EXISTS {own_name} ON {} {columns}", self.table.sql))
        };
        self.indexes.iter().map(index).collect()
    }
}
