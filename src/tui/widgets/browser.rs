//! A screen's views: grids side by side as tabs, each with the grids that were opened from it.

use ratatui::layout::{Position, Rect};

use super::grid::Grid;
use crate::backend::Query;
use crate::tui::commands::Command;
use crate::tui::render::canvas::Canvas;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;

pub struct Browser {
    tabs: Vec<Grid>,
    active: usize,
    /// Drilled down from the active tab.
    opened: Vec<Grid>,
    tab_areas: Vec<Rect>,
}

impl Browser {
    pub fn new(tabs: Vec<Grid>) -> Self {
        Self { tabs, active: 0, opened: Vec::new(), tab_areas: Vec::new() }
    }

    pub fn grid(&self) -> &Grid {
        self.opened.last().unwrap_or(&self.tabs[self.active])
    }

    pub fn grid_mut(&mut self) -> &mut Grid {
        self.opened.last_mut().unwrap_or(&mut self.tabs[self.active])
    }

    pub fn tabs_mut(&mut self) -> &mut [Grid] {
        &mut self.tabs
    }

    pub fn active(&self) -> usize {
        self.active
    }

    pub fn has_tabs(&self) -> bool {
        self.tabs.len() > 1
    }

    pub fn switch_to(&mut self, tab: usize) {
        self.active = tab;
        self.opened.clear();
    }

    pub fn open(&mut self, grid: Grid) {
        self.opened.push(grid);
    }

    /// Goes to the tab with the query's rows, if there is one.
    pub fn show(&mut self, query: &Query) -> bool {
        let Some(tab) = self.tabs.iter().position(|tab| tab.query().dataset == query.dataset) else { return false };
        self.switch_to(tab);
        self.grid_mut().set_query(query.clone());
        true
    }

    /// Opens a grid over the first tab, with the query's filter and sort.
    pub fn show_opened(&mut self, mut grid: Grid, query: &Query) -> bool {
        grid.set_query(query.clone());
        self.switch_to(0);
        self.open(grid);
        true
    }

    pub fn can_go_back(&self) -> bool {
        !self.opened.is_empty() || self.grid().can_go_back() || self.grid().is_counting()
    }

    /// False for a command that is not a grid's.
    pub fn run(&mut self, command: Command, cx: &mut Context) -> bool {
        let count = self.tabs.len();
        let stays = self.grid().is_typing() || self.grid().can_go_back();
        match command {
            Command::Next => self.switch_to((self.active + 1) % count),
            Command::Previous => self.switch_to((self.active + count - 1) % count),
            Command::Back if !stays && !self.opened.is_empty() => drop(self.opened.pop()),
            Command::Back if !stays && !self.can_go_back() => return false,
            _ => return self.grid_mut().run(command, cx),
        }
        true
    }

    pub fn click(&mut self, at: Position) {
        match self.tab_areas.iter().position(|tab| tab.contains(at)) {
            Some(tab) => self.switch_to(tab),
            None => self.grid_mut().click(at),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        let area = self.grid_mut().draw_pane_beside(canvas, area, cx);
        let mut title = StyledLine::default();
        self.tab_areas.clear();
        if self.opened.is_empty() {
            for (index, tab) in self.tabs.iter().enumerate() {
                title = title.and(Slot::Text, if index > 0 { "  " } else { "" });
                let start = title.width();
                title = match index == self.active {
                    true if self.tabs.len() > 1 => title.and(Slot::Active, format!("[{}]", tab.title)),
                    true => title.and(Slot::Heading, &tab.title),
                    false => title.and(Slot::Muted, &tab.title),
                };
                self.tab_areas.push(Rect::new(area.x + 2 + start as u16, area.y, (title.width() - start) as u16, 1));
            }
        } else {
            for grid in std::iter::once(&self.tabs[self.active]).chain(&self.opened[..self.opened.len() - 1]) {
                title = title.and(Slot::Muted, format!("{} › ", grid.title));
            }
            title = title.and(Slot::Heading, &self.grid().title);
        }
        let inside = canvas.frame(area, &title, Slot::Focus);
        self.grid_mut().draw(canvas, inside, cx);
    }
}
