//! The options that every command takes, and the connection that they lead to.

use std::path::PathBuf;

use super::progress::ProgressMeter;
use crate::backend::{Backend, Cancel, Preparation, Use, Workspace};
use crate::error::{Error, Result};
use crate::model::words::printable;

#[derive(clap::Args)]
pub struct Context {
    /// Print one JSON object on standard output, on refusals too
    #[arg(long, global = true)]
    pub json: bool,
    /// A SQLite file or a postgres:// URL, instead of the definition's
    #[arg(long, global = true, env = "KEYBRIDGE_DATABASE", hide_env_values = true, value_name = "URL")]
    pub database: Option<String>,
    /// The folder that holds keybridge.toml
    #[arg(long, short = 'C', global = true, default_value = ".", value_name = "FOLDER")]
    pub workspace: PathBuf,
    /// Memory for comparing and sorting, in MiB; more rows spill to the folder in TMPDIR [default: 512]
    #[arg(long, global = true, env = "KEYBRIDGE_MEMORY", value_name = "MIB")]
    memory: Option<usize>,
    /// The interface's theme: default, dark, light, high-contrast, monochrome, or a file
    #[arg(long, global = true, env = "KEYBRIDGE_THEME")]
    pub theme: Option<String>,
    #[arg(skip)]
    meter: ProgressMeter,
}

impl Context {
    pub fn workspace(&self) -> Result<Workspace> {
        let workspace = Workspace::open(&self.workspace, self.database.as_deref())?;
        Ok(match self.memory {
            Some(mebibytes) => workspace.with_memory(mebibytes.saturating_mul(1 << 20)),
            None => workspace,
        })
    }

    /// For a command that only reads.
    pub fn connect(&self) -> Result<Backend> {
        self.connect_for(Use::Read)
    }

    pub fn connect_to_write(&self, dry_run: bool) -> Result<Backend> {
        self.connect_for(if dry_run { Use::DryRun } else { Use::Write })
    }

    /// A backend that shows its progress, and that Ctrl+C stops.
    pub fn connect_for(&self, purpose: Use) -> Result<Backend> {
        let workspace = self.workspace()?;
        let cancel = Cancel::default();
        let meter = self.meter.clone();
        cancel_on_signals(cancel.clone())
            .map_err(|error| Error::environment(format!("cannot listen for Ctrl+C: {error}")))?;
        let backend = workspace.connect_for(purpose, cancel, move |progress| meter.show(&progress))?;
        self.tell(&backend.preparation, &workspace);
        Ok(backend)
    }

    /// Sets the database up or upgrades it, with progress, before the interface takes the terminal. Says what it did.
    pub fn prepare(&self, workspace: &Workspace) -> Result<Option<String>> {
        let meter = self.meter.clone();
        let backend = workspace.connect_for(Use::Write, Cancel::default(), move |progress| meter.show(&progress))?;
        self.clear_progress();
        Ok(self.tell(&backend.preparation, workspace))
    }

    fn tell(&self, preparation: &Preparation, workspace: &Workspace) -> Option<String> {
        let sentence = printable(&preparation.describe(&workspace.database_name())?);
        self.meter.say(&sentence);
        Some(sentence)
    }

    pub fn clear_progress(&self) {
        self.meter.clear();
    }
}

/// The first signal rolls back in order. A second one ends the program at once, which the database rolls back too.
fn cancel_on_signals(cancel: Cancel) -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            if cancel.is_cancelled() {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            cancel.cancel();
        }
    })?;
    Ok(())
}
