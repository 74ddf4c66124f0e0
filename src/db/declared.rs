//! A table's columns with the database's own types, for a view that must look like that table.

use super::{Dialect, Name, Store, record};
use crate::error::Result;
use crate::model::value::Text;

record! {
    pub struct DeclaredColumn {
        pub name: Text,
        /// On PostgreSQL as a cast takes it, without a length, and for a domain its base type. On SQLite as written.
        pub type_name: Text,
        /// As COLLATE takes it. Empty on SQLite, and for a type that has none.
        pub collation: Text,
    }
}

const POSTGRES_COLUMNS: &str = "WITH RECURSIVE typed AS ( \
        SELECT a.attnum, a.attname, a.attcollation, a.atttypid AS type_id FROM pg_catalog.pg_attribute a \
        JOIN pg_catalog.pg_class c ON c.oid = a.attrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
        WHERE n.nspname = CAST(CAST($1 AS text) AS name) AND c.relname = CAST(CAST($2 AS text) AS name) \
        AND a.attnum > 0 AND NOT a.attisdropped \
        AND has_column_privilege(CAST(CAST($3 AS text) AS name), c.oid, a.attnum, 'SELECT') \
        UNION ALL SELECT attnum, attname, attcollation, t.typbasetype \
        FROM typed JOIN pg_catalog.pg_type t ON t.oid = type_id WHERE t.typtype = 'd') \
    SELECT attname, pg_catalog.format_type(type_id, -1), CAST(CAST(NULLIF(attcollation, 0) AS regcollation) AS text) \
    FROM typed JOIN pg_catalog.pg_type t ON t.oid = type_id WHERE t.typtype <> 'd' ORDER BY attnum";

impl Store {
    /// The columns in order; on PostgreSQL those that this role may read.
    pub fn declared_columns(&mut self, name: &Name, role: &str) -> Result<Vec<DeclaredColumn>> {
        match self.dialect {
            Dialect::Sqlite => self.select(
                "SELECT name, type, '' FROM pragma_table_xinfo($1) WHERE hidden <> 1",
                &[self.dialect.plain(name).as_str().into()],
            ),
            Dialect::Postgres => {
                self.select(POSTGRES_COLUMNS, &[(&name.schema).into(), (&name.name).into(), role.into()])
            }
        }
    }
}
