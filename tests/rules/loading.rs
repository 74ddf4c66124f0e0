//! Full loads: change detection, deletes, windows, rejects and the guards.

use crate::support::{Engine, Site, one_feed};
use crate::{NONE, fields};

on_both_engines!(
    only_changes_are_written,
    absent_rows_are_deleted_once_and_restored,
    the_guard_against_deletes,
    a_window_bounds_deletes,
    bad_rows_are_rejected,
    an_unchanged_line_counts_among_a_keys_lines,
    the_guard_against_rejects,
    stamps_follow_each_other,
    sap_amounts_are_shifted
);

const COLUMNS: &str = "id = 'text'\nn = 'decimal'";

fn numbered(ids: std::ops::Range<u32>, value: &str) -> String {
    ids.map(|id| format!("{id},{value}\n")).collect()
}

fn only_changes_are_written(engine: Engine) {
    let columns = "id = 'text'\na = 'text'\nb = 'text'\nn = { type = 'decimal', from = 'Net Value' }";
    let site = Site::new(engine, &one_feed("", columns), "DE");
    site.load("t", "id,a,b,net value\n1,ab,c,2.5\n2,ab,c,\n3,x,,\n4,x,,\n5,NA,NULL,\n", "--as-of 2026-01-01").ok();
    let again = "Net Value,B,A,ID,other\n2.50,c,ab,1,z\n,bc,a,2,\n,,X,3,\n,,x ,4,\n,NULL,NA,5,\n";
    site.load("t", again, "--dry-run").ok().counts("updated=3");
    site.load("t", again, "--as-of 2026-01-02").ok().counts("read=5 unchanged=2 updated=3 inserted=0");
    site.expect("SELECT id, a FROM ods.t WHERE _dmr = _dcr AND length(_update_hash) = 32", &["1|ab", "5|NA"]);
    site.expect("SELECT id FROM dwh_de.t_loaded WHERE _run = 1", &["1", "5"]);
    site.expect("SELECT id FROM dwh.t WHERE b IS NULL", &["3", "4"]);
    site.load("t", "id,a,b\n1,,\n", "").exits(1).says("Net Value");
    assert_eq!(fields(&site.run("runs").json["runs"], "run status"), ["3 refused", "2 loaded", "1 loaded"]);
}

fn absent_rows_are_deleted_once_and_restored(engine: Engine) {
    let site = Site::new(
        engine,
        &one_feed("filter = { client = ['800', '810'] }\ndelete_when = { gone = 'X' }", COLUMNS),
        "DE",
    );
    let load =
        |rows: &str, day: u8| site.load("t", &format!("id,n,client,gone\n{rows}"), &format!("--as-of 2026-01-0{day}"));
    load("1,1,800,\n2,2,810,\n3,3,800,\n1,9,100,\n", 1).ok().counts("inserted=3 filtered=1");
    load("1,1,800,\n3,,800,X\n", 2).ok().counts("deleted=2");
    load("1,1,800,\n3,,800,X\n", 3).ok().counts("deleted=0 unchanged=2");
    let deleted = ["2|2|2026-01-02 00:00:00", "3|3|2026-01-02 00:00:00"];
    site.expect("SELECT id, n, _deleted_on FROM ods.t WHERE _deleted_fg = 1 AND _dmr = _deleted_on", &deleted);
    load("1,1,800,\n2,2,800,\n", 4).ok().counts("restored=1");
    site.expect("SELECT id, _deleted_fg FROM dwh.t", &["1|0", "2|0", "3|1"]);
    load("1,1,100,\n", 5).exits(1).says("`filter`");
}

fn the_guard_against_deletes(engine: Engine) {
    let site = Site::new(engine, &one_feed("", COLUMNS), "DE");
    let load = |ids, options| site.load("t", &format!("id,n\n{}", numbered(ids, "1")), options);
    load(0..200, "").ok();
    assert_eq!(load(0..179, "").exits(1).says("21 of 200").json["runs"][0]["guard"], "deletes");
    load(0..0, "").exits(1).says("no rows");
    site.expect("SELECT SUM(_deleted_fg) FROM ods.t", &["0"]);
    load(0..180, "").ok().counts("deleted=20");
    load(0..12, "--allow-deletes").ok().counts("deleted=168");
    load(0..2, "").ok().counts("deleted=10");
    load(500..502, "").exits(1).says("--allow-deletes");
    for unreadable in [",1", "1,1,1"] {
        site.load("t", &format!("id,n\n0,1\n{unreadable}\n"), "")
            .exits(3)
            .counts("deleted=0")
            .says("could not be read");
    }
    site.load("t", "id,n\n0,1\n,1\n", "--allow-deletes").exits(3).counts("deleted=1");
    load(0..0, "--allow-deletes").ok().counts("deleted=1");
}

fn a_window_bounds_deletes(engine: Engine) {
    let settings = "kind = 'fact'\nwindow = { column = 'day', days = 10 }";
    let site = Site::new(engine, &one_feed(settings, "id = 'text'\nday = 'date'"), "DE");
    let load = |rows: &str, options: &str| {
        site.load("t", &format!("id,day\n{rows}"), &format!("--as-of 2026-03-10 {options}"))
    };
    load("old,2025-06-01\nbefore,2026-02-28\nfirst,2026-03-01\nlater,2026-04-01\nundated,\nkept,2026-03-05\n", "").ok();
    load("backdated,2020-01-01\n", "").exits(1).says("4 of 4");
    load("kept,2026-03-05\nbackdated,2020-01-01\n", "").ok().counts("deleted=2 kept=1");
    load("before,2026-02-28\n", "--window 2025-06-01 2026-02-28").ok().counts("deleted=1");
    site.expect("SELECT id FROM dwh.t", &["before", "first", "kept", "backdated"]);
    load("kept,2026-03-05\n", "--window 2026-02-01 2026-01-01").exits(2);
}

