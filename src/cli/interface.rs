//! `keybridge` without a command.

use std::io::{IsTerminal, Write};

use super::context::Context;
use super::report::Report;
use crate::backend::{self, Workspace};
use crate::error::{Error, Result};

pub fn open(context: &Context, workspace: Result<Workspace>) -> Result<Report> {
    if context.json || !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
        let commands: Vec<_> =
            super::command().get_subcommands().map(|command| command.get_name().to_owned()).collect();
        return Err(Error::usage("the interface needs a terminal")
            .hint(format!("without one, use a command: {}", commands.join(", "))));
    }
    let workspace = match workspace {
        Err(_) if context.database.as_deref().is_none_or(str::is_empty) && offers_to_start(context)? => {
            context.workspace()?
        }
        workspace => workspace?,
    };
    let news = context.prepare(&workspace)?;
    crate::tui::run(workspace, context.theme.as_deref(), news).map(|()| Report::default())
}

/// In a folder without a definition. True if one was written.
fn offers_to_start(context: &Context) -> Result<bool> {
    if !backend::init(&context.workspace, true)? {
        return Ok(false);
    }
    let _ = write!(
        std::io::stderr(),
        "This folder is no keybridge workspace yet.\nStarting one writes keybridge.toml and keybridge.db.\nStart here? [Y/n] "
    );
    let mut answer = String::new();
    let has_answered = std::io::stdin().read_line(&mut answer).is_ok_and(|bytes| bytes > 0);
    Ok(has_answered && "yes".starts_with(&answer.trim().to_lowercase()) && backend::init(&context.workspace, false)?)
}
