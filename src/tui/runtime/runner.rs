//! Runs jobs as tokio blocking tasks over a small pool of connections, and answers on one channel.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Runtime};

use super::message::Message;
use crate::backend::{Backend, Progress, Workspace};
use crate::error::{Error, ErrorKind, Result};
use crate::tui::jobs::{Answer, Job, ProgressReport};

/// A load, the draft's check and a screen's scans can all run, and a page still finds a connection.
const CONNECTIONS: usize = 6;
const REPORT_EVERY: Duration = Duration::from_millis(100);
pub const THREAD_NAME: &str = "keybridge-job";

pub struct Runner {
    runtime: Option<Runtime>,
    workspace: Workspace,
    idle: Arc<Mutex<Vec<Backend>>>,
    answers: Sender<Message>,
}

impl Runner {
    pub fn new(workspace: Workspace, first: Backend, answers: Sender<Message>) -> Result<Self> {
        let runtime = Builder::new_current_thread()
            .max_blocking_threads(CONNECTIONS)
            .thread_name(THREAD_NAME)
            .build()
            .map_err(|error| Error::environment(format!("cannot start the interface's threads: {error}")))?;
        Ok(Self { runtime: Some(runtime), workspace, idle: Arc::new(Mutex::new(vec![first])), answers })
    }

    pub fn start(&self, job: Job) {
        let Some(runtime) = &self.runtime else { return };
        let workspace = self.workspace.clone();
        let idle = self.idle.clone();
        let answers = self.answers.clone();
        runtime.spawn_blocking(move || {
            let number = job.number;
            let answer = catch_unwind(AssertUnwindSafe(|| perform(job, &workspace, &idle, &answers)));
            let answer = answer.unwrap_or_else(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Err(Error::environment(format!("keybridge has a fault: {}", text.unwrap_or("no message")))
                    .hint("the draft is kept; please report this"))
            });
            let _ = answers.send(Message::Answer(number, answer));
        });
    }
}

impl Drop for Runner {
    /// Cancelled jobs get a moment to roll back; one that hangs on a dead server must not hold up the exit.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_timeout(Duration::from_secs(2));
        }
    }
}

fn perform(job: Job, workspace: &Workspace, idle: &Mutex<Vec<Backend>>, answers: &Sender<Message>) -> Answer {
    if job.stop.is_cancelled() {
        return Err(Error::cancelled());
    }
    let pooled = idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let mut backend = pooled.map_or_else(|| workspace.connect(), Ok)?;
    backend.watch(job.stop, reporter(job.number, answers.clone()));
    backend.notice_definition_edits();
    let answer = (job.work)(&mut backend);
    let mut idle = idle.lock().unwrap_or_else(PoisonError::into_inner);
    // Where one connection is lost, the idle ones most likely are too.
    let failed = answer.as_ref().is_err_and(|error| error.kind == ErrorKind::Environment);
    let suspect = if failed { std::mem::take(&mut *idle) } else { Vec::new() };
    idle.push(backend);
    drop((idle, suspect));
    answer
}

/// Passes on each new step at once, and progress within a step ten times a second.
fn reporter(number: u64, answers: Sender<Message>) -> impl Fn(Progress) + Send + Sync {
    let last = Mutex::new((String::new(), Instant::now(), Instant::now()));
    move |progress| {
        let (step, began, sent) = &mut *last.lock().unwrap_or_else(PoisonError::into_inner);
        let (Progress::Waiting { holder: name } | Progress::Working { step: name, .. }) = &progress;
        if name != step {
            *step = name.clone();
            *began = Instant::now();
        } else if sent.elapsed() < REPORT_EVERY {
            return;
        }
        *sent = Instant::now();
        let _ = answers.send(Message::Progress(number, ProgressReport { progress, elapsed: began.elapsed() }));
    }
}
