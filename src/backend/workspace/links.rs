//! Finds the columns of a sample whose values are the keys of a loaded master.

use std::collections::BTreeSet;

use super::location::Workspace;
use crate::backend::tables::ods;
use crate::backend::upgrade::connect::{Use, open_session};
use crate::config::proposal::Link;
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::id::without_zeros;
use crate::model::value::Type;
use crate::progress::Watch;
use crate::read::{Sample, SampleColumn};

pub fn links(workspace: &Workspace, sample: &Sample) -> Result<Vec<Link>> {
    let feeds = workspace.file.iter().flat_map(|file| &file.definition.feeds);
    let masters: Vec<&Feed> = feeds.filter(|feed| feed.kind == Kind::Master && feed.key.len() == 1).collect();
    if masters.is_empty() {
        return Ok(Vec::new());
    }
    let (mut session, _) = open_session(workspace, Use::DryRun, Watch::default())?;
    // The database may not have these feeds yet.
    if session.needs_apply()? {
        return Ok(Vec::new());
    }
    let mut links: Vec<Link> = Vec::new();
    for master in masters {
        let columns: Vec<&SampleColumn> = sample.columns.iter().filter(|column| may_refer(column, master)).collect();
        if columns.is_empty() {
            continue;
        }
        let sought: BTreeSet<&str> = columns.iter().flat_map(|one| &one.values).map(|id| without_zeros(id)).collect();
        let known = session.read(|tx| {
            let mut known = BTreeSet::<&str>::new();
            ods::each_distinct(tx, master, master.key[0], |id| {
                known.extend(sought.get(without_zeros(&id)).copied());
                Ok(())
            })?;
            Ok(known)
        })?;
        for column in columns {
            let found = column.values.iter().filter(|id| known.contains(without_zeros(id))).count();
            if found * 5 >= column.values.len() * 4 && !links.iter().any(|link| link.column == column.name) {
                // A reference translates IDs and holds rows, so it is written only where nothing speaks against it.
                let has_domain = master.columns[master.key[0]].id.is_some_and(|id| id.year.is_none());
                let declared = has_domain && found == column.values.len();
                links.push(Link { column: column.name.clone(), feed: master.name.to_string(), declared });
            }
        }
    }
    Ok(links)
}

/// Small numbers are some master's keys by chance, so they count only under its name.
fn may_refer(column: &SampleColumn, master: &Feed) -> bool {
    let (feed, key) = (master.name.to_string(), master.columns[master.key[0]].name.as_str());
    let is_named_so = column.name == key && key != "id" || column.name.contains(feed.trim_end_matches('s'));
    let is_distinctive =
        column.kind == Type::Text && column.values.len() > 2 && column.values.iter().all(|id| id.len() > 3);
    matches!(column.kind, Type::Text | Type::Integer) && !column.values.is_empty() && (is_named_so || is_distinctive)
}
