//! What placing a source row gives.

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::model::definition::Feed;
use crate::model::types::{CountryCode, CountryIx};
use crate::model::value::{Row, Text};

/// Why a row is not, or not plainly, in the warehouse. A new cause of holding starts here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Cause {
    NoCountry,
    MissingParent,
    MissingMaster,
    Collision,
    OutsideRange,
    DoesNotFit,
    /// Its value is a [`crate::model::code::PartnerCode::held_value`].
    UnknownCode,
    /// Its value is the name of the check that is false for the row.
    Check,
    /// Nothing is wrong any more, but the feed is released by hand.
    Ready,
    Discarded,
    /// Placed, pointing at the dummy master.
    Unassigned,
    /// Placed, pointing at a key-only master.
    Inferred,
    /// Rejected by a load, so never in the ODS.
    Invalid,
    Duplicate,
}

impl Cause {
    pub const ALL: &'static [Cause] = Self::VARIANTS;

    /// The row is placed, with a stand-in for its master.
    pub fn is_bridge(self) -> bool {
        matches!(self, Cause::Unassigned | Cause::Inferred)
    }

    pub fn is_reject(self) -> bool {
        matches!(self, Cause::Invalid | Cause::Duplicate)
    }

    /// The row is in the ODS and waits to be placed.
    pub fn is_held(self) -> bool {
        !self.is_bridge() && !self.is_reject() && self != Cause::Discarded
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold {
    pub country: Option<CountryCode>,
    pub cause: Cause,
    /// The source value at fault.
    pub value: Text,
    /// The domain, attribute or feed that the value is of.
    pub subject: Text,
    /// For a collision in a yearly domain its year; for a bridge the stand-in's stored ID.
    pub detail: Text,
}

impl Hold {
    pub fn new(country: Option<&CountryCode>, cause: Cause, value: &str, subject: &str) -> Self {
        Self { country: country.cloned(), cause, value: value.into(), subject: subject.into(), detail: Text::default() }
    }

    pub fn discarded(country: Option<&CountryCode>) -> Self {
        Self::new(country, Cause::Discarded, "", "")
    }
}

/// A row of one country's table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    pub country: CountryIx,
    /// The feed's columns under warehouse IDs, then the source ID of each ID column, then the partner's code of each
    /// coded one.
    pub values: Row,
    pub deleted: bool,
    /// For a master, when this version began.
    pub valid_from: Text,
    /// When it took a legacy row's place; empty if it did not.
    pub replaced_on: Text,
    pub past: Vec<PastRow>,
}

/// An earlier version of a master, in one country.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PastRow {
    pub values: Row,
    pub deleted: bool,
    pub valid_from: Text,
    pub valid_to: Text,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub rows: Vec<Placed>,
    /// Those of one country stand together.
    pub holds: Vec<Hold>,
    /// Whether a steward must release the row once its causes are gone.
    pub waits: bool,
    pub amount: Text,
    pub currency: Text,
}

/// Where in [`Placed::values`] each of the feed's columns stands as the source sent it.
pub fn source_positions(feed: &Feed) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..feed.columns.len()).collect();
    for (nth, (column, _)) in feed.id_columns().enumerate() {
        positions[column] = feed.columns.len() + nth;
    }
    for (nth, column) in feed.coded_columns().enumerate() {
        positions[column] = feed.columns.len() + feed.id_columns().count() + nth;
    }
    positions
}
