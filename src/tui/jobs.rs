//! The queue of requests to the backend. Views add to it, and the runtime runs each on a thread and brings the answer.
//!
//! A [`Fetch`] says what a view needs; it is asked again when its key or the database changes, and is cancelled when no
//! view needs it any more. A [`Task`] runs once, and its answer is always delivered.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Duration;

use crate::backend::{Backend, Cancel, Progress};
use crate::error::{Error, ErrorKind, Result};

pub type Answer = Result<Box<dyn Any + Send>>;
type Work = Box<dyn FnOnce(&mut Backend) -> Answer + Send>;

pub struct Job {
    pub number: u64,
    pub work: Work,
    pub stop: Cancel,
}

/// A job's progress, and how long its current step has taken.
#[derive(Clone, Debug)]
pub struct ProgressReport {
    pub progress: Progress,
    pub elapsed: Duration,
}

#[derive(Default)]
struct Mailbox {
    answer: Option<Answer>,
    report: Option<ProgressReport>,
    /// A fetch that no view has asked for since the last sweep.
    unwanted: bool,
    swept: bool,
}

struct OpenRequest {
    mailbox: Rc<RefCell<Mailbox>>,
    stop: Cancel,
    is_fetch: bool,
}

#[derive(Default)]
pub struct Jobs {
    last_number: u64,
    open: HashMap<u64, OpenRequest>,
    queued: Vec<Job>,
    /// Grows when what was fetched may be out of date.
    epoch: u64,
}

impl Jobs {
    fn start<T: Send + 'static>(
        &mut self,
        is_fetch: bool,
        work: impl FnOnce(&mut Backend) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        self.last_number += 1;
        let mailbox = Rc::<RefCell<Mailbox>>::default();
        let stop = Cancel::default();
        let work: Work = Box::new(|backend| Ok(Box::new(work(backend)?)));
        self.queued.push(Job { number: self.last_number, work, stop: stop.clone() });
        self.open.insert(self.last_number, OpenRequest { mailbox: mailbox.clone(), stop: stop.clone(), is_fetch });
        Task { mailbox, stop, answer: PhantomData }
    }

    pub fn run<T: Send + 'static>(&mut self, work: impl FnOnce(&mut Backend) -> Result<T> + Send + 'static) -> Task<T> {
        self.start(false, work)
    }

    /// Changes whenever the database may have.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    pub fn outdate(&mut self) {
        self.epoch += 1;
    }

    /// The answer to a request that was given up is dropped.
    pub fn deliver(&mut self, number: u64, answer: Answer) {
        if let Some(open) = self.open.remove(&number) {
            open.mailbox.borrow_mut().answer = Some(answer);
        }
    }

    pub fn report(&mut self, number: u64, report: ProgressReport) {
        if let Some(open) = self.open.get(&number) {
            open.mailbox.borrow_mut().report = Some(report);
        }
    }

    /// Cancels what nobody waits for any more, and hands out the new jobs.
    pub fn sweep(&mut self) -> Vec<Job> {
        self.open.retain(|_, open| {
            let mut mailbox = open.mailbox.borrow_mut();
            mailbox.swept = Rc::strong_count(&open.mailbox) == 1 || mailbox.unwanted;
            mailbox.unwanted = open.is_fetch;
            if mailbox.swept {
                open.stop.cancel();
            }
            !mailbox.swept
        });
        self.queued.drain(..).filter(|job| !job.stop.is_cancelled()).collect()
    }

    pub fn is_idle(&self) -> bool {
        self.open.is_empty()
    }

    pub fn stop_all(&self) {
        for open in self.open.values() {
            open.stop.cancel();
        }
    }
}

/// Work under way. Dropping it cancels it.
pub struct Task<T> {
    mailbox: Rc<RefCell<Mailbox>>,
    stop: Cancel,
    answer: PhantomData<T>,
}

impl<T: 'static> Task<T> {
    pub fn finished(&self) -> Option<Result<T>> {
        let answer = self.mailbox.borrow_mut().answer.take()?;
        Some(answer.map(|value| *value.downcast().expect("a task's answer has the type of its work")))
    }

    /// The answer still comes: the work may have been done just before.
    pub fn cancel(&self) {
        self.stop.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.stop.is_cancelled()
    }

    pub fn report(&self) -> Option<ProgressReport> {
        self.mailbox.borrow().report.clone()
    }
}

