//! The draft on disk: one file per user and database, replaced whole, so that a crash loses nothing.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

use super::edit::{DraftedEdit, DraftedEdits};
use crate::error::{Error, Result};

/// Interfaces that are open at once each get a file of their own.
const WINDOWS: usize = 16;

pub fn user_folder() -> PathBuf {
    let state = env::var_os("XDG_STATE_HOME").or_else(|| env::var_os("LOCALAPPDATA")).map(PathBuf::from);
    let state = state.or_else(|| Some(env::home_dir()?.join(".local").join("state"))).unwrap_or_default();
    state.join("keybridge").join("drafts")
}

/// Writes on a thread of its own; dropping it waits for the last write.
pub struct DraftFile {
    writer: Option<(Sender<DraftedEdits>, JoinHandle<()>)>,
}

impl DraftFile {
    /// The file, and the draft that was left in it. Without a usable file the interface still works, and says so at
    /// each edit.
    pub fn open(
        folder: &Path,
        user: &str,
        database: &str,
        on_failure: impl Fn(Error) + Send + 'static,
    ) -> (Self, Result<DraftedEdits>) {
        let name = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{user}\n{database}").as_bytes()));
        let claimed = claim(folder, &name).map_err(|error| unsaved(folder, &error));
        let recovered = claimed.as_ref().map_err(Error::clone).and_then(|(path, _)| read(path));
        let (sender, states) = channel::<DraftedEdits>();
        let thread = thread::spawn(move || {
            while let Ok(state) = states.recv() {
                let state = states.try_iter().last().unwrap_or(state);
                let failure = match &claimed {
                    Ok((path, _lock)) => write(path, &state).err().map(|error| unsaved(path, &error)),
                    Err(error) => (!state.is_empty()).then(|| error.clone()),
                };
                if let Some(error) = failure {
                    on_failure(error);
                }
            }
        });
        (Self { writer: Some((sender, thread)) }, recovered)
    }

    pub fn save(&self, entries: DraftedEdits) {
        if let Some((sender, _)) = &self.writer {
            let _ = sender.send(entries);
        }
    }
}

impl Drop for DraftFile {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn unsaved(place: &Path, error: &io::Error) -> Error {
    Error::environment(format!("the draft cannot be saved: {error}"))
        .at(place.display().to_string())
        .hint("commit before you quit, or set XDG_STATE_HOME to a folder that you may write to")
}

/// The first file that no open interface holds, those with a draft in them first.
fn claim(folder: &Path, name: &str) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let mut paths: Vec<PathBuf> = (1..=WINDOWS).map(|window| folder.join(format!("{name}-{window}.json"))).collect();
    paths.sort_by_key(|path| !path.exists());
    for path in paths {
        let lock = File::create(path.with_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => return Ok((path, lock)),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::Error::other(format!("{WINDOWS} interfaces are open already")))
}

fn read(path: &Path) -> Result<DraftedEdits> {
    if !path.exists() {
        return Ok(DraftedEdits::default());
    }
    match fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<Vec<DraftedEdit>>(&bytes).ok()) {
        Some(mut edits) => {
            // A table may have gained columns since the draft was saved.
            for DraftedEdit { edit, .. } in &mut edits {
                for row in [&mut edit.before, &mut edit.after].into_iter().flatten() {
                    row.resize(edit.table.columns().len(), Default::default());
                }
            }
            Ok(Arc::new(edits.into_iter().map(Arc::new).collect()))
        }
        _ => {
            let aside = path.with_extension("damaged");
            fs::rename(path, &aside).map_err(|error| unsaved(path, &error))?;
            Err(Error::environment("your last draft cannot be read").hint(format!("it is kept as {}", aside.display())))
        }
    }
}

fn write(path: &Path, entries: &DraftedEdits) -> io::Result<()> {
    if entries.is_empty() {
        return if path.exists() { fs::remove_file(path) } else { Ok(()) };
    }
    let file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    let mut out = BufWriter::new(file.as_file());
    serde_json::to_writer(&mut out, &entries.iter().map(Arc::as_ref).collect::<Vec<&DraftedEdit>>())?;
    out.flush()?;
    drop(out);
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
