//! What the app needs of every screen, beyond what it needs of any view.

use ratatui::layout::Position;

use crate::backend::Query;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::grid::Grid;

pub trait Screen: View {
    fn title(&self) -> &'static str;

    /// What it is for, at the top of its help.
    fn about(&self) -> &'static str;

    /// Shows these rows, if they are this screen's.
    fn show(&mut self, _query: &Query) -> bool {
        false
    }

    /// What waits on it, for its tab.
    fn count(&self) -> u64 {
        0
    }

    /// The steward has come to it from another screen.
    fn opened(&mut self) {}

    /// After every message while another screen is shown.
    fn sync_hidden(&mut self, _cx: &mut Context) {}

    fn click(&mut self, at: Position);

    fn grid(&mut self) -> Option<&mut Grid> {
        None
    }
}
