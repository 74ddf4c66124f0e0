//! Runs the interface: the threads, the terminal, and the loop between them.
//!
//! `terminal` reads input and signals, and `runner` runs jobs against the backend. Both send a `message` to the
//! `session`, which hands it to the `app`. The app passes it on to a screen or a dialog, and draws them inside the
//! `header` and the `chrome`: the status and the hints. The session then starts the jobs that were queued and saves the draft.
//!
//! Only `terminal` needs a real terminal.

mod app;
mod chrome;
mod header;
mod message;
mod runner;
pub mod session;
pub mod terminal;
