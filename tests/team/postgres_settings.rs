//! A server as its administrator has set it: timeouts, encodings, row-level security, and no superuser.

use keybridge::backend::{LoadRequest, Workspace};

use crate::support::{Engine, RETAIL, Scratch, Site, one_feed, postgres, postgres_server};
use crate::team::Team;

fn from_query(query: &str) -> String {
    one_feed(&format!("source = {{ url_env = \"ERP\", query = \"{query}\" }}"), "id = \"text\"")
}

fn load_from(site: &Site, url: &str) -> crate::support::Answer {
    let mut command = site.command();
    command.arg("load").env("ERP", url);
    Site::answer(command)
}

#[test]
fn a_preview_of_all_feeds_asks_postgres_before_it_locks() {
    let locks = "SELECT 'locks: ' || COUNT(*) AS id FROM pg_locks JOIN pg_database d ON d.oid = database \
        WHERE locktype = 'advisory' AND datname = current_database()";
    let site = Site::new(Engine::Postgres, &from_query(locks), "DE");
    load_from(&site, site.db.url().unwrap()).ok();
    site.expect("SELECT id FROM dwh.t", &["locks: 0"]);
    let preview = |url: &str| {
        let mut command = site.command();
        command.args(["load", "--dry-run"]).env("ERP", url);
        Site::answer(command)
    };
    preview(site.db.url().unwrap()).ok().says("t: 1 read, 1 unchanged");
    preview("nowhere").exits(2).says("of no known kind");
}

#[test]
fn the_servers_timeouts_and_formats_do_not_apply() {
    let timeouts = "SELECT string_agg(DISTINCT setting, ',') FROM pg_settings WHERE name IN ('statement_timeout', \
        'lock_timeout', 'idle_in_transaction_session_timeout', 'idle_session_timeout', 'transaction_timeout')";
    let seen = format!("({timeouts}) || ' at ' || timestamptz '2026-01-02 00:30+01'");
    let site = Site::new(Engine::Postgres, &from_query(&format!("SELECT {seen} AS id")), "DE");
    let database = &site.db.sql("SELECT current_database()")[0];
    for name in site.db.sql(&timeouts.replace("string_agg(DISTINCT setting, ',')", "name")) {
        site.db.sql(&format!("ALTER DATABASE {database} SET {name} = '1h'"));
    }
    site.db.sql(&format!("ALTER DATABASE {database} SET TimeZone = 'Asia/Tokyo'"));
    site.db.sql(&format!("ALTER DATABASE {database} SET DateStyle = German"));
    site.db.sql(&format!(
        "CREATE TABLE seen (settings text); \
         CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO seen SELECT {seen}; RETURN NULL; END $$; \
         CREATE TRIGGER note AFTER INSERT ON keybridge.journal_t EXECUTE FUNCTION note()"
    ));
    load_from(&site, site.db.url().unwrap()).ok();
    site.expect(
        "SELECT id FROM dwh.t UNION ALL SELECT DISTINCT settings FROM seen",
        &["0 at 2026-01-01 23:30:00+00"; 2],
    );
}

#[test]
fn only_a_utf8_database_is_set_up() {
    let site = Site::new(Engine::Postgres, RETAIL, "");
    let (url, name) = (site.db.url().unwrap(), &site.db.sql("SELECT current_database()")[0]);
    let server = postgres_server();
    for encoding in ["LATIN1", "SQL_ASCII"] {
        postgres(&server, &format!("DROP DATABASE {name} WITH (FORCE)")).unwrap();
        postgres(&server, &format!("CREATE DATABASE {name} TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'"))
            .unwrap();
        site.import("countries", "country\nHR\n", "").exits(2).says(encoding).says("CREATE DATABASE");
        assert_eq!(postgres(url, "SELECT to_regnamespace('keybridge')").unwrap(), [[""]]);
    }
}

