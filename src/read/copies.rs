//! A pipe gives its bytes once, and a query should be asked once. Their copies let a caller read the same input again.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::file::copy_of_pipe;
use super::input::Input;
use super::query::Answer;
use crate::error::Result;
use crate::progress::Cancel;
use crate::thread;

/// The default keeps nothing. Clones share their copies, which are temporary files without a name.
#[derive(Clone, Default)]
pub struct Copies(Option<Arc<Mutex<Kept>>>);

#[derive(Default)]
struct Kept {
    pipes: BTreeMap<PathBuf, Arc<File>>,
    answer: Option<Arc<Answer>>,
}

impl Copies {
    pub fn keeping() -> Self {
        Self(Some(Arc::default()))
    }

    fn kept(&self) -> Option<MutexGuard<'_, Kept>> {
        self.0.as_ref().map(|kept| kept.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Copies the input's pipes now, so that reading them will not wait. A cancel does not wait for a silent one.
    pub fn drain_pipes(&self, input: &Input, cancel: &Cancel) -> Result<()> {
        let Input::Files(files) = input else { return Ok(()) };
        for pipe in files.iter().filter(|file| file.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())) {
            let (copies, pipe) = (self.clone(), pipe.clone());
            thread::unless_cancelled(cancel, move || copies.of_pipe(&pipe).map(drop))??;
        }
        Ok(())
    }

    pub(super) fn of_pipe(&self, path: &Path) -> Result<Arc<File>> {
        if let Some(copy) = self.kept().and_then(|kept| kept.pipes.get(path).cloned()) {
            return Ok(copy);
        }
        let copy = Arc::new(copy_of_pipe(path)?);
        if let Some(mut kept) = self.kept() {
            kept.pipes.insert(path.to_owned(), copy.clone());
        }
        Ok(copy)
    }

    pub(super) fn keeps_any(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn answer(&self) -> Option<Arc<Answer>> {
        self.kept()?.answer.clone()
    }

    pub(super) fn keep_answer(&self, answer: Answer) {
        if let Some(mut kept) = self.kept() {
            kept.answer = Some(Arc::new(answer));
        }
    }
}

/// They are no part of how an input is read.
impl PartialEq for Copies {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Copies {}

impl std::fmt::Debug for Copies {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Copies")
    }
}
