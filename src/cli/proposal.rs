//! `keybridge proposal list`, `approve` and `reject`

use serde_json::json;

use super::change::{ChangeOptions, describe};
use super::context::Context;
use super::report::Report;
use crate::backend::Intent;
use crate::error::Result;

/// Decide on other stewards' changes, where `approval = true`
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  keybridge proposal list")]
pub enum Proposal {
    /// Show the open proposals, each with the preview that its author saw
    #[command(after_help = "Example:\n  keybridge proposal list")]
    List,
    /// Check a proposal again, and commit it; -m is your comment
    #[command(after_help = "Example:\n  keybridge proposal approve 7 -m \"checked with purchasing\"")]
    Approve {
        number: i64,
        #[command(flatten)]
        options: ChangeOptions,
    },
    /// Turn a proposal down
    #[command(after_help = "Example:\n  keybridge proposal reject 7 -m \"wrong country\"")]
    Reject {
        number: i64,
        /// Your comment
        #[arg(short = 'm', long = "message", default_value = "", value_name = "COMMENT", allow_hyphen_values = true)]
        comment: String,
        /// Change nothing
        #[arg(long)]
        dry_run: bool,
    },
}

impl Proposal {
    pub fn run(self, context: &Context) -> Result<Report> {
        match self {
            Proposal::List => list(context),
            Proposal::Approve { number, options } => {
                options.carry_out(context, |backend, intent| backend.approve(number, intent))
            }
            Proposal::Reject { number, comment, dry_run } => {
                context
                    .connect_to_write(dry_run)?
                    .reject(number, &Intent { reason: comment, dry_run, ..Intent::default() })?;
                let mut report = Report::new(json!({ "proposal": number, "rejected": !dry_run }));
                report.line(if dry_run {
                    "Dry run: nothing was changed.".into()
                } else {
                    format!("Proposal {number} is rejected.")
                });
                report.stored = !dry_run;
                Ok(report)
            }
        }
    }
}

fn list(context: &Context) -> Result<Report> {
    let proposals = context.connect()?.proposals()?;
    let mut report = Report::new(json!({ "proposals": proposals }));
    for proposal in &proposals {
        report.line(format!(
            "Proposal {} by {}, {}: {}",
            proposal.proposal,
            proposal.author,
            proposal.at.get(..16).unwrap_or_default(),
            proposal.reason
        ));
        describe(&proposal.outcome, &mut report);
        report.line(format!("  `keybridge log {}` shows its rows.", proposal.proposal));
    }
    if proposals.is_empty() {
        report.line("No proposal is waiting.");
    }
    Ok(report)
}
