//! The threads that help with one call.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread::{Builder, JoinHandle, current};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::progress::Cancel;

pub const LOOK_FOR_CANCEL: Duration = Duration::from_millis(20);

/// A helper thread gets its parent's name, by which a front end knows whose panic it sees.
pub fn name() -> String {
    current().name().unwrap_or_default().to_owned()
}

pub fn builder() -> Builder {
    Builder::new().name(name())
}

pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
    builder().spawn(work).map_err(cannot_start)
}

/// Its panic goes on in this thread.
pub fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// For work that may block for hours. After a cancel its thread is left behind.
pub fn unless_cancelled<T: Send + 'static>(cancel: &Cancel, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (alive, ended) = channel::<()>();
    let thread = spawn(move || {
        let _alive = alive;
        work()
    })?;
    while ended.recv_timeout(LOOK_FOR_CANCEL) == Err(RecvTimeoutError::Timeout) {
        cancel.check()?;
    }
    Ok(join(thread))
}

/// Does `work` here while a thread does `aside`.
pub fn during<A: Send, W>(aside: impl FnOnce() -> A + Send, work: impl FnOnce() -> W) -> Result<(A, W)> {
    std::thread::scope(|scope| {
        let thread = builder().spawn_scoped(scope, aside).map_err(cannot_start)?;
        let done = work();
        Ok((thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), done))
    })
}

fn cannot_start(error: std::io::Error) -> Error {
    Error::environment(format!("cannot start a thread: {error}"))
}
