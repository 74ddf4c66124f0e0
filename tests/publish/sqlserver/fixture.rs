//! A schema of its own for each test, and rows written as `group|value|value`.

use keybridge::backend::Cancel;
use keybridge::db::sqlserver::Connection;
use keybridge::db::{Batch, SqlType};
use keybridge::error::Error;
use keybridge::publish::sqlserver::{self, Watch};
use keybridge::publish::target::{Action, Sent, Target, TargetColumn, TargetTable};
use url::Url;

pub fn server() -> Url {
    std::env::var("KEYBRIDGE_TEST_SQLSERVER").expect("set KEYBRIDGE_TEST_SQLSERVER").parse().unwrap()
}

pub fn sql(statement: &str) -> Vec<String> {
    let rows = Connection::open(server().as_str(), &Cancel::default()).unwrap().rows(statement, &[]).unwrap();
    rows.iter().map(|row| row.join("|")).collect()
}

#[track_caller]
pub fn says(error: &Error, parts: &[&str]) {
    let said = format!("{error}; {}", error.hint.as_deref().unwrap_or(""));
    assert!(parts.iter().all(|part| said.contains(part)), "{said} lacks one of {parts:?}");
}

/// Columns that end in `_key` or `_sid` are keys.
pub fn table(columns: &[(&str, SqlType)]) -> TargetTable {
    let column = |&(name, kind): &(&str, SqlType)| TargetColumn {
        name: name.into(),
        kind,
        is_key: name.ends_with("_key") || name.ends_with("_sid"),
    };
    TargetTable { name: "order".into(), columns: columns.iter().map(column).collect() }
}

pub fn batch(action: Action, rows: &[&str]) -> Batch {
    let mut batch = Batch::default();
    for row in rows {
        let mut cells = row.split('|');
        batch.push(&format!("{:0>24}", cells.next().unwrap()));
        batch.push("0");
        if action != Action::Delete {
            batch.push("-7");
        }
        cells.for_each(|cell| batch.push(cell));
    }
    batch
}

pub struct Schema(pub String);

impl Schema {
    pub fn new() -> Self {
        // A new Babelfish hangs for good if two open transactions each make its first temporary table.
        static FIRST: std::sync::Once = std::sync::Once::new();
        FIRST.call_once(|| drop(sql("CREATE TABLE #first (n int)")));
        Self(format!("kb_{:x}", fastrand::u64(..)))
    }

    pub fn open(&self) -> Box<dyn Target> {
        sqlserver::open(server().as_str(), &self.0, &Watch::default()).unwrap()
    }

    pub fn publish(&self, table: &TargetTable, changes: &[(Action, &[&str])]) -> Sent<()> {
        self.publish_at(&server(), table, changes)
    }

    pub fn publish_at(&self, url: &Url, table: &TargetTable, changes: &[(Action, &[&str])]) -> Sent<()> {
        let mut target = sqlserver::open(url.as_str(), &self.0, &Watch::default())?;
        target.begin()?;
        if target.column_names(&table.name)?.is_none() {
            target.create(table)?;
        }
        for (action, rows) in changes {
            target.stage(table, *action, &batch(*action, rows))?;
        }
        target.apply(table)?;
        target.commit("bi", "done")
    }

    pub fn rows(&self, table: &TargetTable) -> Vec<String> {
        let (mut target, mut rows) = (self.open(), Vec::new());
        target.begin().unwrap();
        target
            .each_row(table, &mut |row| {
                rows.push(format!("{}|{}", row[0].trim_start_matches('0'), row[3..].join("|")));
                Ok(())
            })
            .unwrap();
        rows.sort();
        rows
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        let Ok(mut connection) = Connection::open(server().as_str(), &Cancel::default()) else { return };
        let listed = "SELECT name FROM sys.tables WHERE schema_id = SCHEMA_ID(@P1)";
        let tables = connection.rows(listed, &[&self.0]).unwrap_or_default().concat();
        for object in tables.iter().map(|name| format!("TABLE %.[{name}]")).chain(["SCHEMA IF EXISTS %".into()]) {
            let _ = connection.run(&format!("DROP {}", object.replace('%', &self.0)), &[]);
        }
    }
}
