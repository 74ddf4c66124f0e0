//! The taken IDs in a range and a country: historic ones and mappings' targets. [`Range::collides`] says which of them
//! the range collides with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use crate::backend::layout::own::{
    MAPPINGS, address, lookup_in_any_case, new_address, old_address, origin_parts, under,
};
use crate::backend::layout::{Layout, Own};
use crate::backend::placing::singles;
use crate::backend::store::{Lookup, Params};
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::check::Number;
use crate::model::country::Country;
use crate::model::definition::Kind;
use crate::model::id::{self, Domain};
use crate::model::mapping::Mapping;
use crate::model::range::Range;
use crate::model::value::{Row, Text};
use crate::model::words::grouped;

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub country: Text,
    /// As the warehouse has it.
    pub id: Text,
    pub label: Option<Text>,
    /// Where it was seen, such as `supplier master, 1,204 in purchase`.
    pub seen: String,
}

pub fn has_history(tx: &mut Tx<'_>, domain: usize, country: &str) -> Result<bool> {
    let mut params = Params::default();
    let scope = under("address", &[&tx.layout.definition().domains[domain].name, country], &mut params);
    // The order makes PostgreSQL ask the index, where it might otherwise hope for an early hit in a scan.
    tx.store.any(&format!("{} WHERE {scope} ORDER BY address", tx.own(Own::HistoricIds).sql), &params.0)
}

pub struct Taken<'a> {
    layout: Arc<Layout>,
    range: &'a Range,
    country: &'a Country,
}

/// An ID that is historic, or a mapping's target, in one year or in all.
struct TakenId {
    address: Text,
    id: Text,
    year: Text,
}

const LARGEST_PAGE: usize = 1 << 16;

impl<'a> Taken<'a> {
    pub fn new(tx: &Tx<'_>, range: &'a Range, country: &'a Country) -> Self {
        Self { layout: tx.layout.clone(), range, country }
    }

    fn domain(&self) -> &Domain {
        &self.layout.definition().domains[self.range.domain]
    }

    /// The first and the last address of the range.
    fn bounds(&self) -> [Text; 2] {
        let (from, to) = self.range.span.orders();
        [from, to].map(|order| address(&[&self.domain().name, &self.country.code, &order]))
    }

    /// Up to `most` rows from each of the two tables that make an ID taken, from the address `start` on.
    fn pages(&self, tx: &mut Tx<'_>, start: &Text, direction: &str, most: usize) -> Result<Vec<Vec<TakenId>>> {
        let [_, end] = self.bounds();
        // The model decides on the years too, but need not be shown those of other ranges.
        let years = match (self.range.from_year, self.range.to_year) {
            (None, None) => String::new(),
            (from, to) => format!(
                " AND (year = '' OR CAST(NULLIF(year, '') AS integer) BETWEEN {} AND {})",
                from.unwrap_or(0),
                to.unwrap_or(9999)
            ),
        };
        let mut pages = Vec::new();
        for (own, address, id) in [(Own::HistoricIds, "address", "id"), (MAPPINGS, "old_address", "old_id")] {
            let statement = format!(
                "SELECT {address}, {id}, year FROM {} WHERE {address} >= $1 AND {address} <= $2{years} \
                 ORDER BY {address} {direction} LIMIT {most}",
                self.layout.own(own).sql
            );
            let rows = tx.store.select(&statement, &[start.into(), (&end).into()])?;
            pages.push(rows.into_iter().map(|(address, id, year)| TakenId { address, id, year }).collect());
        }
        Ok(pages)
    }

    /// Gives `each` the colliding IDs in order, an ID's years together, for as long as it asks for more.
    fn walk(&self, tx: &mut Tx<'_>, first_page: usize, mut each: impl FnMut(&[TakenId]) -> bool) -> Result<()> {
        let [mut start, _] = self.bounds();
        let mut page_size = first_page;
        while self.domain().renumbered {
            let pages = self.pages(tx, &start, "ASC", page_size)?;
            // A full page's last ID may have more years, so the next pages start with it.
            let next = pages.iter().filter_map(|page| page.get(page_size - 1)).map(|row| row.address.clone()).min();
            let mut rows: Vec<TakenId> = pages.into_iter().flatten().collect();
            rows.retain(|row| next.as_ref().is_none_or(|next| row.address < *next));
            rows.sort_by(|a, b| a.address.cmp(&b.address));
            let mapped = mapped_years(tx, self.domain(), self.country, rows.iter().map(|row| &row.id))?;
            rows.retain(|row| {
                self.range.collides(&row.year, mapped.get(&id::folded(&row.id)).map_or(&[], Vec::as_slice))
            });
            let wants_more = rows.chunk_by(|a, b| a.address == b.address).all(&mut each);
            match next {
                Some(next) if wants_more => start = next,
                _ => break,
            }
            page_size = (page_size * 4).min(LARGEST_PAGE);
        }
        Ok(())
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
        if !self.domain().renumbered {
            return Ok(None);
        }
        let [start, _] = self.bounds();
        Ok(self.pages(tx, &start, "DESC", 1)?.iter().flatten().filter_map(|row| id::number(&row.id)).max())
    }

