//! The pane that follows the cursor: a mapping's two records, a held group's rows, a change's rows, or else the row.
//!
//! Which it is follows from the grid's dataset. A wide screen has it beside the rows, and a narrow one below them.

use ratatui::layout::Rect;

use super::{Grid, GridRow};
use crate::backend::{
    Backend, Dataset, HeldIn, HeldSelection, LoggedEdit, MatchScope, Offset, Page, PairedCell, Query,
};
use crate::error::Result;
use crate::model::steward::StewardTable;
use crate::model::types::{NewId, WarehouseId, Year};
use crate::model::words::counted;
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, padded, split_bottom, split_left, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::preview;
use crate::tui::widgets::table::{self, Column, Overflow};

const WIDE: u16 = 130;
const MOST_ROWS: usize = 60;

#[derive(Clone, PartialEq)]
enum Subject {
    Mapping { scope: MatchScope, old_id: WarehouseId, new_id: NewId },
    HeldGroup { rows: HeldSelection, count: u64 },
    Change { change: i64, count: u64 },
}

enum Found {
    Records(Vec<PairedCell>),
    Rows(Page),
    Edits(Vec<LoggedEdit>),
}

#[derive(Default)]
pub struct Pane {
    /// The steward has hidden it where it is shown unasked, or the other way round.
    pub is_toggled: bool,
    /// As of the last frame.
    is_shown: bool,
    is_beside: bool,
    asked: Option<Subject>,
    found: Fetch<Subject, Found>,
}

impl Subject {
    fn of(dataset: &Dataset, row: &GridRow) -> Option<Self> {
        Some(match dataset {
            Dataset::Steward(StewardTable::Mappings) => {
                let (domain, country) = (row.get("domain").into(), row.get("country").into());
                let scope = MatchScope { domain, country, year: Year::in_cell(row.get("year")) };
                Self::Mapping { scope, old_id: row.get("old_id").into(), new_id: row.get("new_id").into() }
            }
            Dataset::HeldGroups => {
                let rows = HeldSelection {
                    feed: row.get("feed").into(),
                    cause: Some(row.parsed("cause").ok()?),
                    value: Some(row.get("value").into()),
                    country: Some(HeldIn::typed(row.get("country"))),
                    ..HeldSelection::default()
                };
                Self::HeldGroup { rows, count: row.parsed("rows").ok()? }
            }
            Dataset::Changes => Self::Change { change: row.parsed("change").ok()?, count: row.parsed("rows").ok()? },
            _ => return None,
        })
    }

    fn fetch(backend: &mut Backend, subject: &Self) -> Result<Found> {
        match subject {
            Self::Mapping { scope, old_id, new_id } => backend.paired_cells(scope, old_id, new_id).map(Found::Records),
            Self::HeldGroup { rows, .. } => backend
                .page(&Query::of(Dataset::HeldRows(rows.clone())), Offset::FromStart(0), MOST_ROWS)
                .map(Found::Rows),
            Self::Change { change, .. } => backend.first_edits(*change, MOST_ROWS).map(Found::Edits),
        }
    }

    fn title(&self) -> String {
        match self {
            Self::Mapping { scope, .. } => format!("The two records · {} in {}", scope.domain, scope.country),
            Self::HeldGroup { rows, count } => {
                format!("{} of {} · {}", counted(*count, "row"), rows.feed, rows.value.as_deref().unwrap_or_default())
            }
            Self::Change { change, count } => format!("Change {change} · {}", counted(*count, "row")),
        }
    }
}

impl Grid {
    /// One request at a time, and only once the rows are there, so that a held key never queues work.
    pub(super) fn sync_pane(&mut self, cx: &mut Context) {
        if let Some(asked) = self.pane.asked.clone().filter(|_| self.pane.found.is_working()) {
            self.pane.found.want(&mut cx.jobs, asked, Subject::fetch);
        }
        if self.pane.is_shown && !self.pane.found.is_working() && !self.rows.is_fetching() {
            self.pane.asked = self.subject(cx);
            if let Some(subject) = self.pane.asked.clone() {
                self.pane.found.want(&mut cx.jobs, subject, Subject::fetch);
            }
        }
    }

    fn subject(&self, cx: &Context) -> Option<Subject> {
        let (row, _) = self.shown_row(self.cursor, cx)?;
        Subject::of(&self.query.dataset, &self.record(&row))
    }