#[test]
fn a_source_with_row_level_security_is_read_whole_or_refused() {
    let team = Team::of(Site::new(Engine::Postgres, &from_query("SELECT id FROM lfa1"), "DE"));
    team.db.sql(
        "CREATE TABLE lfa1 AS SELECT generate_series(1, 2) AS id; GRANT SELECT ON lfa1 TO PUBLIC; \
         ALTER TABLE lfa1 ENABLE ROW LEVEL SECURITY; CREATE POLICY first ON lfa1 USING (id = 1)",
    );
    load_from(&team, &team.url("bi")).exits(2).says("row-level security").says("BYPASSRLS");
    team.expect("SELECT id FROM dwh.t", &[]);
    team.db.sql(&format!("ALTER ROLE {} BYPASSRLS", team.role("bi")));
    load_from(&team, &team.url("bi")).ok();
    team.expect("SELECT id FROM dwh.t", &["1", "2"]);
}

#[test]
fn an_adopted_table_with_row_level_security_is_read_whole_or_refused() {
    let team = Team::of(Site::new(Engine::Postgres, RETAIL, "DE HR"));
    team.db.sql(&format!(
        "CREATE TABLE k AS SELECT generate_series(1, 2) AS id, 'Tanne' AS name; CREATE VIEW whole AS TABLE k; \
         GRANT SELECT ON k, whole TO {}; ALTER TABLE k ENABLE ROW LEVEL SECURITY; CREATE POLICY first ON k USING (id = 1)",
        team.role("steward")
    ));
    let adopt = "history adopt supplier k --country DE";
    let bypass = |who: &str, word: &str| team.db.sql(&format!("ALTER ROLE {} {word}", team.role(who)));
    // A superuser sees every row, but the views would not.
    team.run(adopt).exits(2).says("row-level security").says(&team.role("steward"));
    team.run_as("anna", "history adopt supplier whole --country HR").change();
    bypass("steward", "BYPASSRLS");
    team.run_as("anna", adopt).exits(2).says("row-level security").says("BYPASSRLS to this login");
    bypass("anna", "BYPASSRLS");
    team.run_as("anna", adopt).change();
    team.run_as("cron", "verify").ok();
    assert_eq!(team.sql_as("bi", "SELECT COUNT(*) FROM dwh.supplier").unwrap(), ["4"]);
    bypass("steward", "NOBYPASSRLS");
    team.run_as("cron", "verify").exits(2).says("row-level security").says("BYPASSRLS");
}

#[test]
fn an_owner_with_createrole_runs_the_grants() {
    let team = Team::owned_by_a_login(Site::on(Scratch::new(Engine::Postgres), RETAIL, ""));
    team.write("at.csv", "country\nAT\n");
    team.write("supplier.csv", "id,name\n500,Aspen AG\n");
    team.run_as("anna", "import countries at.csv -m new").change();
    team.grant();
    team.run_as("cron", "load supplier").ok();
    team.run_as("owner", "rebuild").ok();
    assert_eq!(team.sql_as("bi", "SELECT name FROM dwh_at.supplier").unwrap(), ["Aspen AG"]);
    team.expect("SELECT tableowner FROM pg_tables WHERE tablename = 'changes'", &[&team.role("steward")]);
}

#[test]
fn a_write_that_is_refused_leaves_the_next_load_sound() {
    let team = Team::of(Site::new(Engine::Postgres, RETAIL, "DE"));
    team.write("supplier.csv", "id,name\n500,Aspen AG\n");
    let mut backend = Workspace::open(team.path(), Some(&team.url("cron"))).unwrap().connect().unwrap();
    let request = LoadRequest { feed: "supplier".into(), ..LoadRequest::default() };
    team.db.sql(&format!("REVOKE INSERT ON keybridge.journal_supplier FROM {}", team.role("loader")));
    assert!(backend.load(&request).unwrap().remove(0).refusal.unwrap().message.contains("permission denied"));
    team.grant();
    assert_eq!(backend.load(&request).unwrap().remove(0).counts.inserted, 1);
    team.verify();
}
