//! `keybridge.meta`: the stored format and definition. `keybridge.revision` counts the commits; it stands apart because
//! a loader must not write `meta`.

use crate::db::{Dialect, Record, Store, record};
use crate::error::{Error, Result};
use crate::model::value::Text;
use crate::model::words::quoted;

record! {
    pub struct Setting in "meta" {
        pub name: Text,
        pub value: Text,
    }
}

record! {
    pub struct Revision in "revision" {
        pub revision: i64,
    }
}

/// For SQLite and PostgreSQL. A database's format is the number of migrations that it has had.
const MIGRATIONS: [(&str, &str); 2] = [
    (
        include_str!("../../../migrations/sqlite/0001_own_tables.sql"),
        include_str!("../../../migrations/postgres/0001_own_tables.sql"),
    ),
    (
        include_str!("../../../migrations/sqlite/0002_format_2.sql"),
        include_str!("../../../migrations/postgres/0002_format_2.sql"),
    ),
];
pub const FORMAT: usize = MIGRATIONS.len();

fn get(store: &mut Store, name: &str) -> Result<Text> {
    store.one(&format!("SELECT value FROM {} WHERE name = $1", store.name_of::<Setting>()), &[name.into()])
}

fn set(store: &mut Store, name: &str, value: &str) -> Result<()> {
    store.delete_where::<Setting>("name = $1", &[name.into()])?;
    store.insert_records([&Setting { name: name.into(), value: value.into() }])
}

pub fn definition(store: &mut Store) -> Result<Text> {
    get(store, "definition")
}

pub fn set_definition(store: &mut Store, text: &str) -> Result<()> {
    set(store, "definition", text)
}

pub fn revision(store: &mut Store) -> Result<i64> {
    store.one(&Revision::table(store.dialect).select(), &[])
}

/// Waits for whoever is committing, and makes the next wait for this transaction. So revisions follow the order of
/// the commits, and have no gaps.
pub fn next_revision(store: &mut Store) -> Result<i64> {
    store.one(&format!("UPDATE {} SET revision = revision + 1 RETURNING revision", store.name_of::<Revision>()), &[])
}

/// Takes that turn early, for a short transaction that hands out a number.
pub fn lock_revision(store: &mut Store) -> Result<()> {
    store.execute(&format!("UPDATE {} SET revision = revision", store.name_of::<Revision>()), &[])
}

/// None for a database that is not set up. A newer format is an error.
pub fn stored_format(store: &mut Store) -> Result<Option<usize>> {
    if store.fields(&Setting::table_name())?.is_empty() { Ok(None) } else { known_format(store).map(Some) }
}

fn known_format(store: &mut Store) -> Result<usize> {
    let stored = get(store, "format")?;
    match stored.parse() {
        Ok(format @ 1..=FORMAT) => Ok(format),
        Ok(format) if format > FORMAT => Err(Error::environment(format!(
            "the database has format {format}, and this keybridge knows only formats up to {FORMAT}"
        ))
        .hint("it was written by a newer keybridge: upgrade this one")),
        _ => Err(Error::environment(format!("the database gives its format as {}", quoted(&stored)))
            .hint("was keybridge's table `meta` edited by hand? Restore a backup")),
    }
}

/// Each transaction checks again, since another program may have upgraded the database, or restored an older one.
pub fn check_format(store: &mut Store) -> Result<()> {
    match known_format(store)? {
        FORMAT => Ok(()),
        older => Err(Error::environment(format!("the database has gone back to format {older}"))
            .hint("start keybridge again, which upgrades it")),
    }
}

/// Runs the migrations that follow the format `from`.
pub fn migrate(store: &mut Store, from: usize) -> Result<()> {
    for (sqlite, postgres) in &MIGRATIONS[from..] {
        store.script(if store.dialect == Dialect::Sqlite { sqlite } else { postgres })?;
    }
    set(store, "format", &FORMAT.to_string())
}
