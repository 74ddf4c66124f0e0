//! The one grid: cursor, filter, sort and selection over any query, with the draft's edits laid over its rows.

mod columns;
mod record;
mod rows;
mod view;

use std::sync::Arc;

use indexmap::IndexSet;
use ratatui::layout::{Position, Rect};

use self::columns::Columns;
pub use self::record::Record;
use self::rows::{FAR, Rows};
use super::input::Input;
use super::scroll::{moved, top_for};
use crate::backend::{Dataset, GridColumn, Offset, Page, Query, Sort, filter_term};
use crate::error::Error;
use crate::model::steward::StewardTable;
use crate::model::value::{Row, Text};
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, Scope};
use crate::tui::context::{Context, Effect};
use crate::tui::dialogs::{self, Reader, ValueCounts};
use crate::tui::jobs::{Fetch, Task};
use crate::tui::keys::Key;
use crate::tui::text::Line;
use crate::tui::theme::Slot;

const MOST_SELECTED: usize = 100_000;
/// Rows that the draft adds stand above the stored ones, up to this many; the draft's own screen shows all.
const MOST_PINNED: usize = 1000;
/// Terminals drop longer clipboard sequences without a word.
const LONGEST_COPY: usize = 700_000;

/// A sign in the gutter, and the colour of its row.
pub type Mark = (char, Slot);

/// What is particular to one kind of grid.
pub struct Look {
    pub scopes: &'static [Scope],
    /// These columns come first, and are narrowed until they fit together.
    pub lead: &'static [&'static str],
    /// These come last.
    pub trail: &'static [&'static str],
    /// Columns of timestamps that are shown to the minute.
    pub times: &'static [&'static str],
    /// What to do next when there are no rows.
    pub empty: &'static str,
    /// For a row that needs attention.
    pub mark: fn(&Record) -> Option<Mark>,
    /// Said under the grid about the row at the cursor.
    pub note: Option<fn(&Record) -> Line>,
}

impl Look {
    pub const PLAIN: Self =
        Self { scopes: &[], lead: &[], trail: &[], times: &[], empty: "No rows.", mark: |_| None, note: None };
}

pub struct Grid {
    pub title: String,
    pub look: &'static Look,
    query: Query,
    rows: Rows,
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
    typing: Option<Input>,
    detail: bool,
    /// Where the rows were last drawn, under their heading.
    body: Rect,
}

impl Grid {
    pub fn new(title: impl Into<String>, dataset: Dataset, look: &'static Look) -> Self {
        Self {
            title: title.into(),
            look,
            query: Query::of(dataset),
            rows: Rows::default(),
            pinned: Fetch::default(),
            columns: Columns::default(),
            cursor: 0,
            top: 0,
            selected: IndexSet::new(),
            selecting: None,
            writes_seen: 0,
            predates_write: false,
            typing: None,
            detail: false,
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
                (self.selected, self.selecting) = (IndexSet::new(), None);
            }
            (self.query, self.cursor, self.top) = (query, 0, 0);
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

    fn record<'a>(&'a self, cells: &'a [Text]) -> Record<'a> {
        Record { columns: self.rows.columns(), cells }
    }

    pub fn current(&self) -> Option<Record<'_>> {
        self.row(self.cursor).filter(|_| self.is_current()).map(|row| self.record(row))
    }

