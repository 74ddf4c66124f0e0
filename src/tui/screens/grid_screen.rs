//! What all screens of grids share. Each of them writes only a [`GridScreen`].

use ratatui::layout::{Position, Rect};

use super::editing;
use super::screen::Screen;
use crate::backend::{GridColumn, Query};
use crate::model::value::Text;
use crate::tui::commands::{Command, Scope};
use crate::tui::dialogs::{self, Groups, Reader, SetColumn, ValueCounts};
use crate::tui::keys::Key;
use crate::tui::render::canvas::Canvas;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow};

/// What is particular to a screen of grids.
pub trait GridScreen {
    const TITLE: &'static str;
    const ABOUT: &'static str;

    fn tabs() -> Vec<Grid>;

    fn obstacle(&self, _command: Command, _grid: &Grid, _cx: &Context) -> Option<&'static str> {
        None
    }

    /// Whether it is still working out which rows its grids are to show.
    fn is_listing(&self, _cx: &Context) -> bool {
        false
    }

    /// The commands that no grid knows.
    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context);

    fn show(&mut self, query: &Query, browser: &mut Browser) -> bool {
        browser.show(query)
    }

    /// The steward has come to it from another screen.
    fn opened(&mut self, _browser: &mut Browser) {}

    fn sync(&mut self, _browser: &mut Browser, _cx: &mut Context) {}

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, browser: &mut Browser, cx: &Context) {
        browser.draw(canvas, area, cx);
    }

    /// Esc leaves this screen when there is nothing else to go back from.
    const ESC_LEAVES: bool = false;
}

/// Opens the whole row at the cursor, to read.
pub fn inspect(grid: &Grid, cx: &mut Context) {
    if let Some(row) = grid.current() {
        let to_the_second = |(column, cell): (&GridColumn, &Text)| match cell.split_once('.') {
            Some((time, _)) if grid.spec.times.contains(&column.name.as_str()) => time.into(),
            _ => cell.clone(),
        };
        let cells: Vec<Text> = row.pairs().map(to_the_second).collect();
        cx.open(Reader::new(&grid.title, GridRow { cells: &cells, ..row }.listed()));
    }
}

fn set_column(grid: &Grid, cx: &mut Context) {
    let Some((table, column)) = grid.table().zip(grid.column()) else { return };
    let rows = grid.chosen().iter().map(|row| editing::subject(table, row, cx)).collect();
    let form = SetColumn::new(table, rows, &column.name, cx);
    cx.open(form);
}

struct GridScreenView<S> {
    screen: S,
    browser: Browser,
}

pub fn of_grids<S: GridScreen + 'static>(screen: S) -> Box<dyn Screen> {
    Box::new(GridScreenView { screen, browser: Browser::new(S::tabs()) })
}

impl<S: GridScreen> Screen for GridScreenView<S> {
    fn title(&self) -> &'static str {
        S::TITLE
    }

    fn about(&self) -> &'static str {
        S::ABOUT
    }

    fn show(&mut self, query: &Query) -> bool {
        self.screen.show(query, &mut self.browser)
    }

    fn opened(&mut self) {
        self.screen.opened(&mut self.browser);
    }

    fn click(&mut self, at: Position) {
        if !self.browser.grid().is_typing() {
            self.browser.click(at);
        }
    }

    fn grid(&mut self) -> Option<&mut Grid> {
        Some(self.browser.grid_mut())
    }
}

impl<S: GridScreen> View for GridScreenView<S> {
    fn scopes(&self) -> Vec<Scope> {
        let grid = self.browser.grid();
        if grid.is_typing() { vec![Scope::Filter] } else { [grid.spec.scopes, &[Scope::Grid]].concat() }
    }

    fn obstacle(&self, command: Command, cx: &Context) -> Option<&'static str> {
        let grid = self.browser.grid();
        match command {
            _ if grid.is_typing() => None,
            Command::Next | Command::Previous if !self.browser.has_tabs() => Some("This screen has one view"),
            Command::Back if !self.browser.can_go_back() && !S::ESC_LEAVES => Some("Nothing to go back from; q quits"),
            Command::GroupByMonth if grid.date_column().is_none() => Some("These rows have no date"),
            Command::Group | Command::ValueCounts | Command::Sort if !grid.has_columns() => {
                Some("There is no column here")
            }
            _ if command.needs_row() && !grid.is_current() => Some("The rows are still on their way"),
            _ if command.needs_row() && grid.current().is_none() => Some("There is no row here"),
            _ => self.screen.obstacle(command, grid, cx),
        }
    }

    fn must_wait(&self, command: Option<Command>, cx: &Context) -> bool {
        let grid = self.browser.grid();
        let needs_rows = match command {
            Some(Command::Enter) if grid.is_typing() => false,
            Some(Command::Left | Command::Right | Command::Sort | Command::ValueCounts) => !grid.has_columns(),
            Some(Command::Group | Command::GroupByMonth) => !grid.has_columns(),
            Some(Command::Add | Command::LookUp) => true,
            Some(command) => command.needs_row() || command.moves_the_cursor(),
            None => false,
        };
        grid.is_selecting() || (needs_rows && (grid.awaits_rows() || self.screen.is_listing(cx)))
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        let grid = self.browser.grid();
        match command {
            Command::Inspect => inspect(grid, cx),
            Command::Export => cx.open(dialogs::export(&grid.title, grid.query().clone())),
            Command::ValueCounts => {
                if let Some(column) = grid.column().filter(|column| !column.name.is_empty()) {
                    cx.open(ValueCounts::new(grid.query().clone(), column.clone(), column.heading(grid.columns())));
                }
            }
            Command::Group | Command::GroupByMonth => {
                if let Some(groups) = Groups::of(grid, command == Command::GroupByMonth) {
                    cx.open(groups);
                }
            }
            Command::Edit if grid.has_selection() && grid.table().is_some() => set_column(grid, cx),
            _ => {
                if !self.browser.run(command, cx) {
                    self.screen.run(command, &mut self.browser, cx);
                }
            }
        }
    }

    fn hint(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Edit && self.browser.grid().has_selection()).then_some("set a column")
    }

    fn type_key(&mut self, key: Key) {
        self.browser.grid_mut().type_key(key);
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        let grid = self.browser.grid_mut();
        if grid.is_typing() { grid.paste(text) } else { editing::paste(grid.table(), text, cx) }
    }

    fn sync(&mut self, cx: &mut Context) {
        self.screen.sync(&mut self.browser, cx);
        self.browser.grid_mut().sync(cx);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        self.screen.draw(canvas, area, &mut self.browser, cx);
    }
}
