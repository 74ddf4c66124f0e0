//! `keybridge explain`

use serde_json::json;

use super::context::Context;
use super::report::Report;
use crate::backend::{Meaning, Side, TracedRow};
use crate::error::Result;

/// Say what an ID, old or new, means in each country, and find the rows that have it as their key
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge explain 0000065934")]
pub struct Explain {
    /// With or without its zeros, or as the views write it: DE:1001
    #[arg(allow_negative_numbers = true)]
    id: String,
}

impl Explain {
    pub fn run(self, context: &Context) -> Result<Report> {
        let mut backend = context.connect()?;
        let (meanings, rows) = (backend.explain(&self.id)?, backend.trace(&self.id)?);
        let mut report = Report::new(json!({ "id": self.id, "meanings": meanings, "rows": rows }));
        let row = |Meaning { domain, country, side, stored_as, name, because, .. }: &Meaning| {
            [domain.as_str(), country, if *side == Side::New { "new" } else { "old" }, stored_as, name, because]
                .map(|cell: &str| cell.to_owned())
                .to_vec()
        };
        let unknown = "No domain or rule knows this ID, and no row has it as its key.";
        if !meanings.is_empty() || rows.is_empty() {
            let columns = ["domain", "country", "as", "stored as", "name", "meaning"];
            report.table(&columns, meanings.iter().map(row).collect(), unknown);
        }
        if !rows.is_empty() {
            if !meanings.is_empty() {
                report.line("");
            }
            let cells = |row: &TracedRow| {
                let story: Vec<_> =
                    row.because.iter().cloned().chain(row.mends.iter().map(ToString::to_string)).collect();
                row.cells().into_iter().chain([story.join("; ")]).collect()
            };
            report.table(&[&TracedRow::COLUMNS[..], &["because"]].concat(), rows.iter().map(cells).collect(), "");
        }
        Ok(report)
    }
}
