//! The form for importing a file. It proposes an encoding, and shows a sample line decoded with it.

use std::path::PathBuf;

use ratatui::layout::Rect;

use super::prompt::Prompt;
use crate::backend::{TellingLine, line_as_read};
use crate::model::types::FeedName;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::jobs::Fetch;
use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::{self, StyledLine, sentence};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::form::{Completion, Field, Form};

const SAMPLE_ROWS: usize = 3;

/// The answer in the field `lacking` that makes a file replace its table.
pub const REMOVE: &str = "remove";

pub fn replaces(form: &Form) -> bool {
    form.value("lacking").trim() == REMOVE
}

pub fn encoding_field() -> Field {
    let usual = [("utf-8", ""), ("windows-1252", "western"), ("windows-1250", "central"), ("windows-1251", "Cyrillic")];
    Field::new("encoding", "Encoding", "this file needs none").choosing(Completion::Offered, usual)
}

pub struct ImportForm {
    /// Has an [`encoding_field`], and for history the field `kind`.
    prompt: Prompt,
    file: PathBuf,
    /// By the feed whose history the file holds.
    proposal: Fetch<Option<FeedName>, Option<String>>,
    /// The proposal that was put into the field last. Any other text there is the steward's, and stays.
    proposed: String,
    /// By encoding.
    line: Fetch<String, Option<TellingLine>>,
}

impl ImportForm {
    pub fn new(prompt: Prompt, file: PathBuf) -> Self {
        Self { prompt, file, proposal: Fetch::default(), proposed: String::new(), line: Fetch::default() }
    }

    fn encoding(&self) -> &str {
        self.prompt.form.value("encoding").trim()
    }

    fn sample(&self) -> Vec<StyledLine> {
        let choose = format!("{} in Encoding tries another", key_for(Command::Down));
        match (self.proposal.error(), self.line.error(), self.line.current()) {
            (Some(error), ..) => vec![StyledLine::error(error)],
            (_, Some(error), _) => {
                vec![StyledLine::signed(Slot::Error, '✗', format!("{}. {choose}", sentence(&error.message)))]
            }
            (.., Some(Some(line))) => vec![
                StyledLine::of(
                    Slot::Muted,
                    format!("Line {} reads as follows. If a letter is wrong, {choose}.", line.number),
                ),
                StyledLine::of(Slot::Heading, text::safe(&line.text)),
            ],
            _ => Vec::new(),
        }
    }
}

impl View for ImportForm {
    fn scopes(&self) -> Vec<Scope> {
        self.prompt.scopes()
    }

    fn hint(&self, command: Command, cx: &Context) -> Option<&'static str> {
        if command == Command::Enter && replaces(&self.prompt.form) {
            Some("review")
        } else {
            self.prompt.hint(command, cx)
        }
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Enter && self.line.error().is_some()).then_some("The file cannot be read in this encoding")
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        command.is_some() && (self.proposal.is_pending() || (command == Some(Command::Enter) && self.line.is_pending()))
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        if command == Command::Enter {
            // Completing the feed's name may bring the feed's encoding, which the steward must see first.
            let kind = self.prompt.form.value("kind").to_owned();
            if self.prompt.form.finish().is_ok() && self.prompt.form.value("kind") != kind && !self.proposed.is_empty()
            {
                return;
            }
        }
        self.prompt.run(command, cx);
    }

    fn type_key(&mut self, key: Key) {
        self.prompt.type_key(key);
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        self.prompt.paste(text, cx);
    }

    fn sync(&mut self, cx: &mut Context) {
        let kind = self.prompt.form.value("kind").trim();
        let feed = cx.catalog.feeds.iter().find(|feed| feed.name == kind).map(|feed| feed.name.clone());
        let file = self.file.clone();
        self.proposal.want(&mut cx.jobs, feed, move |backend, feed| backend.proposed_encoding(&file, feed.as_ref()));
        if let Some(Some(proposal)) = self.proposal.current()
            && *proposal != self.proposed
            && self.encoding() == self.proposed
        {
            self.proposed.clone_from(proposal);
            self.prompt.form.field("encoding").set(proposal);
        }
        if self.encoding().is_empty() {
            self.line = Fetch::default();
        } else {
            let file = self.file.clone();
            let encoding = self.encoding().to_owned();
            self.line.want(&mut cx.jobs, encoding, move |_, encoding| line_as_read(&file, encoding));
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let below = self.prompt.draw_above(canvas, area, SAMPLE_ROWS);
        canvas.paragraph(below, &self.sample());
    }
}
