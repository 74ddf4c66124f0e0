//! An empty database that goes away with the test, and SQL straight to it.

use std::sync::atomic::{AtomicU32, Ordering};

use rusqlite::types::ValueRef;
use tokio_postgres::SimpleQueryMessage;

use super::deadline::{Watchdog, patience};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Sqlite,
    Postgres,
}

pub struct Scratch {
    pub engine: Engine,
    url: String,
    folder: tempfile::TempDir,
    /// On PostgreSQL, the server and the database's name.
    made: Option<(String, String)>,
    /// Limits the time of every test that has a database.
    _watchdog: Watchdog,
}

/// The URL of the server on which tests make their databases.
pub fn postgres_server() -> String {
    std::env::var("KEYBRIDGE_TEST_POSTGRES").expect("set KEYBRIDGE_TEST_POSTGRES, or run the tests with tests/run")
}

impl Scratch {
    pub fn new(engine: Engine) -> Self {
        if engine == Engine::Postgres {
            let test = std::thread::current().name().unwrap_or("main").to_owned();
            assert!(
                test == "main" || test.contains("postgres"),
                "`--skip postgres` finds the tests that need a server by that word"
            );
            return Self::on_server(&postgres_server());
        }
        let folder = tempfile::tempdir().unwrap();
        Self {
            engine,
            url: folder.path().join("scratch.db").display().to_string(),
            folder,
            made: None,
            _watchdog: Watchdog::start(),
        }
    }

    pub fn on_server(server: &str) -> Self {
        Self::from_template(server, "template1")
    }

    /// A copy of this database, which nobody may be using.
    pub fn duplicate(&self) -> Self {
        let Some((server, name)) = &self.made else {
            let copy = Self::new(Engine::Sqlite);
            for file in std::fs::read_dir(self.folder.path()).unwrap().map(Result::unwrap) {
                std::fs::copy(file.path(), copy.folder.path().join(file.file_name())).unwrap();
            }
            return copy;
        };
        Self::from_template(server, name)
    }

    fn from_template(server: &str, template: &str) -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let name = format!("test_{}_{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        postgres(server, &format!("DROP DATABASE IF EXISTS {name}")).unwrap();
        postgres(server, &format!("CREATE DATABASE {name} TEMPLATE {template}")).unwrap();
        let mut url = url::Url::parse(server).unwrap();
        url.set_path(&name);
        Self {
            engine: Engine::Postgres,
            url: url.into(),
            folder: tempfile::tempdir().unwrap(),
            made: Some((server.into(), name)),
            _watchdog: Watchdog::start(),
        }
    }

    /// What `--database` takes.
    pub fn url(&self) -> Option<&str> {
        Some(&self.url)
    }

    /// Rows as `a|b|c`, NULL as nothing, `2.50` as `2.5`. Statements use PostgreSQL's names on both engines.
    pub fn try_sql(&self, statement: &str) -> Result<Vec<String>, String> {
        let rows = match self.engine {
            Engine::Postgres => postgres(&self.url, statement)?,
            Engine::Sqlite => sqlite(&self.url, &with_sqlite_names(statement)).map_err(|error| error.to_string())?,
        };
        let plain = |cell: &String| match cell.contains('.') && cell.parse::<rust_decimal::Decimal>().is_ok() {
            true => cell.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => cell.clone(),
        };
        Ok(rows.iter().map(|row| row.iter().map(plain).collect::<Vec<_>>().join("|")).collect())
    }

    #[track_caller]
    pub fn sql(&self, statement: &str) -> Vec<String> {
        self.try_sql(statement).unwrap_or_else(|error| panic!("{statement}\n{error}"))
    }

    /// The statement gives exactly these rows, in any order.
    #[track_caller]
    pub fn expect(&self, statement: &str, rows: &[&str]) {
        let (mut found, mut expected) = (self.sql(statement), rows.to_vec());
        found.sort();
        expected.sort_unstable();
        assert_eq!(found, expected, "{statement}");
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some((server, name)) = &self.made {
            let _ = postgres(server, &format!("DROP DATABASE {name} WITH (FORCE)"));
        }
    }
}

fn with_sqlite_names(statement: &str) -> String {
    let piece = |piece: &str| {
        let word =
            piece.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.').next().unwrap_or_default();
        let is_schema =
            ["ods.", "ref.", "dwh.", "keybridge."].contains(&word) || (word.starts_with("dwh_") && word.len() == 7);
        if is_schema && word.ends_with('.') { format!("{}_", &piece[..piece.len() - 1]) } else { piece.to_owned() }
    };
    statement.split_inclusive('.').map(piece).collect()
}

fn sqlite(path: &str, statement: &str) -> rusqlite::Result<Vec<Vec<String>>> {
    let connection = rusqlite::Connection::open(path)?;
    let mut statement = connection.prepare(statement)?;
    let width = statement.column_count();
    let cell = |value: ValueRef<'_>| match value {
        ValueRef::Null => String::new(),
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => number.to_string(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into_owned(),
    };
    statement.query_map([], |row| (0..width).map(|column| row.get_ref(column).map(cell)).collect())?.collect()
}

/// Without bound values, the server sends everything as text.
pub fn postgres(url: &str, statement: &str) -> Result<Vec<Vec<String>>, String> {
    let options =
        keybridge::db::postgres::url::connect_options(&url.parse().unwrap()).map_err(|error| error.to_string())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let connected = runtime.block_on(options.connect(std::time::Duration::from_secs(60)));
    let (client, socket) = connected.map_err(|error| error.to_string())?;
    // Tests find the program's sessions by their name, and see the rows that any other client would.
    let session = async {
        client.batch_execute("SET application_name = 'test'; RESET row_security").await.unwrap();
        let messages = client.simple_query(statement).await;
        drop(client);
        let _ = socket.await;
        messages
    };
    let in_time = runtime.block_on(async { tokio::time::timeout(patience(), session).await });
    // A panic, since a test that expects an error must not take this for it.
    let messages = in_time.unwrap_or_else(|_| panic!("never answered: {statement}"));
    let mut rows = Vec::new();
    for message in messages.map_err(|error| error.as_db_error().map_or(error.to_string(), ToString::to_string))? {
        if let SimpleQueryMessage::Row(row) = message {
            rows.push((0..row.len()).map(|column| row.get(column).unwrap_or_default().to_owned()).collect());
        }
    }
    Ok(rows)
}
