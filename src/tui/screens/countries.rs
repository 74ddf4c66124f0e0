//! Countries: their languages and letters, their rules, and the values that no rule covers.

use super::editing;
use super::grid_screen::GridScreen;
use crate::backend::Dataset;
use crate::model::steward::StewardTable;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::{self, EditedRow};
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridSpec};

const COUNTRIES: GridSpec = GridSpec {
    scopes: &[Scope::Editing],
    empty: "No countries yet. a adds one; everything else starts from here.",
    ..GridSpec::PLAIN
};

const RULES: GridSpec = GridSpec {
    scopes: &[Scope::Rules, Scope::Editing],
    lead: &["attribute", "value", "country", "valid_from", "valid_to"],
    empty: "No rules yet. A rule gives a plant or an organisation its country: a adds one, o imports a list.",
    ..GridSpec::PLAIN
};

const UNRULED: GridSpec =
    GridSpec { scopes: &[Scope::Unruled], empty: "Every value in the loads has a rule.", ..GridSpec::PLAIN };

pub struct Countries;

impl GridScreen for Countries {
    const TITLE: &'static str = "Countries";
    const ABOUT: &'static str = "A country has languages, in order of preference, and a letter for Base 24 IDs. A rule \
        gives a value, such as a plant, its country between two dates. Rows whose value has no rule are held.";

    fn tabs() -> Vec<Grid> {
        vec![
            Grid::new("Countries", Dataset::Steward(StewardTable::Countries), &COUNTRIES),
            Grid::new("Rules", Dataset::Steward(StewardTable::Rules), &RULES),
            Grid::new("Values without a rule", Dataset::ValuesWithoutRule, &UNRULED),
        ]
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid_mut();
        match (command, grid.current()) {
            (Command::MoveRule, Some(record)) => {
                dialogs::move_rule(editing::subject(StewardTable::Rules, &record, cx), cx)
            }
            (Command::Add, record) if grid.table().is_none() => {
                let same = |column| (column, record.map_or("", |record| record.get(column)));
                dialogs::edit_row(EditedRow::new(StewardTable::Rules, &[same("attribute"), same("value")]), cx);
            }
            _ => editing::run(command, grid, cx),
        }
    }
}
