//! A year of twenty retailers' weekly files in three layouts, some late, doubled, corrected or wrong.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::{Days, NaiveDate};
use fastrand::Rng;
use keybridge::backend::{Change, Guard, LoadRequest};
use rust_decimal::Decimal;

use crate::bench::{Bench, money, took_back};
use crate::support::Engine;

on_both_engines!(every_retailer_and_week_ends_on_its_total);

const RETAILERS: u64 = 20;
const MINUTES_A_WEEK: u64 = 7 * 24 * 60;
const DEFINITION: &str = r#"
[feeds.pos]
kind = "fact"
mode = "slice"
slice = ["retailer", "week"]
country = "DE"
amount = { column = "net" }
[feeds.pos.columns]
retailer = "text"
week = "date"
article = "text"
units = "integer"
price = "decimal"
net = { type = "decimal", compute = "units * price" }

[feeds.pos.layouts.plain]
source = "plain/*.csv"

[feeds.pos.layouts.named]
source = "named/*.csv"
read = { decimal = "," }
[feeds.pos.layouts.named.columns]
retailer = { from_file = '(R\d+)_' }
week = { from_file = '_(\d{8})' }
article = { from = ["SKU", "Item number"] }

[feeds.pos.layouts.wide]
source = "wide/*.csv"
unpivot = { headers = '^\d{4}-\d\d-\d\d$', name = "week", value = "units" }
"#;

#[derive(Clone)]
struct Report {
    retailer: u64,
    week: NaiveDate,
    /// Each article's units and price in cents.
    lines: Vec<(i64, i64)>,
}

impl Report {
    fn new(random: &mut Rng, retailer: u64, week: NaiveDate) -> Self {
        Self {
            retailer,
            week,
            lines: (0..random.u8(1..4)).map(|_| (random.i64(1..500), random.i64(1..9999))).collect(),
        }
    }

    fn send(&self, bench: &Bench, suffix: &str, minute: u64) -> PathBuf {
        let Self { retailer, week, lines } = self;
        let (folder, header) = match retailer % 3 {
            0 => ("plain", "retailer,week,article,units,price".to_owned()),
            1 => ("named", format!("{};units;price", if minute.is_multiple_of(2) { "SKU" } else { "Item number" })),
            _ => ("wide", format!("retailer,article,price,{week}")),
        };
        let line = |(article, &(units, cents)): (usize, &(i64, i64))| match (folder, money(cents)) {
            ("plain", price) => format!("R{retailer},{week},A{article},{units},{price}\n"),
            ("named", price) => format!("A{article};{units};{}\n", price.replace('.', ",")),
            (_, price) => format!("R{retailer},A{article},{price},{units}\n"),
        };
        let content = format!("{header}\n{}", lines.iter().enumerate().map(line).collect::<String>());
        bench.send(&format!("{folder}/R{retailer}_{}{suffix}.csv", week.format("%Y%m%d")), &content, minute)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stands,
    /// It may be refused, where a correction has come in between.
    Doubled,
    Wrong,
}

struct Arrival {
    report: Report,
    suffix: &'static str,
    minute: u64,
    fate: Fate,
}

/// By the week of their arrival, with the total that each retailer's week should end on.
fn post(random: &mut Rng, weeks: u64) -> (BTreeMap<u64, Vec<Arrival>>, BTreeMap<Vec<String>, Decimal>) {
    let (mut post, mut totals) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for (number, retailer) in (0..weeks).flat_map(|number| (0..RETAILERS).map(move |retailer| (number, retailer))) {
        let week = NaiveDate::from_ymd_opt(2025, 12, 22).unwrap() + Days::new(7 * number);
        let [first, second] = [(); 2].map(|()| Report::new(random, retailer, week));
        let mut send = |weeks_later: u64, report: &Report, suffix, minutes_later, fate| {
            let minute = number * MINUTES_A_WEEK + minutes_later;
            post.entry(number + weeks_later).or_default().push(Arrival {
                report: report.clone(),
                suffix,
                minute,
                fate,
            });
        };
        let mishap = random.u8(..25);
        send(if mishap < 2 { 3 } else { 0 }, &first, "", 0, Fate::Stands);
        match mishap {
            // The correction overtakes the late file.
            1 | 2 => send(1, &second, "_v2", 11, Fate::Stands),
            3 => send(2, &second, "", 11, Fate::Stands),
            4 => send(1, &first, "_copy", 20, Fate::Doubled),
            5 => send(1, &second, "_wrong", 11, Fate::Wrong),
            _ => {}
        }
        let right = if (1..=3).contains(&mishap) { second } else { first };
        let cents = right.lines.iter().map(|(units, cents)| units * cents).sum();
        totals.insert(vec![format!("R{retailer}"), week.to_string()], Decimal::new(cents, 2));
    }
    (post, totals)
}

fn every_retailer_and_week_ends_on_its_total(engine: Engine) {
    // A run on PostgreSQL takes several times as long.
    let weeks = if engine == Engine::Sqlite || std::env::var_os("KEYBRIDGE_STORIES").is_some() { 52 } else { 6 };
    let (post, totals) = post(&mut Rng::with_seed(7), weeks);
    let mut bench = Bench::new(engine, DEFINITION);
    let (mut wrong_runs, mut undone) = (Vec::new(), 0);
    for arrivals in post.values() {
        let send = |arrival: &Arrival| (arrival.report.send(&bench, arrival.suffix, arrival.minute), arrival.fate);
        let sent: Vec<_> = arrivals.iter().map(send).collect();
        let runs = bench.backend.load(&LoadRequest { feed: "pos".into(), ..LoadRequest::default() }).unwrap();
        assert_eq!(runs.len(), sent.len(), "{runs:?}");
        // A wrong file is noticed a week later, when other runs have followed it.
        for run in wrong_runs.drain(..) {
            assert!(took_back(&mut bench.backend, &Change::UndoRun(run)));
            undone += 1;
        }
        for run in runs {
            let (path, fate) = sent.iter().find(|(path, _)| path.ends_with(run.file.as_deref().unwrap())).unwrap();
            assert!(run.refusal.is_none() || *fate == Fate::Doubled && run.guard == Some(Guard::Again), "{run:?}");
            match fate {
                // It stays in its folder, where later loads must pass over it.
                Fate::Wrong => wrong_runs.extend(run.run),
                _ => std::fs::remove_file(path).unwrap(),
            }
        }
    }
    assert!(wrong_runs.into_iter().all(|run| took_back(&mut bench.backend, &Change::UndoRun(run))) && undone > 0);
    let mut found = BTreeMap::<_, Decimal>::new();
    for mut row in bench.db.rows("SELECT retailer, week, net FROM dwh§pos") {
        let net: Decimal = row.pop().unwrap().parse().unwrap();
        *found.entry(row).or_default() += net;
    }
    assert_eq!(found, totals);
    bench.verify();
}
