//! A run's changes and its undo, the Files view, and feeds whose every file is a run.

use std::time::{Duration, SystemTime};

use keybridge::backend::Workspace;

use crate::demo::Demo;
use crate::driver::Tui;
use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    a_wrong_file_is_seen_and_taken_back,
    a_guard_is_lifted_for_one_file,
    one_key_brings_the_targets_up_to_date,
    a_guard_names_the_rows_that_would_go,
    a_long_run_shows_its_first_rows_and_an_old_snapshot_is_outdated,
);

fn open(site: &Site) -> Tui {
    Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"))
}

fn a_wrong_file_is_seen_and_taken_back(engine: Engine) {
    let demo = Demo::new(engine);
    let mut tui = demo.open();
    tui.sees("pos/west").keys("6U").sees("Nothing of this run is loaded");
    tui.keys("jV").sees("6 rows of pos changed: from").sees("units 10 400").sees_no("Only the first");
    tui.keys("{Esc}").resize(160, 45).settle().sees("units 10 → 400").resize(80, 24).settle();
    tui.keys("U{Ctrl+A}").commit("the year's units");
    assert_eq!(demo.warehouse("pos", "retailer=South article_code=4000001", "units"), ["10"]);
    tui.keys("6{Tab}").filter("feed=pos").sees("sales-1.csv loaded 13").sees("sales-2.csv taken back 14");
    tui.sees("_v1.csv new").down_to("sales-1.csv").keys("V").sees("Changes of run 13");
    tui.keys("w").text("South").sees("pos row South").sees("from pos/south/sales-1.csv, line 3");
}

fn a_guard_is_lifted_for_one_file(engine: Engine) {
    let feed = "kind = 'fact'\nmode = 'slice'\nsource = '?.csv'";
    let site = Site::new(engine, &one_feed(feed, "id = 'text'"), "DE");
    let mut tui = open(&site);
    let write = |name: &str, rows: usize| {
        site.write(
            &format!("{name}.csv"),
            (0..rows).fold("id\n".to_owned(), |text, row| format!("{text}{name}{row}\n")),
        );
    };
    write("x", 10);
    write("y", 10);
    tui.keys("6n{Down}{Enter}").sees("x.csv: 10 read").sees("y.csv: 10 read");
    tui.keys("{Ctrl+S}").sees("Loaded 2 files of t: 20 read, 20 new (x.csv, y.csv)");
    write("x", 1);
    write("y", 1);
    write("z", 1);
    tui.keys("n{Down}{Enter}{Ctrl+S}").sees("x.csv of t was not loaded (1 other file loaded, 1 more not loaded)");
    tui.keys("{Tab}").sees("x.csv refused 3").sees("Refused by run 3:");
    tui.keys("C").sees("x.csv: 1 read").keys("{Ctrl+S}").sees("x.csv loaded 6").sees("y.csv refused 4");
    site.expect("SELECT COUNT(*) FROM dwh.t", &["12"]);
}

fn a_long_run_shows_its_first_rows_and_an_old_snapshot_is_outdated(engine: Engine) {
    let site = Site::new(engine, &one_feed("source = '?.csv'\nfiles = 'snapshots'", "id = 'text'"), "DE");
    let mut tui = open(&site);
    tui.keys("6{Tab}").sees("?.csv absent");
    site.write("b.csv", (0..5001).fold("id\n".to_owned(), |text, row| text + format!("r{row}\n").as_str()));
    tui.keys("{Tab}n{Down}{Enter}{Ctrl+S}V").sees("5,001 rows of t changed").sees("Only the first 5,000 rows");
    site.write("a.csv", "id\nr1\n");
    let old = std::fs::File::options().write(true).open(site.path().join("a.csv")).unwrap();
    old.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    tui.keys("{Tab}").sees("a.csv outdated");
}

fn a_guard_names_the_rows_that_would_go(engine: Engine) {
    let site = Site::new(engine, &one_feed("source = 't.csv'\nlabel = 'name'", "id = 'text'\nname = 'text'"), "DE");
    let write = |rows| {
        site.write("t.csv", (0..rows).fold("id,name\n".to_owned(), |text, row| format!("{text}r{row},Store {row}\n")))
    };
    write(100);
    let mut tui = open(&site);
    tui.keys("6n{Down}{Enter}{Ctrl+S}");
    write(2);
    tui.keys("n{Down}{Enter}").sees("Would be refused").sees("r10 Store 10").sees_no("r0 Store 0");
    tui.keys("{Ctrl+S}gC").sees("r10 Store 10").keys("{Esc}");
    site.expect("SELECT COUNT(*) FROM dwh.t WHERE _deleted_fg = 0", &["100"]);
}

fn one_key_brings_the_targets_up_to_date(engine: Engine) {
    let feed = one_feed("source = 'a.csv'", "id = 'text'");
    let site = Site::new(engine, &feed, "DE");
    let mut tui = open(&site);
    tui.keys("6P").sees("no target under [publish]");
    site.write("keybridge.toml", format!("{feed}\n[publish.files]\nfolder = 'out'\n"));
    site.write("a.csv", "id\n1\n2\n");
    tui.keys("{F5}").sees("files (Parquet): never published. P publishes.");
    tui.keys("P").sees("Published to files: 1 inserted").sees("files (Parquet): up to date");
    tui.keys("n{Enter}{Ctrl+S}").sees("files (Parquet): 1 update behind");
    site.write(
        "keybridge.toml",
        format!("{feed}\n[publish.files]\nfolder = 'out'\n[publish.bi]\nurl_env = 'NOT_SET'\n"),
    );
    tui.keys("{F5}").sees("✗ bi: the variable NOT_SET is not set");
    tui.keys("P").sees("Published to files: 4 inserted").sees("publish.bi: the variable NOT_SET is not set");
    tui.keys("{Esc}").sees("files (Parquet): up to date");
    std::fs::remove_file(site.path().join("out/bi/t.parquet")).unwrap();
    tui.keys("{F5}").sees("files (Parquet): differs");
}
