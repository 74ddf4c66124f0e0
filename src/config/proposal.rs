//! A feed as it is proposed from a sample: what was settled, and what a person must or may still say.

use serde::Serialize;

use crate::error::Error;
use crate::model::definition::{Kind, Mode};
use crate::model::words::{counted, printable, quoted};
use crate::read::{ChangeLog, Sample};

/// What the user chose for a proposed feed.
pub struct NewFeed<'a> {
    pub name: &'a str,
    /// The sample's path, as the definition would have it.
    pub source: &'a str,
    pub kind: Kind,
    /// Empty leaves it to the proposal.
    pub key: &'a [String],
    pub country: &'a str,
    /// Whether the sample's amounts come from SAP's raw tables, if the user said.
    pub shift_sap_amounts: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeedProposal {
    pub source: String,
    pub mode: Mode,
    pub key: Vec<String>,
    /// Empty in slice mode if a file's name is its slice.
    pub slice: Vec<String>,
    pub change_log: Option<ChangeLog>,
    pub links: Vec<Link>,
    pub questions: Vec<Question>,
}

/// A column whose values are a master's keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    pub column: String,
    pub feed: String,
    /// Whether the proposal has `references` for it.
    pub declared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionTopic {
    Decimal,
    Dates,
    Encoding,
    SapAmounts,
    Key,
    Slice,
    References,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Question {
    pub topic: QuestionTopic,
    pub text: String,
    /// How to answer it.
    pub hint: String,
    /// The feed is not added until it is answered.
    pub required: bool,
}

impl Question {
    pub fn refusal(&self) -> Error {
        Error::refused(&self.text).hint(&self.hint)
    }

    fn required(topic: QuestionTopic, text: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { required: true, ..Self::optional(topic, text, hint) }
    }

    fn optional(topic: QuestionTopic, text: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { topic, text: text.into(), hint: hint.into(), required: false }
    }
}

impl FeedProposal {
    pub fn new(feed: &NewFeed<'_>, sample: &Sample, links: Vec<Link>) -> Self {
        let is_fact = feed.kind == Kind::Fact;
        let key = match &sample.change_log {
            _ if !feed.key.is_empty() => feed.key,
            Some(log) => &log.key,
            None if is_fact => &sample.facts.key,
            None => &sample.key,
        };
        let mode = match is_fact {
            _ if sample.change_log.is_some() => Mode::Delta,
            false => Mode::Full,
            true if key.is_empty() => Mode::Slice,
            true => Mode::Delta,
        };
        let slice = if mode == Mode::Slice { sample.facts.slice.clone() } else { Vec::new() };
        let source = match mode {
            Mode::Full => None,
            _ => files_like(feed.source, mode == Mode::Slice && slice.is_empty()),
        };
        let mut proposal = Self {
            source: source.unwrap_or_else(|| feed.source.to_owned()),
            mode,
            key: key.to_vec(),
            slice,
            change_log: sample.change_log.clone(),
            // A master's own key is no reference, however like another's it is.
            links: links.into_iter().filter(|link| is_fact || key != [link.column.as_str()]).collect(),
            questions: reading_questions(feed, sample),
        };
        proposal.questions.extend(proposal.row_question(sample));
        for link in proposal.links.iter().filter(|link| !link.declared) {
            proposal.questions.push(Question::optional(
                QuestionTopic::References,
                format!("{} seems to hold keys of the feed {}", link.column, link.feed),
                format!(
                    "once that feed's key has a domain, write {} = {{ references = \"{}\" }}",
                    link.column, link.feed
                ),
            ));
        }
        proposal
    }

    /// What is open about how rows are told apart.
    fn row_question(&self, sample: &Sample) -> Option<Question> {
        let key = self.key.join(", ");
        if self.mode == Mode::Slice {
            let text = match self.slice.join(" and ").as_str() {
                "" => "there is no sure key or date, so a file replaces the rows of an earlier one of the same name"
                    .into(),
                slice => {
                    format!("there is no sure key, so a file replaces the stored rows of each {slice} that it holds")
                }
            };
            Some(Question::optional(
                QuestionTopic::Slice,
                text,
                "if that is wrong, change `slice`, or name a key with --key",
            ))
        } else if self.key.is_empty() {
            let names: Vec<&str> = sample.columns.iter().map(|column| column.name.as_str()).collect();
            let hint = format!("name them with --key, from {}", names.join(", "));
            Some(Question::required(QuestionTopic::Key, "no columns were found that tell the rows apart", hint))
        } else if self.change_log.is_some() {
            let text = format!("the file is a change log, so a row replaces or deletes the one with the same {key}");
            Some(Question::optional(QuestionTopic::Key, text, "if that is not the table's key, name it with --key"))
        } else {
            let repeats = Some(sample.repeats_of(&self.key)).filter(|repeats| *repeats > 0)?;
            let text = format!(
                "the key {key} repeats in {} of the sample, and a key has only one row",
                counted(repeats, "row")
            );
            Some(Question::optional(QuestionTopic::Key, text, "add a column to the key, or for facts leave --key out"))
        }
    }
}

fn reading_questions(feed: &NewFeed<'_>, sample: &Sample) -> Vec<Question> {
    let mut questions = Vec::new();
    if let Some(number) = &sample.unclear_number {
        let text = format!("{} reads two ways, and the file does not show its decimal mark", quoted(number));
        questions.push(Question::required(QuestionTopic::Decimal, text, "pass --read decimal=. or --read decimal=,"));
    }
    if let Some(date) = &sample.unclear_date {
        let text = format!("{} reads two ways, and the file does not show whether the day comes first", quoted(date));
        questions.push(Question::required(QuestionTopic::Dates, text, "pass --read dates=dmy or --read dates=mdy"));
    }
    // A wrong guess would be wrong by a factor of 100, so there is none.
    let odd_currency = sample.sap_amounts.as_ref().and_then(|sap| sap.odd_currency.as_ref());
    if let Some(currency) = odd_currency.filter(|_| feed.shift_sap_amounts.is_none()) {
        questions.push(Question::required(
            QuestionTopic::SapAmounts,
            format!(
                "the file has amounts in {}, which SAP's raw tables store with two decimals whatever the currency has",
                printable(currency)
            ),
            "if it comes from such a table, pass --sap-amounts yes; if its amounts are as printed, --sap-amounts no",
        ));
    }
    if let Some(encoding) = sample.read.encoding.as_ref().filter(|_| sample.is_encoding_guessed) {
        let text = format!("the encoding seems to be {encoding}");
        questions.push(Question::optional(
            QuestionTopic::Encoding,
            text,
            "if a letter is wrong, pass --read encoding=NAME",
        ));
    }
    questions
}

/// A glob for the later files: the sample's name with any date or number in the place of its own.
/// A name without one gets a glob only if `needed`.
fn files_like(source: &str, needed: bool) -> Option<String> {
    if source.contains(['*', '?', '[']) {
        return None;
    }
    let (folder, name) = source.split_at(source.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let is_digit = |c: char| c.is_ascii_digit();
    // A lone digit is more often part of a table's name, as in lfa1.
    let start = stem.as_bytes().windows(2).position(|pair| pair.iter().all(u8::is_ascii_digit));
    match (start, stem.rfind(is_digit)) {
        (Some(start), Some(end)) => Some(format!("{folder}{}[0-9]*{}{extension}", &stem[..start], &stem[end + 1..])),
        _ => needed.then(|| format!("{folder}{stem}*{extension}")),
    }
}
