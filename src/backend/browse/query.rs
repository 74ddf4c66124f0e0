//! What a front end asks to see, and a page of the answer.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::content::{Content, Currency, amounts_in};
use crate::error::{Error, Result};
use crate::model::filter::{Filtered, Term, Test, natural_order};
use crate::model::selection::HeldSelection;
use crate::model::steward::StewardTable;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::{Row, Text, Type, parse_decimal};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dataset {
    /// The table's own columns come first, in order, so `row[..n]` is an edit's `before`. Then, for mappings:
    /// new_name, old_name, doubt (`doubtful` or empty).
    Steward(StewardTable),
    /// A steward table's own columns alone.
    Bare(StewardTable),
    /// Historic IDs without a mapping: domain, country, year, old_id, old_name, successor (`none` or empty).
    Unmapped,
    /// Values seen in loads that no rule covers: attribute, value, feed, rows.
    ValuesWithoutRule,
    /// feed, cause, value, country, rows, amount, since, subject (the domain, attribute or feed that `value` is of).
    /// Rejects are groups too (causes `invalid`, `duplicate`); discarded rows have the cause `discarded`.
    HeldGroups,
    /// source_key, country, causes, since and the feed's columns; for rejects: source_key, file, line, column, raw, message.
    HeldRows(HeldSelection),
    /// The held, discarded and rejected rows of every feed.
    AllHeld,
    /// run, feed, status, as_of, the counts, seconds, author, source, reading, guard, message. Newest first.
    Runs,
    /// line, column, raw, message, cause, file, source_key.
    Rejects {
        run: i64,
    },
    Ods {
        feed: FeedName,
    },
    /// The union view, or one country's view.
    Warehouse {
        feed: FeedName,
        country: Option<CountryCode>,
    },
    Versions {
        feed: FeedName,
    },
    /// change, status (committed, proposed, rejected), at, author, summary, reason, rows, decided_by, comment. Newest first.
    Changes,
    /// table, action, before, after.
    ChangeRows {
        change: i64,
    },
    /// The same rows in their own columns, after action and table, with the names behind IDs. A cell that the change
    /// alters reads `before → after`.
    ChangeTable {
        change: i64,
    },
    /// Every change's rows, each beside its change.
    WholeLog,
    /// Rows that the caller holds itself. The database is not asked.
    Given(Arc<Page>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub dataset: Dataset,
    /// `country=DE name~alder`, or plain words. A faulty filter is a `Usage` error.
    pub filter: String,
    pub sort: Option<Sort>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sort {
    pub column: Text,
    pub descending: bool,
}

/// How many rows lie between a page and that end of the grid. Rows come in the grid's order either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offset {
    FromStart(u64),
    FromEnd(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub columns: Vec<GridColumn>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridColumn {
    pub name: Text,
    pub kind: Type,
    /// Part of what identifies a row.
    pub key: bool,
    /// An ID, which may be typed with zeros before it.
    pub ignores_zeros: bool,
    /// None: as its name and kind suggest.
    pub content: Option<Content>,
    pub currency: Currency,
}

impl GridColumn {
    pub fn text(name: &str) -> Self {
        Self {
            name: name.into(),
            kind: Type::Text,
            key: false,
            ignores_zeros: false,
            content: None,
            currency: Currency::ByName,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Type::Integer | Type::Decimal)
    }

    /// Sorts cells in memory as the database would.
    pub(super) fn order_of(&self, cell: &str) -> (Option<Decimal>, (usize, String)) {
        let number = match self.content() {
            Content::Amounts => amounts_in(cell).and_then(|amounts| amounts.0.into_values().max()),
            _ => parse_decimal(cell).filter(|_| self.is_numeric()),
        };
        (number, natural_order(cell))
    }

    pub(super) fn test(&self, term: &Term) -> Result<Test> {
        let Self { kind, key, ignores_zeros, .. } = *self;
        let test = term.test(Filtered { kind, key, ignores_zeros }, crate::read::typed_value);
        test.map_err(|why| Error::usage(format!("{}: {why}", self.name)))
    }
}

impl Query {
    pub fn of(dataset: Dataset) -> Self {
        Self { dataset, filter: String::new(), sort: None }
    }
}
