//! `files = "snapshots"`: each file of a full feed's glob is a run.

use crate::support::{Engine, Site, one_feed};
use crate::undo::undo;
use crate::{fields, send};

on_both_engines!(snapshots_load_oldest_first, a_wrong_snapshot_is_passed_over_once_taken_back);

const ROWS: &str = "SELECT id, n FROM dwh.t";

fn site(engine: Engine) -> Site {
    let definition = one_feed("source = 't-*.csv'\nfiles = 'snapshots'", "id = 'text'\nn = 'integer'");
    let site = Site::new(engine, &definition, "DE");
    send(&site, "t-b.csv", "id,n\na,1\n", 10);
    send(&site, "t-a.csv", "id,n\na,2\n", 20);
    site
}

fn snapshots_load_oldest_first(engine: Engine) {
    let site = site(engine);
    for options in ["--dry-run", ""] {
        let runs = site.run(&format!("load t {options}")).ok().json["runs"].clone();
        assert_eq!(fields(&runs, "file inserted updated"), ["t-b.csv 1 0", "t-a.csv 0 1"]);
    }
    send(&site, "t-c.csv", "id,n\na,0\n", 5);
    site.run("load").ok().says("passed over 1 snapshot older than the last loaded one");
    site.expect(ROWS, &["a|2"]);
}

fn a_wrong_snapshot_is_passed_over_once_taken_back(engine: Engine) {
    let site = site(engine);
    site.run("load").ok();
    undo(&site, 2).ok();
    site.run("load").ok().says("passed over t-a.csv: run 2 loaded it, and was taken back");
    site.expect(ROWS, &["a|1"]);
    // The right one may be older than the wrong one was.
    send(&site, "t-c.csv", "id,n\na,3\n", 15);
    site.run("load").ok();
    site.expect(ROWS, &["a|3"]);
    site.verify();
}
