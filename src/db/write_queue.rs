//! Large writes go on on a second thread while the caller prepares the next. Any other use of the connection waits
//! for them first, and fails with their error until the rollback, so that no commit can pass over it.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use super::Engine;
use crate::error::{Error, Result};
use crate::thread;

/// Enough for a batch's writes to all of its tables, and few enough to bound memory.
pub const MOST_WAITING: usize = 8;

type Write = Box<dyn FnOnce(&mut dyn Engine) -> Result<()> + Send>;
type Writer = JoinHandle<(Box<dyn Engine>, Result<()>)>;

pub struct WriteQueue {
    /// None while the writer has it.
    engine: Option<Box<dyn Engine>>,
    writer: Option<(SyncSender<Write>, Writer)>,
    failed: Option<Error>,
}

impl WriteQueue {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine: Some(engine), writer: None, failed: None }
    }

    /// The connection once all writes have ended, well or not: for tidying up.
    pub fn regardless(&mut self) -> Option<&mut dyn Engine> {
        if let Some((queue, writer)) = self.writer.take() {
            drop(queue);
            let (engine, written) = thread::join(writer);
            (self.engine, self.failed) = (Some(engine), written.err());
        }
        self.engine.as_deref_mut().map(|engine| engine as &mut dyn Engine)
    }

    /// The connection, once all writes are done.
    pub fn engine(&mut self) -> Result<&mut dyn Engine> {
        self.regardless();
        self.failed.clone().map_or(Ok(()), Err)?;
        self.regardless().ok_or_else(|| Error::environment("the connection is gone"))
    }

    pub fn rollback(&mut self) {
        self.regardless().into_iter().for_each(Engine::rollback);
        self.failed = None;
    }

    /// The connection for rolling back to a savepoint, which ends the failure of a write as a rollback does.
    pub fn for_recovery(&mut self) -> Result<&mut dyn Engine> {
        self.regardless();
        self.failed = None;
        self.engine()
    }

    pub fn is_busy(&self) -> bool {
        self.writer.is_some()
    }

    pub fn write(&mut self, write: impl FnOnce(&mut dyn Engine) -> Result<()> + Send + 'static) -> Result<()> {
        self.failed.clone().map_or(Ok(()), Err)?;
        if let Some(mut engine) = self.engine.take() {
            let (queue, writes) = sync_channel::<Write>(MOST_WAITING);
            let work = move || {
                let written = writes.into_iter().try_for_each(|write| write(engine.as_mut()));
                (engine, written)
            };
            self.writer = Some((queue, thread::spawn(work)?));
        }
        match &self.writer {
            Some((queue, _)) if queue.send(Box::new(write)).is_ok() => Ok(()),
            // The writer has stopped at an error.
            _ => self.engine().map(drop),
        }
    }
}
