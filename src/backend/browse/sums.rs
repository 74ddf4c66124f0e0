//! Adds up a grid's rows: a selection, or all of them in groups. No sum mixes currencies, or counts a deleted row.

use compact_str::ToCompactString;
use foldhash::HashMap;

use super::content::{Content, Currency, amounts_in};
use super::query::{GridColumn, Page};
use crate::error::{Error, Result};
use crate::model::amounts::Amounts;
use crate::model::reconcile::month_of;
use crate::model::value::{Row, Text, Type, decimal_text};
use crate::model::words::grouped;

const MOST_GROUPS: usize = 100_000;

/// What a grid's rows are grouped by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grouping {
    pub column: Text,
    /// By the month of the column's dates.
    pub by_month: bool,
}

/// One column's total.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Total {
    pub amounts: Amounts,
    /// Rows that are deleted in the source, and so left out.
    pub deleted: u64,
}

fn deleted_flag(columns: &[GridColumn]) -> Option<usize> {
    columns.iter().position(|column| column.name == "_deleted_fg")
}

fn add(sum: &mut Amounts, column: &GridColumn, currency: &str, cell: &str) {
    if column.content() != Content::Amounts {
        return sum.add(currency, cell);
    }
    for (currency, amount) in amounts_in(cell).unwrap_or_default().0 {
        sum.add(&currency, &decimal_text(amount));
    }
}

impl Total {
    /// Of the column at this place. None for one that does not add up.
    pub fn of<'a>(columns: &[GridColumn], at: usize, rows: impl Iterator<Item = &'a Row>) -> Option<Self> {
        let column = columns.get(at).filter(|column| column.adds_up())?;
        let (currency, deleted, mut total) = (column.currency_among(columns), deleted_flag(columns), Self::default());
        for row in rows.filter(|row| row.len() == columns.len()) {
            if deleted.is_some_and(|flag| row[flag] == "1") {
                total.deleted += 1;
            } else {
                add(&mut total.amounts, column, currency.map_or("", |at| &row[at]), &row[at]);
            }
        }
        Some(total)
    }
}

struct Group {
    rows: u64,
    deleted: u64,
    sums: Vec<Amounts>,
}

pub(super) struct Groups {
    columns: Vec<GridColumn>,
    by_month: bool,
    /// The chosen column, and then those of the currencies.
    keys: Vec<usize>,
    summed: Vec<usize>,
    deleted: Option<usize>,
    groups: HashMap<Row, Group>,
}

impl Groups {
    pub fn new(columns: Vec<GridColumn>, by: usize, by_month: bool) -> Self {
        let summed: Vec<usize> = (0..columns.len()).filter(|&at| at != by && columns[at].adds_up()).collect();
        let mut keys = vec![by];
        for currency in summed.iter().filter_map(|&at| columns[at].currency_among(&columns)) {
            if !keys.contains(&currency) {
                keys.push(currency);
            }
        }
        Self { deleted: deleted_flag(&columns), columns, by_month, keys, summed, groups: HashMap::default() }
    }

    /// Whether it reads the cells of the column at this place.
    pub fn needs(&self, at: usize) -> bool {
        self.keys.contains(&at) || self.summed.contains(&at) || self.deleted == Some(at)
    }

    pub fn add(&mut self, row: &[Text]) -> Result<()> {
        let mut key: Row = self.keys.iter().map(|&at| row[at].clone()).collect();
        if self.by_month {
            key[0] = month_of(&key[0]).into();
        }
        let sums = || vec![Amounts::default(); self.summed.len()];
        let group = self.groups.entry(key).or_insert_with(|| Group { rows: 0, deleted: 0, sums: sums() });
        if self.deleted.is_some_and(|flag| row[flag] == "1") {
            group.deleted += 1;
        } else {
            group.rows += 1;
            for (sum, &at) in group.sums.iter_mut().zip(&self.summed) {
                add(sum, &self.columns[at], "", &row[at]);
            }
        }
        if self.groups.len() > MOST_GROUPS {
            return Err(Error::refused(format!("these rows fall into more than {} groups", grouped(MOST_GROUPS)))
                .hint("filter first, or group by another column"));
        }
        Ok(())
    }

    /// The columns that tell groups apart are its keys. Then come the count and the sums.
    pub fn page(self) -> Page {
        let mut columns: Vec<_> =
            self.keys.iter().map(|&at| GridColumn { key: true, ..self.columns[at].clone() }).collect();
        if self.by_month {
            columns[0] = GridColumn { key: true, ..GridColumn::text("month") };
        }
        let count = |name| GridColumn { kind: Type::Integer, content: Some(Content::Number), ..GridColumn::text(name) };
        let has_deleted = self.groups.values().any(|group| group.deleted > 0);
        columns.push(count(if self.columns.iter().any(|column| column.name == "rows") { "count" } else { "rows" }));
        columns.extend(has_deleted.then(|| count("deleted rows")));
        columns.extend(self.summed.iter().map(|&at| {
            let column = &self.columns[at];
            let content = if column.content() == Content::Whole { Content::Number } else { column.content() };
            let currency = column.currency_among(&self.columns).map(|at| Currency::In(self.columns[at].name.clone()));
            GridColumn { content: Some(content), currency: currency.unwrap_or_default(), ..column.clone() }
        }));
        let mut groups = Vec::from_iter(self.groups);
        groups.sort_by_cached_key(|(key, _)| (columns[0].order_of(&key[0]), key.clone()));
        let row = |(mut row, group): (Row, Group)| {
            row.push(group.rows.to_compact_string());
            row.extend(has_deleted.then(|| group.deleted.to_compact_string()));
            row.extend(group.sums.iter().zip(&self.summed).map(|(sum, &at)| match self.columns[at].content() {
                Content::Amounts => sum.to_compact_string(),
                _ => sum.0.values().next().copied().map(decimal_text).unwrap_or_default(),
            }));
            row
        };
        Page { columns, rows: groups.into_iter().map(row).collect() }
    }
}
