//! How often each value of a column occurs; choosing one filters the grid by it.

use ratatui::layout::Rect;

use crate::backend::{GridColumn, Query, filter_term};
use crate::model::value::Text;
use crate::model::words::grouped;
use crate::tui::commands::{Command, Scope};
use crate::tui::jobs::Fetch;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Action, Context, View};
use crate::tui::widgets::list::List;

const VALUE_WIDTH: usize = 32;
const BAR_WIDTH: u64 = 20;

pub struct ValueCounts {
    query: Query,
    column: GridColumn,
    heading: String,
    counts: Fetch<(Query, Text), Vec<(Text, u64)>>,
    list: List,
}

impl ValueCounts {
    pub fn new(query: Query, column: GridColumn, heading: String) -> Self {
        Self { query, column, heading, counts: Fetch::default(), list: List::default() }
    }
}

impl View for ValueCounts {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::List]
    }

    fn hint(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Enter).then_some("show these rows")
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        command.is_some_and(Command::needs_list) && self.counts.is_pending()
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match (command, self.list.chosen().zip(self.counts.value())) {
            (Command::Back, _) => cx.close(),
            (Command::Enter, Some((index, counts))) => {
                let (value, _) = &counts[index];
                cx.actions.extend([Action::Close, Action::Narrow(filter_term(&self.column.name, value))]);
            }
            _ => self.list.run(command),
        }
    }

    fn type_key(&mut self, key: Key) {
        self.list.type_key(key);
    }

    fn sync(&mut self, cx: &mut Context) {
        let arrived = self.counts.want(
            &mut cx.jobs,
            (self.query.clone(), self.column.name.clone()),
            |backend, (query, column)| backend.value_counts(query, column),
        );
        let Some(counts) = self.counts.value().filter(|_| arrived) else { return };
        let most = counts.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
        let line = |(value, count): &(Text, u64)| {
            let value = text::cell(&self.column.shown(value, &[], &[]));
            let (slot, value) = if value.is_empty() { (Slot::Muted, "(empty)".into()) } else { (Slot::Text, value) };
            StyledLine::of(slot, text::padded(&value, VALUE_WIDTH))
                .and(Slot::Text, text::right_aligned(&grouped(count), 12))
                .and(Slot::History, format!(" {}", "▇".repeat((count * BAR_WIDTH).div_ceil(most) as usize)))
        };
        self.list.set(counts.iter().map(line).collect());
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let inside =
            canvas.dialog(area, &format!("The commonest values of {}", self.heading), self.list.height().max(3));
        self.list.draw(canvas, inside);
        let waiting = self.counts.value().is_none().then(|| StyledLine::of(Slot::Muted, "  counting… Esc stops"));
        canvas.paragraph(split_top(inside, 1).1, self.counts.error().map(StyledLine::error).or(waiting).as_slice());
    }
}
