//! Checks one batch of mappings and codes: fetches what the model needs to know about them, and has it judge.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::backend::tables::address::IdScope;
use crate::backend::tables::country_rows::PlacedId;
use crate::backend::tables::historic_ids::HistoricYear;
use crate::backend::tables::ods_ids::IdsIn;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{codes, country_rows, historic_ids, mappings};
use crate::error::Result;
use crate::model::check;
use crate::model::check::{Check, Findings, Number, StewardRows, Surroundings, Verdict, numbers_of};
use crate::model::definition::{Definition, Kind, Route};
use crate::model::mapping::{Mapping, year_matches};
use crate::model::place::StewardData;
use crate::model::steward::{Edit, StewardTable};
use crate::model::types::{CountryCode, DomainIx, NewId, WarehouseId};

/// Canonical edits that follow each other in their change, and the rows of other batches that bear on them.
pub struct EditBatch {
    /// The position of its first own edit in the change.
    start: usize,
    /// In the change's order, since the later of two rows is the one to blame.
    edits: Vec<Edit>,
    own: Range<usize>,
}

/// A batch with all that its check must know of the warehouse.
pub struct Gathered {
    batch: EditBatch,
    before: StewardRows,
    surroundings: Surroundings,
}

pub struct Judged {
    batch: EditBatch,
    findings: Findings,
    /// The numbers whose collisions are settled.
    pub settled: HashSet<Number>,
}

impl EditBatch {
    pub fn new(start: usize, own_edits: Vec<Edit>, mut neighbours: Vec<(usize, Edit)>) -> Self {
        neighbours.sort_by_key(|(position, _)| *position);
        let earlier = neighbours.partition_point(|(position, _)| *position < start);
        let own = earlier..earlier + own_edits.len();
        let mut edits: Vec<_> = neighbours.into_iter().map(|(_, edit)| edit).collect();
        edits.splice(earlier..earlier, own_edits);
        Self { start, edits, own }
    }

    /// `small` is the check of the same change's small tables.
    pub fn gather(self, tx: &mut Tx<'_>, small: &Check<'_>) -> Result<Gathered> {
        let (definition, stewards, own) = (small.definition, small.stewards, &self.edits[self.own.clone()]);
        let of = |table: StewardTable| own.iter().filter(move |edit| edit.table == table).flat_map(Edit::sides);
        let mappings: Vec<_> = of(StewardTable::Mappings).filter_map(|row| Mapping::from_row(row)).collect();
        let (targets, passing): (Vec<_>, Vec<_>) =
            mappings.iter().filter_map(|mapping| numbers_of(mapping, definition, stewards)).unzip();
        // What a new ID would pass through as matters only where a range may collide with it.
        let is_in_range =
            |number: &Number| number.range_in(small.stewards_before).or(number.range_in(stewards)).is_some();
        let numbers = targets.iter().cloned().chain(passing.into_iter().flatten().filter(is_in_range)).collect();
        let mut before = mappings_near(tx, stewards, &mappings, &numbers)?;
        for row in codes::like(tx.store, of(StewardTable::Codes))? {
            before.insert(StewardTable::Codes, row);
        }
        let surroundings = surroundings(tx, stewards, &numbers, &targets.iter().collect())?;
        Ok(Gathered { batch: self, before, surroundings })
    }
}

impl Gathered {
    pub fn judge(self, small: &Check<'_>) -> Judged {
        let (EditBatch { edits, own, .. }, mut findings) = (&self.batch, Findings::default());
        for index in own.clone().filter(|index| edits[*index].table.is_small()) {
            findings.pass_over(index);
        }
        let after = self.before.edited(edits, &mut findings);
        for index in (0..own.start).chain(own.end..edits.len()) {
            findings.pass_over(index);
        }
        let check = Check { edits, before: &self.before, after: &after, ..*small };
        let settled = check.mappings(&self.surroundings, &mut findings);
        Judged { batch: self.batch, findings, settled }
    }
}

impl Judged {
    /// Adds its findings to the verdict, and gives its own edits back.
    pub fn conclude(self, tx: &mut Tx<'_>, stewards: &StewardData, verdict: &mut Verdict) -> Result<Vec<Edit>> {
        let Self { batch: EditBatch { start, mut edits, own }, mut findings, .. } = self;
        masters_elsewhere(tx, &edits, stewards, &mut findings)?;
        verdict.extend(findings.placed(&edits, |index| own.contains(&index).then(|| start + index - own.start)));
        Ok(edits.drain(own).collect())
    }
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
        let may_be_elsewhere = |country: &CountryCode| masters.iter().any(|(feed, _)| !feed.always_goes_to(country));
        let mut added = Vec::new();
        for (index, edit) in edits.iter().enumerate().filter(|(_, edit)| edit.table == StewardTable::Mappings) {
            let [was, now] = [&edit.before, &edit.after].map(|row| row.as_deref().and_then(Mapping::from_row));
            let is_new = |now: &Mapping| {
                now.domain == domain.name && was.as_ref() != Some(now) && may_be_elsewhere(&now.country)
            };
            added.extend(now.filter(|now| is_new(now) && !findings.blames(index)).map(|now| (index, now)));
        }
        for batch in added.chunks(BATCH) {
            let ids = batch.iter().map(|(_, mapping)| mapping.new_id.clone()).collect();
            let mut homes: HashMap<NewId, BTreeSet<CountryCode>> = HashMap::default();
            for &(feed, column) in &masters {
                for stored in (IdsIn { feed, column }).rows(tx, &ids)?.iter().filter(|it| !it.row.current.deleted) {
                    let version = &stored.row.current;
                    homes.entry((&version.values[column]).into()).or_default().extend(stewards.homes_of(feed, version));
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

/// Every stored mapping that shares an ID with the edited ones.
fn mappings_near(
    tx: &mut Tx<'_>,
    stewards: &StewardData,
    mappings: &[Mapping],
    numbers: &BTreeSet<Number>,
) -> Result<StewardRows> {
    let layout = tx.layout.clone();
    let definition = layout.definition();
    let mut new_addresses = Vec::new();
    for Mapping { domain, country, new_id, .. } in mappings {
        new_addresses.extend(definition.domain(domain).map(|domain| IdScope { domain, country }.new_address(new_id)));
    }
    let mut near = Vec::new();
    for (scope, ids) in by_scope(definition, numbers) {
        let passing = ids.iter().filter_map(|id| scope.domain.new_id_of(id, stewards.letter(scope.country)));
        new_addresses.extend(passing.map(|id| scope.new_address(&id)));
        near.extend(mappings::to_any_spelling(tx.store, scope, ids)?);
    }
    near.extend(mappings::by_new_addresses(tx.store, &new_addresses.into_iter().collect())?);
    let mut rows = StewardRows::default();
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

/// `targets` are among the `numbers`.
fn surroundings(
    tx: &mut Tx<'_>,
    stewards: &StewardData,
    numbers: &BTreeSet<Number>,
    targets: &HashSet<&Number>,
) -> Result<Surroundings> {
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
        } else if targets.contains(number) && layout.countries.contains(&number.country) {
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
