//! Makes many tables ahead of the change that needs them, on PostgreSQL.
//!
//! A new table costs some six locks until the commit, so one transaction cannot make thousands. A second connection
//! makes them in short transactions, empty and unknown to any view, and records them as *spare*. The change itself stays
//! one transaction, whose commit records them as ordinary. What is still spare after it is dropped; after a kill, by the
//! next change of the layout.

use std::collections::BTreeSet;

use crate::backend::tables::objects::{self, MadeObject};
use crate::db::postgres::rights::{Rights, Template};
use crate::db::{Access, Name, ObjectKind, Store, quote};
use crate::error::Result;
use crate::progress::Watch;

const TABLES_PER_STEP: usize = 100;
/// "keyb" and "next": whoever holds it owns the spare tables, until that connection ends.
const TAKE_TURN: &str = "SELECT pg_advisory_lock(1801812322, 1852143732)";

pub struct NewTable {
    pub name: Name,
    pub statement: String,
    pub template: Template,
    pub indexes: Vec<(Name, String)>,
}

/// Opens the second connection, and drops what an earlier one has left.
pub fn start(store: &mut Store) -> Result<()> {
    if store.side_writer.is_none() {
        let mut second = store.open_another()?;
        // The server cannot see a deadlock in which the first connection waits for the second.
        second.script(&format!("{TAKE_TURN}; SET lock_timeout = '2min'"))?;
        drop_spare(&mut second)?;
        store.side_writer = Some(Box::new(second));
    }
    Ok(())
}

/// After [`start`]. Returns the tables that it made: one that the open transaction has dropped is left to that.
pub fn make(store: &mut Store, mut tables: Vec<NewTable>, rights: &Rights) -> Result<Vec<NewTable>> {
    let Some(second) = store.side_writer.as_deref_mut() else { return Ok(Vec::new()) };
    let committed = second.relations()?;
    tables.retain(|table| !committed.contains_key(&table.name));
    let mut schemas = second.schemas()?;
    for (step, some) in tables.chunks(TABLES_PER_STEP).enumerate() {
        second.watch.working("making tables", ((step * TABLES_PER_STEP) as u64, tables.len() as u64), 0)?;
        in_a_step(second, |second| {
            let mut spare = Vec::new();
            for NewTable { name, statement, template, indexes } in some {
                if schemas.insert(name.schema.clone()) {
                    rights.create_schema(second, &name.schema)?;
                    spare.push(MadeObject::spare_schema(&name.schema));
                }
                second.script(statement)?;
                rights.give(second, name, ObjectKind::Table, *template)?;
                spare.push(MadeObject::spare(name, ObjectKind::Table));
                for (index, statement) in indexes {
                    second.script(statement)?;
                    spare.push(MadeObject::spare(index, ObjectKind::Index));
                }
            }
            objects::put(second, &spare)
        })?;
    }
    Ok(tables)
}

/// After a transaction has ended, in whatever way. A failure only leaves empty tables for the next time.
pub fn tidy_up(store: &mut Store) {
    if let Some(mut second) = store.side_writer.take() {
        second.set_watch(Watch::default());
        let _ = drop_spare(&mut second);
    }
}

fn in_a_step<T>(store: &mut Store, work: impl FnOnce(&mut Store) -> Result<T>) -> Result<T> {
    let done = store.begin(Access::Write).and_then(|()| work(store)).and_then(|value| store.commit().map(|()| value));
    done.inspect_err(|_| store.rollback())
}

fn drop_spare(store: &mut Store) -> Result<()> {
    let spare: Vec<_> = objects::all(store)?.into_values().filter(MadeObject::is_spare).collect();
    let (schemas, mut relations): (Vec<_>, Vec<_>) = spare.into_iter().partition(MadeObject::is_schema);
    // An index goes with its table, and must be known as ours until then.
    relations.sort_by_key(|object| object.kind == ObjectKind::Index);
    for some in relations.chunks(TABLES_PER_STEP).chain([schemas.as_slice()]) {
        in_a_step(store, |store| {
            let mut in_use = BTreeSet::new();
            if some.iter().any(MadeObject::is_schema) {
                in_use.extend(store.relations()?.into_keys().map(|name| name.schema));
            }
            for object in some {
                if !objects::forget_if_spare(store, object)? {
                    continue;
                }
                if !object.is_schema() {
                    let name = store.dialect.table(&Name::new(&object.schema_name, object.name.clone()));
                    store.script(&format!("DROP {} IF EXISTS {name}", object.kind))?;
                } else if !in_use.contains(&object.schema_name) {
                    store.script(&format!("DROP SCHEMA IF EXISTS {}", quote(&object.schema_name)))?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
