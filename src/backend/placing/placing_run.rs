//! One pass of placing, over the feeds in their order.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::affected_rows::AffectedRows;
use super::caches::Caches;
use super::dependants::{Changed, Dependants};
use super::next_version::join_to_stored;
use super::preview::{Flows, Preview, RowChange, Shift};
use super::stored_portion::StoredPortion;
use super::totals::Totals;
use super::unadopted::PlacedIds;
use super::write::{Destinations, Differing, InCountry, ReadBack, hold_rows};
use crate::backend::tables::country_rows::LoadedRow;
use crate::backend::tables::journal::JournalWrites;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::portions::Portions;
use crate::backend::tables::read_ahead::ReadAhead;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::waits::Wait;
use crate::backend::tables::{locks, mends, ods};
use crate::db::{Dialect, Locks, Name, Record, Store};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::diff::Stored;
use crate::model::finding::Finding;
use crate::model::key::cells_of;
use crate::model::place::{Placement, SourceRow};
use crate::model::types::{CountryIx, FeedIx};
use crate::model::value::{Row, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Follows a change to what depends on it, trusting what is stored.
    Update,
    /// Places every row, trusts nothing, and counts the totals from zero.
    Rebuild,
    /// The same, but only notes the differences.
    Verify,
}

impl Purpose {
    pub fn read_back(self) -> ReadBack {
        if self == Purpose::Update { ReadBack::Trusting } else { ReadBack::Everything }
    }
}

/// How a batch of rows came to be placed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    /// A load has just written them.
    Loaded,
    /// An undo has just given them another version, or none.
    Undone,
    Affected,
}

pub struct Placing {
    pub affected: AffectedRows,
    pub totals: Totals,
    purpose: Purpose,
    /// What a row that becomes held is stamped with.
    now: Text,
    flows: Flows,
    /// For the feed that is being placed.
    caches: Option<(FeedIx, Caches)>,
    /// By table.
    pub differences: BTreeMap<String, Differing>,
    /// By table, how many stored rows were compared.
    pub rows_read: BTreeMap<String, u64>,
    /// When verifying: by feed, the source rows that no longer match their hashes.
    pub altered: BTreeMap<FeedIx, Differing>,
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

/// Since when a row takes a legacy row's place, and under which key.
fn replaced<'a>(feed: &Feed, row: Option<&'a LoadedRow>) -> Option<(&'a Text, Row)> {
    row.filter(|row| !row.replaced_on.is_empty()).map(|row| (&row.replaced_on, cells_of(&row.values, &feed.key)))
}

impl Placing {
    pub fn new(tx: &Tx<'_>, purpose: Purpose, now: Text) -> Self {
        let mut affected = AffectedRows::new(tx);
        if purpose != Purpose::Update {
            for feed in &tx.layout.definition().feeds {
                affected.whole_feed(feed);
            }
        }
        Self {
            affected,
            totals: Totals::default(),
            purpose,
            now,
            flows: Flows::default(),
            caches: None,
            differences: BTreeMap::new(),
            rows_read: BTreeMap::new(),
            altered: BTreeMap::new(),
            deletes_by_country: vec![CountryDeletes::default(); tx.layout.countries.len()],
            placed_ids: PlacedIds::new(tx),
        }
    }

    /// An ID that was placed as a new one, and that an adopted table has got since it was adopted.
    pub fn unadopted_history(&mut self, tx: &mut Tx<'_>) -> Result<Option<Finding>> {
        std::mem::replace(&mut self.placed_ids, PlacedIds::new(tx)).first_unadopted(tx)
    }

    /// Places rows that a load has just written to the ODS. `fresh` marks those that it inserted. Of a master's earlier
    /// versions they have only the one that the load has ended.
    pub fn loaded(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        rows: &[SourceRow],
        fresh: &[bool],
        mut destinations: Destinations,
    ) -> Result<()> {
        if feed.kind == Kind::Text {
            // A text stands or falls with its other languages, which may come later in the extract.
            return self.affect_texts(feed, rows);
        }
        let mut placements = Vec::with_capacity(rows.len());
        for ((row, mut placement), fresh) in rows.iter().zip(self.placements(tx, feed, rows)?).zip(fresh) {
            let is_whole = feed.kind != Kind::Master || *fresh;
            if is_whole || (!row.past.is_empty() && join_to_stored(&row.key, &mut placement, &tx.layout, &destinations))
            {
                placements.push((row, placement));
            } else {
                self.affected.unit(feed, std::slice::from_ref(&row.key))?;
            }
        }
        self.compare_all(tx, feed, placements, &mut destinations, Occasion::Loaded)?;
        self.store(tx, feed, &destinations)
    }

