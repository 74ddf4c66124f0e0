//! How far a workspace is set up.

use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{legacy, runs};
use crate::error::Result;
use crate::model::types::{CountryCode, FeedName};

#[derive(Clone, Debug, Default)]
pub struct SetUpState {
    /// The feeds that have history, each with the countries that it is of.
    pub history: Vec<(FeedName, Vec<CountryCode>)>,
    pub rules: u64,
    pub loaded: Vec<FeedName>,
}

pub fn state(tx: &mut Tx<'_>) -> Result<SetUpState> {
    let layout = tx.layout.clone();
    let mut state = SetUpState { rules: tx.stewards.rules.all().count() as u64, ..SetUpState::default() };
    for feed in &layout.definition().feeds {
        let mut countries = Vec::new();
        for country in &layout.countries {
            if layout.adoption(feed, country).is_some() || legacy::any_imported(tx, feed, country)? {
                countries.push(country.clone());
            }
        }
        state.history.extend((!countries.is_empty()).then(|| (feed.name.clone(), countries)));
        state.loaded.extend(runs::last_loaded(tx.store, &feed.name)?.map(|_| feed.name.clone()));
    }
    Ok(state)
}
