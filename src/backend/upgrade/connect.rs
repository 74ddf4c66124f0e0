//! Connecting: an empty database is set up, and an older one is upgraded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::upgrading::{Upgrade, check_may_upgrade, upgrade};
use crate::backend::schema::sync::SchemaSync;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::meta;
use crate::backend::tables::meta::FORMAT;
use crate::backend::workspace::location::{Workspace, no_definition};
use crate::backend::workspace::session::Session;
use crate::config::Config;
use crate::db::postgres::rights::Rights;
use crate::db::{Access, Database, Store};
use crate::error::{Error, Result};
use crate::progress::Watch;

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

pub fn open_session(workspace: &Workspace, purpose: Use, watch: Watch) -> Result<(Session, Preparation)> {
    let is_absent = matches!(&workspace.database, Database::Sqlite(path) if !path.exists());
    if is_absent && workspace.file.is_none() {
        return Err(Error::usage("there is no such database").at(workspace.database_name()).hint("check the path"));
    }
    let scratch = (is_absent && purpose != Use::Write).then(tempfile::tempdir).transpose();
    let scratch = scratch.map_err(|error| Error::environment(format!("cannot make a temporary folder: {error}")))?;
    let stand_in = scratch.as_ref().map(|folder| Database::Sqlite(folder.path().join("empty.db")));
    let database = stand_in.as_ref().unwrap_or(&workspace.database);
    let store = Store::open(database, workspace.file.is_some(), Watch::default())?;
    let mut session = Session::new(workspace.clone(), store, scratch);
    session.store.set_watch(watch);
    let preparation = prepare(&mut session, purpose)?;
    Ok((session, preparation))
}

fn prepare(session: &mut Session, purpose: Use) -> Result<Preparation> {
    Ok(match meta::stored_format(&mut session.store)? {
        Some(FORMAT) => Preparation::None,
        None => {
            let config = session.workspace.file.clone().ok_or_else(no_definition)?;
            if purpose != Use::Write {
                session.begin_rehearsal("looking at an empty database")?;
            }
            set_up(session, config)?;
            if purpose == Use::Write { Preparation::SetUp } else { Preparation::SetUpRehearsed }
        }
        Some(older) => {
            check_may_upgrade(session, older)?;
            if purpose == Use::DryRun {
                session.begin_rehearsal("a dry run on an older database")?;
            }
            match upgrade(session)? {
                Some(upgrade) if purpose == Use::DryRun => Preparation::UpgradeRehearsed(upgrade),
                Some(upgrade) => Preparation::Upgraded(upgrade),
                None => Preparation::None,
            }
        }
    })
}

fn set_up(session: &mut Session, config: Arc<Config>) -> Result<()> {
    let layout = Layout {
        dialect: session.store.dialect,
        config,
        countries: Vec::new(),
        languages: BTreeMap::new(),
        adoptions: BTreeMap::new(),
        purged: BTreeMap::new(),
        mended: BTreeSet::new(),
    };
    session.locked("setting up", |session| {
        let store = &mut session.store;
        let done = store.begin(Access::Write).and_then(|()| make_tables(store, &layout)).and_then(|()| store.commit());
        done.inspect_err(|_| store.rollback())
    })
}

fn make_tables(store: &mut Store, layout: &Layout) -> Result<()> {
    store.check_encoding()?;
    // Another program may have done it while this one waited for the lock.
    if meta::stored_format(store)?.is_some() {
        return Ok(());
    }
    meta::migrate(store, 0)?;
    meta::set_definition(store, &layout.config.stored_text)?;
    let mut sync = SchemaSync::plan(store, layout)?;
    let rights = Rights::read(store)?;
    sync.grow(store, rights)?;
    sync.finish(store, false)
}
