//! Gathers what the model's checks need to know about edits of the steward tables. Writes nothing.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use crate::backend::ranges::taken::Taken;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::country_rows::PlacedId;
use crate::backend::tables::historic_ids::HistoricYear;
use crate::backend::tables::ods_ids::IdsIn;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{codes, country_rows, historic_ids, legacy, mappings};
use crate::error::Result;
use crate::model::check;
use crate::model::check::{Check, Findings, Number, StewardRows, Surroundings, numbers_of};
use crate::model::country::Country;
use crate::model::definition::{Definition, Kind, Route};
use crate::model::finding::{Code, Finding};
use crate::model::mapping::{Mapping, year_matches};
use crate::model::place::StewardData;
use crate::model::range::Range;
use crate::model::steward::{Edit, MappingCells, RangeCells, StewardTable};
use crate::model::types::{CountryCode, DomainIx, NewId, WarehouseId};
use crate::model::value::{Row, Text, Type};
use crate::model::words::quoted;
use crate::read::{Cell, id_damage, typed_value};

/// Of one range's collisions, this many are named.
const MOST_NAMED: usize = 5;

/// How a steward table's column is read from a file.
pub fn steward_cell(column: &str) -> Cell {
    match column {
        "valid_from" | "valid_to" => Cell::Typed(Type::Date),
        "new_id" | "old_id" | "from" | "to" | "value" | "code" | "id" => Cell::Id,
        "note" => Cell::Typed(Type::Text),
        _ => Cell::Trimmed,
    }
}

/// A typed row as it would be stored.
pub fn canonical_row(
    table: StewardTable,
    typed: &[Text],
    definition: &Definition,
    countries: &[Country],
) -> Result<Row, Finding> {
    let mut row = typed.to_vec();
    for (column, value) in table.columns().iter().zip(&mut row) {
        match steward_cell(column) {
            Cell::Typed(Type::Date) => {
                *value = typed_value(value, Type::Date).map_err(|why| {
                    Finding::new(Code::Invalid, format!("{column}: {why}")).hint("write it as 2026-12-31")
                })?;
            }
            Cell::Id => {
                if let Some(why) = id_damage(value.trim()) {
                    return Err(Finding::new(Code::Invalid, format!("{column} {} {why}", quoted(value))));
                }
            }
            _ => {}
        }
    }
    check::canonical(table, &row, definition, countries)
}

/// Makes the edits' rows canonical, and returns what they introduce.
pub fn review(tx: &mut Tx<'_>, edits: &mut [Edit]) -> Result<Vec<Finding>> {
    let layout = tx.layout.clone();
    let stewards_before = tx.stewards.clone();
    let mut findings = Findings::default();
    let definition = layout.definition();
    make_canonical(edits, definition, &stewards_before, &mut findings);
    let edits = &*edits;
    let sound = edits
        .iter()
        .enumerate()
        .filter(|(index, edit)| edit.table == StewardTable::Mappings && !findings.blames(*index));
    let mappings: Vec<_> = sound.flat_map(|(_, edit)| edit.sides()).filter_map(|row| Mapping::from_row(row)).collect();

    let small_edits: Vec<_> = edits.iter().filter(|edit| edit.table == StewardTable::Countries).cloned().collect();
    let letters = tx.steward_rows.edited(&small_edits, &mut Findings::default()).parsed(definition);
    let numbers: BTreeSet<Number> = mappings
        .iter()
        .filter_map(|mapping| numbers_of(mapping, definition, &letters))
        .flat_map(|(target, own)| [Some(target), own])
        .flatten()
        .collect();
    let mut before = with_mappings_near(tx, &letters, &mappings, &numbers)?;
    let edited_codes = edits.iter().filter(|edit| edit.table == StewardTable::Codes).flat_map(Edit::sides);
    for row in codes::like(tx.store, edited_codes)? {
        before.insert(StewardTable::Codes, row);
    }
    let after = before.edited(edits, &mut findings);
    let stewards = after.parsed(definition);
    let ranged = edits
        .iter()
        .filter(|edit| edit.table == StewardTable::Ranges)
        .filter_map(|edit| Some(definition.domain(&RangeCells::of(edit.after.as_ref()?).domain)?.index));
    let mut with_history = HashSet::default();
    for domain in numbers.iter().map(|number| number.domain).chain(ranged).collect::<BTreeSet<_>>() {
        for country in &layout.countries {
            if historic_ids::any_in(tx.store, IdScope { domain: &definition.domains[domain], country })? {
                with_history.insert((domain, country.clone()));
            }
        }
    }
    let check = Check {
        definition,
        edits,
        before: &before,
        after: &after,
        stewards_before: &stewards_before,
        stewards: &stewards,
        with_history: &with_history,
    };
    check.countries(&large_uses(tx, edits, &stewards)?, &mut findings);
    check.rules(&mut findings);
    let settled = check.mappings(&surroundings(tx, &stewards, &numbers)?, &mut findings);
    masters_elsewhere(tx, edits, &stewards, &mut findings)?;
    for (index, range) in check.ranges(&mut findings) {
        for finding in new_collisions(tx, &range, &stewards, &settled)? {
            findings.add(index, finding);
        }
    }
    Ok(findings.finish(edits))
}

