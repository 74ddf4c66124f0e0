//! `keybridge init`

use serde_json::json;

use super::context::Context;
use super::report::Report;
use crate::backend;
use crate::error::Result;

/// Start a workspace: write keybridge.toml, unless it is there
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge init")]
pub struct Init {
    /// Write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Init {
    pub fn run(self, context: &Context) -> Result<Report> {
        let created = backend::init(&context.workspace, self.dry_run)?;
        let mut report = Report::new(json!({ "created": created && !self.dry_run }));
        // A new file's database is set up on first use, so that `database` can still be edited.
        if !created && !self.dry_run {
            context.connect_to_write(false)?;
        }
        report.line(match (created, self.dry_run) {
            (true, true) => "Dry run: keybridge.toml would be written.",
            (true, false) => "Wrote keybridge.toml.",
            (false, _) => "keybridge.toml is there already, and was left as it is.",
        });
        report.line("Next: `keybridge feed add FILE --country DE`, with a sample of your data and its country.");
        Ok(report)
    }
}
