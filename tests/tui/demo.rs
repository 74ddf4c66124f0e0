//! The demo in a scratch database, the people who work on it, and what is stored there.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use chrono::NaiveDateTime;
use keybridge::backend::{Cancel, Dataset, LoadRequest, Offset, Progress, Query, Workspace};
use keybridge::demo;
use keybridge::model::steward::StewardTable;

use crate::driver::Tui;
use crate::support::{Engine, Scratch, deadline, postgres};

/// As long as a role's name with its unique ending, so that screens are laid out alike on both engines.
const STEWARD: &str = "steward.novak";

pub fn now() -> NaiveDateTime {
    "2027-03-15T09:30:00".parse().unwrap()
}

pub fn server() -> String {
    std::env::var("KEYBRIDGE_TEST_POSTGRES").unwrap()
}

/// Roles belong to the server, so they have unique names, and go after their database.
#[derive(Default)]
struct Roles(RefCell<Vec<String>>);

impl Roles {
    /// The database's URL for a new role with the rights of `member_of`. SQLite has no roles.
    fn url(&self, scratch: &Scratch, name: &str, member_of: &str) -> String {
        static MADE: AtomicU32 = AtomicU32::new(0);
        if scratch.engine == Engine::Sqlite {
            return scratch.url().unwrap().into();
        }
        let role = format!("{name}{:06x}{:03x}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        postgres(&server(), &format!("CREATE ROLE {role} LOGIN PASSWORD 'test' IN ROLE {member_of}")).unwrap();
        let mut url = url::Url::parse(scratch.url().unwrap()).unwrap();
        url.set_username(&role).and(url.set_password(Some("test"))).unwrap();
        self.0.borrow_mut().push(role);
        url.into()
    }
}

impl Drop for Roles {
    fn drop(&mut self) {
        self.0.borrow().iter().for_each(|role| drop(postgres(&server(), &format!("DROP ROLE {role}"))));
    }
}

pub struct Demo {
    pub workspace: Workspace,
    pub scratch: Scratch,
    pub home: tempfile::TempDir,
    roles: Roles,
}

impl Demo {
    /// With a fixed clock and user.
    pub fn new(engine: Engine) -> Self {
        Self::made(engine, |workspace| workspace.at_time(now()).as_user(STEWARD))
    }

    pub fn made(engine: Engine, adjust: impl FnOnce(Workspace) -> Workspace) -> Self {
        let (roles, scratch, home) = (Roles::default(), Scratch::new(engine), tempfile::tempdir().unwrap());
        let url = roles.url(&scratch, "stew", "CURRENT_USER");
        let workspace = demo::create_with(&home.path().join("demo"), Some(&url), adjust).unwrap();
        Self { workspace, scratch, home, roles }
    }

    fn as_role(&self, name: &str, member_of: &str) -> Workspace {
        let url = self.roles.url(&self.scratch, name, member_of);
        Workspace::open(self.workspace.folder(), Some(&url)).unwrap().at_time(now()).as_user(name)
    }

    /// The workspace as someone else with a steward's rights opens it.
    pub fn colleague(&self, name: &str) -> Workspace {
        let steward = self.roles.0.borrow().first().cloned();
        self.as_role(name, &steward.unwrap_or_default())
    }

    pub fn reader(&self) -> Workspace {
        self.as_role("reader", "pg_read_all_data")
    }

    /// A screen without what differs between the engines, such as its first line.
    pub fn anonymous(&self, screen: &str) -> String {
        let (_database, screen) = screen.split_once('\n').unwrap();
        self.roles.0.borrow().iter().fold(screen.to_owned(), |screen, role| screen.replace(role, STEWARD))
    }

    pub fn file(&self, path: &str) -> PathBuf {
        self.workspace.folder().join(path)
    }

    pub fn open(&self) -> Tui {
        Tui::open(self.workspace.clone(), self.home.path().join("drafts"))
    }

    /// The stored rows that pass the filter, each as the named cells with `|` between them.
    pub fn rows(&self, dataset: Dataset, filter: &str, columns: &str) -> Vec<String> {
        let query = Query { dataset, filter: filter.into(), sort: None };
        let page = self.workspace.connect().unwrap().page(&query, Offset::FromStart(0), 200_000).unwrap();
        let index = |name| {
            page.columns.iter().position(|column| column.name == name).unwrap_or_else(|| panic!("no column {name}"))
        };
        let wanted: Vec<usize> = columns.split(' ').map(index).collect();
        page.rows
            .iter()
            .map(|row| wanted.iter().map(|index| row[*index].as_str()).collect::<Vec<_>>().join("|"))
            .collect()
    }

    pub fn table(&self, table: StewardTable, filter: &str, columns: &str) -> Vec<String> {
        self.rows(Dataset::Steward(table), filter, columns)
    }

    pub fn warehouse(&self, feed: &str, filter: &str, columns: &str) -> Vec<String> {
        self.rows(Dataset::Warehouse { feed: feed.into(), country: None }, filter, columns)
    }

    pub fn held(&self, filter: &str) -> Vec<String> {
        self.rows(Dataset::HeldGroups, filter, "cause value")
    }

    /// Someone else's preview of a load, which keeps the writers' lock until this is dropped.
    pub fn other_writer(&self) -> OtherWriter {
        let mut backend = self.colleague("scheduler").connect().unwrap();
        let ((has_lock, locked), (release, released)) = (channel(), channel::<()>());
        let released = std::sync::Mutex::new(released);
        backend.watch(Cancel::default(), move |progress| {
            let is_loading = matches!(progress, Progress::Working { step, .. } if step.starts_with("loading"));
            if is_loading && has_lock.send(()).is_ok() {
                let _ = released.lock().unwrap().recv_timeout(deadline::patience());
            }
        });
        // A dry run of all feeds locks everything.
        let request = LoadRequest { dry_run: true, ..LoadRequest::default() };
        let ended = deadline::in_background(move || drop(backend.load_all(&request).unwrap()));
        deadline::receive("the other writer takes the lock", &locked);
        OtherWriter(Some((release, ended)))
    }
}

pub struct OtherWriter(Option<(Sender<()>, Receiver<()>)>);

impl Drop for OtherWriter {
    fn drop(&mut self) {
        let (release, ended) = self.0.take().unwrap();
        drop(release);
        // A second panic would end the whole test program.
        if !std::thread::panicking() {
            deadline::receive("the other writer ends", &ended);
        }
    }
}
