//! What follows from the holds: the totals of held rows, and the dummy and inferred masters.

use crate::backend::layout::own::address;
use crate::backend::layout::{Layout, Own, hold};
use crate::backend::store::Store;
use crate::backend::tables::rejects::StoredReject;
use crate::backend::tally::Tally;
use crate::error::Result;
use crate::model::id;
use crate::model::place::Cause;
use crate::model::value::{EMPTY, Row, Text};

pub struct Totals {
    held: Tally,
    stand_ins: Tally,
}

/// A group of held or rejected rows; with an empty cause, all held rows of the feed.
#[derive(Clone, Copy, Default)]
struct Group<'a> {
    pub feed: &'a str,
    pub cause: &'a str,
    pub value: &'a str,
    pub country: &'a str,
    pub subject: &'a str,
    pub currency: &'a str,
    pub since: &'a str,
}

impl Group<'_> {
    pub fn address(&self) -> Text {
        address(&[self.feed, self.cause, &id::order(self.value), self.country])
    }
}

impl Totals {
    pub fn new(layout: &Layout) -> Self {
        Self { held: Tally::new(layout.own(Own::HeldTotals), 4), stand_ins: Tally::new(layout.own(Own::StandIns), 1) }
    }

    fn add(&mut self, group: Group<'_>, count: i64, amount: &str) {
        let Group { feed, cause, value, country, subject, currency, since } = group;
        let mut cells = ["", subject, currency, since, feed, cause, value, country].map(Text::from);
        cells[0] = group.address();
        self.held.add(&cells, count, amount);
    }

    /// Counts an open reject in (`sign` 1) or out (-1).
    pub fn count_reject(&mut self, reject: &StoredReject, sign: i64) {
        let StoredReject { feed, cause, raw, column_name, since, .. } = reject;
        self.add(Group { feed, cause, value: raw, subject: column_name, since, ..Group::default() }, sign, "");
    }

    /// Counts one source key's rows of holds in (`sign` 1) or out (-1).
    pub fn count(&mut self, feed: &str, holds: &[Row], sign: i64) {
        let mut counted_as_held = false;
        for row in holds {
            let (country, value, subject) = (&row[hold::COUNTRY], &row[hold::VALUE], &row[hold::SUBJECT]);
            match Cause::named(&row[hold::CAUSE]) {
                Some(cause) if cause.is_bridge() => {
                    let (id, source_id) =
                        (&row[hold::DETAIL], if cause == Cause::Inferred { value.clone() } else { EMPTY });
                    let cells = [
                        address(&[subject, country, id, &source_id]),
                        subject.clone(),
                        country.clone(),
                        id.clone(),
                        source_id,
                    ];
                    self.stand_ins.add(&cells, sign, "");
                }
                cause => {
                    let whole =
                        Group { feed, currency: &row[hold::CURRENCY], since: &row[hold::SINCE], ..Group::default() };
                    self.add(
                        Group { cause: &row[hold::CAUSE], value, country, subject, ..whole },
                        sign,
                        &row[hold::AMOUNT],
                    );
                    if cause.is_some_and(Cause::is_held) && !std::mem::replace(&mut counted_as_held, true) {
                        self.add(whole, sign, &row[hold::AMOUNT]);
                    }
                }
            }
        }
    }

    pub fn is_large(&self) -> bool {
        self.held.is_large() || self.stand_ins.is_large()
    }

    pub fn flush(&mut self, store: &mut Store) -> Result<()> {
        self.held.flush(store, |_, _| {})?;
        self.stand_ins.flush(store, |_, _| {})
    }

    pub fn differences(self, store: &mut Store) -> Result<u64> {
        Ok(self.held.differences(store)? + self.stand_ins.differences(store)?)
    }
}
