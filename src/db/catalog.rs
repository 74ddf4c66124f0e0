//! What tables and views the database has, whoever made them.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{Dialect, Field, Name, SqlType, Store, Table, quote, record};
use crate::error::{Error, Result};
use crate::model::value::Text;

/// It is written as SQL's keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum ObjectKind {
    Table,
    View,
    Index,
}

record! {
    pub struct CatalogRow {
        pub schema: Text,
        pub name: Text,
        pub kind: ObjectKind,
    }
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub name: Name,
    pub kind: ObjectKind,
}

const POSTGRES_RELATIONS: &str = "pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace";

impl Store {
    /// Other encodings lack letters. SQL_ASCII stores any, but counts, cuts and lowers them as bytes.
    pub fn check_encoding(&mut self) -> Result<()> {
        let (statement, expected, hint) = match self.dialect {
            Dialect::Sqlite => ("SELECT encoding FROM pragma_encoding", "UTF-8", "let keybridge make a new file"),
            Dialect::Postgres => (
                "SELECT current_setting('server_encoding')",
                "UTF8",
                "make one with CREATE DATABASE name TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C.UTF-8'",
            ),
        };
        let encoding = self.value(statement, &[])?;
        if encoding == expected {
            return Ok(());
        }
        Err(Error::environment(format!("the database's encoding is {encoding}, and keybridge needs {expected}"))
            .hint(hint))
    }

    /// Every object, by its [`Dialect::folded`] name.
    pub fn relations(&mut self) -> Result<HashMap<Name, Relation>> {
        let statement = match self.dialect {
            Dialect::Sqlite => {
                "SELECT '', name, CASE type WHEN 'trigger' THEN 'table' ELSE type END FROM sqlite_master".to_owned()
            }
            Dialect::Postgres => format!(
                "SELECT n.nspname, c.relname, CASE c.relkind WHEN 'v' THEN 'view' WHEN 'i' THEN 'index' ELSE 'table' END \
                 FROM {POSTGRES_RELATIONS} WHERE n.nspname NOT IN ('pg_catalog', 'pg_toast', 'information_schema')"
            ),
        };
        let relations = self.select(&statement, &[])?.into_iter().map(|CatalogRow { schema, name, kind }| {
            let name = Name { schema, name };
            (self.dialect.folded(&name), Relation { name, kind })
        });
        Ok(relations.collect())
    }

    /// The quoted names of those of keybridge's tables that lack one. On SQLite, all are made with theirs.
    pub fn without_primary_key<'a>(&mut self, tables: impl Iterator<Item = &'a Table>) -> Result<BTreeSet<Text>> {
        if self.dialect == Dialect::Sqlite {
            return Ok(BTreeSet::new());
        }
        let names: serde_json::Value = tables.map(|table| table.sql.as_str()).collect();
        let statement = "SELECT name FROM json_array_elements_text(CAST($1 AS json)) name, to_regclass(name) found \
            WHERE found IS NOT NULL AND NOT EXISTS (SELECT 1 FROM pg_catalog.pg_index WHERE indrelid = found AND indisprimary)";
        Ok(self.select(statement, &[names.to_string().as_str().into()])?.into_iter().collect())
    }

    /// PostgreSQL's.
    pub fn schemas(&mut self) -> Result<BTreeSet<Text>> {
        Ok(self.rows("SELECT CAST(nspname AS text) FROM pg_catalog.pg_namespace", &[])?.into_iter().flatten().collect())
    }

    /// Whether the table or view exists, and this role, or else the login, may select from it.
    /// It is an error if row-level security would hide rows from a role that is named.
    pub fn may_read(&mut self, role: Option<&str>, name: &Name) -> Result<bool> {
        if self.dialect == Dialect::Sqlite {
            return Ok(!self.fields(name).unwrap_or_default().is_empty());
        }
        let readable = format!(
            "{POSTGRES_RELATIONS}, COALESCE(CAST(NULLIF($3, '') AS name), current_user) who \
             WHERE CAST(n.nspname AS text) = $1 AND CAST(c.relname AS text) = $2 \
             AND has_schema_privilege(who, n.oid, 'USAGE') AND has_any_column_privilege(who, c.oid, 'SELECT')"
        );
        let params = [(&name.schema).into(), (&name.name).into(), role.unwrap_or_default().into()];
        // The login's own reads fail by themselves, but a report that reads the role's views would just lack rows.
        let restricted = format!(
            "{readable} AND c.relrowsecurity AND (c.relforcerowsecurity OR NOT pg_has_role(who, c.relowner, 'USAGE')) \
             AND NOT (SELECT rolsuper OR rolbypassrls FROM pg_catalog.pg_roles WHERE rolname = who)"
        );
        if let Some(role) = role
            && self.any(&restricted, &params)?
        {
            let table = self.dialect.plain(name);
            return Err(Error::environment(format!("row-level security can hide rows of {table} from {role}")).hint(
                format!(
                    "adopt a view whose owner sees every row, or give BYPASSRLS to {} and to each steward's login",
                    quote(role)
                ),
            ));
        }
        self.any(&readable, &params)
    }

    /// A table's or view's columns in order, each with the nearest of our types; none if there is no such object.
    pub fn fields(&mut self, name: &Name) -> Result<Vec<Field>> {
        let rows: Vec<(Text, Text)> = match self.dialect {
            Dialect::Sqlite => self
                .select("SELECT name, type FROM pragma_table_xinfo($1)", &[self.dialect.plain(name).as_str().into()])?,
            Dialect::Postgres => self.select(
                &format!(
                    "SELECT a.attname, pg_catalog.format_type(COALESCE(NULLIF(t.typbasetype, 0), t.oid), NULL) \
                     FROM {POSTGRES_RELATIONS} \
                     JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped \
                     JOIN pg_catalog.pg_type t ON t.oid = a.atttypid \
                     WHERE CAST(n.nspname AS text) = $1 AND CAST(c.relname AS text) = $2 ORDER BY a.attnum"
                ),
                &[(&name.schema).into(), (&name.name).into()],
            )?,
        };
        Ok(rows
            .into_iter()
            .map(|(name, declared)| Field::new(name, nearest_type(self.dialect, &declared.to_lowercase())))
            .collect())
    }
}

/// `Code` stands for a type that must be cast to be of use.
fn nearest_type(dialect: Dialect, declared: &str) -> SqlType {
    let has = |parts: &[&str]| parts.iter().any(|part| declared.contains(part));
    match (dialect, declared) {
        // The rules of https://sqlite.org/datatype3.html, section 3.1.
        (Dialect::Sqlite, _) if has(&["int"]) => SqlType::Bigint,
        (Dialect::Sqlite, _) if has(&["char", "clob", "text"]) => SqlType::Text,
        (Dialect::Sqlite, _) => SqlType::Code,
        (_, "smallint") => SqlType::Smallint,
        (_, "integer") => SqlType::Integer,
        (_, "bigint") => SqlType::Bigint,
        // Floats are left out: a cast to numeric would round a real to six digits, while its text is exact.
        (_, "numeric") => SqlType::Decimal,
        (_, "date") => SqlType::Date,
        (_, "timestamp without time zone") => SqlType::Timestamp,
        (_, "text" | "character varying") => SqlType::Text,
        (_, "character") => SqlType::Padded,
        _ => SqlType::Code,
    }
}
