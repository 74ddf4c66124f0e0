//! The grid that shows any query's rows, with a cursor, a filter, a sort and a selection.
//!
//! A table may have millions of rows, so `window` fetches only those near the cursor. `columns` decides which columns
//! fit, `input` handles keys and clicks, and `draw` draws the rows with the draft's edits laid over them. `pane`
//! shows more of the current row, and `total` adds up the selection. A screen
//! describes its grid with a [`GridSpec`], and reads a row by the names of its columns through [`GridRow`].

mod columns;
mod draw;
mod input;
mod pane;
mod row;
mod spec;
mod total;
mod window;

use std::sync::Arc;

use indexmap::IndexSet;
use ratatui::layout::Rect;

use self::columns::Columns;
use self::pane::Pane;
pub use self::row::GridRow;
pub use self::spec::{GridSpec, Mark, UNREADABLE};
use self::total::SelectionTotal;
pub use self::total::caveat;
use self::window::{RowWindow, UNKNOWN_TOTAL};
use super::input::TextInput;
use super::scroll::top_for;
use crate::backend::{Dataset, GridColumn, Offset, Page, Query};
use crate::error::Error;
use crate::model::steward::StewardTable;
use crate::model::value::{Row, Text, Type};
use crate::model::words::grouped;
use crate::tui::jobs::{Fetch, Task};
use crate::tui::state::context::Context;

const MOST_SELECTED: usize = 100_000;
/// Rows that the draft adds stand above the stored ones, up to this many; the draft's own screen shows all.
const MOST_PINNED: usize = 1000;

pub struct Grid {
    pub title: String,
    pub spec: &'static GridSpec,
    query: Query,
    rows: RowWindow,
    pinned: Fetch<(u64, String), Page>,
    columns: Columns,
    /// Positions count the pinned rows first.
    cursor: u64,
    top: u64,
    selected: IndexSet<Row>,
    selecting: Option<Task<Page>>,
    writes_seen: u64,
    /// The rows in sight are from before this interface's last write.
    predates_write: bool,
    typing: Option<TextInput>,
    pane: Pane,
    total: SelectionTotal,
    /// Where the rows were last drawn, under their heading.
    body: Rect,
}

impl Grid {
    pub fn new(title: impl Into<String>, dataset: Dataset, spec: &'static GridSpec) -> Self {
        Self {
            title: title.into(),
            spec,
            query: Query::of(dataset),
            rows: RowWindow::default(),
            pinned: Fetch::default(),
            columns: Columns::default(),
            cursor: 0,
            top: 0,
            selected: IndexSet::new(),
            selecting: None,
            writes_seen: 0,
            predates_write: false,
            typing: None,
            pane: Pane::default(),
            total: SelectionTotal::default(),
            body: Rect::new(0, 0, 80, 24),
        }
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The steward table that it shows, if any.
    pub fn table(&self) -> Option<StewardTable> {
        match self.query.dataset {
            Dataset::Steward(table) => Some(table),
            _ => None,
        }
    }

    /// Other rows of the same kind; the cursor and the filter stay.
    pub fn set_dataset(&mut self, dataset: Dataset) {
        if self.query.dataset != dataset {
            self.query.dataset = dataset;
            self.selected.clear();
        }
    }

    pub fn set_query(&mut self, query: Query) {
        if self.query != query {
            // A selection must never hold rows that the filter hides.
            if self.query.filter != query.filter {
                self.selected = IndexSet::new();
                self.selecting = None;
            }
            self.query = query;
            self.cursor = 0;
            self.top = 0;
        }
    }

    pub fn set_filter(&mut self, filter: &str) {
        self.set_query(Query { filter: filter.trim().to_owned(), ..self.query.clone() });
    }

    pub fn narrow(&mut self, term: &str) {
        self.set_filter(&format!("{} {term}", self.query.filter));
    }

    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// The rows in sight are those of the current filter and sort.
    pub fn is_current(&self) -> bool {
        self.rows.shown_query() == Some(&self.query)
    }

    pub fn has_columns(&self) -> bool {
        self.column().is_some()
    }

    pub fn is_selecting(&self) -> bool {
        self.selecting.is_some()
    }

    /// The row that belongs at the cursor is still on its way.
    pub fn awaits_rows(&self) -> bool {
        self.pinned.is_pending() || (self.rows.is_fetching() && (self.predates_write || self.current().is_none()))
    }

    fn pinned(&self) -> &[Row] {
        self.pinned.value().map_or(&[], |page| &page.rows)
    }

    fn length(&self) -> u64 {
        self.pinned().len() as u64 + self.rows.length()
    }

    fn row(&self, position: u64) -> Option<&Row> {
        match position.checked_sub(self.pinned().len() as u64) {
            Some(stored) => self.rows.get(stored),
            None => self.pinned().get(position as usize),
        }
    }

    fn record<'a>(&'a self, cells: &'a [Text]) -> GridRow<'a> {
        GridRow { columns: self.rows.columns(), cells }
    }

    pub fn current(&self) -> Option<GridRow<'_>> {
        self.row(self.cursor).filter(|_| self.is_current()).map(|row| self.record(row))
    }

