//! The Files view: what has become of each file that a source finds.

use std::sync::Arc;

use crate::backend::{Dataset, FileState, Page, SourceFile};
use crate::error::Result;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::jobs::Fetch;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec, UNREADABLE};
use crate::tui::widgets::progress;

pub static FILES: GridSpec = GridSpec {
    scopes: &[Scope::Loads],
    lead: &["feed", "file", "state", "run"],
    times: &["modified"],
    empty: "Each file that a feed's or a layout's source finds will stand here.",
    mark: |file| match file.parsed("state") {
        Ok(FileState::Loaded) => None,
        Ok(FileState::New) => Some(('+', Slot::Added)),
        Ok(FileState::Refused) => Some(('✗', Slot::Error)),
        Ok(FileState::TakenBack | FileState::Outdated | FileState::Absent) => Some(('-', Slot::Muted)),
        Err(_) => Some(UNREADABLE),
    },
    note: Some(describe),
    ..GridSpec::PLAIN
};

#[derive(Default)]
pub struct Files(Fetch<(), Arc<Page>>);

impl Files {
    pub fn grid() -> Grid {
        Grid::new("Files", Dataset::Given(Arc::new(SourceFile::page(&[]))), &FILES)
    }

    pub fn sync(&mut self, grid: &mut Grid, cx: &mut Context) {
        self.0.want(&mut cx.jobs, (), |backend, ()| Ok(Arc::new(SourceFile::page(&backend.file_states()?))));
        if let Some(page) = self.0.current() {
            grid.set_dataset(Dataset::Given(page.clone()));
        }
    }

    pub fn is_pending(&self) -> bool {
        self.0.is_pending()
    }

    /// What stands above the grid while it has no rows to show.
    pub fn heading(&self, room: usize) -> Vec<StyledLine> {
        match self.0.error() {
            Some(error) => vec![StyledLine::error(error)],
            None => Vec::from_iter(self.is_pending().then(|| progress::line(self.0.report(), room))),
        }
    }
}

fn describe(file: &GridRow) -> Result<StyledLine> {
    let (run, reason) = (file.get("run"), file.get("reason"));
    let reason = reason.strip_prefix(&format!("{}: ", file.get("file"))).unwrap_or(reason);
    let line = match file.parsed("state")? {
        FileState::New => StyledLine::plain(format!("New: {} previews its load. ", key_for(Command::Load))),
        FileState::Loaded => StyledLine::plain(format!("Loaded by run {run}. ")),
        FileState::Refused => {
            StyledLine::of(Slot::Error, format!("✗ Refused by run {run}: ")).and(Slot::Text, format!("{reason}. "))
        }
        FileState::TakenBack => StyledLine::plain(format!("Run {run} loaded it, and was taken back. ")),
        FileState::Outdated => StyledLine::plain("Older than the last loaded snapshot, so loads pass over it. "),
        FileState::Absent if reason.is_empty() => StyledLine::plain("This source finds no file. "),
        FileState::Absent => StyledLine::of(Slot::Error, format!("✗ {reason}. ")),
    };
    Ok(line.and(Slot::Muted, file.get("file")))
}
