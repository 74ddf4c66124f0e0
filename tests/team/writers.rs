//! Many writers on one database. KEYBRIDGE_TEST_SECONDS says how long the crowd works.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use keybridge::backend::{Backend, Cancel, Change, Intent, LoadRequest, Progress};
use keybridge::error::ErrorKind;
use keybridge::model::steward::{Edit, StewardTable};
use keybridge::model::value::Row;

use crate::support::deadline::{patience, receive};
use crate::support::{Engine, PURCHASE, RETAIL, Site};
use crate::team::{Team, because};
use crate::waiting::MORE_FEEDS;

on_both_engines!(eight_stewards_and_five_loaders_lose_nothing, a_writer_that_waits_says_for_whom_and_can_cancel);

const FACTS: u64 = 60;
const COUNTER: &str = "SELECT note FROM ref.ranges WHERE name = 'counter'";

fn edit(table: StewardTable, before: Option<&[&str]>, after: &[&str]) -> Change {
    let row = |cells: &[&str]| cells.iter().map(|cell| (*cell).into()).collect::<Row>();
    Change::Edits(vec![Edit { table, before: before.map(row), after: Some(row(after)), line: None }])
}

fn load(backend: &mut Backend, site: &Site, feed: &str, file: &str) {
    let request =
        LoadRequest { feed: feed.into(), files: Some(vec![site.path().join(file)]), ..LoadRequest::default() };
    assert_eq!(backend.load(&request).unwrap().remove(0).refusal, None);
}

/// Returns how often it raised the shared counter, and how many ranges it added.
fn steward(team: &Team, number: u64, goes_on: impl Fn(u64) -> bool) -> (u64, u64) {
    let (mut backend, mut random) =
        (team.backend(["anna", "bea"][number as usize % 2]), fastrand::Rng::with_seed(number));
    let mut commit = |change: Change| {
        u64::from(backend.commit(&change, &Intent { accept_warnings: true, ..because("crowd") }).unwrap().committed)
    };
    let (mut raised, mut ranges) = (0, 0);
    for round in (0..).take_while(|round| goes_on(*round)) {
        let seen = team.db.sql(COUNTER).remove(0);
        let next = (seen.parse::<u64>().unwrap() + 1).to_string();
        let counter = |count| ["depot", "counter", "1", "9", "", "", "", count, "", ""];
        raised += commit(edit(StewardTable::Ranges, Some(&counter(&seen)), &counter(&next)));
        // A country's edit excludes all other writers.
        if (round + number) % 8 == 7 {
            let seen = team.db.sql("SELECT name FROM ref.countries WHERE country = 'HR'").remove(0);
            commit(edit(
                StewardTable::Countries,
                Some(&["HR", &seen, "", ""]),
                &["HR", &format!("{number}-{round}"), "", ""],
            ));
        }
        let (new_id, old_id) = ((500 + random.u64(..FACTS)).to_string(), (20_000 + random.u64(..200)).to_string());
        commit(edit(StewardTable::Mappings, None, &["depot", "HR", "", &new_id, &old_id, "rekey", ""]));
        // All aim at the same stretch in the same round.
        let from = 1_000_000 + round * 1000 + random.u64(..900);
        let (name, from, to) = (format!("{number}-{round}"), from.to_string(), (from + 400).to_string());
        ranges += commit(edit(StewardTable::Ranges, None, &["supplier", &name, &from, &to, "", "", "", "", "", ""]));
        let (new_id, old_id) = ((500 + random.u64(..FACTS)).to_string(), (20_000 + random.u64(..200)).to_string());
        commit(edit(StewardTable::Mappings, None, &["supplier", "DE", "", &new_id, &old_id, "rekey", ""]));
    }
    (raised, ranges)
}

/// Every fact of a run has the same amount, and they lie in two countries.
fn facts(amount: u64) -> String {
    let fact =
        |index: u64| format!("{},{},{},2026-01-05,{amount}\n", 100 + index, 500 + index, 1000 + index % 2 * 1000);
    format!("{PURCHASE}{}", (0..FACTS).map(fact).collect::<String>())
}

/// Each version moves the rows among the same few stand-ins, whose counts two feeds keep.
fn unknown_suppliers(version: u64) -> String {
    let rows = (0..FACTS).map(|line| format!("{line},{}\n", 900 + line * (version + 1) % 7));
    format!("line,supplier\n{}{},900\n", rows.collect::<String>(), FACTS + version)
}

fn suppliers(version: u64) -> String {
    format!("id,name\n{}", (0..FACTS).map(|index| format!("{},Name {version}\n", 500 + index)).collect::<String>())
}

