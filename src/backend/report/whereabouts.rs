//! Whether a new ID's own master row is in a country, and by which rule.

use std::collections::BTreeSet;

use crate::backend::tables::holds::StoredHold;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{country_rows, holds, mends, ods};
use crate::db::Batch;
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::types::{CountryCode, FeedName, NewId};

pub enum Whereabouts {
    NotLoaded(FeedName),
    Loaded {
        holds: Vec<StoredHold>,
        /// Each with whether it is flagged deleted there. A hold overrules it.
        placed_in: Vec<(CountryCode, bool)>,
        rule: Option<String>,
    },
}

impl Whereabouts {
    /// For all countries at once. The ID is the master's whole key.
    pub fn read(tx: &mut Tx<'_>, master: &Feed, id: &NewId) -> Result<Self> {
        let key = BTreeSet::from([id.text()]);
        let Some(mut row) = ods::fetch(tx, master, &Batch::singles(&key))?.pop().map(|stored| stored.row) else {
            return Ok(Self::NotLoaded(master.name.clone()));
        };
        mends::lay_over(tx.store, &tx.layout, master, std::slice::from_mut(&mut row))?;
        let homes = tx.stewards.homes_of(master, &row.current);
        let others: Vec<_> = tx.layout.countries.iter().filter(|code| !homes.contains(code)).cloned().collect();
        let mut placed_in = country_rows::countries_with(tx, master, &id.text(), &others)?;
        placed_in.extend(homes.into_iter().map(|home| (home, false)));
        let rule = tx.stewards.rule_for(master, &row.current.values).map(|rule| rule.describe());
        Ok(Self::Loaded { holds: holds::of_keys(tx.store, master, &key)?, placed_in, rule })
    }

    pub fn in_words(&self, country: &CountryCode) -> Option<String> {
        let (holds, placed_in, rule) = match self {
            Self::NotLoaded(feed) => return Some(format!("no {feed} master has been loaded for it")),
            Self::Loaded { holds, placed_in, rule } => (holds, placed_in, rule),
        };
        let is_here = |hold: &StoredHold| hold.country.as_ref().is_none_or(|of_hold| of_hold == country);
        if let Some(hold) = holds.iter().find(|hold| hold.keeps_out() && is_here(hold)) {
            return Some(format!("its master is held ({})", hold.causes));
        }
        match placed_in.iter().find(|(placed, _)| placed == country) {
            None => Some("its master does not go to this country".into()),
            Some((_, true)) => Some("its master is flagged deleted here".into()),
            Some((_, false)) => rule.as_ref().map(|rule| format!("here by the rule {rule}")),
        }
    }
}
