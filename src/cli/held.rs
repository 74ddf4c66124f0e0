//! `keybridge held`, and the decisions on held rows

use std::collections::BTreeSet;
use std::io::{BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

use super::change::{ChangeOptions, pair};
use super::context::Context;
use super::report::Report;
use crate::backend::{Change, HeldAction, HeldCounts, HeldGroup, HeldIn, HeldSelection};
use crate::error::Result;
use crate::model::words::{counted, grouped};
use crate::spill::spill_failed;

const MOST_GROUPS_SHOWN: usize = 200;
const MOST_JSON_IN_MEMORY: usize = 1 << 20;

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
    /// Correct cells of held or rejected rows, until the source sends another value
    #[command(
        after_help = "Example:\n  keybridge held mend --feed purchase --key 102 --set plant=1000 -m \"typed wrongly\""
    )]
    Mend(Mend),
    /// Leave a note and an owner on groups, for colleagues
    #[command(
        after_help = "Example:\n  keybridge held note --feed purchase --cause no_country -m \"asked logistics\" --owner Ana"
    )]
    Note(Note),
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").args(["keys", "cause", "value"]).multiple(true).required(true))]
struct Mend {
    /// The rows' keys; the parts of one are joined by |
    #[arg(long = "key", value_name = "KEY", num_args = 1.., allow_negative_numbers = true, conflicts_with_all = ["cause", "value", "country"])]
    keys: Vec<String>,
    /// A column and its right value; repeat it for several
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = pair, required = true)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    rows: HeldRowOptions,
}

#[derive(clap::Args)]
struct Note {
    #[command(flatten)]
    groups: Groups,
    /// The note; an empty one removes it
    #[arg(
        short = 'm',
        long = "message",
        value_name = "TEXT",
        allow_hyphen_values = true,
        required_unless_present = "owner"
    )]
    note: Option<String>,
    /// Who sees to these rows; an empty name removes the owner
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Count the groups, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum StandIn {
    Unassigned,
    Inferred,
}

#[derive(clap::Args)]
struct HeldRowOptions {
    #[command(flatten)]
    groups: Groups,
    #[command(flatten)]
    options: ChangeOptions,
}

#[derive(clap::Args)]
struct Groups {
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
}

impl Groups {
    fn selection(self) -> Result<HeldSelection> {
        Ok(HeldSelection {
            feed: self.feed.into(),
            cause: self.cause.as_deref().map(HeldSelection::cause_named).transpose()?,
            value: self.value.map(Into::into),
            country: self.country.as_deref().map(HeldIn::typed),
            source_keys: None,
        })
    }
}

impl Mend {
    fn run(self, context: &Context) -> Result<Report> {
        let source_keys = (!self.keys.is_empty()).then(|| self.keys.into_iter().map(Into::into).collect());
        let selections = vec![HeldSelection { source_keys, ..self.rows.groups.selection()? }];
        self.rows.options.commit(context, &Change::Mend { selections, cells: self.set })
    }
}

impl Note {
    fn run(self, context: &Context) -> Result<Report> {
        let (groups, mut backend) = ([self.groups.selection()?], context.connect_to_write(self.dry_run)?);
        let count = backend.note_held(&groups, self.note.as_deref(), self.owner.as_deref(), self.dry_run)?;
        let mut report = Report::new(serde_json::json!({ "noted": count }));
        report.line(format!(
            "{} on {}.",
            if self.dry_run { "Would note it" } else { "Noted" },
            counted(count, "group")
        ));
        Ok(report)
    }
}

impl Held {
    pub fn run(self, context: &Context) -> Result<Report> {
        let (action, HeldRowOptions { groups, options }) = match self.decision {
            None => return list(context, self.feed.as_deref()),
            Some(Decision::Release { how: None, rows }) => (HeldAction::Release, rows),
            Some(Decision::Release { how: Some(StandIn::Unassigned), rows }) => (HeldAction::ReleaseUnassigned, rows),
            Some(Decision::Release { how: Some(StandIn::Inferred), rows }) => (HeldAction::ReleaseInferred, rows),
            Some(Decision::Mend(mend)) => return mend.run(context),
            Some(Decision::Note(note)) => return note.run(context),
            Some(Decision::Discard(rows)) => (HeldAction::Discard, rows),
            Some(Decision::Same(rows)) => (HeldAction::Same, rows),
            Some(Decision::Different(rows)) => (HeldAction::Different, rows),
        };
        let selection = groups.selection()?;
        let action = if action == HeldAction::Release { HeldAction::release_of(selection.cause) } else { action };
        options.commit(context, &Change::Held { action, selections: vec![selection] })
    }
}

/// What is kept of the groups as they pass by.
#[derive(Default)]
struct Listing {
    first: Vec<HeldGroup>,
    count: usize,
    has_notes: bool,
    /// Each after its cause.
    hints: BTreeSet<(&'static str, &'static str)>,
    /// All groups as JSON, with commas between them.
    json: Option<BufWriter<SpooledTempFile>>,
}

impl Listing {
    fn add(&mut self, group: HeldGroup) -> std::io::Result<()> {
        if let Some(json) = &mut self.json {
            json.write_all(if self.count == 0 { b"" } else { b"," })?;
            serde_json::to_writer(json, &group)?;
        }
        self.count += 1;
        self.has_notes |= !group.note.noted_at.is_empty();
        self.hints.insert((group.cause.into_str(), group.hint));
        if self.first.len() < MOST_GROUPS_SHOWN {
            self.first.push(group);
        }
        Ok(())
    }
}

fn list(context: &Context, feed: Option<&str>) -> Result<Report> {
    let json = context.json.then(|| BufWriter::new(SpooledTempFile::new(MOST_JSON_IN_MEMORY)));
    let mut groups = Listing { json, ..Listing::default() };
    let held =
        context.connect()?.held(feed.map(Into::into).as_ref(), |group| groups.add(group).map_err(spill_failed))?;
    let mut report = Report::default();
    if let Some(json) = groups.json {
        let mut json = json.into_inner().map_err(|error| spill_failed(error.into_error()))?;
        let HeldCounts { held, rejected, discarded } = held;
        report.streamed_json = Some(Box::new(move |out| {
            write!(out, r#"{{"held":{held},"rejected":{rejected},"discarded":{discarded},"groups":["#)?;
            json.rewind()?;
            std::io::copy(&mut json, out)?;
            out.write_all(b"]}")
        }));
    }
    let mut columns = vec!["feed", "cause", "value", "country", "rows", "amount", "since"];
    if groups.has_notes {
        columns.extend(["owner", "note"]);
    }
    let row = |HeldGroup { feed, cause, value, country, total, note, .. }: &HeldGroup| {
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
            &note.owner,
            &note.note,
        ]
        .map(|cell: &str| cell.to_owned())[..columns.len()]
            .to_vec()
    };
    let rows = groups.first.iter().map(row).collect();
    report.table(&columns, rows, "Nothing is held.");
    if groups.count > MOST_GROUPS_SHOWN {
        report.line(format!(
            "… and {} more groups; `keybridge export held FILE` writes every row",
            grouped(groups.count - MOST_GROUPS_SHOWN)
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
    for (cause, hint) in groups.hints {
        report.line(format!("  {cause}: {hint}"));
    }
    Ok(report)
}
