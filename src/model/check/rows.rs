//! Rows of the steward tables: their stored form, their identity, and what edits leave of them.

use std::collections::btree_map::{BTreeMap, Entry};

use compact_str::CompactStringExt;

use super::findings::Findings;
use crate::model::code;
use crate::model::country::{Country, Rule, attribute_name, country_code, rule_value};
use crate::model::definition::Definition;
use crate::model::finding::{Code, Finding};
use crate::model::id::{MOST_ID_BYTES, without_zeros};
use crate::model::mapping::{Mapping, known_domain};
use crate::model::place::StewardData;
use crate::model::range::Range;
use crate::model::steward::{CodeCells, CountryCells, Edit, MappingCells, RangeCells, RuleCells, StewardTable};
use crate::model::value::{Row, Text};
use crate::model::words::quoted;

/// A typed row in the form that is stored. A rule's dates must be canonical already.
pub fn canonical(
    table: StewardTable,
    typed: &[Text],
    definition: &Definition,
    countries: &[Country],
) -> Result<Row, Finding> {
    if typed.len() != table.columns().len() {
        return Err(Finding::new(Code::Invalid, format!("a row of {table} has {} cells", table.columns().len())));
    }
    for (column, value) in table.columns().iter().zip(typed) {
        let limit = if matches!(*column, "note" | "countries") { 10_000 } else { MOST_ID_BYTES };
        if value.len() > limit || value.contains('\0') {
            let message = format!("{column} {} is longer than {limit} bytes, or holds a NUL character", quoted(value));
            return Err(Finding::new(Code::Invalid, message).hint("type it again"));
        }
    }
    match table {
        StewardTable::Countries => Country::canonical(&CountryCells::of(typed)),
        StewardTable::Rules => Rule::canonical(&RuleCells::of(typed), countries),
        StewardTable::Mappings => Mapping::canonical(&MappingCells::of(typed), definition, countries),
        StewardTable::Ranges => Range::canonical(&RangeCells::of(typed), definition, countries),
        StewardTable::Codes => code::canonical(CodeCells::of(typed), definition),
    }
}

/// A typed row with the cells that identify it made canonical, whatever else it lacks.
pub fn identifying(table: StewardTable, typed: &[Text], definition: &Definition) -> Row {
    let row: Row = typed.iter().map(|cell| cell.trim().into()).collect();
    match table {
        StewardTable::Countries => {
            let cells = CountryCells::of(&row);
            CountryCells { country: country_code(&cells.country).into(), ..cells }.into_row()
        }
        StewardTable::Rules => {
            let cells = RuleCells::of(&row);
            RuleCells { attribute: attribute_name(&cells.attribute), value: rule_value(&cells.value).into(), ..cells }
                .into_row()
        }
        StewardTable::Ranges => {
            let cells = RangeCells::of(&row);
            let Ok(domain) = known_domain(&cells.domain, definition) else { return row };
            RangeCells { domain: domain.name.text(), ..cells }.into_row()
        }
        StewardTable::Mappings => {
            let cells = MappingCells::of(&row);
            let Ok(domain) = known_domain(&cells.domain, definition) else { return row };
            let canonical = MappingCells {
                domain: domain.name.text(),
                country: country_code(&cells.country).into(),
                year: without_zeros(&cells.year).into(),
                new_id: domain.new_id(&cells.new_id).into(),
                old_id: domain.old_id(&cells.old_id).into(),
                role: cells.role.to_lowercase(),
                note: cells.note,
            };
            canonical.into_row()
        }
        StewardTable::Codes => code::identifying(CodeCells::of(&row), definition).into_row(),
    }
}

/// Stored rows of the steward tables by identity: all of the small ones, and the mappings and codes near the edits.
#[derive(Clone, Debug, Default)]
pub struct StewardRows(BTreeMap<(StewardTable, Text), Row>);

/// No stored cell holds a NUL, so these sort as their cells do, and compare in one step.
fn identity(table: StewardTable, row: &[Text]) -> (StewardTable, Text) {
    (table, table.identity(row).join_compact("\0"))
}

impl StewardRows {
    pub fn insert(&mut self, table: StewardTable, row: Row) {
        self.0.insert(identity(table, &row), row);
    }

