//! The threads that help with one call.

use std::thread::{Builder, JoinHandle, current};

use crate::error::{Error, Result};

/// It has its parent's name, by which a front end knows whose panic it sees.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
    let builder = Builder::new().name(current().name().unwrap_or_default().to_owned());
    builder.spawn(work).map_err(|error| Error::environment(format!("cannot start a thread: {error}")))
}

/// Its panic goes on in this thread.
pub fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
