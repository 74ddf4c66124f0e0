//! Runs the model's place step over the rows that something affects, feed by feed, and stores what it gives.

mod dirty;
mod knowledge;
mod memo;
mod preview;
mod totals;
mod unadopted;
mod write;

use std::collections::{BTreeMap, BTreeSet};

pub use dirty::{Dirty, singles};
pub use knowledge::Knowledge;
pub use preview::{Flow, Preview};
pub use totals::Totals;

use super::layout::Layout;
use super::layout::own::address;
use super::ods;
use super::store::Batch;
use super::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::finding::Finding;
use crate::model::key::key_of;
use crate::model::place::{Placement, SourceRow};
use crate::model::value::{Row, Text};
use preview::{Flows, Shift};
use unadopted::PlacedIds;
use write::{Targets, country_rows, hold_rows};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Follows a change to what depends on it, trusting what is stored.
    Update,
    /// Places every row, trusts nothing, and counts the totals from zero.
    Rebuild,
    /// The same, but only notes the differences.
    Verify,
}

/// How a batch of rows came to be placed.
#[derive(Clone, Copy)]
enum Occasion {
    /// A load has just written them.
    Loaded,
    Affected,
}

pub struct Placing {
    pub dirty: Dirty,
    pub totals: Totals,
    purpose: Purpose,
    /// What a row that becomes held is stamped with.
    now: Text,
    flows: Flows,
    /// For the feed that is being placed.
    knowledge: Option<(usize, Knowledge)>,
    /// By table: how many source keys' rows differed, and the first.
    pub differences: BTreeMap<String, (u64, Text)>,
    /// Of the feed that is being loaded, by the layout's countries.
    pub deletes_by_country: Vec<CountryDeletes>,
    placed_ids: PlacedIds,
}

/// How a load changes the number of a country's live rows.
#[derive(Clone, Copy, Default)]
pub struct CountryDeletes {
    /// The source has deleted them.
    pub deleted: u64,
    pub arrived: u64,
}

/// The source rows whose outcome changed in a way that other feeds' rows depend on.
#[derive(Default)]
struct Consequences {
    masters: BTreeSet<Text>,
    headers: BTreeSet<Row>,
}

impl Placing {
    pub fn new(tx: &Tx<'_>, purpose: Purpose, now: Text) -> Self {
        let mut dirty = Dirty::new(tx);
        if purpose != Purpose::Update {
            tx.layout.definition().feeds.iter().for_each(|feed| dirty.whole_feed(feed));
        }
        let (totals, flows) = (Totals::new(&tx.layout), Flows::default());
        Self {
            dirty,
            totals,
            purpose,
            now,
            flows,
            knowledge: None,
            differences: BTreeMap::new(),
            deletes_by_country: vec![CountryDeletes::default(); tx.layout.countries.len()],
            placed_ids: PlacedIds::new(tx),
        }
    }

    /// An ID that was placed as a new one, and that an adopted table has got since it was adopted.
    pub fn unadopted_history(&mut self, tx: &mut Tx<'_>) -> Result<Option<Finding>> {
        std::mem::replace(&mut self.placed_ids, PlacedIds::new(tx)).first_unadopted(tx)
    }

    /// Places rows that a load has just written to the ODS. `fresh` marks those that it inserted.
    pub fn loaded(&mut self, tx: &mut Tx<'_>, feed: &Feed, rows: &[SourceRow], fresh: &[bool]) -> Result<()> {
        if feed.kind != Kind::Text {
            let mut targets = self.targets(tx, feed, rows, fresh)?;
            self.place(tx, feed, rows, &mut targets, Occasion::Loaded)?;
            return self.store(tx, &targets);
        }
        // A text stands or falls with its other languages, which may come later in the extract.
        let columns = feed.warehouse_key();
        let unit = |row: &SourceRow| columns.iter().map(|&column| row.current.values[column].clone()).collect::<Row>();
        rows.iter().try_for_each(|row| self.dirty.unit(feed, &unit(row)))
    }

