//! `citus = true`: the tables of large feeds are distributed by source key, and the others are copied to every worker.

use foldhash::HashMap;

use crate::backend::tables::layout::{Layout, SOURCE_KEY};
use crate::backend::tables::mappings::StoredMapping;
use crate::backend::tables::stand_ins::StandIn;
use crate::config::FILE_NAME;
use crate::db::{Dialect, Name, Record, Store, literal, record};
use crate::error::{Error, Result};
use crate::model::value::Text;

/// One connection per worker, so that each statement sees the schemas and tables that the transaction has made.
pub fn modify_in_sequence(store: &mut Store) -> Result<()> {
    store.script("SET LOCAL citus.multi_shard_modify_mode = 'sequential'")
}

/// Citus copies a view to the workers unless it names a local table, and then refuses to replace it with one that does,
/// as after an adoption. So each view names one from the start, where nothing reads it.
const ANCHOR: &str = "WITH on_coordinator AS (SELECT FROM keybridge.meta) ";

/// What a view's query starts with. One without countries reads no table, so Citus would copy it even unasked.
pub fn view_prefix(layout: &Layout) -> &'static str {
    let is_needed = layout.definition().citus || layout.countries.is_empty();
    if layout.dialect == Dialect::Postgres && is_needed { ANCHOR } else { "" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spread {
    Local,
    Reference,
    Distributed,
}

/// Where each table belongs.
pub struct Distribution {
    wanted: bool,
    tables: Vec<(Name, Spread)>,
}

impl Distribution {
    pub fn of(layout: &Layout) -> Self {
        let wanted = layout.definition().citus;
        let spread = |large: bool| match (wanted, large) {
            (false, _) => Spread::Local,
            (true, false) => Spread::Reference,
            (true, true) => Spread::Distributed,
        };
        let mut tables = Vec::new();
        for feed in &layout.definition().feeds {
            tables.extend(layout.tables(feed).into_iter().map(|plan| (plan.table.name, spread(feed.large))));
        }
        // The views join these two on the workers.
        tables.extend([StoredMapping::table_name(), StandIn::table_name()].map(|name| (name, spread(false))));
        Self { wanted, tables }
    }

    /// The tables that are still local, each with the statements that spread it and its rows.
    pub fn pending(&self, store: &mut Store) -> Result<Vec<(&Name, String)>> {
        let installed =
            store.dialect == Dialect::Postgres && store.any("pg_catalog.pg_extension WHERE extname = 'citus'", &[])?;
        if !installed {
            return if self.wanted { Err(no_citus(store.dialect)) } else { Ok(Vec::new()) };
        }
        let (present, mut pending) = (present(store)?, Vec::new());
        if self.wanted {
            modify_in_sequence(store)?;
        }
        for (name, wanted) in &self.tables {
            let table = literal(&store.dialect.table(name));
            let spread = match (present.get(name).copied().unwrap_or(Spread::Local), wanted) {
                (is, wanted) if is == *wanted => continue,
                (Spread::Local, Spread::Reference) => format!("create_reference_table({table})"),
                (Spread::Local, _) => format!("create_distributed_table({table}, '{SOURCE_KEY}')"),
                // Citus would make the table and every view on it anew, the users' own included.
                _ => {
                    let message = format!(
                        "{} is on the workers already, and keybridge does not take it back",
                        store.dialect.plain(name)
                    );
                    return Err(Error::refused(message).at(FILE_NAME).hint(format!(
                        "put `citus` and `large` back, or first run SELECT undistribute_table({table}) for each such table"
                    )));
                }
            };
            pending
                .push((name, format!("SELECT {spread}; SELECT truncate_local_data_after_distributing_table({table})")));
        }
        Ok(pending)
    }
}

record! {
    pub struct SpreadTable {
        pub schema: Text,
        pub name: Text,
        pub by_hash: bool,
    }
}

fn present(store: &mut Store) -> Result<HashMap<Name, Spread>> {
    let statement = "SELECT n.nspname, c.relname, p.partmethod = 'h' FROM pg_catalog.pg_dist_partition p \
        JOIN pg_catalog.pg_class c ON c.oid = p.logicalrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
        WHERE p.partmethod = 'h' OR p.repmodel = 't'";
    let mut present = HashMap::default();
    for SpreadTable { schema, name, by_hash } in store.select(statement, &[])? {
        present.insert(Name { schema, name }, if by_hash { Spread::Distributed } else { Spread::Reference });
    }
    Ok(present)
}

fn no_citus(dialect: Dialect) -> Error {
    let (message, hint) = match dialect {
        Dialect::Sqlite => (
            "`citus = true` needs PostgreSQL, and this database is SQLite",
            "remove the setting, or name a Citus coordinator as the database",
        ),
        Dialect::Postgres => (
            "`citus = true`, but this database lacks the extension citus",
            "run CREATE EXTENSION citus here and on each worker, and add the workers; or remove the setting",
        ),
    };
    Error::usage(message).at(FILE_NAME).hint(hint)
}
