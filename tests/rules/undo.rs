//! Seeing what a run did, and taking it back.

use serde_json::json;

use crate::support::{Answer, Engine, Site, one_feed};
use crate::{NONE, fields, send};

on_both_engines!(
    a_run_is_taken_back_once_and_for_good,
    later_runs_that_hide_the_result_go_first,
    with_approval_an_undo_waits,
    taken_back_content_is_refused,
    a_glob_passes_over_taken_back_content,
    rejects_that_a_run_cleared_are_open_again,
    a_repair_outlasts_the_undo_of_all_before_it,
    a_reject_stays_cleared_while_any_run_clears_it,
    changes_are_shown_with_amounts_per_currency,
    a_row_is_traced_by_any_id_of_its_key,
);

const ROWS: &str = "SELECT id, n FROM dwh.t";

fn site(engine: Engine, settings: &str) -> Site {
    Site::new(engine, &one_feed(settings, "id = 'text'\nn = 'integer'"), "DE")
}

fn load(site: &Site, rows: &str, options: &str) -> Answer {
    site.load("t", &format!("id,n\n{}\n", rows.replace(' ', "\n")), options)
}

pub fn undo(site: &Site, run: i64) -> Answer {
    site.run(&format!("runs undo {run} -m wrong --accept-warnings"))
}

fn a_run_is_taken_back_once_and_for_good(engine: Engine) {
    let site = site(engine, "");
    load(&site, "a,1 b,1", "").ok();
    load(&site, "a,2 c,1", "").ok();
    site.run("runs undo 2 -m wrong").refused(&["restates"]).says("1 row will go, 1 row will come back, 1 row will get");
    let change = undo(&site, 2).ok().change();
    site.expect("SELECT id, n, _deleted_fg FROM dwh.t_versions", &["a|1|0", "b|1|0"]);
    undo(&site, 2).exits(1).says("run 2 was taken back already");
    site.run(&format!("undo {change} -m sorry --accept-warnings")).exits(1).says("cannot be put back from the log");
    undo(&site, 9).exits(2).says("there is no run 9");
    site.load("t", "id,n\n", "").exits(1);
    undo(&site, 3).exits(1).says("has changed nothing");
    site.verify();
}

fn later_runs_that_hide_the_result_go_first(engine: Engine) {
    let site = site(engine, "mode = 'delta'\nlatest_by = 'n'");
    for rows in ["a,1", "a,9", "a,5", "b,1"] {
        load(&site, rows, "").ok();
    }
    undo(&site, 2).exits(1).says("what run 3 would have loaded without run 2").says("take back runs 4, 3 first");
    site.expect(ROWS, &["a|9", "b|1"]);
    for run in [4, 3, 2] {
        undo(&site, run).ok();
    }
    load(&site, "a,5", "--again").ok();
    site.expect(ROWS, &["a|5"]);
    site.verify();
}

fn with_approval_an_undo_waits(engine: Engine) {
    let site = site(engine, "");
    load(&site, "a,1", "").ok();
    load(&site, "a,2", "").ok();
    site.write("keybridge.toml", format!("approval = true\n{}", one_feed("", "id = 'text'\nn = 'integer'")));
    site.run("apply").ok();
    let proposal = undo(&site, 2).ok().json["proposal"].as_i64().unwrap();
    site.expect(ROWS, &["a|2"]);
    site.db.sql("UPDATE keybridge.changes SET author = 'another steward'");
    site.run(&format!("proposal approve {proposal} --accept-warnings")).ok();
    site.expect(ROWS, &["a|1"]);
    site.verify();
}

fn taken_back_content_is_refused(engine: Engine) {
    let site = site(engine, "");
    load(&site, "a,1", "").ok();
    load(&site, "a,2", "").ok();
    undo(&site, 2).ok();
    load(&site, "a,2", "").exits(1).says("this is what run 2 loaded, which was taken back");
    load(&site, "a,2", "--again").ok();
    site.expect(ROWS, &["a|2"]);
}

