//! `keybridge translate`

use std::path::PathBuf;

use clap::ArgGroup;
use serde_json::json;

use super::change::pair;
use super::context::Context;
use super::report::{DONE, Report, WITH_REJECTS};
use crate::backend::{CountryFrom, ExistingFile, TranslateRequest, TranslateTo, Translated, YearFrom};
use crate::error::Result;
use crate::model::types::Year;
use crate::model::words::{counted, grouped};

/// Write a file again with each row's country_code, warehouse_id and cause, by the rules of a load
#[derive(clap::Args)]
#[command(
    group(ArgGroup::new("countries").required(true)),
    after_help = "Example:\n  keybridge translate supplier suppliers.csv --column id --country DE --out translated.csv"
)]
pub struct Translate {
    domain: String,
    file: PathBuf,
    /// The header of the new system's IDs
    #[arg(long, value_name = "NAME")]
    column: String,
    /// The country of every row
    #[arg(long, group = "countries")]
    country: Option<String>,
    /// The header of each row's country
    #[arg(long, group = "countries", value_name = "NAME")]
    country_column: Option<String>,
    /// Find each row's country by the rules of an attribute, such as plant=werks
    #[arg(long, group = "countries", value_name = "ATTRIBUTE=NAME", value_parser = pair)]
    rule: Option<(String, String)>,
    /// The header of the day on which the rule must hold
    #[arg(long, value_name = "NAME", conflicts_with_all = ["country", "country_column"])]
    date_column: Option<String>,
    /// For a yearly domain, the fiscal year of every row
    #[arg(long, conflicts_with = "year_column")]
    year: Option<Year>,
    /// Or the header of each row's fiscal year
    #[arg(long, value_name = "NAME")]
    year_column: Option<String>,
    /// The header of the document type, where ranges go by it
    #[arg(long, value_name = "NAME")]
    type_column: Option<String>,
    /// Say how the file is read, as a feed's `read` does: encoding=windows-1252 or dates=dmy
    #[arg(long, value_name = "SETTING=VALUE", value_parser = pair)]
    read: Vec<(String, String)>,
    /// A workbook if it ends in .xlsx, Parquet if in .parquet, else CSV [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it is there
    #[arg(long, requires = "out")]
    force: bool,
}

impl Translate {
    pub fn run(self, context: &Context) -> Result<Report> {
        let country = match (self.rule, self.country_column) {
            (Some((attribute, column)), _) => CountryFrom::Rule { attribute, column, date_column: self.date_column },
            (None, Some(column)) => CountryFrom::Column(column),
            (None, None) => CountryFrom::Code(self.country.unwrap_or_default()),
        };
        let request = TranslateRequest {
            domain: self.domain,
            file: self.file,
            id_column: self.column,
            country,
            year: self.year.map(YearFrom::Constant).or(self.year_column.map(YearFrom::Column)),
            type_column: self.type_column,
            read: self.read,
        };
        let existing = if self.force { ExistingFile::Replace } else { ExistingFile::Keep };
        let to = match self.out {
            Some(file) => TranslateTo::File(file, existing),
            None if context.json => TranslateTo::Json,
            None => TranslateTo::StandardOutput,
        };
        Ok(report_of(context.connect()?.translate(&request, &to)?, &to))
    }
}

fn report_of(done: Translated, to: &TranslateTo) -> Report {
    let (causes, warnings) = (json!(done.causes), json!(done.warnings));
    let mut report = Report::new(json!({ "rows": done.rows, "causes": causes, "warnings": warnings }));
    report.status = if done.invalid() > 0 { WITH_REJECTS } else { DONE };
    for warning in &done.warnings {
        report.message(format!("warning: {warning}"));
    }
    for fault in &done.faults {
        report.message(format!("invalid: {fault}"));
    }
    let counts: Vec<_> = done.causes.iter().map(|(cause, rows)| format!("{} {cause}", grouped(rows))).collect();
    let mut summary = format!("Wrote {}.", counted(done.rows, "row"));
    if !counts.is_empty() {
        summary.push_str(&format!(" Without a warehouse ID: {}.", counts.join(", ")));
    }
    match to {
        TranslateTo::File(file, _) => {
            report.json["file"] = json!(file.to_string_lossy());
            report.line(summary);
        }
        TranslateTo::StandardOutput if !counts.is_empty() => report.message(summary),
        _ => {}
    }
    if let Some(mut rows) = done.json {
        report.streamed_json = Some(Box::new(move |out| {
            write!(out, r#"{{"causes":{causes},"warnings":{warnings},"rows":"#)?;
            std::io::copy(&mut rows, out)?;
            out.write_all(b"}")
        }));
    }
    report
}
