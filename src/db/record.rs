//! Rows with named, typed fields, on top of the store's canonical text.
//!
//! [`record!`] declares one of keybridge's own tables as a struct. A stored value that its type cannot read is an error, never a default.

use compact_str::ToCompactString;

use rust_decimal::Decimal;

use super::catalog::ObjectKind;
use super::dialect::{Dialect, Name, SqlType};
use super::store::Store;
use super::table::{Batch, Field, Lookup, Param, Table};
use crate::error::{Error, Result};
use crate::model::definition::OWN_SCHEMA;
use crate::model::guard::Guard;
use crate::model::key::Fingerprint;
use crate::model::place::Cause;
use crate::model::release::Decision;
use crate::model::status::{ChangeStatus, RunStatus};
use crate::model::steward::Role;
use crate::model::types::{CountryCode, DomainName, FeedName, NewId, WarehouseId, Year};
use crate::model::value::{Row, Text, flag_text, integer_text};
use crate::model::words::quoted;

/// A value that is stored in one column.
pub trait Column: Sized {
    const TYPE: SqlType = SqlType::Code;

    fn to_cell(&self) -> Text;

    /// Gives the cell back if it is no such value.
    fn from_cell(cell: Text) -> Result<Self, Text>;
}

impl Column for Text {
    fn to_cell(&self) -> Text {
        self.clone()
    }

    #[inline]
    fn from_cell(cell: Text) -> Result<Self, Text> {
        Ok(cell)
    }
}

impl Column for bool {
    const TYPE: SqlType = SqlType::Bigint;

    fn to_cell(&self) -> Text {
        flag_text(*self)
    }

    fn from_cell(cell: Text) -> Result<Self, Text> {
        match cell.as_str() {
            "0" => Ok(false),
            "1" => Ok(true),
            _ => Err(cell),
        }
    }
}

/// None is the empty text, so the column is text whatever `T` is.
impl<T: Column> Column for Option<T> {
    fn to_cell(&self) -> Text {
        self.as_ref().map(T::to_cell).unwrap_or_default()
    }

    fn from_cell(cell: Text) -> Result<Self, Text> {
        if cell.is_empty() { Ok(None) } else { T::from_cell(cell).map(Some) }
    }
}

/// Makes columns of types that are stored as a function writes them and `FromStr` reads them.
macro_rules! stored_as_written {
    ($sql_type:ident, $write:expr => $($type:ty),+) => {$(
        impl $crate::db::Column for $type {
            const TYPE: $crate::db::SqlType = $crate::db::SqlType::$sql_type;

            fn to_cell(&self) -> $crate::model::value::Text {
                $write(self)
            }

            fn from_cell(cell: $crate::model::value::Text) -> Result<Self, $crate::model::value::Text> {
                cell.parse().map_err(|_| cell)
            }
        }
    )+};
}

stored_as_written!(Bigint, |number: &Self| integer_text(*number) => i64, u64, u32, usize);
stored_as_written!(Smallint, |number: &Self| integer_text(*number) => u16);
stored_as_written!(Code, Self::to_compact_string => u128, Decimal, Fingerprint, Year, ObjectKind, Guard);
stored_as_written!(Code, |name: &Self| Text::new(name.into_str()) => Cause, ChangeStatus, Decision, Role, RunStatus);

macro_rules! stored_as_text {
    ($($type:ty),+) => {$(
        impl Column for $type {
            fn to_cell(&self) -> Text {
                self.text()
            }

            fn from_cell(cell: Text) -> Result<Self, Text> {
                Ok(cell.into())
            }
        }

        impl From<&$type> for Param {
            fn from(value: &$type) -> Self {
                Param::Text(value.text())
            }
        }
    )+};
}
stored_as_text!(NewId, WarehouseId, CountryCode, FeedName, DomainName);

/// A value that is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Json<T>(pub T);

impl<T: serde::Serialize + serde::de::DeserializeOwned> Column for Json<T> {
    fn to_cell(&self) -> Text {
        serde_json::json!(self.0).to_compact_string()
    }

