//! `keybridge.countries`, `rules` and `ranges`: the steward tables that are small enough to be read whole.
//!
//! Their cells are named by the model, and stored as they are. Rules and ranges add a column that orders them.

use super::address::address;
use super::{codes, mappings};
use crate::db::{Batch, Dialect, Field, Name, SqlType, Store, Table};
use crate::error::Result;
use crate::model::check::StewardRows;
use crate::model::definition::{Definition, OWN_SCHEMA};
use crate::model::id;
use crate::model::steward::{CountryCells, RangeCells, RuleCells, StewardTable};
use crate::model::value::{Row, Text};

const SMALL: [StewardTable; 3] = [StewardTable::Countries, StewardTable::Rules, StewardTable::Ranges];

/// With the columns that stewards see.
pub fn table(dialect: Dialect, table: StewardTable) -> Table {
    let fields = table.columns().iter().map(|column| Field::new(*column, SqlType::Code));
    Table::new(dialect, Name::new(OWN_SCHEMA, table.into_str()), fields.collect())
}

/// Of any steward table, however large.
pub fn each_row(store: &mut Store, of: StewardTable, each: impl FnMut(&mut Row) -> Result<()>) -> Result<()> {
    store.each(&table(store.dialect, of).select(), &[], each)
}

pub fn read_small(store: &mut Store) -> Result<StewardRows> {
    let mut rows = StewardRows::default();
    for small in SMALL {
        for row in store.rows(&table(store.dialect, small).select(), &[])? {
            rows.insert(small, row);
        }
    }
    Ok(rows)
}

/// Removes and adds canonical rows.
pub fn write(
    store: &mut Store,
    definition: &Definition,
    of: StewardTable,
    removed: &[&Row],
    added: &[&Row],
) -> Result<()> {
    let identity: fn(&[Text]) -> Text = match of {
        StewardTable::Mappings => return mappings::write(store, definition, removed, added),
        StewardTable::Codes => return codes::write(store, removed, added),
        StewardTable::Countries => |row| CountryCells::of(row).country,
        StewardTable::Rules => |row| {
            let rule = RuleCells::of(row);
            address(&[&rule.attribute, &id::order(&rule.value), &rule.valid_from])
        },
        StewardTable::Ranges => |row| {
            let range = RangeCells::of(row);
            address(&[&range.domain, &range.name])
        },
    };
    let mut stored = table(store.dialect, of);
    let key = if of == StewardTable::Countries { "country" } else { "identity" };
    let has_own_key = stored.position(key).is_some();
    if !has_own_key {
        stored.fields.push(Field::new(key, SqlType::Code));
    }
    store.delete(&stored, &[key], &Batch::singles(removed.iter().map(|row| identity(row))))?;
    let mut batch = Batch::default();
    for row in added {
        batch.extend(row);
        if !has_own_key {
            batch.push(&identity(row));
        }
    }
    store.insert(&stored, &batch)
}
