//! One row of a grid with the names of its columns.

use std::str::FromStr;

use crate::backend::{Content, GridColumn, guard};
use crate::error::{Error, Result};
use crate::model::value::{Text, Type};
use crate::model::words::quoted;
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;

#[derive(Clone, Copy)]
pub struct GridRow<'a> {
    pub columns: &'a [GridColumn],
    pub cells: &'a [Text],
}

impl<'a> GridRow<'a> {
    /// Empty for a column that the grid does not have.
    pub fn get(&self, name: &str) -> &'a str {
        self.pairs().find(|(column, _)| column.name == name).map_or("", |(_, cell)| cell)
    }

    /// A cell as a number or a status. An unreadable one is an error that names the column.
    pub fn parsed<T: FromStr>(&self, name: &str) -> Result<T> {
        self.parsed_by(name, |cell| cell.parse().ok())
    }

    pub fn parsed_by<T>(&self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let cell = self.get(name);
        parse(cell).ok_or_else(|| Error::environment(format!("this row's {name} cannot be read: {}", quoted(cell))))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&'a GridColumn, &'a Text)> + use<'a> {
        self.columns.iter().zip(self.cells)
    }

    /// The cell at this place as a steward reads it.
    pub fn shown(&self, at: usize, slot: Slot) -> StyledLine {
        let (column, cell) = (&self.columns[at], self.cells.get(at).map_or("", Text::as_str));
        match column.content() {
            Content::Plain => StyledLine::of(slot, text::cell(cell)),
            _ => StyledLine::of(slot, text::cell(&column.shown(cell, self.columns, self.cells))),
        }
    }

    /// A line per column.
    pub fn listed(&self) -> Vec<StyledLine> {
        let headings = self.columns.iter().map(|column| text::width(&column.heading(self.columns)));
        let room = headings.max().unwrap_or(0).min(24) + 2;
        let line = |(column, cell): (&GridColumn, &Text)| {
            StyledLine::of(Slot::Muted, text::padded(&text::safe(&column.heading(self.columns)), room))
                .hanging()
                .and(Slot::Text, text::value(&column.shown(cell, self.columns, self.cells)))
        };
        self.pairs().map(line).collect()
    }

    /// The columns that have a value, run together.
    pub(super) fn flowing(&self) -> StyledLine {
        self.pairs().filter(|(_, cell)| !cell.is_empty()).fold(StyledLine::default(), |line, (column, cell)| {
            let shown = text::cell(&column.shown(cell, self.columns, self.cells));
            line.and(Slot::Muted, format!("{} ", column.heading(self.columns))).and(Slot::Text, format!("{shown}  "))
        })
    }
}

/// As a spreadsheet takes it from the clipboard, with no text cell that it would run.
pub fn tab_separated(columns: &[GridColumn], records: &[GridRow]) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    let _ = writer.write_record(columns.iter().map(|column| column.name.as_str()));
    for record in records {
        let cells = record
            .pairs()
            .map(|(column, cell)| guard(cell, if column.is_numeric() { Type::Decimal } else { Type::Text }));
        let _ = writer.write_record(cells.map(|cell| cell.into_owned()));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
