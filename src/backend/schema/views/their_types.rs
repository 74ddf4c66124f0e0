//! Loaded values in the type and spelling of an adopted table's column.
//!
//! No value is cut or rounded: a column loses its length, and is widened within its kind until it holds whatever the feed
//! can bring. A column of numbers stays one, or old reports could no longer compare it. So on PostgreSQL it shows NULL
//! for what is no number; SQLite's columns take anything.

use crate::backend::tables::adoptions::{Spelling, TheirColumn};
use crate::backend::tables::layout::Layout;
use crate::db::{DeclaredColumn, Dialect, SqlType, dialect, literal};
use crate::model::definition::Feed;
use crate::model::id::Storage;
use crate::model::language;
use crate::model::value::Type;

/// PostgreSQL's types, of which each holds all values of those before it.
const NUMBERS: [&str; 4] = ["smallint", "integer", "bigint", "numeric"];
const FLOATS: [&str; 2] = ["real", "double precision"];
const TEXTS: [&str; 3] = ["text", "character varying", "bpchar"];
const TIMESTAMP: &str = "timestamp without time zone";

pub struct Conversion<'a> {
    dialect: Dialect,
    theirs: &'a DeclaredColumn,
    /// None for a column that the feed lacks.
    ours: Option<Ours<'a>>,
}

#[derive(Clone, Copy)]
struct Ours<'a> {
    kind: SqlType,
    is_flag: bool,
    /// `007` and `7` would be two rows, or lead to two.
    zeros_count: bool,
    /// We pad it with zeros, and they do not, or not in the same way.
    unpad: bool,
    read: &'a TheirColumn,
}

pub struct LoadedCell {
    pub expression: String,
    /// It is NULL for a value that the column cannot hold.
    pub may_not_fit: bool,
}

