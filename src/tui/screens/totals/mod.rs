//! Totals: proves a month, and drills from each figure to its rows.

mod forms;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::grid_screen::GridScreen;
use crate::backend::{Dataset, Figure, FigureRows, Group, Page, ReconcileRequest, Reconciliation};
use crate::model::words::{grouped, money};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::dialogs::{FilePicker, LookUp};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, padded, split_top};
use crate::tui::render::text::{StyledLine, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec};
use crate::tui::widgets::progress;

const GROUPS: GridSpec = GridSpec {
    scopes: &[Scope::Totals],
    empty: "No totals to show.",
    mark: |row| Some(if is_proven(row) { ('✓', Slot::Text) } else { ('✗', Slot::Error) }),
    note: Some(|row| {
        Ok(match is_proven(row) {
            true => StyledLine::of(Slot::Muted, "Enter shows the rows behind the figure at the cursor."),
            false => StyledLine::plain("Enter shows the rows that may explain the difference."),
        })
    }),
    ..GridSpec::PLAIN
};

const ROWS: GridSpec = GridSpec {
    scopes: &[Scope::Totals],
    empty: "No row makes up this figure.",
    mark: |row| (!row.get("clue").is_empty()).then_some(('!', Slot::Warning)),
    note: Some(|row| {
        let line = StyledLine::of(Slot::Warning, row.get("clue"));
        Ok(line
            .and(Slot::Muted, if row.get("clue").is_empty() { "" } else { ". " })
            .and(Slot::Muted, "Enter traces this row."))
    }),
    ..GridSpec::PLAIN
};

/// The columns that matter most come first, so that they fit 80 columns.
const ORDER: [&str; 14] = [
    "key",
    "country",
    "month",
    "currency",
    "theirs",
    "source",
    "difference",
    "placed",
    "held",
    "discarded",
    "mended",
    "unaccounted",
    "rows",
    "clue",
];

fn is_proven(row: &GridRow) -> bool {
    ["difference", "unaccounted"].iter().all(|name| matches!(row.get(name), "" | "0"))
}

/// In [`ORDER`], and without the columns that are empty or zero throughout, unless they are `kept`.
/// Nor is a column shown that only repeats what the title has `said` of it.
fn tidied(page: &Page, kept: &[&str], said: &[(&str, &str)]) -> Arc<Page> {
    let says_something = |at: &usize| {
        kept.contains(&page.columns[*at].name.as_str()) || page.rows.iter().any(|row| !matches!(&*row[*at], "" | "0"))
    };
    let is_news = |at: &usize| {
        !said
            .iter()
            .any(|(name, value)| page.columns[*at].name == *name && page.rows.iter().all(|row| row[*at] == *value))
    };
    let place = |name: &&str| page.columns.iter().position(|column| column.name == *name);
    let shown: Vec<_> = ORDER.iter().filter_map(place).filter(says_something).filter(is_news).collect();
    Arc::new(Page {
        columns: shown.iter().map(|&at| page.columns[at].clone()).collect(),
        rows: page.rows.iter().map(|row| shown.iter().map(|&at| row[at].clone()).collect()).collect(),
    })
}

/// The forms write it, and the screen follows.
type Asked = Rc<RefCell<ReconcileRequest>>;

#[derive(Default)]
pub struct Totals {
    asked: Asked,
    totals: Fetch<ReconcileRequest, Arc<Reconciliation>>,
    /// The figure whose rows are open.
    drilled: Option<(Group, Figure)>,
    rows: Fetch<(Group, Figure), (Arc<Page>, FigureRows)>,
}

impl Totals {
    fn drill(&mut self, browser: &mut Browser) {
        let grid = browser.grid();
        let (Some(row), Some(totals)) = (grid.current(), self.totals.current()) else { return };
        let key = ["country", "month", "currency"].map(|name| row.get(name));
        let is_it = |group: &&Group| [&group.key.country, &group.key.month, &group.key.currency] == key;
        let Some(group) = totals.groups.iter().find(is_it) else { return };
        let usual = if group.is_proven() { Figure::Source } else { Figure::Difference };
        let figure = grid.column().and_then(|column| column.name.parse().ok()).unwrap_or(usual);
        let parts: Vec<_> = key.into_iter().filter(|part| !part.is_empty()).collect();
        let title = format!("{} {figure} {}", parts.join(" "), money(group.get(figure)));
        self.drilled = Some((group.clone(), figure));
        browser.open(Grid::new(title.trim(), Dataset::Given(Arc::default()), &ROWS));
    }

