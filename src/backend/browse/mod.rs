//! Any table that a front end shows: a page at a time, filtered and sorted in the database.

mod export_target;
mod feeds;
mod filter;
mod given;
mod grid;
mod records;
mod stewards;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

pub use export_target::ExistingFile;
pub use filter::filter_term;

use super::Backend;
use super::held::HeldSelection;
use super::store::SqlType;
use super::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::steward::StewardTable;
use crate::model::value::{Row, Text, Type};
use crate::source::SheetWriter;
use grid::Grid;

const MOST_VALUES: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dataset {
    /// The table's own columns come first, in order, so `row[..n]` is an edit's `before`. Then, for mappings:
    /// new_name, old_name, names (`unlike` or empty).
    Steward(StewardTable),
    /// A steward table's own columns alone.
    Bare(StewardTable),
    /// Historic IDs without a mapping: domain, country, year, old_id, old_name, likely_id, likely_name.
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
        feed: Text,
    },
    /// The union view, or one country's view.
    Warehouse {
        feed: Text,
        country: Option<Text>,
    },
    Versions {
        feed: Text,
    },
    /// change, status (committed, proposed, rejected), at, author, summary, reason, rows, decided_by, comment. Newest first.
    Changes,
    /// table, action, before, after.
    ChangeRows {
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
    pub numeric: bool,
    /// Part of what identifies a row.
    pub key: bool,
}

impl Query {
    pub fn of(dataset: Dataset) -> Self {
        Self { dataset, filter: String::new(), sort: None }
    }

    fn grid(&self, tx: &mut Tx<'_>) -> Result<Grid> {
        let mut grid = match &self.dataset {
            Dataset::Steward(StewardTable::Mappings) => stewards::mappings(tx),
            Dataset::Steward(table) | Dataset::Bare(table) => stewards::table(tx, *table),
            Dataset::Unmapped => stewards::unmapped(tx),
            Dataset::ValuesWithoutRule => stewards::values_without_rule(tx),
            Dataset::HeldGroups => feeds::held_groups(tx),
            Dataset::HeldRows(selection) => feeds::held_rows(tx, selection)?,
            Dataset::AllHeld => feeds::all_held(tx)?,
            Dataset::Ods { feed } => feeds::ods(tx, feed)?,
            Dataset::Warehouse { feed, country } => feeds::warehouse(tx, feed, country.as_deref(), false)?,
            Dataset::Versions { feed } => feeds::warehouse(tx, feed, None, true)?,
            Dataset::Runs => records::runs(tx)?,
            Dataset::Rejects { run } => records::rejects(tx, *run)?,
            Dataset::Changes => records::changes(tx),
            Dataset::ChangeRows { change } => records::change_rows(tx, Some(*change)),
            Dataset::WholeLog => records::change_rows(tx, None),
            Dataset::Given(_) => unreachable!("given rows are served before the database is asked"),
        };
        let names: Vec<_> = grid.columns.iter().map(|column| column.name.clone()).collect();
        grid.filter(tx.layout.dialect, filter::parse(&self.filter, &names)?)?;
        self.sort.iter().try_for_each(|sort| grid.sort(tx.layout.dialect, sort))?;
        Ok(grid)
    }
}

impl Grid {
    fn finished(&self, tx: &mut Tx<'_>, mut rows: Vec<Row>) -> Result<Vec<Row>> {
        self.finish.iter().try_for_each(|finish| finish(tx, &mut rows))?;
        rows.retain(|row| {
            self.late_terms.iter().all(|term| term.column.is_none_or(|column| term.matches(&row[column])))
        });
        Ok(rows)
    }