    /// The selection, or else the row at the cursor.
    pub fn chosen(&self) -> Vec<GridRow<'_>> {
        match self.selected.is_empty() {
            true => self.current().into_iter().collect(),
            false => self.selected.iter().map(|row| self.record(row)).collect(),
        }
    }

    pub fn has_selection(&self) -> bool {
        !self.selected.is_empty()
    }

    pub fn columns(&self) -> &[GridColumn] {
        self.rows.columns()
    }

    /// The column at the cursor if it has dates, and else the first that has.
    pub fn date_column(&self) -> Option<&GridColumn> {
        self.column().into_iter().chain(self.columns()).find(|column| {
            let name = column.name.as_str();
            matches!(column.kind, Type::Date | Type::Timestamp)
                || self.spec.times.contains(&name)
                || matches!(name, "valid_from" | "valid_to" | "month")
        })
    }

    pub fn deselect(&mut self) {
        self.selected.clear();
    }

    pub fn column(&self) -> Option<&GridColumn> {
        self.rows.columns().get(self.columns.current()?)
    }

    /// The cell at the cursor, if its column holds IDs.
    pub fn id_at_cursor(&self) -> Option<&str> {
        let name = &self.column()?.name;
        let record = self.current()?;
        (name.ends_with("_id") || name.ends_with("_source") || name == "value").then(|| record.get(name))
    }

    pub fn sync(&mut self, cx: &mut Context) {
        if std::mem::replace(&mut self.writes_seen, cx.writes) != cx.writes {
            self.selected.clear();
            self.predates_write = true;
            cx.jobs.outdate();
        }
        self.pin_drafted_rows(cx);
        self.collect_selection(cx);
        // A page may bring the total, and the total may move the cursor to another page.
        for _ in 0..2 {
            let stored_top = self.top.saturating_sub(self.pinned().len() as u64);
            self.rows.sync(&mut cx.jobs, &self.query, stored_top, self.body.height.into());
            if self.is_current() {
                self.keep_cursor_in_rows();
            }
        }
        self.predates_write &= self.rows.is_fetching();
        self.sync_total();
        self.sync_pane(cx);
    }

    fn keep_cursor_in_rows(&mut self) {
        if let Some(total) = self.rows.total().filter(|_| self.cursor > UNKNOWN_TOTAL / 2) {
            self.cursor = (self.cursor + total).saturating_sub(UNKNOWN_TOTAL);
            self.top = (self.top + total).saturating_sub(UNKNOWN_TOTAL);
        }
        self.cursor = self.cursor.min(self.length().saturating_sub(1));
        self.top = top_for(self.cursor, self.top, self.body.height.into(), self.length());
    }

    fn pin_drafted_rows(&mut self, cx: &mut Context) {
        let Some(table) = self.table().filter(|_| !cx.draft.is_empty() && !self.rows.columns().is_empty()) else {
            self.pinned = Fetch::default();
            return;
        };
        let entries = cx.draft.entries().clone();
        let columns = self.rows.columns().to_vec();
        let before = self.pinned().len();
        let key = (cx.draft.version(), self.query.filter.clone());
        self.pinned.want(&mut cx.jobs, key, move |backend, (_, filter)| {
            let added =
                entries.iter().map(|entry| &entry.edit).filter(|edit| edit.table == table && edit.before.is_none());
            let widened =
                |row: &Row| row.iter().cloned().chain(std::iter::repeat(Text::default())).take(columns.len()).collect();
            let rows = added.filter_map(|edit| edit.after.as_ref()).map(widened).collect();
            let dataset = Dataset::Given(Arc::new(Page { columns, rows }));
            backend.page(&Query { dataset, filter: filter.clone(), sort: None }, Offset::FromEnd(0), MOST_PINNED)
        });
        if self.pinned().len() > before {
            self.cursor = before as u64;
        }
    }

    fn collect_selection(&mut self, cx: &mut Context) {
        let Some(answer) = self.selecting.as_ref().and_then(Task::finished) else { return };
        self.selecting = None;
        match answer {
            Ok(page) if page.rows.len() > MOST_SELECTED => cx.fail(
                &Error::refused(format!("a selection holds at most {} rows", grouped(MOST_SELECTED)))
                    .hint("filter first, or export the view"),
            ),
            Ok(page) => self.selected = self.pinned().iter().cloned().chain(page.rows).collect(),
            Err(error) => cx.fail(&error),
        }
    }

    /// Whether Esc has something to stop or clear here.
    pub fn can_go_back(&self) -> bool {
        self.is_searching() || self.selecting.is_some() || !self.selected.is_empty() || !self.query.filter.is_empty()
    }

    /// A new filter or sort is under way, or has failed, while the rows of the last one are still shown.
    fn is_searching(&self) -> bool {
        self.rows.shown_query().is_some_and(|shown| shown.dataset == self.query.dataset && *shown != self.query)
    }

    pub fn is_counting(&self) -> bool {
        self.rows.is_counting()
    }
}
