//! Runs a grid: for a page, a count, the commonest values, sums by group or an export.

use foldhash::HashMap;

use super::grid::{Col, Grid, NamedRows};
use super::query::{Dataset, Offset, Page, Query};
use super::sums::{Grouping, Groups};
use super::{change_table, feeds, records, stewards};
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::export::SheetWriter;
use crate::model::steward::StewardTable;
use crate::model::value::{Row, Text, Type};
use crate::model::{filter, id};

const MOST_VALUES: usize = 500;

/// Where a query's rows are.
enum RowsOf<'a> {
    InMemory(&'a Page),
    InDatabase(Grid),
}

fn rows_of<'a>(tx: &mut Tx<'_>, query: &'a Query) -> Result<RowsOf<'a>> {
    let mut grid = match &query.dataset {
        Dataset::Given(page) => return Ok(RowsOf::InMemory(page)),
        Dataset::Steward(StewardTable::Mappings) => stewards::mappings_grid(tx)?,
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
        Dataset::ChangeTable { change } => change_table::grid(tx, *change)?,
        Dataset::WholeLog => records::change_rows(tx, None),
    };
    let names: Vec<_> = grid.columns.iter().map(|column| column.name.clone()).collect();
    grid.filter(tx.layout.dialect, filter::parse(&query.filter, &names)?)?;
    if let Some(sort) = &query.sort {
        grid.sort(tx.layout.dialect, sort)?;
    }
    Ok(RowsOf::InDatabase(grid))
}

impl Grid {
    fn finished(&self, tx: &mut Tx<'_>, mut rows: Vec<Row>) -> Result<Vec<Row>> {
        if let Some(finish) = &self.finish {
            finish(tx, &mut NamedRows { columns: &self.columns, rows: &mut rows })?;
        }
        rows.retain(|row| self.late_tests.iter().all(|passes| passes(row)));
        Ok(rows)
    }

