//! The shapes of tables, and rows on their way into one.

use super::dialect::{Dialect, Name, SqlType, quote};
use crate::model::value::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: Text,
    pub kind: SqlType,
}

impl Field {
    pub fn new(name: impl Into<Text>, kind: SqlType) -> Self {
        Self { name: name.into(), kind }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub name: Name,
    /// Quoted, ready for a statement.
    pub sql: String,
    pub fields: Vec<Field>,
}

impl Table {
    pub fn new(dialect: Dialect, name: Name, fields: Vec<Field>) -> Self {
        Self { sql: dialect.table(&name), name, fields }
    }

    pub fn column_list(&self) -> String {
        self.fields.iter().map(|field| quote(&field.name)).collect::<Vec<_>>().join(", ")
    }

    pub fn select(&self) -> String {
        format!("SELECT {} FROM {}", self.column_list(), self.sql)
    }

    pub fn probes(&self, fields: &[usize]) -> Vec<(String, SqlType)> {
        fields.iter().map(|&field| (quote(&self.fields[field].name), self.fields[field].kind)).collect()
    }

    /// Finds whole rows by the fields of these names.
    pub fn by_named(&self, names: &[&str]) -> Lookup {
        let position = |name: &&str| self.fields.iter().position(|field| field.name == *name);
        self.by(&names.iter().filter_map(position).collect::<Vec<_>>())
    }

    /// Finds whole rows by these fields.
    pub fn by(&self, fields: &[usize]) -> Lookup {
        let by_leading_key = fields == [0] && self.fields[0].kind == SqlType::Code;
        Lookup {
            keyed_table: by_leading_key.then(|| self.sql.clone()),
            ..Lookup::new(self.select(), self.probes(fields))
        }
    }
}

/// A statement without its WHERE clause, to be run for many keys.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub statement: String,
    /// The expressions that a key's values are compared with.
    pub by: Vec<(String, SqlType)>,
    /// Without an index, all keys must be looked for in one pass.
    pub indexed: bool,
    /// Where the one value is the table's leading key and each row's first cell, so that a stretch can be read instead.
    pub keyed_table: Option<String>,
}

impl Lookup {
    pub fn new(statement: String, by: Vec<(String, SqlType)>) -> Self {
        Self { statement, by, indexed: true, keyed_table: None }
    }

    /// By one of keybridge's own text columns.
    pub fn by_code(statement: String, column: &str) -> Self {
        Self::new(statement, vec![(column.to_owned(), SqlType::Code)])
    }
}

/// The cells of many rows, one after the other, in one allocation.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    text: String,
    ends: Vec<usize>,
}

impl Batch {
    pub fn of<R: AsRef<[Text]>>(rows: impl IntoIterator<Item = R>) -> Self {
        let mut batch = Self::default();
        rows.into_iter().for_each(|row| batch.extend(row.as_ref()));
        batch
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub fn extend(&mut self, cells: &[Text]) {
        cells.iter().for_each(|cell| self.push(cell));
    }

    pub fn append(&mut self, other: &Self) {
        let start = self.text.len();
        self.text.push_str(&other.text);
        self.ends.extend(other.ends.iter().map(|end| start + end));
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(self.ends.as_slice())
    }

    pub fn cells(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn cell(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}
