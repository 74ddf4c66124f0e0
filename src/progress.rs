//! Lets a front end follow the progress of a backend call, and cancel it.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};

/// Stops the call that a backend is in, from any thread, without blocking. It then fails as `Cancelled`.
#[derive(Clone, Debug, Default)]
pub struct Cancel(CancellationToken);

impl Cancel {
    pub fn cancel(&self) {
        self.0.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub(crate) async fn cancelled(&self) {
        self.0.cancelled().await;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Another writer has a lock that the call needs.
    Waiting { holder: String },
    /// `total` is 0 when unknown; `rows` counts the rows so far, for a rate.
    Working { step: String, done: u64, total: u64, rows: u64 },
}

/// What a call is given to report its progress and to learn that it is cancelled.
#[derive(Clone)]
pub struct Watch {
    pub cancel: Cancel,
    pub progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Default for Watch {
    fn default() -> Self {
        Self { cancel: Cancel::default(), progress: Arc::new(|_| {}) }
    }
}

impl Watch {
    /// Cancels the call as soon as it would have to wait for another writer.
    pub fn impatient() -> Self {
        let cancel = Cancel::default();
        let on_waiting = cancel.clone();
        let progress = move |progress| {
            if matches!(progress, Progress::Waiting { .. }) {
                on_waiting.cancel();
            }
        };
        Self { cancel, progress: Arc::new(progress) }
    }

    /// Reports progress, and is where long work notices that it is cancelled.
    pub fn working(&self, step: &str, (done, total): (u64, u64), rows: u64) -> Result<()> {
        (self.progress)(Progress::Working { step: step.to_owned(), done, total, rows });
        self.cancel.check()
    }
}
