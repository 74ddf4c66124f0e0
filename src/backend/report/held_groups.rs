//! Held rows in totals and groups.

use serde::Serialize;

use crate::backend::held::notes::{HeldNote, HeldNotes};
use crate::backend::placing::totals::held_count;
use crate::backend::tables::held_totals::GroupTotal;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{held_totals, rejects};
use crate::db::Store;
use crate::error::Result;
use crate::model::amounts::Amounts;
use crate::model::definition::{Feed, Mode};
use crate::model::place::Cause;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::{EMPTY, Text, decimal_text};

#[derive(Clone, Debug, Default, Serialize)]
pub struct HeldTotal {
    pub rows: u64,
    pub amounts: Amounts,
    /// When the oldest row was held.
    pub since: Text,
}

impl HeldTotal {
    fn add(&mut self, total: &GroupTotal, has_amount: bool) {
        self.rows += total.row_count.unsigned_abs();
        if has_amount {
            self.amounts.add(&total.currency, &decimal_text(total.amount));
        }
        if self.since.is_empty() || total.since < self.since {
            self.since = total.since.clone();
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct HeldGroup {
    pub feed: FeedName,
    pub cause: Cause,
    pub value: Text,
    pub country: Option<CountryCode>,
    /// The domain, attribute, feed or column that the value is of; empty for a clash of keys that have no domain.
    pub subject: Text,
    #[serde(flatten)]
    pub total: HeldTotal,
    pub hint: &'static str,
    #[serde(flatten)]
    pub note: HeldNote,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct HeldCounts {
    /// Source rows, each counted once.
    pub held: u64,
    pub rejected: u64,
    pub discarded: u64,
}

/// Without a cause, the feed's source rows that are held in any country.
pub fn held_total(store: &mut Store, feed: &Feed, cause: Option<Cause>) -> Result<HeldTotal> {
    let mut sum = HeldTotal::default();
    for total in held_totals::of_cause(store, &feed.name, cause)? {
        sum.add(&total, feed.amount.is_some());
    }
    Ok(sum)
}

fn hint(feed: &Feed, cause: Cause, subject: &str) -> &'static str {
    match cause {
        Cause::NoCountry => "add a rule for this value and date, or the country; or `held mend` a wrong value",
        Cause::MissingParent => "load the header, or mend what holds it",
        Cause::MissingMaster => "load the master, or `held release --as inferred` (or unassigned)",
        Cause::Collision if subject.is_empty() && feed.id_columns().any(|(column, _)| feed.key.contains(&column)) => {
            "a legacy row has this key; if this is that document, migrated, set `replaces_legacy` on the feed"
        }
        Cause::Collision if subject.is_empty() => {
            "a legacy row has this key; give the key a domain, so that it can be mapped"
        }
        Cause::Collision if feed.replaces_legacy => {
            "`keybridge explain ID` says why; a migrated document must go to the country in which it is mapped"
        }
        Cause::Collision => "the same thing: `held same`; a different thing: `held different`",
        Cause::OutsideRange => "add a range, or map the ID",
        Cause::DoesNotFit => "map the ID, or widen the domain's `stored_as`",
        Cause::UnknownCode => "add this partner's code to the table `codes`",
        Cause::Check => "`held mend`, `held release --cause check`, or `held discard`",
        Cause::Ready => "`held release`",
        Cause::Discarded | Cause::Unassigned | Cause::Inferred => "`keybridge undo` takes the decision back",
        Cause::Invalid if feed.mode == Mode::Delta => {
            "`held mend`, or load a mended extract; a line whose key is unreadable stays listed until `held discard`"
        }
        Cause::Invalid => "`held mend`; or mend the extract and load it again, or `held discard`",
        Cause::Duplicate => "mend the extract and load it again, or `held discard`",
    }
}

/// Source rows that are held or rejected.
pub fn count_held(tx: &mut Tx<'_>) -> Result<u64> {
    let mut count = 0;
    for feed in &tx.layout.definition().feeds {
        count += held_count(tx.store, &feed.name)? + rejects::count_open(tx.store, &feed.name)?;
    }
    Ok(count)
}

/// There may be a group for each row, so they are handed over one by one.
pub fn each_held_group(
    tx: &mut Tx<'_>,
    only: Option<&FeedName>,
    mut each: impl FnMut(HeldGroup) -> Result<()>,
) -> Result<HeldCounts> {
    let mut counts = HeldCounts::default();
    let layout = tx.layout.clone();
    let only = only.map(|name| layout.feed(name)).transpose()?;
    let notes = HeldNotes::read(tx)?;
    for feed in layout.definition().feeds.iter().filter(|feed| only.is_none_or(|only| only == *feed)) {
        counts.held += held_count(tx.store, &feed.name)?;
        counts.rejected += rejects::count_open(tx.store, &feed.name)?;
        counts.discarded += held_total(tx.store, feed, Some(Cause::Discarded))?.rows;
        let (mut open_address, mut open) = (EMPTY, None);
        held_totals::each_of_feed(tx.store, &feed.name, |total| {
            let Some(cause) = total.cause.filter(|cause| *cause != Cause::Discarded) else { return Ok(()) };
            if open_address != total.address {
                open_address = total.address.clone();
                open.take().map_or(Ok(()), &mut each)?;
            }
            let group = open.get_or_insert_with(|| HeldGroup {
                feed: feed.name.clone(),
                cause,
                value: total.value.clone(),
                country: total.country.clone(),
                subject: total.subject.clone(),
                total: HeldTotal::default(),
                hint: hint(feed, cause, &total.subject),
                note: notes.of(&feed.name, cause, &total.value, total.country.as_ref()).unwrap_or_default(),
            });
            group.total.add(&total, feed.amount.is_some() && cause.is_held());
            Ok(())
        })?;
        open.map_or(Ok(()), &mut each)?;
    }
    Ok(counts)
}
