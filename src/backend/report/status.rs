//! What needs a steward.

use serde::Serialize;

use super::held_groups::held_total;
use super::late::{Overdue, overdue};
use crate::backend::browse::query::{Dataset, Query};
use crate::backend::ranges::line::RangeUse;
use crate::backend::ranges::search::Depth;
use crate::backend::ranges::usage::{KnownUsage, Listed, Usage};
use crate::backend::tables::changes::StoredChange;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{changes, rejects, runs};
use crate::config::Config;
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::filter::filter_term;
use crate::model::id::Domain;
use crate::model::status::RunStatus;
use crate::model::steward::StewardTable;
use crate::model::types::NewId;
use crate::model::value::parse_date;
use crate::model::words::{counted, grouped};

/// A range that is used this far, in percent, needs a successor.
const SOON_FULL_DAYS: i64 = 60;
const NEAR_FULL: u128 = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
pub enum Topic {
    Loads,
    Late,
    Held,
    Proposals,
    #[serde(rename = "IDs")]
    #[strum(serialize = "IDs")]
    Ids,
    Ranges,
}

#[derive(Clone, Debug, Serialize)]
pub struct StatusItem {
    pub topic: Topic,
    pub needs_steward: bool,
    pub text: String,
    /// The first 1,000 of the IDs that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ids: Vec<NewId>,
    /// The `feed` or `feed/layout` that is late.
    #[serde(skip)]
    pub late: Option<String>,
    /// Where to look.
    #[serde(skip)]
    pub query: Query,
}

impl StatusItem {
    fn new(topic: Topic, text: String, dataset: Dataset, filter: String) -> Self {
        Self {
            topic,
            needs_steward: true,
            text,
            ids: Vec::new(),
            late: None,
            query: Query { dataset, filter, sort: None },
        }
    }
}

/// `latest` has the feeds' `every`, which needs no `apply`.
pub fn status(tx: &mut Tx<'_>, latest: &Config, known: &mut KnownUsage, depth: Depth) -> Result<Vec<StatusItem>> {
    let layout = tx.layout.clone();
    let mut items = Vec::new();
    for feed in &layout.definition().feeds {
        items.push(last_run(tx, feed)?);
    }
    for feed in &layout.definition().feeds {
        let Some(source) = latest.sources.get(&feed.name) else { continue };
        for Overdue { name, why } in overdue(tx, &feed.name, source)? {
            let item =
                StatusItem::new(Topic::Late, format!("{name}: {why}"), Dataset::Runs, filter_term("feed", &feed.name));
            items.push(StatusItem { late: Some(name), ..item });
        }
    }
    for feed in &layout.definition().feeds {
        items.extend(held_rows(tx, feed)?);
    }
    for StoredChange { change, author, summary, .. } in changes::proposed(tx.store)? {
        let text = format!("{change} by {author} waits for approval: {summary}");
        items.push(StatusItem::new(
            Topic::Proposals,
            text,
            Dataset::Changes,
            filter_term("change", &change.to_string()),
        ));
    }
    if depth == Depth::Whole {
        for domain in &layout.definition().domains {
            let usage = known.of(tx, domain.index)?;
            items.extend(listed_ids(tx, domain, usage)?);
        }
        for domain in &layout.definition().domains {
            let usage = known.of(tx, domain.index)?;
            items.extend(troubled_ranges(tx, domain, usage)?);
        }
    }
    Ok(items)
}

fn last_run(tx: &mut Tx<'_>, feed: &Feed) -> Result<StatusItem> {
    let item = |needs_steward: bool, text: String| {
        let text = format!("{}: {text}", feed.name);
        StatusItem {
            needs_steward,
            ..StatusItem::new(Topic::Loads, text, Dataset::Runs, filter_term("feed", &feed.name))
        }
    };
    let Some(run) = runs::last_of(tx.store, &feed.name)? else { return Ok(item(false, "never loaded".into())) };
    let at = run.as_of.get(..16).unwrap_or(&run.as_of);
    let status = runs::status_now(tx.store, &run)?;
    if status != RunStatus::Loaded {
        let message = if run.message.is_empty() { String::new() } else { format!(", {}", run.message) };
        return Ok(item(!matches!(status, RunStatus::Running | RunStatus::Undone), format!("{status} {at}{message}")));
    }
    let changed = run.inserted + run.updated + run.restored + run.deleted;
    let rejects = if run.rejected == 0 { String::new() } else { format!(", {} rejected", grouped(run.rejected)) };
    Ok(item(
        run.rejected > 0,
        format!("loaded {at}, {} read, {} changed{rejects}", grouped(run.read), grouped(changed)),
    ))
}

