//! Facts, and items that follow their header.

use super::placement::{Cause, Hold, Placement};
use super::placer::{Facts, Header, HeaderHold, Placer};
use super::source::SourceRow;
use crate::model::definition::{Feed, Reach};
use crate::model::key::key_of;
use crate::model::reconcile::{MonthColumn, month_of};
use crate::model::types::{CountryCode, CountryIx};
use crate::model::value::{Text, trim};

/// Where a fact belongs, before its own IDs are looked at.
enum Standing {
    In {
        country: CountryIx,
        header_replaces: bool,
    },
    /// Its header is lacking or held, in this country if that is known.
    Waiting(Option<CountryIx>),
    Discarded(Option<CountryCode>),
    Deleted,
    Nowhere,
}

#[derive(Clone, Debug, Default)]
pub struct HeaderBooking {
    /// The item went with its header.
    pub is_deleted: bool,
    pub currency: Option<Text>,
    pub month: Option<Text>,
}

impl<F: Facts> Placer<'_, F> {
    pub(super) fn place_fact(&mut self, feed: &Feed, row: &SourceRow) -> Placement {
        let mut placement = Placement::default();
        let values = &row.current.values;
        if row.created.is_empty() || (row.current.deleted && !feed.replaces_legacy) {
            return self.amount_only(feed, values);
        }
        let standing = self.standing(feed, values);
        self.note_amount(feed, values, &mut placement);
        if row.current.deleted {
            // A migrated document that is cancelled must not come back as its legacy row.
            if let Standing::In { country, header_replaces } = standing {
                let translated = self.translate_row(feed, values, country, header_replaces);
                if translated.replaces_legacy {
                    placement.rows.push(translated.placed(feed, row, country, true));
                }
            }
            return placement;
        }
        match standing {
            Standing::Deleted => return placement,
            Standing::Nowhere => self.hold_nowhere(feed, row, Some(self.no_country(feed, values)), &mut placement),
            Standing::Discarded(country) => placement.holds.push(Hold::discarded(country.as_ref())),
            Standing::Waiting(None) => {
                self.hold_nowhere(feed, row, self.missing_parent(feed, values, None), &mut placement)
            }
            Standing::Waiting(Some(country)) => {
                // Whether the header will replace a legacy one is not known yet, so no clash is reported.
                let mut translated = self.translate_row(feed, values, country, true);
                translated
                    .holds
                    .splice(..0, self.missing_parent(feed, values, Some(&self.stewards.countries[country].code)));
                self.settle(feed, row, country, translated, &mut placement);
            }
            Standing::In { country, header_replaces } => {
                let translated = self.translate_row(feed, values, country, header_replaces);
                self.settle(feed, row, country, translated, &mut placement);
            }
        }
        placement.waits = feed.manual_release && placement.rows.is_empty();
        placement
    }

    fn standing(&mut self, feed: &Feed, values: &[Text]) -> Standing {
        let Some((parent, on)) = feed.parent() else {
            let country = self.stewards.country_of(feed, values);
            return country.map_or(Standing::Nowhere, |country| Standing::In { country, header_replaces: false });
        };
        let key = key_of(values, on);
        let Some(Header { current, hold }) = self.facts.header(parent, &key) else { return Standing::Waiting(None) };
        let parent = &self.definition.feeds[parent];
        match hold {
            _ if current.deleted => Standing::Deleted,
            Some(HeaderHold { country, cause: Cause::Discarded }) => Standing::Discarded(country),
            Some(HeaderHold { country, .. }) => {
                Standing::Waiting(country.and_then(|code| self.stewards.position(&code)))
            }
            None => match self.standing(parent, &current.values) {
                Standing::In { country, header_replaces: false } if parent.replaces_legacy => {
                    let header_replaces = self.facts.placed(parent.index, country, &key) == Some(true);
                    Standing::In { country, header_replaces }
                }
                standing => standing,
            },
        }
    }

    fn missing_parent(&self, feed: &Feed, values: &[Text], country: Option<&CountryCode>) -> Option<Hold> {
        let (parent, on) = feed.parent()?;
        Some(Hold::new(country, Cause::MissingParent, &key_of(values, on), &self.definition.feeds[parent].name))
    }

    /// What an item's headers say about its amount. `key` is that of its own header.
    pub fn booking(&mut self, feed: &Feed, mut key: Text, month: Option<MonthColumn>) -> HeaderBooking {
        let (mut booking, mut item) = (HeaderBooking::default(), feed);
        for depth in 1.. {
            let Some(parent) = self.definition.parent_of(item) else { break };
            let Some(Header { current, .. }) = self.facts.header(parent.index, &key) else { break };
            booking.is_deleted |= current.deleted;
            if let (1, Some(Reach::Parent(column))) = (depth, feed.amount.and_then(|amount| amount.currency)) {
                booking.currency = Some(trim(&current.values[column]).into());
            }
            if let Some(month) = month.filter(|month| month.depth == depth) {
                booking.month = Some(month_of(&current.values[month.column]).into());
            }
            key = parent.parent().map(|(_, on)| key_of(&current.values, on)).unwrap_or_default();
            item = parent;
        }
        booking
    }

    /// A placement in no country, with the row's amount.
    pub fn amount_only(&mut self, feed: &Feed, values: &[Text]) -> Placement {
        let mut placement = Placement::default();
        self.note_amount(feed, values, &mut placement);
        placement
    }

    pub(super) fn note_amount(&mut self, feed: &Feed, values: &[Text], placement: &mut Placement) {
        let Some(amount) = feed.amount else { return };
        placement.amount = values[amount.column].clone();
        placement.currency = match (amount.currency, feed.parent()) {
            (Some(Reach::Own(column)), _) => trim(&values[column]).into(),
            (Some(Reach::Parent(column)), Some((parent, on))) => {
                let header = self.facts.header(parent, &key_of(values, on));
                header.map(|header| trim(&header.current.values[column]).into()).unwrap_or_default()
            }
            _ => Text::default(),
        };
    }
}
