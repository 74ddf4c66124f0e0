//! A small database of each stored format, for each engine, must open whole in every later release.
//!
//! A released fixture is never edited. `cargo test --test release -- --ignored` writes the current format's, with the
//! `sqlite3` and `pg_dump` programs.

use std::process::Command;

use keybridge::backend::{Change, FORMAT, ImportOptions, Input, Intent, Workspace};
use keybridge::model::steward::StewardTable;

use crate::support::deadline::output;
use crate::support::{Engine, MAPPING, PURCHASE, RANGE, RETAIL, Site, fixture, restored};

on_both_engines!(every_format_opens_whole, what_deliveries_left_opens_whole);

const FORMATS: [&str; 2] = ["1", "2"];
/// Those that have a journal, and so a second fixture.
const FORMATS_WITH_DELIVERIES: [&str; 1] = ["2"];

const POINT_OF_SALE: &str = r#"
[feeds.pos]
kind = "fact"
mode = "slice"
slice = ["week"]
key = ["week", "line"]
keep = "35 days"
country = "DE"
amount = { column = "net" }
[feeds.pos.columns]
week = "date"
line = "integer"
shop = "text"
supplier = { references = "supplier", codes = "shop" }
net = "decimal"
"#;
const POS: &str = "week,line,shop,supplier,net\n";
const SUPPLIERS: &str = "id,name\n500,Elm\n501,Fir\n";

fn every_format_opens_whole(engine: Engine) {
    for site in FORMATS.map(|format| restored(format, engine)) {
        site.verify();
        let new_purchases =
            "SELECT country_code, doc, supplier, supplier_global, amount FROM dwh.purchase WHERE doc > 100";
        site.expect(new_purchases, &["DE|101|1001|700001|40.25", "DE|103|-1|700003|3"]);
        site.expect(
            "SELECT name FROM dwh.supplier_versions WHERE id_key = 'DE:1001'",
            &["Aspen Foods", "Aspen AG", "Aspen SE"],
        );
        site.expect("SELECT id, name FROM dwh_at.supplier WHERE id < 10", &["5|Elm Trading"]);
        site.expect("SELECT doc, _causes FROM dwh.purchase_held", &["102|missing_master", "104|discarded"]);
        site.expect("SELECT name, \"from\", \"to\" FROM ref.ranges", &["new|700000|799999"]);
        assert_eq!(site.held(), ["purchase invalid much - 1", "purchase missing_master 700002 DE 1"]);
        assert_eq!(site.run("runs").json["runs"].as_array().unwrap().len(), 3);
        site.run("range check supplier 9 9 --country HR").exits(1).says("Listed Only");
        site.run("proposal list").ok().says("add Serbia");

        // Hashes, waits, the log and the proposal still work.
        site.load("supplier", "id,name\n700001,Aspen SE\n700002,Birch\n", "").ok().counts("unchanged=1 inserted=1");
        assert_eq!(site.held()[1], "purchase ready - DE 1");
        site.run("proposal approve 12").ok();
        site.run("undo 7 -m test --accept-warnings --dry-run").ok().says("\"moved\":");
        site.verify();
    }
}

#[test]
#[ignore = "writes the fixtures"]
fn write_the_current_formats_fixtures_for_sqlite_and_postgres() {
    for engine in [Engine::Sqlite, Engine::Postgres] {
        let definition = RETAIL.replace("kind = \"fact\"", "kind = \"fact\"\nrelease = \"manual\"");
        let site = Site::new(engine, &definition, "DE HR AT").with_history();
        site.db.sql("CREATE TABLE kreditor AS SELECT 5 AS id, CAST('Elm Trading' AS text) AS name");
        site.run("history adopt supplier kreditor --country AT").ok();
        site.run(&format!("history ids supplier {} --country HR", site.write("ids.csv", "id,label\n9,Listed Only\n")))
            .ok();
        assert_eq!(site.import("mappings", &format!("{MAPPING}supplier,DE,700001,1001,\n"), "").change(), 7);
        site.import("ranges", &format!("{RANGE}supplier,new,700000,799999\n"), "").ok();
        site.load("supplier", "id,name\n700001,Aspen AG\n", "--as-of 2026-01-01").ok();
        site.load("supplier", "id,name\n700001,Aspen SE\n", "--as-of 2026-01-02").ok();
        let purchases = ["40.25", "2", "3", "4", "much"]
            .iter()
            .zip(1..)
            .map(|(amount, n)| format!("10{n},70000{n},1000,2026-01-05,{amount}\n"));
        site.load(
            "purchase",
            &purchases.fold(PURCHASE.to_owned(), |file, line| file + line.as_str()),
            "--as-of 2026-01-05",
        )
        .exits(3);
        site.run("held release --feed purchase --value 700003 --as unassigned -m test").ok();
        site.run("held discard --feed purchase --value 700004 -m test").ok();
        site.write("keybridge.toml", format!("approval = true\n{definition}"));
        site.run("apply").ok();
        let change = Change::Import {
            table: StewardTable::Countries,
            input: Input::Pasted("RS".into()),
            options: ImportOptions::default(),
        };
        let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
        assert_eq!(
            backend.commit(&change, &Intent { reason: "add Serbia".into(), ..Intent::default() }).unwrap().proposal,
            Some(12)
        );
        write_fixture(&site, &FORMAT.to_string(), engine);
    }
}

