//! The command line, for scripts and schedulers. It calls the same backend as the terminal interface.
//!
//! Each command has a file with its clap arguments and a `run` method. `run` connects through `context`, which holds
//! the options of every command, calls the backend, and returns a `Report`: lines for people, the same answer as JSON,
//! and an exit status. [`run`] prints the one or the other, so a command prints no answer itself. Commands that commit
//! a change share their options and their report through `change`.
//!
//! To add a command, write its file, and list it in the enum `Command` and in `Command::run`.

mod apply;
mod change;
mod context;
mod demo;
mod erase;
mod explain;
mod export;
mod feed;
mod grants;
mod held;
mod history;
mod import;
mod init;
mod interface;
mod load;
mod log;
mod manual;
mod matching;
mod progress;
mod proposal;
mod publish;
mod purge;
mod range;
mod reconcile;
mod report;
mod runs;
mod status;
mod translate;
mod undo;
mod verify;

use std::ffi::OsString;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{FromArgMatches, Parser, Subcommand};

use crate::backend::is_connection_string;
use crate::error::{Error, Result};
use context::Context;
use report::Report;

const EXIT_STATUSES: &str = "Example:
  keybridge demo

Exit status:
  0  done (held rows are normal)
  1  refused or not clean, and nothing changed
  2  wrong call, configuration or environment
  3  loaded, with rejected rows
  4  some feeds loaded or some targets were published, and others were not";

/// Keeps the bridge between a new global system and a warehouse's history under the old IDs.
///
/// Without a command, it opens the terminal interface.
#[derive(Parser)]
#[command(name = "keybridge", version, after_help = EXIT_STATUSES, disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten, next_help_heading = "Options of every command")]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Demo),
    Init(init::Init),
    Apply(apply::Apply),
    #[command(subcommand)]
    Feed(feed::Feed),
    Import(import::Import),
    Export(export::Export),
    Translate(translate::Translate),
    #[command(subcommand)]
    History(history::History),
    #[command(subcommand)]
    Range(range::Range),
    Match(matching::Match),
    Load(load::Load),
    Publish(publish::Publish),
    Held(held::Held),
    Explain(explain::Explain),
    Reconcile(reconcile::Reconcile),
    #[command(subcommand)]
    Proposal(proposal::Proposal),
    Status(status::Status),
    Runs(runs::Runs),
    Log(log::Log),
    Undo(undo::Undo),
    Verify(verify::Verify),
    Rebuild(verify::Rebuild),
    Purge(purge::Purge),
    Erase(erase::Erase),
    Grants(grants::Grants),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn run(self, context: &Context) -> Result<Report> {
        match self {
            Command::Demo(command) => command.run(context),
            Command::Init(command) => command.run(context),
            Command::Apply(command) => command.run(context),
            Command::Feed(command) => command.run(context),
            Command::Import(command) => command.run(context),
            Command::Export(command) => command.run(context),
            Command::Translate(command) => command.run(context),
            Command::History(command) => command.run(context),
            Command::Range(command) => command.run(context),
            Command::Match(command) => command.run(context),
            Command::Load(command) => command.run(context),
            Command::Publish(command) => command.run(context),
            Command::Held(command) => command.run(context),
            Command::Explain(command) => command.run(context),
            Command::Reconcile(command) => command.run(context),
            Command::Proposal(command) => command.run(context),
            Command::Status(command) => command.run(context),
            Command::Runs(command) => command.run(context),
            Command::Log(command) => command.run(context),
            Command::Undo(command) => command.run(context),
            Command::Verify(command) => command.run(context),
            Command::Rebuild(command) => command.run(context),
            Command::Purge(command) => command.run(context),
            Command::Erase(command) => command.run(context),
            Command::Grants(command) => command.run(context),
            Command::Completions(command) => command.run(),
            Command::Man(command) => command.run(),
        }
    }
}

/// Returns the exit status.
pub fn run(arguments: Vec<OsString>) -> u8 {
    // With this signal caught, a write past the limit on file size fails like one to a full disk.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let Arguments { command, context } = match parse(&arguments) {
        Ok(parsed) => parsed,
        Err(help) if !help.use_stderr() => return Report::text(help.render().to_string()).print(false),
        Err(error) => return wrong_call(&error, &arguments),
    };
    let done = command.map_or_else(|| interface::open(&context, context.workspace()), |command| command.run(&context));
    context.clear_progress();
    done.unwrap_or_else(Report::failure).print(context.json)
}

fn parse(arguments: &[OsString]) -> Result<Arguments, clap::Error> {
    let matches = command().try_get_matches_from(arguments)?;
    let mut parsed = Arguments::from_arg_matches(&matches)?;
    // KEYBRIDGE_DATABASE names the real warehouse, which the demo would fill with invented rows.
    if let Some(Command::Demo(demo)) = &mut parsed.command
        && matches.value_source("database") == Some(ValueSource::EnvVariable)
    {
        demo.ignores_database_variable = parsed.context.database.take().is_some_and(|name| !name.is_empty());
    }
    Ok(parsed)
}

fn wrong_call(error: &clap::Error, arguments: &[OsString]) -> u8 {
    // A misplaced argument is quoted back, and may hold a password.
    let mut rendered = error.render().to_string();
    for argument in arguments.iter().skip(1).map(|argument| argument.to_string_lossy()) {
        let value = match argument.split_once('=') {
            Some((option, value)) if option.starts_with("--") && !option.contains(':') => value,
            _ => &argument,
        };
        if is_connection_string(value, Path::new("")) {
            rendered = rendered.replace(value, "(a connection string)");
        }
    }
    let mut lines = rendered.lines();
    let message: Vec<_> =
        lines.by_ref().take_while(|line| !line.is_empty()).map(|line| line.trim().to_owned()).collect();
    let hint: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    Report::failure(Error::usage(message.join(" ").trim_start_matches("error: ")).hint(hint.join("\n").trim()))
        .print(arguments.iter().any(|argument| argument == "--json"))
}

/// The whole command tree, for the manual and its tests.
pub fn command() -> clap::Command {
    <Arguments as clap::CommandFactory>::command()
}