    /// Places rows to which an undo has given other versions. One that is gone comes as a tombstone.
    pub fn undone(&mut self, tx: &mut Tx<'_>, feed: &Feed, mut rows: Vec<Stored>) -> Result<()> {
        let mut portions = Portions::for_placing(tx, feed);
        while !rows.is_empty() {
            let (count, portion) = portions.read(&rows, |rows, room| {
                let mut rows: Vec<_> =
                    rows.iter().filter(|stored| room.admits(&stored.row.current.values)).cloned().collect();
                ods::add_past(tx.store, &tx.layout, feed, &mut rows, room).map(|()| rows)
            })?;
            rows.drain(..count);
            self.place_undone(tx, feed, portion.into_iter().map(|stored| stored.row).collect())?;
        }
        Ok(())
    }

    fn place_undone(&mut self, tx: &mut Tx<'_>, feed: &Feed, mut rows: Vec<SourceRow>) -> Result<()> {
        if feed.kind == Kind::Text {
            self.affect_texts(feed, &rows)?;
            rows.retain(|row| row.created.is_empty());
        }
        let mut destinations = Destinations::of_rows(tx.store, &tx.layout, feed, &rows, self.purpose.read_back())?;
        let placements = rows.iter().zip(self.placements(tx, feed, &rows)?).collect();
        self.compare_all(tx, feed, placements, &mut destinations, Occasion::Undone)?;
        self.store(tx, feed, &destinations)
    }

    fn affect_texts(&mut self, feed: &Feed, rows: &[SourceRow]) -> Result<()> {
        let columns = feed.warehouse_key();
        rows.iter().try_for_each(|row| self.affected.unit(feed, &cells_of(&row.current.values, &columns)))
    }

    /// Places all that is affected, masters and parents first. The preview leaves `loaded`'s own rows out.
    pub fn finish(&mut self, tx: &mut Tx<'_>, loaded: Option<&Feed>) -> Result<Preview> {
        for feed in &tx.layout.clone().definition().feeds {
            let is_loaded = loaded.is_some_and(|loaded| loaded.index == feed.index);
            self.place_affected(tx, feed, if is_loaded { Occasion::Loaded } else { Occasion::Affected })?;
        }
        if self.purpose != Purpose::Verify {
            self.totals.flush(tx.store)?;
        }
        std::mem::take(&mut self.flows).finish(tx)
    }

