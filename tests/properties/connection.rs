//! One connection for a story's thousands of queries.

use rusqlite::types::ValueRef;
use tokio::runtime::Runtime;
use tokio_postgres::{Client, SimpleQueryMessage};

use crate::support::{Engine, Scratch};

pub enum Connection {
    Sqlite(rusqlite::Connection),
    Postgres(Client, Runtime),
}

impl Connection {
    pub fn to(scratch: &Scratch) -> Self {
        let url = scratch.url().unwrap();
        if scratch.engine == Engine::Sqlite {
            return Self::Sqlite(rusqlite::Connection::open(url).unwrap());
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let options = keybridge::db::postgres::url::connect_options(&url.parse().unwrap()).unwrap();
        let (client, _) = runtime.block_on(options.connect(std::time::Duration::from_secs(60))).unwrap();
        let mut connection = Self::Postgres(client, runtime);
        // Tables without statistics look large enough to compile queries for.
        connection.rows("SET jit = off");
        connection
    }

    /// NULL is empty. A `§` stands between a schema and a name.
    pub fn rows(&mut self, statement: &str) -> Vec<Vec<String>> {
        match self {
            Self::Sqlite(connection) => {
                let mut statement = connection.prepare_cached(&statement.replace('§', "_")).unwrap();
                let cell = |value: ValueRef<'_>| match value {
                    ValueRef::Null => String::new(),
                    ValueRef::Integer(number) => number.to_string(),
                    ValueRef::Real(number) => number.to_string(),
                    ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into_owned(),
                };
                let rows = statement.query_map([], |row| {
                    (0..row.as_ref().column_count()).map(|at| row.get_ref(at).map(cell)).collect()
                });
                rows.unwrap().collect::<Result<_, _>>().unwrap()
            }
            Self::Postgres(client, runtime) => {
                let mut rows = Vec::new();
                for message in runtime.block_on(client.simple_query(&statement.replace('§', "."))).unwrap() {
                    if let SimpleQueryMessage::Row(row) = message {
                        rows.push((0..row.len()).map(|at| row.get(at).unwrap_or_default().to_owned()).collect());
                    }
                }
                rows
            }
        }
    }
}
