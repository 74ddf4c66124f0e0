//! Compares the index of historic IDs with a feed's legacy rows as they stand.

use crate::backend::tables::address::{IdScope, address};
use crate::backend::tables::historic_ids::{HistoricId, origin_of};
use crate::backend::tables::legacy::CountedId;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{historic_ids, legacy};
use crate::db::record;
use crate::error::{Error, Result};
use crate::model::definition::Feed;
use crate::model::id;
use crate::model::id::MOST_ID_BYTES;
use crate::model::mapping::check_fit;
use crate::model::types::{CountryCode, WarehouseId, Year};
use crate::model::value::Text;
use crate::spill::Sorted;

/// An ID whose count or label in the legacy rows is not the one in the index.
pub struct Miscounted {
    pub found: HistoricId,
    /// Its count in the index.
    pub indexed: i64,
}

record! {
    pub struct Sighting {
        pub id: WarehouseId,
        pub year: Option<Year>,
        pub label: Text,
        pub row_count: i64,
        pub is_indexed: bool,
    }
}

impl Sighting {
    fn sort_key(&self) -> Text {
        address(&[&id::order(&self.id), &Year::to_cell(self.year)])
    }
}

#[derive(Default)]
struct Counted {
    rows: i64,
    label: Text,
}

pub fn index_differences(
    tx: &mut Tx<'_>,
    feed: &Feed,
    country: &CountryCode,
    mut each: impl FnMut(&mut Tx<'_>, Miscounted) -> Result<()>,
) -> Result<()> {
    let layout = tx.layout.clone();
    for (column, id) in feed.id_columns() {
        let scope = IdScope { domain: &layout.definition().domains[id.domain], country };
        let mut sightings = both_sides(tx, feed, column, scope)?;
        while let Some(first) = sightings.next_as::<Sighting>()? {
            let (key, id, year) = (first.sort_key(), first.id.clone(), first.year);
            let (mut indexed, mut found) = (Counted::default(), Counted::default());
            let mut next = Some(first);
            while let Some(sighting) = next {
                let side = if sighting.is_indexed { &mut indexed } else { &mut found };
                side.rows += sighting.row_count;
                side.label = sighting.label;
                next = if sightings.is_at(&key) { sightings.next_as()? } else { None };
            }
            // Of several rows with one ID, any one's label will do.
            let has_other_label = indexed.label != found.label && (found.rows == 1 || indexed.label.is_empty());
            if indexed.rows != found.rows || has_other_label {
                let found = HistoricId::new(scope, origin_of(feed, column), id, year, found.label).times(found.rows);
                each(tx, Miscounted { found, indexed: indexed.rows })?;
            }
        }
    }
    Ok(())
}

/// One column's IDs from the index and from the rows, sorted together.
fn both_sides(tx: &mut Tx<'_>, feed: &Feed, column: usize, scope: IdScope<'_>) -> Result<Sorted> {
    let mut sorter = tx.sorter(4);
    let mut note = |sighting: Sighting| sorter.push_as(&sighting.sort_key(), &sighting);
    historic_ids::each_of_origin(tx.store, scope, &origin_of(feed, column), |indexed| {
        let HistoricId { id, year, label, row_count, .. } = indexed;
        note(Sighting { id, year, label, row_count, is_indexed: true })
    })?;
    let place = format!("{}'s {} history", scope.country, feed.name);
    tx.store.watch.working(&format!("scanning {place}"), (0, 0), 0)?;
    let refusal = |why: String| {
        Error::refused(why)
            .at(format!("{place}, column {}", feed.columns[column].name))
            .hint("widen the domain's `stored_as`, or adopt a view without such rows")
    };
    legacy::each_id(tx, feed, scope.country, column, |CountedId { id: spelt, year, label, row_count }| {
        let id = scope.domain.old_id(&spelt);
        check_fit(scope.domain, &id).map_err(|finding| refusal(finding.message))?;
        if spelt.len() > MOST_ID_BYTES {
            return Err(refusal(format!("an ID is longer than {MOST_ID_BYTES} bytes")));
        }
        // An ID whose year cannot be read counts as historic in every year, which is the safe side.
        note(Sighting { id, year: Year::in_cell(&year), label, row_count, is_indexed: false })
    })?;
    sorter.finish()
}
