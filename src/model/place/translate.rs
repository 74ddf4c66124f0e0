//! A row in one country: its IDs, its masters, and the legacy row that may have its key.

use super::placement::{Cause, Hold, Placed, Placement};
use super::placer::{Facts, IdAt, Placer};
use super::source::SourceRow;
use crate::model::code::PartnerCode;
use crate::model::definition::{Feed, IdColumn, Kind, Missing};
use crate::model::id::DUMMY;
use crate::model::key::{cells_of, key_of};
use crate::model::mapping::Role;
use crate::model::range::{Range, admits_type};
use crate::model::release::Decision;
use crate::model::types::{CountryIx, NewId, WarehouseId, Year};
use crate::model::value::{EMPTY, Row, Text};

/// How a new ID came to its warehouse ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Main,
    Rekey,
    /// Its domain was not renumbered.
    Kept,
    PassedThrough,
}

impl Way {
    /// Whether history under the same warehouse ID is about the same thing.
    fn continues_history(self) -> bool {
        matches!(self, Way::Main | Way::Kept)
    }
}

pub type Translation = Result<(WarehouseId, Way), Cause>;

/// A row with its IDs translated for one country.
pub(super) struct Translated {
    /// As in [`Placed::values`]. An ID that could not be translated is empty.
    pub values: Row,
    pub holds: Vec<Hold>,
    /// The references whose masters are missing.
    pub missing: Vec<usize>,
    /// The key is translated, and clashes with no legacy row.
    pub key_stands: bool,
    pub replaces_legacy: bool,
}