    /// Places all that is affected, masters and parents first. The preview leaves `loaded`'s own rows out.
    pub fn finish(&mut self, tx: &mut Tx<'_>, loaded: Option<&Feed>) -> Result<Preview> {
        let layout = tx.layout.clone();
        for feed in &layout.definition().feeds {
            let ((mut units, total), mut done) = (self.dirty.take(tx, feed)?, 0);
            let step =
                format!("{} {}", if self.purpose == Purpose::Verify { "verifying" } else { "placing" }, feed.name);
            let is_loaded = loaded.is_some_and(|loaded| loaded.index == feed.index);
            let (occasion, mut unwritten) = (if is_loaded { Occasion::Loaded } else { Occasion::Affected }, None);
            while let Some(batch) = Some(units.next_distinct(BATCH)?).filter(|batch| !batch.is_empty()) {
                tx.store.watch.working(&step, (done, total), done)?;
                done += batch.len() as u64;
                let stored =
                    ods::fetch(tx.store, &layout, feed, &dirty::unit_lookup(&layout, feed), &Batch::of(batch))?;
                let mut rows: Vec<_> = stored.into_iter().map(|stored| stored.row).collect();
                if feed.kind == Kind::Text {
                    let columns = feed.warehouse_key();
                    rows.sort_by_cached_key(|row| key_of(&row.current.values, &columns));
                }
                let mut targets = self.targets(tx, feed, &rows, &[])?;
                // Reads wait for writes. Held back until now, the last batch is written while this one is placed.
                unwritten.take().map_or(Ok(()), |last| self.store(tx, &last))?;
                self.place(tx, feed, &rows, &mut targets, occasion)?;
                unwritten = Some(targets);
            }
            unwritten.map_or(Ok(()), |last| self.store(tx, &last))?;
        }
        if self.purpose != Purpose::Verify {
            self.totals.flush(tx.store)?;
        }
        std::mem::take(&mut self.flows).finish(tx)
    }

    fn placements(&mut self, tx: &mut Tx<'_>, feed: &Feed, rows: &[SourceRow]) -> Result<Vec<Placement>> {
        self.knowledge.take_if(|(known, _)| *known != feed.index);
        let (_, knowledge) = self.knowledge.get_or_insert_with(|| (feed.index, Knowledge::new(tx)));
        if feed.kind != Kind::Text {
            return knowledge.answer(tx.store, rows.len(), |placer, index| placer.place(feed, &rows[index]));
        }
        let columns = feed.warehouse_key();
        let together = |a: &SourceRow, b: &SourceRow| {
            columns.iter().all(|&column| a.current.values[column] == b.current.values[column])
        };
        let units: Vec<_> = rows.chunk_by(together).collect();
        Ok(knowledge.answer(tx.store, units.len(), |placer, index| placer.place_texts(feed, units[index]))?.concat())
    }

    /// What is stored for those of the rows that are not `fresh`.
    fn targets(&self, tx: &mut Tx<'_>, feed: &Feed, rows: &[SourceRow], fresh: &[bool]) -> Result<Targets> {
        let known = rows.iter().enumerate().filter(|(index, _)| fresh.get(*index) != Some(&true));
        let known = known.map(|(_, row)| &row.key).collect();
        Targets::read(tx.store, &tx.layout, feed, known, self.purpose == Purpose::Update)
    }

    /// Notes in `targets` what must be written, and marks the rows that depend on it.
    fn place(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        rows: &[SourceRow],
        targets: &mut Targets,
        occasion: Occasion,
    ) -> Result<()> {
        let layout = tx.layout.clone();
        let placements = self.placements(tx, feed, rows)?;
        let mut referrers = Vec::new();
        for (referrer, column) in layout.definition().references_to(feed.index) {
            referrers.extend(self.dirty.is_open(tx, referrer)?.then_some((referrer, column)));
        }
        let mut items = Vec::new();
        for item in &layout.definition().feeds {
            if let Some((_, on)) = item.parent().filter(|(parent, _)| *parent == feed.index) {
                items.extend(self.dirty.is_open(tx, item)?.then_some((item, on)));
            }
        }
        let mut consequences = Consequences::default();
        for (row, placement) in rows.iter().zip(placements) {
            if self.purpose == Purpose::Update {
                self.placed_ids.note(&layout, feed, &placement)?;
            }
            let (presence_changed, changed) = self.compare(&layout, feed, row, placement, targets, occasion);
            if presence_changed && !referrers.is_empty() {
                consequences.masters.insert(row.key.clone());
            }
            if (changed || matches!(occasion, Occasion::Loaded)) && !items.is_empty() {
                consequences
                    .headers
                    .insert(feed.key.iter().map(|&column| row.current.values[column].clone()).collect());
            }
        }
        for (referrer, column) in referrers {
            self.dirty.matching(
                tx,
                referrer,
                vec![Layout::id_probe(referrer, column)],
                &singles(&consequences.masters),
            )?;
        }
        items.into_iter().try_for_each(|(item, on)| self.dirty.with_values(tx, item, on, &consequences.headers))
    }

