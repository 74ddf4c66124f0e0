//! The interface's speed, measured on the real program through a pseudo-terminal.
//!
//!     cargo bench --bench interface -- [--size N] [--database URL] [--folder DIR]
//!
//! The workspace has N mappings, 10 N historic IDs and N held rows; the budgets are for N = 1,000,000. The database
//! must be empty, unless `--folder` names a workspace that an earlier run made with it. Memory and CPU need Linux.

#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../tests/tui/pty.rs"]
mod pty;
#[allow(dead_code)]
#[path = "../tests/support"]
mod support {
    pub mod deadline;
}

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use keybridge::backend::{
    Change, Dataset, HistoryCountry, ImportOptions, Input, Intent, LoadRequest, Query, Workspace,
};
use keybridge::model::steward::StewardTable;
use keybridge::model::words::grouped;
use pty::Pty;

const DEFINITION: &str = r#"
[domains.supplier]
leading_zeros = "ignore"
stored_as = "bigint"

[feeds.supplier]
kind = "master"
source = "suppliers.csv"
mode = "delta"
key = ["id"]
country = "DE"
label = "name"
columns = { id = { domain = "supplier" }, name = "text" }

[feeds.purchase]
kind = "fact"
source = "purchases.csv"
mode = "delta"
key = ["document"]
country = "DE"
amount = { column = "amount" }
columns = { document = "integer", supplier = { references = "supplier" }, amount = "decimal" }
"#;

const FIRST_NEW_ID: u64 = 1_000_000_000;
const RUNS: usize = 7;
const KEY_PRESSES: usize = 500;
const IDLE: Duration = Duration::from_secs(10);
const ESC: &str = "\x1b";

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 20_000)]
    size: u64,
    #[arg(long)]
    database: Option<String>,
    /// Keeps the workspace, for the next run.
    #[arg(long)]
    folder: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Options { size, database, folder, .. } = Options::parse();
    let scratch = tempfile::tempdir().unwrap();
    let folder = folder.unwrap_or_else(|| scratch.path().join("workspace"));
    generate(&folder, database.as_deref(), size);
    let start = || Pty::start(&folder, database.as_deref(), scratch.path(), &[]);

    let engine = if database.is_some() { "PostgreSQL" } else { "SQLite" };
    println!("{engine}: {0} mappings, {1} historic IDs, {0} held rows\n", grouped(size), grouped(size * 10));
    println!("| | Measured | Budget |\n|---|---|---|");
    let starts = (0..RUNS).map(|_| {
        let began = Instant::now();
        let mut program = start();
        program.wait_for("rows held");
        began.elapsed()
    });
    report("Start to the first usable screen", median(starts), 200);

    let mut program = start();
    program.wait_for("rows held").send("2").wait_for(&format!(" of {}", grouped(size)));
    report("A key press to its frame, 99th percentile", key_presses(&mut program), 16);
    report("A page", median((0..RUNS).map(|_| page(&start, "2", &FIRST_NEW_ID.to_string()))), 50);
    report("A page of held groups", median((0..RUNS).map(|_| page(&start, "5", "supplier not loaded"))), 50);
    look_ups(&mut program, size);
    idle(&mut program);

    // The load writes every purchase anew, so that it lasts.
    let stamp = std::process::id();
    write(&folder, "purchases.csv", "document,supplier,amount", size, |row| {
        format!("{row},{},{stamp}.50", 2 * FIRST_NEW_ID + row % 1000)
    });
    program
        .send("6n")
        .wait_for("All feeds")
        .send("purchase\r")
        .wait_for("Preview:")
        .send("\x13")
        .wait_for("Loading purchase");
    program.send("2g");
    let presses = key_presses(&mut program);
    let lasted = program.screen().contents().contains("Loading purchase");
    report(
        if lasted { "A key press while a load runs, 99th percentile" } else { "The same, but the load ended first" },
        presses,
        16,
    );
    program.wait_until("the load's end", |screen| !screen.contents().contains("Loading purchase"));
    println!("| Peak memory with that load | {} MiB | |", peak_memory(&program));
}

fn report(what: &str, measured: Duration, budget: u64) {
    let missed = if measured > Duration::from_millis(budget) { " (missed)" } else { "" };
    println!("| {what} | {:.1} ms{missed} | {budget} ms |", measured.as_secs_f64() * 1000.0);
}

fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    times[times.len() / 2]
}

fn timed(program: &mut Pty, keys: &str, shown: &str) -> Duration {
    let began = Instant::now();
    program.send(keys).wait_for(shown);
    began.elapsed()
}

/// Goes down the mappings from the first; the frame is there when it shows the new position.
fn key_presses(program: &mut Pty) -> Duration {
    program.wait_for(" 1 of ");
    let mut times: Vec<Duration> =
        (2..KEY_PRESSES + 2).map(|row| timed(program, "j", &format!(" {row} of "))).collect();
    times.sort();
    times[KEY_PRESSES * 99 / 100]
}

/// A screen's first page, in a program that has not shown it before.
fn page(start: &impl Fn() -> Pty, screen: &str, shown: &str) -> Duration {
    timed(start().wait_for("rows held"), screen, shown)
}

