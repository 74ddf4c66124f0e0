//! A SQLite or PostgreSQL database that is published to, and a comparison with the views that trusts no hash.

use std::collections::BTreeMap;
use std::process::Command;

use super::{Answer, Engine, Scratch, Site};

pub const PUBLISH: &str = "[publish.bi]\nurl_env = \"BI_URL\"\n";

pub struct Bi {
    pub db: Scratch,
}

/// By name, a table's sorted rows.
pub type Tables = BTreeMap<String, Vec<String>>;

impl Bi {
    pub fn new(engine: Engine) -> Self {
        Self { db: Scratch::new(engine) }
    }

    pub fn duplicate(&self) -> Self {
        Self { db: self.db.duplicate() }
    }

    pub fn url(&self) -> String {
        let scheme = if self.db.engine == Engine::Sqlite { "sqlite:" } else { "" };
        format!("{scheme}{}", self.db.url().unwrap())
    }

    /// `keybridge publish --json` with these options.
    pub fn command(&self, site: &Site, options: &str) -> Command {
        let mut command = site.command();
        command.args(["publish", "--json"]).args(options.split_whitespace()).env("BI_URL", self.url());
        command
    }

    pub fn publish(&self, site: &Site, options: &str) -> Answer {
        Site::answer(self.command(site, options))
    }

    /// Statements call a table `bi.NAME` on both engines.
    pub fn named(&self, statement: &str) -> String {
        statement.replace("bi.", if self.db.engine == Engine::Sqlite { "bi_" } else { "bi." })
    }

    #[track_caller]
    pub fn sql(&self, statement: &str) -> Vec<String> {
        self.db.sql(&self.named(statement))
    }

    #[track_caller]
    pub fn expect(&self, statement: &str, rows: &[&str]) {
        self.db.expect(&self.named(statement), rows);
    }

    /// By table, the columns in their order.
    pub fn columns(&self) -> Tables {
        let mut tables = Tables::new();
        for row in self.db.sql(match self.db.engine {
            Engine::Sqlite => {
                "SELECT substr(t.name, 4), c.name FROM sqlite_master t, pragma_table_info(t.name) c \
                 WHERE t.type = 'table' AND t.name GLOB 'bi_*' ORDER BY c.cid"
            }
            Engine::Postgres => {
                "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'bi' \
                 ORDER BY ordinal_position"
            }
        }) {
            let (table, column) = row.split_once('|').unwrap();
            tables.entry(table.into()).or_default().push(column.into());
        }
        tables.remove("_keybridge_publish");
        tables
    }

    /// All that a report could read.
    pub fn contents(&self) -> Tables {
        let rows = |table: String| (table.clone(), sorted(self.sql(&format!("SELECT * FROM bi.{table}"))));
        self.columns().into_keys().map(rows).collect()
    }

    /// Each table has the rows of its view.
    #[track_caller]
    pub fn assert_shows(&self, warehouse: &Scratch) {
        let tables = self.columns();
        assert!(tables.len() > 1, "nothing is published");
        for (table, columns) in tables {
            let is_added = |name: &&String| name.ends_with("_sid") || ["_group", "_row", "_hash"].contains(&&***name);
            let columns: Vec<_> = columns.iter().filter(|name| !is_added(name)).map(|it| format!("\"{it}\"")).collect();
            let select = |schema: &str| format!("SELECT {} FROM {schema}.{table}", columns.join(", "));
            let view = warehouse.sql(&select(if table == "countries" { "ref" } else { "dwh" }));
            assert_eq!(sorted(self.sql(&select("bi"))), sorted(view), "{table}");
        }
    }
}

/// SQLite's views show midnight as a date.
fn sorted(rows: Vec<String>) -> Vec<String> {
    let mut rows: Vec<_> = rows.iter().map(|row| row.replace(" 00:00:00", "")).collect();
    rows.sort();
    rows
}

impl Answer {
    /// The published tables that differ, each as `supplier +inserted ~updated -deleted`, and its change of shape.
    #[track_caller]
    pub fn sent(self, expected: &[&str]) -> Self {
        let line = |table: &serde_json::Value| {
            let [name, shape] = ["table", "shape"].map(|field| table[field].as_str().unwrap_or_default());
            let line = format!("{name} +{} ~{} -{} {shape}", table["inserted"], table["updated"], table["deleted"]);
            line.trim_end().to_owned()
        };
        let lines = self.json["tables"].as_array().unwrap_or_else(|| panic!("{}", self.said)).iter().map(line);
        assert_eq!(lines.filter(|line| !line.ends_with("+0 ~0 -0")).collect::<Vec<_>>(), expected, "{}", self.said);
        self
    }

    /// A count, summed over the published tables.
    pub fn total(&self, count: &str) -> u64 {
        self.json["tables"].as_array().unwrap().iter().map(|table| table[count].as_u64().unwrap()).sum()
    }
}