fn held_rows(tx: &mut Tx<'_>, feed: &Feed) -> Result<Option<StatusItem>> {
    let held = held_total(tx.store, feed, None)?;
    let mut parts = Vec::new();
    if held.rows > 0 {
        parts.push(format!("{} held", counted(held.rows, "row")));
        parts.push(held.amounts.to_string());
        let days = parse_date(&tx.now).zip(parse_date(&held.since)).map_or(0, |(now, since)| (now - since).num_days());
        parts.push(if days > 0 {
            format!("for {}", counted(days.unsigned_abs(), "day"))
        } else {
            "since today".into()
        });
    }
    let rejected = rejects::count_open(tx.store, &feed.name)?;
    if rejected > 0 {
        parts.push(format!("{} rejected", counted(rejected, "row")));
    }
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() {
        return Ok(None);
    }
    let text = format!("{}: {}", feed.name, parts.join(", "));
    Ok(Some(StatusItem::new(Topic::Held, text, Dataset::HeldGroups, filter_term("feed", &feed.name))))
}

fn listed_ids(tx: &mut Tx<'_>, domain: &Domain, usage: &Usage) -> Result<Vec<StatusItem>> {
    let mut items = Vec::new();
    let Some(&(feed, column)) = tx.layout.definition().owners_of(domain.index).first() else { return Ok(items) };
    let item = |listed: &Listed, what: String, filter: String| {
        let mut some: Vec<&str> = listed.first.iter().take(5).map(NewId::as_str).collect();
        if listed.count > 5 {
            some.push("…");
        }
        let text = format!("{}: {what}: {}", domain.name, some.join(", "));
        let rows = Dataset::Ods { feed: feed.name.clone() };
        StatusItem { ids: listed.first.clone(), ..StatusItem::new(Topic::Ids, text, rows, filter) }
    };
    if usage.new.count > 0 {
        let what = format!("{} passed through", counted(usage.new.count, "new ID"));
        let filter = filter_term("_dcr", &runs::last_stamp(tx.store, &feed.name)?);
        items.push(StatusItem { needs_steward: false, ..item(&usage.new, what, filter) });
    }
    if let Some(lowest) = usage.outside.first.first() {
        let term = filter_term(&feed.columns[column].name, lowest);
        let filter = if usage.outside.count > 1 { term.replacen('=', ">=", 1) } else { term };
        items.push(item(&usage.outside, format!("{} outside every range", counted(usage.outside.count, "ID")), filter));
    }
    Ok(items)
}

fn troubled_ranges(tx: &mut Tx<'_>, domain: &Domain, usage: &Usage) -> Result<Vec<StatusItem>> {
    let mut items = Vec::new();
    let uses = RangeUse::of_all(tx, domain, usage)?;
    for (range, RangeUse { used, collisions, full_on, .. }) in tx.stewards.ranges_of(domain.index).zip(uses) {
        let percent = range.capacity().map_or(0, |capacity| u128::from(used) * 100 / capacity);
        let mut troubles = Vec::new();
        if collisions > 0 {
            troubles.push(format!("collides with {}", counted(collisions, "taken ID")));
        }
        if percent >= NEAR_FULL {
            troubles.push(format!("is {percent}% used"));
        }
        let today = parse_date(&tx.now).unwrap_or_default();
        if let Some(day) = full_on.filter(|day| percent < 100 && (*day - today).num_days() <= SOON_FULL_DAYS) {
            troubles.push(format!("will be full by {day} at the recent rate"));
        }
        if !troubles.is_empty() {
            let text = format!("{}: {} {}", domain.name, range.describe(), troubles.join(" and "));
            let ranges = Dataset::Steward(StewardTable::Ranges);
            items.push(StatusItem::new(Topic::Ranges, text, ranges, filter_term("domain", &domain.name)));
        }
    }
    Ok(items)
}