    /// The selection, or else the row at the cursor.
    pub fn chosen(&self) -> Vec<Record<'_>> {
        match self.selected.is_empty() {
            true => self.current().into_iter().collect(),
            false => self.selected.iter().map(|row| self.record(row)).collect(),
        }
    }

    pub fn deselect(&mut self) {
        self.selected.clear();
    }

    fn column(&self) -> Option<&GridColumn> {
        self.rows.columns().get(self.columns.current()?)
    }

    /// The cell at the cursor, if its column holds IDs.
    pub fn id_at_cursor(&self) -> Option<&str> {
        let (name, record) = (&self.column()?.name, self.current()?);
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
    }

    fn keep_cursor_in_rows(&mut self) {
        if let Some(total) = self.rows.total().filter(|_| self.cursor > FAR / 2) {
            self.cursor = (self.cursor + total).saturating_sub(FAR);
            self.top = (self.top + total).saturating_sub(FAR);
        }
        self.cursor = self.cursor.min(self.length().saturating_sub(1));
        self.top = top_for(self.cursor, self.top, self.body.height.into(), self.length());
    }

    fn pin_drafted_rows(&mut self, cx: &mut Context) {
        let Some(table) = self.table().filter(|_| !cx.draft.is_empty() && !self.rows.columns().is_empty()) else {
            self.pinned = Fetch::default();
            return;
        };
        let (entries, columns, before) =
            (cx.draft.entries().clone(), self.rows.columns().to_vec(), self.pinned().len());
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

    fn go_back(&mut self) {
        if self.typing.take().is_some() {
            self.set_filter("");
        } else if let Some(shown) = self.rows.shown_query().filter(|_| self.is_searching()) {
            self.set_query(shown.clone());
        } else if self.selecting.is_some() || !self.selected.is_empty() {
            (self.selecting, self.selected) = (None, IndexSet::new());
        } else if !self.query.filter.is_empty() {
            self.set_filter("");
        } else {
            self.rows.stop_counting();
        }
    }

    fn go(&mut self, command: Command) {
        let Some(mut target) = moved(self.cursor, command, self.body.height.into(), self.length().saturating_sub(1))
        else {
            return;
        };
        // Without a total, only the fetched rows are known to exist.
        if self.rows.total().is_none() && !matches!(command, Command::First | Command::Last) {
            let (span, pinned) = (self.rows.span(), self.pinned().len() as u64);
            let first = if span.start > FAR / 2 { span.start + pinned } else { 0 };
            target = target.clamp(first.min(self.cursor), (span.end + pinned).saturating_sub(1).max(self.cursor));
        }
        self.cursor = target;
        self.top = top_for(self.cursor, self.top, self.body.height.into(), self.length());
    }

    fn sort(&mut self) {
        let Some(column) = self.column().map(|column| column.name.clone()) else { return };
        let sort = match &self.query.sort {
            Some(sort) if sort.column == column && sort.descending => None,
            sort => Some(Sort { descending: sort.as_ref().is_some_and(|sort| sort.column == column), column }),
        };
        self.set_query(Query { sort, ..self.query.clone() });
    }

    fn copy(&self, cx: &mut Context) {
        let records = self.chosen();
        let text = record::tab_separated(self.rows.columns(), &records);
        if text.len() > LONGEST_COPY {
            return cx.warn("Too much for a terminal's clipboard; export the view instead");
        }
        cx.tell(format!("Copied {} with the headings", counted(records.len() as u64, "row")));
        cx.effects.push(Effect::Copy(text));
    }

    /// False for a command that is not a grid's.
    pub fn run(&mut self, command: Command, cx: &mut Context) -> bool {
        let column = self.column().map(|column| column.name.clone()).unwrap_or_default();
        match command {
            _ if command.moves_the_cursor() => self.go(command),
            Command::Left | Command::Right => self.columns.step(command == Command::Right),
            Command::Back => self.go_back(),
            Command::Enter if self.is_typing() => self.typing = None,
            Command::Filter if self.query.filter.is_empty() => self.typing = Some(Input::default()),
            Command::Filter => self.typing = Some(Input::holding(&format!("{} ", self.query.filter))),
            Command::FilterByCell => {
                let term = self.current().map(|record| filter_term(&column, record.get(&column)));
                self.narrow(&term.unwrap_or_default());
            }
            Command::Sort => self.sort(),
            Command::ValueCounts if !column.is_empty() => cx.open(ValueCounts::new(self.query.clone(), column)),
            Command::Detail => self.detail = !self.detail,
            Command::Inspect => {
                self.current().into_iter().for_each(|record| cx.open(Reader::new(&self.title, record.listed())))
            }
            Command::Select => {
                if let Some(row) = self.current().map(|record| record.cells.to_vec())
                    && !self.selected.shift_remove(&row)
                {
                    self.selected.insert(row);
                }
                self.go(Command::Down);
            }
            Command::SelectAll => {
                let query = self.query.clone();
                self.selecting =
                    Some(cx.jobs.run(move |backend| backend.page(&query, Offset::FromStart(0), MOST_SELECTED + 1)));
            }
            Command::Copy => self.copy(cx),
            Command::Export => cx.open(dialogs::export(&self.title, self.query.clone())),
            _ => return false,
        }
        true
    }

    pub fn type_key(&mut self, key: Key) {
        self.edit_filter(|input| _ = input.type_key(key));
    }

    pub fn paste(&mut self, text: &str) {
        self.edit_filter(|input| input.paste(text));
    }

    fn edit_filter(&mut self, edit: impl FnOnce(&mut Input)) {
        if let Some(input) = &mut self.typing {
            edit(input);
            let filter = input.text().to_owned();
            self.set_filter(&filter);
        }
    }

    /// On a cell it moves the cursor; on a heading it sorts.
    pub fn click(&mut self, at: Position) {
        let on_heading = at.y + 1 == self.body.y;
        let position = self.top + u64::from(at.y.saturating_sub(self.body.y));
        if on_heading && self.columns.click(at.x) {
            self.sort();
        } else if self.body.contains(at) && self.row(position).is_some() {
            self.columns.click(at.x);
            self.cursor = position;
        }
    }
}
