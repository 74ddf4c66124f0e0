//! On PostgreSQL, a feed's tables get their keys with its first load.

use crate::support::deadline::{in_background, receive, wait_until};
use crate::support::{Engine, Site, one_feed, postgres};
use crate::team::Team;

const OUR_TABLES: &str = "pg_class c JOIN keybridge.objects o \
    ON c.oid = to_regclass(quote_ident(o.schema_name) || '.' || quote_ident(o.name)) WHERE c.relkind = 'r'";
const COLUMNS: &str = "id = 'text'\nsize = 'integer'";

#[track_caller]
fn expect_without_key(site: &Site, count: &str) {
    let lacks_one = "(relreplident <> 'd' OR c.oid NOT IN (SELECT indrelid FROM pg_index WHERE indisprimary))";
    site.expect(&format!("SELECT COUNT(*) FROM {OUR_TABLES} AND {lacks_one}"), &[count]);
}

fn unloaded() -> Site {
    let site = Site::new(Engine::Postgres, &one_feed("country = 'all'", COLUMNS), "DE");
    expect_without_key(&site, "5");
    site
}

#[test]
fn every_postgres_table_with_rows_has_one_key() {
    let site = unloaded();
    site.db.sql("CREATE UNIQUE INDEX users_own ON dwh_de.t_loaded (id)");
    site.load("t", "id,size\n1,5\n", "").ok();
    expect_without_key(&site, "0");
    site.db.sql("DROP INDEX dwh_de.users_own");
    site.import("countries", "country\nHR\n", "").ok();
    site.write("keybridge.toml", one_feed("country = 'all'", &COLUMNS.replace("integer", "decimal")));
    site.run("apply --accept-warnings").ok();
    site.run("rebuild").ok();
    expect_without_key(&site, "0");
    let keys = "SELECT COUNT(*) FROM pg_index WHERE indisunique AND indrelid = c.oid";
    site.expect(&format!("SELECT DISTINCT ({keys}) FROM {OUR_TABLES}"), &["1"]);
}

/// A mend may then bring the feed's first row.
#[test]
fn postgres_tables_that_are_made_after_a_run_of_rejects_have_keys() {
    let site = unloaded();
    site.load("t", "id,size\n1,five\n", "--allow-rejects").exits(3).counts("rejected=1");
    site.import("countries", "country\nHR\n", "").ok();
    expect_without_key(&site, "0");
}

#[test]
fn the_grants_script_makes_the_keys_that_a_postgres_loader_could_not() {
    let site = unloaded();
    let script = site.run("grants --reader r --loader l --steward s").ok().json["text"].as_str().unwrap().to_owned();
    let team = Team::of(site);
    expect_without_key(&team, "0");
    let again: Vec<_> = script.lines().filter(|line| line.contains("INDEX")).collect();
    team.db.sql(&again.join("\n"));
}

#[test]
fn a_report_on_postgres_neither_waits_for_a_key_nor_holds_the_load_up() {
    let site = unloaded();
    site.db.sql("CREATE PUBLICATION mirror FOR ALL TABLES");
    let url = site.db.url().unwrap().to_owned();
    let report = in_background(move || postgres(&url, "BEGIN; SELECT * FROM dwh.t; SELECT pg_sleep(300)"));
    let sleeping = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
    wait_until("the report runs", || !site.db.sql(&format!("SELECT 1 {sleeping}")).is_empty());
    site.load("t", "id,size\n1,5\n", "").ok();
    site.load("t", "id,size\n1,6\n", "").ok().counts("updated=1");
    expect_without_key(&site, "1");
    assert!(site.db.try_sql("INSERT INTO dwh_de.t_loaded SELECT * FROM dwh_de.t_loaded").is_err());
    site.db.sql(&format!("SELECT pg_cancel_backend(pid) {sleeping}"));
    receive("the report", &report).unwrap_err();
    site.load("t", "id,size\n1,7\n", "").ok();
    expect_without_key(&site, "0");
}