fn look_ups(program: &mut Pty, size: u64) {
    let (first, last) = (FIRST_NEW_ID.to_string(), (FIRST_NEW_ID + size - 1).to_string());
    let ends = (0..RUNS).map(|_| timed(program.send("g").wait_for(&first), "G", &last));
    report("The jump to the end", median(ends), 50);

    let pasted = |text: String| format!("\x1b[200~{text}\x1b[201~");
    let spread = |run: usize| (size / 2 + run as u64 * 997) % size;
    let filters = (0..RUNS).map(|run| {
        let filter = pasted(format!("domain=supplier country=DE new_id={}", FIRST_NEW_ID + spread(run)));
        let time = timed(program.send("/").wait_for("column=value"), &filter, " 1 of 1 ");
        program.send(ESC).wait_for(&first);
        time
    });
    report("A look-up by key in a grid", median(filters), 50);
    let explained = (0..RUNS).map(|run| {
        let time = timed(program.send("w").wait_for("What is"), &pasted((spread(run) + 1).to_string()), "stored as");
        program.send(ESC).wait_until("the look-up to close", |screen| !screen.contents().contains("What is"));
        time
    });
    report("What an ID is", median(explained), 50);
    let checks = (0..RUNS).map(|run| {
        program.send(&format!("4a\t\t\t\t{}\t", run + 1)).wait_for("›To");
        let time = timed(program, &pasted((size * 10).to_string()), "would be overwritten");
        program.send(ESC).wait_until("the form to close", |screen| !screen.contents().contains("New range"));
        time
    });
    report("The first answer of a range check", median(checks), 50);
}

/// The poll for other people's commits is all that runs.
fn idle(program: &mut Pty) {
    program.send("2g").wait_for(" 1 of ");
    std::thread::sleep(Duration::from_secs(2));
    let ticks = |program: &Pty| -> u64 {
        process_file(program, "stat").split(' ').skip(13).take(2).filter_map(|ticks| ticks.parse::<u64>().ok()).sum()
    };
    let before = ticks(program);
    std::thread::sleep(IDLE);
    println!(
        "| CPU in {} s of idling, counted in steps of 10 ms | {} ms | none |",
        IDLE.as_secs(),
        (ticks(program) - before) * 10
    );
    println!("| Peak memory | {} MiB | 100 MiB |", peak_memory(program));
}

fn process_file(program: &Pty, name: &str) -> String {
    fs::read_to_string(format!("/proc/{}/{name}", program.child.process_id().unwrap())).expect("Linux")
}

fn peak_memory(program: &Pty) -> u64 {
    let status = process_file(program, "status");
    status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok()).unwrap()
        / 1024
}

fn write(folder: &Path, name: &str, header: &str, rows: u64, row: impl Fn(u64) -> String) -> Input {
    let mut file = BufWriter::new(File::create(folder.join(name)).unwrap());
    std::iter::once(header.to_owned()).chain((0..rows).map(row)).for_each(|line| writeln!(file, "{line}").unwrap());
    Input::Files(vec![folder.join(name)])
}

fn generate(folder: &Path, database: Option<&str>, size: u64) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("keybridge.toml"), DEFINITION).unwrap();
    let mut backend = Workspace::open(folder, database).unwrap().connect().unwrap();
    if backend.count(&Query::of(Dataset::Runs)).unwrap() >= 2 {
        return;
    }
    let import = |table, input| Change::Import { table, input, options: ImportOptions::default() };
    let history = write(folder, "ids.csv", "id,label", size * 10, |row| format!("{},Supplier {row}", row + 1));
    let mappings = write(folder, "mappings.csv", "domain,country,new_id,old_id", size, |row| {
        format!("supplier,DE,{},{}", FIRST_NEW_ID + row, row + 1)
    });
    write(folder, "suppliers.csv", "id,name", size, |row| format!("{},Supplier {row}", FIRST_NEW_ID + row));
    write(folder, "purchases.csv", "document,supplier,amount", size, |row| {
        format!("{row},{},12.50", 2 * FIRST_NEW_ID + row % 1000)
    });
    let (domain, country) = ("supplier".into(), HistoryCountry::Code("DE".into()));
    for (what, change) in [
        ("countries", import(StewardTable::Countries, write(folder, "countries.csv", "country", 1, |_| "DE".into()))),
        ("history", Change::HistoryIds { domain, input: history, country, options: ImportOptions::default() }),
        ("mappings", import(StewardTable::Mappings, mappings)),
    ] {
        eprintln!("importing {what}");
        let outcome = backend
            .commit(&change, &Intent { reason: "benchmark".into(), accept_warnings: true, ..Intent::default() })
            .unwrap();
        assert!(!outcome.blocked, "{:?}", outcome.findings.first());
    }
    for feed in ["supplier", "purchase"] {
        eprintln!("loading {feed}");
        assert_eq!(
            backend.load(&LoadRequest { feed: feed.into(), ..LoadRequest::default() }).unwrap().remove(0).refusal,
            None
        );
    }
    assert_eq!(backend.held_count().unwrap(), size);
}
