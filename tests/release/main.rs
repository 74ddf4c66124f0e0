//! What ships beside the program: the manual, the help, and the stored format.
#![cfg(unix)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod format;
mod help;
mod manual;
mod scripting;
mod shell;
mod upgrade;
