//! Which source rows a change affects, found by index and kept as a sorted list per feed.

use std::collections::BTreeSet;

use crate::backend::tables::address::IdScope;
use crate::backend::tables::ods::{By, PurgedFacts};
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{codes, holds, mappings, mends, ods, routing_values};
use crate::db::Batch;
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::id;
use crate::model::key::key_of_parts;
use crate::model::types::{DomainIx, NewId, WarehouseId};
use crate::model::value::Text;
use crate::spill::Sorter;

/// The ODS is indexed by IDs as they are spelt. Past this many spellings, placing a feed whole is the quicker way.
const MOST_SPELLINGS: usize = 100_000;

struct OfFeed {
    /// A unit is what is placed together: a source key, or for a text its key without the language.
    units: Sorter,
    whole: bool,
    has_its_mended_rows: bool,
    /// None until that is known.
    has_rows: Option<bool>,
}

pub struct AffectedRows(Vec<OfFeed>);

impl AffectedRows {
    pub fn new(tx: &Tx<'_>) -> Self {
        let feeds = tx.layout.definition().feeds.iter();
        Self(
            feeds
                .map(|_| OfFeed { units: tx.sorter(16), whole: false, has_its_mended_rows: false, has_rows: None })
                .collect(),
        )
    }

    pub fn unit(&mut self, feed: &Feed, unit: &[Text]) -> Result<()> {
        self.0[feed.index].units.push_row(&key_of_parts(unit), unit)
    }

    pub fn whole_feed(&mut self, feed: &Feed) {
        self.0[feed.index].whole = true;
    }

    /// Whether looking for some of the feed's rows could add any.
    pub fn is_open(&mut self, tx: &mut Tx<'_>, feed: &Feed) -> Result<bool> {
        let known = &mut self.0[feed.index];
        if known.has_rows.is_none() {
            known.has_rows = Some(ods::has_rows(tx, feed)?);
        }
        Ok(known.has_rows == Some(true) && !known.whole)
    }

    /// The rows that have one of these values, in any version. A new ID is also found behind a partner's code.
    pub fn matching(&mut self, tx: &mut Tx<'_>, feed: &Feed, by: By<'_>, values: &Batch) -> Result<()> {
        self.searching(tx, feed, (by, PurgedFacts::Included), values)
    }

    pub fn searching(&mut self, tx: &mut Tx<'_>, feed: &Feed, by: (By<'_>, PurgedFacts), values: &Batch) -> Result<()> {
        if values.cells() == 0 || !self.is_open(tx, feed)? {
            return Ok(());
        }
        if !matches!(by.0, By::SourceKey) {
            self.mended_rows(tx, feed)?;
        }
        if let (By::Id(column), purged) = by
            && let Some(id) = feed.columns[column].id.filter(|id| id.partner.is_some())
        {
            let ids = (0..values.cells()).map(|at| values.cell(at));
            let codes = codes::leading_to(tx.store, &tx.layout.definition().domains[id.domain].name, ids)?;
            return self.coded(tx, feed, (column, purged), codes.iter().map(|found| &found.code));
        }
        ods::each_unit_with(tx, feed, by, values, |unit| self.unit(feed, unit))
    }

    /// No index has a mended value, or what is computed from one. So every search by value takes all mended rows.
    fn mended_rows(&mut self, tx: &mut Tx<'_>, feed: &Feed) -> Result<()> {
        if std::mem::replace(&mut self.0[feed.index].has_its_mended_rows, true) {
            return Ok(());
        }
        let keys = mends::keys(tx.store, &tx.layout, feed)?;
        self.source_keys(tx, feed, &keys)
    }

    /// The rows that have one of these codes in a coded column, from whichever partner.
    pub fn coded<'a>(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        (column, purged): (usize, PurgedFacts),
        codes: impl IntoIterator<Item = &'a Text>,
    ) -> Result<()> {
        match codes::spellings(codes) {
            Some(spellings) => self.searching(tx, feed, (By::Columns(&[column]), purged), &spellings)?,
            None => self.whole_feed(feed),
        }
        Ok(())
    }

    pub fn source_keys(&mut self, tx: &mut Tx<'_>, feed: &Feed, keys: &BTreeSet<Text>) -> Result<()> {
        if feed.kind == Kind::Text {
            return self.matching(tx, feed, By::SourceKey, &Batch::singles(keys));
        }
        // A key without a row is passed over when the rows are read.
        keys.iter().try_for_each(|key| self.unit(feed, std::slice::from_ref(key)))
    }

    /// The rows for which it matters that masters with these new IDs have entered a country.
    pub fn lacking_masters(&mut self, tx: &mut Tx<'_>, feed: &Feed, column: usize, ids: &Batch) -> Result<()> {
        if feed.kind == Kind::Text {
            // Where its master stands in some other country, a text is left out without a hold.
            return self.matching(tx, feed, By::Id(column), ids);
        }
        holds::each_lacking_master(tx.store, feed, ids, |key| self.unit(feed, &[key]))
    }

    /// The rows whose routing column has, in any spelling, one of these [`Feed::routing_value`]s.
    pub fn routed_by<'a>(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        values: impl IntoIterator<Item = &'a Text>,
    ) -> Result<()> {
        let Some(column) = feed.routing_column() else { return Ok(()) };
        self.mended_rows(tx, feed)?;
        let spellings = routing_values::spellings_of(tx.store, feed, values)?;
        self.matching(tx, feed, By::Columns(&[column]), &Batch::singles(&spellings))
    }

    /// The rows, of any feed, that hold one of these new IDs in any case.
    pub fn ids(&mut self, tx: &mut Tx<'_>, domain: DomainIx, ids: &BTreeSet<NewId>) -> Result<()> {
        let layout = tx.layout.clone();
        let texts = ids.iter().map(NewId::text).collect();
        let spellings = id::spellings(&texts, MOST_SPELLINGS.max(16 * ids.len())).map(Batch::singles);
        for (feed, column) in layout.definition().columns_of(domain) {
            match &spellings {
                Some(spellings) => self.matching(tx, feed, By::Id(column), spellings)?,
                None => self.whole_feed(feed),
            }
        }
        Ok(())
    }

    /// The rows whose new IDs are mapped to these warehouse IDs, or would pass through as them.
    pub fn old_ids(&mut self, tx: &mut Tx<'_>, scope: IdScope<'_>, ids: &BTreeSet<WarehouseId>) -> Result<()> {
        let mut any_rows = false;
        for (feed, _) in tx.layout.clone().definition().columns_of(scope.domain.index) {
            any_rows |= self.is_open(tx, feed)?;
        }
        if !any_rows {
            return Ok(());
        }
        let letter = tx.stewards.letter(scope.country);
        let mapped = mappings::to_any_spelling(tx.store, scope, ids)?.into_iter().map(|mapping| mapping.new_id);
        let passing = ids.iter().filter_map(|id| scope.domain.new_id_of(id, letter));
        self.ids(tx, scope.domain.index, &passing.chain(mapped).collect())
    }

    /// The feed's units, which are then no longer listed.
    pub fn take(&mut self, tx: &mut Tx<'_>, feed: &Feed) -> Result<Sorter> {
        self.0[feed.index].has_its_mended_rows = false;
        if std::mem::take(&mut self.0[feed.index].whole) {
            self.0[feed.index].units = tx.sorter(4);
            ods::each_unit(tx, feed, |unit| self.unit(feed, unit))?;
        }
        Ok(std::mem::replace(&mut self.0[feed.index].units, tx.sorter(16)))
    }
}
