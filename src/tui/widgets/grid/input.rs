//! What keys, pastes and clicks do to a grid.

use ratatui::layout::Position;

use super::row::tab_separated;
use super::window::UNKNOWN_TOTAL;
use super::{Grid, MOST_SELECTED};
use crate::backend::{Offset, Query, Sort, filter_term};
use crate::model::words::counted;
use crate::tui::commands::Command;
use crate::tui::keys::Key;
use crate::tui::state::context::{Context, Effect};
use crate::tui::widgets::input::TextInput;
use crate::tui::widgets::scroll::{moved, top_for};

/// Terminals drop longer clipboard sequences without a word.
const LONGEST_COPY: usize = 700_000;

impl Grid {
    fn go_back(&mut self) {
        if self.typing.take().is_some() {
            self.set_filter("");
        } else if let Some(shown) = self.rows.shown_query().filter(|_| self.is_searching()) {
            self.set_query(shown.clone());
        } else if self.selecting.is_some() || !self.selected.is_empty() {
            self.selecting = None;
            self.selected.clear();
        } else if !self.query.filter.is_empty() {
            self.set_filter("");
        } else {
            self.rows.stop_counting();
        }
    }

    fn go(&mut self, command: Command) {
        let Some(mut target) = moved(self.cursor, command, self.body.height.into(), self.length().saturating_sub(1))
        else {
            return;
        };
        // Without a total, only the fetched rows are known to exist.
        if self.rows.total().is_none() && !matches!(command, Command::First | Command::Last) {
            let span = self.rows.span();
            let pinned = self.pinned().len() as u64;
            let first = if span.start > UNKNOWN_TOTAL / 2 { span.start + pinned } else { 0 };
            target = target.clamp(first.min(self.cursor), (span.end + pinned).saturating_sub(1).max(self.cursor));
        }
        self.cursor = target;
        self.top = top_for(self.cursor, self.top, self.body.height.into(), self.length());
    }

    fn sort(&mut self) {
        let Some(column) = self.column().map(|column| column.name.clone()) else { return };
        let sort = match &self.query.sort {
            Some(sort) if sort.column == column && sort.descending => None,
            sort => Some(Sort { descending: sort.as_ref().is_some_and(|sort| sort.column == column), column }),
        };
        self.set_query(Query { sort, ..self.query.clone() });
    }

    fn copy(&self, cx: &mut Context) {
        let records = self.chosen();
        let text = tab_separated(self.rows.columns(), &records);
        if text.len() > LONGEST_COPY {
            return cx.warn("Too much for a terminal's clipboard; export the view instead");
        }
        cx.tell(format!("Copied {} with the headings", counted(records.len() as u64, "row")));
        cx.effects.push(Effect::Copy(text));
    }

    /// False for a command that is not a grid's.
    pub fn run(&mut self, command: Command, cx: &mut Context) -> bool {
        let column = self.column().map(|column| column.name.clone()).unwrap_or_default();
        match command {
            _ if command.moves_the_cursor() => self.go(command),
            Command::Left | Command::Right => self.columns.step(command == Command::Right),
            Command::Back => self.go_back(),
            Command::Enter if self.is_typing() => self.typing = None,
            Command::Filter if self.query.filter.is_empty() => self.typing = Some(TextInput::default()),
            Command::Filter => self.typing = Some(TextInput::holding(&format!("{} ", self.query.filter))),
            Command::FilterByCell => {
                let term = self.current().map(|record| filter_term(&column, record.get(&column)));
                self.narrow(&term.unwrap_or_default());
            }
            Command::Sort => self.sort(),
            Command::Detail => self.pane.is_toggled = !self.pane.is_toggled,
            Command::Select => {
                if let Some(row) = self.current().map(|record| record.cells.to_vec())
                    && !self.selected.shift_remove(&row)
                {
                    self.selected.insert(row);
                }
                self.go(Command::Down);
            }
            Command::SelectAll => {
                let query = self.query.clone();
                self.selecting =
                    Some(cx.jobs.run(move |backend| backend.page(&query, Offset::FromStart(0), MOST_SELECTED + 1)));
            }
            Command::Copy => self.copy(cx),
            _ => return false,
        }
        true
    }

    pub fn type_key(&mut self, key: Key) {
        self.edit_filter(|input| _ = input.type_key(key));
    }

    pub fn paste(&mut self, text: &str) {
        self.edit_filter(|input| input.paste(text));
    }

    fn edit_filter(&mut self, edit: impl FnOnce(&mut TextInput)) {
        if let Some(input) = &mut self.typing {
            edit(input);
            let filter = input.text().to_owned();
            self.set_filter(&filter);
        }
    }

    /// On a cell it moves the cursor; on a heading it sorts.
    pub fn click(&mut self, at: Position) {
        let on_heading = at.y + 1 == self.body.y;
        let position = self.top + u64::from(at.y.saturating_sub(self.body.y));
        if on_heading && self.columns.click(at.x) {
            self.sort();
        } else if self.body.contains(at) && self.row(position).is_some() {
            self.columns.click(at.x);
            self.cursor = position;
        }
    }
}
