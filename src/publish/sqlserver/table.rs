//! The statements on one published table.

use super::staging::{self, Staging};
use super::types::{BY_BYTES, DIGITS, Room, ServerType};
use crate::db::sqlserver::{Connection, bracketed};
use crate::error::{Error, Result};
use crate::model::words::{grouped, quoted};
use crate::publish::target::{Action, GROUP, GROUP_LENGTH, HASH, ROW, Sent, TargetColumn, TargetTable};

const MARK: [&str; 3] = [GROUP, ROW, HASH];
pub const MARK_CELLS: usize = MARK.len();
const NAME_LENGTH: usize = 128;
/// A table has 1,024 at most, and staging adds the action to the mark.
const COLUMNS: usize = 1024 - MARK_CELLS - 1;

pub fn qualified(schema: &str, name: &str) -> String {
    format!("{}.{}", bracketed(schema), bracketed(name))
}

pub fn check_name(name: &str) -> Result<()> {
    if name.encode_utf16().count() > NAME_LENGTH {
        return Err(Error::refused(format!("the name {} is too long for SQL Server", quoted(name)))
            .hint(format!("it takes {NAME_LENGTH} characters")));
    }
    Ok(())
}

/// An index's name need only be unique in its table.
fn index_name(column: &TargetColumn) -> String {
    bracketed(&column.name)
}

fn definition(column: &TargetColumn) -> String {
    format!("{} {} NULL", bracketed(&column.name), ServerType::first(column.kind))
}

pub struct Published<'a> {
    pub table: &'a TargetTable,
    /// With the schema, ready for a statement.
    pub sql: String,
}

impl<'a> Published<'a> {
    pub fn new(schema: &str, table: &'a TargetTable) -> Self {
        Self { table, sql: qualified(schema, &table.name) }
    }

    fn names(&self) -> Vec<String> {
        MARK.into_iter().chain(self.table.columns.iter().map(|column| column.name.as_str())).map(bracketed).collect()
    }

    pub fn select_marks(&self) -> String {
        format!("SELECT {} FROM {}", MARK.map(bracketed).join(", "), self.sql)
    }

    pub fn select_rows(&self) -> String {
        format!("SELECT {} FROM {}", self.names().join(", "), self.sql)
    }

    pub fn has_rows(&self, connection: &mut Connection) -> Sent<bool> {
        Ok(!connection.rows(&format!("SELECT TOP 1 1 FROM {}", self.sql), &[])?.is_empty())
    }

    fn check_limits(&self) -> Result<()> {
        let TargetTable { name, columns } = self.table;
        if columns.len() > COLUMNS {
            return Err(Error::refused(format!("{name} has {} columns", grouped(columns.len())))
                .hint(format!("SQL Server has room for {}: split the feed, or declare fewer", grouped(COLUMNS))));
        }
        check_name(name)?;
        columns.iter().try_for_each(|column| check_name(&column.name))
    }

    pub fn create(&self, connection: &mut Connection) -> Sent<()> {
        self.check_limits()?;
        let [group, row, hash] = MARK.map(bracketed);
        let mut parts = vec![
            format!("{group} char({GROUP_LENGTH}) {BY_BYTES} NOT NULL"),
            format!("{row} bigint NOT NULL"),
            format!("{hash} bigint NOT NULL"),
        ];
        parts.extend(self.table.columns.iter().map(definition));
        parts.push(format!("PRIMARY KEY CLUSTERED ({group}, {row})"));
        connection.run(&format!("CREATE TABLE {} ({})", self.sql, parts.join(", ")), &[])
    }

    pub fn alter_from(&self, was: &TargetTable, connection: &mut Connection) -> Sent<()> {
        self.check_limits()?;
        for gone in was.columns.iter().filter(|column| !self.table.columns.contains(column)) {
            self.drop_index(gone, connection)?;
            connection.run(&format!("ALTER TABLE {} DROP COLUMN {}", self.sql, bracketed(&gone.name)), &[])?;
        }
        for new in self.table.columns.iter().filter(|column| !was.columns.contains(column)) {
            connection.run(&format!("ALTER TABLE {} ADD {}", self.sql, definition(new)), &[])?;
        }
        Ok(())
    }

    /// An indexed column can be neither dropped nor given another scale.
    fn drop_index(&self, column: &TargetColumn, connection: &mut Connection) -> Sent<()> {
        if !column.is_key {
            return Ok(());
        }
        connection.run(&format!("DROP INDEX IF EXISTS {} ON {}", index_name(column), self.sql), &[])
    }

