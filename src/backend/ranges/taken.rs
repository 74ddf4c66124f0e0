//! The taken IDs in a range and a country: historic ones and mappings' targets. [`Range::collides`] says which of them
//! the range collides with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use crate::backend::tables::address::{IdScope, split_address};
use crate::backend::tables::historic_ids::{HistoricId, TakenId, TakenPage};
use crate::backend::tables::layout::Layout;
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{historic_ids, mappings};
use crate::db::Store;
use crate::error::Result;
use crate::model::check::Number;
use crate::model::country::Country;
use crate::model::definition::{Definition, Feed, Kind};
use crate::model::id;
use crate::model::id::Domain;
use crate::model::range::Range;
use crate::model::types::{CountryCode, WarehouseId, Year};
use crate::model::value::Text;
use crate::model::words::grouped;

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub country: CountryCode,
    pub id: WarehouseId,
    pub label: Option<Text>,
    /// Where it was seen, such as `supplier master, 1,204 in purchase`.
    pub seen: String,
}

pub struct Taken<'a> {
    layout: Arc<Layout>,
    range: &'a Range,
    country: &'a Country,
}

const LARGEST_PAGE: usize = 1 << 16;

impl<'a> Taken<'a> {
    pub fn new(tx: &Tx<'_>, range: &'a Range, country: &'a Country) -> Self {
        Self { layout: tx.layout.clone(), range, country }
    }

    fn scope(&self) -> IdScope<'_> {
        IdScope { domain: &self.layout.definition().domains[self.range.domain], country: &self.country.code }
    }

    /// Gives `each` the colliding IDs in order, an ID's years together, for as long as it asks for more.
    fn walk(&self, tx: &mut Tx<'_>, first_page: usize, mut each: impl FnMut(&[TakenId]) -> bool) -> Result<()> {
        let scope = self.scope();
        let mut start = None;
        let mut size = first_page;
        if !scope.domain.renumbered {
            return Ok(());
        }
        loop {
            let page = TakenPage { scope, range: self.range, start: start.as_ref(), descending: false, size };
            let pages = historic_ids::taken_pages(tx.store, &page)?;
            // A full page's last ID may have more years, so the next pages start with it.
            start = pages.iter().filter_map(|page| page.get(size - 1)).map(|row| row.address.clone()).min();
            let mut rows: Vec<TakenId> = pages.into_iter().flatten().collect();
            rows.retain(|row| start.as_ref().is_none_or(|next| row.address < *next));
            rows.sort_by(|a, b| a.address.cmp(&b.address));
            let mapped = MappedYears::read(tx.store, scope.domain, self.country, rows.iter().map(|row| &row.id))?;
            rows.retain(|row| self.range.collides(row.year, mapped.of(&row.id)));
            let wants_more = rows.chunk_by(|a, b| a.address == b.address).all(&mut each);
            if start.is_none() || !wants_more {
                return Ok(());
            }
            size = (size * 4).min(LARGEST_PAGE);
        }
    }

    pub fn count(&self, tx: &mut Tx<'_>) -> Result<u64> {
        let mut count = 0;
        self.walk(tx, 1000, |_| {
            count += 1;
            true
        })?;
        Ok(count)
    }

    /// The highest taken number. Whether it collides or is mapped, it stands in the way of a free block.
    pub fn last(&self, tx: &mut Tx<'_>) -> Result<Option<u128>> {
        if !self.scope().domain.renumbered {
            return Ok(None);
        }
        let page = TakenPage { scope: self.scope(), range: self.range, start: None, descending: true, size: 1 };
        Ok(historic_ids::taken_pages(tx.store, &page)?.iter().flatten().filter_map(|row| id::number(&row.id)).max())
    }

    /// The lowest `most` colliding IDs that `counts`, each with its owner.
    pub fn first(&self, tx: &mut Tx<'_>, most: usize, counts: impl Fn(&Number) -> bool) -> Result<Vec<Hit>> {
        let number = |row: &TakenId| Number {
            domain: self.range.domain,
            country: self.country.code.clone(),
            year: row.year,
            id: row.id.clone(),
        };
        let mut ids = Vec::new();
        self.walk(tx, most * 4, |years| {
            if let Some(row) = years.iter().find(|row| counts(&number(row))) {
                ids.push(row.id.clone());
            }
            ids.len() < most
        })?;
        owners(tx, self.scope(), &ids)
    }
}

