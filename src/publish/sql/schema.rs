//! The published tables of one schema. Rows wait in temporary tables, and are then applied by three statements.

use std::hash::{BuildHasher, RandomState};

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::db::{Access, Arrangement, Batch, Cells, Dialect, Field, Lookup, Name, SqlType, Store, Table, quote};
use crate::error::Result;
use crate::model::value::{Row, Text};
use crate::progress::Progress;
use crate::publish::target::{Action, Each, GROUP, HASH, ROW, RowMark, STATE_TABLE, TargetColumn, TargetTable};

/// The first half of the advisory lock's key, "publ". The second is the schema's, so no writer of a warehouse waits.
const LOCK: i32 = 0x7075_626c;
const GROUPS_PER_LOOKUP: usize = 10_000;
const MARK: [(&str, SqlType); 3] = [(GROUP, SqlType::Code), (ROW, SqlType::Bigint), (HASH, SqlType::Bigint)];

pub struct Schema {
    store: Store,
    name: Text,
    pending: HashMap<Text, Pending>,
    staging_tables: usize,
}

/// What is still to be done to one table.
#[derive(Default)]
struct Pending {
    /// Nobody reads it before the commit, so its rows need no staging.
    is_new: bool,
    staged: Vec<(Action, Table)>,
    unindexed: Vec<Text>,
}

fn keys<'a>(columns: impl IntoIterator<Item = &'a TargetColumn>) -> Vec<Text> {
    columns.into_iter().filter(|column| column.is_key).map(|column| column.name.clone()).collect()
}

impl Schema {
    pub fn new(store: Store, name: &str) -> Self {
        Self { store, name: name.into(), pending: HashMap::default(), staging_tables: 0 }
    }

    fn name_of(&self, table: &str) -> Name {
        Name::new(&self.name, table)
    }

    fn table(&self, table: &TargetTable) -> Table {
        let mark = MARK.map(|(name, kind)| Field::new(name, kind));
        let columns = table.columns.iter().map(|column| Field::new(column.name.clone(), column.kind));
        Table::new(self.store.dialect, self.name_of(&table.name), mark.into_iter().chain(columns).collect())
    }

    fn state_table(&self) -> Table {
        let fields = ["name", "state"].map(|name| Field::new(name, SqlType::Code));
        Table::new(self.store.dialect, self.name_of(STATE_TABLE), fields.into())
    }

    fn column_definitions(&self, table: &Table) -> String {
        let columns = table.fields.iter().map(|field| self.store.dialect.column(&field.name, field.kind));
        columns.collect::<Vec<_>>().join(", ")
    }

    pub fn begin(&mut self) -> Result<()> {
        if self.store.dialect == Dialect::Sqlite {
            self.store.lock(&crate::db::Locks::All, "another publish")?;
            // An erased value must not stay behind in the file's free space.
            self.store.script("PRAGMA main.secure_delete = ON")?;
            return self.store.begin(Access::Write);
        }
        self.store.begin(Access::Write)?;
        let key = format!("{LOCK}, {}", xxh3_64(self.name.as_bytes()) >> 33);
        if self.store.value(&format!("SELECT pg_try_advisory_xact_lock({key})"), &[])? != "1" {
            (self.store.watch.progress)(Progress::Waiting { holder: "another publish".into() });
            self.store.script(&format!("SELECT pg_advisory_xact_lock({key})"))?;
        }
        Ok(())
    }

    pub fn states(&mut self) -> Result<Vec<(Text, Text)>> {
        match self.column_names(STATE_TABLE)? {
            Some(_) => self.store.select(&self.state_table().select(), &[]),
            None => Ok(Vec::new()),
        }
    }

    pub fn column_names(&mut self, table: &str) -> Result<Option<Vec<Text>>> {
        let fields = self.store.fields(&self.name_of(table))?;
        Ok((!fields.is_empty()).then(|| fields.into_iter().map(|field| field.name).collect()))
    }

