//! Compares what placing gives with what is stored, and gathers only the differences for writing.

use std::collections::BTreeSet;

use foldhash::HashMap;
use foldhash::HashSet;

use crate::backend::tables::country_rows::{LoadedRow, PastVersion, PlacedRow};
use crate::backend::tables::holds::{CauseList, StoredHold};
use crate::backend::tables::layout::{Layout, SOURCE_KEY};
use crate::backend::tables::waits;
use crate::db::{Batch, Store, Table, Updates};
use crate::error::Result;
use crate::model::definition::{Feed, Kind};
use crate::model::place::{Cause, Placed, Placement, SourceRow};
use crate::model::types::{CountryCode, CountryIx};
use crate::model::value::{EMPTY, Text};

/// Source keys whose rows are not as placing gives them.
#[derive(Clone, Debug, Default)]
pub struct Differing {
    pub count: u64,
    pub first: Text,
}

impl Differing {
    pub fn note(&mut self, key: &str) {
        if self.count == 0 {
            self.first = key.into();
        }
        self.count += 1;
    }
}

/// What must be written to one table.
pub struct TableWrites {
    pub table: Table,
    outdated: Batch,
    new: Batch,
    changed: Updates,
    pub differing: Differing,
    /// How many stored rows were compared.
    pub rows_read: u64,
}

impl TableWrites {
    pub fn write(&self, store: &mut Store) -> Result<()> {
        store.delete(&self.table, &[SOURCE_KEY], &self.outdated)?;
        store.update(&self.table, &self.changed)?;
        store.insert(&self.table, &self.new)
    }
}

/// One table's stored rows for a batch of source keys.
pub struct Compared<R> {
    stored: HashMap<Text, Vec<R>>,
    writes: TableWrites,
}

impl<R: PlacedRow> Compared<R> {
    fn read<'a>(store: &mut Store, table: Table, keys: impl Iterator<Item = &'a Text>) -> Result<Self> {
        let rows = store.find_as::<R>(&table.by(&[SOURCE_KEY]), &Batch::singles(keys))?;
        let rows_read = rows.len() as u64;
        let mut stored: HashMap<Text, Vec<R>> = HashMap::with_capacity_and_hasher(rows.len(), Default::default());
        for row in rows {
            stored.entry(row.source_key().clone()).or_insert_with(|| Vec::with_capacity(1)).push(row);
        }
        let writes = TableWrites {
            table,
            outdated: Batch::default(),
            new: Batch::default(),
            changed: Updates::default(),
            differing: Differing::default(),
            rows_read,
        };
        Ok(Self { stored, writes })
    }

    pub fn stored(&self, key: &str) -> &[R] {
        self.stored.get(key).map_or(&[], Vec::as_slice)
    }

    /// Makes `rows` the key's rows. Returns whether that changes anything.
    pub fn set(&mut self, key: &str, rows: &[R]) -> bool {
        let stored = self.stored.get(key).map_or(&[][..], Vec::as_slice);
        // The source key finds a key's only row, whatever else its table's key has.
        if let ([stored], [row]) = (stored, rows)
            && stored != row
        {
            self.writes.changed.push(|before| stored.push_to(before), |after| row.push_to(after));
            self.writes.differing.note(key);
            return true;
        }
        // Rows that are only added to, as a master's earlier versions are, stay where they are.
        let kept = if rows.starts_with(stored) { stored.len() } else { 0 };
        if kept < stored.len() {
            self.writes.outdated.push(key);
        }
        for row in &rows[kept..] {
            row.push_to(&mut self.writes.new);
        }
        let differs = kept < stored.len() || kept < rows.len();
        if differs {
            self.writes.differing.note(key);
        }
        differs
    }
}

/// Which rows wait for a steward's release.
#[derive(Default)]
pub struct WaitChanges {
    stored: BTreeSet<Text>,
    changed: BTreeSet<Text>,
    started: BTreeSet<Text>,
    pub differing: Differing,
}

impl WaitChanges {
    pub fn set(&mut self, key: &Text, waits: bool) {
        if waits == self.stored.contains(key) {
            return;
        }
        self.differing.note(key);
        self.changed.insert(key.clone());
        if waits {
            self.started.insert(key.clone());
        }
    }

    pub fn write(&self, store: &mut Store, feed: &Feed) -> Result<()> {
        waits::replace(store, &feed.name, &self.changed, &self.started)
    }
}

/// How much of what is stored is read for the comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadBack {
    Everything,
    /// Not what is only there if the tables were changed by hand.
    Trusting,
    /// Nor a master's earlier versions, which are then only added to.
    WithoutPast,
}

/// Every table that a feed's placements are written to. Countries are those of the layout.
pub struct Destinations {
    pub loaded: Vec<Compared<LoadedRow>>,
    pub past: Vec<Compared<PastVersion>>,
    pub holds: Compared<StoredHold>,
    pub waits: WaitChanges,
    /// In a feed that has been purged, the keys for which anything differs.
    pub changed_keys: HashSet<Text>,
    /// The keys whose rows differ in any table.
    pub touched_keys: Vec<Text>,
    /// Where a row has started or stopped taking a legacy row's place.
    pub touched_legacy: BTreeSet<CountryIx>,
}

