//! Held: rows that could not be placed, in groups by cause and value, and the ways to fix each.

use super::Desk;
use crate::backend::{Change, Dataset, HeldAction, HeldSelection, Query};
use crate::model::steward::StewardTable;
use crate::model::value::Text;
use crate::tui::commands::{Command, Scope};
use crate::tui::context::Context;
use crate::tui::dialogs::{self, Choice, Chooser, Collisions, LoadPreview, Review, Subject};
use crate::tui::text::{self, Line};
use crate::tui::theme::Slot;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, Look, Record};

const GROUPS: Look = Look {
    scopes: &[Scope::Held],
    lead: &["feed", "cause", "value", "country", "rows", "amount", "since"],
    times: &["since"],
    empty: "Nothing is held: every loaded row is in the warehouse.",
    mark: |record| match record.get("cause") {
        "ready" => Some(('✓', Slot::Good)),
        "discarded" => Some(('-', Slot::Muted)),
        _ => None,
    },
    note: Some(advice),
    ..Look::PLAIN
};

const ROWS: Look = Look {
    scopes: &[Scope::Held],
    trail: &["causes", "since"],
    times: &["since"],
    empty: "These rows are no longer held. Esc goes back to the groups.",
    ..Look::PLAIN
};

#[derive(Default)]
pub struct Held {
    /// What the opened group's value is a value of.
    opened_subject: Text,
}

impl Desk for Held {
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
        match (command, cause(grid)) {
            (_, Some("discarded")) => Some("These rows are discarded; undoing that in the Log brings them back"),
            (Command::Discard, _) | (Command::Fix, Some(_)) | (_, Some("ready" | "missing_master")) => None,
            (_, None) => Some("Select groups of one cause; = filters by the cell at the cursor"),
            _ => Some("Only rows that are ready or lack just a master can be released; f fixes the cause"),
        }
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid();
        let Some(first) = grid.chosen().into_iter().next() else { return };
        let opened = matches!(grid.query().dataset, Dataset::HeldRows(_));
        match command {
            Command::Enter if opened => _ = browser.run(Command::Inspect, cx),
            Command::Enter => {
                let Some(group) = grid.current() else { return };
                self.opened_subject = group.get("subject").into();
                let rows = rows_grid(selection(&group));
                browser.open(rows);
            }
            Command::Fix => {
                let subject = if opened { self.opened_subject.clone() } else { first.get("subject").into() };
                fix(cause(grid).unwrap_or_default(), &subject, selections(grid), cx);
            }
            Command::Release if cause(grid) == Some("ready") => review(HeldAction::Release, selections(grid), cx),
            Command::Release => cx.open(Chooser::new("Release without the master", releases(&selections(grid)))),
            Command::Discard => review(HeldAction::Discard, selections(grid), cx),
            _ => {}
        }
    }

    fn show(&mut self, query: &Query, browser: &mut Browser) -> bool {
        match &query.dataset {
            Dataset::HeldRows(selection) => {
                self.opened_subject.clear();
                browser.show_opened(rows_grid(selection.clone()), query)
            }
            _ => browser.show(query),
        }
    }
}

fn rows_grid(group: HeldSelection) -> Grid {
    let parts = [Some(&group.feed), group.cause.as_ref(), group.value.as_ref(), group.country.as_ref()];
    let title: Vec<String> =
        parts.into_iter().flatten().filter(|part| !part.is_empty()).map(|part| text::cell(part)).collect();
    Grid::new(title.join(" "), Dataset::HeldRows(group), &ROWS)
}

fn selection(group: &Record) -> HeldSelection {
    let part = |column| Some(group.get(column).into());
    HeldSelection {
        feed: group.get("feed").into(),
        cause: part("cause"),
        value: part("value"),
        country: part("country"),
        source_keys: None,
    }
}

fn selections(grid: &Grid) -> Vec<HeldSelection> {
    match &grid.query().dataset {
        Dataset::HeldRows(group) => {
            let keys = grid.chosen().iter().map(|row| row.get("source_key").into()).collect();
            vec![HeldSelection { source_keys: Some(keys), ..group.clone() }]
        }
        _ => grid.chosen().iter().map(selection).collect(),
    }
}

