//! Shows a feed's settings, and its columns beside sample values. Each line is changed from a list.

use std::cell::RefCell;
use std::rc::Rc;

use ratatui::layout::Rect;

use super::SetUp;
use super::feed_choices::{self, Edited, Line};
use super::step_review::review;
use crate::backend::{self, Change, FeedText, Holds, Question, QuestionTopic, Sample, TrialDefinition};
use crate::tui::commands::{Command, FeedCommand, Scope};
use crate::tui::dialogs::{Choice, Chooser, wait_for};
use crate::tui::render::canvas::{Canvas, split_bottom};
use crate::tui::render::text::{self, StyledLine, sentence};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::scroll::Cursor;

pub struct FeedEditor {
    feed: Edited,
    questions: Vec<Question>,
    is_new: bool,
    cursor: Cursor,
}

pub fn choose_feed(cx: &mut Context) {
    let choices = cx.catalog.feeds.iter().map(|feed| {
        let (name, folder) = (feed.name.to_string(), cx.workspace.folder().to_owned());
        Choice::new(feed.name.as_str(), &feed.source, move |cx| {
            wait_for(
                "Reading its file",
                cx,
                move |_| backend::stored_feed_text(&folder, &name),
                |(text, sample), cx| {
                    cx.open(FeedEditor::new(text, sample, Vec::new(), false));
                },
            );
        })
    });
    let chooser = Chooser::new("Edit which feed?", choices.collect());
    cx.open(chooser);
}

impl FeedEditor {
    pub fn new(text: FeedText, sample: Option<Sample>, questions: Vec<Question>, is_new: bool) -> Self {
        let feed = Edited { text: Rc::new(RefCell::new(text)), sample: sample.map(Rc::new) };
        Self { feed, questions, is_new, cursor: Cursor::default() }
    }

    fn lines(&self) -> Vec<Line> {
        let text = self.feed.text.borrow();
        let mut lines = vec![Line::Source, Line::Kind, Line::Mode, Line::Key];
        lines.extend((text.text(&["mode"]) == Some("slice")).then_some(Line::Slice));
        lines.extend([Line::Label, Line::Country]);
        lines.extend(text.text(&["country", "rule"]).map(|_| Line::RuleDate));
        lines.push(Line::Amount);
        lines.extend(text.has("amount").then_some([Line::Currency, Line::AmountDate]).into_iter().flatten());
        lines.extend(text.text(&["read", "encoding"]).map(|_| Line::Encoding));
        lines.extend(text.columns().into_iter().map(Line::Column));
        lines.extend((!self.feed.unread_columns().is_empty()).then_some(Line::AddColumn));
        lines
    }

    fn shown(&self, line: &Line) -> StyledLine {
        let text = self.feed.text.borrow();
        let of = |path: &[&str]| text.text(path).unwrap_or("none").to_owned();
        let (label, value) = match line {
            Line::Source => ("Files", text.text(&["source"]).unwrap_or("no file").into()),
            Line::Kind => ("Kind", feed_choices::worded(&feed_choices::KINDS, &of(&["kind"]))),
            Line::Mode => ("Each file", feed_choices::worded(&feed_choices::MODES, &of(&["mode"]))),
            Line::Key => ("Key", if text.has("key") { text.key().join(" + ") } else { "none".into() }),
            Line::Slice => (
                "Slice",
                if text.has("slice") {
                    text.list_of(&text.name, &["slice"]).join(" + ")
                } else {
                    "the file's name".into()
                },
            ),
            Line::Label => ("Shown name", of(&["label"])),
            Line::Country => ("Country", country(&text)),
            Line::RuleDate => ("  rule as of", of(&["country", "date"])),
            Line::Amount => ("Amount", of(&["amount", "column"])),
            Line::Currency => ("  currency", of(&["amount", "currency"])),
            Line::AmountDate => ("  month by", text.text(&["amount", "date"]).unwrap_or("the feed's own date").into()),
            Line::Encoding => ("Encoding", of(&["read", "encoding"])),
            Line::AddColumn => ("+ column", "the file has more".into()),
            Line::Column(column) => {
                let holds = match text.holds(column) {
                    Holds::Type(kind) => kind,
                    Holds::Domain(domain) => format!("{domain} ID"),
                    Holds::References(master) => format!("one of {master}"),
                };
                return StyledLine::plain(text::padded(&text::safe(column), 16))
                    .and(Slot::Key, text::padded(&holds, 20))
                    .and(Slot::Muted, self.feed.values(column));
            }
        };
        StyledLine::of(Slot::Heading, text::padded(label, 16)).and(Slot::Text, text::safe(&value))
    }

