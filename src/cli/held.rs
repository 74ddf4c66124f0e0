//! `keybridge held`, and the decisions on held rows

use super::change::ChangeOptions;
use super::context::Context;
use super::report::Report;
use crate::backend::{Change, HeldAction, HeldGroup, HeldIn, HeldSelection};
use crate::error::Result;
use crate::model::words::grouped;

const MOST_GROUPS_SHOWN: usize = 200;

/// List the held rows by cause and value, or decide on them
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, after_help = "Example:\n  keybridge held --feed purchase")]
pub struct Held {
    #[command(subcommand)]
    decision: Option<Decision>,
    /// Only this feed's
    #[arg(long)]
    feed: Option<String>,
}

#[derive(clap::Subcommand)]
enum Decision {
    /// Place rows that are ready, that lack only a master, or (with --cause check) that only fail checks
    #[command(
        after_help = "Example:\n  keybridge held release --feed purchase --value 700009 --as unassigned -m \"month end\""
    )]
    Release {
        /// Point them at the dummy master, or at a key-only one, until the real one arrives
        #[arg(long = "as", value_name = "HOW")]
        how: Option<StandIn>,
        #[command(flatten)]
        rows: HeldRowOptions,
    },
    /// Keep rows out of the warehouse until their next version
    #[command(
        after_help = "Example:\n  keybridge held discard --feed purchase --cause no_country -m \"test bookings\""
    )]
    Discard(HeldRowOptions),
    /// Colliding IDs are the same things as the historic ones: map each to itself
    #[command(after_help = "Example:\n  keybridge held same --feed supplier --value 1002 -m \"kept its number\"")]
    Same(HeldRowOptions),
    /// Colliding IDs are different things: store each under a free ID
    #[command(after_help = "Example:\n  keybridge held different --feed supplier --value 65934 -m \"another company\"")]
    Different(HeldRowOptions),
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum StandIn {
    Unassigned,
    Inferred,
}

#[derive(clap::Args)]
struct HeldRowOptions {
    #[arg(long)]
    feed: String,
    /// Only rows with this cause
    #[arg(long)]
    cause: Option<String>,
    /// Only rows where this source value is at fault
    #[arg(long, allow_negative_numbers = true)]
    value: Option<String>,
    /// Only rows that are held in this country
    #[arg(long)]
    country: Option<String>,
    #[command(flatten)]
    options: ChangeOptions,
}

impl Held {
    pub fn run(self, context: &Context) -> Result<Report> {
        let (action, HeldRowOptions { feed, cause, value, country, options }) = match self.decision {
            None => return list(context, self.feed.as_deref()),
            Some(Decision::Release { how: None, rows }) => (HeldAction::Release, rows),
            Some(Decision::Release { how: Some(StandIn::Unassigned), rows }) => (HeldAction::ReleaseUnassigned, rows),
            Some(Decision::Release { how: Some(StandIn::Inferred), rows }) => (HeldAction::ReleaseInferred, rows),
            Some(Decision::Discard(rows)) => (HeldAction::Discard, rows),
            Some(Decision::Same(rows)) => (HeldAction::Same, rows),
            Some(Decision::Different(rows)) => (HeldAction::Different, rows),
        };
        let cause = cause.as_deref().map(HeldSelection::cause_named).transpose()?;
        let action = if action == HeldAction::Release { HeldAction::release_of(cause) } else { action };
        let value = value.map(Into::into);
        let country = country.as_deref().map(HeldIn::typed);
        let selection = HeldSelection { feed: feed.into(), cause, value, country, source_keys: None };
        options.commit(context, &Change::Held { action, selections: vec![selection] })
    }
}

fn list(context: &Context, feed: Option<&str>) -> Result<Report> {
    let held = context.connect()?.held(feed.map(Into::into).as_ref())?;
    let mut report = Report::new(&held);
    let row = |HeldGroup { feed, cause, value, country, total, .. }: &HeldGroup| {
        let amounts = total.amounts.to_string();
        let since = total.since.get(..10).unwrap_or_default();
        [
            feed.as_str(),
            cause.into_str(),
            value,
            country.as_deref().unwrap_or_default(),
            &grouped(total.rows),
            &amounts,
            since,
        ]
        .map(|cell: &str| cell.to_owned())
        .to_vec()
    };
    let rows = held.groups.iter().take(MOST_GROUPS_SHOWN).map(row).collect();
    report.table(&["feed", "cause", "value", "country", "rows", "amount", "since"], rows, "Nothing is held.");
    if held.groups.len() > MOST_GROUPS_SHOWN {
        report.line(format!(
            "… and {} more groups; `keybridge export held FILE` writes every row",
            grouped(held.groups.len() - MOST_GROUPS_SHOWN)
        ));
    }
    if held.held + held.rejected + held.discarded > 0 {
        report.line(format!(
            "{} held, {} rejected, {} discarded",
            grouped(held.held),
            grouped(held.rejected),
            grouped(held.discarded)
        ));
    }
    let hints: std::collections::BTreeSet<_> =
        held.groups.iter().map(|group| (group.cause.into_str(), group.hint)).collect();
    for (cause, hint) in hints {
        report.line(format!("  {cause}: {hint}"));
    }
    Ok(report)
}
