//! Late feeds: `every`, a feed's own rhythm, and what counts as a delivery.

use std::fs::File;
use std::time::{Duration, SystemTime};

use keybridge::model::lateness::Deliveries;
use keybridge::model::value::parse_timestamp;
use serde_json::json;

use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    a_feed_is_late_by_its_own_rhythm,
    a_file_that_only_lies_there_is_no_delivery,
    a_run_without_a_new_file_is_no_delivery,
    runs_from_before_the_upgrade_are_deliveries,
);

fn feed(settings: &str) -> String {
    one_feed(settings, "id = 'text'")
}

#[track_caller]
fn expect_late(site: &Site, is_late: bool) {
    let late = site.run("status --check").exits(i32::from(is_late)).json["late"].clone();
    assert_eq!(late, if is_late { json!(["t"]) } else { json!([]) });
}

fn send(site: &Site, name: &str, second: u64) {
    let file = File::options().write(true).open(site.path().join(site.write(name, "id\n1\n"))).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
}

fn deliver_on(site: &Site, day: u64) {
    send(site, "t.csv", day);
    site.run(&format!("load t t.csv --as-of 2020-06-0{day}")).ok();
}

fn a_feed_is_late_by_its_own_rhythm(engine: Engine) {
    let site = Site::new(engine, &feed(""), "DE");
    for day in 1..=3 {
        expect_late(&site, false);
        deliver_on(&site, day);
    }
    expect_late(&site, true);
    site.run("status").ok().says("since 2020-06-03 00:00; its longest recent gap was 24 hours");
    site.load("t", "id\n", "").exits(1);
    expect_late(&site, true);
    site.load("t", "id\n1\n", "").ok();
    expect_late(&site, false);
}

fn a_file_that_only_lies_there_is_no_delivery(engine: Engine) {
    let site = Site::new(engine, &feed("source = 't.csv'"), "DE");
    deliver_on(&site, 1);
    for (every, is_late) in [("never", false), ("9000 weeks", false), ("day", true)] {
        site.write("keybridge.toml", feed(&format!("source = 't.csv'\nevery = '{every}'")));
        site.run("load").ok();
        expect_late(&site, is_late);
    }
    send(&site, "t.csv", 2);
    site.run("load").ok();
    expect_late(&site, false);
    for every in ["", "0 days", "-1 day", "hours", "daily", "99999999999 months"] {
        site.write("keybridge.toml", feed(&format!("every = '{every}'")));
        site.run("status").exits(2).says("is no length of time").says("line 6");
    }
}

fn a_run_without_a_new_file_is_no_delivery(engine: Engine) {
    let site = Site::new(engine, &feed("mode = 'delta'\nsource = 'day-*.csv'\nevery = '6 hours'"), "DE");
    send(&site, "day-1.csv", 1);
    site.run("load --as-of 2020-06-01").ok();
    site.run("load").ok().counts("read=0");
    expect_late(&site, true);
}

fn runs_from_before_the_upgrade_are_deliveries(engine: Engine) {
    let site = Site::new(engine, &feed(""), "DE");
    (1..=3).for_each(|day| deliver_on(&site, day));
    let files = if engine == Engine::Sqlite { "keybridge_run_files" } else { "keybridge.run_files" };
    site.db.sql(&format!("DELETE FROM {files} WHERE run < 3"));
    expect_late(&site, true);
}

/// Times are days of June 2026, which begins on a Monday, with an hour and a minute.
fn is_late(every: Option<&str>, runs: &[&str], now: &str) -> bool {
    let time = |time: &str| parse_timestamp(&format!("2026-06-{time}:00")).unwrap();
    let mut deliveries = Deliveries::default();
    let _ = runs.iter().rev().all(|run| deliveries.add_older(time(run)));
    deliveries.late(every.map(|every| every.parse().unwrap()), time(now)).is_some()
}

#[test]
fn a_load_may_come_a_little_later_each_night() {
    assert!(!is_late(Some("day"), &["01 02:00"], "02 07:59"));
    assert!(is_late(Some("day"), &["01 02:00"], "02 08:01"));
    assert!(!is_late(Some("week"), &["01 02:00"], "09 01:00"));
    assert!(is_late(Some("week"), &["01 02:00"], "09 03:00"));
}

#[test]
fn a_weekend_is_no_silence() {
    let first_week = ["03 02:00", "04 02:00", "05 02:00"];
    assert!(!is_late(None, &first_week, "08 09:00"));
    assert!(is_late(None, &first_week, "09 09:00"));
    assert!(!is_late(None, &["05 02:00", "08 02:00", "11 02:00", "12 02:00"], "15 09:00"));
    assert!(is_late(None, &["06 02:00", "07 02:00", "08 02:00"], "10 02:00"));
}

#[test]
fn runs_in_one_minute_are_one_delivery() {
    assert!(!is_late(None, &["01 02:00"; 3], "30 02:00"));
    let weekly = [&["01 02:00", "08 02:00"][..], &["15 02:00"; 20]].concat();
    assert!(!is_late(None, &weekly, "23 02:00"));
    assert!(is_late(None, &weekly, "29 02:00"));
}
