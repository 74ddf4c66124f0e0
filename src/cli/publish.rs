//! `keybridge publish`

use serde_json::json;

use super::context::Context;
use super::report::{DONE, PARTLY_LOADED, REFUSED, Report, status_of};
use crate::backend::{PublishRequest, Published, PublishedTable, Use};
use crate::error::Result;
use crate::model::words::grouped;

/// Send what is new, changed or gone to the databases and folders under [publish]
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge publish --dry-run")]
pub struct Publish {
    /// Only this target
    name: Option<String>,
    /// Count what would be sent, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Compare every cell of the target, and send nothing; status 1 if it differs
    #[arg(long)]
    verify: bool,
}

impl Publish {
    pub fn run(self, context: &Context) -> Result<Report> {
        let request = PublishRequest { name: self.name.map(Into::into), dry_run: self.dry_run, verify: self.verify };
        let targets = context.connect_for(if self.dry_run { Use::DryRun } else { Use::Read })?.publish(&request)?;
        let tables: Vec<_> = targets.iter().flat_map(|target| &target.tables).collect();
        let errors: Vec<_> = targets.iter().filter_map(|target| target.error.as_ref()).collect();
        let differs = targets.iter().any(Published::differs);
        let mut report = Report::new(json!({ "targets": targets, "tables": tables, "dry_run": self.dry_run }));
        if request.verify {
            report.json["clean"] = json!(!differs && errors.is_empty());
        }
        if let Some(error) = errors.first() {
            report.json["error"] = json!(error);
        }
        targets.iter().for_each(|target| describe(target, &request, &mut report));
        report.stored = request.sends() && differs;
        report.status = match errors.iter().map(|error| status_of(error)).max() {
            Some(_) if request.sends() && errors.len() < targets.len() => PARTLY_LOADED,
            Some(status) => status,
            None if request.verify && differs => REFUSED,
            None => DONE,
        };
        Ok(report)
    }
}

fn describe(published: &Published, request: &PublishRequest, report: &mut Report) {
    if let Some(error) = &published.error {
        return report.complain("error", error);
    }
    let row = |table: &PublishedTable| {
        let counts = [table.inserted, table.updated, table.deleted].map(grouped);
        let shape = table
            .shape
            .map(|shape| format!("{}{shape}", if request.sends() { "" } else { "to be " }))
            .unwrap_or_default();
        [table.table.to_string()].into_iter().chain(counts).chain([shape]).collect()
    };
    let rows = published.tables.iter().filter(|table| table.differs()).map(row).collect();
    let heading = format!("table of {}", published.target);
    let counts =
        if request.sends() { ["inserted", "updated", "deleted"] } else { ["to insert", "to update", "to delete"] };
    report.table(&[&[heading.as_str()], &counts[..], &["shape"]].concat(), rows, "");
    for warning in &published.warnings {
        report.message(format!("warning: {warning}"));
    }
    let (name, counts) = (&published.target, published.counts());
    report.line(match (published.differs(), request.verify) {
        (false, true) => format!("Clean: every cell of {name} is the warehouse's."),
        (false, false) => format!("{name} is up to date."),
        (true, true) if request.dry_run || published.is_unrecorded => format!("{name} differs from the warehouse."),
        (true, true) => format!("{name} differs from the warehouse. The next `keybridge publish` mends it."),
        (true, false) if request.dry_run => format!("Dry run: {name} would have {counts}; nothing was changed."),
        (true, false) => format!("Published to {name}: {counts}."),
    });
}