    /// The stored row with this row's identity.
    pub fn like(&self, table: StewardTable, row: &[Text]) -> Option<&Row> {
        self.0.get(&identity(table, row))
    }

    pub fn of(&self, table: StewardTable) -> impl Iterator<Item = &Row> {
        self.0.range((table, Text::default())..).take_while(move |((of, _), _)| *of == table).map(|(_, row)| row)
    }

    pub fn parsed(&self, definition: &Definition) -> StewardData {
        let countries: Vec<_> = self.of(StewardTable::Countries).map(|row| Country::from_row(row)).collect();
        let range = |row: &Row| Range::parse(&RangeCells::of(row), definition, &countries).ok();
        let ranges = self.of(StewardTable::Ranges).filter_map(range).collect();
        StewardData::new(countries, self.of(StewardTable::Rules).map(|row| Rule::from_row(row)).collect(), ranges)
    }

    /// The rows that canonical edits leave. An edit that is stale, or repeats an identity, is found and left out.
    pub fn edited(&self, edits: &[Edit], findings: &mut Findings) -> StewardRows {
        let mut rows = self.clone();
        for (index, edit) in edits.iter().enumerate() {
            if let Some(before) = edit.before.as_ref().filter(|_| !findings.blames(index))
                && rows.0.remove(&identity(edit.table, before)).as_ref() != Some(before)
            {
                let message = format!("{} was changed or removed meanwhile", describe(edit.table, before));
                findings
                    .add(index, Finding::new(Code::Stale, message).hint("look at the row again, and redo the edit"));
            }
        }
        for (index, edit) in edits.iter().enumerate() {
            let Some(after) = edit.after.as_ref().filter(|_| !findings.blames(index)) else { continue };
            match rows.0.entry(identity(edit.table, after)) {
                Entry::Occupied(other) => findings.add(index, repeated(edit.table, after, other.get())),
                Entry::Vacant(place) => {
                    place.insert(after.clone());
                }
            }
        }
        rows
    }
}

/// Two rows of one identity.
fn repeated(table: StewardTable, row: &[Text], other: &[Text]) -> Finding {
    if table == StewardTable::Mappings
        && let (Some(mapping), Some(other)) = (Mapping::from_row(row), Mapping::from_row(other))
    {
        if mapping.new_id != other.new_id {
            return two_sources(&mapping, &other);
        }
        if mapping.old_id != other.old_id {
            let message =
                format!("{} would have two old IDs, {} and {}", describe(table, row), other.old_id, mapping.old_id);
            return Finding::new(Code::TwoTargets, message).hint("if both were merged into it, make one an alias");
        }
    }
    if table == StewardTable::Codes {
        let [id, other] = [row, other].map(|row| CodeCells::of(row).id);
        if id != other {
            let message = format!("{} would stand for both {other} and {id}", describe(table, row));
            return Finding::new(Code::TwoTargets, message).hint("keep one of the rows; leading zeros do not count");
        }
    }
    Finding::new(Code::Invalid, format!("{} stands twice", describe(table, row))).hint("keep one of the rows")
}

pub(super) fn two_sources(mapping: &Mapping, other: &Mapping) -> Finding {
    let Mapping { domain, country, new_id, old_id, .. } = mapping;
    let message = format!("{domain} {old_id} in {country} would belong to both {} and {new_id}", other.new_id);
    Finding::new(Code::TwoSources, message).hint("one successor inherits it, the other passes through")
}

pub fn describe(table: StewardTable, row: &[Text]) -> String {
    match table {
        StewardTable::Countries => format!("the country {}", CountryCells::of(row).country),
        StewardTable::Rules => {
            let RuleCells { attribute, value, .. } = RuleCells::of(row);
            format!("the rule for {attribute} {value}")
        }
        StewardTable::Mappings => {
            let MappingCells { domain, new_id, country, .. } = MappingCells::of(row);
            format!("{domain} {new_id} in {country}")
        }
        StewardTable::Ranges => {
            let RangeCells { domain, name, .. } = RangeCells::of(row);
            format!("the {domain} range {}", quoted(&name))
        }
        StewardTable::Codes => {
            let CodeCells { domain, partner, code, .. } = CodeCells::of(row);
            format!("the {domain} code {code} of {partner}")
        }
    }
}