/// The one cause of everything chosen.
fn cause(grid: &Grid) -> Option<&str> {
    if let Dataset::HeldRows(group) = &grid.query().dataset {
        return group.cause.as_deref();
    }
    let groups = grid.chosen();
    let first = groups.first()?.get("cause");
    groups.iter().all(|group| group.get("cause") == first).then_some(first)
}

fn review(action: HeldAction, selections: Vec<HeldSelection>, cx: &mut Context) {
    cx.open(Review::of(Change::Held { action, selections }));
}

fn releases(selections: &[HeldSelection]) -> Vec<Choice> {
    let choice = |label, note, action| {
        let selections = selections.to_vec();
        Choice::new(label, note, move |cx| review(action, selections, cx))
    };
    vec![
        choice(
            "Release as unassigned",
            "on the dummy master -1, until the real one comes",
            HeldAction::ReleaseUnassigned,
        ),
        choice("Release as inferred", "on a master that has only its ID so far", HeldAction::ReleaseInferred),
    ]
}

/// Opens what removes the cause, with its form filled in.
fn fix(cause: &str, subject: &Text, selections: Vec<HeldSelection>, cx: &mut Context) {
    let group = selections[0].clone();
    let (value, country) = (group.value.as_deref().unwrap_or_default(), group.country.as_deref().unwrap_or_default());
    let form = |table, cells: &[(&str, &str)], cx: &mut Context| {
        cx.show(Query::of(Dataset::Steward(table)));
        dialogs::edit_row(Subject::new(table, cells), cx);
    };
    let load = |feed: &Text| {
        let feed = feed.clone();
        Choice::new(format!("Load {feed}"), "the rows follow by themselves if it is in there", move |cx| {
            LoadPreview::of_feed(feed, cx)
        })
    };
    match cause {
        "collision" => cx.open(Collisions::new(selections)),
        "no_country" if cx.catalog.attributes.contains(subject) => {
            form(StewardTable::Rules, &[("attribute", subject), ("value", value)], cx);
        }
        "no_country" => form(StewardTable::Countries, &[("country", value)], cx),
        "outside_range" => form(StewardTable::Ranges, &[("domain", subject), ("from", value), ("to", value)], cx),
        "does_not_fit" => {
            form(
                StewardTable::Mappings,
                &[("domain", subject), ("country", country), ("new_id", value), ("role", "rekey")],
                cx,
            );
        }
        "missing_master" => {
            let choices = std::iter::once(load(subject)).chain(releases(&selections)).collect();
            cx.open(Chooser::new(format!("{subject} {} has not arrived", text::cell(value)), choices));
        }
        "missing_parent" => cx.open(Chooser::new("Their header has not arrived", vec![load(subject)])),
        "ready" => review(HeldAction::Release, selections, cx),
        _ => {
            cx.warn("Mend these rows in the extract and load it again, or discard them. Enter shows each with its line")
        }
    }
}

fn advice(group: &Record) -> Line {
    let (subject, value, country) = (group.get("subject"), text::cell(group.get("value")), group.get("country"));
    let amount = group.get("amount");
    Line::of(Slot::Heading, if amount.is_empty() { String::new() } else { format!("{amount}. ") }).and(
        Slot::Text,
        match group.get("cause") {
            "collision" => format!("In {country}, {subject} {value} already means something else. f shows both names."),
            "no_country" => format!("No country is known for {subject} {value} on these rows' dates. f gives it one."),
            "missing_master" => {
                format!("The {subject} {value} is not in {country} yet. f loads it, or releases the rows without it.")
            }
            "missing_parent" => {
                format!("The header of these items is not in {subject}, or is held itself. f loads that feed.")
            }
            "outside_range" => format!("No range covers {subject} {value} in {country}. f allocates one."),
            "does_not_fit" => {
                format!("The {subject} {value} cannot be stored as it is in {country}. f maps it to an ID that can.")
            }
            "ready" => "The cause is gone, and this feed waits for a steward. r releases the rows.".into(),
            "discarded" => "A steward discarded these rows. Undoing that in the Log brings them back.".into(),
            _ => "These rows could not be read. Enter shows each with its file and line.".into(),
        },
    )
}
