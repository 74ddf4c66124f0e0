//! A small database of each stored format, for each engine, must open whole in every later release.
//!
//! A fixture is never edited. `cargo test --test release -- --ignored` writes the current format's when it
//! is released, with the `sqlite3` and `pg_dump` programs.

use std::process::Command;

use keybridge::backend::{Change, FORMAT, ImportOptions, Input, Intent, Workspace};
use keybridge::model::steward::StewardTable;

use crate::support::deadline::output;
use crate::support::{Engine, MAPPING, PURCHASE, RANGE, RETAIL, Site, fixture, restored};

on_both_engines!(every_format_opens_whole);

const RELEASED_FORMATS: [&str; 1] = ["1"];

fn every_format_opens_whole(engine: Engine) {
    for site in RELEASED_FORMATS.map(|format| restored(format, engine)) {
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
        // Nothing of the machine that wrote it.
        site.db.sql("UPDATE keybridge.changes SET author = 'fixture'");
        site.db.sql("UPDATE keybridge.runs SET author = 'fixture', request = '[null,null,null,false,false]'");

        let url = site.db.url().unwrap();
        let dump = match engine {
            Engine::Sqlite => output(Command::new("sqlite3").args([url, ".dump"])),
            Engine::Postgres => {
                output(Command::new("pg_dump").args(["--inserts", "--no-owner", "--no-privileges", url]))
            }
        };
        let dump = String::from_utf8(dump.stdout).unwrap();
        let statements =
            dump.lines().filter(|line| !line.is_empty() && !line.starts_with("--") && !line.starts_with('\\'));
        std::fs::create_dir_all(fixture(&FORMAT.to_string(), engine).with_file_name("")).unwrap();
        std::fs::write(
            fixture(&FORMAT.to_string(), engine),
            statements.fold(String::new(), |file, line| file + line + "\n"),
        )
        .unwrap();
        assert!(std::fs::metadata(fixture(&FORMAT.to_string(), engine)).unwrap().len() > 10_000);
    }
}
