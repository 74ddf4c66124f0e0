//! Reads the old and the new records of one domain and country: one for each ID, in the same order on both engines.

use std::collections::BTreeSet;

use compact_str::format_compact;
use serde::Serialize;

use super::shape::{Shape, Source};
use crate::backend::tables::address::IdScope;
use crate::backend::tables::historic_ids::HistoricId;
use crate::backend::tables::ods_ids::IdsIn;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{historic_ids, masters};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::id::DUMMY;
use crate::model::language;
use crate::model::mapping::{known_domain, year_matches};
use crate::model::types::{CountryCode, DomainName, NewId, WarehouseId, Year};
use crate::model::value::{EMPTY, Row, Text};
use crate::progress::Watch;
use crate::spill::Sorter;

/// The IDs that are matched with each other. A yearly domain has one for each year.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct MatchScope {
    pub domain: DomainName,
    pub country: CountryCode,
    pub year: Option<Year>,
}

/// One column of an old and a new record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PairedCell {
    pub column: Text,
    pub old: Text,
    pub new: Text,
}

pub(super) struct Sides<'a> {
    pub shape: &'a Shape<'a>,
    pub scope: IdScope<'a>,
    pub year: Option<Year>,
}

/// Rows of several sources, which are merged into one record for each ID.
struct Merger {
    sorter: Sorter,
    watch: Watch,
    step: String,
    row: Row,
}

/// Among a merger's cells, after the ID: the row makes its ID a master.
const MASTER: Text = Text::const_new("m");

impl Merger {
    fn new(tx: &Tx<'_>, step: String) -> Self {
        Self { sorter: tx.sorter(8), watch: tx.store.watch.clone(), step, row: Row::new() }
    }

    /// A lower `rank` counts first. `tie` orders the rows of one rank.
    fn push(
        &mut self,
        id: &str,
        (rank, tie): (usize, &str),
        is_master: bool,
        cells: impl Iterator<Item = Text>,
    ) -> Result<()> {
        let count = self.sorter.count();
        if count.is_multiple_of(BATCH as u64) {
            self.watch.working(&self.step, (count, 0), count)?;
        }
        if id.is_empty() || id == DUMMY {
            return Ok(());
        }
        self.row.clear();
        self.row.extend([id.into(), if is_master { MASTER } else { EMPTY }]);
        self.row.extend(cells);
        self.sorter.push_row(&format_compact!("{id}\0{rank:04}{tie}"), &self.row)
    }

    fn push_row(&mut self, id: &str, rank: usize, source: &Source<'_>, is_master: bool, values: &[Text]) -> Result<()> {
        let feed = source.ids.feed;
        let others = feed.key.iter().filter(|&&column| column != source.ids.column);
        let tie: Text = others.flat_map(|&column| [values[column].as_str(), "\0"]).collect();
        let cells = source.cells.iter().map(|cell| cell.map_or(EMPTY, |column| values[column].clone()));
        self.push(id, (rank, &tie), is_master, cells)
    }

    /// In the order of the IDs' bytes.
    fn finish(self, mut each: impl FnMut(Text, &[Text])) -> Result<()> {
        let (total, mut done) = (self.sorter.count(), 0_u64);
        let mut sorted = self.sorter.finish()?;
        let mut emit = |record: Option<Row>| {
            if let Some([id, mark, cells @ ..]) = record.as_deref()
                && *mark == MASTER
            {
                each(id.clone(), cells);
            }
        };
        let mut record: Option<Row> = None;
        while let Some((_, row)) = sorted.next_row()? {
            if done.is_multiple_of(BATCH as u64) {
                self.watch.working(&self.step, (done, total), done)?;
            }
            done += 1;
            match record.as_mut().filter(|record| record.first() == row.first()) {
                Some(record) => {
                    for (cell, further) in record.iter_mut().zip(row).filter(|(cell, _)| cell.is_empty()) {
                        *cell = further;
                    }
                }
                None => emit(record.replace(row)),
            }
        }
        emit(record);
        Ok(())
    }
}

/// More than a country has languages.
const RANKS_OF_A_SOURCE: usize = 50;

