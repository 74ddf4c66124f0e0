//! Log: every change with before and after, its undo, and the proposals that wait for a second person.

use super::grid_screen::{GridScreen, inspect};
use crate::backend::{Change, Dataset, Query};
use crate::model::status::ChangeStatus;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::Review;
use crate::tui::draft::EditState;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridSpec, UNREADABLE};

const CHANGES: GridSpec = GridSpec {
    scopes: &[Scope::Log],
    lead: &["change", "status", "at", "author", "summary"],
    times: &["at"],
    empty: "No changes yet. Every commit will stand here, with who made it, when and why.",
    mark: |change| match change.parsed("status") {
        Ok(ChangeStatus::Committed) => None,
        Ok(ChangeStatus::Proposed) => Some(('?', Slot::Warning)),
        Ok(ChangeStatus::Rejected) => Some(('✗', Slot::Muted)),
        Err(_) => Some(UNREADABLE),
    },
    note: Some(|change| {
        let line =
            StyledLine::of(Slot::Heading, format!("{}. ", change.get("summary"))).and(Slot::Text, change.get("reason"));
        match change.get("decided_by") {
            "" => Ok(line),
            who => Ok(line.and(Slot::Muted, format!("  {who}: {}", change.get("comment")))),
        }
    }),
    ..GridSpec::PLAIN
};

const ROWS: GridSpec = GridSpec {
    scopes: &[Scope::Log],
    trail: &["table", "action"],
    empty: "This change has no rows of its own to show.",
    mark: |row| {
        let state = match row.get("action") {
            "added" => EditState::New,
            "removed" => EditState::Removed,
            _ => EditState::Changed,
        };
        Some(state.mark())
    },
    ..GridSpec::PLAIN
};

pub struct Log;

impl GridScreen for Log {
    const TITLE: &'static str = "Log";
    const ABOUT: &'static str = "Every change, newest first. Undo is a new change that passes the same checks. Where \
        commits need approval, a proposal is marked ? until someone other than its author approves or rejects it.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Changes", Dataset::Changes, &CHANGES)]
    }

    fn obstacle(&self, command: Command, grid: &Grid, cx: &Context) -> Option<&'static str> {
        if !matches!(command, Command::UndoChange | Command::Approve | Command::Reject) {
            return None;
        }
        let change = grid.current()?;
        if grid.query().dataset != Dataset::Changes {
            return Some("Go back to the list of changes first");
        }
        let Ok(status) = change.parsed("status") else { return Some("The status of this change cannot be read") };
        let undoes = command == Command::UndoChange;
        match status {
            ChangeStatus::Committed if undoes => None,
            ChangeStatus::Proposed | ChangeStatus::Rejected if undoes => Some("Only a committed change can be undone"),
            ChangeStatus::Committed | ChangeStatus::Rejected => Some("This is no open proposal"),
            ChangeStatus::Proposed if command == Command::Approve && change.get("author") == cx.catalog.user => {
                Some("Someone else must approve your proposal")
            }
            ChangeStatus::Proposed => None,
        }
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid();
        if grid.query().dataset != Dataset::Changes {
            if command == Command::Enter {
                inspect(grid, cx);
            }
            return;
        }
        let change = match grid.current().map(|row| row.parsed("change")) {
            Some(Ok(change)) => change,
            Some(Err(error)) => return cx.fail(&error),
            None => return,
        };
        match command {
            Command::Enter => browser.open(rows(change)),
            Command::UndoChange => cx.open(Review::of(Change::Undo(change))),
            Command::Approve => cx.open(Review::to_approve(change)),
            Command::Reject => cx.open(Review::to_reject(change)),
            _ => {}
        }
    }

    fn show(&mut self, query: &Query, browser: &mut Browser) -> bool {
        match query.dataset {
            Dataset::ChangeRows { change } | Dataset::ChangeTable { change } => {
                browser.show_opened(rows(change), &Query { dataset: Dataset::ChangeTable { change }, ..query.clone() })
            }
            _ => browser.show(query),
        }
    }
}

fn rows(change: i64) -> Grid {
    Grid::new(format!("Change {change}"), Dataset::ChangeTable { change }, &ROWS)
}