    /// One index per key, so that none passes the limit on its bytes.
    pub fn index_keys(&self, connection: &mut Connection) -> Sent<()> {
        let leading = "SELECT c.name FROM sys.index_columns AS i \
            JOIN sys.columns AS c ON c.object_id = i.object_id AND c.column_id = i.column_id \
            WHERE i.object_id = OBJECT_ID(@P1) AND c.object_id = OBJECT_ID(@P1) AND i.key_ordinal = 1";
        let indexed = connection.rows(leading, &[&self.sql])?.concat();
        for key in self.table.columns.iter().filter(|column| column.is_key) {
            if !indexed.iter().any(|name| name.to_lowercase() == key.name.to_lowercase()) {
                connection.run(
                    &format!("CREATE INDEX {} ON {} ({})", index_name(key), self.sql, bracketed(&key.name)),
                    &[],
                )?;
            }
        }
        Ok(())
    }

    /// The columns' types, as far as earlier publishes have widened them.
    fn types(&self, connection: &mut Connection) -> Sent<Vec<ServerType>> {
        let sizes = "SELECT name, max_length, scale FROM sys.columns WHERE object_id = OBJECT_ID(@P1)";
        let mut found = foldhash::HashMap::default();
        for row in connection.rows(sizes, &[&self.sql])? {
            // The length is in bytes, and -1 for `max`.
            let length = row[1].parse::<usize>().ok().map(|bytes| bytes / 2);
            found.insert(row[0].to_lowercase(), (length, row[2].parse().unwrap_or(0)));
        }
        let of = |column: &TargetColumn| match (ServerType::first(column.kind), found.get(&column.name.to_lowercase()))
        {
            (ServerType::Text { .. }, Some(&(length, _))) => ServerType::Text { length },
            (ServerType::Decimal { .. }, Some(&(_, scale))) => ServerType::Decimal { scale },
            (first, _) => first,
        };
        Ok(self.table.columns.iter().map(of).collect())
    }

    /// Makes each column hold what is staged for it, and returns the types.
    pub fn widen_for(&self, staging: &Staging, connection: &mut Connection) -> Sent<Vec<ServerType>> {
        let mut types = self.types(connection)?;
        for ((column, kind), &room) in self.table.columns.iter().zip(&mut types).zip(&staging.room) {
            let grown = kind.grown(room, column.is_key);
            if let ServerType::Decimal { scale } = grown {
                let room = if grown == *kind { room } else { self.with_stored(column, room, connection)? };
                self.check_digits(column, room.whole_digits, scale)?;
            }
            if grown != *kind {
                self.drop_index(column, connection)?;
                // It stays nullable without the word, which Babelfish refuses here.
                connection
                    .run(&format!("ALTER TABLE {} ALTER COLUMN {} {grown}", self.sql, bracketed(&column.name)), &[])?;
                *kind = grown;
            }
        }
        Ok(types)
    }

    /// More decimals leave fewer whole digits, also for the rows that are there.
    fn with_stored(&self, column: &TargetColumn, mut room: Room, connection: &mut Connection) -> Sent<Room> {
        let name = bracketed(&column.name);
        for extreme in connection.rows(&format!("SELECT MIN({name}), MAX({name}) FROM {}", self.sql), &[])?.concat() {
            room.admit_decimal(&extreme);
        }
        Ok(room)
    }

    fn check_digits(&self, column: &TargetColumn, whole: usize, scale: usize) -> Result<()> {
        if whole + scale <= DIGITS {
            return Ok(());
        }
        let needs = format!("its values need {whole} digits before the point and {scale} after it");
        Err(Error::refused(format!("{needs}, and a decimal of SQL Server has {DIGITS} in all"))
            .at(staging::place(self.table, column))
            .hint(
                "nothing was changed; round the values in the feed, and if the target has them already, drop its table",
            ))
    }

    /// Updates, deletes and inserts.
    pub fn take(&self, staging: &Staging, types: &[ServerType], connection: &mut Connection) -> Sent<()> {
        let (names, values) = (self.names(), staging::values(self.table, types));
        let joined = format!("{} AS t JOIN {} AS s ON {}", self.sql, staging.name, staging::is_same_row());
        let past_the_key = names.iter().zip(&values).skip(2);
        let assignments: Vec<_> = past_the_key.map(|(name, value)| format!("{name} = {value}")).collect();
        let (names, values) = (names.join(", "), values.join(", "));
        for (action, statement) in [
            (Action::Update, format!("UPDATE t SET {} FROM {joined}", assignments.join(", "))),
            (Action::Delete, format!("DELETE t FROM {joined}")),
            (Action::Insert, format!("INSERT INTO {} ({names}) SELECT {values} FROM {} AS s", self.sql, staging.name)),
        ] {
            if staging.has(action) {
                connection.run(&format!("{statement} WHERE {}", staging::is_action(action)), &[])?;
            }
        }
        Ok(())
    }
}
