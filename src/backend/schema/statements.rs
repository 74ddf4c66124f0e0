//! The statements that make a feed's tables and indexes.

use compact_str::format_compact;
use xxhash_rust::xxh3::xxh3_64;

use crate::backend::tables::layout::TablePlan;
use crate::db::postgres::rights::Template;
use crate::db::{Dialect, Name, literal, quote};

impl TablePlan {
    pub fn template(&self) -> Template {
        if self.is_legacy { Template::ReadOnly } else { Template::Loaded }
    }

    fn key_list(&self) -> String {
        self.key.iter().map(|column| quote(column)).collect::<Vec<_>>().join(", ")
    }

    fn creation_of(&self, dialect: Dialect, mut parts: Vec<String>) -> String {
        let options = dialect.table_options(self.arrangement, self.table.fields.len());
        parts.splice(..0, self.table.fields.iter().map(|field| dialect.column(&field.name, field.kind)));
        format!("CREATE TABLE {} ({}){options}", self.table.sql, parts.join(", "))
    }

    pub fn creation(&self, dialect: Dialect) -> String {
        self.creation_of(dialect, vec![format!("PRIMARY KEY ({})", self.key_list())])
    }

    /// For PostgreSQL; [`Self::late_key`] follows. Until it has a primary key, a table that is published for logical
    /// replication can only be updated if its whole row identifies it.
    pub fn creation_without_key(&self) -> String {
        let filled: String = self.key.iter().map(|column| format!(", ALTER {} SET NOT NULL", quote(column))).collect();
        let creation = self.creation_of(Dialect::Postgres, Vec::new());
        format!("{creation}; ALTER TABLE {} REPLICA IDENTITY FULL{filled}", self.table.sql)
    }

    /// The unique index's name and statement.
    pub fn late_key(&self) -> (Name, String) {
        let columns = format!("({})", self.key_list());
        let name = self.index_name("key", &columns);
        let statement =
            format!("CREATE UNIQUE INDEX IF NOT EXISTS {} ON {} {columns}", quote(&name.name), self.table.sql);
        (name, statement)
    }

    /// Makes that index the primary key, unless a reader has the table or it has one already.
    pub fn key_promotion(&self) -> String {
        let (table, index) = (&self.table.sql, quote(&self.late_key().0.name));
        let block = format!(
            "BEGIN LOCK {table} NOWAIT; ALTER TABLE {table} ADD PRIMARY KEY USING INDEX {index}, REPLICA IDENTITY DEFAULT; \
             EXCEPTION WHEN lock_not_available OR object_not_in_prerequisite_state OR invalid_table_definition THEN END"
        );
        format!("DO {}", literal(&block))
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
