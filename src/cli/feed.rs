//! `keybridge feed add`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use serde_json::json;

use super::change::pair;
use super::context::Context;
use super::report::Report;
use crate::backend::{self, NewFeed, Sample};
use crate::error::{Error, Result};
use crate::model::country::country_code;
use crate::model::definition::Kind;
use crate::model::words::{counted, printable};

/// Describe feeds
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  keybridge feed add stores.csv --country DE")]
pub enum Feed {
    Add(Add),
}

/// Propose a feed from a sample, append it to keybridge.toml and apply it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge feed add stores.csv --country DE")]
pub struct Add {
    file: PathBuf,
    /// The feed's name [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// The country that its rows go to, which is added if it is new [default: all]
    #[arg(long)]
    country: Option<String>,
    /// The columns that tell one row from another [default: the likeliest]
    #[arg(long, value_delimiter = ',', value_name = "COLUMNS")]
    key: Vec<String>,
    /// Its rows are facts, such as purchases, and not masters
    #[arg(long, requires = "country")]
    fact: bool,
    /// Whether amounts come from SAP's raw tables, where 10.00 in JPY is 1,000 yen
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new())]
    sap_amounts: Option<bool>,
    /// Say how the file is read, for the feed's `read`: encoding=windows-1250 or decimal=,
    #[arg(long, value_name = "SETTING=VALUE", value_parser = pair)]
    read: Vec<(String, String)>,
    /// Show the proposal, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Feed {
    pub fn run(self, context: &Context) -> Result<Report> {
        let Feed::Add(add) = self;
        let sample = backend::sample_feed(&add.file, &add.read)?;
        let name = add.name.clone().unwrap_or_else(|| name_from(&add.file));
        let absolute = |path: &std::path::Path| path.canonicalize().unwrap_or(path.to_owned());
        let file = absolute(&add.file);
        let source = file.strip_prefix(absolute(&context.workspace)).unwrap_or(&file).to_string_lossy();
        let country = add.country.as_deref().filter(|code| !code.eq_ignore_ascii_case("all")).map(country_code);
        let feed = NewFeed {
            name: &name,
            source: &source,
            kind: if add.fact { Kind::Fact } else { Kind::Master },
            key: if add.key.is_empty() { &sample.key } else { &add.key },
            country: country.as_deref().unwrap_or("all"),
            shift_sap_amounts: add.sap_amounts.map_or_else(|| ask_about_sap_amounts(&sample, context), Ok)?,
        };
        let added = backend::add_feed(&context.workspace, context.database.as_deref(), &feed, &sample, add.dry_run)?;
        let mut report =
            Report::new(json!({ "feed": name, "key": feed.key, "definition": added.text, "applied": added.applied }));
        for line in added.text.trim_start().lines() {
            report.line(line);
        }
        report.line("");
        report.line(format!(
            "{} from {}; check its key and types, and for facts use --fact.",
            if add.dry_run { "Proposed" } else { "Added to keybridge.toml" },
            counted(sample.rows, "row")
        ));
        if let (Some(encoding), Some(line)) = (&sample.read.encoding, &sample.telling_line) {
            report.json["sample_line"] = json!({ "encoding": encoding, "line": line.number, "text": line.text });
            report.line(format!("As {encoding}, line {} reads: {}", line.number, printable(&line.text)));
            report.line(if add.dry_run {
                "If a letter is wrong, name another encoding with --read encoding=NAME."
            } else {
                "If a letter is wrong, change the feed's read.encoding before you load."
            });
        }
        if added.lacks_countries {
            report.line("Rows wait until there is a country: add one under Countries, or with `keybridge import countries FILE -m REASON`.");
        }
        if !add.dry_run {
            report.line(format!(
                "Next: {}`keybridge load {name}`.",
                if added.applied { "" } else { "`keybridge apply`, then " }
            ));
        }
        Ok(report)
    }
}

fn name_from(file: &std::path::Path) -> String {
    let stem = file.file_prefix().unwrap_or_default().to_string_lossy().to_lowercase();
    let name =
        stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let name = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("feed_{name}") };
    name.chars().take(50).collect::<String>().trim_end_matches('_').to_owned()
}

/// A wrong guess would be wrong by a factor of 100, so there is none.
fn ask_about_sap_amounts(sample: &Sample, context: &Context) -> Result<bool> {
    let Some(sap) = &sample.sap_amounts else { return Ok(false) };
    let Some(currency) = &sap.odd_currency else { return Ok(false) };
    let question = format!(
        "the file has amounts in {}, which SAP's raw tables store with two decimals whatever the currency has",
        printable(currency)
    );
    let unanswered = Error::refused(&question)
        .hint("if it comes from such a table, pass --sap-amounts yes; if its amounts are as printed, --sap-amounts no");
    if context.json || !std::io::stdin().is_terminal() {
        return Err(unanswered);
    }
    let mut answer = String::new();
    let _ = write!(
        std::io::stderr(),
        "Note: {question}.\nDoes it come from such a table, so that {} must be shifted? [y/n] ",
        sap.amount_columns.join(", ")
    );
    match std::io::stdin().read_line(&mut answer).map(|_| answer.trim().to_lowercase()).as_deref() {
        Ok("y" | "yes") => Ok(true),
        Ok("n" | "no") => Ok(false),
        _ => Err(unanswered),
    }
}
