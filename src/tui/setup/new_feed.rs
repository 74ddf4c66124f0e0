//! From a file to a proposed feed: its name and kind, the proposal's questions, and then the editor.

use std::path::PathBuf;

use super::feed_editor::FeedEditor;
use super::questions::ask_how_to_read;
use crate::backend::{self, NewFeed, QuestionTopic};
use crate::model::definition::Kind;
use crate::tui::dialogs::{Choice, Chooser, FilePicker, Prompt, wait_for};
use crate::tui::render::text::{StyledLine, safe};
use crate::tui::state::context::Context;
use crate::tui::widgets::form::{Completion, Field};

#[derive(Clone)]
struct Answers {
    file: PathBuf,
    name: String,
    kind: Kind,
    read: Vec<(String, String)>,
    shift_sap_amounts: Option<bool>,
    /// None until it is asked for. Empty leaves it to the proposal.
    key: Option<Vec<String>>,
}

pub fn start(cx: &mut Context) {
    cx.open(FilePicker::new("A file from the new system".into(), |file, cx| {
        let sampled = file.clone();
        wait_for(
            "Reading the file",
            cx,
            move |_| backend::sample_feed(&sampled, &[]),
            |sample, cx| {
                let likely = if sample.facts.amount.is_some() { "facts" } else { "masters" };
                let kinds = [("masters", "things, such as suppliers"), ("facts", "rows that reports add up")];
                let fields = vec![
                    Field::new("kind", "It holds", "").required().choosing(Completion::OneOf, kinds).holding(likely),
                    Field::new("name", "Name", "").required().holding(&backend::feed_name_for(&file)),
                ];
                let about = StyledLine::plain("The name is the one that reports will use.");
                cx.open(Prompt::new(("A new feed", "go on"), about, fields, move |form, cx| {
                    let kind = match form.value("kind").trim() {
                        "masters" => Kind::Master,
                        "facts" => Kind::Fact,
                        _ => return Err("it holds either masters or facts".into()),
                    };
                    let name = form.value("name").trim().into();
                    propose(
                        Answers {
                            file: file.clone(),
                            name,
                            kind,
                            read: Vec::new(),
                            shift_sap_amounts: None,
                            key: None,
                        },
                        cx,
                    );
                    Ok(())
                }));
            },
        );
    }));
}

fn propose(answers: Answers, cx: &mut Context) {
    let (given, folder) = (answers.clone(), cx.workspace.folder().to_owned());
    let work = move |backend: &mut backend::Backend| {
        let sample = backend::sample_feed(&given.file, &given.read)?;
        let source = given.file.strip_prefix(&folder).unwrap_or(&given.file).to_string_lossy();
        let Answers { kind, shift_sap_amounts, .. } = given;
        let feed = NewFeed {
            name: &given.name,
            source: &source,
            kind,
            key: given.key.as_deref().unwrap_or_default(),
            country: "all",
            shift_sap_amounts,
        };
        let proposal = backend.propose_feed(&feed, &sample)?;
        Ok((backend::new_feed_text(&folder, &feed, &proposal, &sample)?, proposal.questions, sample))
    };
    wait_for("Reading the file", cx, work, move |(text, questions, sample), cx| {
        let so_far = answers.clone();
        let again = move |setting, cx: &mut Context| {
            propose(Answers { read: [so_far.read.clone(), vec![setting]].concat(), ..so_far.clone() }, cx)
        };
        if ask_how_to_read(&sample, cx, again) {
            return;
        }
        if questions.iter().any(|question| question.topic == QuestionTopic::SapAmounts) {
            let choices = [
                (false, "They are as printed", ""),
                (true, "They come from SAP's raw tables", "10.00 in JPY is 1,000 yen"),
            ];
            let choices = choices.map(|(shift, label, note)| {
                let answers = Answers { shift_sap_amounts: Some(shift), ..answers.clone() };
                Choice::new(label, note, move |cx| propose(answers, cx))
            });
            return cx.open(Chooser::new("Some amounts are in a currency without two decimals", choices.into()));
        }
        let is_keyless = questions.iter().any(|question| question.topic == QuestionTopic::Slice);
        if is_keyless && answers.key.is_none() && !sample.key.is_empty() {
            return ask_for_the_key(&answers, &sample.key, cx);
        }
        cx.open(FeedEditor::new(text, Some(sample), questions, true));
    });
}

/// Values that differ in one file may still repeat in the next, which only a person knows.
fn ask_for_the_key(answers: &Answers, likely: &[String], cx: &mut Context) {
    let choices = [
        (likely.to_vec(), "Yes, always", "a later row with the same one replaces it"),
        (Vec::new(), "No, or not sure", "importing history needs a key; you can choose another"),
    ];
    let choices = choices.map(|(key, label, note)| {
        let answers = Answers { key: Some(key), ..answers.clone() };
        Choice::new(label, note, move |cx| propose(answers, cx))
    });
    cx.open(Chooser::new(format!("Does each row have a {} of its own?", safe(&likely.join(" + "))), choices.into()));
}
