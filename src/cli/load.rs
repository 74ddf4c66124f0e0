//! `keybridge load`

use std::path::PathBuf;

use chrono::{NaiveDate, NaiveDateTime};
use serde_json::json;

use super::change::preview;
use super::context::Context;
use super::report::{DONE, PARTLY_LOADED, Report, WITH_REJECTS, status_of};
use crate::backend::{Counts, FeedInfo, LoadRequest, Run, typed_value};
use crate::error::{Error, ErrorKind, Result};
use crate::model::value::{Type, parse_date, parse_timestamp};
use crate::model::words::{grouped, printable, quoted};

/// Load one feed, or all that have a source, masters and parents first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge load supplier suppliers.csv")]
pub struct Load {
    feed: Option<String>,
    /// The parts of one extract, instead of the feed's source
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read the files in this layout of the feed [default: by source, else by headers]
    #[arg(long, value_name = "NAME", requires = "feed")]
    layout: Option<String>,
    /// The run's stamp, in UTC unless it has an offset [default: now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    as_of: Option<NaiveDateTime>,
    /// The days that a full extract covers, instead of the feed's window
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], value_parser = date, requires = "feed")]
    window: Vec<NaiveDate>,
    /// Delete what the extract lacks, however much that is
    #[arg(long)]
    allow_deletes: bool,
    /// Load the good rows, however many are rejected
    #[arg(long)]
    allow_rejects: bool,
    /// Load a file that looks cut short, or whose rows do not add up to its own total
    #[arg(long)]
    allow_incomplete: bool,
    /// Load files that were loaded or taken back before, even where that takes later changes back
    #[arg(long)]
    again: bool,
    /// Count what each feed would do, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn time(text: &str) -> Result<NaiveDateTime, String> {
    parse_timestamp(&typed_value(text, Type::Timestamp)?)
        .ok_or_else(|| "expected a time such as 2026-12-31T06:00".into())
}

fn date(text: &str) -> Result<NaiveDate, String> {
    parse_date(&typed_value(text, Type::Date)?).ok_or_else(|| "expected a date such as 2026-12-31".into())
}

impl Load {
    pub fn run(self, context: &Context) -> Result<Report> {
        Ok(self.load(context).unwrap_or_else(|error| {
            let mut report = Report::failure(error);
            report.json["runs"] = json!([]);
            report
        }))
    }

    fn load(self, context: &Context) -> Result<Report> {
        let window = self.window.first().copied().zip(self.window.last().copied());
        if window.is_some_and(|(from, to)| from > to) {
            return Err(Error::usage("the window ends before it starts").hint("write --window FROM TO"));
        }
        let mut backend = context.connect_to_write(self.dry_run)?;
        let Self { feed, files, as_of, allow_deletes, allow_rejects, allow_incomplete, again, dry_run, .. } = self;
        let options = LoadRequest {
            files: Some(files).filter(|files| !files.is_empty()),
            layout: self.layout.map(Into::into),
            as_of,
            window,
            allow_deletes,
            allow_rejects,
            allow_incomplete,
            again,
            dry_run,
            ..LoadRequest::default()
        };
        let feeds = backend.catalog()?.feeds;
        let runs = match feed {
            Some(feed) => backend.load(&LoadRequest { feed: feed.into(), ..options })?,
            None => backend.load_all(&options)?,
        };
        Ok(report_of(&runs, &feeds, dry_run))
    }
}

fn report_of(runs: &[Run], feeds: &[FeedInfo], dry_run: bool) -> Report {
    let mut report = Report::new(json!({ "runs": runs, "dry_run": dry_run }));
    for run in runs {
        let counts =
            Counts::NAMES.iter().zip(run.counts.values()).filter(|(name, count)| *count > 0 || **name == "read");
        let counts: Vec<_> = counts
            .map(|(name, count)| format!("{} {name}{}", grouped(count), if *name == "held" { " in all" } else { "" }))
            .collect();
        let name = run.file.as_ref().map_or(run.feed.to_string(), |file| format!("{}, {}", run.feed, printable(file)));
        report.line(match run.refusal.as_ref().map(|refusal| refusal.kind) {
            None => format!("{name}: {}", counts.join(", ")),
            Some(ErrorKind::InDoubt) => format!("{name}: outcome unknown"),
            Some(_) => format!("{name}: not loaded"),
        });
        if !run.reading.is_empty() {
            report.line(format!("  read as {}", run.reading));
        }
        for note in &run.notes {
            report.line(format!("  {note}"));
        }
        for reject in run.rejects.iter().take(5) {
            let column = if reject.column.is_empty() { String::new() } else { format!(", column {}", reject.column) };
            let value = quoted(&reject.raw);
            let value = if reject.message.starts_with(&value) { String::new() } else { value + ": " };
            report.line(format!("  rejected {}, line {}{column}: {value}{}", reject.file, reject.line, reject.message));
        }
        preview(&run.preview, &mut report);
        if let Some(refusal) = &run.refusal {
            report.complain(&format!("error: {}", run.feed), refusal);
        }
    }
    let loaded: Vec<_> = runs.iter().filter(|run| run.refusal.is_none()).collect();
    let has_rejects = loaded.iter().any(|run| run.counts.rejected > 0);
    if dry_run {
        report.line("Dry run: nothing was changed.");
    } else if has_rejects || loaded.iter().any(|run| run.counts.held > 0) {
        report.line("Next: `keybridge held` says which rows were held or rejected, and why.");
    } else if let Some(feed) =
        feeds.iter().find(|feed| runs.len() == 1 && loaded.iter().any(|run| run.feed == feed.name))
    {
        report.line(format!("Next: read the view {} with SQL, or open `keybridge`.", feed.view));
    }
    report.stored = !dry_run && !loaded.is_empty();
    report.status = match runs.iter().filter_map(|run| run.refusal.as_ref()).map(status_of).max() {
        Some(refused) if loaded.is_empty() => refused,
        Some(_) => PARTLY_LOADED,
        None if has_rejects => WITH_REJECTS,
        None => DONE,
    };
    report
}
