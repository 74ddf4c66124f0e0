//! Checks a change's edits of the steward tables, in memory that does not grow with its mappings and codes. Writes
//! nothing.

use foldhash::{HashMap, HashSet};

use super::neighbours::{Neighbours, SpotRows};
use super::queue::{TypedEdits, push_edit};
use super::review_large::{EditBatch, Gathered, Judged};
use crate::backend::change::entry::{BATCH_BYTES, bytes_of};
use crate::backend::ranges::taken::Taken;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{historic_ids, legacy, mappings};
use crate::db::FromRow;
use crate::error::Result;
use crate::model::check;
use crate::model::check::{Check, Findings, Number, Verdict};
use crate::model::country::Country;
use crate::model::definition::Definition;
use crate::model::finding::{Code, Finding};
use crate::model::mapping::known_domain;
use crate::model::place::StewardData;
use crate::model::range::Range;
use crate::model::range_index::RangeIndex;
use crate::model::steward::{Edit, MappingCells, RangeCells, StewardTable};
use crate::model::types::{CountryCode, DomainIx};
use crate::model::value::{Row, Text, Type};
use crate::model::words::quoted;
use crate::read::{Cell, id_damage, typed_value};
use crate::spill::Queued;
use crate::thread;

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

/// All findings of edits that are in memory anyway.
pub fn findings_of(tx: &mut Tx<'_>, edits: &[Edit]) -> Result<Vec<Finding>> {
    let mut typed = TypedEdits::new(tx);
    edits.iter().try_for_each(|edit| typed.push(edit))?;
    review(tx, typed, usize::MAX, |_, _| Ok(()))
}

/// A batch of canonical edits, once it is checked.
pub struct Reviewed<'a> {
    pub edits: Vec<Edit>,
    /// The small tables as the change leaves them.
    pub stewards: &'a StewardData,
    /// Whether the change has an error so far.
    pub has_errors: bool,
}

/// Returns what the edits introduce: up to `most` errors, and as many warnings. `each` gets all edits in their order,
/// and must leave the steward tables as they are.
pub fn review(
    tx: &mut Tx<'_>,
    TypedEdits { all, small }: TypedEdits,
    most: usize,
    mut each: impl FnMut(&mut Tx<'_>, Reviewed<'_>) -> Result<()>,
) -> Result<Vec<Finding>> {
    let (layout, before, stewards_before) = (tx.layout.clone(), tx.steward_rows.clone(), tx.stewards.clone());
    let definition = layout.definition();
    let (positions, mut small): (Vec<_>, Vec<_>) = small.into_iter().unzip();
    let (mut findings, mut verdict) = (Findings::default(), Verdict::new(most));
    let countries = make_small_canonical(&mut small, definition, &stewards_before, &mut findings);
    let after = before.edited(&small, &mut findings);
    let stewards = after.parsed(definition);
    let total = all.count();
    let mut prepared = prepare(tx, all.finish()?, &small, &countries, &mut verdict)?;
    let check = Check {
        definition,
        edits: &small,
        before: &before,
        after: &after,
        stewards_before: &stewards_before,
        stewards: &stewards,
        with_history: &with_history(tx, &prepared.domains)?,
    };
    check.countries(&large_uses(tx, &prepared.removed_mappings, &stewards)?, &mut findings);
    check.rules(&mut findings);
    let (range_edits, ranges): (Vec<_>, Vec<_>) = check.ranges(&mut findings).into_iter().unzip();
    let (range_index, mut settled) = (RangeIndex::new(&ranges), HashSet::default());
    let mut conclude = |tx: &mut Tx<'_>, judged: Judged| {
        settled.extend(judged.settled.iter().filter(|it| !range_index.holding(it.domain, &it.id).is_empty()).cloned());
        let edits = judged.conclude(tx, &stewards, &mut verdict)?;
        each(tx, Reviewed { edits, stewards: &stewards, has_errors: verdict.has_errors() })
    };
    let (mut start, mut gathered, mut judged) = (0, None::<Gathered>, None);
    for (number, &size) in prepared.batch_sizes.iter().enumerate() {
        tx.store.watch.working("checking", (start as u64, total), start as u64)?;
        // Judging needs no database, so the batches before and after it use that meanwhile.
        let mut around = || {
            judged.take().map_or(Ok(()), |earlier| conclude(tx, earlier))?;
            let edits = prepared.edits.next_batch_as(size)?.unwrap_or_default();
            EditBatch::new(start, edits, prepared.neighbours.of(number)?).gather(tx, &check)
        };
        let (last, next) = match gathered.take() {
            Some(last) => thread::during(|| Some(last.judge(&check)), around)?,
            None => (None, around()),
        };
        (judged, gathered) = (last, Some(next?));
        start += size;
    }
    for last in judged.into_iter().chain(gathered.map(|last| last.judge(&check))) {
        conclude(tx, last)?;
    }
    for (index, range) in range_edits.into_iter().zip(&ranges) {
        for finding in new_collisions(tx, range, &stewards, &settled)? {
            findings.add(index, finding);
        }
    }
    verdict.extend(findings.placed(&small, |index| Some(positions[index])));
    Ok(verdict.finish())
}

