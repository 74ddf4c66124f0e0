//! Rows with named, typed fields, on top of the store's canonical text.
//!
//! [`record!`] declares one of keybridge's own tables as a struct. A query that is not a whole table reads into a
//! tuple. Either way, a stored value that its type cannot read is an error, never a default.

use compact_str::ToCompactString;

use super::{Batch, Dialect, Field, Lookup, Name, Param, SqlType, Store, Table};
use crate::config::OWN_SCHEMA;
use crate::error::{Error, Result};
use crate::model::value::{Text, flag_text};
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

/// Makes columns of types that are stored as `Display` writes them and `FromStr` reads them.
macro_rules! stored_as_written {
    ($sql_type:ident: $($type:ty),+) => {$(
        impl $crate::backend::store::Column for $type {
            const TYPE: $crate::backend::store::SqlType = $crate::backend::store::SqlType::$sql_type;

            fn to_cell(&self) -> $crate::model::value::Text {
                compact_str::ToCompactString::to_compact_string(self)
            }

            fn from_cell(cell: $crate::model::value::Text) -> Result<Self, $crate::model::value::Text> {
                cell.parse().map_err(|_| cell)
            }
        }
    )+};
}
pub(crate) use stored_as_written;

stored_as_written!(Bigint: i64, u64, u32);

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

    /// `what` names the cell in the error.
    pub fn take<T: Column>(&mut self, what: &str) -> Result<T> {
        let cell = self.0.next().map(std::mem::take);
        let cell = cell.ok_or_else(|| Error::environment(format!("a stored row ends before {what}")))?;
        T::from_cell(cell).map_err(|cell| {
            Error::environment(format!("{what} holds {}, which keybridge cannot read", quoted(&cell)))
                .hint("was the table edited by hand? Put the value back, or restore a backup")
        })
    }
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

macro_rules! tuple_from_row {
    ($($part:ident)+) => {
        impl<$($part: FromRow),+> FromRow for ($($part,)+) {
            fn from_cells(cells: &mut Cells<'_>) -> Result<Self> {
                Ok(($($part::from_cells(cells)?,)+))
            }
        }
    };
}
tuple_from_row!(A B);
tuple_from_row!(A B C);
tuple_from_row!(A B C D);

/// A row of one of keybridge's own tables.
pub trait Record: FromRow {
    const NAME: &'static str;

    fn fields() -> Vec<Field>;

    fn to_row(&self) -> Vec<Text>;

    fn table(dialect: Dialect) -> Table {
        Table::new(dialect, Name::new(OWN_SCHEMA, Self::NAME), Self::fields())
    }
}

/// Declares a struct whose fields are the columns of the table `keybridge.NAME`.
macro_rules! record {
    ($(#[$about:meta])* pub struct $name:ident in $table:literal {
        $($(#[$field_about:meta])* pub $field:ident: $type:ty,)+
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[$field_about])* pub $field: $type,)+
        }

        impl $crate::backend::store::FromRow for $name {
            fn from_cells(cells: &mut $crate::backend::store::Cells<'_>) -> $crate::error::Result<Self> {
                Ok(Self { $($field: cells.take(concat!($table, ".", stringify!($field)))?,)+ })
            }
        }

        impl $crate::backend::store::Record for $name {
            const NAME: &'static str = $table;

            fn fields() -> Vec<$crate::backend::store::Field> {
                use $crate::backend::store::{Column, Field};
                vec![$(Field::new(stringify!($field), <$type as Column>::TYPE),)+]
            }

            fn to_row(&self) -> Vec<$crate::model::value::Text> {
                vec![$($crate::backend::store::Column::to_cell(&self.$field),)+]
            }
        }
    };
}
pub(crate) use record;

impl Store {
    /// The quoted name of a record's table.
    pub fn name_of<R: Record>(&self) -> String {
        self.dialect.table(&Name::new(OWN_SCHEMA, R::NAME))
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
        let mut rows = Vec::new();
        self.each_as(statement, params, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    pub fn first<T: FromRow>(&mut self, statement: &str, params: &[Param]) -> Result<Option<T>> {
        Ok(self.select(statement, params)?.into_iter().next())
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

    pub fn insert_records<'a, R: Record + 'a>(&mut self, records: impl IntoIterator<Item = &'a R>) -> Result<()> {
        self.insert(&R::table(self.dialect), &Batch::of(records.into_iter().map(R::to_row)))
    }
}
