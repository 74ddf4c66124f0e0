//! Brings a database of an older format to the current one, in one transaction.
//!
//! The SQL migrations run first. Then each format's module fills in what SQL cannot work out, the generated tables and
//! views are brought in line, and every row is placed again by today's rules.

mod format_2;

use std::fmt;

use super::layout::rights::{self, Rights, Template};
use super::placing::Preview;
use super::setup::{FORMAT, migrate, stored_format};
use super::store::{Dialect, Name, ObjectKind, Store};
use super::tables::rejects;
use super::{Backend, verify};
use crate::config::OWN_SCHEMA;
use crate::error::{Error, Result};
use crate::model::words::counted;

#[derive(Clone, Debug)]
pub struct Upgrade {
    pub from: usize,
    /// What today's rules do to rows that were there.
    pub preview: Preview,
}

/// `from format 1 to format 2`, and what that did.
impl fmt::Display for Upgrade {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "from format {} to format {FORMAT}", self.from)?;
        for flow in &self.preview.flows {
            let amounts = Some(flow.amounts.to_string()).filter(|amounts| !amounts.is_empty());
            let amounts = amounts.map(|amounts| format!(" ({amounts})")).unwrap_or_default();
            write!(out, "; {}: {}{amounts} from {} to {}", flow.feed, counted(flow.rows, "row"), flow.from, flow.to)?;
        }
        Ok(())
    }
}

impl Backend {
    pub(super) fn check_may_upgrade(&mut self, format: usize) -> Result<()> {
        let dialect = self.store.dialect;
        let who = match dialect {
            Dialect::Sqlite if self.store.may_write()? => return Ok(()),
            Dialect::Sqlite => "someone who may write the file".to_owned(),
            Dialect::Postgres if rights::is_owner(&mut self.store)? && self.store.may_write()? => return Ok(()),
            Dialect::Postgres => format!("a login with the role {}", rights::owner(&mut self.store)?),
        };
        let message =
            format!("the database has format {format}, and {} may not upgrade it to format {FORMAT}", self.user);
        Err(Error::environment(message).hint(format!("{who} must run `keybridge status` once, with this keybridge")))
    }

    /// None where another program has done it while this one waited for the lock.
    pub(super) fn upgrade(&mut self) -> Result<Option<Upgrade>> {
        self.locked("upgrading the database", |backend| {
            let Some(from) = stored_format(&mut backend.store)?.filter(|format| *format < FORMAT) else {
                return Ok(None);
            };
            let upgraded = backend.write_after(
                |store| migrate_with_rights(store, from),
                |tx| {
                    let (sync, _) = verify::grow_layout(tx)?;
                    format_2::fill_in(tx)?;
                    let preview = verify::place_afresh(tx, &mut Vec::new())?;
                    sync.finish(tx.store, false)?;
                    tx.keep();
                    Ok(Some(Upgrade { from, preview }))
                },
            );
            upgraded
                .map_err(|error| Error { message: format!("upgrading from format {from}: {}", error.message), ..error })
        })
    }
}

/// Loads write every table that a migration has added so far, so each gets the rights of the loaded tables.
fn migrate_with_rights(store: &mut Store, from: usize) -> Result<()> {
    let (rights, before) = (Rights::read(store)?, store.relations()?);
    migrate(store, from)?;
    let relations = store.relations()?.into_iter().filter(|(folded, _)| !before.contains_key(folded));
    let added: Vec<Name> = relations
        .filter(|(_, relation)| relation.kind == ObjectKind::Table)
        .map(|(_, relation)| relation.name)
        .collect();
    for table in added.iter().filter(|table| table.schema == OWN_SCHEMA) {
        match *table == rejects::lines_table() {
            true => rights.give_to_writers(store, table)?,
            false => rights.give(store, table, ObjectKind::Table, Template::Loaded)?,
        }
    }
    Ok(())
}
