//! Erasing personal values.

use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    no_table_keeps_an_erased_value,
    history_alone_is_erased_and_no_undo_restores_it,
    rows_without_a_key_stay_blank,
    a_new_column_brings_no_keyless_row_back,
    a_purged_fact_is_erased,
    keys_and_amounts_stay,
    held_rows_are_erased_and_adopted_tables_named,
    an_erasure_waits_for_approval
);

const SECRET: &str = "zzprivate";
const NAME: &str = "--column name -m request --accept-warnings";
const FACT: &str = "kind = 'fact'\nwindow = 'all'\namount = { column = 'net' }\nkeep = '1 day'";
const SALES: &str = "id = 'text'\nname = 'text'\nnet = 'decimal'";

fn customers(engine: Engine, top: &str) -> Site {
    let columns = "id = { domain = 'c' }\nname = { type = 'text', required = true }\nborn = 'date'\n\
                   loud = { type = 'text', compute = 'upper(name)' }";
    let feed = one_feed("label = 'name'", columns);
    Site::new(engine, &format!("{top}\n[domains.c]\nleading_zeros = 'ignore'\n{feed}"), "DE")
}

/// Searches every table, and on SQLite the files' bytes too.
#[track_caller]
fn assert_gone(site: &Site) {
    let tables = match site.db.engine {
        Engine::Sqlite => "SELECT name FROM sqlite_master WHERE type = 'table'",
        Engine::Postgres => {
            "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')"
        }
    };
    let files = std::fs::read_dir(site.path()).unwrap().map(|file| file.unwrap().path());
    let files = files.filter(|file| file.to_string_lossy().contains("keybridge.db"));
    let bytes: Vec<u8> = files.flat_map(|file| std::fs::read(file).unwrap()).collect();
    for table in site.db.sql(tables) {
        let rows = site.db.sql(&format!("SELECT * FROM {table}")).join("\n");
        assert!(!rows.to_lowercase().contains(SECRET), "{table} has {rows}");
    }
    assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains(SECRET), "the file has the value");
    site.verify();
}

fn no_table_keeps_an_erased_value(engine: Engine) {
    let site = customers(engine, "");
    site.history("t", "DE", "id,name\n8,Zzprivate Alias\n9,Zzprivate Old\n7,Beech\n", "").ok();
    site.load("t", "id,name,born\n1,Zzprivate One,\n2,Aspen,\n", "--as-of 2026-01-01").ok();
    let mappings = "domain,country,new_id,old_id,role,note\nc,DE,1,9,,is Zzprivate Old\nc,DE,1,8,alias,\n";
    site.import("mappings", mappings, "--accept-warnings").ok();
    let extract = "id,name,born\n1,Zzprivate Two,1970-01-01\n2,Aspen,\n";
    site.load("t", extract, "--as-of 2026-01-02").ok();
    let ragged = "id,name,born\n1,Zzprivate Three,,extra\n2,Aspen,\n";
    let misdated = "id,name,born\n1,Zzprivate Two,Zzprivate day\n2,Aspen,\n";
    site.load("t", ragged, "--allow-rejects").exits(3);
    site.load("t", misdated, "--allow-rejects").exits(3);
    site.run("erase t 1 --column name -m request").refused(&["irreversible"]);
    let change = site.run(&format!("erase t 001 --column born {NAME}")).ok().change();
    assert_gone(&site);
    site.load("t", ragged, "--allow-rejects").exits(3);
    for extract in [extract, misdated] {
        site.load("t", extract, "").ok().counts("unchanged=2");
    }
    site.run(&format!("undo {change} -m test --accept-warnings")).exits(1).says("cannot be undone");
    site.expect("SELECT name FROM dwh.t WHERE name IS NOT NULL", &["Aspen", "Beech"]);
    assert_gone(&site);
}

fn history_alone_is_erased_and_no_undo_restores_it(engine: Engine) {
    let site = customers(engine, "");
    site.history("t", "DE", "id,name\n9,Zzprivate Old\n", "").ok();
    let corrected = "id,name\n9,Zzprivate New\n";
    let change = site.history("t", "DE", corrected, "--accept-warnings").ok().change();
    site.run(&format!("erase t --country DE --old 9 {NAME}")).ok();
    site.run(&format!("undo {change} -m test --accept-warnings")).ok();
    site.history("t", "DE", corrected, "--accept-warnings").ok();
    assert_gone(&site);
}

