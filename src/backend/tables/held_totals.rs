//! `keybridge.held_totals`: running totals of held and rejected rows, so that no screen has to scan them.

use rust_decimal::Decimal;

use super::address::{address, under};
use super::running_totals::Total;
use crate::db::{Params, Store, record};
use crate::error::Result;
use crate::model::id;
use crate::model::place::Cause;
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::Text;

record! {
    pub struct GroupTotal in "held_totals" {
        /// The feed, cause, value and country.
        pub address: Text,
        pub subject: Text,
        pub currency: Text,
        pub since: Text,
        pub feed: FeedName,
        /// None for the total of a feed's held rows, each counted once.
        pub cause: Option<Cause>,
        pub value: Text,
        pub country: Option<CountryCode>,
        pub row_count: i64,
        pub amount: Decimal,
    }
}

pub fn group_address(feed: &FeedName, cause: Option<Cause>, value: &str, country: Option<&CountryCode>) -> Text {
    address(&[feed, cause.map_or("", |cause| cause.into_str()), &id::order(value), country.map_or("", |code| code)])
}

impl Total for GroupTotal {
    type Key = [Text; 4];

    fn key(&self) -> Self::Key {
        [&self.address, &self.subject, &self.currency, &self.since].map(Text::clone)
    }

    fn address(&self) -> &Text {
        &self.address
    }

    fn sums(&self) -> (i64, Decimal) {
        (self.row_count, self.amount)
    }

    fn set_sums(&mut self, count: i64, amount: Decimal) {
        self.row_count = count;
        self.amount = amount.normalize();
    }
}

pub fn of_cause(store: &mut Store, feed: &FeedName, cause: Option<Cause>) -> Result<Vec<GroupTotal>> {
    let mut params = Params::default();
    let of_cause = under("address", &[feed, cause.map_or("", |cause| cause.into_str())], &mut params);
    store.records(&format!("WHERE {of_cause}"), &params.0)
}

/// In the order of their addresses.
pub fn each_of_feed(store: &mut Store, feed: &FeedName, each: impl FnMut(GroupTotal) -> Result<()>) -> Result<()> {
    let mut params = Params::default();
    let of_feed = under("address", &[feed], &mut params);
    store.each_record(&format!("WHERE {of_feed} ORDER BY address"), &params.0, each)
}
