//! Mappings: old and new names side by side, the historic IDs that have no mapping, and partners' codes.

use super::editing;
use super::grid_screen::GridScreen;
use crate::backend::{Change, Dataset, MatchAnswer, MatchDecision, MatchScope, filter_term};
use crate::error::Result;
use crate::model::mapping::Role;
use crate::model::steward::StewardTable;
use crate::model::types::Year;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::{self, EditedRow, Review};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec};

const MAPPINGS: GridSpec = GridSpec {
    scopes: &[Scope::Editing, Scope::Mappings],
    lead: &["domain", "country", "new_id", "new_name", "old_id", "old_name"],
    empty: "No mappings yet. a adds one, p pastes rows from a spreadsheet, and o imports a file.",
    mark: |record| (record.get("doubt") == "doubtful").then_some(('≠', Slot::Warning)),
    note: Some(in_words),
    ..GridSpec::PLAIN
};

const UNMAPPED: GridSpec = GridSpec {
    scopes: &[Scope::Unmapped],
    lead: &["domain", "country", "old_id", "old_name", "successor"],
    empty: "Every historic ID has a mapping, or no history is imported yet (see Loads, 6).",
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
        whose two records do not look like one thing. The second view lists historic IDs without a mapping; Match (9) \
        proposes their pairs. The third has the codes under which partners send new IDs. \
        Edits go into the draft: + new, ~ changed, - removed, ✗ faulty.";

    fn tabs() -> Vec<Grid> {
        vec![
            Grid::new("Mappings", Dataset::Steward(StewardTable::Mappings), &MAPPINGS),
            Grid::new("Historic IDs without a mapping", Dataset::Unmapped, &UNMAPPED),
            Grid::new("Codes", Dataset::Steward(StewardTable::Codes), &CODES),
        ]
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid_mut();
        match command {
            Command::OnlyDoubtful => {
                let term = filter_term("doubt", "doubtful");
                let filter = grid.query().filter.clone();
                if filter.contains(&term) { grid.set_filter(&filter.replace(&term, "")) } else { grid.narrow(&term) }
            }
            Command::Add if grid.table().is_none() => {
                let subject = grid.current().map(|record| mapping_of(&record));
                dialogs::edit_row(subject.unwrap_or_else(|| EditedRow::new(StewardTable::Mappings, &[])), cx);
            }
            Command::NoSuccessor => {
                cx.open(Review::of(Change::Matches(grid.chosen().iter().map(without_successor).collect())));
                grid.deselect();
            }
            _ => editing::run(command, grid, cx),
        }
    }
}

fn mapping_of(record: &GridRow) -> EditedRow {
    let cells = ["domain", "country", "year", "old_id"].map(|column| (column, record.get(column)));
    EditedRow::new(StewardTable::Mappings, &cells)
}

fn without_successor(record: &GridRow) -> MatchDecision {
    let (domain, country) = (record.get("domain").into(), record.get("country").into());
    let scope = MatchScope { domain, country, year: Year::in_cell(record.get("year")) };
    MatchDecision { scope, old_id: record.get("old_id").into(), answer: MatchAnswer::NoSuccessor }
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
    Ok(if record.get("doubt") == "doubtful" { line.and(Slot::Warning, "  ≠ doubtful") } else { line })
}
