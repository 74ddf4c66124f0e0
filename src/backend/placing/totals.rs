//! What follows from the holds: the totals of held rows, and the dummy and inferred masters.

use rust_decimal::Decimal;

use crate::backend::tables::held_totals::{GroupTotal, group_address};
use crate::backend::tables::holds::StoredHold;
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tables::running_totals::RunningTotals;
use crate::backend::tables::stand_ins::StandIn;
use crate::backend::tables::{held_totals, locks, rejects};
use crate::db::Store;
use crate::error::Result;
use crate::model::amounts::summand;
use crate::model::place::Cause;
use crate::model::types::{FeedName, NewId};
use crate::model::value::EMPTY;

#[derive(Default)]
pub struct Totals {
    held: RunningTotals<GroupTotal>,
    stand_ins: RunningTotals<StandIn>,
}

impl Totals {
    /// Counts an open reject in (`sign` 1) or out (-1).
    pub fn count_reject(&mut self, reject: &StoredReject, sign: i64) {
        self.held.add(GroupTotal {
            address: group_address(&reject.feed, Some(reject.cause), &reject.raw, None),
            subject: reject.column_name.clone(),
            currency: EMPTY,
            since: reject.since.clone(),
            feed: reject.feed.clone(),
            cause: Some(reject.cause),
            value: reject.raw.clone(),
            country: None,
            row_count: sign,
            amount: Decimal::ZERO,
        });
    }

    /// Closes the feed's open rejects, or only those of one run.
    pub fn close_rejects(&mut self, store: &mut Store, feed: &FeedName, of_run: Option<i64>, by: i64) -> Result<()> {
        rejects::close_all(store, feed, of_run, by, |reject| {
            self.count_reject(&reject, -1);
            Ok(())
        })
    }

    /// Counts one source key's holds in (`sign` 1) or out (-1).
    pub fn count(&mut self, feed: &FeedName, holds: &[StoredHold], sign: i64) {
        let mut counted_as_held = false;
        for hold in holds {
            let StoredHold { country, cause, value, subject, detail, currency, since, .. } = hold;
            if let Some(country) = country.as_ref().filter(|_| cause.is_bridge()) {
                let source_id = (*cause == Cause::Inferred).then_some(value);
                self.stand_ins.add_to((subject, country, detail, source_id), (sign, Decimal::ZERO), || {
                    StandIn::new(subject.into(), country.clone(), detail.clone(), source_id.map(NewId::from), 0)
                });
                continue;
            }
            let amount = summand(&hold.amount).unwrap_or_default();
            let sums = (sign, if sign < 0 { -amount } else { amount });
            let of_feed = || GroupTotal {
                address: group_address(feed, None, "", None),
                subject: EMPTY,
                currency: currency.clone(),
                since: since.clone(),
                feed: feed.clone(),
                cause: None,
                value: EMPTY,
                country: None,
                row_count: 0,
                amount: Decimal::ZERO,
            };
            self.held.add_to((feed, currency, since, Some((cause, value, country, subject))), sums, || GroupTotal {
                address: group_address(feed, Some(*cause), value, country.as_ref()),
                subject: subject.clone(),
                cause: Some(*cause),
                value: value.clone(),
                country: country.clone(),
                ..of_feed()
            });
            if cause.is_held() && !counted_as_held {
                counted_as_held = true;
                self.held.add_to((feed, currency, since, None::<()>), sums, of_feed);
            }
        }
    }

    /// Rows come by key and groups by value, so writing early would write each group again and again.
    pub fn spill_if_large(&mut self, memory: usize) -> Result<()> {
        self.held.spill_beyond(memory / 8)?;
        self.stand_ins.spill_beyond(memory / 16)
    }

    pub fn flush(&mut self, store: &mut Store) -> Result<()> {
        self.held.flush(store, |_, _| {})?;
        if !self.stand_ins.is_empty() {
            store.lock_until_commit(locks::STAND_INS)?;
        }
        self.stand_ins.flush(store, |_, _| {})
    }

    pub fn differences(self, store: &mut Store) -> Result<u64> {
        Ok(self.held.differences(store)? + self.stand_ins.differences(store)?)
    }

    pub fn clear_stored(store: &mut Store) -> Result<()> {
        RunningTotals::<GroupTotal>::clear_stored(store)?;
        RunningTotals::<StandIn>::clear_stored(store)
    }
}

/// The feed's source rows that are held in any country.
pub fn held_count(store: &mut Store, feed: &FeedName) -> Result<u64> {
    Ok(held_totals::of_cause(store, feed, None)?.iter().map(|total| total.row_count.unsigned_abs()).sum())
}
