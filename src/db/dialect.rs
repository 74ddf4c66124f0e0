//! Names, types and the few pieces of SQL in which the two databases differ. All quoting happens here.

use crate::model::value::{Text, Type};

const WIDE_COLUMNS: usize = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

/// A table or a view. On SQLite the schema is a prefix.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    pub schema: Text,
    pub name: Text,
}

impl Name {
    pub fn new(schema: &str, name: impl Into<Text>) -> Self {
        Self { schema: schema.into(), name: name.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SqlType {
    /// keybridge's own text: ordered by bytes, and never NULL.
    Code,
    Text,
    /// Zero-padded IDs. On PostgreSQL of the CHAR family, so that an adopted CHAR key's index serves the views.
    Padded,
    Smallint,
    Integer,
    Bigint,
    Decimal,
    Date,
    Timestamp,
}

impl SqlType {
    pub fn is_integer(self) -> bool {
        matches!(self, SqlType::Smallint | SqlType::Integer | SqlType::Bigint)
    }

    pub fn is_text(self) -> bool {
        matches!(self, SqlType::Code | SqlType::Text | SqlType::Padded)
    }
}

impl From<Type> for SqlType {
    fn from(kind: Type) -> Self {
        match kind {
            Type::Text => SqlType::Text,
            Type::Integer => SqlType::Bigint,
            Type::Decimal => SqlType::Decimal,
            Type::Date => SqlType::Date,
            Type::Timestamp => SqlType::Timestamp,
            Type::Boolean => SqlType::Smallint,
        }
    }
}

pub fn quote(identifier: &str) -> String {
    quoted_with("\"", identifier)
}

fn quoted_with(mark: &str, text: &str) -> String {
    if text.contains(mark) {
        [mark, &text.replace(mark, &mark.repeat(2)), mark].concat()
    } else {
        [mark, text, mark].concat()
    }
}

/// For the constants of views, which cannot be bound. Everywhere else values are bound.
pub fn literal(text: &str) -> String {
    quoted_with("'", text)
}

impl Dialect {
    /// As a user would write it, for messages.
    pub fn plain(self, name: &Name) -> String {
        match self {
            Dialect::Sqlite if name.schema.is_empty() => name.name.to_string(),
            Dialect::Sqlite => format!("{}_{}", name.schema, name.name),
            Dialect::Postgres => format!("{}.{}", name.schema, name.name),
        }
    }

    pub fn table(self, name: &Name) -> String {
        match self {
            Dialect::Sqlite => quote(&self.plain(name)),
            Dialect::Postgres => format!("{}.{}", quote(&name.schema), quote(&name.name)),
        }
    }

    /// Equal for two names that the database takes for one.
    pub fn folded(self, name: &Name) -> Name {
        match self {
            Dialect::Sqlite => Name::new("", self.plain(name).to_ascii_lowercase()),
            Dialect::Postgres => name.clone(),
        }
    }

    pub fn type_name(self, kind: SqlType) -> &'static str {
        match (self, kind) {
            (Dialect::Sqlite, kind) if kind.is_integer() => "INTEGER",
            (Dialect::Sqlite, _) => "TEXT",
            (_, SqlType::Code | SqlType::Text) => "text",
            (_, SqlType::Padded) => "bpchar",
            (_, SqlType::Smallint) => "smallint",
            (_, SqlType::Integer) => "integer",
            (_, SqlType::Bigint) => "bigint",
            (_, SqlType::Decimal) => "numeric",
            (_, SqlType::Date) => "date",
            (_, SqlType::Timestamp) => "timestamp",
        }
    }

    pub fn column(self, name: &str, kind: SqlType) -> String {
        let constraint = match (self, kind) {
            (Dialect::Postgres, SqlType::Code) => " COLLATE \"C\" NOT NULL",
            (Dialect::Sqlite, SqlType::Code) => " NOT NULL",
            _ => "",
        };
        [&quote(name), " ", self.type_name(kind), constraint].concat()
    }

    /// A column of the only table after FROM. SQLite parses every view whenever it opens the file, and a name alone
    /// takes a third of the work. In double quotes, one that it cannot find would become a string.
    pub fn column_of(self, alias: &str, name: &str) -> String {
        match self {
            Dialect::Sqlite => quoted_with("`", name),
            Dialect::Postgres => [alias, ".", &quote(name)].concat(),
        }
    }

    /// Text comes out in the database's own collation, so that every branch of a view agrees.
    pub fn cast(self, expression: &str, kind: SqlType) -> String {
        let cast = format!("CAST({expression} AS {})", self.type_name(kind));
        match self {
            Dialect::Postgres if kind.is_text() && kind != SqlType::Code => format!("({cast} COLLATE \"default\")"),
            _ => cast,
        }
    }

    /// A stored decimal as views show it: SQLite keeps it exactly, as text, which would compare wrongly.
    /// REAL, since NUMERIC makes a whole amount an integer, and divides it as one.
    pub fn as_number(self, expression: &str) -> String {
        match self {
            Dialect::Sqlite => format!("CAST({expression} AS REAL)"),
            Dialect::Postgres => expression.to_owned(),
        }
    }

    /// Equal, or both NULL, in a form that a join can hash or index.
    pub fn same(self, left: &str, right: &str) -> String {
        match self {
            Dialect::Sqlite => format!("{left} IS {right}"),
            Dialect::Postgres => format!("COALESCE(CAST({left} AS text), '') = COALESCE(CAST({right} AS text), '')"),
        }
    }

    pub fn by_bytes(self, text: &str) -> String {
        match self {
            Dialect::Sqlite => text.to_owned(),
            Dialect::Postgres => format!("({text} COLLATE \"C\")"),
        }
    }

    /// Lower case beyond ASCII, whatever the database's locale.
    pub fn lower(self, text: &str) -> String {
        match self {
            Dialect::Sqlite => format!("keybridge_lower({text})"),
            Dialect::Postgres => format!("lower({text} COLLATE \"default\")"),
        }
    }

    pub fn contains(self, text: &str, part: &str) -> String {
        format!("{}({text}, {part}) > 0", if self == Dialect::Sqlite { "instr" } else { "strpos" })
    }

    pub fn table_options(self, arrangement: Arrangement, columns: usize) -> &'static str {
        match (self, arrangement) {
            // Without row IDs, each row of over 1,000 bytes would take a page of its own.
            (Dialect::Sqlite, _) if columns >= WIDE_COLUMNS => "",
            (Dialect::Sqlite, Arrangement::SmallIndexes) => "",
            (Dialect::Sqlite, _) => " WITHOUT ROWID",
            (Dialect::Postgres, Arrangement::UpdatedInPlace) => " WITH (fillfactor = 92)",
            (Dialect::Postgres, Arrangement::UpdatedAllAtOnce) => " WITH (fillfactor = 55)",
            (Dialect::Postgres, _) => "",
        }
    }
}

/// What a table's storage should favour.
#[derive(Clone, Copy)]
pub enum Arrangement {
    /// On SQLite, it is ordered by its key, without a second copy of that.
    Plain,
    /// On PostgreSQL, a row that finds room in its own page is updated without touching any index.
    UpdatedInPlace,
    /// The same, with room for all of a page's rows.
    UpdatedAllAtOnce,
    /// On SQLite, its indexes point to row IDs.
    SmallIndexes,
}

/// [`crate::model::value::trim`] for the white space that IDs are found with.
pub fn trimmed(text: &str) -> String {
    format!("trim({text}, ' \t\r\n\u{a0}')")
}

/// [`crate::model::id::without_zeros`] for the views and for tables that are only read.
pub fn without_zeros(text: &str) -> String {
    format!(
        "CASE WHEN {text} <> '' AND ltrim({text}, '0123456789') = '' THEN COALESCE(NULLIF(ltrim({text}, '0'), ''), '0') \
         ELSE {text} END"
    )
}
