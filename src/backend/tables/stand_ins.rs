//! `keybridge.stand_ins`: dummy and inferred masters, with the number of live rows that need each.

use rust_decimal::Decimal;

use super::address::address;
use super::running_totals::Total;
use crate::db::record;
use crate::model::types::{CountryCode, FeedName, NewId};
use crate::model::value::Text;

record! {
    pub struct StandIn in "stand_ins" {
        pub address: Text,
        pub feed: FeedName,
        pub country: CountryCode,
        /// As the country's tables store it.
        pub id: Text,
        /// None for the dummy.
        pub source_id: Option<NewId>,
        pub row_count: i64,
    }
}

impl StandIn {
    pub fn new(feed: FeedName, country: CountryCode, id: Text, source_id: Option<NewId>, row_count: i64) -> Self {
        let address = address(&[&feed, &country, &id, source_id.as_deref().unwrap_or_default()]);
        Self { address, feed, country, id, source_id, row_count }
    }
}

impl Total for StandIn {
    type Key = Text;

    fn key(&self) -> Text {
        self.address.clone()
    }

    fn address(&self) -> &Text {
        &self.address
    }

    fn sums(&self) -> (i64, Decimal) {
        (self.row_count, Decimal::ZERO)
    }

    fn set_sums(&mut self, count: i64, _: Decimal) {
        self.row_count = count;
    }
}
