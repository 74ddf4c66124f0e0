//! Time limits, so that a test that would hang fails instead and says what it waited for.
//!
//! One wait may take five minutes. KEYBRIDGE_TEST_PATIENCE sets another number of seconds.

use std::io::{Read, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// How long one wait may take.
pub fn patience() -> Duration {
    let seconds = std::env::var("KEYBRIDGE_TEST_PATIENCE")
        .map_or(300, |seconds| seconds.parse().expect("KEYBRIDGE_TEST_PATIENCE is a number of seconds"));
    Duration::from_secs(seconds)
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let (start, limit) = (Instant::now(), patience());
    while !holds() {
        assert!(start.elapsed() < limit, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn receive<T>(what: &str, channel: &Receiver<T>) -> T {
    match channel.recv_timeout(patience()) {
        Ok(message) => message,
        Err(error) => panic!("never happened: {what} ({error})"),
    }
}

/// Starts `work` on a thread. Take its result with [`receive`], which unlike `join` has a limit.
pub fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, result) = mpsc::channel();
    std::thread::spawn(move || drop(sender.send(work())));
    result
}

/// Runs a program without input, and collects what it prints.
#[track_caller]
pub fn output(command: &mut Command) -> Output {
    let program = command.get_program().to_string_lossy().into_owned();
    match command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
        Ok(child) => finish(&format!("{program} {:?}", command.get_args().collect::<Vec<_>>()), child),
        Err(error) => panic!("cannot run {program}: {error}. Install it, and put it on the PATH"),
    }
}

/// Waits for a program's end, and collects what it prints to pipes. A program that takes too long is killed.
#[track_caller]
pub fn finish(what: &str, mut child: Child) -> Output {
    let end = Instant::now() + patience();
    let (stdout, stderr) = (read_all(child.stdout.take()), read_all(child.stderr.take()));
    let printed = |pipe: Receiver<Vec<u8>>| pipe.recv_timeout(end.saturating_duration_since(Instant::now()));
    if let (Ok(stdout), Ok(stderr)) = (printed(stdout), printed(stderr)) {
        while Instant::now() < end {
            if let Some(status) = child.try_wait().unwrap() {
                return Output { status, stdout, stderr };
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    let _ = child.kill();
    panic!("never ended: {what}");
}

fn read_all(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    in_background(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            pipe.read_to_end(&mut bytes).unwrap();
        }
        bytes
    })
}

/// The limit for waits that nothing can interrupt, such as a call into the library or the end of a scoped thread.
///
/// If it is not dropped within six times the [`patience`], it names the test and ends the whole test program.
pub struct Watchdog {
    _alive: Sender<()>,
}

impl Watchdog {
    pub fn start() -> Self {
        let (alive, dropped) = mpsc::channel();
        let (test, limit) = (std::thread::current().name().unwrap_or("a test").to_owned(), 6 * patience());
        std::thread::spawn(move || {
            if dropped.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                // The test harness would capture `eprintln!`, and never show it.
                let _ = writeln!(std::io::stderr(), "{test} hangs: it has not ended after {limit:?}");
                std::process::exit(101);
            }
        });
        Self { _alive: alive }
    }
}