/// All edits in their canonical form, cut into batches.
struct Prepared {
    edits: Queued,
    batch_sizes: Vec<usize>,
    neighbours: Neighbours,
    /// Those of its mappings and ranges.
    domains: HashSet<DomainIx>,
    removed_mappings: HashMap<CountryCode, u64>,
}

/// `small` are the edits of the small tables, which are canonical already.
fn prepare(
    tx: &mut Tx<'_>,
    mut typed: Queued,
    small: &[Edit],
    countries: &[Country],
    verdict: &mut Verdict,
) -> Result<Prepared> {
    let definition = tx.layout.definition();
    let (mut small, mut edits, mut spot_rows) = (small.iter().cloned(), tx.queue(16), SpotRows::new(tx));
    let (mut domains, mut removed_mappings) = (HashSet::default(), HashMap::default());
    let (mut batch_sizes, mut size, mut bytes) = (Vec::new(), 0, 0);
    while let Some(mut row) = typed.next_row()? {
        let (position, mut edit) = (edits.count() as usize, Edit::from_row(&mut row)?);
        if edit.table.is_small() {
            edit = small.next().unwrap_or(edit);
        } else if let Err(finding) = make_canonical(&mut edit, definition, countries) {
            verdict.extend([Finding { edit: Some(position), ..finding.on_line(edit.line) }]);
        }
        let domain = match edit.table {
            StewardTable::Mappings => edit.after.as_ref().map(|row| MappingCells::of(row).domain),
            StewardTable::Ranges => edit.after.as_ref().map(|row| RangeCells::of(row).domain),
            _ => None,
        };
        domains.extend(domain.and_then(|name| known_domain(&name, definition).ok()).map(|domain| domain.index));
        if let Some(row) = edit.before.as_ref().filter(|_| edit.table == StewardTable::Mappings) {
            *removed_mappings.entry(MappingCells::of(row).country.into()).or_default() += 1;
        }
        spot_rows.note(definition, batch_sizes.len(), position, &edit)?;
        push_edit(&mut edits, &[], &edit)?;
        size += 1;
        bytes += bytes_of(edit.sides());
        if size == BATCH || bytes >= BATCH_BYTES {
            tx.store.watch.cancel.check()?;
            batch_sizes.push(std::mem::take(&mut size));
            bytes = 0;
        }
    }
    if size > 0 {
        batch_sizes.push(size);
    }
    drop(typed);
    let neighbours = spot_rows.into_neighbours(tx)?;
    Ok(Prepared { edits: edits.finish()?, batch_sizes, neighbours, domains, removed_mappings })
}

/// Those of the domains, each with a country, that have historic IDs.
fn with_history(tx: &mut Tx<'_>, domains: &HashSet<DomainIx>) -> Result<HashSet<(DomainIx, CountryCode)>> {
    let mut found = HashSet::default();
    for &domain in domains {
        for country in &tx.layout.countries {
            if historic_ids::any_in(tx.store, IdScope { domain: &tx.layout.definition().domains[domain], country })? {
                found.insert((domain, country.clone()));
            }
        }
    }
    Ok(found)
}

/// A faulty edit is left without rows.
fn make_canonical(edit: &mut Edit, definition: &Definition, countries: &[Country]) -> Result<(), Finding> {
    let (before, typed) = (edit.before.take(), edit.after.take());
    if before.as_ref().is_some_and(|row| row.len() != edit.table.columns().len()) {
        return Err(Finding::new(Code::Stale, "the row to change is not one of this table's"));
    }
    edit.after = typed.map(|typed| canonical_row(edit.table, &typed, definition, countries)).transpose()?;
    edit.before = before;
    Ok(())
}

/// Countries first, since the other rows may name one that the same change adds. Returns the countries to be named.
fn make_small_canonical(
    edits: &mut [Edit],
    definition: &Definition,
    stewards: &StewardData,
    findings: &mut Findings,
) -> Vec<Country> {
    let mut countries = stewards.countries.clone();
    for first in [true, false] {
        let mut added = Vec::new();
        for (index, edit) in
            edits.iter_mut().enumerate().filter(|(_, edit)| (edit.table == StewardTable::Countries) == first)
        {
            if let Err(finding) = make_canonical(edit, definition, &countries) {
                findings.add(index, finding);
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
    countries
}

/// What each country that is being removed would still have in the tables that are too large to hold.
fn large_uses(
    tx: &mut Tx<'_>,
    removed_mappings: &HashMap<CountryCode, u64>,
    stewards: &StewardData,
) -> Result<HashMap<CountryCode, &'static str>> {
    let layout = tx.layout.clone();
    let mut uses = HashMap::default();
    for country in layout.countries.iter().filter(|country| stewards.country(country).is_none()) {
        if mappings::count_in(tx.store, country)? > removed_mappings.get(country).copied().unwrap_or(0) {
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
