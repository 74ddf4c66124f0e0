//! What an ID, old or new, means in each country, and why, and which source rows have it as their key.

use ratatui::layout::Rect;

use super::{Choice, Chooser, Review, wait_for};
use crate::backend::{Backend, Change, Dataset, Meaning, Query, RowState, Side, TracedRow};
use crate::tui::commands::{Command, Scope};
use crate::tui::jobs::Fetch;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, split_bottom, split_top};
use crate::tui::render::text::{self, StyledLine, sentence};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::input::TextInput;
use crate::tui::widgets::list::draw_prompt;
use crate::tui::widgets::scroll::Cursor;

#[derive(Default)]
struct Found {
    meanings: Vec<Meaning>,
    /// Listed after the meanings.
    rows: Vec<TracedRow>,
}

impl Found {
    fn lines(&self) -> usize {
        self.meanings.len() + self.rows.len()
    }

    fn row_at(&self, line: usize) -> Option<&TracedRow> {
        self.rows.get(line.checked_sub(self.meanings.len())?)
    }
}

pub struct LookUp {
    id: TextInput,
    found: Fetch<String, Found>,
    cursor: Cursor,
}

impl LookUp {
    pub fn new(id: &str) -> Self {
        let mut id = TextInput::holding(id);
        id.select_all();
        Self { id, found: Fetch::default(), cursor: Cursor::default() }
    }

    fn row(&self) -> Option<&TracedRow> {
        self.found.current()?.row_at(self.cursor.at)
    }

    fn meanings(&self) -> &[Meaning] {
        self.found.current().map_or(&[], |found| &found.meanings)
    }
}

impl View for LookUp {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::List]
    }

    fn hint(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Enter).then(|| match self.row() {
            Some(row) if row.selection.cause.is_some() => "fix or mend it",
            Some(_) => "undo a mend",
            None => "its versions",
        })
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        if let Some(row) = self.row() {
            let leads_nowhere = row.selection.cause.is_none() && row.mends.is_empty();
            return (command == Command::Enter && leads_nowhere).then_some("This row is neither held nor mended");
        }
        let has_versions = self.meanings().get(self.cursor.at).is_some_and(|meaning| meaning.versions.is_some());
        (command == Command::Enter && !has_versions)
            .then_some("Enter shows versions, and the marked line has none; ↑↓ marks another")
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        command.is_some_and(Command::needs_list) && self.found.is_pending()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        if let Some(row) = self.row().filter(|_| command == Command::Enter) {
            return follow(row, cx);
        }
        match (command, self.meanings().get(self.cursor.at).and_then(|meaning| meaning.versions.clone())) {
            (Command::Back, _) => cx.close(),
            (Command::Enter, Some((feed, filter))) => {
                cx.close();
                cx.show(Query { dataset: Dataset::Versions { feed }, filter, sort: None });
            }
            _ => self.cursor.run(command, self.found.current().map_or(0, Found::lines)),
        }
    }

    fn type_key(&mut self, key: Key) {
        if self.id.type_key(key) {
            self.cursor.at = 0;
        }
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        self.id.paste(text);
    }

    fn sync(&mut self, cx: &mut Context) {
        let id = self.id.text().trim().to_owned();
        self.found.want(&mut cx.jobs, id, |backend, id| match id.is_empty() {
            true => Ok(Found::default()),
            false => Ok(Found { meanings: backend.explain(id)?, rows: backend.trace(id)? }),
        });
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let (prompt, rest) = split_top(canvas.dialog(area, "What is…", 17), 2);
        draw_prompt(canvas, prompt, &self.id, "an ID, old or new, with or without its zeros, or a row's key");
        let (rows, why) = split_bottom(rest, 7);
        let nothing = Found::default();
        let found = self.found.current().unwrap_or(&nothing);
        let meanings = &found.meanings;
        let domains = meanings.iter().map(|meaning| text::width(&meaning.domain)).max().unwrap_or(0) + 1;
        self.cursor.draw(canvas, rows, found.lines(), |line| {
            found.row_at(line).map_or_else(|| summary(&meanings[line], domains), row_summary)
        });
        if let Some(row) = found.row_at(self.cursor.at) {
            return canvas.paragraph(split_top(why, 1).1, &story(row));
        }
        match (meanings.get(self.cursor.at), self.found.error()) {
            (_, Some(error)) => canvas.paragraph(rows, &[StyledLine::error(error)]),
            (Some(meaning), _) => {
                canvas.paragraph(split_top(why, 1).1, &[StyledLine::plain(sentence(&meaning.because))])
            }
            _ if self.id.text().trim().is_empty() => {}
            _ if self.found.is_working() => canvas.line(rows, &StyledLine::of(Slot::Muted, "  working…")),
            _ => canvas.line(rows, &StyledLine::of(Slot::Muted, "  No history, mapping, range or load knows this ID.")),
        }
    }
}