    /// Every row in order, for as long as `each` asks for more. They wait on disk, since finishing them may query.
    fn scan(&self, tx: &mut Tx<'_>, reversed: bool, mut each: impl FnMut(Row) -> Result<bool>) -> Result<()> {
        let mut queue = tx.sorter(32);
        tx.store.each(&self.select(reversed), &self.params.0, |row| queue.push_row("", row))?;
        let (total, mut queue, mut done) = (queue.count(), queue.finish()?, 0);
        while let Some(rows) = Some(queue.next_rows(BATCH)?).filter(|rows| !rows.is_empty()) {
            tx.store.watch.working("reading", (done, total), done)?;
            done += rows.len() as u64;
            for row in self.finished(tx, rows)? {
                if !each(row)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn tally(&self, tx: &mut Tx<'_>, column: usize) -> Result<HashMap<Text, u64>> {
        let mut counts = HashMap::default();
        self.scan(tx, false, |mut row| {
            *counts.entry(row.swap_remove(column)).or_default() += 1;
            Ok(true)
        })?;
        Ok(counts)
    }
}

fn commonest(counts: impl IntoIterator<Item = (Text, u64)>) -> Vec<(Text, u64)> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_cached_key(|(value, count)| (std::cmp::Reverse(*count), crate::model::id::order(value)));
    counts.truncate(MOST_VALUES);
    counts
}

impl Backend {
    pub fn page(&mut self, query: &Query, offset: Offset, limit: usize) -> Result<Page> {
        if let Dataset::Given(page) = &query.dataset {
            return page.part(query, offset, limit);
        }
        self.read(|tx| {
            let grid = query.grid(tx)?;
            let (Offset::FromStart(skipped) | Offset::FromEnd(skipped)) = offset;
            let (reversed, mut rows) = (offset == Offset::FromEnd(skipped), Vec::new());
            if grid.late_terms.is_empty() {
                let [limit, skipped] = [limit as u64, skipped].map(|number| number.min(i64::MAX as u64 / 2));
                let found = tx
                    .store
                    .rows(&format!("{} LIMIT {limit} OFFSET {skipped}", grid.select(reversed)), &grid.params.0)?;
                rows = grid.finished(tx, found)?;
            } else {
                let mut seen = 0;
                grid.scan(tx, reversed, |row| {
                    seen += 1;
                    rows.extend((seen > skipped && rows.len() < limit).then_some(row));
                    Ok(rows.len() < limit)
                })?;
            }
            if reversed {
                rows.reverse();
            }
            Ok(Page { columns: grid.columns.iter().map(grid::Col::shown).collect(), rows })
        })
    }

    pub fn count(&mut self, query: &Query) -> Result<u64> {
        if let Dataset::Given(page) = &query.dataset {
            return Ok(page.matching(query)?.len() as u64);
        }
        self.read(|tx| {
            let grid = query.grid(tx)?;
            match grid.late_terms.first().and_then(|term| term.column) {
                Some(column) => Ok(grid.tally(tx, column)?.values().sum()),
                None => tx.store.number(&format!("SELECT COUNT(*) FROM {}", grid.source()), &grid.params.0),
            }
        })
    }

    /// The 500 commonest values.
    pub fn value_counts(&mut self, query: &Query, column: &str) -> Result<Vec<(Text, u64)>> {
        if let Dataset::Given(page) = &query.dataset {
            return page.tally(query, column).map(commonest);
        }
        self.read(|tx| {
            let grid = query.grid(tx)?;
            let column = grid.column(column)?;
            let counts: Vec<(Text, u64)> = if grid.columns[column].computed || !grid.late_terms.is_empty() {
                grid.tally(tx, column)?.into_iter().collect()
            } else {
                let values = format!("SELECT {} AS value FROM {}", grid.columns[column].expression, grid.source());
                let commonest = format!("SELECT value, COUNT(*) FROM ({values}) counted GROUP BY value ORDER BY 2 DESC, 1 LIMIT {MOST_VALUES}");
                tx.store.rows(&commonest, &grid.params.0)?.into_iter().map(|row| (row[0].clone(), row[1].parse().unwrap_or(0))).collect()
            };
            Ok(commonest(counts))
        })
    }

    /// To a workbook if the name ends in `.xlsx`, else to CSV. Returns the number of rows.
    pub fn export(&mut self, query: &Query, file: &Path, existing: ExistingFile) -> Result<u64> {
        self.check_export_target(file, existing)?;
        self.export_with(query, |columns| SheetWriter::create(file, columns))
    }

    /// As CSV.
    pub fn export_to_stdout(&mut self, query: &Query) -> Result<u64> {
        self.export_with(query, SheetWriter::to_stdout)
    }

    fn export_with(&mut self, query: &Query, open: impl FnOnce(&[(Text, Type)]) -> Result<SheetWriter>) -> Result<u64> {
        if let Dataset::Given(page) = &query.dataset {
            let mut writer =
                open(&page.columns.iter().map(|column| (column.name.clone(), Type::Text)).collect::<Vec<_>>())?;
            page.matching(query)?.into_iter().try_for_each(|row| writer.row(row))?;
            return writer.finish();
        }
        self.read(|tx| {
            let grid = query.grid(tx)?;
            let kind = |column: &grid::Col| match column.kind {
                // An ID is text in a spreadsheet, even where the warehouse stores it as a number.
                _ if column.computed || column.ignores_zeros => Type::Text,
                SqlType::Smallint | SqlType::Integer | SqlType::Bigint => Type::Integer,
                SqlType::Decimal => Type::Decimal,
                SqlType::Date => Type::Date,
                SqlType::Timestamp => Type::Timestamp,
                SqlType::Code | SqlType::Text | SqlType::Padded => Type::Text,
            };
            let mut writer =
                open(&grid.columns.iter().map(|column| (column.name.clone(), kind(column))).collect::<Vec<_>>())?;
            grid.scan(tx, false, |row| writer.row(&row).map(|()| true))?;
            writer.finish()
        })
    }
}
