//! Where the data is, who works on it, and what time it is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::{NaiveDateTime, SubsecRound, Utc};

use crate::config::{Config, FILE_NAME};
use crate::db::Database;
use crate::error::{Error, Result};

const DEFAULT_DATABASE: &str = "keybridge.db";
const DEFAULT_MEMORY: usize = 512 << 20;

/// Cheap to clone; opens any number of connections.
#[derive(Clone)]
pub struct Workspace {
    folder: PathBuf,
    pub(in crate::backend) database: Database,
    /// None for a steward who has only the database's URL.
    pub(in crate::backend) file: Option<Arc<Config>>,
    pub(in crate::backend) memory: usize,
    /// Work that cannot spill takes what it needs, unless a user has set a limit.
    pub(in crate::backend) is_memory_chosen: bool,
    pub(in crate::backend) user: Option<String>,
    time: Option<NaiveDateTime>,
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Workspace({:?})", self.database)
    }
}

impl Workspace {
    /// Reads `keybridge.toml` in `folder`, if there is one. `database` overrides the file's.
    pub fn open(folder: &Path, database: Option<&str>) -> Result<Self> {
        let file = read_definition(folder)?;
        let database = match (database.filter(|name| !name.is_empty()), &file) {
            (Some(name), _) => locate(name, Path::new(""))?,
            (None, Some(file)) => locate(file.database.as_deref().unwrap_or(DEFAULT_DATABASE), folder)?,
            (None, None) => return Err(no_definition()),
        };
        Ok(Self {
            folder: folder.to_owned(),
            database,
            file,
            memory: DEFAULT_MEMORY,
            is_memory_chosen: false,
            user: None,
            time: None,
        })
    }

    /// Fixes the clock, for tests.
    #[must_use]
    pub fn at_time(self, now: NaiveDateTime) -> Self {
        Self { time: Some(now), ..self }
    }

    /// Fixes the author on SQLite, for tests.
    #[must_use]
    pub fn as_user(self, user: &str) -> Self {
        Self { user: Some(user.to_owned()), ..self }
    }

    /// How many bytes of rows are sorted in memory before they spill to disk.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, is_memory_chosen: true, ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// `SQLite`, or `PostgreSQL` with the database's name.
    pub fn database_in_brief(&self) -> String {
        match &self.database {
            Database::Sqlite(_) => "SQLite".into(),
            Database::Postgres(url) => format!("PostgreSQL {}", url.path().trim_matches('/')).trim_end().into(),
        }
    }

    /// The database's path or URL without any password.
    pub fn database_name(&self) -> String {
        self.database.name()
    }

    /// In UTC, to the microsecond, which is what PostgreSQL keeps.
    pub fn now(&self) -> NaiveDateTime {
        self.time.unwrap_or_else(|| Utc::now().naive_utc()).trunc_subsecs(6)
    }
}

pub fn no_definition() -> Error {
    Error::usage(format!("there is no {FILE_NAME} here")).hint(
        "`keybridge demo` opens an example, `keybridge init` starts a workspace, and --database names a database that is set up",
    )
}

pub fn read_definition(folder: &Path) -> Result<Option<Arc<Config>>> {
    match std::fs::read_to_string(folder.join(FILE_NAME)) {
        Ok(text) => {
            let config = Config::parse(FILE_NAME, &text)?;
            config.check_holds_no_password()?;
            Ok(Some(Arc::new(config)))
        }
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => {
            Err(Error::environment(error.to_string()).at(FILE_NAME).hint("it must be readable, and saved as UTF-8"))
        }
    }
}

/// No error here repeats the name, since it may hold a password.
pub fn locate(name: &str, folder: &Path) -> Result<Database> {
    let name = name.trim();
    if name.starts_with("postgres://") || name.starts_with("postgresql://") {
        // An unescaped / ? or # in a password ends the host early, and would put the rest where it is shown.
        let is_whole = |url: &url::Url| {
            url.fragment().is_none()
                && !url.path().contains('@')
                && url.query_pairs().all(|(key, _)| !key.contains('@'))
        };
        return url::Url::parse(name).ok().filter(is_whole).map(Database::Postgres).ok_or_else(|| {
            Error::usage("the database's URL is not valid")
                .hint("write postgres://user@host:5432/name, with the password in PGPASSWORD or .pgpass")
        });
    }
    let path = name.strip_prefix("sqlite://").or(name.strip_prefix("sqlite:")).unwrap_or(name);
    if path.is_empty() || crate::read::is_connection_string(path, folder) {
        return Err(Error::usage("the database is neither a SQLite file nor a PostgreSQL URL")
            .hint("write a path such as ./warehouse.db, or postgres://user@host:5432/name; other databases can be a feed's source"));
    }
    // An absolute path is never taken for one of SQLite's special names, such as :memory:.
    std::path::absolute(folder.join(path)).map(Database::Sqlite).map_err(|error| Error::environment(error.to_string()))
}
