//! The shapes of tables, and values on their way into a statement.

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

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The same table, for reading only these fields. They keep their order.
    #[must_use]
    pub fn only(mut self, names: &[&str]) -> Self {
        self.fields.retain(|field| names.contains(&field.name.as_str()));
        self
    }

    /// A name that the table's fields leave out is one of keybridge's own text columns.
    pub fn probes(&self, names: &[&str]) -> Vec<Probe> {
        let kind = |name: &str| self.position(name).map_or(SqlType::Code, |at| self.fields[at].kind);
        names.iter().map(|name| (quote(name), kind(name))).collect()
    }

    /// Finds whole rows by these columns.
    pub fn by(&self, names: &[&str]) -> Lookup {
        self.lookup_in(self.sql.clone(), names)
    }

    /// Finds whole rows by their first field, where `condition` fixes what stands before that in the table's key.
    pub fn within(&self, condition: &str) -> Lookup {
        let first: Vec<_> = self.fields.iter().take(1).map(|field| field.name.as_str()).collect();
        self.lookup_in(format!("({} WHERE {condition}) within_rows", self.select()), &first)
    }

    fn lookup_in(&self, rows: String, names: &[&str]) -> Lookup {
        let (columns, by) = (self.column_list(), self.probes(names));
        let statement = format!("SELECT {columns} FROM {rows}");
        let stretch = match by.as_slice() {
            [(key, SqlType::Code)] => Some(match self.position(names[0]) {
                None => Stretch { statement: format!("SELECT {columns}, {key} FROM {rows}"), rows, key_at: None },
                key_at => Stretch { statement: statement.clone(), rows, key_at },
            }),
            _ => None,
        };
        Lookup { table: Some(self.sql.clone()), stretch, ..Lookup::new(statement, by) }
    }
}

/// An expression that a key's value is compared with, and its type.
pub type Probe = (String, SqlType);

/// A statement without its WHERE clause, to be run for many keys.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub statement: String,
    pub by: Vec<Probe>,
    /// Without an index, all keys must be looked for in one pass.
    pub indexed: bool,
    /// The one table that it reads, if that is known. Writes to the others need not be waited for.
    pub table: Option<String>,
    pub stretch: Option<Stretch>,
}

/// How a look-up by one column that is ordered by bytes reads all rows between two keys.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// What follows FROM.
    pub rows: String,
    pub statement: String,
    /// None where the statement adds the key as a last cell.
    pub key_at: Option<usize>,
}

impl Lookup {
    pub fn new(statement: String, by: Vec<Probe>) -> Self {
        Self { statement, by, indexed: true, table: None, stretch: None }
    }

    /// The first expression that keys are compared with.
    pub fn leading(&self) -> &str {
        self.by.first().map_or("", |(expression, _)| expression)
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
        for row in rows {
            batch.extend(row.as_ref());
        }
        batch
    }

    /// Rows of one cell each.
    pub fn singles(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut batch = Self::default();
        for cell in cells {
            batch.push(cell.as_ref());
        }
        batch
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub fn extend(&mut self, cells: &[Text]) {
        for cell in cells {
            self.push(cell);
        }
    }

    pub fn append(&mut self, other: &Self) {
        let start = self.text.len();
        self.text.push_str(&other.text);
        self.ends.extend(other.ends.iter().map(|end| start + end));
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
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

#[derive(Clone, Debug)]
pub enum Param {
    Text(Text),
    Integer(i64),
    Bytes(Vec<u8>),
}

impl From<&str> for Param {
    fn from(text: &str) -> Self {
        Param::Text(text.into())
    }
}

impl From<&Text> for Param {
    fn from(text: &Text) -> Self {
        Param::Text(text.clone())
    }
}

impl From<Text> for Param {
    fn from(text: Text) -> Self {
        Param::Text(text)
    }
}

impl From<i64> for Param {
    fn from(number: i64) -> Self {
        Param::Integer(number)
    }
}

/// The values of a statement that is put together piece by piece.
#[derive(Clone, Debug, Default)]
pub struct Params(pub Vec<Param>);

impl Params {
    /// Returns the value's placeholder.
    pub fn bind(&mut self, value: impl Into<Param>) -> String {
        self.0.push(value.into());
        format!("${}", self.0.len())
    }
}
