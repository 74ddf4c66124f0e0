//! A column's `compute`, and a feed's `checks`.

use super::node::Node;
use crate::error::Result;
use crate::model::definition::{Column, Feed};
use crate::model::formula::{Formula, RowCheck, computing_order};
use crate::model::value::Type;

fn formula(node: &Node<'_>, columns: &[Column], result: Type) -> Result<Formula> {
    Formula::compile(node.text()?, columns, result).map_err(|mistake| node.error(mistake.message, mistake.hint))
}

/// Gives the columns their formulas. `entries` are their declarations.
pub fn compile_columns(entries: &[(&str, Node<'_>)], columns: &mut [Column]) -> Result<()> {
    for (index, (_, node)) in entries.iter().enumerate() {
        let Some(compute) = node.get("compute") else { continue };
        if let Some(other) = ["from", "null", "sap_currency"].into_iter().find_map(|key| node.get(key)) {
            return Err(other.error("a computed column is not read from the file", "remove this, or `compute`"));
        }
        columns[index].compute = Some(formula(&compute, columns, columns[index].kind)?);
    }
    computing_order(columns).map(drop).map_err(|column| {
        entries[column].1.error("the formula depends on its own result", "compute it from columns that are read")
    })
}

pub fn checks(table: Option<Node<'_>>, columns: &[Column]) -> Result<Vec<RowCheck>> {
    let mut checks = Vec::new();
    for (name, node) in table.map_or(Ok(Vec::new()), |table| table.entries())? {
        node.check_name(name, 63)?;
        checks.push(RowCheck { name: name.into(), formula: formula(&node, columns, Type::Boolean)? });
    }
    Ok(checks)
}

/// Some columns are needed before anything is computed, or in a delete, which brings nothing to compute from.
pub fn check_uses(feed: &Feed, declared: &Node<'_>) -> Result<()> {
    for (index, column) in feed.columns.iter().enumerate() {
        let Some(compute) = declared.get(&column.name).and_then(|node| node.get("compute")) else { continue };
        let is_tested = feed.filter.iter().chain(&feed.delete_when).any(|test| test.name == column.name);
        let uses = [
            (feed.key.contains(&index), "part of the key"),
            (feed.slice.contains(&index), "part of `slice`"),
            (feed.latest_by == Some(index), "`latest_by`"),
            (is_tested, "tested by `filter` or `delete_when`"),
            (feed.id_columns().any(|(_, id)| id.year == Some(index)), "an ID's `year`"),
            (feed.columns.iter().any(|other| other.sap_currency == Some(index)), "a `sap_currency`"),
        ];
        if let Some((_, what)) = uses.into_iter().find(|(is_used, _)| *is_used) {
            return Err(compute.error(format!("a computed column cannot be {what}"), "name a column that is read"));
        }
    }
    Ok(())
}
