//! A change's rows as a table of their own columns, with the names behind their IDs.

use std::collections::BTreeMap;

use super::grid::{Col, Grid, NamedRows};
use crate::backend::change::entry::{LoggedEdit, Target};
use crate::backend::tables::address::IdScope;
use crate::backend::tables::change_rows::{ChangeRow, LoggedValues};
use crate::backend::tables::labels;
use crate::backend::tables::transaction::Tx;
use crate::db::{Dialect, Json, SqlType, literal};
use crate::error::Result;
use crate::model::types::{CountryCode, NewId, WarehouseId};
use crate::model::value::{EMPTY, Text};

/// Stands between a cell's values before and after.
pub const BECOMES: &str = " → ";
/// A change may have millions of rows, so its columns are found from so many at either end.
const SAMPLED: usize = 250;
const ID_COLUMNS: [&str; 4] = ["domain", "country", "new_id", "old_id"];

type Pairs = Vec<(Text, Text)>;

fn edits_at_an_end(tx: &mut Tx<'_>, change: i64, direction: &str, limit: usize) -> Result<Vec<LoggedEdit>> {
    let end = format!("WHERE change = $1 ORDER BY position {direction} LIMIT {limit}");
    let pairs = |Json(values): Json<LoggedValues>| values.into_iter().collect();
    let edit =
        |row: ChangeRow| LoggedEdit { table: row.target, before: row.before.map(pairs), after: row.after.map(pairs) };
    Ok(tx.store.records(&end, &[change.into()])?.into_iter().map(edit).collect())
}

pub fn first_edits(tx: &mut Tx<'_>, change: i64, limit: usize) -> Result<Vec<LoggedEdit>> {
    let edits = edits_at_an_end(tx, change, "ASC", limit)?;
    with_names(tx, edits)
}

/// The columns in which these edits have values, in their tables' order.
pub fn columns_of<'a>(edits: impl IntoIterator<Item = &'a LoggedEdit>) -> Vec<Text> {
    let mut columns: Vec<Text> = Vec::new();
    for side in edits.into_iter().flat_map(|edit| [&edit.after, &edit.before]).flatten() {
        let mut next = 0;
        for (name, _) in side {
            match columns.iter().position(|known| known == name) {
                Some(at) => next = at + 1,
                None => {
                    columns.insert(next, name.clone());
                    next += 1;
                }
            }
        }
    }
    columns
}

/// The new and the old name for each row of [`ID_COLUMNS`].
fn names(tx: &mut Tx<'_>, ids: &[[&str; 4]]) -> Result<Vec<[Text; 2]>> {
    let (layout, mut names) = (tx.layout.clone(), vec![[EMPTY, EMPTY]; ids.len()]);
    let mut scopes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, [domain, country, ..]) in ids.iter().enumerate().filter(|(_, row)| !row.concat().contains('\0')) {
        scopes.entry((*domain, *country)).or_default().push(at);
    }
    for ((domain, country), places) in scopes {
        let Some(domain) = layout.definition().domain(domain) else { continue };
        let new_ids: Vec<NewId> = places.iter().map(|&at| ids[at][2].into()).collect();
        let old_ids: Vec<WarehouseId> = places.iter().map(|&at| ids[at][3].into()).collect();
        let new = labels::of_new_ids(tx, domain, new_ids.iter().filter(|id| !id.is_empty()))?;
        let scope = IdScope { domain, country: &CountryCode::from(country) };
        let old = labels::of_old_ids(tx, scope, old_ids.iter().filter(|id| !id.is_empty()))?;
        for ((at, new_id), old_id) in places.into_iter().zip(&new_ids).zip(&old_ids) {
            names[at] = [new.get(new_id), old.get(old_id)].map(|name| name.cloned().unwrap_or_default());
        }
    }
    Ok(names)
}

/// Puts new_name after each new_id, and old_name after each old_id, where the name is known.
pub fn with_names(tx: &mut Tx<'_>, mut edits: Vec<LoggedEdit>) -> Result<Vec<LoggedEdit>> {
    let place = |side: &Pairs, column: &str| side.iter().position(|(name, _)| name == column);
    let sides: Vec<&mut Pairs> =
        edits.iter_mut().flat_map(|edit| [&mut edit.before, &mut edit.after]).flatten().collect();
    let ids: Vec<_> =
        sides.iter().map(|side| ID_COLUMNS.map(|column| place(side, column).map_or("", |at| &side[at].1))).collect();
    let names = names(tx, &ids)?;
    for (side, [new, old]) in sides.into_iter().zip(names) {
        for (id, column, name) in [("new_id", "new_name", new), ("old_id", "old_name", old)] {
            if let Some(at) = place(side, id).filter(|_| !name.is_empty()) {
                side.insert(at + 1, (column.into(), name));
            }
        }
    }
    Ok(edits)
}

