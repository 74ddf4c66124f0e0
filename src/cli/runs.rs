//! `keybridge runs`

use super::change::ChangeOptions;
use super::context::Context;
use super::report::Report;
use crate::backend::{Change, Dataset, Offset, Query, RunChanges, filter_term};
use crate::error::Result;
use crate::model::words::grouped;

const LINES_SHOWN: usize = 100;

/// List the runs, show what one rejected or changed, or take one back
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, after_help = "Example:\n  keybridge runs --feed purchase")]
pub struct Runs {
    #[command(subcommand)]
    action: Option<Action>,
    /// Show this run's rejects
    run: Option<i64>,
    /// Show what the run changed instead, cell by cell
    #[arg(long, requires = "run")]
    changes: bool,
    /// Only this feed's
    #[arg(long, conflicts_with = "run")]
    feed: Option<String>,
    /// At most this many lines [default: 100, and all of --changes --json]
    #[arg(long, short = 'n')]
    limit: Option<usize>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Take a run back, so that the warehouse is what the other runs alone would have made it
    #[command(after_help = "Example:\n  keybridge runs undo 2 -m \"last year's file\" --accept-warnings")]
    Undo {
        /// Its number in `keybridge runs`
        run: i64,
        #[command(flatten)]
        options: ChangeOptions,
    },
}

fn changes_report(changes: &RunChanges) -> Report {
    let mut report = Report::new(changes);
    report.line(changes.summary());
    let lines = changes.page().rows.iter().map(|row| row.iter().map(ToString::to_string).collect()).collect();
    report.table(&RunChanges::COLUMNS, lines, "Its rows were stored already.");
    if changes.count > changes.changes.len() as u64 {
        report.line(format!("These are the first {} rows; --limit shows more.", grouped(changes.changes.len())));
    }
    report
}

impl Runs {
    pub fn run(self, context: &Context) -> Result<Report> {
        if let Some(Action::Undo { run, options }) = self.action {
            return options.commit(context, &Change::UndoRun(run));
        }
        let mut backend = context.connect()?;
        let limit = self.limit.unwrap_or(if self.changes && context.json { usize::MAX } else { LINES_SHOWN });
        if let Some(run) = self.run.filter(|_| self.changes) {
            return Ok(changes_report(&backend.run_changes(run, limit)?));
        }
        if let Some(run) = self.run {
            let page = backend.page(&Query::of(Dataset::Rejects { run }), Offset::FromStart(0), limit)?;
            return Ok(Report::page(
                "rejects",
                &page,
                &["file", "line", "column", "raw", "message"],
                "There is no reject of this run.",
            ));
        }
        let filter = self.feed.map(|feed| filter_term("feed", &feed)).unwrap_or_default();
        let page = backend.page(&Query { filter, ..Query::of(Dataset::Runs) }, Offset::FromStart(0), limit)?;
        let shown =
            ["run", "feed", "status", "as_of", "read", "inserted", "updated", "deleted", "rejected", "held", "message"];
        Ok(Report::page("runs", &page, &shown, "There is no run yet: `keybridge load` starts one."))
    }
}
