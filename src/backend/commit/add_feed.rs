//! `feed add`: a new feed goes into the definition file, and from there into the database.

use std::path::Path;

use super::committing::commit;
use super::request::{Change, Intent};
use crate::backend::upgrade::connect::{Use, open_session};
use crate::backend::workspace::location::Workspace;
use crate::backend::workspace::scaffold::{with_feed, write_definition};
use crate::config::proposal::{FeedProposal, NewFeed};
use crate::error::Result;
use crate::model::steward::{CountryCells, Edit, StewardTable};
use crate::progress::Watch;
use crate::read::Sample;

pub struct AddedFeed {
    /// What was appended to the definition.
    pub text: String,
    /// The database has the feed too.
    pub applied: bool,
    pub lacks_countries: bool,
}

/// Appends a feed, and applies it with its country unless other edits or an approval are pending.
pub fn add_feed(
    folder: &Path,
    database: Option<&str>,
    feed: &NewFeed<'_>,
    proposal: &FeedProposal,
    sample: &Sample,
    dry_run: bool,
) -> Result<AddedFeed> {
    let (text, whole) = with_feed(folder, feed, proposal, sample)?;
    if dry_run {
        return Ok(AddedFeed { text, applied: false, lacks_countries: false });
    }
    if let Some(open) = proposal.questions.iter().find(|question| question.required) {
        return Err(open.refusal());
    }
    let (mut session, _) = open_session(&Workspace::open(folder, database)?, Use::Write, Watch::default())?;
    let needs_apply = session.needs_apply()?;
    let countries = session.read(|tx| Ok(tx.layout.countries.clone()))?;
    write_definition(folder, &whole)?;
    let intent = Intent { reason: format!("add the feed {}", feed.name), ..Intent::default() };
    let applied = !needs_apply && commit(&mut session, &Change::Apply, &intent)?.committed;
    let mut lacks_countries = countries.is_empty();
    if feed.country != "all" && !countries.iter().any(|country| country == feed.country) {
        let row = CountryCells { country: feed.country.into(), ..CountryCells::default() }.into_row();
        let edits = Change::Edits(vec![Edit::adding(StewardTable::Countries, row)]);
        lacks_countries = !applied || !commit(&mut session, &edits, &intent)?.committed;
    }
    Ok(AddedFeed { text, applied, lacks_countries })
}