    /// Returns whether the row entered or left any country, and whether anything changed at all.
    fn compare(
        &mut self,
        layout: &Layout,
        feed: &Feed,
        row: &SourceRow,
        mut placement: Placement,
        targets: &mut Targets,
        occasion: Occasion,
    ) -> (bool, bool) {
        let key = &row.key;
        let holds = hold_rows(key, &mut placement, targets.holds.stored(key), &self.now);
        // Countries that are being removed follow the others in the layout, so positions agree with the model's.
        let placed: Vec<_> = std::mem::take(&mut placement.rows)
            .into_iter()
            .map(|placed| (placed.country, country_rows(row, placed)))
            .collect();
        let placed_in = |country: usize| placed.iter().find(|(at, _)| *at == country).map(|(_, rows)| rows);
        let shifts = targets.loaded.iter().enumerate().filter_map(|(country, loaded)| {
            let (before, after) = (loaded.stored(key).first(), placed_in(country).map(|(row, _)| row));
            (before != after).then_some(Shift { country, before, after })
        });
        let presence_changed = shifts.clone().any(|shift| shift.before.is_none() || shift.after.is_none());
        if matches!(occasion, Occasion::Loaded) {
            for shift in shifts.clone() {
                let is_live = |row: Option<&Row>| row.is_some_and(|row| !write::is_flagged_deleted(row));
                let country = &mut self.deletes_by_country[shift.country];
                country.deleted += u64::from(is_live(shift.before) && row.current.deleted);
                country.arrived += u64::from(!is_live(shift.before) && is_live(shift.after));
            }
        }
        if matches!(occasion, Occasion::Affected) && self.purpose != Purpose::Verify {
            self.flows.record(
                layout,
                feed,
                &shifts.collect::<Vec<_>>(),
                [targets.holds.stored(key), &holds],
                &placement,
            );
        }
        let mut changed = targets.holds.set(key, &holds);
        if changed && self.purpose == Purpose::Update {
            self.totals.count(&feed.name, targets.holds.stored(key), -1);
        }
        if changed || self.purpose != Purpose::Update {
            self.totals.count(&feed.name, &holds, 1);
        }
        for (country, loaded) in targets.loaded.iter_mut().enumerate() {
            changed |= loaded.set(key, placed_in(country).map_or(&[], |(row, _)| std::slice::from_ref(row)));
        }
        for (country, past) in targets.past.iter_mut().enumerate() {
            past.set(key, placed_in(country).map_or(&[], |(_, past)| past));
        }
        if feed.manual_release {
            let address = address(&[&feed.name, key]);
            targets.waits.set(
                &address,
                placement.waits.then(|| vec![feed.name.clone(), key.clone(), address.clone()]).as_slice(),
            );
        }
        (presence_changed, changed)
    }

    fn store(&mut self, tx: &mut Tx<'_>, targets: &Targets) -> Result<()> {
        for target in targets.all().filter(|target| target.differing.0 > 0) {
            let name = tx.layout.dialect.plain(&target.table.name);
            self.differences.entry(name).or_insert_with(|| (0, target.differing.1.clone())).0 += target.differing.0;
            if self.purpose != Purpose::Verify {
                target.write(tx.store)?;
            }
        }
        if self.totals.is_large() && self.purpose != Purpose::Verify {
            self.totals.flush(tx.store)?;
        }
        Ok(())
    }
}