fn eight_stewards_and_five_loaders_lose_nothing(engine: Engine) {
    let team = &Team::of(Site::retail(engine, &format!("{RETAIL}{MORE_FEEDS}")));
    team.import("ranges", "domain,name,from,to,note\ndepot,counter,1,9,0\n", "--accept-warnings").ok();
    team.import("countries", "country,name\nHR,0\n", "").ok();
    team.load("supplier", &suppliers(0), "").ok();
    team.load("purchase", &facts(0), "").ok();
    let seconds = std::env::var("KEYBRIDGE_TEST_SECONDS").map_or(3, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let goes_on = move |round: u64| round < 2 || Instant::now() < end;
    let mut most_running = 0;
    let (raised, ranges, reports) = std::thread::scope(|scope| {
        let stewards: Vec<_> = (0..8).map(|number| scope.spawn(move || steward(team, number, goes_on))).collect();
        let loaders = [0, 1].map(|number| {
            scope.spawn(move || {
                let (mut backend, file) = (team.backend("cron"), format!("{number}.csv"));
                for version in (0..).take_while(|round| goes_on(*round)).map(|round| round * 2 + number + 1) {
                    load(&mut backend, team, "purchase", team.write(&file, facts(version)));
                    load(&mut backend, team, "supplier", team.write(&file, suppliers(version)));
                }
            })
        });
        for (feed, extract) in
            [("depot", suppliers as fn(u64) -> String), ("refund", unknown_suppliers), ("rebate", unknown_suppliers)]
        {
            scope.spawn(move || {
                let (mut backend, file) = (team.backend("cron"), format!("{feed}.csv"));
                for version in (0..).take_while(|round| goes_on(*round)) {
                    load(&mut backend, team, feed, team.write(&file, extract(version)));
                }
            });
        }
        let (mut reports, mut reader) = (0, team.backend("bi"));
        while !loaders.iter().all(|loader| loader.is_finished()) {
            assert!(Instant::now() < end + patience(), "the loaders never ended");
            let running = team.db.sql("SELECT feed FROM keybridge.runs WHERE status = 'running'");
            let has_master = running.iter().any(|feed| feed == "supplier");
            assert!(!has_master || running.iter().all(|feed| feed == "supplier" || feed == "depot"), "{running:?}");
            most_running = most_running.max(running.len());
            let whole = "SELECT COUNT(*), COUNT(DISTINCT amount) FROM dwh.purchase p \
                JOIN dwh.supplier s ON s.id_key = p.supplier_key WHERE doc >= 100";
            team.expect(whole, &[&format!("{FACTS}|1")]);
            if reports % 10 == 0 {
                assert_eq!(reader.verify().unwrap().differences, [""; 0]);
            }
            reports += 1;
            std::thread::sleep(Duration::from_millis(20));
        }
        let (raised, ranges): (Vec<_>, Vec<_>) = stewards.into_iter().map(|steward| steward.join().unwrap()).unzip();
        (raised.iter().sum::<u64>(), ranges.iter().sum::<u64>(), reports)
    });
    assert!(engine == Engine::Postgres || most_running <= 1);
    assert!(raised > 0 && ranges > 0 && reports > 0);
    team.expect(COUNTER, &[&raised.to_string()]);
    team.expect("SELECT COUNT(*) FROM ref.ranges WHERE domain = 'supplier'", &[&ranges.to_string()]);
    team.expect(r#"SELECT a.name FROM ref.ranges a, ref.ranges b WHERE a.domain = b.domain AND a.name < b.name AND a."from" <= b."to" AND b."from" <= a."to""#, &[]);
    team.expect("SELECT DISTINCT status FROM keybridge.runs", &["loaded"]);
    let gaps = "SELECT MAX(revision) - COUNT(*) FROM keybridge.commits UNION ALL SELECT MAX(run) - COUNT(*) FROM keybridge.runs \
        UNION ALL SELECT MAX(change) - COUNT(*) FROM keybridge.changes";
    team.expect(gaps, &["0"; 3]);
    team.verify();
    let counts = team.db.sql("SELECT (SELECT COUNT(*) FROM keybridge.changes), COUNT(*) FROM keybridge.runs");
    println!("{engine:?}: changes|runs {}, {reports} reports, up to {most_running} runs at once", counts[0]);
}

fn a_writer_that_waits_says_for_whom_and_can_cancel(engine: Engine) {
    let team = &Team::of(Site::retail(engine, RETAIL));
    team.write("supplier.csv", suppliers(0));
    let ((is_inside, inside), (go_on, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let (mut loader, released, paused) = (team.backend("cron"), Mutex::new(released), AtomicBool::new(false));
    loader.watch(Cancel::default(), move |progress| {
        let is_writing = matches!(progress, Progress::Working { step, .. } if step == "loading supplier");
        if is_writing && !paused.swap(true, Ordering::SeqCst) {
            is_inside.send(()).unwrap();
            let _ = released.lock().unwrap().recv_timeout(patience());
        }
    });
    std::thread::scope(|scope| {
        scope.spawn(|| load(&mut loader, team, "supplier", "supplier.csv"));
        receive("the load takes the lock", &inside);
        let (mut steward, mut reader, (tell, told)) = (team.backend("anna"), team.backend("bi"), mpsc::channel());
        let (austria, cancel) = (edit(StewardTable::Countries, None, &["AT", "", "", ""]), Cancel::default());
        let tell_first = tell.clone();
        steward.watch(cancel.clone(), move |progress| {
            tell_first.send(progress).unwrap();
            cancel.cancel();
        });
        assert_eq!(steward.commit(&austria, &because("new")).unwrap_err().kind, ErrorKind::Cancelled);
        let Progress::Waiting { holder } = receive("the steward is told to wait", &told) else {
            panic!("it did not wait")
        };
        assert!(holder.contains("cron") && holder.contains("loading supplier"), "{holder}");
        let revision = reader.revision().unwrap();
        team.run_as("bi", "runs").ok().says("running");

        steward.watch(Cancel::default(), move |progress| drop(tell.send(progress)));
        let second_try = scope.spawn(move || steward.commit(&austria, &because("new")).unwrap());
        assert!(matches!(receive("the steward is told to wait", &told), Progress::Waiting { .. }));
        drop(go_on);
        assert_eq!(second_try.join().unwrap().preview.added, FACTS);
        assert_eq!(reader.revision().unwrap(), revision + 2);
    });
}