fn bad_rows_are_rejected(engine: Engine) {
    let columns = "id = 'text'\npart = 'text'\nn = { type = 'decimal', required = true }";
    let site = Site::new(engine, &one_feed("key = ['id', 'part']", columns), "DE");
    site.load("t", "id,part,n\n1,,1\n2,,2\n3,,3\n", "").ok();
    let rows = "id,part,n\n1,,many\n2,,\n3,,4\n3,,5\n4,,6\n4,,6.0\n";
    site.load("t", rows, "").exits(3).counts("read=6 inserted=1 superseded=1 rejected=4 deleted=0");
    let rejects = fields(&site.run("runs 2").json["rejects"], "file line cause column");
    assert_eq!(
        rejects,
        ["2 invalid n", "3 invalid n", "4 duplicate ", "5 duplicate "].map(|row| format!("extract.csv {row}"))
    );
    site.expect("SELECT id, n FROM dwh.t WHERE _deleted_fg = 0", &["1|1", "2|2", "3|3", "4|6"]);
    assert_eq!(site.held(), ["t duplicate 3| - 2", "t invalid - - 1", "t invalid many - 1"]);
    let discard = site.run("held discard --feed t --cause duplicate -m known").ok().change();
    assert_eq!(site.run("held").json["rejected"], 2);
    site.run(&format!("undo {discard} -m back")).ok();
    assert_eq!(site.run("held").json["rejected"], 4);
    site.verify();
    site.load("t", "id,part,n\n4,,6\n", "").ok();
    assert_eq!(site.held(), NONE);
}

fn an_unchanged_line_counts_among_a_keys_lines(engine: Engine) {
    for memory in ["--memory 512", "--memory 0"] {
        let site = Site::new(engine, &one_feed("", COLUMNS), "DE");
        site.load("t", &format!("id,n\n{}", numbered(1..7, "1")), memory).ok();
        let rows = "id,n\n1,1\n1,2\n2,2\n2,1\n3,1\n3,1\n3,1\n4,1\n4,many\n5,1\n";
        site.load("t", rows, memory).exits(3).counts("read=10 updated=0 unchanged=2 superseded=2 rejected=6 deleted=1");
        let mut rejects = fields(&site.run("runs 2").json["rejects"], "cause line");
        rejects.sort();
        assert_eq!(rejects, ["duplicate 2", "duplicate 3", "duplicate 4", "duplicate 5", "duplicate 9", "invalid 10"]);
        site.expect("SELECT id, n FROM dwh.t WHERE _deleted_fg = 0", &["1|1", "2|1", "3|1", "4|1", "5|1"]);
    }
}

fn the_guard_against_rejects(engine: Engine) {
    let site = Site::new(engine, &one_feed("", COLUMNS), "DE");
    let load = |bad, all, options| {
        site.load("t", &format!("id,n\n{}{}", numbered(0..bad, "x"), numbered(bad..all, "1")), options)
    };
    assert_eq!(load(11, 109, "").exits(1).says("--allow-rejects").json["runs"][0]["guard"], "rejects");
    site.expect("SELECT COUNT(*) FROM ods.t", &["0"]);
    assert_eq!(site.held(), NONE);
    load(10, 11, "").exits(3);
    load(11, 109, "--allow-rejects").exits(3).counts("rejected=11 inserted=98");
    load(11, 110, "").exits(3);
}

fn stamps_follow_each_other(engine: Engine) {
    let site = Site::new(engine, &one_feed("", COLUMNS), "DE");
    let load = |n: u8, time: &str| site.load("t", &format!("id,n\na,{n}\n"), &format!("--as-of {time}"));
    load(1, "2026-01-01").ok();
    load(2, "2026-01-05T14:00:00+02:00").ok();
    load(3, "2026-01-05T12:00:00").ok();
    load(4, "2026-01-04").exits(1).says("oldest first");
    load(4, "2999-01-01").exits(1).says("future");
    load(4, "soon").exits(2);
    site.expect("SELECT n FROM dwh.t_versions", &["1", "3"]);
    site.expect("SELECT _valid_to FROM dwh.t_versions WHERE _valid_from = '1900-01-01'", &["2026-01-05 12:00:00"]);
}

fn sap_amounts_are_shifted(engine: Engine) {
    let site =
        Site::new(engine, &one_feed("", "id = 'text'\nn = { type = 'decimal', sap_currency = 'c' }\nc = 'text'"), "DE");
    site.history("t", "DE", "id,n,c\nold,10.00,JPY\n", "").ok();
    let rows = "id,n,c\nyen,10.00,JPY\ndinar,12.34,KWD\neuro,12.34,EUR\nzero,0.00,\nunknown,1.00,\n";
    site.load("t", rows, "").exits(3).counts("rejected=1").says("without a currency");
    site.expect("SELECT id, n FROM dwh.t", &["old|10", "yen|1000", "dinar|1.234", "euro|12.34", "zero|0"]);
}
