//! Ninety nights of a healthy schedule: no guard refuses a run, and each morning's totals are the source's.
//!
//! The source lives in Berlin and exports at half past midnight, when it is still yesterday in UTC. The nights take in
//! weekends, three month ends and the change of the clocks in March.

use std::collections::BTreeMap;

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, TimeDelta, Weekday};
use keybridge::backend::{LoadRequest, Workspace};

use crate::support::{Engine, Site};

on_both_engines!(no_healthy_night_is_refused);

const WINDOW_DAYS: u64 = 21;
const COUNTRIES: [&str; 3] = ["DE", "AT", "HR"];
const HEADER: &str = "id,land,day,cents,op\n";

fn definition() -> String {
    let feed = |name: &str, kind: &str, settings: &str| {
        format!(
            "[feeds.{name}]\nkind = '{kind}'\nkey = ['id']\ncountry = {{ column = 'land' }}\nsource = '{name}/*.csv'\n\
             {settings}\ncolumns = {{ id = 'text', land = 'text', day = 'date', cents = 'integer' }}\n"
        )
    };
    [
        feed("whole", "fact", "mode = 'full'\nwindow = 'all'"),
        feed("rolling", "fact", &format!("mode = 'full'\nwindow = {{ column = 'day', days = {WINDOW_DAYS} }}")),
        feed("changes", "fact", "mode = 'delta'\ndelete_when = { op = 'D' }"),
        feed("open", "master", "mode = 'full'"),
    ]
    .concat()
}

#[derive(Clone)]
struct Sale {
    land: &'static str,
    day: NaiveDate,
    cents: i64,
}

struct Source {
    random: fastrand::Rng,
    sales: BTreeMap<u32, Sale>,
    last_id: u32,
    /// The change log since the last export.
    log: String,
}

fn line(id: u32, sale: &Sale, op: &str) -> String {
    format!("{id},{},{},{},{op}\n", sale.land, sale.day, sale.cents)
}

impl Source {
    fn work(&mut self, day: NaiveDate) {
        let is_month_end = (day + Days::new(1)).day() == 1;
        let sales = match day.weekday() {
            _ if is_month_end => 60,
            Weekday::Sun => return,
            Weekday::Sat => 3,
            _ => self.random.u32(12..20),
        };
        for _ in 0..sales {
            let land = COUNTRIES[[0, 0, 0, 0, 1, 1, 2][self.random.usize(..7)]];
            let sale = Sale { land, day, cents: self.random.i64(1..100_000) };
            self.last_id += 1;
            self.log += &line(self.last_id, &sale, "I");
            self.sales.insert(self.last_id, sale);
        }
        let recent = self.sales.iter().filter(|(_, sale)| sale.day + Days::new(14) > day).map(|(id, _)| *id);
        let corrections = if is_month_end { 24 } else { sales as usize / 4 };
        for (number, id) in self.random.choose_multiple(recent, corrections).into_iter().enumerate() {
            let mut sale = self.sales.remove(&id).unwrap();
            let is_cancelled = number.is_multiple_of(2);
            sale.cents += 1;
            self.log += &line(id, &sale, if is_cancelled { "D" } else { "U" });
            if !is_cancelled {
                self.sales.insert(id, sale);
            }
        }
    }

    fn extract(&self, wanted: impl Fn(&Sale) -> bool) -> String {
        let sales = self.sales.iter().filter(|(_, sale)| wanted(sale));
        sales.fold(HEADER.to_owned(), |file, (id, sale)| file + line(*id, sale, "").as_str())
    }

    fn export(&mut self, site: &Site, today: NaiveDate) {
        for land in COUNTRIES {
            site.write(&format!("whole/{land}.csv"), self.extract(|sale| sale.land == land));
        }
        site.write("rolling/all.csv", self.extract(|sale| sale.day + Days::new(WINDOW_DAYS) > today));
        // This export never ends its last line.
        site.write("open/all.csv", self.extract(|_| true).trim_end());
        // After a quiet day, the log is either a bare header or not written at all.
        let log = std::mem::take(&mut self.log);
        if !log.is_empty() || self.random.bool() {
            site.write(&format!("changes/{today}.csv"), HEADER.to_owned() + log.as_str());
        }
    }

    fn totals(&self) -> Vec<String> {
        let total = |land: &str| {
            let cents: Vec<i64> = self.sales.values().filter(|sale| sale.land == land).map(|sale| sale.cents).collect();
            format!("{land}|{}|{}", cents.len(), cents.iter().sum::<i64>())
        };
        COUNTRIES.map(total).into()
    }
}

fn half_past_midnight_in_berlin(day: NaiveDate) -> NaiveDateTime {
    let is_summer = day > NaiveDate::from_ymd_opt(2026, 3, 29).unwrap();
    day.and_hms_opt(0, 30, 0).unwrap() - TimeDelta::hours(if is_summer { 2 } else { 1 })
}

fn no_healthy_night_is_refused(engine: Engine) {
    let site = Site::new(engine, &definition(), &COUNTRIES.join(" "));
    let feeds = ["whole", "rolling", "changes", "open"];
    for feed in feeds {
        std::fs::create_dir(site.path().join(feed)).unwrap();
    }
    let mut source =
        Source { random: fastrand::Rng::with_seed(11), sales: BTreeMap::new(), last_id: 0, log: String::new() };
    let mut days = NaiveDate::from_ymd_opt(2026, 1, 6).unwrap().iter_days();
    for day in days.by_ref().take(14) {
        source.work(day);
    }
    let workspace = Workspace::open(site.path(), site.db.url()).unwrap();
    let mut backend = workspace.at_time("2026-12-31T00:00:00".parse().unwrap()).connect().unwrap();
    let mut kept = 0;
    for today in days.take(90) {
        source.export(&site, today);
        let as_of = Some(half_past_midnight_in_berlin(today));
        for run in backend.load_all(&LoadRequest { as_of, ..LoadRequest::default() }).unwrap() {
            assert_eq!((&run.refusal, run.counts.rejected), (&None, 0), "{today}: {run:?}");
            kept += run.kept;
        }
        for feed in feeds {
            let totals =
                format!("SELECT country_code, COUNT(*), SUM(cents) FROM dwh.{feed} WHERE _deleted_fg = 0 GROUP BY 1");
            site.expect(&totals, &source.totals().iter().map(String::as_str).collect::<Vec<_>>());
        }
        source.work(today);
    }
    assert!(kept > 500, "the nights must put the window's first day to the test");
    site.verify();
}
