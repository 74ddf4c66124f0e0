//! `keep` and `purge`.

use crate::fields;
use crate::support::{Engine, Site, one_feed};
use crate::undo::undo;

on_both_engines!(only_the_undo_of_purged_runs_is_gone, without_keep_all_is_kept);

const ROWS: &str = "SELECT id, n FROM dwh.t";

fn site(engine: Engine, keep: &str) -> Site {
    let settings = format!("kind = 'fact'\nwindow = 'all'\n{keep}");
    let site = Site::new(engine, &one_feed(&settings, "id = 'text'\nn = 'integer'"), "DE");
    site.load("t", "id,n\na,1\nb,1\n", "--as-of 2020-01-01").ok();
    site.load("t", "id,n\na,2\nb,1\n", "--as-of 2020-01-02").ok();
    site
}

fn only_the_undo_of_purged_runs_is_gone(engine: Engine) {
    let site = site(engine, "keep = '35 days'");
    let purge =
        |options: &str| fields(&site.run(&format!("purge {options}")).ok().json["feeds"], "up_to_run versions rows");
    assert_eq!([purge("--dry-run"), purge("t"), purge("")], [["2 1 2"], ["2 1 2"], ["2 0 0"]]);
    undo(&site, 2).exits(1).says("run 2 is older than the feed's `keep`, and was purged");
    site.run("runs 2 --changes").exits(1).says("was purged");
    assert_eq!(fields(&site.run("explain b").ok().json["rows"], "state run"), ["placed 1"]);

    site.load("t", "id,n\na,3\nb,1\n", "").ok().counts("updated=1 unchanged=1");
    assert_eq!(site.run("runs 3 --changes").ok().json["changes"][0]["before"]["n"], "2");
    assert_eq!(purge(""), ["2 0 0"]);
    undo(&site, 3).ok();
    site.run("rebuild").ok();
    site.expect(ROWS, &["a|2", "b|1"]);
    site.verify();
}

fn without_keep_all_is_kept(engine: Engine) {
    let site = site(engine, "");
    site.run_args(&["purge"]).ok().says("All is kept");
    undo(&site, 2).ok();
    site.expect(ROWS, &["a|1", "b|1"]);
}
