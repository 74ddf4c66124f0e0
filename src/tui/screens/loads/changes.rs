//! What one run changed, cell by cell, under its amounts.

use std::sync::Arc;

use crate::backend::{Dataset, Page, RunChanges};
use crate::model::words::grouped;
use crate::tui::commands::Scope;
use crate::tui::jobs::Fetch;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::grid::{Grid, GridSpec};
use crate::tui::widgets::progress;

/// The rows are held in memory, and a first load may have millions.
const MOST_ROWS: usize = 5000;

pub static CHANGES: GridSpec = GridSpec {
    scopes: &[Scope::Loads],
    lead: &RunChanges::COLUMNS,
    empty: "Each cell that the run changed will stand here.",
    note: Some(|cell| {
        let (before, after) = (cell.get("before"), cell.get("after"));
        let line = StyledLine::of(Slot::Heading, format!("{} {}", cell.get("key"), cell.get("column")).trim_end());
        let is_whole_row = cell.get("column").is_empty() && (before.is_empty() || after.is_empty());
        let line = line.and(Slot::Text, ": ").and(Slot::Removed, before);
        Ok(line.and(Slot::Text, if is_whole_row { "" } else { " → " }).and(Slot::Added, after))
    }),
    ..GridSpec::PLAIN
};

struct Found {
    page: Arc<Page>,
    summary: String,
    is_cut: bool,
}

#[derive(Default)]
pub struct Changes {
    run: i64,
    found: Fetch<i64, Found>,
}

impl Changes {
    pub fn of(run: i64) -> Self {
        Self { run, found: Fetch::default() }
    }

    pub fn grid(&self) -> Grid {
        let no_rows = Dataset::Given(Arc::new(RunChanges::default().page()));
        Grid::new(format!("Changes of run {}", self.run), no_rows, &CHANGES)
    }

    pub fn sync(&mut self, grid: &mut Grid, cx: &mut Context) {
        let has_come = self.found.want(&mut cx.jobs, self.run, |backend, run| {
            let changes = backend.run_changes(*run, MOST_ROWS)?;
            let is_cut = changes.count > changes.changes.len() as u64;
            Ok(Found { page: Arc::new(changes.page()), summary: changes.summary(), is_cut })
        });
        if let Some(found) = self.found.current().filter(|_| has_come) {
            grid.set_dataset(Dataset::Given(found.page.clone()));
        }
    }

    pub fn is_pending(&self) -> bool {
        self.found.is_pending()
    }

    /// What stands above the grid.
    pub fn heading(&self, room: usize) -> Vec<StyledLine> {
        match (self.found.current(), self.found.error()) {
            (_, Some(error)) => vec![StyledLine::error(error)],
            (Some(found), _) => {
                let cut = format!("Only the first {} rows are shown. The amounts are of all.", grouped(MOST_ROWS));
                let cut = found.is_cut.then(|| StyledLine::signed(Slot::Warning, '!', cut));
                [StyledLine::of(Slot::Heading, &found.summary)].into_iter().chain(cut).collect()
            }
            (None, None) => vec![progress::line(self.found.report(), room)],
        }
    }
}