impl Sides<'_> {
    fn is_of_the_year(&self, IdsIn { feed, column }: IdsIn<'_>, values: &[Text]) -> bool {
        self.year.is_none() || feed.columns[column].id.is_some_and(|id| year_matches(id.year_in(values), self.year))
    }

    fn step(&self, side: &str) -> String {
        format!("reading {side} {} records of {}", self.scope.domain.name, self.scope.country)
    }

    /// All historic records, or `only` these. Those in `also` come even if nothing is known of them.
    pub fn each_old<'a>(
        &self,
        tx: &mut Tx<'_>,
        only: Option<&BTreeSet<WarehouseId>>,
        also: impl Iterator<Item = &'a WarehouseId>,
        mut each: impl FnMut(WarehouseId, &[Text]),
    ) -> Result<()> {
        let Shape { columns, label, sources } = self.shape;
        let mut merger = Merger::new(tx, self.step("old"));
        for (nth, source) in sources.iter().enumerate() {
            masters::each_legacy(tx, source.ids, self.scope, only, |values| {
                if !self.is_of_the_year(source.ids, values) {
                    return Ok(());
                }
                merger.push_row(&self.scope.domain.old_id(&values[source.ids.column]), nth, source, true, values)
            })?;
        }
        let named = |name: &Text| {
            let name = name.clone();
            (0..columns.len()).map(move |at| if Some(at) == *label { name.clone() } else { EMPTY })
        };
        let mut listed = |HistoricId { id, year, label, origin, .. }| {
            if label.is_empty() || !year_matches(year, self.year) {
                return Ok(());
            }
            merger.push(&id, (sources.len(), &origin), true, named(&label))
        };
        match only {
            Some(ids) => historic_ids::of_ids(tx.store, self.scope, ids)?.into_iter().try_for_each(listed)?,
            None => {
                let origin = |source: &Source<'_>| historic_ids::origin_of(source.ids.feed, source.ids.column);
                let read: Vec<_> = sources.iter().map(origin).collect();
                historic_ids::each_labelled(tx.store, self.scope, &read, &mut listed)?;
            }
        }
        for id in also {
            merger.push(id, (sources.len(), ""), true, named(&EMPTY))?;
        }
        merger.finish(|id, cells| each(id.into(), cells))
    }

    /// The country's live masters, placed or held. With `only`, these masters, wherever they are and even if deleted.
    pub fn each_new(
        &self,
        tx: &mut Tx<'_>,
        only: Option<&BTreeSet<NewId>>,
        mut each: impl FnMut(NewId, &[Text]),
    ) -> Result<()> {
        let (layout, stewards, country) = (tx.layout.clone(), tx.stewards.clone(), self.scope.country);
        let languages = layout.languages.get(country).map_or(&[][..], Vec::as_slice);
        let preference = |feed: &Feed, values: &[Text]| {
            let written = feed.language().and_then(|column| language::canonical(&values[column]));
            let place = languages.iter().position(|preferred| written.as_deref() == Some(preferred.as_str()));
            place.unwrap_or(languages.len()).min(RANKS_OF_A_SOURCE - 1)
        };
        let mut merger = Merger::new(tx, self.step("new"));
        for (nth, source) in self.shape.sources.iter().enumerate() {
            let IdsIn { feed, column } = source.ids;
            let mut push = |values: &[Text]| {
                let is_here =
                    (feed.kind == Kind::Text && feed.language().is_some()) || stewards.sends_to(feed, values, country);
                if !self.is_of_the_year(source.ids, values) || !(is_here || only.is_some()) {
                    return Ok(());
                }
                let place = if is_here { preference(feed, values) } else { RANKS_OF_A_SOURCE - 1 };
                merger.push_row(&values[column], nth * RANKS_OF_A_SOURCE + place, source, source.makes_masters, values)
            };
            match only {
                Some(ids) => source.ids.rows(tx, ids)?.iter().try_for_each(|found| push(&found.row.current.values))?,
                None => masters::each_live(tx, feed, |values| push(values))?,
            }
        }
        merger.finish(|id, cells| each(id.into(), cells))
    }
}

/// Two records side by side, in the columns that either has a value in.
pub fn paired_cells(
    tx: &mut Tx<'_>,
    scope: &MatchScope,
    old_id: &WarehouseId,
    new_id: &NewId,
) -> Result<Vec<PairedCell>> {
    let layout = tx.layout.clone();
    let domain = known_domain(&scope.domain, layout.definition())?;
    let Some(shape) = Shape::of(layout.definition(), domain) else { return Ok(Vec::new()) };
    let sides = Sides { shape: &shape, scope: IdScope { domain, country: &scope.country }, year: scope.year };
    let mut old = vec![EMPTY; shape.columns.len()];
    let mut new = old.clone();
    sides.each_old(tx, Some(&[old_id.clone()].into()), std::iter::empty(), |_, cells| old = cells.to_vec())?;
    sides.each_new(tx, Some(&[new_id.clone()].into()), |_, cells| new = cells.to_vec())?;
    let cells = shape.columns.iter().cloned().zip(old).zip(new);
    let cells = cells.map(|((column, old), new)| PairedCell { column, old, new });
    Ok(cells.filter(|cell| !(cell.old.is_empty() && cell.new.is_empty())).collect())
}