/// How many taken IDs each of a domain's ranges collides with, in all its countries.
///
/// The ranges are taken by their starts, so that one question passes over all that lie before the next taken ID.
pub fn count_collisions(tx: &mut Tx<'_>, domain: &Domain, ranges: &[&Range]) -> Result<Vec<u64>> {
    let mut counts = vec![0; ranges.len()];
    let mut by_start: Vec<_> = ranges.iter().map(|range| range.span.orders()).zip(0..ranges.len()).collect();
    by_start.sort();
    for country in &tx.stewards.clone().countries {
        let scope = IdScope { domain, country: &country.code };
        let mut next_taken = Text::default();
        for ((from, to), position) in by_start.iter().filter(|(_, position)| ranges[*position].concerns(country)) {
            if next_taken < scope.at(from) {
                let Some(next) = historic_ids::next_taken(tx.store, scope, &scope.at(from))? else { break };
                next_taken = next;
            }
            if next_taken <= scope.at(to) {
                counts[*position] += Taken::new(tx, ranges[*position], country).count(tx)?;
            }
        }
    }
    Ok(counts)
}

/// By folded warehouse ID, the years in which a new ID that would pass through as it has a main or rekey mapping.
pub struct MappedYears(HashMap<WarehouseId, Vec<Option<Year>>>);

impl MappedYears {
    pub fn read<'a>(
        store: &mut Store,
        domain: &Domain,
        country: &Country,
        ids: impl Iterator<Item = &'a WarehouseId>,
    ) -> Result<Self> {
        let scope = IdScope { domain, country: &country.code };
        let mut years: HashMap<WarehouseId, Vec<Option<Year>>> = HashMap::default();
        for mapping in
            mappings::of_ids_passing_as(store, scope, country.letter, ids)?.iter().map(StoredMapping::mapping)
        {
            if let Some(id) = domain.pass_through(&mapping.new_id, country.letter).filter(|_| mapping.translates()) {
                years.entry(id.folded()).or_default().push(mapping.year);
            }
        }
        Ok(Self(years))
    }

    pub fn of(&self, id: &WarehouseId) -> &[Option<Year>] {
        self.0.get(&id.folded()).map_or(&[], Vec::as_slice)
    }
}

/// The taken IDs that differ from these at most in case, by folded ID.
pub fn taken_spellings(
    store: &mut Store,
    scope: IdScope<'_>,
    ids: &[WarehouseId],
) -> Result<HashMap<WarehouseId, BTreeSet<WarehouseId>>> {
    let historic = historic_ids::in_any_spelling(store, scope, ids)?.into_iter().map(|found| found.id);
    let targets = mappings::to_any_spelling(store, scope, ids)?.into_iter().map(|mapping| mapping.old_id);
    let mut spellings: HashMap<WarehouseId, BTreeSet<WarehouseId>> = HashMap::default();
    for id in historic.chain(targets) {
        spellings.entry(id.folded()).or_default().insert(id);
    }
    Ok(spellings)
}

/// Where a historic ID was seen, in the order in which that is told.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SeenIn<'a> {
    Master(&'a str),
    List,
    Rows(&'a str),
}

fn seen_in<'a>(definition: &Definition, historic: &'a HistoricId) -> SeenIn<'a> {
    let Some((name, column)) = split_address(&historic.origin) else { return SeenIn::List };
    let owns_it =
        |feed: &Feed| feed.kind == Kind::Master && feed.column(column).is_some_and(|column| feed.owns(column));
    if definition.feed(name).is_some_and(owns_it) { SeenIn::Master(name) } else { SeenIn::Rows(name) }
}

/// Whose each of these warehouse IDs is.
fn owners(tx: &mut Tx<'_>, scope: IdScope<'_>, ids: &[WarehouseId]) -> Result<Vec<Hit>> {
    let sightings = historic_ids::of_ids(tx.store, scope, ids)?;
    let targets = mappings::by_old_addresses(tx.store, &ids.iter().map(|id| scope.old_address(id)).collect())?;
    Ok(ids.iter().map(|id| Hit::of(tx.layout.definition(), scope.country, id, &sightings, &targets)).collect())
}

impl Hit {
    /// `sightings` and `targets` are the country's, and may be of other IDs too. An ID that is not taken has an empty
    /// `seen`.
    pub(in crate::backend) fn of(
        definition: &Definition,
        country: &CountryCode,
        id: &WarehouseId,
        sightings: &[HistoricId],
        targets: &[StoredMapping],
    ) -> Self {
        let own = sightings.iter().filter(|historic| historic.id == *id);
        let mut rows: BTreeMap<SeenIn<'_>, i64> = BTreeMap::new();
        for historic in own.clone() {
            *rows.entry(seen_in(definition, historic)).or_default() += historic.row_count;
        }
        let mut seen = Vec::new();
        for (place, rows) in rows {
            seen.push(match place {
                SeenIn::Master(feed) => format!("{feed} master"),
                SeenIn::List => "listed as historic".into(),
                SeenIn::Rows(feed) => format!("{} in {feed}", grouped(rows)),
            });
        }
        for mapping in targets.iter().filter(|mapping| mapping.old_id == *id).take(3) {
            seen.push(format!("{} target of {}", mapping.role, mapping.new_id));
        }
        let label = own.map(|historic| &historic.label).filter(|label| !label.is_empty()).max().cloned();
        Self { country: country.clone(), id: id.clone(), label, seen: seen.join(", ") }
    }
}
