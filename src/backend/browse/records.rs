//! The grids of what has happened: runs, their rejects, and the log.

use super::grid::{Col, Grid};
use crate::backend::change::log;
use crate::backend::layout::Own;
use crate::backend::load::runs::status_now;
use crate::backend::store::{SqlType, Table, quote};
use crate::backend::tables::rejects::text_at_fault;
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::diff::Counts;
use crate::model::value::Row;

/// Columns of one of keybridge's own tables, each as `name` or `name=column`.
pub fn own_columns(table: &Table, alias: &str, names: &str) -> Vec<Col> {
    let column = |name: &str| {
        let (shown, stored) = name.split_once('=').unwrap_or((name, name));
        let kind = table.fields.iter().find(|field| field.name == stored).map_or(SqlType::Code, |field| field.kind);
        Col::new(shown, format!("{alias}.{}", quote(stored)), kind)
    };
    names.split_whitespace().map(column).collect()
}

fn keyed_by_first(table: &Table, names: &str, order: &[&str]) -> Grid {
    let mut columns = own_columns(table, "t", names);
    columns[0].key = true;
    Grid::new(columns, format!("{} t", table.sql), order)
}

pub fn runs(tx: &mut Tx<'_>) -> Result<Grid> {
    let names =
        format!("run feed status as_of {} seconds author source reading guard message", Counts::NAMES.join(" "));
    let mut grid = keyed_by_first(&tx.own(Own::Runs), &names, &["t.run"]).newest_first();
    grid.columns[2].expression = status_now(tx)?.into();
    Ok(grid)
}

/// Lets a grid of rejects show a line that was rejected as a whole, to those who may see it.
pub fn with_whole_lines(tx: &mut Tx<'_>, mut grid: Grid) -> Result<Grid> {
    let raw = grid.column("raw")?;
    grid.columns[raw].expression = text_at_fault(tx.store)?;
    Ok(grid)
}

pub fn rejects(tx: &mut Tx<'_>, run: i64) -> Result<Grid> {
    let mut grid = keyed_by_first(
        &tx.own(Own::Rejects),
        "line column=column_name raw message cause file source_key",
        &["t.position"],
    );
    grid.conditions.push(format!("t.run = {}", grid.params.bind(run)));
    with_whole_lines(tx, grid)
}

pub fn changes(tx: &Tx<'_>) -> Grid {
    keyed_by_first(
        &tx.own(Own::Changes),
        "change status at author summary reason rows=row_count decided_by comment",
        &["t.change"],
    )
    .newest_first()
}

/// One change's rows; or every change's, each beside its change.
pub fn change_rows(tx: &Tx<'_>, change: Option<i64>) -> Grid {
    let (rows, changes) = (tx.own(Own::ChangeRows), tx.own(Own::Changes));
    let mut grid = Grid::new(
        own_columns(&rows, "t", "table=target before after"),
        format!("{} t", rows.sql),
        &["t.change", "t.position"],
    );
    grid.columns.insert(
        1,
        Col::new(
            "action",
            "CASE WHEN t.before = '' THEN 'add' WHEN t.after = '' THEN 'remove' ELSE 'change' END",
            SqlType::Text,
        ),
    );
    match change {
        Some(change) => grid.conditions.push(format!("t.change = {}", grid.params.bind(change))),
        None => {
            grid.columns
                .splice(..0, own_columns(&changes, "c", "change status at author summary reason decided_by comment"));
            grid.from += &format!(" JOIN {} c ON c.change = t.change", changes.sql);
        }
    }
    grid.columns.iter_mut().rev().take(2).for_each(|column| column.computed = true);
    grid.finish = Some(Box::new(|_, rows: &mut [Row]| {
        for cell in rows.iter_mut().flat_map(|row| row.iter_mut().rev().take(2)) {
            let pairs: Vec<_> =
                log::values(cell)?.iter().flatten().map(|(column, value)| format!("{column}={value}")).collect();
            *cell = pairs.join("  ").into();
        }
        Ok(())
    }));
    grid
}
