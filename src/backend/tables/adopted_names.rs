//! Whether an adopted name still leads to the user's table.
//!
//! keybridge knows the table by its name, while the database keeps our views on the table itself. A rename parts the
//! two, and a view that then takes the name may lead back to the loaded rows.

use super::layout::Layout;
use super::objects;
use crate::db::{Dialect, Lineage, Name, Store};
use crate::error::Result;
use crate::model::definition::{Feed, OWN_SCHEMA};
use crate::model::finding::{Code, Finding};
use crate::model::types::CountryCode;

/// Why a name cannot stand for history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Astray {
    Gone,
    /// It is, or reads, this table or view of keybridge's.
    Ours(Name),
    Circle,
}

impl Astray {
    pub fn of(store: &mut Store, table: &Name) -> Result<Option<Self>> {
        let dialect = store.dialect;
        let is_in_own_schema = |name: &Name| match dialect {
            Dialect::Sqlite => dialect.folded(name).name.starts_with(&format!("{OWN_SCHEMA}_")),
            Dialect::Postgres => name.schema == OWN_SCHEMA,
        };
        let read = match store.lineage(table)? {
            Lineage::Missing => return Ok(Some(Self::Gone)),
            Lineage::Circle => return Ok(Some(Self::Circle)),
            _ if is_in_own_schema(table) => return Ok(Some(Self::Ours(table.clone()))),
            Lineage::Reads(read) if read.is_empty() => return Ok(None),
            Lineage::Reads(read) => read,
        };
        let made: foldhash::HashSet<_> = objects::all(store)?.keys().map(|name| dialect.folded(name)).collect();
        Ok(read.into_iter().find(|name| is_in_own_schema(name) || made.contains(&dialect.folded(name))).map(Self::Ours))
    }

    pub fn finding(&self, dialect: Dialect, table: &Name) -> Finding {
        let name = dialect.plain(table);
        let message = match self {
            Self::Gone => {
                return Finding::new(Code::Stale, format!("{name} is no longer there, or cannot be read"))
                    .hint("put it back, or name its successor with `keybridge history adopt`");
            }
            Self::Ours(ours) if ours == table => format!("{name} is keybridge's own, and no history"),
            Self::Ours(ours) => {
                format!(
                    "{name} leads to keybridge's own {}, so loaded IDs could count as historic",
                    dialect.plain(ours)
                )
            }
            Self::Circle => format!("{name} leads to a view that reads itself in a circle"),
        };
        Finding::new(Code::Invalid, message).hint("an adopted view must not read keybridge's views or tables")
    }
}

/// The table that the views read for this history, if that no longer has the adopted name.
pub fn renamed_to(store: &mut Store, layout: &Layout, feed: &Feed, country: &CountryCode) -> Result<Option<Name>> {
    let Some(adoption) = layout.adoption(feed, country) else { return Ok(None) };
    let read = store.source_of_view(&layout.legacy(feed, country).name, "theirs")?;
    Ok(read.filter(|read| layout.dialect.folded(read) != layout.dialect.folded(&adoption.table)))
}

pub fn how_to_follow(dialect: Dialect, feed: &Feed, country: &CountryCode, renamed: &Name) -> String {
    let (feed, renamed) = (&feed.name, dialect.plain(renamed));
    format!("follow the renamed table: keybridge history adopt {feed} --country {country} --renamed {renamed}")
}

/// A finding for each adopted name that has gone astray in a way that `counts`.
pub fn astray(store: &mut Store, layout: &Layout, counts: impl Fn(&Astray) -> bool) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for ((feed, country), adoption) in &layout.adoptions {
        let Some(feed) = layout.definition().feed(feed) else { continue };
        let Some(astray) = Astray::of(store, &adoption.table)?.filter(&counts) else { continue };
        let mut finding = astray.finding(layout.dialect, &adoption.table);
        finding.message = format!("{country}'s {} history: {}", feed.name, finding.message);
        if let Some(renamed) = renamed_to(store, layout, feed, country)? {
            finding = finding.hint(how_to_follow(layout.dialect, feed, country, &renamed));
        }
        findings.push(finding);
    }
    Ok(findings)
}