/// Warns of each new mapping whose master is loaded, but only in other countries.
fn masters_elsewhere(tx: &mut Tx<'_>, edits: &[Edit], stewards: &StewardData, findings: &mut Findings) -> Result<()> {
    let layout = tx.layout.clone();
    for domain in &layout.definition().domains {
        let mut masters = layout.definition().owners_of(domain.index);
        masters.retain(|(feed, _)| feed.kind == Kind::Master);
        if masters.iter().all(|(feed, _)| feed.route == Route::All) {
            continue;
        }
        let mut added = Vec::new();
        for (index, edit) in edits.iter().enumerate().filter(|(_, edit)| edit.table == StewardTable::Mappings) {
            let [was, now] = [&edit.before, &edit.after].map(|row| row.as_deref().and_then(Mapping::from_row));
            let is_new = |now: &Mapping| now.domain == domain.name && was.as_ref() != Some(now);
            added.extend(now.filter(|now| is_new(now) && !findings.blames(index)).map(|now| (index, now)));
        }
        for batch in added.chunks(BATCH) {
            let ids = batch.iter().map(|(_, mapping)| mapping.new_id.clone()).collect();
            let mut homes: HashMap<NewId, BTreeSet<CountryCode>> = HashMap::default();
            for &(feed, column) in &masters {
                for stored in (IdsIn { feed, column }).rows(tx, &ids)?.iter().filter(|it| !it.row.current.deleted) {
                    let values = &stored.row.current.values;
                    let codes = stewards.countries.iter().map(|country| &country.code);
                    let here = codes.filter(|code| stewards.sends_to(feed, values, code)).cloned();
                    homes.entry((&values[column]).into()).or_default().extend(here);
                }
            }
            for (index, mapping) in batch {
                if let Some(finding) = homes.get(&mapping.new_id).and_then(|it| check::other_country(mapping, it)) {
                    findings.add(*index, finding);
                }
            }
        }
    }
    Ok(())
}

/// Countries first, since the other rows may name one that the same change adds.
fn make_canonical(edits: &mut [Edit], definition: &Definition, stewards: &StewardData, findings: &mut Findings) {
    let mut countries = stewards.countries.clone();
    for first in [true, false] {
        let mut added = Vec::new();
        for (index, edit) in
            edits.iter_mut().enumerate().filter(|(_, edit)| (edit.table == StewardTable::Countries) == first)
        {
            if edit.before.as_ref().is_some_and(|row| row.len() != edit.table.columns().len()) {
                findings.add(index, Finding::new(Code::Stale, "the row to change is not one of this table's"));
                edit.before = None;
            }
            match edit.after.as_ref().map(|typed| canonical_row(edit.table, typed, definition, &countries)).transpose()
            {
                Ok(after) => edit.after = after,
                Err(finding) => {
                    findings.add(index, finding);
                    (edit.before, edit.after) = (None, None);
                }
            }
            if first {
                countries.retain(|country| {
                    edit.before.as_ref().is_none_or(|row| Country::from_row(row).code != country.code)
                });
                added.extend(edit.after.as_deref().map(Country::from_row));
            }
        }
        countries.append(&mut added);
    }
}

/// The small tables, and every stored mapping that shares an ID with the edited ones.
fn with_mappings_near(
    tx: &mut Tx<'_>,
    stewards: &StewardData,
    mappings: &[Mapping],
    numbers: &BTreeSet<Number>,
) -> Result<StewardRows> {
    let layout = tx.layout.clone();
    let definition = layout.definition();
    let mut new_addresses = BTreeSet::new();
    for Mapping { domain, country, new_id, .. } in mappings {
        new_addresses.extend(definition.domain(domain).map(|domain| IdScope { domain, country }.new_address(new_id)));
    }
    let mut near = Vec::new();
    for (scope, ids) in by_scope(definition, numbers) {
        let passing = ids.iter().filter_map(|id| scope.domain.new_id_of(id, stewards.letter(scope.country)));
        new_addresses.extend(passing.map(|id| scope.new_address(&id)));
        near.extend(mappings::to_any_spelling(tx.store, scope, ids)?);
    }
    near.extend(mappings::by_new_addresses(tx.store, &new_addresses)?);
    let mut rows = StewardRows::clone(&tx.steward_rows);
    for stored in near {
        rows.insert(StewardTable::Mappings, stored.steward_row());
    }
    Ok(rows)
}

