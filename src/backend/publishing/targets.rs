//! Which targets there are, where each is, and how far behind.

use std::path::Path;

use super::state::TargetState;
use super::tables::tables_of;
use crate::backend::tables::commits;
use crate::backend::tables::transaction::Tx;
use crate::backend::workspace::location::locate;
use crate::backend::workspace::session::Session;
use crate::config::{Destination, FILE_NAME, Publication};
use crate::error::{Error, Result};
use crate::model::value::Text;
use crate::model::words::counted;
use crate::publish::Address;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetStanding {
    pub name: Text,
    /// Such as `SQL Server`; empty where its URL is lacking.
    pub kind: &'static str,
    /// When it last followed the warehouse.
    pub published: Text,
    pub lag: Lag,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lag {
    NeverPublished,
    /// So many loads and changes have touched a view since.
    Behind(u64),
    /// The warehouse no longer knows the moment that the target shows, or `feeds` was edited.
    Unknown,
    /// It has lost a table or a column, or a verification has found a difference.
    Differs,
    Unreachable(Error),
}

impl std::fmt::Display for Lag {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Lag::NeverPublished => out.write_str("never published"),
            Lag::Behind(0) => out.write_str("up to date"),
            Lag::Behind(commits) => write!(out, "{} behind", counted(*commits, "update")),
            Lag::Unknown => out.write_str("to be compared in full"),
            Lag::Differs => out.write_str("differs"),
            Lag::Unreachable(_) => out.write_str("out of reach"),
        }
    }
}

/// Those of `keybridge.toml`. With approval on, they must be the approved ones.
pub fn publications(session: &mut Session) -> Result<Vec<Publication>> {
    session.notice_edits();
    let (stored, latest) = (session.read(|tx| Ok(tx.layout.config.clone()))?, session.latest_config()?);
    if stored.definition.approval && latest.publications.iter().any(|one| !stored.publications.contains(one)) {
        return Err(Error::usage("[publish] differs from the one that was approved")
            .at(FILE_NAME)
            .hint("`keybridge apply` proposes it"));
    }
    Ok(latest.publications.clone())
}

/// No error repeats the variable's value.
pub fn address(publication: &Publication, folder: &Path) -> Result<Address> {
    let variable = match &publication.destination {
        Destination::Folder(path) => return Ok(Address::Folder(folder.join(path))),
        Destination::UrlIn(variable) => variable,
    };
    let hint = "it must hold sqlserver://user@host/database, postgres://user@host/database or sqlite:FILE";
    let url = std::env::var(variable).unwrap_or_default();
    let url = url.trim();
    match url.split_once(':').map(|(scheme, _)| scheme) {
        Some("sqlserver") => Ok(Address::SqlServer(url.into())),
        Some("postgres" | "postgresql" | "sqlite") => locate(url, folder)
            .map(Address::Database)
            .map_err(|_| Error::usage(format!("the URL in {variable} is not valid")).hint(hint)),
        _ if url.is_empty() => Err(Error::usage(format!("the variable {variable} is not set")).hint(hint)),
        _ => Err(Error::usage(format!("{variable} holds no URL that keybridge can publish to")).hint(hint)),
    }
}

/// Asks each target once, and waits for no publish.
pub fn standings(session: &mut Session) -> Result<Vec<TargetStanding>> {
    let mut standings = Vec::new();
    for publication in publications(session)? {
        let address = address(&publication, session.workspace.folder());
        let kind = address.as_ref().map_or("", Address::kind);
        let state = address.and_then(|address| match address.is_absent() {
            true => Ok(None),
            false => address
                .open(&publication.schema, session.workspace.memory, &session.store.watch)
                .and_then(|mut target| {
                    let state = TargetState::read(target.as_mut(), &publication.name)?;
                    state.map(|state| state.checked_against(target.as_mut())).transpose()
                })
                .map_err(|fault| fault.error),
        });
        let lag = match &state {
            Err(error) => Lag::Unreachable(error.clone()),
            Ok(None) => Lag::NeverPublished,
            Ok(Some(state)) if state.doubted => Lag::Differs,
            Ok(Some(state)) => session.read(|tx| lag_of(tx, &publication, state))?,
        };
        let published = state.ok().flatten().map(|state| state.at).unwrap_or_default();
        standings.push(TargetStanding { name: publication.name, kind, published, lag });
    }
    Ok(standings)
}

fn lag_of(tx: &mut Tx<'_>, publication: &Publication, state: &TargetState) -> Result<Lag> {
    // An edit to `feeds` is no commit.
    let has_its_tables = tables_of(&tx.layout, publication)
        .is_ok_and(|tables| tables.iter().map(|table| &table.shape).eq(&state.tables));
    let count = commits::count_since(tx.store, &state.moment, tx.revision)?;
    Ok(count.filter(|count| *count > 0 || has_its_tables).map_or(Lag::Unknown, Lag::Behind))
}
