//! `keybridge status`

use serde_json::json;

use super::context::Context;
use super::report::{REFUSED, Report};
use crate::backend::Depth;
use crate::error::Result;

/// Say what needs a steward
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge status")]
pub struct Status {
    /// End with status 1 if a steward is needed
    #[arg(long)]
    check: bool,
}

impl Status {
    pub fn run(self, context: &Context) -> Result<Report> {
        let mut backend = context.connect()?;
        let needs_apply = backend.catalog()?.needs_apply;
        let items = backend.status(Depth::Whole)?;
        let needs_steward = items.iter().any(|item| item.needs_steward);
        let late: Vec<_> = items.iter().flat_map(|item| &item.late).collect();
        let mut report = Report::new(
            json!({ "needs_steward": needs_steward, "needs_apply": needs_apply, "late": late, "items": items }),
        );
        if self.check && needs_steward {
            report.status = REFUSED;
        }
        let mut topic = None;
        for item in &items {
            if topic != Some(item.topic) {
                topic = Some(item.topic);
                report.line(item.topic.to_string());
            }
            report.line(format!("{} {}", if item.needs_steward { " !" } else { "  " }, item.text));
        }
        if needs_apply {
            report.line("keybridge.toml was edited: `keybridge apply` takes that up.");
        } else if !needs_steward {
            report.line("Nothing needs a steward.");
        }
        Ok(report)
    }
}
