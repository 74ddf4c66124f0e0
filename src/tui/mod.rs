//! The terminal interface. Each module uses only those below it:
//!
//! ```text
//! runtime          the event loop, the app that routes messages, the terminal, and the threads that run jobs
//! screens          the nine tabs and the draft's screen, a file each
//! setup            the steps from an empty folder to the first load, the feed editor and the column picker
//! dialogs          what opens over a screen: forms, choosers, previews and the review
//! widgets          the parts that both are made of: the grid, forms, lists
//! state            what every screen and dialog shares (`Context`), and the trait that they implement (`View`)
//! draft            the steward's uncommitted edits, with undo and a file that survives a crash
//! jobs             requests to the backend, and their answers
//! render           safe text, themes, and the canvas that draws them
//! commands, keys   the one table that binds keys to commands
//! ```
//!
//! A key press is looked up in the table of commands, and the command goes to the topmost view: the open dialog, or
//! else the screen. A view never calls the backend itself. It queues a job, the runtime runs that on another thread,
//! and the answer comes back as a message. After every message the view's `sync` takes its answers and asks for what
//! it lacks, and then the frame is drawn.
//!
//! [`Session`] is all of this without a terminal, which is how tests drive it.

mod commands;
mod dialogs;
mod draft;
mod jobs;
mod keys;
mod render;
mod runtime;
mod screens;
mod setup;
mod state;
mod widgets;

pub use commands::key_table;
pub use render::theme::Theme;
pub use runtime::session::Session;

use crate::backend::Workspace;
use crate::error::Result;

/// Opens the interface and returns when the steward leaves it. `theme` is a built-in theme's name or a file.
/// `news` is its first notice.
pub fn run(workspace: Workspace, theme: Option<&str>, news: Option<String>) -> Result<()> {
    // Huge pages make a load 5% faster, but the interface, with its many threads, half as large again.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let theme = Theme::for_user(theme)?;
    let mut session = Session::open(workspace, theme, &draft::file::user_folder())?;
    if let Some(news) = news {
        session.tell(&render::text::sentence(&news));
    }
    runtime::terminal::run(session)
}
