//! Brings a database of an older format to the current one, in one transaction.
//!
//! The SQL migrations run first. Then each format's module fills in what SQL cannot work out, the generated tables and
//! views are brought in line, and every row is placed again by today's rules.

use std::fmt;

use super::format_2;
use crate::backend::history::upkeep::learn_spellings;
use crate::backend::placing::preview::Preview;
use crate::backend::schema::roles;
use crate::backend::tables::erasures::Erasure;
use crate::backend::tables::meta;
use crate::backend::tables::meta::FORMAT;
use crate::backend::verify::compare::{grow_layout, place_afresh};
use crate::backend::workspace::session::Session;
use crate::db::postgres::rights;
use crate::db::postgres::rights::{Rights, Template};
use crate::db::{Dialect, Name, ObjectKind, Record, Store};
use crate::error::{Error, Result};
use crate::model::definition::OWN_SCHEMA;
use crate::model::steward::StewardTable;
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

pub fn check_may_upgrade(session: &mut Session, format: usize) -> Result<()> {
    let dialect = session.store.dialect;
    let who = match dialect {
        Dialect::Sqlite if session.store.may_write()? => return Ok(()),
        Dialect::Sqlite => "someone who may write the file".to_owned(),
        Dialect::Postgres if rights::is_owner(&mut session.store)? && session.store.may_write()? => return Ok(()),
        Dialect::Postgres => format!("a login with the role {}", rights::owner(&mut session.store)?),
    };
    let message =
        format!("the database has format {format}, and {} may not upgrade it to format {FORMAT}", session.user);
    Err(Error::environment(message).hint(format!("{who} must run `keybridge status` once, with this keybridge")))
}

/// None where another program has done it while this one waited for the lock.
pub fn upgrade(session: &mut Session) -> Result<Option<Upgrade>> {
    session.locked("upgrading the database", |session| {
        let Some(from) = meta::stored_format(&mut session.store)?.filter(|format| *format < FORMAT) else {
            return Ok(None);
        };
        let upgraded = session.write_after(
            |store| migrate_with_rights(store, from),
            |tx| {
                learn_spellings(tx)?;
                format_2::move_the_ods_into_journals(tx)?;
                let (sync, _) = grow_layout(tx)?;
                format_2::fill_in(tx)?;
                let preview = place_afresh(tx, &mut Vec::new())?;
                sync.finish(tx.store, false)?;
                tx.keep();
                Ok(Some(Upgrade { from, preview }))
            },
        );
        upgraded.map_err(|error| Error { message: format!("upgrading from format {from}: {}", error.message), ..error })
    })
}

/// A table that a migration adds gets the rights of the loaded tables, unless it is one that only stewards write.
fn migrate_with_rights(store: &mut Store, from: usize) -> Result<()> {
    let (rights, before) = (Rights::read(store)?, store.relations()?);
    meta::migrate(store, from)?;
    let relations = store.relations()?.into_iter().filter(|(folded, _)| !before.contains_key(folded));
    let added: Vec<Name> = relations
        .filter(|(_, relation)| relation.kind == ObjectKind::Table)
        .map(|(_, relation)| relation.name)
        .collect();
    for table in added.iter().filter(|table| table.schema == OWN_SCHEMA) {
        if roles::is_for_writers(table) {
            rights.give_to_writers(store, table)?;
        } else if table.name.parse::<StewardTable>().is_ok() || *table == Erasure::table_name() {
            rights.give(store, table, ObjectKind::Table, Template::ReadOnly)?;
        } else {
            rights.give(store, table, ObjectKind::Table, Template::Loaded)?;
        }
    }
    Ok(())
}
