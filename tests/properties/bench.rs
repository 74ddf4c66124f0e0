//! A workspace for stories that bring their own definition, and the count of the undos that they try.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use keybridge::backend::{Backend, Change, Intent, Workspace};
use keybridge::error::ErrorKind;
use keybridge::model::steward::{Edit, StewardTable};

use crate::connection::Connection;
use crate::support::{Engine, Scratch};

/// 2026-01-01, a year before the backend's clock.
const FIRST_SECOND: u64 = 1_767_225_600;

pub struct Bench {
    pub backend: Backend,
    pub db: Connection,
    folder: tempfile::TempDir,
    pub scratch: Scratch,
}

fn intent() -> Intent {
    Intent { reason: "a story".into(), accept_warnings: true, ..Intent::default() }
}

impl Bench {
    /// With the countries DE and HR.
    pub fn new(engine: Engine, definition: &str) -> Self {
        let (scratch, folder) = (Scratch::new(engine), tempfile::tempdir().unwrap());
        std::fs::write(folder.path().join("keybridge.toml"), definition).unwrap();
        let workspace = Workspace::open(folder.path(), scratch.url()).unwrap();
        let backend = workspace.at_time("2027-01-01T00:00:00".parse().unwrap()).connect().unwrap();
        let mut bench = Self { backend, db: Connection::to(&scratch), folder, scratch };
        for country in ["DE", "HR"] {
            bench.edit(StewardTable::Countries, None, &[country, "", "", ""]);
        }
        bench
    }

    pub fn edit(&mut self, table: StewardTable, before: Option<&[&str]>, after: &[&str]) {
        let row = |cells: &[&str]| cells.iter().copied().map(Into::into).collect();
        let edit = Edit { table, before: before.map(row), after: Some(row(after)), line: None };
        self.backend.commit(&Change::Edits(vec![edit]), &intent()).unwrap();
    }

    /// Its time of change is that many minutes into 2026.
    pub fn send(&self, name: &str, content: &str, minute: u64) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(FIRST_SECOND + 60 * minute);
        File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        path
    }

    #[track_caller]
    pub fn verify(&mut self) {
        assert_eq!(self.backend.verify().unwrap().differences, [""; 0]);
    }
}

/// The only refusal that a story may meet is that later runs stand in the way.
pub fn took_back(backend: &mut Backend, undo: &Change) -> bool {
    match backend.commit(undo, &intent()) {
        Err(error) if error.kind == ErrorKind::Refused && error.message.contains("the journal cannot tell") => false,
        outcome => outcome.unwrap_or_else(|error| panic!("{undo:?}: {error}")).change.is_some(),
    }
}

#[derive(Default)]
pub struct Undos {
    tried: u32,
    accepted: u32,
}

impl Undos {
    pub fn count(&mut self, is_accepted: bool) -> bool {
        self.tried += 1;
        self.accepted += u32::from(is_accepted);
        is_accepted
    }

    /// An undo that is always refused would keep every other promise.
    pub fn expect_a_fair_share(&self) {
        let Self { tried, accepted } = self;
        println!("{accepted} of {tried} undos were accepted");
        assert!(accepted * 2 > *tried);
    }
}

/// As a file would have it.
pub fn money(cents: i64) -> String {
    rust_decimal::Decimal::new(cents, 2).to_string()
}
