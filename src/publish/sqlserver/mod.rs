//! SQL Server and Azure SQL as a target.
//!
//! Rows go by bulk insert into a temporary table (`staging`), and from there into the published one (`table`), whose
//! columns grow to hold them exactly (`types`). `collisions` refuses keys that the collation takes for one.

mod collisions;
mod staging;
mod table;
mod types;

use std::ops::ControlFlow;

use foldhash::HashMap;

use self::staging::Staging;
use self::table::Published;
use self::types::BY_BYTES;
use super::target::{Action, Each, Fault, RowMark, STATE_TABLE, Sent, Target, TargetTable};
use crate::db::Batch;
use crate::db::sqlserver::{Cell, Connection, PASSING, ResultPart, bracketed};
use crate::error::{Error, Result};
use crate::model::value::{Row, Text};
use crate::progress::Progress;
pub use crate::progress::Watch;

/// It gives up after half a second, so that the wait can be shown. A result of -1 says so.
const LOCK: &str = "DECLARE @result int; EXEC @result = sp_getapplock @Resource = @P1, @LockMode = 'Exclusive', \
    @LockOwner = 'Transaction', @LockTimeout = 500; SELECT @result";

struct SqlServer {
    connection: Connection,
    schema: String,
    watch: Watch,
    /// By the published table's name.
    staged: HashMap<Text, Staging>,
    staging_tables: usize,
}

pub fn open(url: &str, schema: &str, watch: &Watch) -> Sent<Box<dyn Target>> {
    table::check_name(schema)?;
    Ok(Box::new(SqlServer {
        connection: Connection::open(url, &watch.cancel)?,
        schema: schema.to_owned(),
        watch: watch.clone(),
        staged: HashMap::default(),
        staging_tables: 0,
    }))
}

impl SqlServer {
    fn exists(&mut self, name: &str) -> Sent<bool> {
        let name = table::qualified(&self.schema, name);
        Ok(!self.connection.rows("SELECT 1 WHERE OBJECT_ID(@P1) IS NOT NULL", &[&name])?.is_empty())
    }

    fn make_schema(&mut self) -> Sent<()> {
        if self.connection.rows("SELECT 1 WHERE SCHEMA_ID(@P1) IS NOT NULL", &[&self.schema])?.is_empty() {
            self.connection.run(&format!("CREATE SCHEMA {}", bracketed(&self.schema)), &[])?;
        }
        Ok(())
    }

    /// After a refusal, what was changed before it must not be committed.
    fn change(&mut self, work: impl FnOnce(&mut Self) -> Sent<()>) -> Sent<()> {
        work(self).inspect_err(|_| self.connection.close())
    }

