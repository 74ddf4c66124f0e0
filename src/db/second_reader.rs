//! A second connection that reads on a thread of its own, while the first one's transaction goes on.
//!
//! It only ever spares time, so nobody waits for it to connect, and after a failure or a long silence it is given up.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Access, Store};
use crate::error::Result;
use crate::progress::{Cancel, Watch};
use crate::thread;

/// The server cannot see a deadlock in which the first connection waits for the second.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct SecondReader(State);

#[derive(Default)]
enum State {
    #[default]
    Unasked,
    Connecting(JoinHandle<Option<Connected>>, Cancel),
    Connected(Box<Connected>),
    GivenUp,
}

struct Connected {
    store: Store,
    thread: ThreadPool,
}

impl SecondReader {
    /// Starts to connect, if that has not been tried yet.
    pub fn connect(&mut self, first: &Store) {
        if !matches!(self.0, State::Unasked) {
            return;
        }
        let (database, watch) = (first.database.clone(), Watch::default());
        let cancel = watch.cancel.clone();
        let connect = move || {
            let store = Store::open(&database, false, watch).ok()?;
            let name = thread::name();
            let thread = ThreadPoolBuilder::new().num_threads(1).thread_name(move |_| name.clone()).build().ok()?;
            Some(Connected { store, thread })
        };
        self.0 = thread::spawn(connect).map_or(State::GivenUp, |connecting| State::Connecting(connecting, cancel));
    }

    /// Does `work`, and meanwhile has `read` read what is committed. None where that was not possible.
    pub fn read_during<R: Send, W>(
        &mut self,
        cancel: &Cancel,
        read: impl FnOnce(&mut Store) -> Result<Option<R>> + Send,
        work: impl FnOnce() -> W,
    ) -> (Option<R>, W) {
        self.0 = match std::mem::take(&mut self.0) {
            State::Connecting(connecting, _) if connecting.is_finished() => {
                thread::join(connecting).map_or(State::GivenUp, |connected| State::Connected(Box::new(connected)))
            }
            other => other,
        };
        let State::Connected(connected) = &mut self.0 else { return (None, work()) };
        let (Connected { store, thread }, mut found) = (connected.as_mut(), None);
        let (stop, (reading, ended)) = (store.watch.cancel.clone(), channel::<()>());
        let done = thread.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _reading = reading;
                let read = store.begin(Access::Read).and_then(|()| read(store));
                // Unlike a rollback, this can be cancelled.
                found = read.and_then(|found| store.script("COMMIT").map(|()| found)).ok().flatten();
            });
            let (done, since) = (work(), Instant::now());
            while ended.recv_timeout(thread::LOOK_FOR_CANCEL) == Err(RecvTimeoutError::Timeout) {
                if cancel.is_cancelled() || since.elapsed() > PATIENCE {
                    stop.cancel();
                }
            }
            done
        });
        if found.is_none() {
            self.0 = State::GivenUp;
        }
        (found, done)
    }
}

impl Drop for SecondReader {
    /// SQLite empties its log when the last connection closes, so this one must not outlive the first.
    fn drop(&mut self) {
        if let State::Connecting(connecting, cancel) = std::mem::take(&mut self.0) {
            cancel.cancel();
            let _ = connecting.join();
        }
    }
}
