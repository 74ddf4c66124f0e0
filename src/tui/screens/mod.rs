//! The screens. To add one, write a [`Desk`] in a file here, list it in [`all`], and give it keys in `commands`.

mod countries;
mod data;
mod draft;
mod editing;
mod held;
mod loads;
mod log;
mod mappings;
mod overview;
mod ranges;

use ratatui::layout::{Position, Rect};

use super::canvas::Canvas;
use super::commands::{Command, Scope};
use super::context::{Context, View};
use super::keys::Key;
use super::widgets::browser::Browser;
use super::widgets::grid::Grid;
use crate::backend::Query;

/// The draft's place in [`all`]: it has no tab.
pub const DRAFT: usize = 8;

pub fn all() -> Vec<Box<dyn Screen>> {
    vec![
        Box::new(overview::Overview::default()),
        of_grids(mappings::Mappings),
        of_grids(countries::Countries),
        of_grids(ranges::Ranges::default()),
        of_grids(held::Held::default()),
        of_grids(loads::Loads),
        of_grids(data::Data::default()),
        of_grids(log::Log),
        of_grids(draft::DraftRows::default()),
    ]
}

pub trait Screen: View {
    fn title(&self) -> &'static str;

    /// What it is for, at the top of its help.
    fn about(&self) -> &'static str;

    /// Shows these rows, if they are this screen's.
    fn show(&mut self, _query: &Query) -> bool {
        false
    }

    fn click(&mut self, at: Position);

    fn grid(&mut self) -> Option<&mut Grid> {
        None
    }
}

/// What is particular to a screen of grids.
trait Desk {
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

    fn sync(&mut self, _browser: &mut Browser, _cx: &mut Context) {}

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, browser: &mut Browser, cx: &Context) {
        browser.draw(canvas, area, cx);
    }

    /// Esc leaves this screen when there is nothing else to go back from.
    const ESC_LEAVES: bool = false;
}

struct GridScreen<D> {
    desk: D,
    browser: Browser,
}

fn of_grids<D: Desk + 'static>(desk: D) -> Box<dyn Screen> {
    Box::new(GridScreen { desk, browser: Browser::new(D::tabs()) })
}

impl<D: Desk> Screen for GridScreen<D> {
    fn title(&self) -> &'static str {
        D::TITLE
    }

    fn about(&self) -> &'static str {
        D::ABOUT
    }

    fn show(&mut self, query: &Query) -> bool {
        self.desk.show(query, &mut self.browser)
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

impl<D: Desk> View for GridScreen<D> {
    fn scopes(&self) -> Vec<Scope> {
        let grid = self.browser.grid();
        if grid.is_typing() { vec![Scope::Filter] } else { [grid.look.scopes, &[Scope::Grid]].concat() }
    }

    fn obstacle(&self, command: Command, cx: &Context) -> Option<&'static str> {
        let grid = self.browser.grid();
        match command {
            _ if grid.is_typing() => None,
            Command::Next | Command::Previous if !self.browser.has_tabs() => Some("This screen has one view"),
            Command::Back if !self.browser.can_go_back() && !D::ESC_LEAVES => Some("Nothing to go back from; q quits"),
            _ if command.needs_row() && !grid.is_current() => Some("The rows are still on their way"),
            _ if command.needs_row() && grid.current().is_none() => Some("There is no row here"),
            _ => self.desk.obstacle(command, grid, cx),
        }
    }

    fn must_wait(&self, command: Option<Command>, cx: &Context) -> bool {
        let grid = self.browser.grid();
        let needs_rows = match command {
            Some(Command::Enter) if grid.is_typing() => false,
            Some(Command::Left | Command::Right | Command::Sort | Command::ValueCounts) => !grid.has_columns(),
            Some(Command::Add | Command::LookUp) => true,
            Some(command) => command.needs_row() || command.moves_the_cursor(),
            None => false,
        };
        grid.is_selecting() || (needs_rows && (grid.awaits_rows() || self.desk.is_listing(cx)))
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        if !self.browser.run(command, cx) {
            self.desk.run(command, &mut self.browser, cx);
        }
    }

    fn type_key(&mut self, key: Key) {
        self.browser.grid_mut().type_key(key);
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        let grid = self.browser.grid_mut();
        if grid.is_typing() { grid.paste(text) } else { editing::paste(grid.table(), text, cx) }
    }

    fn sync(&mut self, cx: &mut Context) {
        self.desk.sync(&mut self.browser, cx);
        self.browser.grid_mut().sync(cx);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        self.desk.draw(canvas, area, &mut self.browser, cx);
    }
}
