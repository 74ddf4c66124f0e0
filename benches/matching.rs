//! The time and memory of `keybridge match --json`, and the workbench's time for a key at a tenth of the size:
//! `cargo bench --bench matching`, with GNU time installed.
//!
//! Runs on SQLite, and on the server in KEYBRIDGE_BENCH_POSTGRES if that is set. KEYBRIDGE_BENCH_ROWS replaces the
//! million.

#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../tests/tui/driver.rs"]
mod driver;
#[path = "../tests/support/mod.rs"]
mod support;

use std::fmt::Write;
use std::fs::File;
use std::io::BufReader;
use std::process::Command;
use std::time::Instant;

use driver::Tui;
use keybridge::backend::Workspace;
use serde::Deserialize;
use support::{Engine, Scratch, Site, one_feed};

#[derive(Deserialize)]
struct Answer {
    cut_short: usize,
    matches: Vec<Pair>,
}

#[derive(Deserialize)]
struct Pair {
    old_id: String,
    new_id: String,
    sure: bool,
}

/// The old and the new file. The old ID `n` is the new ID `9 * size - n`, under a name that is spelt otherwise.
fn files(size: usize) -> (String, String) {
    let mut dice = fastrand::Rng::with_seed(1);
    let word = |dice: &mut fastrand::Rng| -> String {
        let syllable = |dice: &mut fastrand::Rng| [b"bdfgklmnprstvz"[dice.usize(..14)], b"aeiou"[dice.usize(..5)]];
        (0..dice.usize(2..=4)).flat_map(|_| syllable(dice)).map(char::from).collect()
    };
    let words: Vec<String> = (0..40_000).map(|_| word(&mut dice)).collect();
    let (mut old, mut new) = ("id,name,city\n".to_owned(), Vec::new());
    for id in 1..=size {
        let [first, second, city] = [words.len(), words.len(), 500].map(|among| &words[dice.usize(..among)]);
        let trade = ["Foods", "Bau", "Handel"][dice.usize(..3)];
        writeln!(old, "{id},{first} {second} {trade} GmbH,{city}").unwrap();
        let name = match dice.u8(..3) {
            0 => format!("{first} {second} {trade}"),
            1 => format!("{trade} {second} {first} AG"),
            _ => format!("{} {second} {trade} KG", &first[1..]),
        };
        new.push(format!("{},{name},{city}\n", 9 * size - id));
    }
    dice.shuffle(&mut new);
    (old, format!("id,name,city\n{}", new.concat()))
}

fn measure(database: Scratch, size: usize) -> Site {
    let feed = one_feed("label = 'name'", "id = { domain = 'd' }\nname = 'text'\ncity = 'text'");
    let site = Site::on(database, &format!("[domains.d]\nleading_zeros = 'ignore'\n{feed}"), "DE");
    let (old, new) = files(size);
    site.history("t", "DE", &old, "").ok();
    site.load("t", &new, "").ok();
    if site.db.engine == Engine::Postgres {
        site.db.sql("VACUUM ANALYZE");
    }

    let (peak, output, program) = (site.path().join("peak"), site.path().join("matches.json"), site.command());
    let mut command = Command::new("time");
    command.args(["-q", "-f", "%M", "-o"]).arg(&peak).arg(program.get_program()).args(["match", "d", "--json"]);
    command.current_dir(site.path()).envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let start = Instant::now();
    assert!(command.stdout(File::create(&output).unwrap()).status().unwrap().success());
    let seconds = start.elapsed().as_secs_f64();
    let mebibytes = std::fs::read_to_string(peak).unwrap().trim().parse::<u64>().unwrap() / 1024;

    let Answer { cut_short, matches } = serde_json::from_reader(BufReader::new(File::open(output).unwrap())).unwrap();
    let is_right =
        |pair: &&Pair| pair.old_id.parse::<usize>().unwrap() + pair.new_id.parse::<usize>().unwrap() == 9 * size;
    let f1 = 2.0 * matches.iter().filter(is_right).count() as f64 / (size + matches.len()) as f64;
    let sure = matches.iter().filter(|pair| pair.sure).count();
    let wrong = matches.iter().filter(|pair| pair.sure && !is_right(pair)).count();
    let engine = site.db.engine;
    println!("| {engine:?} | {size} | {seconds:.1} s | {mebibytes} MiB | {f1:.4} | {sure} | {wrong} | {cut_short} |");
    site
}

/// From each key to its drawn frame. The queue is computed before.
fn keys(site: &Site) {
    let mut tui = Tui::open(Workspace::open(site.path(), site.db.url()).unwrap(), site.path().join("drafts"));
    tui.resize(160, 45).keys("9").sees("Candidate 1");
    println!("\n| Key | Median | Slowest |");
    for (key, then) in [("j", ""), ("{Tab}", ""), ("a", ""), ("r", ""), ("x", ""), ("A", "u")] {
        let mut times = Vec::new();
        for _ in 0..51 {
            let start = Instant::now();
            tui.press(key).draw();
            times.push(start.elapsed());
            tui.settle().keys(then);
        }
        times.sort();
        println!("| {key} | {:.1?} | {:.1?} |", times[times.len() / 2], times[times.len() - 1]);
    }
    tui.keys("A");
    let start = Instant::now();
    tui.press("{Ctrl+S}").draw();
    println!("| Ctrl+S after A | {:.1?} | |", start.elapsed());
}

fn main() {
    let most = std::env::var("KEYBRIDGE_BENCH_ROWS").map_or(1_000_000, |rows| rows.parse().unwrap());
    println!("| Engine | Records a side | Time | Peak memory | F1 | Sure | Sure and wrong | Cut short |");
    let mut smaller = None;
    for size in [most / 10, most] {
        smaller.get_or_insert(measure(Scratch::new(Engine::Sqlite), size));
        if let Ok(server) = std::env::var("KEYBRIDGE_BENCH_POSTGRES") {
            measure(Scratch::on_server(&server), size);
        }
    }
    smaller.iter().for_each(keys);
}
