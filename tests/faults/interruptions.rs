//! Ctrl+C, a server that ends the session, a file that changes, a closed pipe, and a clock that steps back.

use std::fs::File;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use keybridge::backend::{Cancel, LoadRequest, Progress, Workspace};

use crate::shop::{NEXT_LOAD, ROWS, assert_unharmed, contents, last_run, shop, suppliers};
use crate::support::deadline::{finish, in_background, output, receive, wait_until};
use crate::support::{Answer, Engine, Site, postgres};

on_both_engines!(
    ctrl_c_rolls_back,
    two_loads_never_share_a_pipe,
    a_file_that_grows_while_it_is_read,
    a_closed_pipe,
    a_clock_that_steps_back
);

const END_SESSIONS: &str = "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity \
    WHERE datname = current_database() AND application_name LIKE 'keybridge%'";

/// Starts a load from a named pipe, does `meanwhile` while it waits for its rows, and returns its status and messages.
/// The pipe stays open if `meanwhile` hands it back.
fn load_held_up(site: &Site, meanwhile: impl FnOnce(&Child, File) -> Option<File>) -> (Option<i32>, String) {
    let pipe = site.path().join("pipe");
    assert!(output(Command::new("mkfifo").arg(&pipe)).status.success());
    let child = site
        .command()
        .args(["load", "supplier", "pipe"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let opening = in_background(move || File::options().write(true).open(pipe));
    let writer = receive("the load opens the pipe", &opening).unwrap();
    let _silent_pipe = meanwhile(&child, writer);
    let output = finish("the load from a pipe", child);
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn ctrl_c_rolls_back(engine: Engine) {
    let site = shop(engine);
    let before = contents(&site);
    let (status, said) = load_held_up(&site, |child, pipe| {
        assert!(output(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).status.success());
        Some(pipe)
    });
    assert!(status == Some(1) && said.contains("cancelled; nothing was changed"), "{said}");
    assert_eq!(last_run(&site), "cancelled");
    assert_unharmed(&site, &before);
}

/// This is what a server that is restarted does to each session.
#[test]
fn postgres_ends_the_session_in_mid_load() {
    let site = shop(Engine::Postgres);
    let (before, url) = (contents(&site), site.db.url().unwrap().to_owned());
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    backend.watch(Cancel::default(), move |progress| {
        if matches!(progress, Progress::Working { step, .. } if step == "loading supplier") {
            postgres(&url, END_SESSIONS).unwrap();
        }
    });
    let refusal = backend.load(&request(&site)).unwrap().remove(0).refusal.unwrap();
    assert!(refusal.message.contains("connection to PostgreSQL was lost"), "{refusal}");
    drop(backend);
    assert_eq!(last_run(&site), "interrupted");
    assert_unharmed(&site, &before);
}

#[test]
fn a_postgres_session_that_ends_while_the_source_is_silent_costs_nothing() {
    let site = shop(Engine::Postgres);
    let (status, said) = load_held_up(&site, |_, mut pipe| {
        let idle = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle' AND query = 'ROLLBACK'";
        wait_until("the load has its hashes", || !site.db.sql(idle).is_empty());
        site.db.sql(END_SESSIONS);
        let writing = in_background(move || pipe.write_all(suppliers(ROWS, "Cedar").as_bytes()));
        receive("the load reads the pipe", &writing).unwrap();
        None
    });
    assert_eq!((status, last_run(&site).as_str()), (Some(0), "loaded"), "{said}");
    site.verify();
}

fn request(site: &Site) -> LoadRequest {
    LoadRequest { feed: "supplier".into(), files: Some(vec![site.path().join("next.csv")]), ..LoadRequest::default() }
}

fn two_loads_never_share_a_pipe(engine: Engine) {
    let site = shop(engine);
    let pipe = site.path().join("pipe");
    assert!(output(Command::new("mkfifo").arg(&pipe)).status.success());
    let request = LoadRequest { files: Some(vec![pipe.clone()]), ..request(&site) };
    let (mut backend, cancel) =
        (Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap(), Cancel::default());
    backend.watch(cancel.clone(), |_| {});
    let exporter = in_background(move || File::options().write(true).open(pipe).inspect(|_| cancel.cancel()));
    assert!(backend.load(&request).unwrap_err().message.contains("cancelled"));
    let _silent_pipe = receive("the load opens the pipe", &exporter).unwrap();
    backend.watch(Cancel::default(), |_| {});
    assert!(backend.load(&request).unwrap().remove(0).refusal.unwrap().message.contains("still waits on this pipe"));
}

fn a_file_that_grows_while_it_is_read(engine: Engine) {
    let site = shop(engine);
    let (before, file) = (contents(&site), site.path().join("next.csv"));
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    backend.watch(Cancel::default(), move |_| {
        File::options().append(true).open(&file).unwrap().write_all(b"800000,Late\n").unwrap()
    });
    let refusal = backend.load(&request(&site)).unwrap().remove(0).refusal.unwrap();
    assert!(refusal.message.contains("changed while"), "{refusal}");
    drop(backend);
    site.write("next.csv", suppliers(ROWS, "Cedar"));
    assert_unharmed(&site, &before);
}

fn a_closed_pipe(engine: Engine) {
    let site = shop(engine);
    let into_closed_pipe = |arguments: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let child = site.command().args(arguments.split(' ')).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        Answer::of(&finish(arguments, child))
    };
    into_closed_pipe(NEXT_LOAD).ok().says("the work is stored");
    assert_eq!(last_run(&site), "loaded");
    assert_eq!(into_closed_pipe("log").ok().said, "");
    assert!(!into_closed_pipe("export purchase").said.contains("panic"));
}

fn a_clock_that_steps_back(engine: Engine) {
    let site = shop(engine);
    let (before, workspace) = (contents(&site), Workspace::open(site.path(), site.db.url()).unwrap());
    let run = workspace
        .at_time("2025-12-31T23:59:59".parse().unwrap())
        .connect()
        .unwrap()
        .load(&request(&site))
        .unwrap()
        .remove(0);
    assert!(run.refusal.unwrap().hint.unwrap().contains("clock is behind"));
    assert_unharmed(&site, &before);
}
