//! Which source rows a change affects, found by index and kept as a sorted list per feed.

use std::collections::BTreeSet;

use crate::backend::layout::{Layout, SOURCE_KEY};
use crate::backend::sort::{Sorted, Sorter};
use crate::backend::store::{Batch, Lookup, SqlType, quote};
use crate::backend::tables::routing_values;
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::id::spellings;
use crate::model::key::key_of;
use crate::model::value::{Row, Text};

/// The ODS is indexed by IDs as they are spelt. Past this many spellings, placing a feed whole is the quicker way.
const MOST_SPELLINGS: usize = 100_000;

/// A unit is what is placed together: a source key, or for a text its key without the language.
pub struct Dirty {
    units: Vec<Sorter>,
    whole: Vec<bool>,
    /// Whether the feed has any rows, once that is known.
    has_rows: Vec<Option<bool>>,
}

fn unit_columns(feed: &Feed) -> String {
    match feed.kind {
        Kind::Text => {
            feed.warehouse_key().iter().map(|&column| quote(&feed.columns[column].name)).collect::<Vec<_>>().join(", ")
        }
        _ => SOURCE_KEY.into(),
    }
}

/// Finds the ODS rows of units.
pub fn unit_lookup(layout: &Layout, feed: &Feed) -> Lookup {
    if feed.kind == Kind::Text { layout.ods_by(feed, &feed.warehouse_key()) } else { layout.ods(feed).by(&[0]) }
}

impl Dirty {
    pub fn new(tx: &Tx<'_>) -> Self {
        let feeds = tx.layout.definition().feeds.len();
        Self {
            units: (0..feeds).map(|_| tx.sorter(16)).collect(),
            whole: vec![false; feeds],
            has_rows: vec![None; feeds],
        }
    }

    pub fn unit(&mut self, feed: &Feed, unit: &[Text]) -> Result<()> {
        match unit {
            [only] => self.units[feed.index].push_row(only, unit),
            _ => self.units[feed.index].push_row(&key_of(unit, &(0..unit.len()).collect::<Vec<_>>()), unit),
        }
    }

    pub fn whole_feed(&mut self, feed: &Feed) {
        self.whole[feed.index] = true;
    }

    /// Whether looking for some of the feed's rows could add any.
    pub fn is_open(&mut self, tx: &mut Tx<'_>, feed: &Feed) -> Result<bool> {
        if self.has_rows[feed.index].is_none() {
            self.has_rows[feed.index] = Some(tx.store.any(&tx.layout.ods(feed).sql, &[])?);
        }
        Ok(self.has_rows[feed.index] == Some(true) && !self.whole[feed.index])
    }

    /// The rows in which, in any version, the expressions `by` have one of these values.
    pub fn matching(&mut self, tx: &mut Tx<'_>, feed: &Feed, by: Vec<(String, SqlType)>, values: &Batch) -> Result<()> {
        if values.cells() == 0 || !self.is_open(tx, feed)? {
            return Ok(());
        }
        for table in tx.layout.source_tables(feed) {
            let lookup = Lookup::new(format!("SELECT {} FROM {}", unit_columns(feed), table.sql), by.clone());
            tx.store.lookup(&lookup, values, |unit| self.unit(feed, unit))?;
        }
        Ok(())
    }

    pub fn source_keys(&mut self, tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<()> {
        self.matching(tx, feed, vec![(SOURCE_KEY.into(), SqlType::Code)], &singles(keys))
    }

    /// The rows with these values in these of the feed's columns.
    pub fn with_values(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        columns: &[usize],
        values: &BTreeSet<Row>,
    ) -> Result<()> {
        self.matching(tx, feed, tx.layout.ods_by(feed, columns).by, &Batch::of(values))
    }

    /// The rows whose routing column has, in any spelling, one of these [`Feed::routing_value`]s.
    pub fn routed_by<'a>(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        values: impl IntoIterator<Item = &'a Text>,
    ) -> Result<()> {
        let Some(column) = feed.routing_column() else { return Ok(()) };
        let spellings = routing_values::spellings_of(tx.store, feed, values)?;
        self.matching(tx, feed, tx.layout.ods_by(feed, &[column]).by, &singles(&spellings))
    }

    /// The rows, of any feed, that hold one of these new IDs in any case.
    pub fn ids(&mut self, tx: &mut Tx<'_>, domain: usize, ids: &BTreeSet<Text>) -> Result<()> {
        let layout = tx.layout.clone();
        let spellings = spellings(ids, MOST_SPELLINGS.max(16 * ids.len())).map(|spellings| singles(&spellings));
        for (feed, column) in layout.definition().columns_of(domain) {
            match &spellings {
                Some(spellings) => self.matching(tx, feed, vec![Layout::id_probe(feed, column)], spellings)?,
                None => self.whole_feed(feed),
            }
        }
        Ok(())
    }

    /// The feed's units, and at most how many.
    pub fn take(&mut self, tx: &mut Tx<'_>, feed: &Feed) -> Result<(Sorted, u64)> {
        if std::mem::take(&mut self.whole[feed.index]) {
            self.units[feed.index] = tx.sorter(4);
            let all = format!("SELECT {} FROM {}", unit_columns(feed), tx.layout.ods(feed).sql);
            tx.store.each(&all, &[], |unit| self.unit(feed, unit))?;
        }
        let units = std::mem::replace(&mut self.units[feed.index], tx.sorter(16));
        let count = units.count();
        Ok((units.finish()?, count))
    }
}

pub fn singles<'a>(values: impl IntoIterator<Item = &'a Text>) -> Batch {
    Batch::of(values.into_iter().map(std::slice::from_ref))
}