/// The answer for a key. The last good value stays until the next one has come.
pub struct Fetch<K, T> {
    asked: Option<(K, u64)>,
    task: Option<Task<T>>,
    value: Option<(K, T)>,
    error: Option<Error>,
    has_failed: bool,
}

impl<K, T> Default for Fetch<K, T> {
    fn default() -> Self {
        Self { asked: None, task: None, value: None, error: None, has_failed: false }
    }
}

impl<K: Clone + PartialEq + Send + 'static, T: Send + 'static> Fetch<K, T> {
    /// Call it after every message for as long as the value is needed. True when a new value has come.
    pub fn want(
        &mut self,
        jobs: &mut Jobs,
        key: K,
        work: impl FnOnce(&mut Backend, &K) -> Result<T> + Send + 'static,
    ) -> bool {
        let arrived = self.collect();
        // A scan for the same key may finish first, or frequent commits would keep it from ever ending.
        let served = self
            .asked
            .as_ref()
            .is_some_and(|(asked, epoch)| *asked == key && (*epoch == jobs.epoch || self.task.is_some()));
        if !served {
            self.asked = Some((key.clone(), jobs.epoch));
            self.error = None;
            self.task = Some(jobs.start(true, move |backend| work(backend, &key)));
        }
        arrived
    }

    fn collect(&mut self) -> bool {
        let Some(task) = &self.task else { return false };
        if task.mailbox.borrow().swept {
            self.task = None;
            self.asked = None;
            return false;
        }
        task.mailbox.borrow_mut().unwanted = false;
        let Some(answer) = task.finished() else { return false };
        self.task = None;
        let arrived = answer.is_ok();
        let failed_before = std::mem::replace(&mut self.has_failed, answer.is_err());
        match (answer, &self.asked) {
            (Ok(value), Some((key, _))) => self.value = Some((key.clone(), value)),
            // The connection may only have died while it lay idle, so a read is tried once more.
            (Err(error), _) if error.kind == ErrorKind::Environment && !failed_before => self.asked = None,
            (answer, _) => self.error = answer.err(),
        }
        arrived
    }

    /// Gives up on the current key.
    pub fn stop(&mut self) {
        if self.task.take().is_some() {
            self.error = Some(Error::cancelled());
        }
    }

    pub fn is_working(&self) -> bool {
        self.task.as_ref().is_some_and(|task| !task.is_cancelled())
    }

    /// The first answer for this key is still under way. A refresh does not count.
    pub fn is_pending(&self) -> bool {
        self.is_working() && self.current().is_none()
    }

    pub fn report(&self) -> Option<ProgressReport> {
        self.task.as_ref()?.report()
    }

    /// The last good answer, with the key that it is for.
    pub fn last(&self) -> Option<(&K, &T)> {
        self.value.as_ref().map(|(key, value)| (key, value))
    }

    pub fn value(&self) -> Option<&T> {
        self.last().map(|(_, value)| value)
    }

    /// The answer for the key that was last asked for.
    pub fn current(&self) -> Option<&T> {
        let (key, value) = self.last()?;
        (self.error.is_none() && *key == self.asked.as_ref()?.0).then_some(value)
    }

    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref().filter(|error| error.kind != ErrorKind::Cancelled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(fetch: &mut Fetch<u8, u8>, jobs: &mut Jobs, key: u8) -> Vec<Job> {
        fetch.want(jobs, key, |_, key| Ok(*key));
        jobs.sweep()
    }

    #[test]
    fn the_newest_request_wins_and_the_older_is_cancelled() {
        let (mut fetch, mut jobs) = (Fetch::default(), Jobs::default());
        let (old, new) = (ask(&mut fetch, &mut jobs, 1).remove(0), ask(&mut fetch, &mut jobs, 2).remove(0));
        assert!(old.stop.is_cancelled() && !new.stop.is_cancelled());
        jobs.deliver(new.number, Ok(Box::new(2u8)));
        jobs.deliver(old.number, Ok(Box::new(1u8)));
        assert!(ask(&mut fetch, &mut jobs, 2).is_empty());
        assert_eq!(fetch.current(), Some(&2));
    }

    #[test]
    fn what_no_view_needs_is_cancelled_and_asked_again_later() {
        let (mut fetch, mut jobs) = (Fetch::default(), Jobs::default());
        let job = ask(&mut fetch, &mut jobs, 1).remove(0);
        jobs.sweep();
        assert!(job.stop.is_cancelled());
        assert_eq!(ask(&mut fetch, &mut jobs, 1).len(), 1);
    }
}
