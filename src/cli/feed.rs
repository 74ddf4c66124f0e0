//! `keybridge feed add`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use serde_json::json;

use super::change::pair;
use super::context::Context;
use super::report::Report;
use crate::backend::{self, FeedProposal, NewFeed, Question, QuestionTopic, Sample};
use crate::error::Result;
use crate::model::country::country_code;
use crate::model::definition::{Kind, Mode};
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
    /// The columns that tell one row from another [default: the likeliest; for facts, only a sure one]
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
        let Feed::Add(mut add) = self;
        let mut sample = backend::sample_feed(&add.file, &add.read)?;
        let name = add.name.clone().unwrap_or_else(|| backend::feed_name_for(&add.file));
        let absolute = |path: &std::path::Path| path.canonicalize().unwrap_or(path.to_owned());
        let file = absolute(&add.file);
        let source = file.strip_prefix(absolute(&context.workspace)).unwrap_or(&file).to_string_lossy();
        let country = add.country.as_deref().filter(|code| !code.eq_ignore_ascii_case("all")).map(country_code);
        let mut feed = NewFeed {
            name: &name,
            source: &source,
            kind: if add.fact { Kind::Fact } else { Kind::Master },
            key: &add.key,
            country: country.as_deref().unwrap_or("all"),
            shift_sap_amounts: add.sap_amounts,
        };
        let (folder, database) = (&context.workspace, context.database.as_deref());
        let may_ask = !add.dry_run && !context.json && std::io::stdin().is_terminal();
        let proposal = loop {
            let proposal = backend::propose_feed(folder, database, &feed, &sample)?;
            let Some(question) = proposal.questions.iter().find(|one| one.required && may_ask) else { break proposal };
            let (setting, answer) = match question.topic {
                QuestionTopic::Decimal => ("decimal", ask(question, "Which is the decimal mark?", [".", ","])?),
                QuestionTopic::Dates => ("dates", ask(question, "Which is the order?", ["dmy", "mdy"])?),
                QuestionTopic::SapAmounts => {
                    let prompt = "Does it come from such a table, so that its amounts must be shifted?";
                    feed.shift_sap_amounts = Some(ask(question, prompt, ["yes", "no"])? == "yes");
                    continue;
                }
                _ => break proposal,
            };
            add.read.push((setting.into(), answer.into()));
            sample = backend::sample_feed(&add.file, &add.read)?;
        };
        let added = backend::add_feed(folder, database, &feed, &proposal, &sample, add.dry_run)?;
        let mut report = Report::new(as_json(&name, &proposal, &sample));
        report.json["definition"] = json!(added.text);
        report.json["applied"] = json!(added.applied);
        for line in added.text.trim_start().lines() {
            report.line(line);
        }
        report.line("");
        report.line(format!(
            "{} from {}; check its key and types{}.",
            if add.dry_run { "Proposed" } else { "Added to keybridge.toml" },
            counted(sample.rows, "row"),
            if add.fact { "" } else { ", and for facts use --fact" }
        ));
        // The encoding has its own lines below.
        for question in proposal.questions.iter().filter(|question| question.topic != QuestionTopic::Encoding) {
            let heading = if question.required { "To answer" } else { "Note" };
            report.line(format!("{heading}: {}; {}.", question.text, question.hint));
        }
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

fn as_json(name: &str, proposal: &FeedProposal, sample: &Sample) -> serde_json::Value {
    const VALUES_SHOWN: usize = 5;
    let columns = sample.columns.iter().map(|column| {
        let values = &column.values[..column.values.len().min(VALUES_SHOWN)];
        json!({ "name": column.name, "header": column.header, "type": column.kind.into_str(), "values": values })
    });
    let mode = match proposal.mode {
        Mode::Full => "full",
        Mode::Delta => "delta",
        Mode::Slice => "slice",
    };
    json!({
        "feed": name,
        "source": proposal.source,
        "mode": mode,
        "key": proposal.key,
        "slice": proposal.slice,
        "columns": columns.collect::<Vec<_>>(),
        "links": proposal.links,
        "questions": proposal.questions,
    })
}

/// The start of a choice, such as `y`, is enough.
fn ask(question: &Question, prompt: &str, choices: [&'static str; 2]) -> Result<&'static str> {
    let _ = write!(std::io::stderr(), "Note: {}.\n{prompt} [{}] ", question.text, choices.join(" or "));
    let mut answer = String::new();
    let _ = std::io::stdin().read_line(&mut answer);
    let answer = answer.trim().to_lowercase();
    choices
        .into_iter()
        .find(|choice| !answer.is_empty() && choice.starts_with(&answer))
        .ok_or_else(|| question.refusal())
}