    fn each_selected(&mut self, statement: &str, each: &mut dyn FnMut(&[Cell]) -> Result<()>) -> Sent<()> {
        self.connection.each(statement, &[], &mut |part| {
            if let ResultPart::Row(cells) = part {
                each(cells)?;
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

impl Target for SqlServer {
    fn begin(&mut self) -> Sent<()> {
        self.connection.run("BEGIN TRANSACTION", &[])?;
        // A lock's name is compared by bytes, and a schema's mostly without its case.
        let lock = format!("keybridge publish {}", self.schema.to_lowercase());
        self.change(|this| {
            loop {
                let rows = this.connection.rows(LOCK, &[&lock])?;
                match rows.first().and_then(|row| row.first()).map_or("", Text::as_str) {
                    "0" | "1" => return Ok(()),
                    "-1" => (this.watch.progress)(Progress::Waiting { holder: "another publish".into() }),
                    result => {
                        let error = Error::environment(format!("SQL Server: sp_getapplock gave no lock, but {result}"));
                        return Err(Fault { error: error.hint("nothing was changed; try again"), retry_for: PASSING });
                    }
                }
            }
        })
    }

    fn states(&mut self) -> Sent<Vec<(Text, Text)>> {
        let mut states = Vec::new();
        if self.exists(STATE_TABLE)? {
            let statement = format!("SELECT [name], [state] FROM {}", table::qualified(&self.schema, STATE_TABLE));
            self.each_selected(&statement, &mut |cells| {
                states.push((cells[0].text.clone(), cells[1].text.clone()));
                Ok(())
            })?;
        }
        Ok(states)
    }

    fn column_names(&mut self, table: &str) -> Sent<Option<Vec<Text>>> {
        if !self.exists(table)? {
            return Ok(None);
        }
        let statement = "SELECT name FROM sys.columns WHERE object_id = OBJECT_ID(@P1) ORDER BY column_id";
        Ok(Some(self.connection.rows(statement, &[&table::qualified(&self.schema, table)])?.concat()))
    }

    fn create(&mut self, table: &TargetTable) -> Sent<()> {
        self.change(|this| {
            this.make_schema()?;
            Published::new(&this.schema, table).create(&mut this.connection)
        })
    }

    fn alter(&mut self, was: &TargetTable, is: &TargetTable) -> Sent<()> {
        self.change(|this| Published::new(&this.schema, is).alter_from(was, &mut this.connection))
    }

    fn drop_table(&mut self, table: &str) -> Sent<()> {
        self.connection.run(&format!("DROP TABLE IF EXISTS {}", table::qualified(&self.schema, table)), &[])
    }

    fn each_mark(&mut self, table: &TargetTable, groups: Option<&[Text]>, each: Each<'_, RowMark>) -> Sent<()> {
        let mut statement = Published::new(&self.schema, table).select_marks();
        match groups {
            Some([]) => return Ok(()),
            Some(groups) => statement += staging::only_groups(&mut self.connection, groups)?.as_str(),
            None => {}
        }
        let number = |cell: &Cell| {
            cell.text.parse().map_err(|_| {
                Error::environment(format!("keybridge's own columns in {} were changed", table.name))
                    .hint("drop the table in the target, and publish again")
            })
        };
        self.each_selected(&statement, &mut |cells| {
            each(RowMark { group: cells[0].text.clone(), row: number(&cells[1])?, hash: number(&cells[2])? })
        })
    }

    fn each_row(&mut self, table: &TargetTable, each: crate::db::Each<'_>) -> Sent<()> {
        let mut row = Row::new();
        self.each_selected(&Published::new(&self.schema, table).select_rows(), &mut |cells| {
            let (mark, values) = cells.split_at(table::MARK_CELLS);
            row.clear();
            row.extend(mark.iter().map(|cell| cell.text.clone()));
            row.extend(values.iter().zip(&table.columns).map(|(cell, column)| types::canonical(column, &cell.text)));
            each(&mut row)
        })
    }

    fn stage(&mut self, table: &TargetTable, action: Action, rows: &Batch) -> Sent<()> {
        self.change(|this| {
            let mut staging = match this.staged.remove(&table.name) {
                Some(staging) => staging,
                None => {
                    this.staging_tables += 1;
                    Staging::create(&mut this.connection, table, this.staging_tables)?
                }
            };
            staging.add(&mut this.connection, table, action, rows)?;
            this.staged.insert(table.name.clone(), staging);
            Ok(())
        })
    }

    fn apply(&mut self, table: &TargetTable) -> Sent<()> {
        self.change(|this| {
            let (published, connection) = (Published::new(&this.schema, table), &mut this.connection);
            let Some(staging) = this.staged.remove(&table.name) else { return published.index_keys(connection) };
            let types = published.widen_for(&staging, connection)?;
            let has_rows = published.has_rows(connection)?;
            // Looking keys up needs the indexes, but an empty table is filled faster without.
            if has_rows {
                published.index_keys(connection)?;
            }
            let suspects = collisions::suspects(connection, &published, &staging, has_rows)?;
            published.take(&staging, &types, connection)?;
            if !has_rows {
                published.index_keys(connection)?;
            }
            collisions::refuse(connection, &published, &staging, &suspects)?;
            connection.run(&format!("DROP TABLE {}", staging.name), &[])
        })
    }

    fn commit(&mut self, name: &str, state: &str) -> Sent<()> {
        let states = table::qualified(&self.schema, STATE_TABLE);
        if !self.exists(STATE_TABLE)? {
            self.make_schema()?;
            let columns =
                format!("[name] nvarchar(450) {BY_BYTES} NOT NULL PRIMARY KEY, [state] nvarchar(max) NOT NULL");
            self.connection.run(&format!("CREATE TABLE {states} ({columns})"), &[])?;
        }
        let store = format!(
            "DELETE FROM {states} WHERE [name] = @P1; INSERT INTO {states} ([name], [state]) VALUES (@P1, @P2)"
        );
        self.connection.run(&store, &[&name, &state])?;
        self.connection.ignore_cancel()?;
        self.connection.run("COMMIT TRANSACTION", &[]).map_err(|fault| {
            if fault.retry_for.is_zero() {
                return fault;
            }
            let hint = "the target has all of this publish or none of it; publish again, which needs no repair";
            Fault { error: Error::in_doubt().hint(hint), ..fault }
        })
    }
}
