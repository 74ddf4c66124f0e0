//! Adds columns to many tables at once.
//!
//! SQLite's ADD COLUMN only edits the table's text in `sqlite_master`, and then parses the whole schema again. So all
//! tables but one get that same edit here (https://sqlite.org/lang_altertable.html#otheralter), and the last one's
//! ALTER has SQLite read and check them all, and tell other connections.

use foldhash::HashMap;

use super::{Dialect, Field, Name, SqlType, Store, literal, record};
use crate::error::Result;
use crate::model::value::Text;

pub struct NewColumns {
    pub table: Name,
    pub fields: Vec<Field>,
}

record! {
    pub struct TableText {
        pub row: i64,
        pub name: Text,
        pub sql: Text,
    }
}

impl NewColumns {
    /// None for a table that is not as keybridge writes them, or a column that the stored rows might not satisfy.
    fn added_to(&self, sql: &str) -> Option<String> {
        let (columns, key) = sql.rsplit_once(", PRIMARY KEY (")?;
        let is_plain =
            key.trim_end_matches(" WITHOUT ROWID").strip_suffix("))").is_some_and(|key| !key.contains(['(', ')']));
        if !is_plain || self.fields.iter().any(|field| field.kind == SqlType::Code) {
            return None;
        }
        let added: Vec<_> = self.fields.iter().map(|field| Dialect::Sqlite.column(&field.name, field.kind)).collect();
        Some(format!("{columns}, {}, PRIMARY KEY ({key}", added.join(", ")))
    }
}

impl Store {
    /// Only in a transaction. Each table is named once.
    pub fn add_columns(&mut self, mut tables: Vec<NewColumns>) -> Result<()> {
        tables.retain(|table| !table.fields.is_empty());
        let Some(last) = tables.pop() else { return Ok(()) };
        if self.dialect == Dialect::Sqlite {
            tables = self.edit_table_texts(tables)?;
        }
        for NewColumns { table, fields } in tables.into_iter().chain([last]) {
            for field in fields {
                let column = self.dialect.column(&field.name, field.kind);
                self.script(&format!("ALTER TABLE {} ADD COLUMN {column}", self.dialect.table(&table)))?;
            }
        }
        Ok(())
    }

    /// Returns the tables that are left to alter.
    fn edit_table_texts(&mut self, tables: Vec<NewColumns>) -> Result<Vec<NewColumns>> {
        let texts = self.select::<TableText>("SELECT rowid, name, sql FROM sqlite_master WHERE type = 'table'", &[])?;
        let texts: HashMap<_, _> = texts.iter().map(|text| (text.name.as_str(), text)).collect();
        let (mut script, mut left) = ("PRAGMA writable_schema = ON".to_owned(), Vec::new());
        for table in tables {
            let stored = texts.get(self.dialect.plain(&table.table).as_str());
            match stored.and_then(|stored| Some((stored.row, literal(&table.added_to(&stored.sql)?)))) {
                Some((row, sql)) => {
                    script += format!("; UPDATE sqlite_master SET sql = {sql} WHERE rowid = {row}").as_str()
                }
                None => left.push(table),
            }
        }
        let engine = self.engine(None)?;
        let edited = engine.script(&script);
        engine.script("PRAGMA writable_schema = OFF")?;
        edited.map(|()| left)
    }
}
