//! Mappings: old and new names side by side, the historic IDs that have no mapping, and partners' codes.

use super::editing;
use super::grid_screen::GridScreen;
use crate::backend::{Dataset, filter_term};
use crate::error::Result;
use crate::model::mapping::Role;
use crate::model::steward::StewardTable;
use crate::model::words::counted;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::{self, EditedRow};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec};

const MAPPINGS: GridSpec = GridSpec {
    scopes: &[Scope::Editing, Scope::Mappings],
    lead: &["domain", "country", "new_id", "new_name", "old_id", "old_name"],
    empty: "No mappings yet. a adds one, p pastes rows from a spreadsheet, and o imports a file.",
    mark: |record| (record.get("names") == "unlike").then_some(('≠', Slot::Warning)),
    note: Some(in_words),
    ..GridSpec::PLAIN
};

const UNMAPPED: GridSpec = GridSpec {
    scopes: &[Scope::Unmapped],
    lead: &["domain", "country", "old_id", "old_name", "likely_id", "likely_name"],
    empty: "Every historic ID has a mapping, or no history is imported yet (H on the Loads screen).",
    ..GridSpec::PLAIN
};

const CODES: GridSpec = GridSpec {
    scopes: &[Scope::Editing],
    empty: "No codes yet. A code turns a partner's own number into the new system's ID: a adds one, o imports a list.",
    ..GridSpec::PLAIN
};

pub struct Mappings;

impl GridScreen for Mappings {
    const TITLE: &'static str = "Mappings";
    const ABOUT: &'static str = "A mapping says which historic ID a new ID stands for, in one country. ≠ marks a mapping \
        whose old and new names are unlike. The second view lists historic IDs without a mapping, with the likely \
        match by name. The third has the codes under which partners send new IDs. \
        Edits go into the draft: + new, ~ changed, - removed, ✗ faulty.";

    fn tabs() -> Vec<Grid> {
        vec![
            Grid::new("Mappings", Dataset::Steward(StewardTable::Mappings), &MAPPINGS),
            Grid::new("Historic IDs without a mapping", Dataset::Unmapped, &UNMAPPED),
            Grid::new("Codes", Dataset::Steward(StewardTable::Codes), &CODES),
        ]
    }

    fn obstacle(&self, command: Command, grid: &Grid, _cx: &Context) -> Option<&'static str> {
        let no_match = || grid.chosen().iter().all(|record| record.get("likely_id").is_empty());
        (command == Command::MapLikely && no_match()).then_some("No new ID has a name like this one")
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid_mut();
        match command {
            Command::OnlyUnlike => {
                let term = filter_term("names", "unlike");
                let filter = grid.query().filter.clone();
                if filter.contains(&term) { grid.set_filter(&filter.replace(&term, "")) } else { grid.narrow(&term) }
            }
            Command::Add if grid.table().is_none() => {
                let subject = grid.current().map(|record| likely(&record));
                dialogs::edit_row(subject.unwrap_or_else(|| EditedRow::new(StewardTable::Mappings, &[])), cx);
            }
            Command::MapLikely => {
                let matched = grid.chosen().into_iter().filter(|record| !record.get("likely_id").is_empty());
                let edits: Vec<_> = matched.map(|record| likely(&record).edit).collect();
                cx.tell(format!("{} added to the draft", counted(edits.len() as u64, "mapping")));
                // Two historic IDs may suggest one new ID: both stay, for the check to point at.
                cx.draft.replace(&[], edits);
                grid.deselect();
            }
            _ => editing::run(command, grid, cx),
        }
    }
}

fn likely(record: &GridRow) -> EditedRow {
    let same = |column| (column, record.get(column));
    let cells = [same("domain"), same("country"), same("year"), same("old_id"), ("new_id", record.get("likely_id"))];
    EditedRow::new(StewardTable::Mappings, &cells)
}

fn in_words(record: &GridRow) -> Result<StyledLine> {
    let side =
        |id, name| format!("{} {}", text::cell(record.get(id)), text::cell(record.get(name))).trim_end().to_owned();
    // A drafted row may leave its role empty, which means `main`.
    let role = if record.get("role").trim().is_empty() {
        Role::Main
    } else {
        record.parsed_by("role", |role| role.trim().parse().ok())?
    };
    let verb = match role {
        Role::Rekey => " is a new thing, stored under ",
        Role::Alias => " also took over ",
        Role::Main => " is the historic ",
    };
    let line = StyledLine::plain("New ").and(Slot::Heading, side("new_id", "new_name")).and(Slot::Text, verb);
    let line = line.and(Slot::Heading, side("old_id", "old_name"));
    Ok(if record.get("names") == "unlike" { line.and(Slot::Warning, "  ≠ unlike names") } else { line })
}
