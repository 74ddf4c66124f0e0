//! What every command that makes a change shares: its options, and the report of its outcome.

use serde_json::json;

use super::context::Context;
use super::report::{DONE, REFUSED, Report};
use crate::backend::{Backend, Change, ImportOptions, Intent, Outcome, Preview};
use crate::error::{ErrorKind, Result};
use crate::model::finding::{Code, Finding, Level};
use crate::model::words::{counted, grouped};

const MOST_FINDINGS_SHOWN: usize = 30;

#[derive(clap::Args)]
pub struct ChangeOptions {
    /// Why, for the log
    #[arg(short = 'm', long = "message", visible_alias = "reason", value_name = "REASON", allow_hyphen_values = true)]
    reason: Option<String>,
    /// Show the findings and the preview, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Commit in spite of warnings
    #[arg(long)]
    accept_warnings: bool,
}

#[derive(clap::Args)]
pub struct ImportArguments {
    /// Read one of our columns from a header of the file
    #[arg(long = "column", value_name = "OURS=THEIRS", value_parser = pair)]
    columns: Vec<(String, String)>,
    /// Give one of our columns the same value in every row
    #[arg(long, value_name = "OURS=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Take only the rows with this value under a header; repeat it to accept several
    #[arg(long = "where", value_name = "THEIRS=VALUE", value_parser = pair)]
    only: Vec<(String, String)>,
    /// Say how the file is read, as a feed's `read` does: decimal=, or dates=dmy
    #[arg(long, value_name = "SETTING=VALUE", value_parser = pair)]
    read: Vec<(String, String)>,
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    pair.map(|(name, value)| (name.trim().to_owned(), value.to_owned())).ok_or_else(|| "expected NAME=VALUE".to_owned())
}

impl From<ImportArguments> for ImportOptions {
    fn from(ImportArguments { columns, set, only, read }: ImportArguments) -> Self {
        Self { columns, set, only, read, replace: false }
    }
}

impl ChangeOptions {
    pub fn commit(self, context: &Context, change: &Change) -> Result<Report> {
        self.carry_out(context, |backend, intent| backend.commit(change, intent))
    }

    /// Scripts find `committed` and `findings` in the answer whatever went wrong.
    pub fn carry_out(
        self,
        context: &Context,
        work: impl FnOnce(&mut Backend, &Intent) -> Result<Outcome>,
    ) -> Result<Report> {
        let intent = Intent {
            reason: self.reason.unwrap_or_default(),
            dry_run: self.dry_run,
            accept_warnings: self.accept_warnings,
            ..Intent::default()
        };
        Ok(match context.connect_to_write(intent.dry_run).and_then(|mut backend| work(&mut backend, &intent)) {
            Ok(outcome) => report_of(&outcome, intent.dry_run),
            Err(error) => {
                let finding = (error.kind == ErrorKind::Refused)
                    .then(|| Finding { hint: error.hint.clone(), ..Finding::new(Code::Invalid, error.to_string()) });
                let committed = (error.kind != ErrorKind::InDoubt).then_some(false);
                let mut report = Report::failure(error);
                (report.json["committed"], report.json["change"], report.json["findings"]) =
                    (json!(committed), json!(null), json!(finding.as_slice()));
                report
            }
        })
    }
}

fn report_of(outcome: &Outcome, dry_run: bool) -> Report {
    let mut report = Report::new(outcome);
    describe(outcome, &mut report);
    let has_errors = outcome.findings.iter().any(|finding| finding.level == Level::Error);
    report.line(match (outcome.change, outcome.proposal) {
        _ if outcome.blocked && has_errors => "Refused: nothing was changed.".to_owned(),
        _ if outcome.blocked => {
            "Not committed. If the warnings are as you mean it, repeat with --accept-warnings.".to_owned()
        }
        (Some(change), _) => format!("Committed as change {change}."),
        _ if outcome.is_empty() => "Nothing to change.".to_owned(),
        (_, Some(proposal)) if !dry_run => {
            format!("Proposed as {proposal}. Another steward approves it with `keybridge proposal approve {proposal}`.")
        }
        _ => "Dry run: nothing was changed.".to_owned(),
    });
    report.stored = !dry_run && !outcome.blocked && !outcome.is_empty();
    report.status = if outcome.blocked { REFUSED } else { DONE };
    report
}

pub fn describe(outcome: &Outcome, report: &mut Report) {
    let counts = [(outcome.added, "added"), (outcome.changed, "changed"), (outcome.removed, "removed")];
    let counts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0 && !outcome.edits.is_empty())
        .map(|(count, how)| format!("{} {how}", grouped(count)))
        .collect();
    if !outcome.summary.is_empty() {
        report.line(if counts.is_empty() {
            outcome.summary.clone()
        } else {
            format!("{} ({})", outcome.summary, counts.join(", "))
        });
    }
    for note in &outcome.notes {
        report.line(format!("  {note}"));
    }
    preview(&outcome.preview, report);
    for Finding { level, code, message, hint, line, .. } in outcome.findings.iter().take(MOST_FINDINGS_SHOWN) {
        let level = match level {
            Level::Error => "error",
            Level::Warning => "warning",
        };
        let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        report.line(format!("{level} ({code}): {line}{message}"));
        if let Some(hint) = hint {
            report.line(format!("  hint: {hint}"));
        }
    }
    if outcome.findings.len() > MOST_FINDINGS_SHOWN {
        report.line(format!("… and {} more; --json lists them", grouped(outcome.findings.len() - MOST_FINDINGS_SHOWN)));
    }
}

pub fn preview(preview: &Preview, report: &mut Report) {
    let effects = [
        (preview.released, "released"),
        (preview.moved, "moved"),
        (preview.withdrawn, "withdrawn"),
        (preview.added, "newly placed"),
    ];
    let effects: Vec<_> = effects
        .iter()
        .filter(|(rows, _)| *rows > 0)
        .map(|(rows, how)| format!("{} {how}", counted(*rows, "row")))
        .collect();
    if !effects.is_empty() {
        report.line(format!("  {}", effects.join(", ")));
    }
    for flow in preview.flows.iter().take(10) {
        report.line(
            format!("    {}: {} → {}, {}  {}", flow.feed, flow.from, flow.to, counted(flow.rows, "row"), flow.amounts)
                .trim_end(),
        );
    }
}
