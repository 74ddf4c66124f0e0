//! Lets PostgreSQL's planner know that a view has each `_key` once.
//!
//! It has no statistics for a column of a union, and assumes 200 different values. It then expects each fact to find
//! hundreds of masters, sorts both sides, and with `jit = on` spends seconds compiling every branch. But it takes the
//! only column of a DISTINCT for unique, and carries that up through a subquery (`examine_simple_variable` in its
//! `selfuncs.c`). So each row fetches its key from a DISTINCT of that one value, which changes no row.

use super::country::IdText;
use crate::backend::tables::layout::Layout;
use crate::db::{Dialect, Field, SqlType, quote};
use crate::model::definition::{Feed, Kind};

pub struct UniqueKey {
    field: String,
    /// Over the union's row `t`.
    cell: String,
}

impl UniqueKey {
    /// For a feed that others are joined to by one ID.
    pub fn of(layout: &Layout, feed: &Feed) -> Option<Self> {
        let definition = layout.definition();
        let is_header = definition.feeds.iter().any(|item| item.parent().is_some_and(|(of, _)| of == feed.index));
        let is_joined = feed.kind != Kind::Fact || is_header;
        // Citus has a planner of its own.
        if !is_joined || layout.dialect != Dialect::Postgres || definition.citus || layout.countries.is_empty() {
            return None;
        }
        let key = feed.warehouse_key();
        let (column, id) = feed.id_columns().find(|(column, id)| {
            key.contains(column) && key.iter().all(|part| part == column || Some(*part) == id.year)
        })?;
        let text = IdText::new(layout, column, id, |column| format!("t.{}", quote(&feed.columns[column].name)));
        Some(Self {
            field: format!("{}_key", feed.columns[column].name),
            cell: layout.dialect.cast(&text.key("t.country_code || ':'"), SqlType::Text),
        })
    }

    /// The unused WITH keeps the view a subquery, into which filters are still pushed. The ON lets the planner leave
    /// the join out of a query that does not ask for the key.
    pub fn declared_over<'a>(&self, union: &str, fields: impl Iterator<Item = &'a Field>) -> String {
        let shown = |field: &Field| {
            let name = quote(&field.name);
            if field.name == self.field { format!("k.key AS {name}") } else { format!("t.{name}") }
        };
        let (shown, cell) = (fields.map(shown).collect::<Vec<_>>().join(", "), &self.cell);
        format!(
            "WITH kept_apart AS (SELECT) SELECT {shown} FROM ({union}) t \
             LEFT JOIN LATERAL (SELECT DISTINCT {cell} AS key) k ON k.key = {cell}"
        )
    }
}
