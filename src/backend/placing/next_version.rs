//! A load places a master from its last two versions alone, and adds the one that has ended to those that are stored.

use super::write::Destinations;
use crate::backend::tables::country_rows::LoadedRow;
use crate::backend::tables::layout::Layout;
use crate::model::place::{Placed, Placement};
use crate::model::types::CountryIx;
use crate::model::value::Text;

/// Joins a placement of the last two versions to what the countries hold. Returns false where that is not enough, as
/// when the master enters or leaves a country, and it must be placed with all of its versions.
pub fn join_to_stored(key: &Text, placement: &mut Placement, layout: &Layout, destinations: &Destinations) -> bool {
    let stored_in = |country: CountryIx| destinations.loaded[country].stored(key).first();
    for placed in &mut placement.rows {
        let (Some(stored), [ended]) = (stored_in(placed.country), placed.past.as_mut_slice()) else { return false };
        if stored.replaced_on.is_empty() != placed.replaced_on.is_empty() {
            return false;
        }
        ended.valid_from.clone_from(&stored.valid_from);
        placed.replaced_on.clone_from(&stored.replaced_on);
    }
    for (country, code) in (0..).map(CountryIx).zip(&layout.countries) {
        let is_placed = placement.rows.iter().any(|placed| placed.country == country);
        let Some(stored) = stored_in(country).filter(|_| !is_placed) else { continue };
        if !stored.deleted || placement.holds.iter().any(|hold| hold.country.as_ref() == Some(code)) {
            return false;
        }
        // It left this country before either version.
        let LoadedRow { values, deleted, valid_from, replaced_on, .. } = stored.clone();
        placement.rows.push(Placed { country, values, deleted, valid_from, replaced_on, past: Vec::new() });
    }
    true
}
