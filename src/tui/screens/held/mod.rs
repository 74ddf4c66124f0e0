//! Held: the rows that could not be placed, in groups by cause and value.
//!
//! This file has the two grids and works out which rows a key acts on. `causes` has what differs from cause to cause.

mod causes;
mod mending;
mod notes;

use ratatui::layout::Rect;

use crate::backend::{Backend, Dataset, HeldAction, HeldIn, HeldNotes, HeldSelection, Query};
use crate::tui::screens::grid_screen::{GridScreen, inspect};

use crate::model::value::Text;
use crate::tui::commands::{Command, RowCommand, Scope};
use crate::tui::dialogs::{self, Chooser};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, split_bottom};
use crate::tui::render::text;

use crate::error::Result;
use crate::model::place::Cause;
use crate::model::words::cause_in_words;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec, UNREADABLE};

use self::causes::{Release, advice, fix, mark, release_of, releases, review};

const MOST_NOTE_LINES: usize = 3;

const GROUPS: GridSpec = GridSpec {
    scopes: &[Scope::Held],
    lead: &["feed", "cause", "value", "country", "rows", "amount"],
    times: &["since"],
    empty: "Nothing is held: every loaded row is in the warehouse.",
    mark: |group| cause_of(group).map_or(Some(UNREADABLE), mark),
    note: Some(|group| Ok(advice(cause_of(group)?, group))),
    ..GridSpec::PLAIN
};

const ROWS: GridSpec = GridSpec {
    scopes: &[Scope::Held],
    trail: &["causes", "since"],
    times: &["since"],
    empty: "These rows are no longer held. Esc goes back to the groups.",
    ..GridSpec::PLAIN
};

#[derive(Default)]
pub struct Held {
    /// What the opened group's value is a value of.
    opened_subject: Option<Text>,
    notes: Fetch<(), HeldNotes>,
}

impl GridScreen for Held {
    const TITLE: &'static str = "Held";
    const ABOUT: &'static str = "Rows that would make a total wrong wait here, outside the warehouse. They are placed by \
        themselves once their cause is gone. Every action works on a group, on its single rows, or on a selection of \
        either, and shows its effect before you commit.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Held", Dataset::HeldGroups, &GROUPS)]
    }

    fn obstacle(&self, command: Command, grid: &Grid, _cx: &Context) -> Option<&'static str> {
        if !matches!(command, Command::Fix | Command::Release | Command::Discard) {
            return None;
        }
        let cause = match shared_cause(grid) {
            Ok(Some(cause)) => cause,
            Ok(None) if command == Command::Discard => return None,
            Ok(None) => return Some("Select groups of one cause; = filters by the cell at the cursor"),
            Err(_) => return Some("The cause of these rows cannot be read"),
        };
        match release_of(cause) {
            Release::Discarded => Some("These rows are discarded; undoing that in the Log brings them back"),
            Release::NeedsFix if command == Command::Release => {
                Some("Only rows that are ready or lack just a master can be released; f fixes the cause")
            }
            Release::NeedsFix | Release::AsTheyAre | Release::WithoutMaster => None,
        }
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        if let Err(error) = self.try_run(command, browser, cx) {
            cx.fail(&error);
        }
    }

    fn is_listing(&self, _cx: &Context) -> bool {
        self.notes.is_pending()
    }

    fn sync(&mut self, _browser: &mut Browser, cx: &mut Context) {
        self.notes.want(&mut cx.jobs, (), |backend, ()| backend.held_notes());
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, browser: &mut Browser, cx: &Context) {
        let grid = browser.grid();
        let group = match &grid.query().dataset {
            Dataset::HeldRows(group) => Some(group.clone()),
            _ => grid.current().and_then(|group| selection(&group).ok()),
        };
        let note = self.notes.value().and_then(|notes| notes::note_of(notes, group.as_ref()?));
        let mut lines = note.map(|note| notes::line(&note).wrapped(area.width.into())).unwrap_or_default();
        lines.truncate(MOST_NOTE_LINES);
        let (rows, below) = split_bottom(area, lines.len());
        browser.draw(canvas, rows, cx);
        canvas.lines(below, &lines);
    }

    fn show(&mut self, query: &Query, browser: &mut Browser) -> bool {
        match &query.dataset {
            Dataset::HeldRows(selection) => {
                self.opened_subject = None;
                browser.show_opened(rows_grid(selection.clone(), ""), query)
            }
            _ => browser.show(query),
        }
    }
}

