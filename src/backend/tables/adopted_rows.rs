//! A user's table, read as a country's legacy rows where it stands.

use super::adoptions::{Adoption, TheirColumn};
use super::layout::Layout;
use crate::db::{Dialect, Name, SqlType, dialect, literal, quote};
use crate::model::definition::{Column, Feed};
use crate::model::id::Storage;
use crate::model::types::CountryCode;

/// What a flag that is set may hold, in any case.
pub const YES: [&str; 8] = ["1", "x", "true", "t", "yes", "y", "ja", "j"];

impl Layout {
    /// A country's legacy rows, imported or adopted, as they stand after FROM; an alias must follow.
    pub fn legacy_rows(&self, feed: &Feed, country: &CountryCode) -> String {
        match self.adoption(feed, country).filter(|adoption| adoption.in_reach) {
            Some(adoption) => format!("({})", adoption.select(self, feed)),
            None => self.legacy(feed, country).sql,
        }
    }
}

impl Adoption {
    /// Of one column, converted.
    pub fn converting(table: &Name, ours: &Column, theirs: &str) -> Self {
        let columns = [(ours.name.clone(), TheirColumn::new(theirs, false))].into();
        Self { table: table.clone(), columns, in_reach: true }
    }

    /// The table under our column names and types.
    pub fn select(&self, layout: &Layout, feed: &Feed) -> String {
        self.select_with(layout, feed, Vec::new())
    }

    /// The same with further cells, in which the table is called `theirs`.
    pub fn select_with(&self, layout: &Layout, feed: &Feed, further: Vec<String>) -> String {
        let column = |column: &Column| format!("{} AS {}", self.expression(layout, column), quote(&column.name));
        let columns: Vec<_> = feed.columns.iter().map(column).chain(further).collect();
        format!("SELECT {} FROM {} theirs", columns.join(", "), layout.dialect.table(&self.table))
    }

    /// Their column as trimmed text, NULL where it is blank or lacking.
    pub fn text(&self, column: &Column) -> String {
        let text = |theirs: &TheirColumn| {
            format!("NULLIF({}, '')", dialect::trimmed(&format!("CAST(theirs.{} AS text)", quote(&theirs.name))))
        };
        self.columns.get(&column.name).map_or("CAST(NULL AS text)".into(), text)
    }

    pub fn expression(&self, layout: &Layout, column: &Column) -> String {
        let (dialect, kind, text) = (layout.dialect, layout.stored_type(column), self.text(column));
        if let Some(theirs) = self.columns.get(&column.name).filter(|theirs| theirs.as_stored) {
            let bare = format!("theirs.{}", quote(&theirs.name));
            // PostgreSQL drops a cast that changes nothing; SQLite would stop using the index.
            return if dialect == Dialect::Sqlite { bare } else { dialect.cast(&bare, kind) };
        }
        let value = match (layout.definition().domain_of(column), kind) {
            (Some(domain), _) if domain.keep_zeros || kind.is_integer() => text,
            (Some(domain), _) => match (domain.storage, dialect::without_zeros(&text)) {
                (Storage::Padded(width), bare) => format!(
                    "CASE WHEN ltrim({text}, '0123456789') = '' THEN substr('{}', length({bare}) + 1) || {bare} ELSE {text} END",
                    "0".repeat(width)
                ),
                (_, bare) => bare,
            },
            (None, SqlType::Smallint) => {
                let yes = YES.map(literal).join(", ");
                format!("CASE WHEN lower({text}) IN ({yes}) THEN 1 WHEN {text} IS NOT NULL THEN 0 END")
            }
            // SAP's dates are text of eight digits, all zeros for none.
            (None, SqlType::Date | SqlType::Timestamp) => format!(
                "CASE WHEN {text} = '00000000' THEN NULL WHEN length({text}) = 8 \
                 THEN substr({text}, 1, 4) || '-' || substr({text}, 5, 2) || '-' || substr({text}, 7, 2) \
                 ELSE substr({text}, 1, {}) END",
                if kind == SqlType::Date { 10 } else { 26 }
            ),
            (None, _) => text,
        };
        dialect.cast(&value, kind)
    }
}
