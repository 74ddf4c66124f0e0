//! What the overview draws: each feed's recent runs, and the age of the money that is held.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::backend::tables::held_totals;
use crate::backend::tables::runs::{self, StoredRun};
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::model::status::RunStatus;
use crate::model::types::FeedName;
use crate::model::value::{Text, parse_date};

const DAYS: usize = 30;
const RUNS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trends {
    pub feeds: Vec<FeedTrend>,
    pub held: Vec<HeldMoney>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeedTrend {
    pub feed: FeedName,
    /// Its last runs, oldest first.
    pub runs: Vec<PastRun>,
    /// How many rows its loads have ever added.
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PastRun {
    pub status: RunStatus,
    pub as_of: Text,
    pub read: u64,
    pub rejected: u64,
}

/// One feed's money that is held now, in one currency. What was held and has been released is not recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldMoney {
    pub feed: FeedName,
    pub currency: Text,
    pub total: Decimal,
    /// By the day since which it is held. Today is the last, and the first has all that is older too.
    pub by_day: [Decimal; DAYS],
}

pub fn trends(tx: &mut Tx<'_>) -> Result<Trends> {
    let (layout, mut trends) = (tx.layout.clone(), Trends::default());
    for feed in &layout.definition().feeds {
        let name = [(&feed.name).into()];
        let last: Vec<StoredRun> =
            tx.store.records(&format!("WHERE feed = $1 ORDER BY run DESC LIMIT {RUNS}"), &name)?;
        let mut past = Vec::new();
        for run in last.into_iter().rev() {
            let status = runs::status_now(tx.store, &run)?;
            past.push(PastRun { status, as_of: run.as_of, read: run.read, rejected: run.rejected });
        }
        let added = format!(
            "SELECT CAST(COALESCE(SUM(inserted), 0) AS bigint) FROM {} WHERE feed = $1 AND status = '{}'",
            tx.store.name_of::<StoredRun>(),
            RunStatus::Loaded
        );
        trends.feeds.push(FeedTrend { feed: feed.name.clone(), runs: past, size: tx.store.one(&added, &name)? });

        let mut held: BTreeMap<Text, [Decimal; DAYS]> = BTreeMap::new();
        for total in held_totals::of_cause(tx.store, &feed.name, None)?.into_iter().filter(|_| feed.amount.is_some()) {
            let age =
                parse_date(&tx.now).zip(parse_date(&total.since)).map_or(0, |(now, since)| (now - since).num_days());
            let day = &mut held.entry(total.currency).or_default()[DAYS - 1 - age.clamp(0, DAYS as i64 - 1) as usize];
            *day = day.saturating_add(total.amount);
        }
        trends.held.extend(held.into_iter().map(|(currency, by_day)| {
            let total = by_day.into_iter().fold(Decimal::ZERO, Decimal::saturating_add);
            HeldMoney { feed: feed.name.clone(), currency, total, by_day }
        }));
    }
    Ok(trends)
}