/// The IDs by domain and country.
fn by_scope<'a>(definition: &'a Definition, numbers: &'a BTreeSet<Number>) -> Vec<(IdScope<'a>, Vec<&'a WarehouseId>)> {
    let mut scopes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for number in numbers {
        scopes.entry((number.domain, &number.country)).or_default().push(&number.id);
    }
    let scope = |(domain, country): (DomainIx, _)| IdScope { domain: &definition.domains[domain], country };
    scopes.into_iter().map(|(key, ids)| (scope(key), ids)).collect()
}

fn surroundings(tx: &mut Tx<'_>, stewards: &StewardData, numbers: &BTreeSet<Number>) -> Result<Surroundings> {
    let layout = tx.layout.clone();
    let domains = &layout.definition().domains;
    // By folded number without its year.
    let mut sightings: HashMap<Number, Vec<HistoricYear>> = HashMap::default();
    for (scope, ids) in by_scope(layout.definition(), numbers) {
        for historic in historic_ids::in_any_spelling(tx.store, scope, ids)? {
            let number = Number {
                domain: scope.domain.index,
                country: scope.country.clone(),
                year: None,
                id: historic.id.folded(),
            };
            sightings.entry(number).or_default().push(historic);
        }
    }
    let mut found = Surroundings::default();
    let mut candidates: BTreeMap<(DomainIx, &CountryCode), BTreeSet<NewId>> = BTreeMap::new();
    for number in numbers {
        let all_years = sightings.get(&Number { year: None, ..number.folded() }).into_iter().flatten();
        let spellings: Vec<_> = all_years
            .filter(|historic| year_matches(historic.year, number.year))
            .map(|historic| &historic.id)
            .collect();
        if !spellings.is_empty() {
            found.historic_in_any_case.insert(number.folded());
        }
        if spellings.contains(&&number.id) {
            found.historic.insert(number.clone());
        } else if layout.countries.contains(&number.country) {
            let passing = domains[number.domain].new_id_of(&number.id, stewards.letter(&number.country));
            candidates.entry((number.domain, &number.country)).or_default().extend(passing);
        }
    }
    for ((index, country), new_ids) in candidates {
        let domain = &domains[index];
        for (feed, column) in layout.definition().columns_of(index) {
            for PlacedId { new_id, stored_as, year } in country_rows::placed_ids(tx, feed, column, country, &new_ids)? {
                let id = domain.old_id(&stored_as);
                if domain.pass_through(&new_id, stewards.letter(country)).as_ref() == Some(&id) {
                    found.passed_through.insert(Number { domain: index, country: country.clone(), year, id });
                }
            }
        }
    }
    Ok(found)
}

/// What each country that is being removed would still have in the tables that are too large to hold.
fn large_uses(tx: &mut Tx<'_>, edits: &[Edit], stewards: &StewardData) -> Result<HashMap<CountryCode, &'static str>> {
    let layout = tx.layout.clone();
    let mut uses = HashMap::default();
    for country in layout.countries.iter().filter(|country| stewards.country(country).is_none()) {
        let rows_before =
            edits.iter().filter(|edit| edit.table == StewardTable::Mappings).flat_map(|edit| &edit.before);
        let removed = rows_before.filter(|row| *country == MappingCells::of(row).country).count();
        if mappings::count_in(tx.store, country)? > removed as u64 {
            uses.insert(country.clone(), "mappings");
        }
        let mut has_history = false;
        for domain in &layout.definition().domains {
            has_history |= historic_ids::any_in(tx.store, IdScope { domain, country })?;
        }
        for feed in &layout.definition().feeds {
            has_history |= layout.adoption(feed, country).is_some() || legacy::any_imported(tx, feed, country)?;
        }
        if has_history {
            uses.insert(country.clone(), "history");
        }
    }
    Ok(uses)
}

/// The taken IDs in a range that no range held before, but for those that the check of mappings has settled.
fn new_collisions(
    tx: &mut Tx<'_>,
    range: &Range,
    stewards: &StewardData,
    settled: &HashSet<Number>,
) -> Result<Vec<Finding>> {
    let (before, mut findings) = (tx.stewards.clone(), Vec::new());
    for country in stewards.countries.iter().filter(|country| range.concerns(country)) {
        let is_new = |number: &Number| {
            // An ID without a year is historic in all of them, so only a range over the same years held it already.
            let held_it =
                |old: &Range| number.year.is_some() || (old.from_year, old.to_year) == (range.from_year, range.to_year);
            !settled.contains(number) && !number.range_in(&before).is_some_and(held_it)
        };
        for hit in Taken::new(tx, range, country).first(tx, MOST_NAMED, is_new)? {
            let owner = hit.label.map(|label| format!(" ({label})")).unwrap_or_default();
            let message = format!(
                "the range {} holds {}{owner}, which is taken in {}: {}",
                range.describe(),
                hit.id,
                hit.country,
                hit.seen
            );
            findings.push(
                Finding::new(Code::Collision, message)
                    .hint("`keybridge range check` lists all such IDs, and the nearest free block"),
            );
        }
    }
    Ok(findings)
}