impl<F: Facts> Placer<'_, F> {
    /// Translates once, never along a chain.
    pub fn translate(&mut self, new: IdAt<'_, NewId>) -> Translation {
        let (domain, country) = (&self.definition.domains[new.domain], &self.stewards.countries[new.country]);
        if domain.renumbered
            && let Some((id, role)) = self.facts.mapping(new)
        {
            return match role {
                Role::Rekey if self.facts.is_historic(new.stored_as(&id)) => Err(Cause::Collision),
                Role::Rekey => Ok((id, Way::Rekey)),
                _ => Ok((id, Way::Main)),
            };
        }
        let id = domain.pass_through(new.id, country.letter).ok_or(Cause::DoesNotFit)?;
        let old = new.stored_as(&id);
        if domain.renumbered && (self.facts.is_historic(old) || self.facts.is_target(old)) {
            return Err(Cause::Collision);
        }
        let covers = |range: &Range| range.covers(country, new.year, &id);
        if domain.enforce_ranges && !self.stewards.ranges_over(new.domain, &id).any(covers) {
            return Err(Cause::OutsideRange);
        }
        Ok((id, if domain.renumbered { Way::PassedThrough } else { Way::Kept }))
    }

    /// `header_replaces`: the row's header has taken a legacy header's place, whose items went with it.
    pub(super) fn translate_row(
        &mut self,
        feed: &Feed,
        source: &[Text],
        country: CountryIx,
        header_replaces: bool,
    ) -> Translated {
        let definition = self.definition;
        let code = Some(&self.stewards.countries[country].code);
        // Room for what the country table adds, so that the row is allocated once.
        let mut values = Vec::with_capacity(source.len() + 2 * feed.id_columns().count());
        values.extend_from_slice(source);
        let mut row =
            Translated { values, holds: Vec::new(), missing: Vec::new(), key_stands: true, replaces_legacy: false };
        let (mut key_is_new, mut key_continues) = (false, false);
        for (column, id) in feed.id_columns() {
            let domain = &definition.domains[id.domain];
            let in_key = feed.key.contains(&column);
            let new_id = self.new_id(id, source, column).unwrap_or_else(|unknown| {
                row.values[column] = EMPTY;
                row.key_stands &= !in_key;
                row.add(Hold::new(code, Cause::UnknownCode, &unknown.held_value(), &domain.name));
                NewId::default()
            });
            row.values.push(new_id.text());
            if new_id.is_empty() {
                continue;
            }
            let new = IdAt { domain: id.domain, country, year: id.year_in(source), id: &new_id };
            let translation = self.translate_once(new, feed.replaces_legacy && feed.owns(column));
            match self.within_its_types_ranges(translation, new, id.range_type.map(|column| &source[column])) {
                Ok((old_id, way)) => {
                    row.values[column] = domain.stored(old_id);
                    key_is_new |= in_key && !way.continues_history();
                    key_continues |= in_key && way.continues_history();
                    if !self.has_master(id, new, &row.values[column], way) {
                        row.missing.push(column);
                    }
                }
                Err(cause) => {
                    row.values[column] = EMPTY;
                    row.key_stands &= !in_key;
                    row.add(Hold { detail: Year::to_cell(new.year), ..Hold::new(code, cause, new.id, &domain.name) });
                }
            }
        }
        row.values.extend(feed.coded_columns().map(|column| source[column].clone()));
        // An ID that is not historic stands in no legacy row, so only other keys need to be looked for.
        if !feed.key.is_empty() && row.key_stands && !key_is_new && !header_replaces {
            let columns = feed.warehouse_key();
            let key = cells_of(&row.values, &columns);
            if self.facts.has_legacy(feed.index, country, &key) {
                row.replaces_legacy = key_continues && feed.can_replace_legacy();
                if !row.replaces_legacy {
                    row.key_stands = false;
                    row.add(Hold::new(code, Cause::Collision, &key_of(source, &columns), ""));
                }
            }
        }
        row
    }

    fn within_its_types_ranges(
        &self,
        translation: Translation,
        new: IdAt<'_, NewId>,
        of_type: Option<&Text>,
    ) -> Translation {
        let (id, way) = translation?;
        let is_bound =
            self.definition.domains[new.domain].enforce_ranges && matches!(way, Way::PassedThrough | Way::Kept);
        let place = (&self.stewards.countries[new.country], new.year);
        match of_type.filter(|_| is_bound) {
            Some(of_type) if !admits_type(self.stewards.ranges_of(new.domain), place, &id, of_type) => {
                Err(Cause::OutsideRange)
            }
            _ => Ok((id, way)),
        }
    }

    /// The new system's ID in a column, or the partner's code that stands for none.
    fn new_id(&mut self, id: IdColumn, source: &[Text], column: usize) -> Result<NewId, PartnerCode> {
        match id.partner.filter(|_| !source[column].is_empty()) {
            None => Ok(NewId::from(&source[column])),
            Some(partner) => {
                let code = PartnerCode::new(&source[partner], &source[column]);
                self.facts.coded(id.domain, &code).ok_or(code)
            }
        }
    }

    /// [`Self::translate`], where the ID may be that of a migrated document. One that is mapped only in another country would
    /// count there and here.
    pub fn translate_once(&mut self, new: IdAt<'_, NewId>, may_be_migrated: bool) -> Translation {
        match self.translate(new)? {
            (_, Way::PassedThrough) if may_be_migrated && self.migrated_in(new).is_some() => Err(Cause::Collision),
            found => Ok(found),
        }
    }

    /// A country in which the ID has a main mapping.
    pub fn migrated_in(&mut self, new: IdAt<'_, NewId>) -> Option<CountryIx> {
        let mut countries = self.stewards.positions();
        countries.find(|&country| matches!(self.facts.mapping(IdAt { country, ..new }), Some((_, Role::Main))))
    }

    fn has_master(&mut self, id: IdColumn, new: IdAt<'_, NewId>, stored: &Text, way: Way) -> bool {
        let Some(reference) = id.reference else { return true };
        (way.continues_history() && self.facts.has_legacy(reference.master, new.country, std::slice::from_ref(stored)))
            || self.facts.placed(reference.master, new.country, new.id).is_some()
    }

    /// Bridges the missing masters that may be bridged, then places or holds a live row. Returns the placed row.
    pub(super) fn settle<'p>(
        &mut self,
        feed: &Feed,
        source: &SourceRow,
        country: CountryIx,
        mut row: Translated,
        placement: &'p mut Placement,
    ) -> Option<&'p mut Placed> {
        let code = Some(&self.stewards.countries[country].code);
        let decision = self.facts.decision(feed.index, source, code);
        if decision == Some(Decision::Discarded) {
            placement.holds.push(Hold::discarded(code));
            return None;
        }
        let mut bridges = Vec::new();
        for column in std::mem::take(&mut row.missing) {
            let Some(reference) = feed.columns[column].id.and_then(|id| id.reference) else { continue };
            let cause = match (reference.missing, decision) {
                (Missing::Infer, _) | (Missing::Hold, Some(Decision::Inferred)) => Cause::Inferred,
                (Missing::Unassigned, _) => Cause::Unassigned,
                (Missing::Hold, Some(Decision::Unassigned)) if feed.can_unassign(column) => Cause::Unassigned,
                (Missing::Hold, _) => Cause::MissingMaster,
            };
            let master = &self.definition.feeds[reference.master].name;
            let hold = Hold::new(code, cause, &row.values[feed.source_id_position(column)], master);
            if cause == Cause::Unassigned {
                row.values[column] = DUMMY.into();
            }
            match cause {
                Cause::MissingMaster => row.add(hold),
                _ => bridges.push(Hold { detail: row.values[column].clone(), ..hold }),
            }
        }
        if decision != Some(Decision::Waived) {
            for check in feed.checks.iter().filter(|check| !check.passes(&source.current.values)) {
                row.add(Hold::new(code, Cause::Check, &check.name, ""));
            }
        }
        if row.holds.is_empty() && feed.manual_release && self.facts.waits(feed.index, &source.key) {
            row.add(Hold::new(code, Cause::Ready, "", ""));
        }
        if !row.holds.is_empty() {
            placement.holds.append(&mut row.holds);
            return None;
        }
        placement.holds.append(&mut bridges);
        placement.rows.push(row.placed(feed, source, country, false));
        placement.rows.last_mut()
    }
}

impl Translated {
    /// Two columns with one ID are one cause.
    pub fn add(&mut self, hold: Hold) {
        if !self.holds.iter().any(|known| (known.cause, &known.value) == (hold.cause, &hold.value)) {
            self.holds.push(hold);
        }
    }

    pub fn placed(self, feed: &Feed, source: &SourceRow, country: CountryIx, deleted: bool) -> Placed {
        let valid_from = if feed.kind == Kind::Master { source.current.since.clone() } else { EMPTY };
        let replaced_on = if self.replaces_legacy { source.created.clone() } else { EMPTY };
        Placed { country, values: self.values, deleted, valid_from, replaced_on, past: Vec::new() }
    }
}