    /// What the proposal has to say about a line, or else what the line means.
    fn about(&self, line: &Line) -> String {
        let (topic, meaning) = match line {
            Line::Source => (None, "Where loads look. A * stands for any part of a name."),
            Line::Kind | Line::Mode => {
                (None, "Enter changes a line. Below the settings stand the columns, with values from the file.")
            }
            Line::Key => (Some(QuestionTopic::Key), "The columns that tell one row from another."),
            Line::Slice => {
                (Some(QuestionTopic::Slice), "A file replaces the stored rows that have the same values here.")
            }
            Line::Label => (None, "The column that is shown beside the ID, and that Match compares first."),
            Line::Country | Line::RuleDate => (None, "How a row finds its country."),
            Line::Amount | Line::Currency | Line::AmountDate => (None, "What previews and Totals add up."),
            Line::Encoding => {
                let line = self.feed.sample.as_ref().and_then(|sample| sample.telling_line.as_ref());
                return line
                    .map_or(String::new(), |line| format!("As proposed, a line reads: {}", text::safe(&line.text)));
            }
            Line::Column(_) | Line::AddColumn => {
                (None, "IDs are translated between the new system and the old ones. Other values stay as they are.")
            }
        };
        let question = self.questions.iter().find(|question| Some(question.topic) == topic);
        question.map_or(meaning.into(), |question| format!("{meaning} As proposed, {}.", question.text))
    }

    fn review(&mut self, cx: &mut Context) {
        let text = self.feed.text.borrow().clone();
        let lacks_key = !text.has("key") && text.text(&["mode"]) != Some("slice");
        for (lacks, wanted, what) in
            [(lacks_key, Line::Key, "the key"), (!text.has("country"), Line::Country, "the country")]
        {
            if lacks {
                self.cursor.at = self.lines().iter().position(|line| *line == wanted).unwrap_or(0);
                return cx.warn(sentence(&format!("choose {what} first")));
            }
        }
        match TrialDefinition::write(cx.workspace.folder(), &text) {
            Ok(trial) => {
                let reason = format!("{} the feed {}", if self.is_new { "add" } else { "edit" }, text.name);
                review(Change::Apply, &reason, cx, move |cx| {
                    trial.keep();
                    SetUp::resume(cx);
                });
            }
            Err(error) => cx.fail(&error),
        }
    }
}

fn country(text: &FeedText) -> String {
    let part = |part| text.text(&["country", part]);
    match (text.text(&["country"]), part("rule"), part("column"), part("parent"), part("language")) {
        (Some("all"), ..) => "every country".into(),
        (Some(code), ..) => code.into(),
        (_, Some(rule), Some(column), ..) => format!("by the {rule} rules, from the column {column}"),
        (_, _, Some(column), ..) => format!("the code in the column {column}"),
        (.., Some(parent), _) => format!("that of its header in {parent}"),
        (.., Some(language)) => format!("by the language in {language}"),
        _ => "still to choose".into(),
    }
}

impl View for FeedEditor {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::FeedEditor]
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        let lines = self.lines();
        match command {
            Command::Back => cx.close(),
            Command::Edit => feed_choices::offer(&self.feed, &lines[self.cursor.at.min(lines.len() - 1)], cx),
            Command::Feed(FeedCommand::Done) => self.review(cx),
            _ => self.cursor.run(command, lines.len()),
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let lines = self.lines();
        let title = format!("Feed {}: nothing is written yet", text::safe(&self.feed.text.borrow().name));
        let (list, about) = split_bottom(canvas.dialog(area, &title, lines.len() + 3), 2);
        let mut cursor = std::mem::take(&mut self.cursor);
        cursor.draw(canvas, list, lines.len(), |index| self.shown(&lines[index]));
        canvas.paragraph(about, &[StyledLine::of(Slot::Muted, self.about(&lines[cursor.at]))]);
        self.cursor = cursor;
    }
}
