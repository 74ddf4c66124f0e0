//! The terminal interface, driven by keys against real databases.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod codes;
mod demo;
mod drafts;
mod driver;
mod example;
mod grids;
mod imports;
mod jobs;
mod looks;
mod mending;
mod month_end;
#[cfg(unix)]
mod pty;
mod random;
mod runs;
mod screens;
mod set_up;
mod team;
#[cfg(unix)]
mod terminal;
mod typing_ahead;
mod workbench;

#[test]
fn key_table_in_the_docs_is_current() {
    let (page, table) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md"), keybridge::tui::key_table());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(page, &table).unwrap();
    }
    let written = std::fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    assert!(written == table, "run: UPDATE_DOCS=1 cargo test --test tui key_table");
}
