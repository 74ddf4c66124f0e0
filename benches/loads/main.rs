//! The figures of docs/performance.md: `cargo bench --bench loads [WORD]`, with GNU time installed.
//!
//! Runs on SQLite, and on the server in KEYBRIDGE_BENCH_POSTGRES if that is set. KEYBRIDGE_BENCH_ROWS replaces the
//! million, KEYBRIDGE_BENCH_RUNS the three runs of each long job, and a WORD picks the parts whose engine and name hold it.

mod data;
mod growth;
#[path = "../../tests/support/mod.rs"]
mod support;
mod timing;

use std::time::Instant;

use data::{ARTICLES, COUNTRIES, FACTS, MASTER, SUPPLIERS, new_id};
use support::{Engine, Scratch, Site};
use timing::{Cost, measured, medians, night};

struct Bench {
    server: Option<String>,
    rows: u64,
    /// Of each long job.
    runs: usize,
    files: tempfile::TempDir,
}

fn report(work: &str, ours: Cost, base: Cost) {
    let ratio = ours.seconds / base.seconds;
    println!("| {work} | {:.3} s | {:.3} s | {ratio:.2}× | {} MiB |", ours.seconds, base.seconds, ours.mebibytes);
}

/// One whole command, whose JSON must hold `proof`.
fn timed(site: &Site, arguments: &str, proof: &str) -> Cost {
    let (cost, answer) = measured(site, site.command().args(arguments.split(' ')).arg("--json"));
    answer.says(proof);
    cost
}

impl Bench {
    fn site(&self, definition: &str, countries: &str) -> Site {
        Site::on(
            self.server.as_deref().map_or_else(|| Scratch::new(Engine::Sqlite), Scratch::on_server),
            definition,
            countries,
        )
    }

    /// A generated file, made on first use.
    fn file(&self, name: &str, make: impl FnOnce(&std::path::Path)) -> String {
        let path = self.files.path().join(name);
        if !path.exists() {
            make(&path);
        }
        path.display().to_string()
    }

    fn load_items(&self, site: &Site, rows: u64, second_day: bool) -> Cost {
        let file = self.file(&format!("items-{rows}-{second_day}.csv"), |path| data::items(path, rows, second_day));
        night(&[&site.db]);
        timed(site, &format!("load item {file}"), "\"refusal\":null")
    }

    fn load_sales(&self, site: &Site, rows: u64, held: u64) -> Cost {
        let file = self.file(&format!("sales-{rows}.csv"), |path| data::sales(path, data::shuffled(rows), 0));
        night(&[&site.db]);
        timed(site, &format!("load sale {file}"), &format!("\"deleted\":0,\"held\":{held},\"refusal\":null"))
    }

    /// Rules, history and mappings; without `suppliers`, those masters are still to come.
    fn shop(&self, suppliers: bool) -> Site {
        let site = self.site(FACTS, &COUNTRIES.join(" "));
        let rules: String =
            COUNTRIES.iter().enumerate().map(|(plant, country)| format!("plant,1{plant}00,{country}\n")).collect();
        site.import("rules", &format!("attribute,value,country\n{rules}"), "").ok();
        for (domain, count) in [("supplier", SUPPLIERS), ("article", ARTICLES)] {
            let ids = |count| COUNTRIES.into_iter().flat_map(move |country| (0..count).map(move |id| (country, id)));
            data::write(
                &site.path().join("old.csv"),
                "land,id",
                ids(count + 1).map(|(country, id)| format!("{country},{id}")),
            );
            let how = if suppliers || domain == "article" { "import" } else { "ids" };
            site.run(&format!("history {how} {domain} old.csv --country-column land")).ok();
            let mappings: String =
                ids(count).map(|(country, id)| format!("{domain},{country},{},{id}\n", new_id(id))).collect();
            site.import("mappings", &format!("domain,country,new_id,old_id\n{mappings}"), "").ok();
        }
        site
    }

    fn scale(&self) {
        let [first, daily, large_first, large_daily] = medians(self.runs, |_| {
            let days = [self.rows, self.rows * 10].map(|rows| {
                let site = self.site(MASTER, "DE");
                [false, true].map(|second_day| self.load_items(&site, rows, second_day))
            });
            [days[0][0], days[0][1], days[1][0], days[1][1]]
        });
        report("First load, ten times the rows", large_first, first);
        report("Daily load, ten times the rows", large_daily, daily);
        report("Daily load against the first", daily, first);
    }

    fn facts(&self) {
        let [masters, facts, holding, release] = medians(self.runs, |_| {
            let masters = self.load_items(&self.site(MASTER, "DE"), self.rows, false);
            let facts = self.load_sales(&self.shop(true), self.rows, 0);
            let site = self.shop(false);
            let holding = self.load_sales(&site, self.rows, self.rows);
            data::write(&site.path().join("new.csv"), "id", (0..SUPPLIERS).map(|id| new_id(id).to_string()));
            night(&[&site.db]);
            [masters, facts, holding, timed(&site, "load supplier new.csv", &format!("\"released\":{}", self.rows))]
        });
        report("Facts in five countries against masters in one", facts, masters);
        report("Releasing held facts against loading them into hold", release, holding);
        report("Releasing held facts against loading them straight in", release, facts);
    }

