//! The terminal interface: state and a message go in, effects come out.
//!
//! [`Session`] joins the state (`app`) to the tasks that run its effects (`runner`), and `terminal` joins a session to
//! a real terminal. Every key is in `commands`; every screen is a file in `screens`.

mod app;
mod canvas;
mod chrome;
mod commands;
mod context;
mod dialogs;
mod draft;
mod jobs;
mod keys;
mod loading;
mod runner;
mod screens;
mod session;
mod terminal;
mod text;
mod theme;
mod typed_ahead;
mod widgets;

pub use commands::key_table;
pub use session::Session;
pub use theme::Theme;

use crate::backend::Workspace;
use crate::error::Result;

/// Opens the interface and returns when the steward leaves it. `theme` is a built-in theme's name or a file.
/// `news` is its first notice.
pub fn run(workspace: Workspace, theme: Option<&str>, news: Option<String>) -> Result<()> {
    let theme = Theme::for_user(theme)?;
    let mut session = Session::open(workspace, theme, &draft::file::user_folder())?;
    if let Some(news) = news {
        session.app.cx.tell(text::sentence(&news));
    }
    terminal::run(session)
}