    fn create_table(&mut self, table: &Table, key: &str) -> Result<()> {
        // IF NOT EXISTS would ask for the right to make schemas even where this one is there.
        let schemas = "pg_catalog.pg_namespace WHERE CAST(nspname AS text) = $1";
        if self.store.dialect == Dialect::Postgres && !self.store.any(schemas, &[(&self.name).into()])? {
            self.store.script(&format!("CREATE SCHEMA {}", quote(&self.name)))?;
        }
        let columns = self.column_definitions(table);
        let options = self.store.dialect.table_options(Arrangement::Plain, table.fields.len());
        self.store.script(&format!("CREATE TABLE {} ({columns}, PRIMARY KEY ({key})){options}", table.sql))
    }

    pub fn create(&mut self, table: &TargetTable) -> Result<()> {
        let pending = Pending { is_new: true, staged: Vec::new(), unindexed: keys(&table.columns) };
        self.pending.insert(table.name.clone(), pending);
        self.create_table(&self.table(table), &format!("{GROUP}, {ROW}"))
    }

    pub fn alter(&mut self, was: &TargetTable, is: &TargetTable) -> Result<()> {
        let (dialect, table) = (self.store.dialect, self.table(is));
        for gone in was.columns.iter().filter(|column| !is.columns.contains(column)) {
            if dialect == Dialect::Sqlite {
                // It drops no column that is indexed.
                let statement =
                    "SELECT l.name FROM pragma_index_list($1) l, pragma_index_info(l.name) i WHERE i.name = $2";
                let params = [dialect.plain(&table.name).as_str().into(), (&gone.name).into()];
                for index in self.store.select::<Text>(statement, &params)? {
                    self.store.script(&format!("DROP INDEX {}", quote(&index)))?;
                }
            }
            self.store.script(&format!("ALTER TABLE {} DROP COLUMN {}", table.sql, quote(&gone.name)))?;
        }
        let added: Vec<_> = is.columns.iter().filter(|column| !was.columns.contains(column)).collect();
        for column in &added {
            let column = dialect.column(&column.name, column.kind);
            self.store.script(&format!("ALTER TABLE {} ADD COLUMN {column}", table.sql))?;
        }
        self.pending.entry(is.name.clone()).or_default().unindexed = keys(added);
        Ok(())
    }

    pub fn drop_table(&mut self, table: &str) -> Result<()> {
        self.store.script(&format!("DROP TABLE {}", self.store.dialect.table(&self.name_of(table))))
    }

    pub fn each_mark(&mut self, table: &TargetTable, groups: Option<&[Text]>, each: Each<'_, RowMark>) -> Result<()> {
        let statement = format!("SELECT {GROUP}, {ROW}, {HASH} FROM {}", self.table(table).sql);
        let mut read = |row: &mut Row| {
            let mut cells = Cells::of(row);
            each(RowMark { group: cells.take(GROUP)?, row: cells.take(ROW)?, hash: cells.take(HASH).unwrap_or(-1) })
        };
        let Some(groups) = groups else { return self.store.each(&statement, &[], read) };
        let lookup = Lookup::by_code(statement, GROUP);
        groups
            .chunks(GROUPS_PER_LOOKUP)
            .try_for_each(|some| self.store.lookup(&lookup, &Batch::singles(some), &mut read))
    }

    pub fn each_row(&mut self, table: &TargetTable, each: crate::db::Each<'_>) -> Result<()> {
        self.store.each(&self.table(table).select(), &[], each)
    }

    pub fn stage(&mut self, table: &TargetTable, action: Action, rows: &Batch) -> Result<()> {
        let mut shape = self.table(table);
        let pending = self.pending.entry(table.name.clone()).or_default();
        if pending.is_new {
            return self.store.insert(&shape, rows);
        }
        if let Some((_, staging)) = pending.staged.iter().find(|(staged, _)| *staged == action) {
            return self.store.insert(staging, rows);
        }
        self.staging_tables += 1;
        let temporary = if self.store.dialect == Dialect::Sqlite { "temp" } else { "pg_temp" };
        shape.sql = format!("{temporary}.keybridge_staged_{}", self.staging_tables);
        if action == Action::Delete {
            shape.fields.truncate(2);
        }
        pending.staged.push((action, shape.clone()));
        let ending = if self.store.dialect == Dialect::Sqlite { "" } else { " ON COMMIT DROP" };
        self.store.script(&format!("CREATE TEMP TABLE {} ({}){ending}", shape.sql, self.column_definitions(&shape)))?;
        self.store.insert(&shape, rows)
    }