fn what_deliveries_left_opens_whole(engine: Engine) {
    for site in FORMATS_WITH_DELIVERIES.map(|format| restored(&format!("{format}-deliveries"), engine)) {
        site.verify();
        let sales = "SELECT week, line, supplier, net FROM dwh.pos";
        site.expect(sales, &["2020-01-06|1|500|10", "2020-01-13|1|500|21"]);
        site.expect("SELECT week, line FROM ods.pos", &["2020-01-13|1", "2020-01-13|2"]);
        assert_eq!(site.held(), ["pos unknown_code North|N-2 DE 1"]);
        site.run("held").ok().says("asked North");
        site.run("runs undo 2 -m test --accept-warnings").exits(1).says("was purged");

        // The erasure, the purged row, the mend and the slices still work.
        site.load("supplier", SUPPLIERS, "").ok().counts("unchanged=2");
        site.expect("SELECT id, name FROM dwh.supplier WHERE id > 0", &["500|Elm", "501|"]);
        site.import("codes", "domain,partner,code,id\nsupplier,North,N-1,501\n", "--accept-warnings").ok();
        site.load("pos", &format!("{POS}2020-01-13,1,North,N-1,20\n"), "--allow-deletes")
            .ok()
            .counts("unchanged=1 deleted=1");
        site.expect(sales, &["2020-01-06|1|501|10", "2020-01-13|1|501|21"]);
        site.verify();
    }
}

#[test]
#[ignore = "writes the fixtures"]
fn write_the_current_formats_fixtures_of_deliveries_for_sqlite_and_postgres() {
    for engine in [Engine::Sqlite, Engine::Postgres] {
        let site = Site::new(engine, &[RETAIL, POINT_OF_SALE].concat(), "DE");
        let change = |command: &str| site.run(&format!("{command} -m test --accept-warnings")).ok();
        site.load("supplier", SUPPLIERS, "--as-of 2020-01-01").ok();
        change("erase supplier 501 --column name");
        site.import("codes", "domain,partner,code,id\nsupplier,North,N-1,500\n", "").ok();
        site.load("pos", &format!("{POS}2020-01-06,1,North,N-1,10\n"), "--as-of 2020-01-07").ok();
        site.run("purge").ok();
        site.load("pos", &format!("{POS}2020-01-13,1,North,N-1,20\n2020-01-13,2,North,N-2,5\n"), "").ok();
        site.load("pos", &format!("{POS}2020-01-20,1,North,N-1,999\n"), "").ok();
        change("runs undo 4");
        change("held mend --feed pos --key 2020-01-13|1 --set net=21");
        site.run_args(&["held", "note", "--feed", "pos", "-m", "asked North"]).ok();
        site.load("supplier", SUPPLIERS, "").ok();
        write_fixture(&site, &format!("{FORMAT}-deliveries"), engine);
    }
}

fn write_fixture(site: &Site, name: &str, engine: Engine) {
    // Nothing of the machine that wrote it.
    for table in ["changes", "runs", "held_notes"] {
        site.db.sql(&format!("UPDATE keybridge.{table} SET author = 'fixture'"));
    }
    let url = site.db.url().unwrap();
    let dump = match engine {
        Engine::Sqlite => output(Command::new("sqlite3").args([url, ".dump"])),
        Engine::Postgres => output(Command::new("pg_dump").args(["--inserts", "--no-owner", "--no-privileges", url])),
    };
    // Nor its clock, which may be ahead of that of a machine that loads into the fixture.
    let today = chrono::Utc::now().date_naive().to_string();
    let dump = String::from_utf8(dump.stdout)
        .unwrap()
        .replace(site.path().to_str().unwrap(), ".")
        .replace(&today, "2026-02-01");
    let is_statement = |line: &&str| !line.is_empty() && !line.starts_with("--") && !line.starts_with('\\');
    let statements = dump.lines().filter(is_statement).fold(String::new(), |file, line| file + line + "\n");
    assert!(statements.len() > 10_000);
    std::fs::write(fixture(name, engine), statements).unwrap();
}
