//! `keybridge export`

use std::path::PathBuf;

use serde_json::json;

use super::context::Context;
use super::report::Report;
use crate::backend::{Backend, Dataset, ExistingFile, Offset, Query, Use};
use crate::error::{Error, Result};
use crate::model::words::counted;

/// Write a steward table, the held rows, the log or a feed's union view to CSV, xlsx or Parquet, or the stored definition
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge export mappings mappings.xlsx")]
pub struct Export {
    /// countries, rules, mappings, ranges, codes, held, log, definition, or a feed
    what: String,
    /// A workbook if it ends in .xlsx, Parquet if in .parquet, else CSV [default: standard output]
    file: Option<PathBuf>,
    /// Only the rows that match, as in the interface: country=DE name~alder
    #[arg(long, default_value = "")]
    filter: String,
    /// Replace the file if it is already there
    #[arg(long)]
    force: bool,
    /// Count the rows, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Export {
    fn dataset(&self, is_feed: bool) -> Dataset {
        match (self.what.parse().ok(), self.what.as_str()) {
            (Some(table), _) => Dataset::Bare(table),
            (_, "held") if !is_feed => Dataset::AllHeld,
            (_, "log") if !is_feed => Dataset::WholeLog,
            (_, feed) => Dataset::Warehouse { feed: feed.into(), country: None },
        }
    }

    fn definition(&self, backend: &mut Backend, existing: ExistingFile) -> Result<Report> {
        if !self.filter.is_empty() {
            return Err(Error::usage("the definition has no rows to filter").hint("leave out --filter"));
        }
        let Some(file) = &self.file else { return backend.definition_text().map(Report::text) };
        backend.export_definition(file, existing, self.dry_run)?;
        let mut report = Report::new(json!({ "file": file.to_string_lossy() }));
        report.line(if self.dry_run { "Dry run: nothing was written." } else { "Exported the definition." });
        Ok(report)
    }

    pub fn run(self, context: &Context) -> Result<Report> {
        let mut backend = context.connect_for(if self.dry_run { Use::DryRun } else { Use::Read })?;
        let existing = if self.force { ExistingFile::Replace } else { ExistingFile::Keep };
        let is_feed = backend.catalog()?.feeds.iter().any(|feed| feed.name == self.what);
        if self.what == "definition" && !is_feed {
            return self.definition(&mut backend, existing);
        }
        let query = Query { dataset: self.dataset(is_feed), filter: self.filter, sort: None };
        let rows = match &self.file {
            Some(file) if self.dry_run => {
                backend.check_export_target(file, existing)?;
                backend.count(&query)?
            }
            Some(file) => backend.export(&query, file, existing)?,
            None if self.dry_run => backend.count(&query)?,
            None if context.json => {
                return Ok(Report::page("rows", &backend.page(&query, Offset::FromStart(0), usize::MAX)?, &[], ""));
            }
            None => return backend.export_to_stdout(&query).map(|_| Report::default()),
        };
        let mut report =
            Report::new(json!({ "rows": rows, "file": self.file.as_ref().map(|file| file.to_string_lossy()) }));
        report.line(format!(
            "{} {}.",
            if self.dry_run { "Dry run: there are" } else { "Exported" },
            counted(rows, "row")
        ));
        Ok(report)
    }
}
