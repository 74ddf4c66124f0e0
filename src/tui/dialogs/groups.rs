//! A grid's rows in groups, with their counts and sums. It is a grid itself, so it can be sorted and exported.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::{Reader, export};
use crate::backend::{Dataset, Grouping, Page, Query, filter_term};
use crate::tui::commands::{Command, Scope};
use crate::tui::jobs::Fetch;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, padded, split_top};
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Action, Context, View};
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec, caveat};
use crate::tui::widgets::progress;

const GROUPS: GridSpec = GridSpec { empty: "There are no rows to add up.", ..GridSpec::PLAIN };

pub struct Groups {
    query: Query,
    by: Grouping,
    caveat: Option<&'static str>,
    found: Fetch<(), Arc<Page>>,
    grid: Grid,
}

impl Groups {
    /// None where the grid has no such column.
    pub fn of(grid: &Grid, by_month: bool) -> Option<Self> {
        let column = if by_month { grid.date_column() } else { grid.column() }?;
        let month = if by_month { "month of " } else { "" };
        let title = format!("{} by {month}{}", grid.title, column.heading(grid.columns()));
        Some(Self {
            query: Query { sort: None, ..grid.query().clone() },
            by: Grouping { column: column.name.clone(), by_month },
            caveat: caveat(&grid.query().dataset, grid.columns()),
            found: Fetch::default(),
            grid: Grid::new(title, Dataset::Given(Arc::default()), &GROUPS),
        })
    }

    /// The filter that lets this group's rows through.
    fn filter_for(&self, group: &GridRow) -> String {
        let keys = group.pairs().filter(|(column, _)| column.key);
        let terms = keys.enumerate().map(|(at, (column, cell))| match at {
            0 if self.by.by_month && !cell.is_empty() => format!("{}~{cell}", self.by.column),
            0 => filter_term(&self.by.column, cell),
            _ => filter_term(&column.name, cell),
        });
        terms.collect::<Vec<_>>().join(" ")
    }
}

impl View for Groups {
    fn scopes(&self) -> Vec<Scope> {
        if self.grid.is_typing() { vec![Scope::Filter] } else { vec![Scope::Groups, Scope::Grid] }
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        use Command::{Detail, Group, GroupByMonth, Next, Previous, ValueCounts};
        match command {
            _ if self.grid.is_typing() => None,
            Next | Previous | Group | GroupByMonth | ValueCounts | Detail => Some("Esc goes back to the rows first"),
            _ if command.needs_row() && self.grid.current().is_none() => Some("There is no group here"),
            Command::Export if self.found.value().is_none() => Some("The sums are not there yet"),
            _ => None,
        }
    }

    fn must_wait(&self, _command: Option<Command>, _cx: &Context) -> bool {
        self.found.is_pending() || self.grid.is_selecting() || (!self.grid.is_typing() && self.grid.awaits_rows())
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match (command, self.grid.current()) {
            _ if self.grid.is_typing() => _ = self.grid.run(command, cx),
            (Command::Back, _) if !self.grid.can_go_back() => cx.close(),
            (Command::Enter, Some(group)) => {
                cx.actions.extend([Action::Close, Action::Narrow(self.filter_for(&group))])
            }
            (Command::Inspect, Some(group)) => cx.open(Reader::new(&self.grid.title, group.listed())),
            (Command::Export, _) => cx.open(export(&self.grid.title, self.grid.query().clone())),
            _ => _ = self.grid.run(command, cx),
        }
    }

    fn type_key(&mut self, key: Key) {
        self.grid.type_key(key);
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        self.grid.paste(text);
    }

    fn sync(&mut self, cx: &mut Context) {
        let (query, by) = (self.query.clone(), self.by.clone());
        let has_come = self.found.want(&mut cx.jobs, (), move |backend, ()| backend.grouped(&query, &by).map(Arc::new));
        if let Some(page) = self.found.value() {
            if has_come {
                self.grid.set_dataset(Dataset::Given(page.clone()));
            }
            self.grid.sync(cx);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        let filter = if self.query.filter.is_empty() { String::new() } else { format!(" · {}", self.query.filter) };
        let inside = canvas.frame(
            area,
            &StyledLine::of(Slot::Heading, &self.grid.title).and(Slot::Changed, filter),
            Slot::Focus,
        );
        match (self.found.error(), self.found.value()) {
            (Some(error), _) => canvas.paragraph(padded(inside), &[StyledLine::error(error)]),
            (_, None) => canvas.line(padded(inside), &progress::line(self.found.report(), padded(inside).width.into())),
            _ => {
                let (top, rows) = split_top(inside, usize::from(self.caveat.is_some()));
                canvas.line(padded(top), &StyledLine::of(Slot::Muted, self.caveat.unwrap_or_default()));
                self.grid.draw(canvas, rows, cx);
            }
        }
    }
}
