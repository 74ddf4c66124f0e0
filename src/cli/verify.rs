//! `keybridge verify` and `rebuild`

use super::change::preview;
use super::context::Context;
use super::report::{DONE, REFUSED, Report};
use crate::error::Result;

/// Compute the warehouse afresh and compare; status 1 unless it is clean
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge verify")]
pub struct Verify;

/// Compute the warehouse afresh and store it; history and the ODS are only read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge rebuild --dry-run")]
pub struct Rebuild {
    /// Say what would be mended, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Verify {
    pub fn run(self, context: &Context) -> Result<Report> {
        let verification = context.connect()?.verify()?;
        let mut report = Report::new(&verification);
        for difference in &verification.differences {
            report.line(difference);
        }
        report.line(match verification.clean {
            true => "Clean: the warehouse is what history, the ODS, the steward tables and the decisions make it.",
            false => "Not clean. `keybridge rebuild` mends what can be computed.",
        });
        report.status = if verification.clean { DONE } else { REFUSED };
        Ok(report)
    }
}

impl Rebuild {
    pub fn run(self, context: &Context) -> Result<Report> {
        let rebuilt = context.connect_to_write(self.dry_run)?.rebuild(self.dry_run)?;
        let mut report = Report::new(
            serde_json::json!({ "rebuilt": !self.dry_run, "differences": rebuilt.differences, "preview": rebuilt.preview }),
        );
        for difference in &rebuilt.differences {
            report.line(difference);
        }
        preview(&rebuilt.preview, &mut report);
        report.line(match (self.dry_run, rebuilt.differences.is_empty()) {
            (true, _) => "Dry run: nothing was changed.",
            (false, true) => "Rebuilt; no row differed.",
            (false, false) => "Rebuilt.",
        });
        report.stored = !self.dry_run;
        Ok(report)
    }
}