    fn heading(&self, room: usize) -> Vec<StyledLine> {
        if let Some(error) = self.totals.error().or(self.rows.error().filter(|_| self.drilled.is_some())) {
            return vec![StyledLine::error(error)];
        }
        let Some(totals) = self.totals.current() else {
            return vec![match self.asked.borrow().feed.is_empty() {
                true => StyledLine::of(Slot::Muted, "No fact feed has an amount yet, so there is nothing to add up."),
                false => progress::line(self.totals.report(), room),
            }];
        };
        let (slot, sign) = if totals.is_proven() { (Slot::Good, '✓') } else { (Slot::Error, '✗') };
        let mut lines = vec![StyledLine::signed(slot, sign, totals.verdict())];
        lines.extend(totals.notes.iter().map(|note| StyledLine::signed(Slot::Warning, '!', note)));
        let has_country = |group: &Group| !group.key.country.is_empty();
        if self.drilled.is_none() && totals.groups.iter().any(has_country) && !totals.groups.iter().all(has_country) {
            lines.push(StyledLine::of(
                Slot::Muted,
                "A line without a country adds up the rows whose country is not known.",
            ));
        }
        match (&self.drilled, self.rows.current()) {
            (Some(_), None) => lines.push(progress::line(self.rows.report(), room)),
            (Some(_), Some((page, found))) if found.count > page.rows.len() as u64 => {
                let cut = format!("These are {} of {} rows.", grouped(page.rows.len()), grouped(found.count));
                lines.push(StyledLine::signed(Slot::Warning, '!', cut));
            }
            (Some((group, Figure::Difference)), Some((_, found)))
                if found.rows.iter().all(|row| row.clue.is_empty()) =>
            {
                let advice = match group.difference().is_sign_positive() {
                    true => "No single row explains it. Is a row missing from the extract, or rejected?",
                    false => "No single row explains it. Export these rows, and compare them with the source's list.",
                };
                lines.extend((!group.is_proven()).then(|| StyledLine::plain(advice)));
            }
            (None, _) if totals.against.is_none() => {
                let compare = "compares with a file of the source system's own totals";
                lines.push(StyledLine::key_hint(key_for(Command::CompareTotals), compare));
            }
            _ => {}
        }
        lines
    }
}

impl GridScreen for Totals {
    const TITLE: &'static str = "Totals";
    const ABOUT: &'static str = "Proves that what the source sent is placed, held or discarded, by country, month and \
        currency. With a file of the source system's own totals, it also proves that all of it arrived. That file has \
        the column amount, and some of country, month and currency.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Totals", Dataset::Given(Arc::default()), &GROUPS)]
    }

    fn obstacle(&self, command: Command, _grid: &Grid, _cx: &Context) -> Option<&'static str> {
        match command {
            Command::ChooseTotals | Command::CompareTotals | Command::SaveTotals
                if self.asked.borrow().feed.is_empty() =>
            {
                Some("No fact feed has an amount")
            }
            Command::SaveTotals if self.totals.error().is_some() => Some("There are no totals to save"),
            _ => None,
        }
    }

    fn is_listing(&self, _cx: &Context) -> bool {
        self.totals.is_pending() || (self.drilled.is_some() && self.rows.is_pending())
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let asked = self.asked.clone();
        match command {
            Command::Enter if self.drilled.is_none() => self.drill(browser),
            Command::Enter => cx.open(LookUp::new(browser.grid().current().map_or("", |row| row.get("key")))),
            Command::ChooseTotals => {
                let form = forms::choose(asked, self.totals.value().map(Arc::as_ref), cx);
                cx.open(form);
            }
            Command::CompareTotals => {
                cx.open(FilePicker::new("The source system's own totals".into(), move |file, _| {
                    let mut asked = asked.borrow_mut();
                    (asked.against, asked.by, asked.only_their_months) = (Some(file), None, true);
                }))
            }
            Command::SaveTotals => {
                let name = self.totals.current().map_or_else(|| "totals".into(), |totals| totals.title());
                cx.open(forms::save(&name, asked.borrow().clone()));
            }
            _ => {}
        }
    }

    fn sync(&mut self, browser: &mut Browser, cx: &mut Context) {
        let mut asked = self.asked.borrow_mut();
        let mut feeds = cx.catalog.feeds.iter().filter(|feed| feed.has_totals);
        if !feeds.clone().any(|feed| feed.name == asked.feed) {
            *asked = ReconcileRequest {
                feed: feeds.next().map(|feed| feed.name.clone()).unwrap_or_default(),
                ..Default::default()
            };
        }
        if asked.feed.is_empty() {
            return;
        }
        let has_come =
            self.totals.want(&mut cx.jobs, asked.clone(), |backend, asked| backend.reconcile(asked).map(Arc::new));
        let Some(totals) = self.totals.current().cloned() else {
            if self.totals.last().is_some() {
                browser.switch_to(0);
                browser.grid_mut().set_dataset(Dataset::Given(Arc::default()));
            }
            return;
        };
        if let ([groups], true) = (browser.tabs_mut(), has_come) {
            groups.set_dataset(Dataset::Given(tidied(
                &totals.page(),
                &["theirs", "source", "placed", "difference"],
                &[],
            )));
        }
        self.drilled.take_if(|_| browser.grid().title == Self::TITLE);
        if let Some(drilled) = self.drilled.clone() {
            self.rows.want(&mut cx.jobs, drilled, move |backend, (group, figure)| {
                let found = backend.rows_behind(&totals, group, *figure)?;
                let key = &group.key;
                let said = [
                    ("country", key.country.as_str()),
                    ("month", key.month.as_str()),
                    ("currency", key.currency.as_str()),
                ];
                Ok((tidied(&found.page(), &["key", "source"], &said), found))
            });
            if let Some((page, _)) = self.rows.current() {
                browser.grid_mut().set_dataset(Dataset::Given(page.clone()));
            }
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, browser: &mut Browser, cx: &Context) {
        let room = area.width.saturating_sub(4);
        let lines = wrap_all(&self.heading(room.into()), room);
        let (above, below) = split_top(area, (lines.len() + 2).min(usize::from(area.height / 2)));
        let asked = self.asked.borrow();
        let mut title =
            StyledLine::of(Slot::Heading, self.totals.current().map_or(asked.feed.to_string(), |it| it.title()));
        if let Some(name) = asked.against.as_deref().and_then(|file| file.file_name()) {
            title = title.and(Slot::Muted, format!(" against {}", name.display()));
        }
        let inside = canvas.frame(above, &title, Slot::Border);
        canvas.lines(padded(inside), &lines);
        browser.draw(canvas, below, cx);
    }
}
