//! `keybridge` without a command.

use std::io::IsTerminal;

use super::context::Context;
use super::report::Report;
use crate::backend::Workspace;
use crate::error::{Error, Result};

pub fn open(context: &Context, workspace: Result<Workspace>) -> Result<Report> {
    if context.json || !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
        let commands: Vec<_> =
            super::command().get_subcommands().map(|command| command.get_name().to_owned()).collect();
        return Err(Error::usage("the interface needs a terminal")
            .hint(format!("without one, use a command: {}", commands.join(", "))));
    }
    let workspace = workspace?;
    let news = context.prepare(&workspace)?;
    crate::tui::run(workspace, context.theme.as_deref(), news).map(|()| Report::default())
}
