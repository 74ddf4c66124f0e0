//! Ranges: a domain's number line above the ranges of all domains.

use ratatui::layout::Rect;

use super::editing;
use super::grid_screen::GridScreen;
use crate::backend::{Dataset, NumberLine};
use crate::model::steward::StewardTable;
use crate::model::value::Text;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::{self, EditedRow};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, lower_border, padded, split_top};
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridSpec};
use crate::tui::widgets::number_line;

const RANGES: GridSpec = GridSpec {
    scopes: &[Scope::Editing, Scope::Ranges],
    empty: "No ranges yet. a allocates one, and checks it against history as you type.",
    ..GridSpec::PLAIN
};

#[derive(Default)]
pub struct Ranges {
    /// Its place among the catalog's domains.
    domain: usize,
    /// The domain and name of the range at the cursor; the line follows when it changes.
    followed: Option<(Text, Text)>,
    /// The domain and name of the last range that was new in the draft.
    drafted: Option<(Text, Text)>,
    /// Known once the screen has been drawn.
    buckets: Option<usize>,
    line: Fetch<(Text, usize), NumberLine>,
}

impl Ranges {
    /// A committed range leaves the top of the grid, so the grid is narrowed to its domain to keep it in sight.
    fn follow_the_commit(&mut self, grid: &mut Grid, cx: &Context) {
        let edits = cx.draft.entries().iter().map(|entry| &entry.edit);
        let mut added = edits.filter(|edit| edit.table == StewardTable::Ranges && edit.before.is_none());
        if let Some(cells) = added.next_back().and_then(|edit| edit.after.as_ref()) {
            let cell = |name: &str| {
                let mut named = StewardTable::Ranges.columns().iter().zip(cells);
                named.find(|(column, _)| **column == name).map(|(_, cell)| cell.clone())
            };
            self.drafted = cell("domain").zip(cell("name"));
        } else if let Some((domain, _)) = self.drafted.take_if(|(domain, name)| {
            cx.catalog.domains.iter().any(|known| known.name == *domain && known.ranges.contains(name))
        }) {
            grid.set_filter(&format!("domain={domain}"));
        }
    }

    fn domain<'a>(&self, cx: &'a Context) -> &'a str {
        cx.catalog.domains.get(self.domain).map_or("", |domain| &domain.name)
    }
}

impl GridScreen for Ranges {
    const TITLE: &'static str = "Ranges";
    const ABOUT: &'static str = "A range reserves IDs for the new system, so that they can pass through unchanged. On the \
        number line, bars are historic IDs, ░ is a range, ▒ the range being typed, and ! a historic ID that it would \
        overwrite.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Ranges", Dataset::Steward(StewardTable::Ranges), &RANGES)]
    }

    fn obstacle(&self, command: Command, _grid: &Grid, cx: &Context) -> Option<&'static str> {
        (command == Command::NextDomain && cx.catalog.domains.len() < 2).then_some("There is no other domain")
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        match command {
            Command::NextDomain => self.domain = (self.domain + 1) % cx.catalog.domains.len(),
            Command::Add => dialogs::edit_row(EditedRow::new(StewardTable::Ranges, &[("domain", self.domain(cx))]), cx),
            _ => editing::run(command, browser.grid_mut(), cx),
        }
    }

    fn sync(&mut self, browser: &mut Browser, cx: &mut Context) {
        self.follow_the_commit(browser.grid_mut(), cx);
        if let Some(record) = browser.grid().current() {
            let range = (Text::from(record.get("domain")), Text::from(record.get("name")));
            let asked_for = self.followed.is_some() || !browser.grid().query().filter.is_empty();
            if asked_for && self.followed.as_ref() != Some(&range) {
                self.domain =
                    cx.catalog.domains.iter().position(|domain| domain.name == range.0).unwrap_or(self.domain);
            }
            self.followed = Some(range);
        }
        if let Some(buckets) = self.buckets.filter(|_| !cx.catalog.domains.is_empty()) {
            let key = (self.domain(cx).into(), buckets);
            self.line.want(&mut cx.jobs, key, |backend, (domain, buckets)| backend.number_line(domain, *buckets, None));
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, browser: &mut Browser, cx: &Context) {
        let (above, below) = split_top(area, (cx.catalog.countries.len() + 5).min(usize::from(area.height / 2)));
        let title =
            cx.catalog.domains.iter().enumerate().fold(StyledLine::default(), |title, (index, domain)| match index {
                _ if index == self.domain => title.and(Slot::Active, format!("[{}]", domain.name)),
                _ if index + 3 < self.domain => title,
                _ => title.and(Slot::Muted, format!(" {} ", domain.name)),
            });
        let inside = padded(canvas.frame(above, &title, Slot::Border));
        self.buckets = Some(number_line::buckets(inside.width));
        match (self.line.error(), self.line.current()) {
            (Some(error), _) => canvas.paragraph(inside, &[StyledLine::error(error)]),
            (_, Some(line)) => canvas.lines(inside, &number_line::lines(line, None, inside.height.into())),
            _ => {}
        }
        if self.line.is_working() {
            canvas.label(lower_border(inside), &StyledLine::of(Slot::Muted, "working…"));
        }
        browser.draw(canvas, below, cx);
    }
}
