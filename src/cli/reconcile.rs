//! `keybridge reconcile`

use std::path::PathBuf;

use super::context::Context;
use super::report::{DONE, REFUSED, Report};
use crate::backend::{Dimension, ExistingFile, ReconcileRequest};
use crate::error::Result;
use crate::model::value::{Type, parse_decimal};
use crate::model::words::money;

/// Prove a feed's totals: what the source sent is placed, held or discarded; status 1 on any difference
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge reconcile purchase --by country,currency")]
pub struct Reconcile {
    feed: String,
    /// Some of country, month and currency; currencies are never mixed [default: all, or the columns of --against]
    #[arg(long, value_delimiter = ',', value_parser = dimension)]
    by: Option<Vec<Dimension>>,
    /// Only this month, such as 2026-12
    #[arg(long)]
    month: Option<String>,
    /// A file with the source system's own totals: the columns of --by, and amount
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Also write the result to a workbook (.xlsx) or a CSV file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it is there
    #[arg(long, requires = "out")]
    force: bool,
}

fn dimension(typed: &str) -> Result<Dimension, &'static str> {
    typed.trim().parse().map_err(|_| "expected country, month or currency")
}

impl Reconcile {
    pub fn run(self, context: &Context) -> Result<Report> {
        let Self { feed, by, month, against, out, force } = self;
        let request =
            ReconcileRequest { feed: feed.into(), by, month: month.map(Into::into), against, only_their_months: false };
        let existing = if force { ExistingFile::Replace } else { ExistingFile::Keep };
        let mut backend = context.connect()?;
        let totals = match &out {
            Some(file) => backend.save_reconciliation(&request, file, existing)?,
            None => backend.reconcile(&request)?,
        };
        let page = totals.page();
        let mut rows: Vec<Vec<String>> =
            page.rows.iter().map(|row| row.iter().map(ToString::to_string).collect()).collect();
        for (at, column) in page.columns.iter().enumerate().filter(|(_, column)| column.is_numeric()) {
            let shown =
                |cell: &str| parse_decimal(cell).filter(|_| column.kind == Type::Decimal).map_or(cell.into(), money);
            let width = rows.iter().map(|row| shown(&row[at]).len()).fold(column.name.len(), usize::max);
            for row in &mut rows {
                row[at] = format!("{:>width$}", shown(&row[at]));
            }
        }
        let mut report = Report::new(&totals);
        report.table(&page.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>(), rows, "");
        report.line(totals.verdict());
        for note in &totals.notes {
            report.line(note);
        }
        if let Some(file) = out {
            report.line(format!("Saved as {}.", file.display()));
        }
        report.status = if totals.is_proven() { DONE } else { REFUSED };
        Ok(report)
    }
}
