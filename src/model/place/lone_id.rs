//! An ID in a file that is no feed. It is placed as the key of a fact that has no other columns, masters or history.

use super::placement::{Placed, Placement};
use super::placer::{Facts, Placer};
use crate::model::definition::{Column, Definition, Feed, IdColumn, Kind, Mode, Route};
use crate::model::id::Domain;
use crate::model::types::FeedIx;
use crate::model::value::{EMPTY, Text, Type};

/// Where the values stand in a row of [`lone_id_feed`].
pub struct LoneId;

impl LoneId {
    pub const ID: usize = 0;
    pub const YEAR: usize = 1;
    /// The value that picks the country.
    pub const ROUTING: usize = 2;
    pub const DATE: usize = 3;
    pub const DOCUMENT_TYPE: usize = 4;
}

/// It is none of the definition's feeds, so nothing is stored for it.
pub fn lone_id_feed(definition: &Definition, domain: &Domain, route: Route, has_document_type: bool) -> Feed {
    let column = |name: &str, kind| Column {
        name: name.into(),
        header: name.into(),
        kind,
        required: false,
        null: Vec::new(),
        id: None,
        sap_currency: None,
        compute: None,
    };
    let id = IdColumn {
        domain: domain.index,
        year: domain.yearly.then_some(LoneId::YEAR),
        reference: None,
        partner: None,
        range_type: has_document_type.then_some(LoneId::DOCUMENT_TYPE),
    };
    Feed {
        index: FeedIx(definition.feeds.len()),
        name: domain.name.as_str().into(),
        kind: Kind::Fact,
        mode: Mode::Delta,
        columns: vec![
            Column { id: Some(id), ..column("the ID", Type::Text) },
            column("year", Type::Text),
            column("country", Type::Text),
            column("date", date_type(definition, &route)),
            column("type", Type::Text),
        ],
        key: vec![LoneId::ID],
        slice: Vec::new(),
        route,
        otherwise: None,
        checks: Vec::new(),
        label: None,
        filter: Vec::new(),
        delete_when: Vec::new(),
        latest_by: None,
        window: None,
        amount: None,
        keep_days: None,
        manual_release: false,
        replaces_legacy: definition.migrates(domain.index),
        large: false,
    }
}

/// As in the first feed that goes by the same rules and a date.
fn date_type(definition: &Definition, route: &Route) -> Type {
    let of_feed = |feed: &Feed| match (&feed.route, route) {
        (Route::Rule { attribute: theirs, date, .. }, Route::Rule { attribute, .. }) if theirs == attribute => {
            Some(feed.columns[(*date)?].kind)
        }
        _ => None,
    };
    definition.feeds.iter().find_map(of_feed).unwrap_or(Type::Date)
}

impl<F: Facts> Placer<'_, F> {
    /// One row or one hold, for a typed row of [`lone_id_feed`].
    pub fn place_lone_id(&mut self, feed: &Feed, values: &[Text]) -> Placement {
        let mut placement = Placement::default();
        let Some(country) = self.stewards.country_of(feed, values) else {
            placement.holds.push(self.no_country(feed, values));
            return placement;
        };
        // The feed has no legacy rows for its key to clash with.
        let translated = self.translate_row(feed, values, country, true);
        placement.holds = translated.holds;
        if placement.holds.is_empty() {
            let (values, past) = (translated.values, Vec::new());
            placement.rows.push(Placed {
                country,
                values,
                deleted: false,
                valid_from: EMPTY,
                replaced_on: EMPTY,
                past,
            });
        }
        placement
    }
}
