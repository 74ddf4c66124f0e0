//! Large loads, changes and checks read ahead on a second connection. Nothing depends on it.

use std::sync::Mutex;

use keybridge::backend::{Backend, Cancel, LoadRequest, Progress, Workspace};

use crate::support::deadline::{in_background, receive, wait_until};
use crate::support::{Engine, Site, one_feed, postgres};
use crate::team::Team;

on_both_engines!(many_changes_keep_their_versions, verify_sees_one_moment_while_a_load_commits);

const ROWS: u64 = 9000;
const VERSIONS: &str = "SELECT name, _deleted_fg, COUNT(*) FROM dwh.t_versions GROUP BY 1, 2";
const BOTH_DAYS: [&str; 3] = ["first|0|9000", "first|1|500", "second|0|9000"];

/// The second extract changes 8,500 rows, lacks 500 and adds 500.
fn loaded_once(engine: Engine) -> Site {
    let site = Site::new(engine, &one_feed("", "id = 'text'\nname = 'text'"), "DE");
    for (name, first) in [("first", 0), ("second", 500)] {
        let rows: String = (first..first + ROWS).map(|id| format!("{id},{name}\n")).collect();
        site.write(&format!("{name}.csv"), format!("id,name\n{rows}"));
    }
    site.run("load t first.csv").ok();
    site
}

/// It does `once` in the middle of this step.
fn interrupted(site: &Site, in_step: &'static str, once: impl FnOnce() + Send + 'static) -> Backend {
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    let once = Mutex::new(Some(once));
    backend.watch(Cancel::default(), move |progress| {
        if matches!(progress, Progress::Working { step, done, .. } if step == in_step && done > ROWS / 2)
            && let Some(once) = once.lock().unwrap().take()
        {
            once();
        }
    });
    backend
}

fn many_changes_keep_their_versions(engine: Engine) {
    let site = loaded_once(engine);
    site.run("load t second.csv").ok().counts("updated=8500 inserted=500 deleted=500");
    site.expect(VERSIONS, &BOTH_DAYS);
    site.verify();
    site.run("runs undo 2 -m back --accept-warnings").ok();
    site.expect(VERSIONS, &["first|0|9000"]);
    site.db.sql("UPDATE dwh_de.t_loaded SET name = 'edited' WHERE id = '999'");
    site.run("verify").exits(1).says("1 source key not as placed");
}

fn verify_sees_one_moment_while_a_load_commits(engine: Engine) {
    let site = loaded_once(engine);
    let mut load = site.command();
    load.args(["load", "t", "second.csv"]);
    let verification = interrupted(&site, "verifying t", move || drop(Site::answer(load).ok())).verify().unwrap();
    assert_eq!(verification.differences, [""; 0]);
    site.expect(VERSIONS, &BOTH_DAYS);
}

#[test]
fn a_login_with_one_connection_to_postgres_loads() {
    let team = Team::of(loaded_once(Engine::Postgres));
    team.db.sql(&format!("ALTER ROLE {} CONNECTION LIMIT 1", team.role("cron")));
    team.run_as("cron", "load t second.csv").ok();
    team.expect(VERSIONS, &BOTH_DAYS);
}

/// The maintenance waits for the load's first connection, and its second one for the maintenance.
#[test]
fn maintenance_that_queues_on_postgres_is_no_deadlock() {
    let site = loaded_once(Engine::Postgres);
    let url = site.db.url().unwrap().to_owned();
    let (sender, maintenance) = std::sync::mpsc::channel();
    let queue_up = move || {
        let own = url.clone();
        sender.send(in_background(move || postgres(&own, "VACUUM FULL keybridge.current_t"))).unwrap();
        let waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = to_regclass('keybridge.current_t')";
        wait_until("the maintenance waits", || !postgres(&url, waiting).unwrap().is_empty());
    };
    let files = Some(vec![site.path().join("second.csv")]);
    let request = LoadRequest { feed: "t".into(), files, ..LoadRequest::default() };
    assert_eq!(interrupted(&site, "loading t", queue_up).load(&request).unwrap()[0].counts.updated, 8500);
    receive("the maintenance", &receive("its start", &maintenance)).unwrap();
    site.expect(VERSIONS, &BOTH_DAYS);
}