impl Destinations {
    pub fn of_rows(store: &mut Store, layout: &Layout, feed: &Feed, rows: &[SourceRow], how: ReadBack) -> Result<Self> {
        Self::read(store, layout, feed, rows.iter().map(|row| &row.key).collect(), how)
    }

    /// `keys` are the source keys that may have been placed before.
    pub fn read(store: &mut Store, layout: &Layout, feed: &Feed, mut keys: Vec<&Text>, how: ReadBack) -> Result<Self> {
        let trusting = how != ReadBack::Everything;
        let holds = Compared::read(store, layout.holds(feed), keys.iter().copied())?;
        let mut this = Self {
            loaded: Vec::new(),
            past: Vec::new(),
            holds,
            waits: WaitChanges::default(),
            changed_keys: HashSet::default(),
            touched_keys: Vec::new(),
            touched_legacy: BTreeSet::new(),
        };
        for rows in this.holds.stored.values_mut().filter(|rows| rows.len() > 1) {
            rows.sort_by_key(|hold| (hold.country.clone(), hold.position));
        }
        if feed.manual_release {
            this.waits.stored = waits::waiting(store, &feed.name, &keys.iter().copied().cloned().collect())?;
        }
        // A fact stands in one place: held, or in one country.
        let in_one_place = trusting && feed.kind == Kind::Fact;
        if in_one_place {
            keys.retain(|key| !this.holds.stored(key).iter().any(StoredHold::keeps_out));
        }
        for country in &layout.countries {
            let loaded = Compared::read(store, layout.loaded(feed, country), keys.iter().copied())?;
            if feed.kind == Kind::Master {
                let placed_here = keys.iter().copied().filter(|key| match how {
                    ReadBack::Everything => true,
                    ReadBack::Trusting => loaded.stored.contains_key(*key),
                    ReadBack::WithoutPast => false,
                });
                let mut past = Compared::<PastVersion>::read(store, layout.past(feed, country), placed_here)?;
                for rows in past.stored.values_mut() {
                    rows.sort_by(|a, b| a.version.valid_to.cmp(&b.version.valid_to));
                }
                this.past.push(past);
            }
            if in_one_place {
                keys.retain(|key| !loaded.stored.contains_key(*key));
            }
            this.loaded.push(loaded);
        }
        Ok(this)
    }

    pub fn writes(&self) -> impl Iterator<Item = &TableWrites> {
        let loaded = self.loaded.iter().map(|loaded| &loaded.writes);
        loaded.chain(self.past.iter().map(|past| &past.writes)).chain([&self.holds.writes])
    }
}

/// A source row's rows in one country's tables.
pub struct InCountry {
    pub country: CountryIx,
    pub loaded: LoadedRow,
    pub past: Vec<PastVersion>,
}

impl InCountry {
    pub fn new(source: &SourceRow, placed: Placed) -> Self {
        let Placed { country, values, deleted, valid_from, replaced_on, past } = placed;
        let loaded =
            LoadedRow { source_key: source.key.clone(), values, deleted, valid_from, replaced_on, run: source.run };
        let past = past.into_iter().map(|version| PastVersion { source_key: source.key.clone(), version }).collect();
        Self { country, loaded, past }
    }
}

/// A row that stays held keeps its age, also when it gets a country.
pub fn hold_rows(key: &Text, placement: &mut Placement, stored: &[StoredHold], now: &Text) -> Vec<StoredHold> {
    placement.holds.sort_by(|a, b| a.country.cmp(&b.country));
    let earlier = |country: &Option<CountryCode>| stored.iter().find(|row| row.country == *country && row.keeps_out());
    let mut rows = Vec::with_capacity(placement.holds.len());
    for holds in placement.holds.chunk_by(|a, b| a.country == b.country) {
        let mut causes: Vec<Cause> = holds.iter().map(|hold| hold.cause).filter(|cause| !cause.is_bridge()).collect();
        causes.sort_unstable_by_key(Cause::into_str);
        causes.dedup();
        for (hold, position) in holds.iter().zip(0..) {
            let since = earlier(&hold.country).or(earlier(&None)).map_or(now, |row| &row.since);
            let unless_bridged = |text: &Text| if hold.cause.is_bridge() { EMPTY } else { text.clone() };
            rows.push(StoredHold {
                source_key: key.clone(),
                country: hold.country.clone(),
                position,
                cause: hold.cause,
                value: hold.value.clone(),
                subject: hold.subject.clone(),
                detail: hold.detail.clone(),
                causes: CauseList(std::mem::take(&mut causes)),
                amount: unless_bridged(&placement.amount),
                currency: unless_bridged(&placement.currency),
                since: unless_bridged(since),
            });
        }
    }
    rows
}
