//! Checks the IDs that were just placed against the adopted tables as they are now.
//!
//! The index of historic IDs knows an adopted table as it was when it was adopted, and its owner may have added rows
//! since. The IDs are gathered while rows are placed and looked for at the end, since a table without an index must be
//! read through for each look-up.

use std::collections::BTreeSet;

use crate::backend::layout::own::{address, old_address};
use crate::backend::layout::{Layout, Own};
use crate::backend::placing::singles;
use crate::backend::sort::Sorter;
use crate::backend::store::dialect::without_zeros;
use crate::backend::store::{FromRow, Lookup, SqlType, quote};
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::definition::Feed;
use crate::model::finding::{Code, Finding};
use crate::model::id::{DUMMY, folded};
use crate::model::mapping::year_matches;
use crate::model::place::Placement;
use crate::model::value::Text;

const IDS_PER_LOOKUP: usize = 200_000;

/// The IDs of one domain in one country, which an adopted table has a column of.
struct Watched {
    domain: usize,
    country: Text,
    /// Each stored ID with its year.
    ids: Sorter,
}

pub struct PlacedIds(Vec<Watched>);

impl PlacedIds {
    pub fn new(tx: &Tx<'_>) -> Self {
        let definition = tx.layout.definition();
        let mut scopes = BTreeSet::new();
        for (feed, country) in tx.layout.adoptions.keys() {
            let domains = definition.feed(feed).into_iter().flat_map(Feed::id_columns).map(|(_, id)| id.domain);
            scopes.extend(
                domains.filter(|domain| definition.domains[*domain].renumbered).map(|domain| (domain, country)),
            );
        }
        let share = 16 * scopes.len();
        Self(
            scopes
                .into_iter()
                .map(|(domain, country)| Watched { domain, country: country.clone(), ids: tx.sorter(share) })
                .collect(),
        )
    }

    pub fn note(&mut self, layout: &Layout, feed: &Feed, placement: &Placement) -> Result<()> {
        for watched in &mut self.0 {
            for placed in placement.rows.iter().filter(|placed| layout.countries[placed.country] == watched.country) {
                for (column, id) in feed.id_columns().filter(|(_, id)| id.domain == watched.domain) {
                    let stored = &placed.values[column];
                    let year = id.year.map(|year| placed.values[year].clone()).unwrap_or_default();
                    if !stored.is_empty() && stored != DUMMY && !placed.deleted {
                        watched.ids.push_row(&address(&[stored, &year]), &[stored.clone(), year])?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn first_unadopted(self, tx: &mut Tx<'_>) -> Result<Option<Finding>> {
        let layout = tx.layout.clone();
        for Watched { domain, country, ids } in self.0 {
            let mut ids = ids.finish()?;
            loop {
                let mut batch = ids.next_distinct(IDS_PER_LOOKUP)?;
                let batch =
                    batch.iter_mut().map(|row| FromRow::from_row(row)).collect::<Result<Vec<(Text, Text)>>>()?;
                if batch.is_empty() {
                    break;
                }
                for (feed, column) in layout.definition().columns_of(domain) {
                    if let Some(finding) = unadopted_in(tx, feed, column, &country, &batch)? {
                        return Ok(Some(finding));
                    }
                }
            }
        }
        Ok(None)
    }
}

/// `placed` has stored IDs with their years.
fn unadopted_in(
    tx: &mut Tx<'_>,
    feed: &Feed,
    column: usize,
    country: &Text,
    placed: &[(Text, Text)],
) -> Result<Option<Finding>> {
    let layout = tx.layout.clone();
    let (Some(adoption), Some(id)) = (layout.adoption(feed, country), feed.columns[column].id) else { return Ok(None) };
    let domain = &layout.definition().domains[id.domain];
    let cell = format!("t.{}", quote(&feed.columns[column].name));
    let year = id.year.map_or("''".into(), |year| format!("t.{}", quote(&feed.columns[year].name)));
    let statement = format!("SELECT {cell}, {year} FROM {} t", layout.legacy_rows(feed, country));
    let placed: foldhash::HashSet<(Text, &str)> =
        placed.iter().map(|(id, year)| (folded(&domain.old_id(id)), year.as_str())).collect();
    let placed_in_any_year: foldhash::HashSet<&Text> = placed.iter().map(|(id, _)| id).collect();
    // A row that was added since may be padded, or in another case, where no row was when the table was adopted.
    let by = match layout.stored_type(&feed.columns[column]) {
        kind if kind.is_integer() => (cell, kind),
        _ => {
            let trimmed = format!("trim(CAST({cell} AS text))");
            let bare = if domain.keep_zeros { trimmed } else { without_zeros(&trimmed) };
            (layout.dialect.lower(&format!("({bare})")), SqlType::Text)
        }
    };
    let keys: BTreeSet<Text> = placed_in_any_year.iter().map(|id| id.to_lowercase()).collect();

    let mut found = BTreeSet::new();
    let lookup = Lookup { indexed: false, ..Lookup::new(statement, vec![by]) };
    tx.store.lookup(&lookup, &singles(&keys), |row| {
        let (id, year) = <(Text, Text)>::from_row(row)?;
        let id = domain.old_id(&id);
        let is_placed = match year.is_empty() {
            true => placed_in_any_year.contains(&folded(&id)),
            false => placed.contains(&(folded(&id), year.as_str())),
        };
        if is_placed {
            found.insert((id, year));
        }
        Ok(())
    })?;

    let addresses: BTreeSet<Text> = found.iter().map(|(id, _)| old_address(domain, country, id)).collect();
    let index = Lookup::by_code(format!("SELECT id, year FROM {}", tx.own(Own::HistoricIds).sql), "address");
    let known: BTreeSet<(Text, Text)> = tx.store.find_as(&index, &singles(&addresses))?.into_iter().collect();
    let is_known = |(id, year): &&(Text, Text)| {
        let years = known.range((id.clone(), Text::default())..).take_while(|(other, _)| other == id);
        years.into_iter().any(|(_, historic)| year_matches(historic, year))
    };
    Ok(found.iter().find(|found| !is_known(found)).map(|(id, _)| {
        let table = layout.dialect.plain(&adoption.table);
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