    /// The lowest `most` colliding IDs that `counts`, each with its owner.
    pub fn first(&self, tx: &mut Tx<'_>, most: usize, counts: impl Fn(&Number) -> bool) -> Result<Vec<Hit>> {
        let number = |row: &TakenId| Number {
            domain: self.range.domain,
            country: self.country.code.clone(),
            year: row.year.clone(),
            id: row.id.clone(),
        };
        let mut ids = Vec::new();
        self.walk(tx, most * 4, |years| {
            if years.iter().any(|row| counts(&number(row))) {
                ids.push(years[0].id.clone());
            }
            ids.len() < most
        })?;
        owners(tx, self.domain(), &self.country.code, &ids)
    }
}

/// By folded warehouse ID, the years in which a new ID that would pass through as it has a main or rekey mapping.
pub fn mapped_years<'a>(
    tx: &mut Tx<'_>,
    domain: &Domain,
    country: &Country,
    old_ids: impl Iterator<Item = &'a Text>,
) -> Result<HashMap<Text, Vec<Text>>> {
    let mut years: HashMap<Text, Vec<Text>> = HashMap::default();
    let mut note = |row: &mut Row| {
        let mapping = Mapping::from_row(row);
        if let Some(id) = domain.pass_through(&mapping.new_id, country.letter).filter(|_| mapping.translates()) {
            years.entry(id::folded(&id)).or_default().push(mapping.year);
        }
        Ok(())
    };
    let by_new_id = tx.own(MAPPINGS).by_named(&["new_address"]);
    if domain.base24.is_some() {
        let new_ids = old_ids.filter_map(|id| domain.new_id_of(id, country.letter));
        let addresses: BTreeSet<_> = new_ids.map(|id| new_address(domain, &country.code, &id)).collect();
        tx.store.lookup(&by_new_id, &singles(&addresses), &mut note)?;
    } else {
        lookup_in_any_case(tx.store, &by_new_id, (domain, &country.code), old_ids, &mut note)?;
    }
    Ok(years)
}

/// The taken IDs that differ from these at most in case, by folded ID.
pub fn taken_spellings<'a>(
    tx: &mut Tx<'_>,
    domain: &Domain,
    country: &str,
    ids: impl Iterator<Item = &'a Text> + Clone,
) -> Result<HashMap<Text, BTreeSet<Text>>> {
    let mut spellings: HashMap<Text, BTreeSet<Text>> = HashMap::default();
    for (own, address, id) in [(Own::HistoricIds, "address", "id"), (MAPPINGS, "old_address", "old_id")] {
        let lookup = Lookup::by_code(format!("SELECT {id} FROM {}", tx.own(own).sql), address);
        lookup_in_any_case(tx.store, &lookup, (domain, country), ids.clone(), |row| {
            spellings.entry(id::folded(&row[0])).or_default().insert(row[0].clone());
            Ok(())
        })?;
    }
    Ok(spellings)
}

/// Whose each of these warehouse IDs is. One that is not taken has an empty `seen`.
pub fn owners(tx: &mut Tx<'_>, domain: &Domain, country: &Text, ids: &[Text]) -> Result<Vec<Hit>> {
    let addresses: Vec<_> = ids.iter().map(|id| old_address(domain, country, id)).collect();
    let sightings = tx.store.find(&tx.own(Own::HistoricIds).by(&[0]), &singles(&addresses))?;
    let targets = tx.store.find(&tx.own(MAPPINGS).by(&[8]), &singles(&addresses))?;
    let hit = |(id, address): (&Text, &Text)| {
        let own: Vec<&Row> = sightings.iter().filter(|row| row[0] == *address).collect();
        let mut origins: BTreeMap<(bool, &str), u64> = BTreeMap::new();
        for row in &own {
            let (feed, column) = origin_parts(&row[2]).unwrap_or_default();
            let is_master = tx.layout.definition().feed(feed).is_some_and(|feed| {
                feed.kind == Kind::Master && feed.column(column).is_some_and(|column| feed.owns(column))
            });
            *origins.entry((!is_master, feed)).or_default() += row[7].parse::<u64>().unwrap_or(0);
        }
        let mut seen: Vec<String> = origins
            .into_iter()
            .map(|(origin, rows)| match origin {
                (false, feed) => format!("{feed} master"),
                (true, "") => "listed as historic".into(),
                (true, feed) => format!("{} in {feed}", grouped(rows)),
            })
            .collect();
        let mappings = targets.iter().filter(|row| row[8] == *address).map(|row| Mapping::from_row(row));
        seen.extend(mappings.take(3).map(|mapping| format!("{} target of {}", mapping.role.name(), mapping.new_id)));
        let label = own.iter().map(|row| &row[6]).filter(|label| !label.is_empty()).max().cloned();
        Hit { country: country.clone(), id: id.clone(), label, seen: seen.join(", ") }
    };
    Ok(ids.iter().zip(&addresses).map(hit).collect())
}
