//! `keybridge purge`

use serde_json::json;

use super::context::Context;
use super::report::Report;
use crate::backend::Purged;
use crate::error::Result;
use crate::model::types::FeedName;
use crate::model::words::counted;

/// Drop what the ODS has held for longer than a feed's `keep`; no view of the warehouse changes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge purge --dry-run")]
pub struct Purge {
    /// Only this feed
    feed: Option<String>,
    /// Count what would go, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Purge {
    pub fn run(self, context: &Context) -> Result<Report> {
        let only = self.feed.map(FeedName::from);
        let feeds = context.connect_to_write(self.dry_run)?.purge(only.as_ref(), self.dry_run)?;
        let mut report = Report::new(json!({ "feeds": feeds, "dry_run": self.dry_run }));
        for Purged { feed, up_to_run, versions, rows } in &feeds {
            report.line(match up_to_run {
                Some(run) => format!(
                    "{feed}: purged {} and {}; runs up to {run} can no longer be taken back",
                    counted(*rows, "placed row"),
                    counted(*versions, "replaced version")
                ),
                None => format!("{feed}: nothing is old enough"),
            });
        }
        if feeds.is_empty() {
            report.line("All is kept. To purge a fact feed, give it a limit such as keep = \"35 days\".");
        } else if self.dry_run {
            report.line("Dry run: nothing was changed.");
        }
        report.stored = !self.dry_run && feeds.iter().any(|feed| feed.up_to_run.is_some());
        Ok(report)
    }
}