    fn small_jobs(&self) {
        let sites = [self.rows, self.rows / 100].map(|rows| {
            let site = self.shop(true);
            self.load_sales(&site, rows, 0);
            night(&[&site.db]);
            (site, rows)
        });
        let [large, small] = medians(9, |run| {
            sites.each_ref().map(|(site, rows)| {
                // Half are changes to documents from all over, and half are new.
                let documents = (0..500)
                    .map(|step| 1000 + (rows - 1000) / 500 * step)
                    .chain((0..500).map(|step| rows + 500 * run as u64 + step));
                data::sales(&site.path().join("delta.csv"), documents, run as u64 + 1);
                timed(site, "load sale delta.csv", "\"inserted\":500,\"updated\":500")
            })
        });
        report("A delta of 1,000 rows, in a warehouse 100 times larger", large, small);
        let [large, small] = medians(9, |run| {
            sites.each_ref().map(|(site, _)| {
                site.write(
                    "fix.csv",
                    format!("domain,country,new_id,old_id\nsupplier,DE,{},{}\n", new_id(0), [SUPPLIERS, 0][run % 2]),
                );
                timed(site, "import mappings fix.csv -m correction --accept-warnings", "\"moved\":1000")
            })
        });
        report("A mapping that moves 1,000 rows, in a warehouse 100 times larger", large, small);
        let of_each = |select: &str| {
            COUNTRIES
                .map(|country| {
                    format!(
                        "SELECT '{country}' AS country_code, {select} FROM dwh_{}.sale_loaded",
                        country.to_lowercase()
                    )
                })
                .join(" UNION ALL ")
        };
        let by_country = |rows: &str| format!("SELECT country_code, SUM(amount) FROM {rows} GROUP BY country_code");
        let queries =
            [by_country("dwh.sale"), by_country(&format!("({}) bare", of_each("amount"))), of_each("SUM(amount)")];
        let [view, tables, each] = medians(9, |_| {
            queries.each_ref().map(|query| {
                let start = Instant::now();
                assert_eq!(sites[0].0.db.sql(query).len(), COUNTRIES.len());
                Cost { seconds: start.elapsed().as_secs_f64(), mebibytes: 0 }
            })
        });
        report("A SUM by country through the view against the same over the bare tables", view, tables);
        report("The view's SUM against one SUM per bare table", view, each);
    }

    fn ranges(&self) {
        let sites = [self.rows * 10, self.rows / 10].map(|count| {
            let site = self.site("[domains.supplier]\nleading_zeros = \"ignore\"\n", "DE");
            let file = self.file(&format!("ids-{count}.csv"), |path| {
                data::write(path, "id", (1..=count).map(|id| (3 * id).to_string()))
            });
            let import = timed(&site, &format!("history ids supplier {file} --country DE"), "\"committed\":true");
            night(&[&site.db]);
            (site, count, import)
        });
        report("Importing 100 times the historic IDs, once", sites[0].2, sites[1].2);
        let [large, small] = medians(9, |_| {
            sites.each_ref().map(|(site, ..)| timed(site, "range check supplier 60000 69999", "\"collisions\":3334"))
        });
        report("A range check with its suggestion, among 100 times the IDs", large, small);
        let [large, small] = medians(9, |_| {
            sites.each_ref().map(|(site, count, _)| {
                timed(site, "range suggest supplier --size 10000", &format!("\"from\":\"{}\"", 3 * count + 1))
            })
        });
        report("A suggestion past all history, among 100 times the IDs", large, small);
    }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let rows = std::env::var("KEYBRIDGE_BENCH_ROWS").map_or(1_000_000, |rows| rows.parse().unwrap());
    let mut bench = Bench { server: None, rows, runs: timing::runs(), files: tempfile::tempdir().unwrap() };
    let parts = [
        ("scale", Bench::scale as fn(&Bench)),
        ("facts", Bench::facts),
        ("small", Bench::small_jobs),
        ("ranges", Bench::ranges),
        ("growth", Bench::growth),
    ];
    for server in [None].into_iter().chain(std::env::var("KEYBRIDGE_BENCH_POSTGRES").map(Some)) {
        let engine = if server.is_some() { "postgres" } else { "sqlite" };
        bench.server = server;
        println!("\n| {engine}, {rows} rows | Time | Against | Ratio | Peak memory |\n|---|---|---|---|---|");
        for (_, part) in
            parts.iter().filter(|(name, _)| words.iter().all(|word| format!("{engine} {name}").contains(word)))
        {
            part(&bench);
        }
    }
}