impl Held {
    fn try_run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) -> Result<()> {
        let grid = browser.grid();
        let Some(first) = grid.chosen().into_iter().next() else { return Ok(()) };
        let opened = matches!(grid.query().dataset, Dataset::HeldRows(_));
        match command {
            Command::Enter if opened => inspect(grid, cx),
            Command::Enter => {
                let Some(group) = grid.current() else { return Ok(()) };
                self.opened_subject = Some(group.get("subject").into());
                let rows = rows_grid(selection(&group)?, group.get("subject"));
                browser.open(rows);
            }
            Command::Fix => {
                let subject = if opened { self.opened_subject.clone() } else { Some(first.get("subject").into()) };
                match (shared_cause(grid)?, subject) {
                    (Some(cause), Some(subject)) => fix(cause, &subject, selections(grid)?, cx),
                    (Some(cause), None) => fix_without_its_group(cause, selections(grid)?, cx),
                    (None, _) => {}
                }
            }
            Command::Row(RowCommand::Mend) => {
                let is_of_the_feed = opened && !shared_cause(grid)?.is_some_and(Cause::is_reject);
                let at_cursor = grid.column().filter(|_| is_of_the_feed).map(|column| column.name.clone());
                mending::open(selections(grid)?, at_cursor, cx);
            }
            Command::Row(RowCommand::Note) => {
                let groups = selections(grid)?;
                let now = self.notes.value().and_then(|notes| notes::note_of(notes, groups.first()?));
                cx.open(notes::form(groups, now.unwrap_or_default()));
            }
            Command::Release => match shared_cause(grid)?.map(release_of) {
                Some(Release::AsTheyAre) => review(HeldAction::release_of(shared_cause(grid)?), selections(grid)?, cx),
                Some(Release::WithoutMaster) => {
                    cx.open(Chooser::new("Release without the master", releases(&selections(grid)?)))
                }
                Some(Release::NeedsFix | Release::Discarded) | None => {}
            },
            Command::Discard => review(HeldAction::Discard, selections(grid)?, cx),
            _ => {}
        }
        Ok(())
    }
}

/// For rows that a look-up has led to.
fn fix_without_its_group(cause: Cause, selections: Vec<HeldSelection>, cx: &mut Context) {
    let Some(HeldSelection { feed, value, .. }) = selections.first().cloned() else { return };
    let read = move |backend: &mut Backend| {
        let mut subject = None;
        backend.held(Some(&feed), |group| {
            if group.cause == cause && Some(&group.value) == value.as_ref() {
                subject.get_or_insert(group.subject);
            }
            Ok(())
        })?;
        Ok(subject)
    };
    dialogs::wait_for("Reading the group", cx, read, move |subject, cx| match subject {
        Some(subject) => fix(cause, &subject, selections, cx),
        None => cx.warn("These rows are no longer held"),
    });
}

fn rows_grid(group: HeldSelection, subject: &str) -> Grid {
    let cause = group.cause.map(|cause| cause_in_words(cause, subject));
    let parts = [
        Some(group.feed.as_str()),
        cause.as_deref(),
        group.value.as_deref(),
        group.country.as_ref().map(HeldIn::as_str),
    ];
    let title: Vec<String> = parts.into_iter().flatten().filter(|part| !part.is_empty()).map(text::cell).collect();
    Grid::new(title.join(" "), Dataset::HeldRows(group), &ROWS)
}

fn cause_of(group: &GridRow) -> Result<Cause> {
    group.parsed("cause")
}

fn selection(group: &GridRow) -> Result<HeldSelection> {
    Ok(HeldSelection {
        feed: group.get("feed").into(),
        cause: Some(cause_of(group)?),
        value: Some(group.get("value").into()),
        country: Some(HeldIn::typed(group.get("country"))),
        source_keys: None,
    })
}

fn selections(grid: &Grid) -> Result<Vec<HeldSelection>> {
    match &grid.query().dataset {
        Dataset::HeldRows(group) => {
            let keys = grid.chosen().iter().map(|row| row.get("source_key").into()).collect();
            Ok(vec![HeldSelection { source_keys: Some(keys), ..group.clone() }])
        }
        _ => grid.chosen().iter().map(selection).collect(),
    }
}

/// None unless everything chosen has the same cause.
fn shared_cause(grid: &Grid) -> Result<Option<Cause>> {
    if let Dataset::HeldRows(group) = &grid.query().dataset {
        return Ok(group.cause);
    }
    let causes: Vec<Cause> = grid.chosen().iter().map(cause_of).collect::<Result<_>>()?;
    Ok(causes.first().copied().filter(|first| causes.iter().all(|cause| cause == first)))
}