fn cell(dialect: Dialect, column: &str) -> String {
    let [before, after] = ["before", "after"].map(|side| match dialect {
        Dialect::Sqlite => format!("(NULLIF(t.{side}, '') ->> {})", literal(&format!("$.\"{column}\""))),
        Dialect::Postgres => format!("(CAST(NULLIF(t.{side}, '') AS json) ->> {})", literal(column)),
    });
    let [old, new] = [&before, &after].map(|value| format!("COALESCE({value}, '(empty)')"));
    format!(
        "CASE WHEN t.before <> '' AND t.after <> '' AND {old} <> {new} THEN {old} || '{BECOMES}' || {new} \
         ELSE COALESCE({after}, {before}) END"
    )
}

pub fn grid(tx: &mut Tx<'_>, change: i64) -> Result<Grid> {
    let dialect = tx.layout.dialect;
    let mut sample = edits_at_an_end(tx, change, "ASC", SAMPLED)?;
    let is_whole = sample.len() < SAMPLED;
    if !is_whole {
        sample.extend(edits_at_an_end(tx, change, "DESC", SAMPLED)?);
    }
    let tables: indexmap::IndexSet<&Text> = sample.iter().map(|edit| &edit.table).collect();
    let mut names = indexmap::IndexSet::<Text>::from_iter(columns_of(&sample));
    for table in tables.iter().filter(|_| !is_whole) {
        // A feed that is gone has no columns any more.
        names.extend(Target::named(table)?.columns(&tx.layout).unwrap_or_default());
    }
    let action = "CASE WHEN t.before = '' THEN 'added' WHEN t.after = '' THEN 'removed' ELSE 'changed' END";
    let mut columns = vec![Col::new("action", action, SqlType::Text), Col::new("table", "t.target", SqlType::Text)];
    let has_ids = ID_COLUMNS.iter().all(|id| names.contains(*id));
    for name in &names {
        columns.push(Col::new(name, cell(dialect, name), SqlType::Text));
        if has_ids && let Some(side @ ("new" | "old")) = name.strip_suffix("_id") {
            let may_show = |word: &crate::model::filter::Term| word.value.contains(char::is_alphabetic);
            columns.push(Col { computed: true, may_show, ..Col::new(&format!("{side}_name"), "''", SqlType::Text) });
        }
    }
    if !is_whole {
        let known: Vec<_> = tables.iter().map(|table| literal(table)).collect();
        let rest = format!("CASE WHEN t.target NOT IN ({}) THEN t.before || ' ' || t.after END", known.join(", "));
        columns.push(Col::new("other", rest, SqlType::Text));
    }
    let mut grid = Grid::new(columns, format!("{} t", tx.store.name_of::<ChangeRow>()), &["t.change", "t.position"]);
    grid.conditions.push(format!("t.change = {}", grid.params.bind(change)));
    if has_ids {
        grid.finish = Some(Box::new(fill_in_names));
    }
    Ok(grid)
}

fn fill_in_names(tx: &mut Tx<'_>, page: &mut NamedRows<'_>) -> Result<()> {
    let (id_places, name_places) = (page.positions(ID_COLUMNS)?, page.positions(["new_name", "old_name"])?);
    let mut ids = Vec::new();
    for row in page.rows.iter() {
        let sides = id_places.map(|at| row[at].split_once(BECOMES).unwrap_or((&row[at], &row[at])));
        ids.extend([sides.map(|(before, _)| before), sides.map(|(_, after)| after)]);
    }
    let names = names(tx, &ids)?;
    for (row, sides) in page.rows.iter_mut().zip(names.chunks(2)) {
        for ((at, before), after) in name_places.into_iter().zip(&sides[0]).zip(&sides[1]) {
            row[at] = if before == after { after.clone() } else { format!("{before}{BECOMES}{after}").into() };
        }
    }
    Ok(())
}
