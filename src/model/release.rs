//! What a steward may do with a held row, and for how long a decision holds.

use strum::{Display, EnumString, IntoStaticStr};

use super::definition::{Definition, Feed};
use super::place::Cause;
use super::types::CountryCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeldAction {
    /// Rows that are `ready`.
    Release,
    /// Rows that only fail checks.
    ReleaseChecked,
    ReleaseUnassigned,
    ReleaseInferred,
    Discard,
    /// Colliding IDs are the same things as the historic ones: main mappings to themselves.
    Same,
    /// Colliding IDs are different things: rekeys to free IDs.
    Different,
}

/// A steward's decision on a held row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Decision {
    Unassigned,
    Inferred,
    Discarded,
    /// The row counts although it fails checks.
    Waived,
}

impl HeldAction {
    /// The plain release of rows that were chosen by this cause. Checks are waived only where they are named, so that a
    /// routine release of what is ready never lets a failed row in.
    pub fn release_of(cause: Option<Cause>) -> Self {
        if cause == Some(Cause::Check) { HeldAction::ReleaseChecked } else { HeldAction::Release }
    }

    pub fn decision(self) -> Option<Decision> {
        match self {
            HeldAction::ReleaseUnassigned => Some(Decision::Unassigned),
            HeldAction::ReleaseInferred => Some(Decision::Inferred),
            HeldAction::ReleaseChecked => Some(Decision::Waived),
            HeldAction::Discard => Some(Decision::Discarded),
            HeldAction::Release | HeldAction::Same | HeldAction::Different => None,
        }
    }

    /// Whether it is a way out for rows with this cause.
    pub fn answers(self, cause: Cause) -> bool {
        match self {
            HeldAction::Release => cause == Cause::Ready,
            HeldAction::ReleaseChecked => cause == Cause::Check,
            HeldAction::ReleaseUnassigned | HeldAction::ReleaseInferred => cause == Cause::MissingMaster,
            HeldAction::Discard => cause != Cause::Discarded,
            HeldAction::Same | HeldAction::Different => cause == Cause::Collision,
        }
    }

    /// Whether it can be done to a row that has these causes in one country. `subject` is that of the first.
    pub fn applies(self, definition: &Definition, feed: &Feed, causes: &[Cause], subject: &str) -> bool {
        let shares_the_dummys_key = feed.id_columns().any(|(column, id)| {
            id.reference.is_some_and(|reference| definition.feeds[reference.master].name == subject)
                && !feed.can_unassign(column)
        });
        causes.iter().all(|cause| self.answers(*cause))
            && !(self == HeldAction::ReleaseUnassigned && shares_the_dummys_key)
    }
}

/// A decision, with the version and the country that it was made for.
#[derive(Clone, Debug)]
pub struct BoundDecision {
    pub country: Option<CountryCode>,
    /// The run that wrote the version.
    pub run: i64,
    pub decision: Decision,
}

/// A decision lapses with the row's next version. A row that was discarded while it had no country stays so when it
/// gets one.
pub fn decision_in_force(decisions: &[BoundDecision], run: i64, country: Option<&CountryCode>) -> Option<Decision> {
    let made_in = |country| decisions.iter().find(|made| made.run == run && made.country.as_ref() == country);
    made_in(None).or(made_in(country)).map(|made| made.decision)
}
