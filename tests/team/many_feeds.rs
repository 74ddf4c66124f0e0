//! 60 feeds in 25 countries, on a PostgreSQL whose table of locks has its default size.

use std::process::Stdio;

use crate::server::Server;
use crate::support::deadline::{finish, wait_until};
use crate::support::{Engine, Scratch, Site};

on_both_engines!(columns_are_added_to_every_table_and_keep_its_rows);

pub const COUNTRIES: &str = "DE AT HR SI BA FR IT ES PT NL BE PL CZ SK HU RO BG GR SE DK FI NO IE LT LV";
const ACCEPT: &str = "--accept-warnings";

fn masters(count: usize) -> String {
    let master = |n| {
        format!(
            "[domains.f{n}]\nleading_zeros = 'ignore'\n[feeds.f{n}]\nkind = 'master'\nmode = 'full'\nkey = ['id']\n\
             country = 'all'\nsource = 'rows.csv'\n[feeds.f{n}.columns]\nid = {{ domain = 'f{n}' }}\nname = 'text'\n"
        )
    };
    (0..count).map(master).collect()
}

fn country_list(codes: &str) -> String {
    format!("country\n{}\n", codes.replace(' ', "\n"))
}

/// The numbers of relations, of schemas and of objects on record.
fn census(site: &Site) -> Vec<String> {
    site.db.sql(
        "SELECT (SELECT COUNT(*) FROM pg_class), (SELECT COUNT(*) FROM pg_namespace), COUNT(*) FROM keybridge.objects",
    )
}

#[test]
#[ignore = "takes minutes"]
fn sixty_feeds_in_25_countries_fit_a_default_postgres() {
    let server = Server::start();
    let site = Site::on(Scratch::on_server(&server.url()), &masters(60), "");
    site.expect("SHOW max_locks_per_transaction", &["64"]);
    site.import("countries", &country_list(COUNTRIES), "--dry-run").ok();
    site.expect("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'dwh%'", &[]);
    site.import("countries", &country_list(COUNTRIES), "").change();
    site.write("rows.csv", "id,name\n5,Aspen\n");
    site.run("load").ok();

    let grown = masters(61).replacen("name = 'text'", "name = 'text'\ncity = 'text'", 1);
    site.write("keybridge.toml", grown + "[publish.bi]\nurl_env = 'BI_URL'\n");
    site.run("apply").change();
    site.import("countries", "country\nEE\n", ACCEPT).change();
    site.db.sql("DELETE FROM dwh_lv.f59_loaded");
    site.run("verify").exits(1).says("dwh_lv.f59_loaded");
    site.run("rebuild").ok();
    site.run("status").ok();
    let mut publish = site.command();
    publish.arg("publish").env("BI_URL", "sqlite:reports.db");
    Site::answer(publish).ok();

    let grants = site.run_args(&["grants"]).ok().said;
    site.db.sql(&grants);
    site.expect("SELECT COUNT(DISTINCT tableowner) FROM pg_tables WHERE schemaname LIKE 'dwh%'", &["1"]);
    site.expect("SELECT COUNT(*), COUNT(city), MAX(id_key) FROM dwh.f0", &["26|0|SK:5"]);
    site.expect("SELECT COUNT(*) FROM dwh.f59", &["26"]);
}

#[test]
fn tables_made_ahead_go_unless_the_change_is_committed_on_postgres() {
    let site = Site::new(Engine::Postgres, &masters(4), "DE");
    site.write("rows.csv", "id,name\n5,Aspen\n");
    site.run("load").ok();
    let (before, others) = (census(&site), country_list(&COUNTRIES[3..]));
    site.import("countries", &others, "--dry-run").ok();
    assert_eq!(census(&site), before);

    // The change cannot be logged, so it stops short of its commit.
    site.db.sql(
        "CREATE FUNCTION stop() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'stopped'; END $$; \
         CREATE TRIGGER stop BEFORE INSERT ON keybridge.changes EXECUTE FUNCTION stop()",
    );
    site.import("countries", &others, ACCEPT).exits(2).says("stopped");
    assert_eq!(census(&site), before);

    site.db.sql(
        "CREATE OR REPLACE FUNCTION stop() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(600); END $$",
    );
    let mut import = site.command();
    import.args(["import", "countries", "edit.csv", "-m", "test", ACCEPT]).stdout(Stdio::null());
    let mut child = import.spawn().unwrap();
    let sleeper = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
    wait_until("the change is about to commit", || !site.db.sql(&format!("SELECT 1 {sleeper}")).is_empty());
    child.kill().unwrap();
    finish("the killed import", child);
    site.db.sql(&format!("SELECT pg_cancel_backend(pid) {sleeper}"));
    site.db.sql("DROP FUNCTION stop CASCADE");
    assert_ne!(census(&site), before);
    site.expect("SELECT id_key FROM dwh.f3", &["DE:5"]);
    site.verify();

    // The tables that were left have another shape than the ones now needed.
    site.write("keybridge.toml", masters(4).replace("'ignore'", "'ignore'\nstored_as = 'integer'"));
    site.run(&format!("apply {ACCEPT}")).change();
    site.expect("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'dwh_%'", &["dwh_de"]);
    site.import("countries", &others, ACCEPT).change();
    site.expect("SELECT COUNT(*), SUM(id) FROM dwh.f3", &["25|125"]);
    site.verify();
}

fn columns_are_added_to_every_table_and_keep_its_rows(engine: Engine) {
    let site = Site::new(engine, &masters(2), "DE HR");
    site.write("rows.csv", "id,name\n5,Aspen\n");
    site.run("load").ok();
    site.history("f0", "HR", "id,name\n1,Old\n", "").ok();
    let with = |columns: &str| masters(2).replace("name = 'text'", &format!("name = 'text'\n{columns}"));
    site.write("keybridge.toml", with("city = 'text'\nstaff = 'integer'"));
    site.run("apply --dry-run").ok();
    assert!(site.db.try_sql("SELECT city FROM dwh_de.f0_loaded").is_err());
    site.run("apply").change();
    site.write("keybridge.toml", with("city = 'text'\nstaff = 'integer'\nsince = 'date'"));
    site.run("apply").change();
    site.load("f0", "id,name,city,staff,since\n5,Aspen,Ulm,9,2020-01-02\n", "").ok().counts("updated=1");
    site.expect(
        "SELECT id, name, city, staff + 1, since FROM dwh_hr.f0 UNION ALL SELECT id, name, city, staff, since FROM dwh_de.f1",
        &["1|Old|||", "5|Aspen|Ulm|10|2020-01-02", "5|Aspen|||"],
    );
    if engine == Engine::Sqlite {
        site.expect("PRAGMA integrity_check", &["ok"]);
    }
    site.verify();
}