    fn from_cell(cell: Text) -> Result<Self, Text> {
        serde_json::from_str(&cell).map(Json).map_err(|_| cell)
    }
}

/// A row's cells, taken from left to right.
pub struct Cells<'a>(std::slice::IterMut<'a, Text>);

impl<'a> Cells<'a> {
    pub fn of(row: &'a mut [Text]) -> Self {
        Self(row.iter_mut())
    }

    /// The next `count` cells, which are a user's.
    pub fn values(&mut self, count: usize) -> Row {
        self.0.by_ref().take(count).map(std::mem::take).collect()
    }

    /// All cells but the last `left`.
    pub fn values_before(&mut self, left: usize) -> Row {
        self.values(self.0.len().saturating_sub(left))
    }

    /// `what` names the cell in the error.
    #[inline]
    pub fn take<T: Column>(&mut self, what: &str) -> Result<T> {
        let Some(cell) = self.0.next() else { return Err(unreadable(what, None)) };
        T::from_cell(std::mem::take(cell)).map_err(|cell| unreadable(what, Some(&cell)))
    }
}

#[cold]
fn unreadable(what: &str, cell: Option<&str>) -> Error {
    let Some(cell) = cell else { return Error::environment(format!("a stored row ends before {what}")) };
    Error::environment(format!("{what} holds {}, which keybridge cannot read", quoted(cell)))
        .hint("was the table edited by hand? Put the value back, or restore a backup")
}

/// What a row of an answer can be read as.
pub trait FromRow: Sized {
    fn from_cells(cells: &mut Cells<'_>) -> Result<Self>;

    fn from_row(row: &mut [Text]) -> Result<Self> {
        Self::from_cells(&mut Cells::of(row))
    }
}

impl<T: Column> FromRow for T {
    fn from_cells(cells: &mut Cells<'_>) -> Result<Self> {
        cells.take("a stored value")
    }
}

/// What can be written as a row.
pub trait ToRow {
    fn to_row(&self) -> Row;
}

impl<T: Column> ToRow for T {
    fn to_row(&self) -> Row {
        vec![self.to_cell()]
    }
}

impl<A: FromRow, B: FromRow> FromRow for (A, B) {
    fn from_cells(cells: &mut Cells<'_>) -> Result<Self> {
        Ok((A::from_cells(cells)?, B::from_cells(cells)?))
    }
}

impl<A: ToRow, B: ToRow> ToRow for (A, B) {
    fn to_row(&self) -> Row {
        [self.0.to_row(), self.1.to_row()].concat()
    }
}

/// A row of one of keybridge's own tables, or some of its columns.
pub trait Record: FromRow + ToRow {
    const NAME: &'static str;

    fn fields() -> Vec<Field>;

    fn write_to(&self, batch: &mut Batch);

    fn table_name() -> Name {
        Name::new(OWN_SCHEMA, Self::NAME)
    }

