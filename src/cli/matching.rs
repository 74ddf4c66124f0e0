//! `keybridge match`

use std::io::Write;

use clap::ArgGroup;
use serde::Serialize;

use super::change::ChangeOptions;
use super::context::Context;
use super::report::Report;
use crate::backend::{Change, MatchAnswer, MatchDecision, MatchQueue, MatchRequest, MatchScope, ProposedMatch};
use crate::error::{Error, Result};
use crate::model::amounts::Amounts;
use crate::model::matching::Reason;
use crate::model::types::Year;
use crate::model::words::grouped;

const MOST_SHOWN: usize = 50;

/// Find which historic master is which new one, and accept or refuse the pairs
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("answers").multiple(true).args(["accept", "reject", "no_successor"]),
    group = ArgGroup::new("commit").multiple(true).args(["reason", "dry_run", "accept_warnings"]).requires("answers"),
    after_help = "Example:\n  keybridge match supplier --country DE"
)]
pub struct Match {
    domain: String,
    /// Only this country's; repeat it for several
    #[arg(long = "country", value_name = "COUNTRY")]
    countries: Vec<String>,
    /// Commit the sure pairs as mappings, in one change
    #[arg(long, conflicts_with_all = ["reject", "no_successor", "year"])]
    accept: bool,
    /// Never offer this pair again
    #[arg(long, value_name = "OLD=NEW", value_parser = old_and_new)]
    reject: Vec<(String, String)>,
    /// Never offer this old ID again
    #[arg(long, value_name = "OLD")]
    no_successor: Vec<String>,
    /// The fiscal year of the IDs that are refused, in a yearly domain
    #[arg(long, requires = "answers", value_parser = fiscal_year)]
    year: Option<Year>,
    #[command(flatten)]
    options: ChangeOptions,
}

fn old_and_new(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(old, new)| !old.trim().is_empty() && !new.trim().is_empty());
    pair.map(|(old, new)| (old.into(), new.into())).ok_or("expected OLD=NEW")
}

fn fiscal_year(text: &str) -> Result<Year, &'static str> {
    text.parse().map_err(|_| "write it as 2027")
}

impl Match {
    pub fn run(self, context: &Context) -> Result<Report> {
        if !(self.reject.is_empty() && self.no_successor.is_empty()) {
            let change = Change::Matches(self.refusals()?);
            return self.options.commit(context, &change);
        }
        let request = MatchRequest { domain: Some(self.domain), countries: self.countries };
        if !self.accept {
            return Ok(listing(context.connect()?.match_queue(&request)?));
        }
        self.options.carry_out(context, |backend, intent| {
            // Says at once that a reason or a right is lacking, and not after the search.
            backend.commit(&Change::Matches(Vec::new()), intent)?;
            let queue = backend.match_queue(&request)?;
            let (sure, unsure, caveat) = (queue.accepting_the_sure(), queue.len() - queue.sure(), queue.caveat());
            drop(queue);
            let mut outcome = backend.commit(&Change::Matches(sure), intent)?;
            outcome.notes.extend((unsure > 0).then(|| format!("not sure, and left for a look: {}", grouped(unsure))));
            outcome.notes.extend(caveat);
            Ok(outcome)
        })
    }

    fn refusals(&self) -> Result<Vec<MatchDecision>> {
        let [country] = &self.countries[..] else {
            return Err(Error::usage("an old ID belongs to one country").hint("name it with one --country"));
        };
        let scope =
            MatchScope { domain: self.domain.as_str().into(), country: country.as_str().into(), year: self.year };
        let rejected = self.reject.iter().map(|(old, new)| (old, MatchAnswer::Reject(new.as_str().into())));
        let answers = rejected.chain(self.no_successor.iter().map(|old| (old, MatchAnswer::NoSuccessor)));
        Ok(answers
            .map(|(old, answer)| MatchDecision { scope: scope.clone(), old_id: old.as_str().into(), answer })
            .collect())
    }
}

fn listing(queue: MatchQueue) -> Report {
    let mut report = Report::default();
    let row = |at: usize| {
        let found = queue.get(at);
        let reasons: Vec<_> = queue.reasons(at).iter().take(3).map(Reason::to_string).collect();
        vec![
            found.scope.country.to_string(),
            Year::to_cell(found.scope.year).into(),
            format!("{} {}", found.old_id, found.old_name),
            format!("{} {}", found.new_id, found.new_name),
            found.role.to_string(),
            format!("{:.2}{}", found.score, if found.sure { " sure" } else { "" }),
            queue.amounts(at).to_string(),
            reasons.join(", "),
        ]
    };
    let header = ["country", "year", "old", "new", "role", "score", "amount", "reasons"];
    report.table(&header, (0..queue.len().min(MOST_SHOWN)).map(row).collect(), "No match was found.");
    if queue.len() > MOST_SHOWN {
        report.line(format!("… and {} more; --json lists them", grouped(queue.len() - MOST_SHOWN)));
    }
    if !queue.is_empty() {
        report.line(format!(
            "{} found, {} sure. --accept -m REASON commits the sure ones; the interface's Match screen shows the rest.",
            grouped(queue.len()),
            grouped(queue.sure())
        ));
    }
    if let Some(caveat) = queue.caveat() {
        report.line(format!("warning: {caveat}"));
    }
    report.streamed_json = Some(Box::new(move |out| write_json(&queue, out)));
    report
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    found: ProposedMatch<'a>,
    amounts: Amounts,
    reasons: Vec<Reason>,
}

/// Each match's reasons are worked out as it is written.
fn write_json(queue: &MatchQueue, out: &mut dyn Write) -> std::io::Result<()> {
    write!(out, r#"{{"sure":{},"cut_short":{},"matches":["#, queue.sure(), queue.crowded())?;
    let mut text = Vec::new();
    for at in 0..queue.len() {
        text.clear();
        text.extend((at > 0).then_some(b','));
        let listed = Listed { found: queue.get(at), amounts: queue.amounts(at), reasons: queue.reasons(at) };
        serde_json::to_writer(&mut text, &listed)?;
        out.write_all(&text)?;
    }
    write!(out, "]}}")
}