fn a_glob_passes_over_taken_back_content(engine: Engine) {
    let site = site(engine, "mode = 'delta'\nsource = 'day-*.csv'");
    send(&site, "day-1.csv", "id,n\na,1\n", 1);
    site.run("load").ok();
    undo(&site, 1).ok();
    send(&site, "day-2.csv", "id,n\nb,1\n", 2);
    site.run("load").ok().says("passed over day-1.csv: run 1 loaded it, and was taken back");
    site.expect(ROWS, &["b|1"]);
}

fn rejects_that_a_run_cleared_are_open_again(engine: Engine) {
    for mode in ["mode = 'full'", "mode = 'delta'"] {
        let site = site(engine, mode);
        load(&site, "a,x b,1", "").exits(3);
        load(&site, "a,2 b,1", "").ok();
        assert_eq!(site.held(), NONE);
        undo(&site, 2).ok();
        assert_eq!(site.held(), ["t invalid x - 1"]);
        undo(&site, 1).ok();
        assert_eq!(site.held(), NONE);
        site.verify();
    }
}

fn a_repair_outlasts_the_undo_of_all_before_it(engine: Engine) {
    let site = site(engine, "mode = 'delta'");
    for rows in ["a,1", "a,2", "a,1 b,1"] {
        load(&site, rows, "").ok();
    }
    undo(&site, 2).ok();
    undo(&site, 1).ok();
    site.expect(ROWS, &["a|1", "b|1"]);
    site.verify();
}

fn a_reject_stays_cleared_while_any_run_clears_it(engine: Engine) {
    let site = site(engine, "mode = 'delta'");
    load(&site, "a,x", "").exits(3);
    for rows in ["a,2", "a,3", "a,4"] {
        load(&site, rows, "").ok();
    }
    for (run, open) in [(2, 0), (4, 0), (3, 1)] {
        undo(&site, run).ok();
        assert_eq!(site.held().len(), open, "without run {run}");
    }
}

fn sales(engine: Engine) -> Site {
    let settings =
        "kind = 'fact'\nwindow = 'all'\nkey = ['doc', 'item']\namount = { column = 'net', currency = 'unit' }";
    let site =
        Site::new(engine, &one_feed(settings, "doc = 'text'\nitem = 'integer'\nnet = 'decimal'\nunit = 'text'"), "DE");
    site.load("t", "doc,item,net,unit\n7,1,10,EUR\n7,2,20,USD\n70,1,5,EUR\n", "").ok();
    site.load("t", "doc,item,net,unit\n70,1,5,EUR\n7,1,11.5,EUR\n8,1,3,CHF\n", "").ok();
    site
}

fn changes_are_shown_with_amounts_per_currency(engine: Engine) {
    let site = sales(engine);
    let changes = site.run("runs 2 --changes").ok().json["changes"].clone();
    assert_eq!(
        fields(&changes, "key effect"),
        [r#"["7","1"] updated"#, r#"["7","2"] deleted"#, r#"["8","1"] inserted"#]
    );
    assert_eq!([&changes[0]["before"]["net"], &changes[0]["after"]["net"]], [&json!("10"), &json!("11.5")]);
    site.run_args(&["runs", "2", "--changes"]).ok().says("from 10.00 EUR + 20.00 USD to 3.00 CHF + 11.50 EUR");
    undo(&site, 2).ok().says("add up to 3.00 CHF + 11.50 EUR now, and to 10.00 EUR + 20.00 USD afterwards");
}

fn a_row_is_traced_by_any_id_of_its_key(engine: Engine) {
    let site = sales(engine);
    let traced =
        |typed: &str| fields(&site.run(&format!("explain {typed}")).ok().json["rows"], "key state run file line");
    assert_eq!(traced("7"), [r#"["7","1"] placed 2 extract.csv 3"#, r#"["7","2"] deleted 2 null null"#]);
    undo(&site, 2).ok();
    assert_eq!(traced("7|2"), [r#"["7","2"] placed 1 extract.csv 3"#]);
}