fn rows_without_a_key_stay_blank(engine: Engine) {
    let feed = one_feed("kind = 'fact'\nmode = 'slice'\nslice = ['id']\namount = { column = 'net' }", SALES);
    let site = Site::new(engine, &feed.replace("key = [\"id\"]", ""), "DE");
    site.load("t", "id,name,net\na,Zzprivate,5\na,Aspen,7\n", "").ok();
    site.run("erase t --where name=Zzprivate --column name -m Zzprivate --accept-warnings").ok();
    site.load("t", "id,name,net\na,Aspen,7\na,Zzprivate,5\na,Beech,1\n", "").ok().counts("inserted=1 unchanged=2");
    assert_gone(&site);
}

fn a_new_column_brings_no_keyless_row_back(engine: Engine) {
    let feed = one_feed("kind = 'fact'\nmode = 'slice'\nslice = ['id']", &format!("{SALES}\ntown = 'text'"));
    let site = Site::new(engine, &feed.replace("key = [\"id\"]", ""), "DE");
    let extract = "id,name,net,town\na,Zzprivate,5,Ulm\na,Aspen,7,Hof\n";
    site.load("t", extract, "").ok();
    site.run(&format!("erase t --where name=Zzprivate {NAME}")).ok();
    let definition = std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap();
    let added = "town = 'text'\nsender = { type = 'text', value = 'N' }";
    site.write("keybridge.toml", definition.replace("town = 'text'", added));
    site.run("apply --accept-warnings").ok();
    site.load("t", extract, "--again").ok();
    assert_gone(&site);
    site.run("erase t --where town=Ulm --column town -m request --accept-warnings").ok();
    site.load("t", extract, "--again").ok().counts("unchanged=2");
    site.expect("SELECT name, town, sender FROM dwh.t WHERE town IS NOT NULL", &["Aspen|Hof|N"]);
    assert_gone(&site);
}

fn a_purged_fact_is_erased(engine: Engine) {
    let site = Site::new(engine, &one_feed(FACT, SALES), "DE");
    let extract = "id,name,net\na,Zzprivate,5\nb,Aspen,7\n";
    site.load("t", extract, "--as-of 2020-01-01").ok();
    site.run("purge").ok();
    site.load("t", "id,name,net\na,Zzprivate,5\nb,Zzprivate Too,8\n", "").ok();
    site.run(&format!("erase t --where name=Zzprivate {NAME}")).ok();
    site.run(&format!("erase t b {NAME}")).ok();
    site.run("runs undo 2 -m test --accept-warnings").ok();
    site.load("t", extract, "--again").ok().counts("unchanged=2");
    assert_gone(&site);
}

fn keys_and_amounts_stay(engine: Engine) {
    let site = Site::new(engine, &one_feed(FACT, SALES), "DE");
    site.run("erase t a --column id -m test").exits(2).says("is part of the key");
    site.run("erase t a --column net -m test").exits(2).says("is the amount");
    site.run(&format!("erase t --where name= {NAME}")).exits(2).says("names no record");
    site.run(&format!("erase t a {NAME}")).exits(1).says("no such record");
}

fn an_erasure_waits_for_approval(engine: Engine) {
    let site = customers(engine, "");
    site.load("t", "id,name,born\n1,Zzprivate,\n", "").ok();
    let definition = std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap();
    site.write("keybridge.toml", format!("approval = true\n{definition}"));
    site.run("apply --accept-warnings").ok();
    let proposal = site.run(&format!("erase t --where name=Zzprivate {NAME}")).ok().json["proposal"].clone();
    site.expect("SELECT name FROM dwh.t", &["Zzprivate"]);
    assert!(!site.run("proposal list").ok().said.contains("Zzprivate"));
    site.db.sql("UPDATE keybridge.changes SET author = 'another steward'");
    site.run(&format!("proposal approve {proposal}")).ok();
    assert_gone(&site);
}

fn held_rows_are_erased_and_adopted_tables_named(engine: Engine) {
    let site = customers(engine, "");
    site.db.sql("CREATE TABLE old_customers (id text, name text)");
    site.db.sql("INSERT INTO old_customers VALUES ('1', 'Beech')");
    site.run("history adopt t old_customers --country DE --accept-warnings").ok();
    site.load("t", "id,name,born\n1,Zzprivate,\n", "").ok().counts("held=1");
    site.run(&format!("erase t 1 {NAME}")).ok().says("old_customers is adopted");
    site.expect("SELECT name FROM old_customers", &["Beech"]);
    assert_gone(&site);
}
