//! A workspace, and beside it the test's own record of all that was done to it.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;

use chrono::NaiveDate;
use fastrand::Rng;
use keybridge::backend::{Backend, Change, Intent, LoadRequest, Outcome, Workspace};
use keybridge::error::ErrorKind;
use keybridge::model::steward::StewardTable;

use crate::connection::Connection;
use crate::oracle::Oracle;
use crate::shape::{Feed, Shape};
use crate::support::{Engine, Scratch};
use crate::world::{Row, Slot, World, Writes};

enum Event {
    Load(LoadRequest),
    /// With the definition that stood in the file.
    Change(Change, String),
}

pub struct Extract {
    pub run: i64,
    pub feed: Feed,
    pub lines: Vec<(Row, bool)>,
    pub day: NaiveDate,
}

pub struct Story {
    pub seed: u64,
    pub random: Rng,
    pub shape: Shape,
    pub world: World,
    pub today: NaiveDate,
    pub backend: Backend,
    pub db: Connection,
    /// By the change's number, what undoing it writes.
    pub undos: BTreeMap<i64, Writes>,
    /// Those that stand, oldest first.
    pub extracts: Vec<Extract>,
    events: Vec<Event>,
    files: usize,
    folder: tempfile::TempDir,
    pub scratch: Scratch,
}

impl Story {
    pub fn new(engine: Engine, seed: u64, memory: usize, may_be_manual: bool) -> Self {
        let mut random = Rng::with_seed(seed);
        let shape = Shape::new(&mut random, may_be_manual);
        let (scratch, folder) = (Scratch::new(engine), tempfile::tempdir().unwrap());
        std::fs::write(folder.path().join("keybridge.toml"), shape.toml()).unwrap();
        let workspace = Workspace::open(folder.path(), scratch.url()).unwrap();
        let backend = workspace.at_time("2027-01-01T00:00:00".parse().unwrap()).with_memory(memory).connect().unwrap();
        let (db, today) = (Connection::to(&scratch), "2026-02-01".parse().unwrap());
        let (world, undos, extracts, events) = Default::default();
        Self { seed, random, shape, world, today, backend, db, undos, extracts, events, files: 0, folder, scratch }
    }

    pub fn file(&mut self, content: &str) -> PathBuf {
        self.files += 1;
        let path = self.folder.path().join(format!("{}.csv", self.files));
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn define(&self, definition: &str) {
        std::fs::write(self.folder.path().join("keybridge.toml"), definition).unwrap();
    }

    pub fn load(&mut self, request: LoadRequest) -> i64 {
        let mut run = self.backend.load(&request).unwrap().remove(0);
        // IDs are so few that an extract may equal one that was taken back.
        if run.refusal.as_ref().is_some_and(|refusal| refusal.message.contains("which was taken back")) {
            run = self.backend.load(&LoadRequest { again: true, ..request.clone() }).unwrap().remove(0);
        }
        assert_eq!((run.refusal, run.counts.rejected), (None, 0), "{:?}", run.rejects);
        self.events.push(Event::Load(request));
        run.run.unwrap()
    }

    /// One of the story's loads so far, with its file.
    pub fn earlier_load(&mut self) -> Option<(Feed, PathBuf)> {
        let loads =
            self.events.iter().filter_map(|event| if let Event::Load(request) = event { Some(request) } else { None });
        let request = self.random.choice(loads.collect::<Vec<_>>())?;
        Some((self.shape.feed(&request.feed).clone(), request.files.as_ref()?.first()?.clone()))
    }

    /// Commits unless the change is refused or empty, and then makes `writes` in the test's record too.
    pub fn commit(&mut self, change: Change, writes: Writes) -> Option<Outcome> {
        let intent = Intent { reason: "a story".into(), accept_warnings: true, ..Intent::default() };
        let outcome = match self.backend.commit(&change, &intent) {
            Err(error) if error.kind == ErrorKind::Refused => return None,
            outcome => outcome.unwrap_or_else(|error| panic!("{change:?}: {error}")),
        };
        self.undos.insert(outcome.change?, self.world.write(writes));
        self.events.push(Event::Change(change, self.shape.toml()));
        for table in StewardTable::ALL.iter().map(StewardTable::into_str) {
            let mut rows = self.db.rows(&format!("SELECT * FROM ref§{table}"));
            rows.sort();
            self.world.tables.insert(table, rows);
        }
        Some(outcome)
    }

    /// In a feed with manual release, whatever is held now will wait for a steward.
    pub fn note_waits(&mut self) {
        let held = Oracle::new(&self.shape, &self.world).held.into_keys();
        let waits: Vec<_> = held.filter(|(feed, ..)| self.shape.feed(feed).manual).collect();
        self.world.slots.retain(|slot, _| !matches!(slot, Slot::Wait { .. }));
        self.world.slots.extend(waits.into_iter().map(|(feed, key, _)| (Slot::Wait { feed, key }, Row::default())));
    }

    /// All changes first, and then the feeds in random turns, each with its extracts in their order.
    pub fn retold_in_another_order(&mut self, engine: Engine) -> Self {
        let mut twin = Self::new(engine, self.seed, 1 << 20, false);
        let mut queues: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
        for event in &self.events {
            match event {
                Event::Load(request) => queues.entry(&request.feed).or_default().push_back(request.clone()),
                Event::Change(change, definition) => {
                    twin.define(definition);
                    assert!(twin.commit(change.clone(), Vec::new()).is_some(), "{change:?}");
                }
            }
        }
        let mut turns: Vec<_> = queues.iter().flat_map(|(feed, queue)| vec![*feed; queue.len()]).collect();
        self.random.shuffle(&mut turns);
        for feed in turns {
            twin.load(queues.get_mut(feed).unwrap().pop_front().unwrap());
        }
        twin
    }
}

impl Drop for Story {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("KEYBRIDGE_SEED={}, with the steward tables {:?}", self.seed, self.world.tables);
            for event in &self.events[self.events.len().saturating_sub(3)..] {
                match event {
                    Event::Load(LoadRequest { feed, files, .. }) => {
                        eprintln!("load {feed} {:?}", files.iter().flatten().flat_map(std::fs::read_to_string).next());
                    }
                    Event::Change(change, _) => eprintln!("{change:?}"),
                }
            }
        }
    }
}
