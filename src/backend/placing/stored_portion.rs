//! Some source rows that are to be placed again, with what is stored for them.

use super::placing_run::Purpose;
use super::write::Destinations;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::ods;
use crate::backend::tables::portions::Portions;
use crate::db::{Batch, Store};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::diff::Stored;
use crate::model::key::{hash_text, key_of};
use crate::model::place::SourceRow;
use crate::model::row_hash::RowHasher;
use crate::model::value::{Row, Text};

pub struct StoredPortion {
    /// How many of the units that were asked for it covers.
    pub units: usize,
    /// A text's languages stand together.
    pub rows: Vec<SourceRow>,
    /// Those of them that were read back from a country's table.
    pub purged: Vec<Stored>,
    /// When verifying: the keys of those that no longer match their hashes.
    pub altered: Vec<Text>,
    /// Not when verifying: that writes nothing, so its first connection has the time to read them.
    pub destinations: Option<Destinations>,
}

impl StoredPortion {
    /// For as many of the first `units` as fit in memory.
    pub fn read(
        store: &mut Store,
        layout: &Layout,
        feed: &Feed,
        units: &[Row],
        portions: &mut Portions,
        purpose: Purpose,
    ) -> Result<Self> {
        let (units, stored) =
            portions.read(units, |units, room| ods::fetch_units(store, layout, feed, &Batch::of(units), room))?;
        let altered = if purpose == Purpose::Verify { altered_keys(feed, &stored) } else { Vec::new() };
        let purged = stored.iter().filter(|stored| stored.purged).cloned().collect();
        let mut rows: Vec<_> = stored.into_iter().map(|stored| stored.row).collect();
        if feed.kind == Kind::Text {
            let columns = feed.warehouse_key();
            rows.sort_by_cached_key(|row| key_of(&row.current.values, &columns));
        }
        let read = || Destinations::of_rows(store, layout, feed, &rows, purpose.read_back());
        let destinations = (purpose != Purpose::Verify).then(read).transpose()?;
        Ok(Self { units, rows, purged, altered, destinations })
    }
}

fn altered_keys(feed: &Feed, rows: &[Stored]) -> Vec<Text> {
    let mut hasher = RowHasher::new(feed);
    let altered = rows.iter().filter(|stored| hash_text(hasher.hash(&stored.row.current.values)) != stored.hash);
    altered.map(|stored| stored.row.key.clone()).collect()
}
