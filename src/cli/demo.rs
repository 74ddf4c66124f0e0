//! `keybridge demo`

use std::path::PathBuf;

use serde_json::json;

use super::context::Context;
use super::interface;
use super::report::Report;
use crate::demo;
use crate::error::Result;

/// Make an example workspace, or reopen it, and open the interface
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge demo")]
pub struct Demo {
    /// A new or empty folder, or that of an earlier demo
    #[arg(default_value = "keybridge-demo")]
    dir: PathBuf,
    /// Only make it
    #[arg(long)]
    no_ui: bool,
    /// KEYBRIDGE_DATABASE is set, and does not count here.
    #[arg(skip)]
    pub ignores_database_variable: bool,
}

impl Demo {
    pub fn run(self, context: &Context) -> Result<Report> {
        let folder = context.workspace.join(&self.dir);
        let workspace = demo::create(&folder, context.database.as_deref())?;
        if !self.no_ui {
            return interface::open(context, Ok(workspace));
        }
        let mut report = Report::new(json!({ "folder": folder.display().to_string() }));
        report.line(format!("The demo is in {}. Run `keybridge` there to open it.", self.dir.display()));
        if self.ignores_database_variable {
            report.line("It has a database of its own: unset KEYBRIDGE_DATABASE first, or you will open that one.");
        }
        Ok(report)
    }
}