    pub fn apply(&mut self, table: &TargetTable) -> Result<()> {
        let Pending { is_new, staged, unindexed } = self.pending.remove(&table.name).unwrap_or_default();
        let is_postgres = self.store.dialect == Dialect::Postgres;
        // SQLite rewrites the index entries of each column that an UPDATE names, changed or not.
        let set_apart = if is_postgres { Vec::new() } else { keys(&table.columns) };
        let table = self.table(table);
        for action in [Action::Update, Action::Delete, Action::Insert] {
            let Some((_, staging)) = staged.iter().find(|(staged, _)| *staged == action) else { continue };
            if is_postgres {
                self.store.script(&format!("ANALYZE {}", staging.sql))?;
            }
            self.store.script(&applying(action, &table, staging, &set_apart))?;
        }
        for column in unindexed {
            // A name that follows from the table's could still belong to a table that was renamed.
            let name =
                if is_postgres { String::new() } else { format!("keybridge_{:x}", RandomState::new().hash_one(0)) };
            self.store.create_index(&format!("CREATE INDEX {name} ON {} ({})", table.sql, quote(&column)))?;
        }
        if is_new && is_postgres { self.store.script(&format!("ANALYZE {}", table.sql)) } else { Ok(()) }
    }

    pub fn commit(&mut self, name: &str, state: &str) -> Result<()> {
        let table = self.state_table();
        if self.column_names(STATE_TABLE)?.is_none() {
            self.create_table(&table, "name")?;
        }
        self.store.execute(&format!("DELETE FROM {} WHERE name = $1", table.sql), &[name.into()])?;
        self.store.insert(&table, &Batch::singles([name, state]))?;
        self.store.commit()
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        // SQLite's transaction must end before its lock file lets the next publish in.
        if self.store.dialect == Dialect::Sqlite {
            self.store.rollback();
        }
    }
}

/// The columns that are `set_apart` are updated by a second statement, and only where they differ.
fn applying(action: Action, table: &Table, staging: &Table, set_apart: &[Text]) -> String {
    let (target, staged) = (&table.sql, &staging.sql);
    match action {
        Action::Update => {
            let update = |columns: &[&Text], condition: String| {
                let cells: Vec<_> = columns.iter().map(|name| format!("{0} = s.{0}", quote(name))).collect();
                // The expressions keep SQLite from reading the whole target and indexing the staged rows instead.
                let same_row = format!("t.{GROUP} = s.{GROUP} || '' AND t.{ROW} = s.{ROW} + 0");
                format!("UPDATE {target} AS t SET {} FROM {staged} s WHERE {same_row}{condition};", cells.join(", "))
            };
            let names = table.fields[2..].iter().map(|field| &field.name);
            let (apart, others): (Vec<_>, Vec<_>) = names.partition(|name| set_apart.contains(name));
            let mut statements = update(&others, String::new());
            if !apart.is_empty() {
                let differs: Vec<_> = apart.iter().map(|name| format!("t.{0} IS NOT s.{0}", quote(name))).collect();
                statements += update(&apart, format!(" AND ({})", differs.join(" OR "))).as_str();
            }
            statements
        }
        Action::Delete => {
            format!("DELETE FROM {target} WHERE ({GROUP}, {ROW}) IN (SELECT {GROUP}, {ROW} FROM {staged})")
        }
        Action::Insert => format!("INSERT INTO {target} ({}) {}", table.column_list(), staging.select()),
    }
}