fn row_summary(row: &TracedRow) -> StyledLine {
    let slot = if row.state == RowState::Placed { Slot::Text } else { Slot::Warning };
    StyledLine::of(Slot::Heading, text::padded(row.country.as_ref().map_or("", |country| country.as_str()), 3))
        .and(Slot::Text, format!("{} ", row.feed))
        .and(Slot::Muted, "row  ")
        .and(Slot::Heading, text::cell(&row.key.join(", ")))
        .and(slot, format!("  {}", row.state))
        .and(Slot::Muted, format!("  run {}", row.run))
}

/// To the held row; from a placed one, to the undo of a mend.
fn follow(row: &TracedRow, cx: &mut Context) {
    if row.selection.cause.is_some() {
        cx.close();
        return cx.show(Query::of(Dataset::HeldRows(row.selection.clone())));
    }
    let key = row.selection.source_keys.iter().flatten().next().cloned().unwrap_or_default();
    let choices = row.mends.iter().map(|mend| {
        let (feed, key, column) = (row.feed.clone(), key.clone(), mend.column.clone());
        let find = move |backend: &mut Backend| backend.change_of_mend(&feed, &key, &column);
        Choice::new(mend.to_string(), "", move |cx| {
            wait_for("Reading the log", cx, find, |change, cx| match change {
                Some(change) => cx.open(Review::of(Change::Undo(change))),
                None => cx.warn("The log has no change that made this mend"),
            })
        })
    });
    cx.open(Chooser::new("Undo the change that made a mend", choices.collect()));
}

fn story(row: &TracedRow) -> Vec<StyledLine> {
    let because = row.because.iter().map(|reason| sentence(&text::safe(reason)).trim_end_matches('.').to_owned() + ".");
    let mends = row.mends.iter().map(|mend| StyledLine::of(Slot::Warning, text::safe(&format!("{mend}."))));
    [origin(row), StyledLine::plain(because.collect::<Vec<_>>().join(" "))].into_iter().chain(mends).collect()
}

fn origin(row: &TracedRow) -> StyledLine {
    let verb = if row.state == RowState::Rejected { "rejected" } else { "wrote" };
    let file = row.file.as_ref().map(|file| format!(", from {}", text::safe(file))).unwrap_or_default();
    let line = row.line.map(|line| format!(", line {line}")).unwrap_or_default();
    StyledLine::plain(format!("Run {} {verb} this row{file}{line}.", row.run))
}

fn summary(meaning: &Meaning, domain_width: usize) -> StyledLine {
    let side = if meaning.side == Side::Old { "old  " } else { "new  " };
    let line = StyledLine::of(Slot::Heading, text::padded(&meaning.country, 3))
        .and(Slot::Text, text::padded(&meaning.domain, domain_width))
        .and(Slot::Muted, side)
        .and(Slot::Heading, text::padded(&text::cell(&meaning.name), 28));
    match meaning.stored_as.as_str() {
        "" => line.and(Slot::Warning, " held"),
        id => line.and(Slot::Muted, " stored as ").and(Slot::Text, id),
    }
}