impl<'a> Conversion<'a> {
    pub fn new(
        layout: &Layout,
        feed: &Feed,
        ours: Option<(usize, &'a TheirColumn)>,
        theirs: &'a DeclaredColumn,
    ) -> Self {
        let ours = ours.map(|(at, read)| {
            let (column, domain) = (&feed.columns[at], layout.definition().domain_of(&feed.columns[at]));
            let is_padded = domain.is_some_and(|domain| matches!(domain.storage, Storage::Padded(_)));
            Ours {
                kind: layout.stored_type(column),
                is_flag: column.kind == Type::Boolean,
                zeros_count: domain.map_or(feed.key.contains(&at), |domain| domain.keep_zeros || !is_padded),
                unpad: is_padded && !read.as_stored && domain.is_some_and(|domain| !domain.keep_zeros),
                read,
            }
        });
        Self { dialect: layout.dialect, theirs, ours }
    }

    /// The view's column.
    pub fn column(&self) -> DeclaredColumn {
        let type_name = if self.dialect == Dialect::Postgres { self.postgres_type() } else { "" };
        let collation = match self.theirs.collation.as_str() {
            "" if type_name == "text" => "\"default\"",
            collation => collation,
        };
        DeclaredColumn { name: self.theirs.name.clone(), type_name: type_name.into(), collation: collation.into() }
    }

    fn postgres_type(&self) -> &str {
        let theirs = self.theirs.type_name.as_str();
        let Some(ours) = self.ours else { return theirs };
        if let Some(width) = NUMBERS.iter().position(|number| *number == theirs) {
            let needed = match ours.kind {
                SqlType::Smallint => 0,
                SqlType::Integer | SqlType::Date | SqlType::Timestamp => 1,
                SqlType::Bigint | SqlType::Code | SqlType::Text | SqlType::Padded => 2,
                SqlType::Decimal => 3,
            };
            return NUMBERS[width.max(needed)];
        }
        match (theirs, ours.kind) {
            _ if TEXTS.contains(&theirs) => theirs,
            _ if FLOATS.contains(&theirs) => "numeric",
            ("boolean", _) if ours.is_flag => theirs,
            ("date", SqlType::Date) => theirs,
            ("date" | TIMESTAMP, SqlType::Date | SqlType::Timestamp) => TIMESTAMP,
            _ => "text",
        }
    }

    /// With the collation spelled out, so that it does not depend on which branches the view has.
    fn postgres_cast(&self, expression: &str) -> String {
        let DeclaredColumn { type_name, collation, .. } = self.column();
        let cast = format!("CAST({expression} AS {type_name})");
        if collation.is_empty() { cast } else { format!("({cast} COLLATE {collation})") }
    }

    /// One of the table's own values.
    pub fn legacy(&self, cell: &str) -> String {
        match self.dialect {
            Dialect::Sqlite => cell.to_owned(),
            // A direct cast would round a real to six digits.
            Dialect::Postgres if self.ours.is_some() && FLOATS.contains(&self.theirs.type_name.as_str()) => {
                self.postgres_cast(&format!("CAST({cell} AS text)"))
            }
            Dialect::Postgres => self.postgres_cast(cell),
        }
    }

    /// One of our stored values.
    pub fn loaded(&self, cell: &str) -> LoadedCell {
        let whole = |expression: String| LoadedCell { expression, may_not_fit: false };
        let Some(ours) = self.ours else {
            return whole(if self.dialect == Dialect::Sqlite { "NULL".into() } else { self.postgres_cast("NULL") });
        };
        if self.dialect == Dialect::Sqlite {
            return whole(self.on_sqlite(ours, cell));
        }
        let is_number = ours.kind.is_integer() || ours.kind == SqlType::Decimal;
        match self.postgres_type() {
            "boolean" => whole(format!("({cell} = 1)")),
            text if TEXTS.contains(&text) => {
                whole(self.postgres_cast(&self.spelled(ours, ours.read.spelling.as_ref(), cell)))
            }
            number if NUMBERS.contains(&number) && !is_number => LoadedCell {
                expression: self.postgres_cast(&self.number_or_null(ours, cell)),
                may_not_fit: ours.kind != SqlType::Date,
            },
            _ => whole(self.postgres_cast(cell)),
        }
    }

    fn number_or_null(&self, ours: Ours<'_>, cell: &str) -> String {
        let digits = (!ours.kind.is_text()).then_some(Spelling::Digits { zeros_for_none: false });
        let text = self.dialect.by_bytes(&self.spelled(ours, digits.as_ref(), cell));
        let whole = if ours.zeros_count { "(0|-?[1-9][0-9]{0,99})" } else { "-?[0-9]{1,100}" };
        if self.postgres_type() == "numeric" {
            let fraction = if ours.zeros_count { "([.][0-9]{0,99}[1-9])?" } else { "([.][0-9]{1,100})?" };
            return format!("CASE WHEN {text} ~ '^{whole}{fraction}$' THEN CAST({text} AS numeric) END");
        }
        let (number, range) = (format!("CAST({text} AS numeric)"), format!("{} AND {}", i64::MIN, i64::MAX));
        format!("CASE WHEN {text} ~ '^{whole}$' THEN CASE WHEN {number} BETWEEN {range} THEN {number} END END")
    }

    /// What their column would store, by the rules of https://sqlite.org/datatype3.html, section 3.1.
    fn on_sqlite(&self, ours: Ours<'_>, cell: &str) -> String {
        let declared = self.theirs.type_name.to_lowercase();
        let has = |parts: &[&str]| parts.iter().any(|part| declared.contains(part));
        let text = self.spelled(ours, ours.read.spelling.as_ref(), cell);
        if ours.read.holds_text || (!has(&["int"]) && has(&["char", "clob", "text"])) {
            return format!("CAST({text} AS TEXT)");
        }
        match ours.kind {
            kind if kind.is_integer() => cell.to_owned(),
            SqlType::Decimal if !has(&["int"]) && has(&["real", "floa", "doub"]) => format!("CAST({cell} AS REAL)"),
            SqlType::Decimal => format!("CAST({cell} AS NUMERIC)"),
            _ => {
                let plain = if ours.zeros_count { text.clone() } else { dialect::without_zeros(&text) };
                let number = format!("CAST({text} AS NUMERIC)");
                format!("CASE WHEN CAST({number} AS TEXT) = {plain} THEN {number} ELSE {text} END")
            }
        }
    }

    /// The value as text, written in their way.
    fn spelled(&self, ours: Ours<'_>, spelling: Option<&Spelling>, cell: &str) -> String {
        let mut text = match (self.dialect, ours.kind) {
            // A cast would follow the reader's DateStyle.
            (Dialect::Postgres, SqlType::Date) => format!("to_char(CAST({cell} AS timestamp), 'YYYY-MM-DD')"),
            (Dialect::Postgres, SqlType::Timestamp) => {
                format!("rtrim(rtrim(to_char({cell}, 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.')")
            }
            _ => format!("CAST({cell} AS text)"),
        };
        if ours.unpad {
            text = dialect::without_zeros(&text);
        }
        match spelling {
            None => text,
            Some(Spelling::Zeros(width)) => format!(
                "CASE WHEN ltrim({text}, '0123456789') = '' THEN substr('{}', length({text}) + 1) || {text} ELSE {text} END",
                "0".repeat(*width)
            ),
            Some(Spelling::Digits { zeros_for_none }) => {
                let day = format!("replace(substr({text}, 1, 10), '-', '')");
                let digits = format!("CASE WHEN substr({text}, 11) IN ('', ' 00:00:00') THEN {day} ELSE {text} END");
                if *zeros_for_none { format!("COALESCE({digits}, '00000000')") } else { digits }
            }
            Some(Spelling::Flag { yes, no }) => {
                // A blank is how the source sends such a flag when it is not set, and it is loaded as NULL.
                let blank = if no.trim().is_empty() { literal(no) } else { "NULL".into() };
                format!("CASE {cell} WHEN 1 THEN {} WHEN 0 THEN {} ELSE {blank} END", literal(yes), literal(no))
            }
            Some(Spelling::LowerCase) => format!("lower({text})"),
            Some(Spelling::SapLanguage) => {
                let key = |code: &str| {
                    let key = language::spellings_of(code).into_iter().find(|spelling| spelling.len() == 1)?;
                    Some(format!(" WHEN {} THEN {}", literal(code), literal(&key)))
                };
                format!("CASE {text}{} ELSE {text} END", language::known().filter_map(key).collect::<String>())
            }
        }
    }
}