    /// Draws the pane if there is room beside the rows, and returns what is left for their frame.
    pub fn draw_pane_beside(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) -> Rect {
        let is_live = matches!(self.query.dataset, Dataset::HeldGroups | Dataset::Changes);
        self.pane.is_beside = area.width >= WIDE;
        let is_usual =
            if self.pane.is_beside { self.query.dataset != Dataset::Runs } else { is_live && area.height >= 18 };
        self.pane.is_shown = is_usual != self.pane.is_toggled;
        if !self.pane.is_shown || !self.pane.is_beside || self.length() == 0 {
            return area;
        }
        let tenths = if is_live || self.table() == Some(StewardTable::Mappings) { 6 } else { 7 };
        let (rows, pane) = split_left(area, usize::from(area.width) * tenths / 10);
        let (title, lines) = self.pane_text(usize::from(pane.width) - 4, cx);
        let inside = canvas.frame(pane, &StyledLine::of(Slot::Heading, title), Slot::Border);
        canvas.paragraph(padded(inside), &lines);
        rows
    }

    /// The same inside the frame of a narrow grid.
    pub(super) fn draw_pane_below(&self, canvas: &mut Canvas, area: Rect, cx: &Context) -> Rect {
        if !self.pane.is_shown || self.pane.is_beside || self.length() == 0 {
            return area;
        }
        let (rows, pane) = split_bottom(area, usize::from(area.height) * 2 / 5);
        let (rule, pane) = split_top(pane, 1);
        let (title, lines) = self.pane_text(padded(pane).width.into(), cx);
        canvas.divider(rule, &StyledLine::of(Slot::Heading, title), Slot::Focus);
        canvas.paragraph(padded(pane), &lines);
        rows
    }

    /// Until the next answer has come, the last one stays, under its own title.
    fn pane_text(&self, room: usize, cx: &Context) -> (String, Vec<StyledLine>) {
        let Some((row, _)) = self.shown_row(self.cursor, cx) else { return Default::default() };
        let row = self.record(&row);
        let whole_row = || if self.pane.is_beside { row.listed() } else { vec![row.flowing()] };
        let Some(subject) = self.subject(cx) else { return ("This row".into(), whole_row()) };
        if let Some(error) = self.pane.found.error() {
            return (subject.title(), vec![StyledLine::error(error)]);
        }
        let Some((shown, found)) = self.pane.found.last() else { return (subject.title(), Vec::new()) };
        let overflow = if self.pane.is_beside { Overflow::Wrap } else { Overflow::Cut };
        let lines = match (shown, found) {
            (Subject::Mapping { old_id, new_id, .. }, Found::Records(cells)) => {
                let own = ["year", "role", "note"].into_iter().filter(|name| !row.get(name).is_empty());
                let own =
                    own.map(|name| StyledLine::of(Slot::Muted, format!("{name}  ")).and(Slot::Text, row.get(name)));
                [records(cells, [old_id, new_id], room, overflow), vec![StyledLine::default()], own.collect()].concat()
            }
            (_, Found::Rows(page)) => held_rows(page, room),
            (_, Found::Edits(edits)) if !edits.is_empty() => preview::edits(edits, room, overflow),
            _ => whole_row(),
        };
        (shown.title(), lines)
    }
}

fn records(cells: &[PairedCell], [old_id, new_id]: [&str; 2], room: usize, overflow: Overflow) -> Vec<StyledLine> {
    let sign = |cell: &PairedCell| match cell {
        _ if cell.old.is_empty() || cell.new.is_empty() => StyledLine::default(),
        _ if cell.old.to_lowercase() == cell.new.to_lowercase() => StyledLine::of(Slot::Good, "="),
        _ => StyledLine::of(Slot::Warning, "≠"),
    };
    let columns = vec![
        Column::kept("", cells.iter().map(|cell| StyledLine::of(Slot::Muted, &cell.column))),
        Column::kept(
            &text::cell(&format!("new {new_id}")),
            cells.iter().map(|cell| StyledLine::plain(text::cell(&cell.new))),
        ),
        Column::kept("", cells.iter().map(sign)),
        Column::kept(
            &text::cell(&format!("old {old_id}")),
            cells.iter().map(|cell| StyledLine::plain(text::cell(&cell.old))),
        ),
    ];
    table::lines(columns, room, overflow)
}

/// Without what the group's own row says already.
fn held_rows(Page { columns, rows }: &Page, room: usize) -> Vec<StyledLine> {
    let is_reject = columns.iter().any(|column| column.name == "raw");
    let repeats = |name: &str| matches!(name, "country" | "causes" | "since") || (name == "source_key" && !is_reject);
    let currencies: Vec<_> = columns.iter().filter_map(|column| column.currency_among(columns)).collect();
    let column = |at: usize| Column {
        heading: text::safe(&columns[at].heading(columns)),
        cells: rows.iter().map(|cells| GridRow { columns, cells }.shown(at, Slot::Text)).collect(),
        is_number: columns[at].is_numeric(),
        is_kept: columns[at].is_money() || currencies.contains(&at) || columns[at].name == "message",
    };
    table::lines(
        (0..columns.len()).filter(|&at| !repeats(&columns[at].name)).map(column).collect(),
        room,
        Overflow::Cut,
    )
}