    /// Every row in order, for as long as `each` asks for more. They wait on disk, since finishing them may query.
    fn scan(&self, tx: &mut Tx<'_>, reversed: bool, mut each: impl FnMut(Row) -> Result<bool>) -> Result<()> {
        let mut queue = tx.queue(32);
        tx.store.each(&self.select(reversed), &self.params.0, |row| queue.push(row))?;
        let total = queue.count();
        let mut queue = queue.finish()?;
        let mut done = 0;
        while let Some(rows) = queue.next_batch(BATCH)? {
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

    /// Every row in order. Where none needs finishing, they come straight from the database.
    fn each_row(&self, tx: &mut Tx<'_>, mut each: impl FnMut(&[Text]) -> Result<()>) -> Result<()> {
        if self.finish.is_some() || !self.late_tests.is_empty() {
            return self.scan(tx, false, |row| each(&row).map(|()| true));
        }
        let (watch, mut done) = (tx.store.watch.clone(), 0_u64);
        tx.store.each(&self.select(false), &self.params.0, |row| {
            if done.is_multiple_of(BATCH as u64) {
                watch.working("reading", (done, 0), done)?;
            }
            done += 1;
            each(row)
        })
    }

    fn count_values(&self, tx: &mut Tx<'_>, column: usize) -> Result<HashMap<Text, u64>> {
        let mut counts = HashMap::default();
        self.scan(tx, false, |mut row| {
            *counts.entry(row.swap_remove(column)).or_default() += 1;
            Ok(true)
        })?;
        Ok(counts)
    }
}

pub fn page(tx: &mut Tx<'_>, query: &Query, offset: Offset, limit: usize) -> Result<Page> {
    let grid = match rows_of(tx, query)? {
        RowsOf::InMemory(page) => return page.part(query, offset, limit),
        RowsOf::InDatabase(grid) => grid,
    };
    let (Offset::FromStart(skipped) | Offset::FromEnd(skipped)) = offset;
    let reversed = matches!(offset, Offset::FromEnd(_));
    let mut rows = Vec::new();
    if grid.late_tests.is_empty() {
        let [limit, skipped] = [limit as u64, skipped].map(|number| number.min(i64::MAX as u64 / 2));
        let found =
            tx.store.rows(&format!("{} LIMIT {limit} OFFSET {skipped}", grid.select(reversed)), &grid.params.0)?;
        rows = grid.finished(tx, found)?;
    } else {
        let mut seen = 0;
        grid.scan(tx, reversed, |row| {
            seen += 1;
            if seen > skipped && rows.len() < limit {
                rows.push(row);
            }
            Ok(rows.len() < limit)
        })?;
    }
    if reversed {
        rows.reverse();
    }
    Ok(Page { columns: grid.columns.iter().map(Col::shown).collect(), rows })
}

pub fn count(tx: &mut Tx<'_>, query: &Query) -> Result<u64> {
    match rows_of(tx, query)? {
        RowsOf::InMemory(page) => Ok(page.matching(query)?.len() as u64),
        RowsOf::InDatabase(grid) if grid.late_tests.is_empty() => {
            tx.store.one(&format!("SELECT COUNT(*) FROM {}", grid.source()), &grid.params.0)
        }
        RowsOf::InDatabase(grid) => {
            let mut count = 0;
            grid.scan(tx, false, |_| {
                count += 1;
                Ok(true)
            })?;
            Ok(count)
        }
    }
}

pub fn value_counts(tx: &mut Tx<'_>, query: &Query, column: &str) -> Result<Vec<(Text, u64)>> {
    let mut counts: Vec<(Text, u64)> = match rows_of(tx, query)? {
        RowsOf::InMemory(page) => page.count_values(query, column)?.into_iter().collect(),
        RowsOf::InDatabase(grid) => {
            let column = grid.column(column)?;
            if grid.columns[column].computed || !grid.late_tests.is_empty() {
                grid.count_values(tx, column)?.into_iter().collect()
            } else {
                let values = format!("SELECT {} AS value FROM {}", grid.columns[column].expression, grid.source());
                let commonest = format!(
                    "SELECT value, COUNT(*) FROM ({values}) counted GROUP BY value ORDER BY 2 DESC, 1 LIMIT {MOST_VALUES}"
                );
                tx.store.select(&commonest, &grid.params.0)?
            }
        }
    };
    counts.sort_by_cached_key(|(value, count)| (std::cmp::Reverse(*count), id::order(value)));
    counts.truncate(MOST_VALUES);
    Ok(counts)
}

pub fn grouped(tx: &mut Tx<'_>, query: &Query, by: &Grouping) -> Result<Page> {
    let grid = match rows_of(tx, query)? {
        RowsOf::InDatabase(grid) => grid,
        RowsOf::InMemory(page) => {
            let mut groups = Groups::new(page.columns.clone(), page.column(&by.column)?, by.by_month);
            page.matching(query)?.into_iter().try_for_each(|row| groups.add(row))?;
            return Ok(groups.page());
        }
    };
    let mut groups = Groups::new(grid.columns.iter().map(Col::shown).collect(), grid.column(&by.column)?, by.by_month);
    let columns = || grid.columns.iter().enumerate();
    if !grid.late_tests.is_empty() || columns().any(|(at, column)| column.computed && groups.needs(at)) {
        grid.scan(tx, false, |row| groups.add(&row).map(|()| true))?;
        return Ok(groups.page());
    }
    // The sums are made here, since SQLite's own are in floating point.
    let cells: Vec<_> =
        columns().map(|(at, column)| if groups.needs(at) { &column.expression } else { "''" }).collect();
    let (watch, mut done) = (tx.store.watch.clone(), 0_u64);
    tx.store.each(&format!("SELECT {} FROM {}", cells.join(", "), grid.source()), &grid.params.0, |row| {
        done += 1;
        if done.is_multiple_of(BATCH as u64) {
            watch.working("adding up", (done, 0), done)?;
        }
        groups.add(row)
    })?;
    Ok(groups.page())
}

fn exported_type(column: &Col) -> Type {
    // An ID is text in a spreadsheet, even where the warehouse stores it as a number.
    if column.computed || column.ignores_zeros { Type::Text } else { column.shown().kind }
}

pub fn export(
    tx: &mut Tx<'_>,
    query: &Query,
    open: impl FnOnce(&[(Text, Type)]) -> Result<SheetWriter>,
) -> Result<u64> {
    match rows_of(tx, query)? {
        RowsOf::InMemory(page) => {
            let columns: Vec<_> = page
                .columns
                .iter()
                .enumerate()
                .map(|(at, column)| {
                    let is_number = column.adds_up() && page.rows.iter().all(|row| column.kind.is_canonical(&row[at]));
                    (column.name.clone(), if is_number { column.kind } else { Type::Text })
                })
                .collect();
            let mut writer = open(&columns)?;
            for row in page.matching(query)? {
                writer.row(row)?;
            }
            writer.finish()
        }
        RowsOf::InDatabase(grid) => {
            let columns: Vec<_> =
                grid.columns.iter().map(|column| (column.name.clone(), exported_type(column))).collect();
            open(&columns)?.write_all(|write| grid.each_row(tx, write))
        }
    }
}
