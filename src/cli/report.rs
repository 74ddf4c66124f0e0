//! A command's answer, for people or as JSON. All printing happens here, so no user's text reaches a terminal raw.

use std::io::Write;

use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use crate::backend::Page;
use crate::error::{Error, ErrorKind};
use crate::model::words::printable;

pub const DONE: u8 = 0;
pub const REFUSED: u8 = 1;
pub const WRONG_CALL: u8 = 2;
pub const WITH_REJECTS: u8 = 3;
pub const PARTLY_LOADED: u8 = 4;

type JsonWriter = Box<dyn FnOnce(&mut dyn Write) -> std::io::Result<()>>;

#[derive(Default)]
pub struct Report {
    pub json: Value,
    /// Writes the JSON instead, where it is too large to hold.
    pub streamed_json: Option<JsonWriter>,
    /// For standard output, unless JSON is asked for.
    lines: Vec<String>,
    /// For standard error.
    messages: Vec<String>,
    pub status: u8,
    /// Something was stored, which the user must learn even if nobody reads the output.
    pub stored: bool,
}

pub fn status_of(error: &Error) -> u8 {
    match error.kind {
        ErrorKind::Refused | ErrorKind::Cancelled => REFUSED,
        ErrorKind::Usage | ErrorKind::Environment | ErrorKind::InDoubt => WRONG_CALL,
    }
}

impl Report {
    pub fn new(json: impl serde::Serialize) -> Self {
        Self { json: json!(json), ..Self::default() }
    }

    /// Text of our own, such as a script or the help.
    pub fn text(text: String) -> Self {
        Self { lines: text.lines().map(str::to_owned).collect(), ..Self::new(json!({ "text": text })) }
    }

    pub fn failure(error: Error) -> Self {
        let mut report = Self { status: status_of(&error), ..Self::new(json!({ "error": error })) };
        report.complain("error", &error);
        report
    }

    /// A page as a list of objects under `name`, and as a table of these of its columns.
    pub fn page(name: &str, page: &Page, shown: &[&str], if_empty: &str) -> Self {
        let object = |row: &Vec<_>| {
            let cell = |(column, value): (&crate::backend::GridColumn, &crate::model::value::Text)| {
                (
                    column.name.to_string(),
                    value.parse::<i64>().ok().filter(|_| column.is_numeric()).map_or_else(|| json!(value), Value::from),
                )
            };
            page.columns.iter().zip(row).map(cell).collect::<Map<_, _>>()
        };
        let mut report = Self::new(json!({ name: page.rows.iter().map(object).collect::<Vec<_>>() }));
        let positions: Vec<_> =
            shown.iter().filter_map(|name| page.columns.iter().position(|column| column.name == *name)).collect();
        report.table(
            shown,
            page.rows.iter().map(|row| positions.iter().map(|&at| row[at].to_string()).collect()).collect(),
            if_empty,
        );
        report
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.lines.push(printable(line.as_ref()));
    }

    pub fn message(&mut self, message: impl AsRef<str>) {
        self.messages.push(printable(message.as_ref()));
    }

    pub fn complain(&mut self, about: &str, error: &Error) {
        self.message(format!("{about}: {error}"));
        for (index, line) in error.hint.iter().flat_map(|hint| hint.lines()).enumerate() {
            self.message(format!("{} {line}", if index == 0 { "  hint:" } else { "       " }));
        }
    }

    /// Columns that are empty throughout are left out.
    pub fn table(&mut self, header: &[&str], rows: Vec<Vec<String>>, if_empty: &str) {
        if rows.is_empty() {
            if !if_empty.is_empty() {
                self.lines.push(if_empty.to_owned());
            }
            return;
        }
        let filled: Vec<usize> =
            (0..header.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
        let all = [header.iter().map(|name| (*name).to_owned()).collect()].into_iter().chain(rows);
        let all: Vec<Vec<String>> =
            all.map(|row: Vec<String>| filled.iter().map(|&column| printable(&row[column])).collect()).collect();
        let widths: Vec<usize> = (0..filled.len())
            .map(|column| all.iter().map(|row| row[column].width()).max().unwrap_or(0).min(60))
            .collect();
        for row in all {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width()))));
            self.lines.push(cells.collect::<Vec<_>>().join("  ").trim_end().to_owned());
        }
    }

    /// Returns the exit status.
    pub fn print(mut self, json: bool) -> u8 {
        let lines = if json { vec![self.json.to_string()] } else { std::mem::take(&mut self.lines) };
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        let written = match self.streamed_json.take().filter(|_| json) {
            Some(write) => write(&mut out).and_then(|()| writeln!(out)),
            None => lines.iter().try_for_each(|line| writeln!(out, "{line}")),
        };
        match written.and_then(|()| out.flush()) {
            Ok(()) => {}
            Err(error) if self.stored => {
                self.message(format!("the work is stored, but its report could not be printed: {error}"))
            }
            // Whoever reads has seen enough, as `head` has.
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
            Err(error) => {
                self.message(format!("error: cannot print the answer: {error}"));
                self.status = WRONG_CALL;
            }
        }
        for message in &self.messages {
            let _ = writeln!(std::io::stderr(), "{message}");
        }
        self.status
    }
}
