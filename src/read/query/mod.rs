//! Reads the result of one SQL statement as a table, over a connection that only reads.
//!
//! [`open`] picks a `Driver` by the URL's scheme (`postgres:`, `sqlserver:`, `sqlite:` or `odbc:`) and asks it for the
//! statement's columns. Each walk of the table then connects and runs the statement anew, and streams its rows.
//! Where the caller keeps copies, a whole walk leaves its `answer` there, and later ones read that instead.
//!
//! A driver's errors may repeat the URL, so `secret` takes the passwords out before anyone sees them.

mod answer;
mod driver;
#[cfg(feature = "odbc")]
mod odbc;
mod postgres;
mod secret;
mod sqlite;
mod sqlserver;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use self::answer::Answer;
use self::answer::Recording;
use self::driver::{Column, Driver, Failure};
use super::copies::Copies;
use super::header;
use super::input::{Cell, Wanted};
use super::table::{Layout, RowBuffer, Table, Visit};
use crate::error::{Error, Result};
use crate::model::value::Type;
use crate::model::words::quoted;

const NAME: &str = "the source query";

pub struct QueryTable<'a> {
    driver: &'static dyn Driver,
    url: &'a str,
    statement: &'a str,
    columns: Vec<Column>,
    layout: Layout,
    copies: &'a Copies,
}

pub fn open<'a>(url: &'a str, statement: &'a str, wanted: &[Wanted], copies: &'a Copies) -> Result<QueryTable<'a>> {
    let url = url.trim();
    let driver: &dyn Driver = match url.split_once(':').map(|(scheme, _)| scheme) {
        Some("postgres" | "postgresql") => &postgres::Postgres,
        Some("sqlserver") => &sqlserver::SqlServer,
        Some("sqlite") => &sqlite::Sqlite,
        #[cfg(feature = "odbc")]
        Some("odbc") => &odbc::Odbc,
        #[cfg(not(feature = "odbc"))]
        Some("odbc") => {
            return Err(Error::usage("this keybridge was built without ODBC").hint("build it with --features odbc"));
        }
        _ if std::path::Path::new(url).is_file() => &sqlite::Sqlite,
        _ => {
            return Err(Error::usage("the source's URL is of no known kind, and is no SQLite file")
                .hint("it must start with postgres://, sqlserver://, sqlite: or odbc:"));
        }
    };
    let columns = match kept_answer(copies, statement) {
        Some(answer) => answer.columns.clone(),
        None => driver.columns(url, statement).map_err(|failure| failed(&failure, url))?,
    };
    if columns.is_empty() {
        return Err(Error::usage("the statement returns no columns").at(NAME).hint("write one SELECT"));
    }
    let headers = columns.iter().map(|column| header::tidy(&column.name)).collect();
    let layout = Layout { name: NAME.into(), headers, point_by_default: true, ..Layout::default() };
    refuse_instants_as_dates(&columns, &layout, wanted)?;
    Ok(QueryTable { driver, url, statement, columns, layout, copies })
}

fn kept_answer(copies: &Copies, statement: &str) -> Option<Arc<Answer>> {
    copies.answer().filter(|answer| answer.statement == statement)
}

/// A file shows the day where the value was written. Here only the day in UTC is known, which is another near midnight.
fn refuse_instants_as_dates(columns: &[Column], layout: &Layout, wanted: &[Wanted]) -> Result<()> {
    for (wanted, position) in wanted.iter().zip(header::positions(layout, wanted)?) {
        let Some(column) = position.map(|position| &columns[position]) else { continue };
        if column.is_instant && wanted.cell == Cell::Typed(Type::Date) {
            let name = quoted(&column.name);
            return Err(Error::refused(format!(
                "the column {name} is a timestamptz, whose day depends on the time zone"
            ))
            .at(NAME)
            .hint(format!(
                "name the zone in the query, as in CAST({name} AT TIME ZONE 'Europe/Berlin' AS date) AS {name}"
            )));
        }
    }
    Ok(())
}

fn failed(failure: &Failure, url: &str) -> Error {
    let own_hint = failure.downcast_ref::<Error>().and_then(|error| error.hint.as_deref());
    Error::environment(secret::without_passwords(&failure.to_string(), url))
        .at(NAME)
        .hint(own_hint.unwrap_or("check the source's URL, and that its query is one statement that only reads"))
}

impl Table for QueryTable<'_> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn scan(&self, visit: &mut Visit<'_>) -> Result<Vec<String>> {
        let kept = kept_answer(self.copies, self.statement);
        let mut recording = (kept.is_none() && self.copies.keeps_any()).then(Recording::start).transpose()?;
        let mut line = 0;
        let mut last = Ok(ControlFlow::Continue(()));
        let mut each = |buffer: &RowBuffer| {
            line += 1;
            let row = buffer.row(line, 0);
            last = row
                .check_size()
                .map_err(|error| error.at(self.layout.place(line)))
                .and_then(|()| recording.as_mut().map_or(Ok(()), |recording| recording.push(&row, self.columns.len())))
                .and_then(|()| visit(&row));
            *last.as_ref().unwrap_or(&ControlFlow::Break(()))
        };
        let fetched = match kept {
            Some(answer) => answer.rows(&mut each),
            None => self.driver.rows(self.url, self.statement, &mut each).map_err(|failure| failed(&failure, self.url)),
        };
        let is_whole = last?.is_continue();
        fetched?;
        if let Some(recording) = recording.filter(|_| is_whole) {
            self.copies.keep_answer(recording.finish(self.statement, &self.columns)?);
        }
        Ok(vec![format!("{} query", self.driver.name())])
    }
}