    fn table(dialect: Dialect) -> Table {
        Table::new(dialect, Self::table_name(), Self::fields())
    }
}

/// Declares a struct whose fields are columns of the table `keybridge.NAME`. Without `in NAME`, it is a row of an answer.
macro_rules! record {
    ($(#[$about:meta])* pub struct $name:ident { $($fields:tt)+ }) => {
        $crate::db::record! { $(#[$about])* pub struct $name in "an answer" { $($fields)+ } }
    };
    ($(#[$about:meta])* pub struct $name:ident in $table:literal {
        $($(#[$field_about:meta])* pub $field:ident $(as $column:literal)?: $type:ty,)+
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[$field_about])* pub $field: $type,)+
        }

        impl $crate::db::FromRow for $name {
            fn from_cells(cells: &mut $crate::db::Cells<'_>) -> $crate::error::Result<Self> {
                Ok(Self { $($field: cells.take(concat!(stringify!($field), " in ", $table))?,)+ })
            }
        }

        impl $crate::db::ToRow for $name {
            fn to_row(&self) -> $crate::model::value::Row {
                vec![$($crate::db::Column::to_cell(&self.$field),)+]
            }
        }

        impl $crate::db::Record for $name {
            const NAME: &'static str = $table;

            fn fields() -> Vec<$crate::db::Field> {
                use $crate::db::{Column, Field};
                vec![$(Field::new(None$(.or(Some($column)))?.unwrap_or(stringify!($field)), <$type as Column>::TYPE),)+]
            }

            fn write_to(&self, batch: &mut $crate::db::Batch) {
                $(batch.push(&$crate::db::Column::to_cell(&self.$field));)+
            }
        }
    };
}
pub(crate) use record;

impl Store {
    /// The quoted name of a record's table.
    pub fn name_of<R: Record>(&self) -> String {
        self.dialect.table(&R::table_name())
    }

    pub fn each_as<T: FromRow>(
        &mut self,
        statement: &str,
        params: &[Param],
        mut each: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.each(statement, params, |row| each(T::from_row(row)?))
    }

    pub fn select<T: FromRow>(&mut self, statement: &str, params: &[Param]) -> Result<Vec<T>> {
        self.rows(statement, params)?.iter_mut().map(|row| T::from_row(row)).collect()
    }

    pub fn first<T: FromRow>(&mut self, statement: &str, params: &[Param]) -> Result<Option<T>> {
        Ok(self.select(statement, params)?.into_iter().next())
    }

    /// The answer of a statement that always gives one row, such as a count.
    pub fn one<T: FromRow>(&mut self, statement: &str, params: &[Param]) -> Result<T> {
        self.first(statement, params)?.ok_or_else(|| {
            Error::environment("a row of keybridge's own is missing")
                .hint("was a table emptied by hand? Restore a backup")
        })
    }

    pub fn find_as<T: FromRow>(&mut self, lookup: &Lookup, keys: &Batch) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.lookup(lookup, keys, |row| {
            rows.push(T::from_row(row)?);
            Ok(())
        })?;
        Ok(rows)
    }

    /// `clauses` is what follows the table's name, such as `WHERE run = $1`.
    pub fn records<R: Record>(&mut self, clauses: &str, params: &[Param]) -> Result<Vec<R>> {
        self.select(&format!("{} {clauses}", R::table(self.dialect).select()), params)
    }

    pub fn each_record<R: Record>(
        &mut self,
        clauses: &str,
        params: &[Param],
        each: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        self.each_as(&format!("{} {clauses}", R::table(self.dialect).select()), params, each)
    }

    /// The records that have one of `keys` in these columns.
    pub fn find_records<R: Record>(&mut self, by: &[&str], keys: &Batch) -> Result<Vec<R>> {
        self.find_as(&R::table(self.dialect).by(by), keys)
    }

    pub fn insert_records<'a, R: Record + 'a>(&mut self, records: impl IntoIterator<Item = &'a R>) -> Result<()> {
        let mut batch = Batch::default();
        for record in records {
            record.write_to(&mut batch);
        }
        self.insert(&R::table(self.dialect), &batch)
    }

    pub fn delete_records<R: Record>(&mut self, by: &[&str], keys: &Batch) -> Result<()> {
        self.delete(&R::table(self.dialect), by, keys)
    }

    pub fn delete_where<R: Record>(&mut self, condition: &str, params: &[Param]) -> Result<()> {
        self.execute(&format!("DELETE FROM {} WHERE {condition}", self.name_of::<R>()), params)
    }

    pub fn count_where<R: Record>(&mut self, condition: &str, params: &[Param]) -> Result<u64> {
        self.one(&format!("SELECT COUNT(*) FROM {} WHERE {condition}", self.name_of::<R>()), params)
    }

    /// The number after the highest in a column that counts up from 1.
    pub fn next_number<R: Record>(&mut self, column: &str) -> Result<i64> {
        self.one(&format!("SELECT COALESCE(MAX({column}), 0) + 1 FROM {}", self.name_of::<R>()), &[])
    }
}
