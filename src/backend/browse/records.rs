//! The grids of what has happened: runs, their rejects, and the log.

use super::grid::{Col, Grid};
use crate::backend::tables::change_rows::{ChangeRow, LoggedValues};
use crate::backend::tables::changes::StoredChange;
use crate::backend::tables::rejects::{StoredReject, text_at_fault};
use crate::backend::tables::runs::{StoredRun, status_expression};
use crate::backend::tables::transaction::Tx;
use crate::db::{Cells, Json, Record, SqlType, Table, quote};
use crate::error::Result;
use crate::model::diff::Counts;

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
    if let Some(first) = columns.first_mut() {
        first.key = true;
    }
    Grid::new(columns, format!("{} t", table.sql), order)
}

pub fn runs(tx: &mut Tx<'_>) -> Result<Grid> {
    let names =
        format!("run feed status as_of {} seconds author source reading guard message", Counts::NAMES.join(" "));
    let mut grid = keyed_by_first(&StoredRun::table(tx.layout.dialect), &names, &["t.run"]).newest_first();
    grid.column_mut("status")?.expression = status_expression(tx)?;
    Ok(grid)
}

/// Lets a grid of rejects show a line that was rejected as a whole, to those who may see it.
pub fn with_whole_lines(tx: &mut Tx<'_>, mut grid: Grid) -> Result<Grid> {
    grid.column_mut("raw")?.expression = text_at_fault(tx.store)?;
    Ok(grid)
}

pub fn rejects(tx: &mut Tx<'_>, run: i64) -> Result<Grid> {
    let mut grid = keyed_by_first(
        &StoredReject::table(tx.layout.dialect),
        "line column=column_name raw message cause file source_key",
        &["t.position"],
    );
    grid.conditions.push(format!("t.run = {}", grid.params.bind(run)));
    with_whole_lines(tx, grid)
}

pub fn changes(tx: &Tx<'_>) -> Grid {
    keyed_by_first(
        &StoredChange::table(tx.layout.dialect),
        "change status at author summary reason rows=row_count decided_by comment",
        &["t.change"],
    )
    .newest_first()
}

/// One change's rows; or every change's, each beside its change.
pub fn change_rows(tx: &Tx<'_>, change: Option<i64>) -> Grid {
    let (rows, changes) = (ChangeRow::table(tx.layout.dialect), StoredChange::table(tx.layout.dialect));
    let action = "CASE WHEN t.before = '' THEN 'add' WHEN t.after = '' THEN 'remove' ELSE 'change' END";
    let mut columns = own_columns(&rows, "t", "table=target");
    columns.push(Col::new("action", action, SqlType::Text));
    columns.extend(own_columns(&rows, "t", "before after").into_iter().map(|side| Col { computed: true, ..side }));
    let mut grid = Grid::new(columns, format!("{} t", rows.sql), &["t.change", "t.position"]);
    match change {
        Some(change) => grid.conditions.push(format!("t.change = {}", grid.params.bind(change))),
        None => {
            grid.columns
                .splice(..0, own_columns(&changes, "c", "change status at author summary reason decided_by comment"));
            grid.from += &format!(" JOIN {} c ON c.change = t.change", changes.sql);
        }
    }
    grid.finish = Some(Box::new(|_, page| {
        let sides = page.positions(["before", "after"])?;
        for row in page.rows.iter_mut() {
            for side in sides {
                let Some(Json::<LoggedValues>(values)) = Cells::of(&mut row[side..]).take("a logged row")? else {
                    continue;
                };
                let pairs: Vec<_> = values.iter().map(|(column, value)| format!("{column}={value}")).collect();
                row[side] = pairs.join("  ").into();
            }
        }
        Ok(())
    }));
    grid
}
