//! Who waits for whom, and what becomes of a source that was read while others wrote.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};

use keybridge::backend::{
    Backend, Cancel, Change, HeldAction, HeldSelection, HistoryCountry, ImportOptions, Input, Intent, LoadRequest,
    Progress, Run, Workspace,
};
use keybridge::error::{ErrorKind, Result};
use keybridge::model::steward::StewardTable;

use crate::support::deadline::{finish, in_background, output, patience, receive, wait_until};
use crate::support::{Answer, Engine, MAPPING, PURCHASE, RANGE, RETAIL, Scratch, Site, one_feed};
use crate::team::because;

on_both_engines!(
    a_run_that_writes_holds_up_only_what_it_bears_on,
    a_silent_pipe_holds_nobody_up_and_is_read_once,
    an_import_from_a_silent_pipe_holds_nobody_up,
    a_preview_of_all_feeds_holds_nobody_up_while_a_pipe_is_silent,
    an_erasure_during_the_reading_is_not_undone,
    an_undo_during_the_reading_is_noticed,
    two_loads_of_a_drop_folder_load_each_file_once,
);

/// Two more facts, which share the suppliers' stand-ins, and a master that has nothing to do with the rest.
pub const MORE_FEEDS: &str = r#"
[domains.depot]
leading_zeros = "ignore"
[feeds.depot]
kind = "master"
source = "depot.csv"
mode = "full"
key = ["id"]
country = "all"
columns = { id = { domain = "depot" }, name = "text" }
[feeds.refund]
kind = "fact"
mode = "delta"
key = ["line"]
country = "DE"
columns = { line = "integer", supplier = { references = "supplier", missing = "infer" } }
[feeds.rebate]
kind = "fact"
mode = "delta"
key = ["line"]
country = "DE"
columns = { line = "integer", supplier = { references = "supplier", missing = "infer" } }
"#;

fn shop(engine: Engine) -> Site {
    let site = Site::retail(engine, &format!("{RETAIL}{MORE_FEEDS}"));
    site.write("supplier.csv", "id,name\n500,Aspen\n");
    site.write("purchase.csv", format!("{PURCHASE}100,500,1000,2026-01-05,1\n101,777,1000,2026-01-05,2\n"));
    site.write("depot.csv", "id,name\n1,North\n");
    site.write("refund.csv", "line,supplier\n1,900\n");
    site
}

fn connect(site: &Site) -> Backend {
    Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap()
}

fn request(site: &Site, feed: &str) -> LoadRequest {
    let files = Some(vec![site.path().join(format!("{feed}.csv"))]);
    LoadRequest { feed: feed.into(), files, ..LoadRequest::default() }
}

