//! One connection to PostgreSQL, from synchronous code: cancelling its work, losing it, and what its errors mean.

use std::time::Duration;

use foldhash::HashMap;
use futures_util::FutureExt;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio_postgres::error::{DbError, Severity};
use tokio_postgres::{Client, Statement};
use url::Url;

use super::url::{cause, connect_options};
use crate::error::{Error, Result};
use crate::progress::Cancel;

const CONNECT_WITHIN: Duration = Duration::from_secs(15);
const LOST: &str = "the connection to PostgreSQL was lost";
const CANCEL_WITHIN: Duration = Duration::from_secs(3);

pub struct Connection {
    session: Session,
    socket: JoinHandle<Result<(), tokio_postgres::Error>>,
    url: Url,
    runtime: OwnRuntime,
}

pub struct Session {
    pub client: Client,
    /// Preparing costs a round trip. A COPY has no plan, so it stays right whatever happens to its table.
    pub copies: HashMap<String, Statement>,
}

/// Runs one connection's socket, and closes it when dropped.
struct OwnRuntime(Option<Runtime>);

impl OwnRuntime {
    fn start() -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        Ok(Self(Some(runtime.map_err(|error| Error::environment(format!("cannot start: {error}")))?)))
    }

    fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("only dropping takes the runtime").block_on(work)
    }
}

impl Drop for OwnRuntime {
    fn drop(&mut self) {
        // A plain drop would panic inside another runtime.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Connection {
    pub fn open(url: &Url, cancel: &Cancel) -> Result<Self> {
        let options = connect_options(url)?;
        let runtime = OwnRuntime::start()?;
        let (client, socket) = runtime.block_on(async {
            tokio::select! {
                connected = options.connect(CONNECT_WITHIN) => connected,
                () = cancel.cancelled() => Err(Error::cancelled()),
            }
        })?;
        Ok(Self { session: Session { client, copies: HashMap::default() }, socket, url: url.clone(), runtime })
    }

    /// Does `work` unless it is cancelled, in which case the server is told to stop too. The outer error ends the
    /// connection; the inner one is a statement that the server refused.
    pub fn run<T>(
        mut self,
        cancel: &Cancel,
        work: impl AsyncFnOnce(&mut Session) -> Result<T, Failure>,
    ) -> Result<(Self, Result<T>)> {
        let done = self.runtime.block_on(async {
            tokio::select! {
                biased;
                done = work(&mut self.session) => done,
                () = cancel.cancelled() => Err(Failure::Ours(Error::cancelled())),
            }
        });
        let answer = match done {
            Ok(value) => Ok(value),
            Err(Failure::Driver(error)) => match refusal(&error) {
                Some(refusal) => Err(explain(refusal)),
                None => return Err(self.lost_by(error)),
            },
            Err(Failure::OutOfStep(error)) => {
                return Err(refusal(&error).map(explain).unwrap_or_else(|| self.lost_by(error)));
            }
            // The statement is still running. Closing the connection rolls back, and frees the lock.
            Err(Failure::Ours(error)) => {
                self.stop_statement();
                return Err(error);
            }
        };
        Ok((self, answer))
    }

    /// The client only learns that the socket has closed; the socket's task knows why.
    fn lost_by(self, error: tokio_postgres::Error) -> Error {
        let error = match self.socket.now_or_never() {
            Some(Ok(Err(reason))) if error.is_closed() => reason,
            _ => error,
        };
        let cause = cause(&error);
        Error { message: format!("{LOST}: {cause}"), ..lost() }
    }

    /// If this fails, the server stops when it next writes to the closed connection.
    fn stop_statement(self) {
        let Ok(options) = connect_options(&self.url) else { return };
        let stop = options.cancel(self.session.client.cancel_token());
        let _ = self.runtime.block_on(async { tokio::time::timeout(CANCEL_WITHIN, stop).await });
    }
}

pub enum Failure {
    Ours(Error),
    Driver(tokio_postgres::Error),
    /// A COPY did not begin. The driver ends it all the same, and would take the extra answer for the next statement's.
    OutOfStep(tokio_postgres::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Ours(error)
    }
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Self {
        Failure::Driver(error)
    }
}

pub fn lost() -> Error {
    Error::environment(LOST).hint("nothing was changed; try again once the server is back")
}

pub fn is_lost(error: &Error) -> bool {
    error.message.starts_with(LOST)
}

/// What the server said, unless it ended the session with that.
fn refusal(error: &tokio_postgres::Error) -> Option<&DbError> {
    error.as_db_error().filter(|said| !matches!(said.parsed_severity(), Some(Severity::Fatal | Severity::Panic)))
}

fn explain(error: &DbError) -> Error {
    let mut message = format!("PostgreSQL: {}", error.message().replace("\n\t", ". "));
    let hint = match error.code().code() {
        // Its code is that of any missing right, and its text may be translated.
        _ if error.routine() == Some("check_enable_rls") => {
            "keybridge reads a table whole or not at all: adopt a view whose owner sees every row, or give BYPASSRLS \
             to this login and to the role that owns keybridge's views"
        }
        "42501" | "25006" => "this login lacks the right; `keybridge grants` prints the roles that have it",
        "54000" => "a row must fit one of PostgreSQL's 8 kB pages: split the feed, or declare fewer columns",
        "53200" => "nothing was changed; change fewer countries or feeds at once, or raise max_locks_per_transaction",
        "53100" => "the server's disk is full; make room, and try again",
        "42P01" | "42703" => "if a table or view of keybridge's was dropped, `keybridge rebuild` makes it again",
        "2BP01" => {
            if let Some(detail) = error.detail() {
                message += &format!(": {}", detail.replace('\n', "; "));
            }
            "drop those objects of yours first, and make them again afterwards"
        }
        _ => "nothing was changed",
    };
    Error::environment(message).hint(hint)
}
