//! Checks the IDs that were just placed against the adopted tables as they are now.
//!
//! The index of historic IDs knows an adopted table as it was when it was adopted, and its owner may have added rows
//! since. The IDs are gathered while rows are placed and looked for at the end, since a table without an index must be
//! read through for each look-up.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::backend::tables::address::{IdScope, address};
use crate::backend::tables::adopted_names::Astray;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{adopted_names, historic_ids, legacy};
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::finding::{Code, Finding};
use crate::model::id::DUMMY;
use crate::model::mapping::year_matches;
use crate::model::place::Placement;
use crate::model::types::{CountryCode, DomainIx, WarehouseId, Year};
use crate::spill::Sorter;

const IDS_PER_LOOKUP: usize = 200_000;

/// The IDs of one domain in one country, which an adopted table has a column of.
struct Watched {
    domain: DomainIx,
    country: CountryCode,
    /// Each with its year.
    ids: Sorter,
}

pub struct PlacedIds(Vec<Watched>);

impl PlacedIds {
    pub fn new(tx: &Tx<'_>) -> Self {
        let definition = tx.layout.definition();
        let mut scopes = BTreeSet::new();
        for (feed, country) in tx.layout.adoptions.keys() {
            for (_, id) in definition.feed(feed).into_iter().flat_map(Feed::id_columns) {
                if definition.domains[id.domain].renumbered {
                    scopes.insert((id.domain, country.clone()));
                }
            }
        }
        let share = 16 * scopes.len();
        Self(scopes.into_iter().map(|(domain, country)| Watched { domain, country, ids: tx.sorter(share) }).collect())
    }

    pub fn note(&mut self, layout: &Layout, feed: &Feed, placement: &Placement) -> Result<()> {
        for watched in &mut self.0 {
            for placed in placement.rows.iter().filter(|placed| layout.countries[placed.country] == watched.country) {
                for (column, id) in feed.id_columns().filter(|(_, id)| id.domain == watched.domain) {
                    let old_id = layout.definition().domains[id.domain].old_id(&placed.values[column]);
                    let year = id.year_in(&placed.values);
                    if !old_id.is_empty() && old_id != DUMMY && !placed.deleted {
                        watched.ids.push_as(&address(&[&old_id, &Year::to_cell(year)]), &(old_id.folded(), year))?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn first_unadopted(self, tx: &mut Tx<'_>) -> Result<Option<Finding>> {
        let layout = tx.layout.clone();
        // A table that is merely renamed is still read, through our view of it.
        if let Some(finding) = adopted_names::astray(tx.store, &layout, |astray| *astray != Astray::Gone)?.pop() {
            return Ok(Some(finding));
        }
        for Watched { domain, country, ids } in self.0 {
            let scope = IdScope { domain: &layout.definition().domains[domain], country: &country };
            let mut ids = ids.finish()?;
            while let Some(batch) = ids.next_distinct_as::<(WarehouseId, Option<Year>)>(IDS_PER_LOOKUP)? {
                let mut placed: HashMap<WarehouseId, Vec<Option<Year>>> = HashMap::default();
                for (id, year) in batch {
                    placed.entry(id).or_default().push(year);
                }
                for (feed, column) in layout.definition().columns_of(domain) {
                    if let Some(finding) = unadopted_in(tx, feed, column, scope, &placed)? {
                        return Ok(Some(finding));
                    }
                }
            }
        }
        Ok(None)
    }
}

/// `placed` has the years of each folded ID.
fn unadopted_in(
    tx: &mut Tx<'_>,
    feed: &Feed,
    column: usize,
    scope: IdScope<'_>,
    placed: &HashMap<WarehouseId, Vec<Option<Year>>>,
) -> Result<Option<Finding>> {
    let IdScope { domain, country } = scope;
    let Some(adoption) = tx.layout.adoption(feed, country) else { return Ok(None) };
    let table = tx.layout.dialect.plain(&adoption.table);
    let mut found = legacy::find_ids(tx, feed, scope, column, placed.keys())?;
    found
        .retain(|(id, year)| placed.get(&id.folded()).into_iter().flatten().any(|placed| year_matches(*year, *placed)));
    let known = historic_ids::of_ids(tx.store, scope, found.iter().map(|(id, _)| id))?;
    let known: HashSet<_> = known.into_iter().map(|historic| (historic.id, historic.year)).collect();
    let added =
        found.into_iter().find(|(id, year)| ![*year, None].iter().any(|year| known.contains(&(id.clone(), *year))));
    Ok(added.map(|(id, _)| {
        let message = format!(
            "{} {id} has been added to {table} since it was adopted, so the new system's {id} would be taken for it",
            domain.name
        );
        Finding::new(Code::Stale, message).hint(format!(
            "adopt the table again, which holds such rows as collisions: keybridge history adopt {} {table} --country {country}",
            feed.name
        ))
    }))
}
