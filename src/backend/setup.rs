//! Connecting: an empty database is set up, and an older one is upgraded.

use std::collections::BTreeMap;

use super::Backend;
use super::layout::rights::Rights;
use super::layout::{Layout, Own, Sync};
use super::store::{Access, Batch, Database, Dialect, Store};
use super::upgrade::Upgrade;
use super::watch::{Cancel, Progress, Watch};
use super::workspace::{Workspace, no_definition};
use crate::error::{Error, Result};
use crate::model::value::Text;
use crate::model::words::quoted;

/// For SQLite and PostgreSQL. A database's format is the number of migrations that it has had.
const MIGRATIONS: [(&str, &str); 2] = [
    (
        include_str!("../../migrations/sqlite/0001_own_tables.sql"),
        include_str!("../../migrations/postgres/0001_own_tables.sql"),
    ),
    (
        include_str!("../../migrations/sqlite/0002_format_2.sql"),
        include_str!("../../migrations/postgres/0002_format_2.sql"),
    ),
];
pub const FORMAT: usize = MIGRATIONS.len();

/// What a connection is for, which decides what it may do to a database that is empty or older.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Sets an empty database up, and upgrades an older one.
    Write,
    /// Upgrades an older database, but leaves an empty one empty.
    Read,
    /// Leaves both as they are.
    DryRun,
}

/// What connecting had to do.
#[derive(Clone, Debug)]
pub enum Preparation {
    None,
    SetUp,
    Upgraded(Upgrade),
    /// The database is still empty. The connection sees it as if it were set up.
    SetUpRehearsed,
    /// The database still has its older format. The connection sees it as if it were upgraded.
    UpgradeRehearsed(Upgrade),
}

impl Preparation {
    /// What to tell the user. A mistyped name must not pass for the warehouse.
    pub fn describe(&self, database: &str) -> Option<String> {
        Some(match self {
            Preparation::None => return None,
            Preparation::SetUp => format!("set up a new, empty warehouse in {database}"),
            Preparation::Upgraded(upgrade) => format!("upgraded {database} {upgrade}"),
            Preparation::SetUpRehearsed => {
                format!("{database} holds no warehouse yet; the first command that writes sets it up")
            }
            Preparation::UpgradeRehearsed(upgrade) => {
                format!("any command but a dry run will upgrade {database} {upgrade}")
            }
        })
    }
}

impl Workspace {
    /// Connects to write. Blocks, like every method of [`Backend`].
    pub fn connect(&self) -> Result<Backend> {
        self.connect_for(Use::Write, Cancel::default(), |_| {})
    }

    /// `cancel` and `progress` are as for [`Backend::watch`], and already follow an upgrade.
    pub fn connect_for(
        &self,
        purpose: Use,
        cancel: Cancel,
        progress: impl Fn(Progress) + Send + std::marker::Sync + 'static,
    ) -> Result<Backend> {
        let is_absent = matches!(&self.database, Database::Sqlite(path) if !path.exists());
        if is_absent && self.file.is_none() {
            return Err(Error::usage("there is no such database").at(self.database_name()).hint("check the path"));
        }
        let scratch = (is_absent && purpose != Use::Write).then(tempfile::tempdir).transpose();
        let scratch =
            scratch.map_err(|error| Error::environment(format!("cannot make a temporary folder: {error}")))?;
        let stand_in = scratch.as_ref().map(|folder| Database::Sqlite(folder.path().join("empty.db")));
        let store = Store::open(stand_in.as_ref().unwrap_or(&self.database), self.file.is_some(), Watch::default())?;
        let mut backend = Backend { _scratch: scratch, ..Backend::new(self.clone(), store) };
        backend.watch(cancel, progress);
        backend.preparation = match stored_format(&mut backend.store)? {
            Some(FORMAT) => Preparation::None,
            None if purpose == Use::Write => {
                backend.set_up()?;
                Preparation::SetUp
            }
            None => {
                self.file.as_ref().ok_or_else(no_definition)?;
                backend.begin_rehearsal("looking at an empty database")?;
                backend.set_up()?;
                Preparation::SetUpRehearsed
            }
            Some(older) => {
                backend.check_may_upgrade(older)?;
                if purpose == Use::DryRun {
                    backend.begin_rehearsal("a dry run on an older database")?;
                }
                match backend.upgrade()? {
                    Some(upgrade) if purpose == Use::DryRun => Preparation::UpgradeRehearsed(upgrade),
                    Some(upgrade) => Preparation::Upgraded(upgrade),
                    None => Preparation::None,
                }
            }
        };
        Ok(backend)
    }
}

impl Backend {
    fn set_up(&mut self) -> Result<()> {
        let layout = Layout {
            dialect: self.store.dialect,
            config: self.workspace.file.clone().ok_or_else(no_definition)?,
            countries: Vec::new(),
            languages: BTreeMap::new(),
            adoptions: BTreeMap::new(),
        };
        self.locked("setting up", |backend| {
            let store = &mut backend.store;
            let done = store.begin(Access::Write).and_then(|()| set_up(store, &layout)).and_then(|()| store.commit());
            done.inspect_err(|_| store.rollback())
        })
    }
}

/// None for a database that is not set up. A newer format is an error.
pub fn stored_format(store: &mut Store) -> Result<Option<usize>> {
    if is_set_up(store)? { known_format(store).map(Some) } else { Ok(None) }
}

fn known_format(store: &mut Store) -> Result<usize> {
    let meta = Own::Meta.table(store.dialect).sql;
    let stored = store.value(&format!("SELECT value FROM {meta} WHERE name = 'format'"), &[])?;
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
    let meta = Own::Meta.table(store.dialect);
    store.execute(&format!("DELETE FROM {} WHERE name = 'format'", meta.sql), &[])?;
    store.insert(&meta, &Batch::of([["format", &FORMAT.to_string()].map(Text::from)]))
}

fn is_set_up(store: &mut Store) -> Result<bool> {
    Ok(!store.fields(&Own::Meta.table(store.dialect).name)?.is_empty())
}

fn set_up(store: &mut Store, layout: &Layout) -> Result<()> {
    store.check_encoding()?;
    // Another program may have done it while this one waited for the lock.
    if is_set_up(store)? {
        return Ok(());
    }
    migrate(store, 0)?;
    store.insert(&layout.own(Own::Meta), &Batch::of([["definition", &layout.config.stored_text].map(Text::from)]))?;
    let mut sync = Sync::plan(store, layout)?;
    let rights = Rights::read(store)?;
    sync.grow(store, rights)?;
    sync.finish(store, false)
}
