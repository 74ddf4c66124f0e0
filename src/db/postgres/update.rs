//! One UPDATE for many rows, whose values travel as an array per column.

use crate::db::{Batch, Dialect, SqlType, Table, quote};

pub struct Update<'a> {
    pub statement: String,
    /// Its parameters, by field.
    pub columns: Vec<Vec<Option<&'a str>>>,
}

/// Arrays of one length, which the statement reads as a table.
struct Unnested {
    alias: &'static str,
    arrays: Vec<String>,
    names: Vec<String>,
}

impl Unnested {
    fn named(alias: &'static str) -> Self {
        Self { alias, arrays: Vec::new(), names: Vec::new() }
    }

    fn source(&self) -> Option<String> {
        let Self { alias, arrays, names } = self;
        (!arrays.is_empty()).then(|| format!("unnest({}) {alias} ({})", arrays.join(", "), names.join(", ")))
    }
}

impl<'a> Update<'a> {
    /// The table's first field is the key.
    pub fn of(table: &Table, rows: &'a Batch) -> Option<Self> {
        let (mut own, mut shared) = (Unnested::named("own"), Unnested::named("shared"));
        let (mut set, mut columns) = (Vec::new(), Vec::new());
        for (at, field) in table.fields.iter().enumerate() {
            let cells = (at..rows.cells()).step_by(table.fields.len()).map(|cell| rows.cell(cell));
            let mut cells: Vec<_> =
                cells.map(|cell| Some(cell).filter(|cell| !cell.is_empty() || field.kind == SqlType::Code)).collect();
            // A stamp that all rows share is sent and parsed once.
            let is_shared = at > 0 && cells.windows(2).all(|pair| pair[0] == pair[1]);
            if is_shared {
                cells.truncate(1);
            }
            let (name, source) = (quote(&field.name), if is_shared { &mut shared } else { &mut own });
            if at > 0 {
                set.push(format!("{name} = {}.{name}", source.alias));
            }
            source.arrays.push(format!("CAST(${} AS {}[])", at + 1, Dialect::Postgres.type_name(field.kind)));
            source.names.push(name);
            columns.push(cells);
        }
        let (key, keys) = (own.names.first()?, own.arrays.first()?);
        let from: Vec<_> = [&own, &shared].into_iter().filter_map(Unnested::source).collect();
        // With the keys as a list, no plan reads more of the table than their rows.
        let statement = format!(
            "UPDATE {} stored SET {} FROM {} WHERE stored.{key} = own.{key} AND stored.{key} = ANY({keys})",
            table.sql,
            set.join(", "),
            from.join(", ")
        );
        Some(Self { statement, columns })
    }
}
