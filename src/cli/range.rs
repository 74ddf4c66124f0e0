//! `keybridge range check`, `suggest` and `allocate`

use super::change::ChangeOptions;
use super::context::Context;
use super::report::{DONE, REFUSED, Report};
use crate::backend::{Change, Depth, RangeAnswer, RangeQuery, Verdict};
use crate::error::Result;
use crate::model::steward::{Edit, RangeCells, StewardTable};
use crate::model::types::Year;
use crate::model::words::{counted, grouped};

const MOST_HITS_SHOWN: usize = 20;

/// Look for free numbers, and allocate them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  keybridge range suggest supplier --size 10000")]
pub enum Range {
    /// Say whether a range holds a taken ID, and whose it is; status 1 unless it is free
    #[command(after_help = "Example:\n  keybridge range check supplier 700000 799999 --country DE")]
    Check {
        domain: String,
        from: String,
        to: String,
        #[command(flatten)]
        scope: RangeScope,
    },
    /// Find the lowest free block
    #[command(after_help = "Example:\n  keybridge range suggest supplier --size 10000 --from 60000")]
    Suggest {
        domain: String,
        /// How many IDs it must hold
        #[arg(long)]
        size: u128,
        /// Where to start looking
        #[arg(long, value_name = "ID")]
        from: Option<String>,
        #[command(flatten)]
        scope: RangeScope,
    },
    /// Add a range on the next unused numbers
    #[command(
        after_help = "Example:\n  keybridge range allocate supplier --size 50 --name samples -m \"for the fair\" --dry-run --accept-warnings"
    )]
    Allocate {
        domain: String,
        /// How many IDs it must hold
        #[arg(long)]
        size: u128,
        /// What the range is for
        #[arg(long)]
        name: String,
        /// Only for this document type; may be repeated
        #[arg(long = "type", value_name = "TYPE")]
        types: Vec<String>,
        /// Where to start looking
        #[arg(long, value_name = "ID")]
        from: Option<String>,
        #[command(flatten)]
        scope: RangeScope,
        #[command(flatten)]
        options: ChangeOptions,
    },
}

#[derive(clap::Args)]
pub struct RangeScope {
    /// Only in this country; may be repeated [default: all]
    #[arg(long = "country", value_name = "COUNTRY")]
    countries: Vec<String>,
    /// In a yearly domain, the first fiscal year
    #[arg(long, value_name = "YEAR")]
    from_year: Option<Year>,
    /// In a yearly domain, the last fiscal year
    #[arg(long, value_name = "YEAR")]
    to_year: Option<Year>,
    /// As a part of this larger range
    #[arg(long, value_name = "RANGE")]
    within: Option<String>,
}

impl RangeScope {
    fn query(self, domain: String, from: String, to: String) -> RangeQuery {
        let countries = self.countries.into_iter().map(Into::into).collect();
        let from_year = self.from_year;
        let to_year = self.to_year;
        RangeQuery {
            domain: domain.into(),
            from: from.into(),
            to: to.into(),
            countries,
            from_year,
            to_year,
            replaces: None,
            within: self.within.unwrap_or_default().into(),
        }
    }
}

impl Range {
    pub fn run(self, context: &Context) -> Result<Report> {
        match self {
            Range::Allocate { domain, size, name, types, from, scope, options } => {
                let scope = scope.query(domain, from.unwrap_or_default(), String::new());
                let mut allocated = None;
                let mut report = options.carry_out(context, |backend, intent| {
                    let block = backend.allocation(&scope, size)?;
                    let range = RangeCells { name: name.into(), types: types.join(" ").into(), ..block };
                    let edit = Edit::adding(StewardTable::Ranges, allocated.insert(range).clone().into_row());
                    backend.commit(&Change::Edits(vec![edit]), intent)
                })?;
                if let Some(RangeCells { from, to, .. }) = allocated {
                    report.line(format!("{from}–{to}"));
                    (report.json["from"], report.json["to"]) = (from.as_str().into(), to.as_str().into());
                }
                Ok(report)
            }
            Range::Check { domain, from, to, scope } => {
                Ok(report_of(&context.connect()?.check_range(&scope.query(domain, from, to), Depth::Whole)?))
            }
            Range::Suggest { domain, size, from, scope } => {
                let scope = scope.query(domain, from.unwrap_or_default(), String::new());
                let mut backend = context.connect()?;
                let block = backend.suggest_range(&scope, size)?;
                let unproven = backend
                    .check_range(
                        &RangeQuery { from: block.from.text(), to: block.to.text(), ..scope },
                        Depth::FirstHits,
                    )?
                    .without_history;
                let mut report =
                    Report::new(serde_json::json!({ "from": block.from, "to": block.to, "without_history": unproven }));
                report.line(format!("{}–{}", block.from, block.to));
                if !unproven.is_empty() {
                    report.message(format!("No history for {}: nothing is proven there.", unproven.join(", ")));
                }
                Ok(report)
            }
        }
    }
}

fn report_of(answer: &RangeAnswer) -> Report {
    let mut report = Report::new(answer);
    let capacity = answer.capacity.map(|capacity| format!(" (it holds {})", grouped(capacity))).unwrap_or_default();
    report.line(match answer.verdict {
        Verdict::Free => format!("The range is free{capacity}."),
        Verdict::Unproven => format!("The range is unproven{capacity}."),
        Verdict::Collides if answer.collisions == 0 => format!("The range collides{capacity}."),
        Verdict::Collides => format!("The range collides with {}{capacity}.", counted(answer.collisions, "taken ID")),
    });
    let hits = answer.hits.iter().take(MOST_HITS_SHOWN);
    let hits = hits.map(|hit| {
        vec![
            hit.country.to_string(),
            hit.id.to_string(),
            hit.label.as_deref().unwrap_or_default().to_owned(),
            hit.seen.clone(),
        ]
    });
    report.table(&["country", "id", "name", "seen"], hits.collect(), "");
    if answer.collisions > MOST_HITS_SHOWN as u64 {
        report.line("…");
    }
    for other in &answer.overlaps {
        report.line(format!("It overlaps the range {other}."));
    }
    if !answer.without_history.is_empty() {
        report.line(format!("No history for {}: nothing is proven there.", answer.without_history.join(", ")));
    }
    if answer.in_use > 0 {
        report.line(format!(
            "The new system uses {} of it already: loaded, held or mapped.",
            counted(answer.in_use, "ID")
        ));
    }
    report.line(format!("Searched: {}.", answer.searched));
    if let Some(block) = &answer.suggestion {
        report.line(format!("Nearest free block of that size: {}–{}", block.from, block.to));
    }
    report.status = if answer.verdict == Verdict::Free { DONE } else { REFUSED };
    report
}
