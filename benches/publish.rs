//! What publishing costs: `cargo bench --bench publish [-- --size ROWS] [WORD]`, with GNU time installed.
//!
//! Runs on SQLite, and on the server in KEYBRIDGE_BENCH_POSTGRES if that is set, each as warehouse and target. A WORD
//! picks the parts whose engine and name hold it. Ends with status 1 if a goal is missed.

#[path = "loads/data.rs"]
#[expect(dead_code, reason = "the benchmark of loads uses the rest")]
mod data;
#[path = "../tests/support/mod.rs"]
mod support;
#[path = "loads/timing.rs"]
mod timing;

use std::process::ExitCode;

use support::published::{Bi, PUBLISH};
use support::{Answer, Engine, Scratch, Site};
use timing::{Cost, measured, medians, night};

const SMALL_MEMORY: u64 = 32;
/// `--memory` counts rows that are sorted. SQLite's caches and the batches on their way come on top.
const MEBIBYTES_BESIDE: u64 = 128;

struct Bench {
    server: Option<String>,
    rows: u64,
    is_missed: bool,
}

/// One whole publish.
fn timed(site: &Site, bi: &Bi, options: &str) -> (Cost, Answer) {
    let (cost, answer) = measured(site, &bi.command(site, options));
    (cost, answer.ok())
}

/// Returns how many rows it has changed.
fn load_items(site: &Site, rows: u64, second_day: bool) -> u64 {
    data::items(&site.path().join("items.csv"), rows, second_day);
    let run = &site.run(&format!("load item items.csv --as-of 2026-01-0{}", 1 + u8::from(second_day))).ok().json;
    ["inserted", "updated", "deleted"].iter().map(|count| run["runs"][0][count].as_u64().unwrap()).sum()
}

/// A publish that must send so many rows of `item`. Its versions come on top.
fn sending(site: &Site, bi: &Bi, options: &str, rows: u64) -> Cost {
    night(&[&site.db, &bi.db]);
    let (cost, answer) = timed(site, bi, options);
    let item = &answer.json["tables"][1];
    assert_eq!(["inserted", "updated", "deleted"].iter().map(|count| item[count].as_u64().unwrap()).sum::<u64>(), rows);
    cost
}

impl Bench {
    fn database(&self) -> Scratch {
        self.server.as_deref().map_or_else(|| Scratch::new(Engine::Sqlite), Scratch::on_server)
    }

    fn loaded(&self, rows: u64) -> (Site, Bi) {
        let site = Site::on(self.database(), &format!("{}{PUBLISH}", data::MASTER), "DE");
        load_items(&site, rows, false);
        (site, Bi { db: self.database() })
    }

    fn report(&mut self, work: &str, ours: Cost, base: Cost, (goal, is_met): (String, bool)) {
        let (ratio, verdict) = (ours.seconds / base.seconds, if is_met { "met" } else { "MISSED" });
        let Cost { seconds, mebibytes } = ours;
        println!(
            "| {work} | {seconds:.3} s | {:.3} s | {ratio:.2}× | {mebibytes} MiB | {goal}: {verdict} |",
            base.seconds
        );
        self.is_missed |= !is_met;
    }

    fn report_ratio(&mut self, work: &str, ours: Cost, base: Cost, most: f64) {
        self.report(work, ours, base, (format!("at most {most}×"), ours.seconds <= most * base.seconds));
    }

    /// The first publish, the second day's, and a verification.
    fn two_days(&self, options: &str) -> [Cost; 3] {
        let (site, bi) = self.loaded(self.rows);
        let first = sending(&site, &bi, options, self.rows);
        let daily = sending(&site, &bi, options, load_items(&site, self.rows, true));
        [first, daily, sending(&site, &bi, &format!("{options} --verify"), 0)]
    }

    fn daily(&mut self) {
        let [first, daily, _] = medians(timing::runs(), |_| self.two_days(""));
        self.report_ratio("2% changed, against the first publish", daily, first, 0.25);
    }

    fn idle(&mut self) {
        let pairs = [self.rows, self.rows / 100].map(|rows| {
            let (site, bi) = self.loaded(rows);
            sending(&site, &bi, "", rows);
            night(&[&site.db, &bi.db]);
            (site, bi)
        });
        let [large, small] = medians(9, |_| {
            pairs.each_ref().map(|(site, bi)| {
                let (cost, answer) = timed(site, bi, "");
                answer.sent(&[]);
                cost
            })
        });
        self.report_ratio("Nothing changed, in a warehouse 100 times larger", large, small, 2.0);
    }

    fn memory(&mut self) {
        let (costs, most) = (self.two_days(&format!("--memory {SMALL_MEMORY}")), SMALL_MEMORY + MEBIBYTES_BESIDE);
        for (work, cost) in ["The first publish", "2% changed", "A verification"].into_iter().zip(costs) {
            let work = format!("{work} with --memory {SMALL_MEMORY}, against the first");
            self.report(&work, cost, costs[0], (format!("at most {most} MiB"), cost.mebibytes <= most));
        }
    }
}

fn main() -> ExitCode {
    let mut bench = Bench { server: None, rows: 1_000_000, is_missed: false };
    let (mut arguments, mut words) = (std::env::args().skip(1), Vec::new());
    while let Some(argument) = arguments.next() {
        if argument == "--size" {
            bench.rows = arguments.next().and_then(|rows| rows.parse().ok()).expect("--size takes a number of rows");
        } else if !argument.starts_with('-') {
            words.push(argument);
        }
    }
    let parts = [("daily", Bench::daily as fn(&mut Bench)), ("idle", Bench::idle), ("memory", Bench::memory)];
    for server in [None].into_iter().chain(std::env::var("KEYBRIDGE_BENCH_POSTGRES").map(Some)) {
        let engine = if server.is_some() { "postgres" } else { "sqlite" };
        bench.server = server;
        println!("\n| {engine}, {} rows | Time | Against | Ratio | Peak memory | Goal |", bench.rows);
        println!("|---|---|---|---|---|---|");
        for (name, part) in parts {
            if words.iter().all(|word| format!("{engine} {name}").contains(word)) {
                part(&mut bench);
            }
        }
    }
    ExitCode::from(u8::from(bench.is_missed))
}
