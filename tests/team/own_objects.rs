//! A user's own views and grants on keybridge's objects outlast what keybridge does to them.

use crate::support::deadline::wait_until;
use crate::support::{Engine, RETAIL, Site, postgres};

on_both_engines!(views_on_ours_survive);

fn with_city() -> String {
    RETAIL.replace("name = \"text\"", "city = \"text\"\nname = \"text\"")
}

fn views_on_ours_survive(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.db.sql(
        "CREATE VIEW spend AS SELECT s.name, p.amount FROM dwh.purchase p JOIN dwh.supplier s ON s.id_key = p.supplier_key",
    );
    site.db.sql("CREATE VIEW german AS SELECT * FROM dwh_de.supplier");
    site.db.sql("CREATE TABLE austrian (id INTEGER, name TEXT)");
    let still_there = || {
        site.expect("SELECT name, amount FROM spend", &["Aspen Foods|1000", "Alder Packaging|500", "Jadran Vino|70"]);
        site.expect("SELECT name FROM german WHERE id = 1002", &["Beech Tools"]);
    };
    site.write("keybridge.toml", with_city());
    for command in ["apply", "rebuild"] {
        site.run(command).ok();
        still_there();
    }
    site.import("countries", "country\nAT\n", "").ok();
    site.run("history adopt supplier austrian --country AT").ok();
    still_there();
    site.load("supplier", "id,city,name\n7,Graz,Cedar\n", "").ok();
    site.expect("SELECT name, city FROM dwh_at.supplier", &["Cedar|Graz"]);
    site.verify();
}

#[test]
fn grants_survive_even_where_an_object_is_made_anew_on_postgres() {
    let site = Site::retail(Engine::Postgres, RETAIL);
    site.db.sql("GRANT SELECT ON dwh.supplier, dwh_de.supplier_legacy TO PUBLIC; GRANT SELECT (amount) ON dwh.purchase TO PUBLIC");
    let granted = || {
        let statement = "SELECT has_table_privilege('public', 'dwh.supplier', 'SELECT'), \
            has_table_privilege('public', 'dwh_de.supplier_legacy', 'SELECT'), \
            has_column_privilege('public', 'dwh.purchase', 'amount', 'SELECT'), \
            has_column_privilege('public', 'dwh.purchase', 'doc', 'SELECT')";
        site.expect(statement, &["t|t|t|f"]);
    };
    site.import("countries", "country\nAT\n", "").ok();
    site.run("rebuild").ok();
    granted();
    for definition in [with_city(), with_city().replace("\"integer\"", "\"bigint\"")] {
        site.write("keybridge.toml", definition);
        site.run("apply").change();
        granted();
    }
}

#[test]
fn a_view_that_stands_in_the_way_of_a_new_type_is_named_and_kept_on_postgres() {
    let site = Site::retail(Engine::Postgres, RETAIL);
    site.db.sql("CREATE VIEW mine AS SELECT id FROM dwh.supplier");
    site.write("keybridge.toml", RETAIL.replace("\"integer\"", "\"bigint\""));
    site.run("apply").exits(2).says("view mine depends");
    site.expect("SELECT COUNT(*) FROM mine", &["4"]);
}

#[test]
fn a_new_column_does_not_deadlock_with_a_report_on_postgres() {
    let site = Site::retail(Engine::Postgres, RETAIL);
    site.write("keybridge.toml", with_city());
    // Preparing a query locks the view and then its tables; the pause widens the moment between the two.
    let report = "BEGIN; COMMENT ON VIEW dwh.supplier IS 'read'; \
        DO $$ BEGIN WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'dwh.supplier'::regclass) \
        LOOP PERFORM pg_sleep(0.01); END LOOP; END $$; SELECT COUNT(*) FROM dwh.supplier; COMMIT";
    std::thread::scope(|scope| {
        let report =
            scope.spawn(|| postgres(site.db.url().unwrap(), &format!("SET statement_timeout = '60s'; {report}")));
        let sleeping = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
        wait_until("the report pauses", || !site.db.sql(sleeping).is_empty());
        site.run("apply").change();
        assert_eq!(report.join().unwrap().unwrap(), [["4"]]);
    });
}