/// Stops `work` at the step of this name for as long as `meanwhile` takes.
fn paused_at<T: Send>(
    site: &Site,
    step: &str,
    work: impl FnOnce(&mut Backend) -> T + Send,
    meanwhile: impl FnOnce(),
) -> T {
    let ((has_arrived, arrived), (go_on, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let (mut backend, released, paused) = (connect(site), Mutex::new(released), AtomicBool::new(false));
    let sought = step.to_owned();
    backend.watch(Cancel::default(), move |progress| {
        if matches!(progress, Progress::Working { step, .. } if step == sought) && !paused.swap(true, Ordering::SeqCst)
        {
            has_arrived.send(()).unwrap();
            let _ = released.lock().unwrap().recv_timeout(patience());
        }
    });
    std::thread::scope(move |scope| {
        let worker = scope.spawn(move || work(&mut backend));
        receive(step, &arrived);
        meanwhile();
        drop(go_on);
        worker.join().unwrap()
    })
}

/// The call is cancelled if it does wait, and must succeed if not.
#[track_caller]
fn waits<T>(site: &Site, call: impl FnOnce(&mut Backend) -> Result<T>) -> bool {
    let (mut backend, cancel) = (connect(site), Cancel::default());
    backend.watch(cancel.clone(), move |progress| {
        if matches!(progress, Progress::Waiting { .. }) {
            cancel.cancel();
        }
    });
    let error = call(&mut backend).err();
    assert!(error.as_ref().is_none_or(|error| error.kind == ErrorKind::Cancelled), "{error:?}");
    error.is_some()
}

fn loaded(runs: Result<Vec<Run>>) -> Result<Run> {
    let run = runs?.remove(0);
    assert_eq!(run.refusal, None);
    Ok(run)
}

fn load_waits(site: &Site, feed: &str, dry_run: bool) -> bool {
    waits(site, |backend| loaded(backend.load(&LoadRequest { dry_run, ..request(site, feed) })))
}

fn import(table: StewardTable, rows: &str) -> Change {
    Change::Import { table, input: Input::Pasted(rows.replace(',', "\t")), options: ImportOptions::default() }
}

#[track_caller]
fn change_waits(site: &Site, change: &Change) -> bool {
    let [preview, commit] = [true, false].map(|dry_run| {
        let intent = Intent { dry_run, accept_warnings: true, ..because("test") };
        waits(site, |backend| {
            backend.commit(change, &intent).inspect(|outcome| assert_eq!(outcome.committed, !dry_run, "{outcome:?}"))
        })
    });
    assert_eq!(preview, commit);
    commit
}

fn a_run_that_writes_holds_up_only_what_it_bears_on(engine: Engine) {
    let site = &shop(engine);
    site.run("load").ok();
    let mapped =
        site.import("mappings", &format!("{MAPPING}supplier,DE,600,20001,rekey\n"), "--accept-warnings").change();
    site.write("purchase.csv", format!("{PURCHASE}100,500,1000,2026-01-05,5\n101,777,1000,2026-01-05,2\n"));
    let has_one_writer = engine == Engine::Sqlite;
    let meanwhile = || {
        for dry_run in [true, false] {
            assert!(load_waits(site, "purchase", dry_run) && load_waits(site, "supplier", dry_run));
            assert_eq!(load_waits(site, "depot", dry_run), has_one_writer);
            assert_eq!(load_waits(site, "refund", dry_run), has_one_writer);
        }
        site.expect("SELECT status FROM keybridge.runs WHERE feed = 'purchase' ORDER BY run", &["loaded", "running"]);
        site.run("runs").ok().says("running");
        for unrelated in [
            import(StewardTable::Mappings, &format!("{MAPPING}depot,DE,1,11,rekey\n")),
            import(StewardTable::Ranges, &format!("{RANGE}supplier,not enforced,900000,900100\n")),
            import(StewardTable::Rules, "attribute,value,country\nregion,1,DE\n"),
        ] {
            assert_eq!(change_waits(site, &unrelated), has_one_writer, "{unrelated:?}");
        }
        let held = vec![HeldSelection { feed: "purchase".into(), ..HeldSelection::default() }];
        for related in [
            import(StewardTable::Mappings, &format!("{MAPPING}supplier,DE,500,20000,rekey\n")),
            import(StewardTable::Rules, "attribute,value,country\nplant,3000,DE\n"),
            import(StewardTable::Countries, "country,name\nAT,Austria\n"),
            Change::Held { action: HeldAction::Discard, selections: held },
            Change::HistoryIds {
                domain: "document".into(),
                input: Input::Pasted("id\n100\n".into()),
                country: HistoryCountry::Code("DE".into()),
                options: ImportOptions::default(),
            },
            Change::Undo(mapped),
            Change::UndoRun(site.db.sql("SELECT run FROM keybridge.runs WHERE feed = 'supplier'")[0].parse().unwrap()),
            Change::Apply,
        ] {
            assert!(change_waits(site, &related), "{related:?}");
        }
        assert!(waits(site, |backend| backend.purge(None, false)) && waits(site, |backend| backend.rebuild(false)));
    };
    let run =
        paused_at(site, "loading purchase", |backend| loaded(backend.load(&request(site, "purchase"))), meanwhile);
    assert_eq!(run.unwrap().counts.updated, 1);
    site.verify();
}

#[test]
fn on_postgres_a_dry_run_and_a_run_beside_it_share_no_number() {
    let site = &shop(Engine::Postgres);
    let preview =
        |backend: &mut Backend| loaded(backend.load(&LoadRequest { dry_run: true, ..request(site, "purchase") }));
    let run = paused_at(site, "loading purchase", preview, || assert!(!load_waits(site, "depot", false)));
    assert_eq!(run.unwrap().counts.inserted, 2);
}

#[test]
fn on_postgres_a_writer_that_waits_holds_nobody_else_up() {
    let site = &shop(Engine::Postgres);
    let mut master = None;
    let meanwhile = || {
        let (mut backend, request) = (connect(site), request(site, "supplier"));
        master = Some(in_background(move || loaded(backend.load(&request))));
        let waiters = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
        wait_until("the master's load waits", || !site.db.sql(waiters).is_empty());
        for feed in ["purchase", "rebate"] {
            site.write("rebate.csv", "line,supplier\n1,900\n");
            assert!(!load_waits(site, feed, false), "{feed}");
        }
    };
    paused_at(site, "loading refund", |backend| loaded(backend.load(&request(site, "refund"))), meanwhile).unwrap();
    receive("the master's load ends", &master.unwrap()).unwrap();
    site.expect("SELECT row_count FROM keybridge.stand_ins", &["2"]);
    site.verify();
}

#[test]
fn on_postgres_loading_all_feeds_goes_on_beside_one_that_is_held_up() {
    let site = &shop(Engine::Postgres);
    let pipe = site.path().join("supplier.csv");
    std::fs::remove_file(&pipe).unwrap();
    let answer = fed_later(site, "supplier.csv", "load --memory 512", "id,name\n500,Aspen\n", || {
        let runs = "SELECT feed, status FROM keybridge.runs";
        wait_until("the depots are loaded", || site.db.sql(runs) == ["depot|loaded"]);
    });
    let runs = answer.ok().json["runs"].as_array().unwrap().clone();
    let purchases = runs.iter().find(|run| run["feed"] == "purchase").unwrap();
    assert_eq!((runs.len(), &purchases["held"]), (3, &1.into()));
    site.verify();
}

/// Runs a command that reads the named pipe, which stays silent for as long as `meanwhile` takes.
fn fed_later(site: &Site, pipe: &str, arguments: &str, content: &str, meanwhile: impl FnOnce()) -> Answer {
    let pipe = site.path().join(pipe);
    assert!(output(Command::new("mkfifo").arg(&pipe)).status.success());
    let mut command = site.command();
    let child = command.args(arguments.split(' ')).arg("--json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let opening = in_background(move || File::options().write(true).open(pipe));
    let mut writer = receive("the command opens the pipe", &opening).unwrap();
    meanwhile();
    writer.write_all(content.as_bytes()).unwrap();
    drop(writer);
    Answer::of(&finish(arguments, child.unwrap()))
}

fn wait_for_snapshots_to_end(site: &Site) {
    wait_until("no snapshot is open", || match site.db.engine {
        Engine::Sqlite => site.db.sql("PRAGMA wal_checkpoint(TRUNCATE)")[0].starts_with('0'),
        Engine::Postgres => {
            let open = "SELECT 1 FROM pg_stat_activity \
                WHERE datname = current_database() AND state = 'idle in transaction'";
            site.db.sql(open).is_empty()
        }
    });
}

fn a_silent_pipe_holds_nobody_up_and_is_read_once(engine: Engine) {
    let site = &shop(engine);
    site.run("load").ok();
    // Against the hashes from before, the pipe's first row would pass for unchanged.
    let answer = fed_later(site, "pipe", "load supplier pipe", "id,name\n500,Aspen\n501,Birch\n", || {
        assert!(!change_waits(site, &import(StewardTable::Countries, "country,name\nAT,Austria\n")));
        site.write("supplier.csv", "id,name\n500,Alder\n");
        assert!(!load_waits(site, "supplier", false));
        wait_for_snapshots_to_end(site);
    });
    answer.ok().counts("inserted=1 updated=1 unchanged=0");
    site.expect("SELECT name FROM ods.supplier ORDER BY name", &["Aspen", "Birch"]);
    site.verify();
}

fn a_preview_of_all_feeds_holds_nobody_up_while_a_pipe_is_silent(engine: Engine) {
    let site = &shop(engine);
    std::fs::remove_file(site.path().join("supplier.csv")).unwrap();
    let answer = fed_later(site, "supplier.csv", "load --dry-run", "id,name\n500,Aspen\n", || {
        assert!(!load_waits(site, "depot", false));
    });
    let runs = answer.ok().json["runs"].as_array().unwrap().clone();
    let count = |feed: &str, count: &str| runs.iter().find(|run| run["feed"] == feed).unwrap()[count].clone();
    assert_eq!([count("supplier", "inserted"), count("purchase", "held"), count("depot", "unchanged")], [1, 1, 1]);
    site.expect("SELECT feed FROM keybridge.runs", &["depot"]);
}

fn an_import_from_a_silent_pipe_holds_nobody_up(engine: Engine) {
    let site = &shop(engine);
    let answer = fed_later(site, "pipe", "import countries pipe -m test", "country,name\nAT,Austria\n", || {
        assert!(!change_waits(site, &import(StewardTable::Countries, "country,name\nAT,Osterreich\n")));
        wait_for_snapshots_to_end(site);
    });
    answer.ok();
    site.expect("SELECT name FROM ref.countries WHERE country = 'AT'", &["Austria"]);
}

fn an_erasure_during_the_reading_is_not_undone(engine: Engine) {
    let site = &Site::new(engine, &one_feed("", "id = \"text\"\nname = \"text\"\ncity = \"text\""), "DE");
    site.load("t", "id,name,city\n1,Erika,Ulm\n", "").ok();
    let answer = fed_later(site, "pipe", "load t pipe", "id,name,city\n1,Erika,Bonn\n", || {
        wait_for_snapshots_to_end(site);
        site.run("erase t 1 --column name -m asked --accept-warnings").ok();
    });
    answer.ok().counts("updated=1");
    site.expect("SELECT COALESCE(name, 'erased'), city FROM ods.t", &["erased|Bonn"]);
    site.verify();
}

fn an_undo_during_the_reading_is_noticed(engine: Engine) {
    let site = &Site::new(engine, &one_feed("", "id = \"text\"\nname = \"text\"").replace("full", "delta"), "DE");
    site.load("t", "id,name\n1,Aspen\n", "").ok();
    site.load("t", "id,name\n2,Birch\n", "").ok();
    site.write("keybridge.toml", one_feed("", "id = \"text\"\nname = \"text\""));
    site.run("apply --accept-warnings").ok();
    // The last run stays the same, so only the log tells.
    let answer = fed_later(site, "pipe", "load t pipe", "id,name\n1,Aspen\n2,Birch\n", || {
        site.run("runs undo 1 -m wrong --accept-warnings").ok();
    });
    answer.ok().counts("inserted=1 unchanged=1");
    site.verify();
}

fn two_loads_of_a_drop_folder_load_each_file_once(engine: Engine) {
    let settings = "kind = \"fact\"\nmode = \"slice\"\nsource = \"day-*.csv\"";
    let site = &Site::new(engine, &one_feed(settings, "id = \"text\""), "DE");
    site.write("day-1.csv", "id\n1\n");
    site.write("day-2.csv", "id\n2\n");
    let all = LoadRequest { feed: "t".into(), ..LoadRequest::default() };
    let runs = paused_at(site, "reading t", |backend| backend.load(&all).unwrap(), || drop(site.run("load t").ok()));
    assert!(matches!(&runs[..], [run] if run.refusal.is_none() && run.counts.read == 0), "{runs:?}");
    site.expect("SELECT name FROM keybridge.run_files ORDER BY name", &["day-1.csv", "day-2.csv"]);
    site.verify();
}

#[test]
fn a_postgres_query_is_asked_once_and_never_replaces_a_newer_answer() {
    [Engine::Sqlite, Engine::Postgres].into_iter().for_each(load_slow_queries);
}

fn load_slow_queries(engine: Engine) {
    let source = Scratch::new(Engine::Postgres);
    source.sql("CREATE TABLE t AS SELECT 'a' AS id, 1.5 AS price, CAST(NULL AS text) AS note");
    // Each asking waits for as long as somebody has the gate.
    let query = "SELECT t.* FROM t, (SELECT pg_advisory_xact_lock_shared(1)) gate";
    let settings = format!("source = {{ url_env = \"ERP\", query = \"{query}\" }}");
    let site = &Site::new(engine, &one_feed(&settings, "id = \"text\"\nprice = \"decimal\"\nnote = \"text\""), "DE");
    let asked_while = |meanwhile: &dyn Fn()| {
        let url = source.url().unwrap().to_owned();
        let gate = in_background(move || crate::support::postgres(&url, "SELECT pg_advisory_lock(1), pg_sleep(300)"));
        let sessions = |event: &str| {
            format!("FROM pg_stat_activity WHERE datname = current_database() AND wait_event = '{event}'")
        };
        wait_until("the gate is shut", || !source.sql(&format!("SELECT 1 {}", sessions("PgSleep"))).is_empty());
        let mut command = site.command();
        command.args(["load", "t", "--json"]).env("ERP", source.url().unwrap());
        let load = in_background(move || Site::answer(command));
        wait_until("the query is asked", || !source.sql(&format!("SELECT 1 {}", sessions("advisory"))).is_empty());
        meanwhile();
        source.sql(&format!("SELECT pg_cancel_backend(pid) {}", sessions("PgSleep")));
        assert!(receive("the gate opens", &gate).is_err());
        receive("the load ends", &load)
    };
    let older_run = || {
        site.load("t", "id,price,note\na,1,old\n", "--as-of 2026-01-01").ok();
        // A second asking would see this.
        source.sql("UPDATE t SET price = 9");
    };
    asked_while(&older_run).ok().counts("updated=1");
    site.expect("SELECT COUNT(*) FROM ods.t WHERE price = 1.5 AND note IS NULL", &["1"]);

    asked_while(&|| drop(site.load("t", "id,price,note\na,2,newer\n", "").ok())).exits(1).says("out of date");
    site.expect("SELECT note FROM ods.t", &["newer"]);
    site.verify();
}