    fn place_affected(&mut self, tx: &mut Tx<'_>, feed: &Feed, occasion: Occasion) -> Result<()> {
        let units = self.affected.take(tx, feed)?;
        let total = units.count();
        let mut units = units.finish()?;
        let step = format!("{} {}", if self.purpose == Purpose::Verify { "verifying" } else { "placing" }, feed.name);
        let (layout, purpose, read_ahead) = (tx.layout.clone(), self.purpose, ReadAhead::begin(tx, feed, total));
        let mut portions = Portions::for_placing(tx, feed);
        let (mut done, mut unplaced, mut unwritten) = (0, None, None);
        let mut place = |tx: &mut Tx<'_>, portion: Option<StoredPortion>| {
            portion.map_or(Ok(()), |portion| self.place_stored(tx, feed, portion, &mut unwritten, occasion))
        };
        while let Some(mut batch) = units.next_distinct(BATCH)? {
            while !batch.is_empty() {
                tx.store.watch.working(&step, (done, total), done)?;
                let read =
                    |store: &mut Store| StoredPortion::read(store, &layout, feed, &batch, &mut portions, purpose);
                let portion = read_ahead.read_during(tx, read, |tx| place(tx, unplaced.take()))?;
                batch.drain(..portion.units);
                done += portion.units as u64;
                unplaced = Some(portion);
            }
        }
        place(tx, unplaced)?;
        unwritten.map_or(Ok(()), |last| self.store(tx, feed, &last))
    }

    /// Writes what was `unwritten`, and leaves there what is to be written for this portion.
    fn place_stored(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        StoredPortion { rows, purged, altered, destinations, .. }: StoredPortion,
        unwritten: &mut Option<Destinations>,
        occasion: Occasion,
    ) -> Result<()> {
        let read = || Destinations::of_rows(tx.store, &tx.layout, feed, &rows, self.purpose.read_back());
        let mut destinations = destinations.map_or_else(read, Ok)?;
        for key in altered {
            self.altered.entry(feed.index).or_default().note(&key);
        }
        let caches = self.caches(tx, feed);
        caches.fetch_decisions(tx.store, feed, &rows)?;
        // Reads wait for writes. So the last portion is written after what will likely be this one's last read.
        let will_read = caches.had_to_fetch;
        if let Some(last) = unwritten.take_if(|_| !will_read) {
            self.store(tx, feed, &last)?;
        }
        let placements = rows.iter().zip(self.placements(tx, feed, &rows)?).collect();
        if let Some(last) = unwritten.take() {
            self.store(tx, feed, &last)?;
        }
        self.compare_all(tx, feed, placements, &mut destinations, occasion)?;
        // The journal notes the rows of a load or an undo itself.
        if self.purpose == Purpose::Update {
            tx.touched.rows(feed, &destinations.touched_keys);
        }
        if !purged.is_empty() && self.purpose != Purpose::Verify {
            // Its country's row is all that is left of a purged fact.
            let mut writes = JournalWrites::default();
            for stored in purged.into_iter().filter(|stored| destinations.changed_keys.contains(&stored.row.key)) {
                writes.restore(stored);
            }
            writes.write(tx, feed)?;
        }
        *unwritten = Some(destinations);
        Ok(())
    }

    fn caches(&mut self, tx: &Tx<'_>, feed: &Feed) -> &mut Caches {
        self.caches.take_if(|(known, _)| *known != feed.index);
        &mut self.caches.get_or_insert_with(|| (feed.index, Caches::new(tx))).1
    }

    fn placements(&mut self, tx: &mut Tx<'_>, feed: &Feed, rows: &[SourceRow]) -> Result<Vec<Placement>> {
        let mut rows = Cow::Borrowed(rows);
        if tx.layout.mended.contains(&feed.name) {
            mends::lay_over(tx.store, &tx.layout, feed, rows.to_mut())?;
        }
        let caches = self.caches(tx, feed);
        if feed.kind != Kind::Text {
            return caches.answer(tx.store, rows.len(), |placer, index| placer.place(feed, &rows[index]));
        }
        let columns = feed.warehouse_key();
        let together = |a: &SourceRow, b: &SourceRow| {
            columns.iter().all(|&column| a.current.values[column] == b.current.values[column])
        };
        let units: Vec<_> = rows.chunk_by(together).collect();
        Ok(caches.answer(tx.store, units.len(), |placer, index| placer.place_texts(feed, units[index]))?.concat())
    }

    /// Notes in `destinations` what must be written, and marks the rows that depend on it.
    fn compare_all(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        placements: Vec<(&SourceRow, Placement)>,
        destinations: &mut Destinations,
        occasion: Occasion,
    ) -> Result<()> {
        let layout = tx.layout.clone();
        let is_purged = layout.is_purged(feed);
        let mut dependants = Dependants::of(tx, &layout, feed, &mut self.affected)?;
        for (row, placement) in placements {
            if self.purpose == Purpose::Update {
                self.placed_ids.note(&layout, feed, &placement)?;
            }
            let changed = self.compare(&layout, feed, row, placement, destinations, occasion);
            dependants.note(row, &changed, occasion != Occasion::Affected);
            if changed.anything && is_purged {
                destinations.changed_keys.insert(row.key.clone());
            }
        }
        dependants.affect(tx, &mut self.affected)
    }

    fn compare(
        &mut self,
        layout: &Layout,
        feed: &Feed,
        row: &SourceRow,
        mut placement: Placement,
        destinations: &mut Destinations,
        occasion: Occasion,
    ) -> Changed {
        let key = &row.key;
        let holds = hold_rows(key, &mut placement, destinations.holds.stored(key), &self.now);
        // Countries that are being removed follow the others in the layout, so positions agree with the model's.
        let placed: Vec<_> =
            std::mem::take(&mut placement.rows).into_iter().map(|placed| InCountry::new(row, placed)).collect();
        let placed_in = |country: usize| placed.iter().find(|rows| rows.country == CountryIx(country));
        let (mut shifts, mut was_placed) = (Vec::new(), false);
        for (country, loaded) in destinations.loaded.iter().enumerate() {
            let (before, after) = (loaded.stored(key).first(), placed_in(country).map(|rows| &rows.loaded));
            was_placed |= before.is_some();
            if before != after {
                shifts.push(Shift { country: CountryIx(country), before, after });
            }
        }
        let entered_a_country = shifts.iter().any(|shift| shift.before.is_none());
        // All rows of a country that is being removed are affected already.
        let remains = |country: CountryIx| layout.languages.contains_key(&layout.countries[country]);
        let left_a_country = shifts.iter().any(|shift| shift.after.is_none() && remains(shift.country));
        for shift in shifts.iter().filter(|shift| replaced(feed, shift.before) != replaced(feed, shift.after)) {
            destinations.touched_legacy.insert(shift.country);
        }
        match occasion {
            Occasion::Loaded => {
                for shift in &shifts {
                    let is_live = |row: Option<&LoadedRow>| row.is_some_and(|row| !row.deleted);
                    let country = &mut self.deletes_by_country[shift.country];
                    country.deleted += u64::from(is_live(shift.before) && row.current.deleted);
                    country.arrived += u64::from(!is_live(shift.before) && is_live(shift.after));
                }
            }
            Occasion::Affected if self.purpose == Purpose::Verify => {}
            Occasion::Affected | Occasion::Undone => {
                let holds_before = destinations.holds.stored(key);
                let change = RowChange { shifts: &shifts, holds_before, holds_after: &holds, placement: &placement };
                self.flows.record(layout, feed, &change);
            }
        }
        let mut anything = destinations.holds.set(key, &holds);
        if anything && self.purpose == Purpose::Update {
            self.totals.count(&feed.name, destinations.holds.stored(key), -1);
        }
        if anything || self.purpose != Purpose::Update {
            self.totals.count(&feed.name, &holds, 1);
        }
        let shifted: Vec<_> = shifts.into_iter().map(|shift| shift.country.0).collect();
        for country in shifted {
            let after = placed_in(country).map_or(&[][..], |rows| std::slice::from_ref(&rows.loaded));
            anything |= destinations.loaded[CountryIx(country)].set(key, after);
        }
        let mut is_touched = anything;
        for (country, past) in destinations.past.iter_mut().enumerate() {
            is_touched |= past.set(key, placed_in(country).map_or(&[], |rows| &rows.past));
        }
        if is_touched {
            destinations.touched_keys.push(key.clone());
        }
        if feed.manual_release {
            destinations.waits.set(key, placement.waits);
        }
        Changed { entered_a_country, left_a_country, anything, was_placed }
    }

    fn store(&mut self, tx: &mut Tx<'_>, feed: &Feed, destinations: &Destinations) -> Result<()> {
        let dialect = tx.layout.dialect;
        for writes in destinations.writes() {
            self.note_differences(dialect, &writes.table.name, &writes.differing);
        }
        self.note_differences(dialect, &Wait::table_name(), &destinations.waits.differing);
        self.totals.spill_if_large(tx.memory(1))?;
        if self.purpose == Purpose::Verify {
            for writes in destinations.writes() {
                *self.rows_read.entry(dialect.plain(&writes.table.name)).or_default() += writes.rows_read;
            }
            return Ok(());
        }
        tx.store.check_holds(&Locks::one(locks::of_feed(&feed.name)))?;
        for &country in &destinations.touched_legacy {
            tx.touched.legacy(tx.layout.definition(), feed, &tx.layout.countries[country]);
        }
        for writes in destinations.writes().filter(|writes| writes.differing.count > 0) {
            writes.write(tx.store)?;
        }
        if destinations.waits.differing.count > 0 {
            destinations.waits.write(tx.store, feed)?;
        }
        Ok(())
    }

    fn note_differences(&mut self, dialect: Dialect, table: &Name, differing: &Differing) {
        if differing.count > 0 {
            let first = Differing { count: 0, first: differing.first.clone() };
            self.differences.entry(dialect.plain(table)).or_insert(first).count += differing.count;
        }
    }
}
