//! What commands must not do unless they are asked to: store a definition, move rows, or take a colleague's edit back.

use crate::support::{Engine, Site, one_feed};

on_both_engines!(
    only_a_command_that_writes_sets_a_database_up,
    apply_stops_at_its_warnings_and_at_an_old_file,
    a_misplaced_password_is_neither_shown_nor_stored,
    configured_currency_decimals_reach_new_and_stored_amounts,
);

fn only_a_command_that_writes_sets_a_database_up(engine: Engine) {
    let site = Site::new(engine, &one_feed("source = \"t.csv\"", "id = \"text\""), "");
    site.write("t.csv", "id\n1\n");
    site.run("status").ok().says("never loaded").says("holds no warehouse yet");
    site.run("load --dry-run").ok().counts("inserted=1");
    site.import("countries", "country\nDE\n", "--dry-run").ok();
    for command in ["apply --dry-run", "verify", "held", "runs", "log", "export t"] {
        site.run(command).ok();
    }
    match engine {
        Engine::Sqlite => assert!(!std::path::Path::new(site.db.url().unwrap()).exists()),
        Engine::Postgres => site.expect("SELECT nspname FROM pg_namespace WHERE nspname = 'keybridge'", &[]),
    }
    site.write("keybridge.toml", one_feed("", "id = \"text\"\nmore = \"text\""));
    site.import("countries", "country\nDE\n", "").ok().says("set up a new, empty warehouse");
}

fn apply_stops_at_its_warnings_and_at_an_old_file(engine: Engine) {
    let routed = |column: &str| {
        let settings = format!("kind = \"fact\"\nmode = \"delta\"\ncountry = {{ column = \"{column}\" }}");
        one_feed(&settings, "id = \"text\"\na = \"text\"\nb = \"text\"")
    };
    let site = Site::new(engine, &routed("a"), "DE HR");
    site.load("t", "id,a,b\n1,DE,HR\u{a0}\n", "").ok();
    site.write("keybridge.toml", routed("b"));
    site.run("apply").refused(&["restates"]);
    let change = site.run("apply --accept-warnings").change();
    site.write("keybridge.toml", format!("# An old copy.\n{}", routed("a")));
    site.run("apply").refused(&["reverts", "restates"]).says(&format!("before change {change}"));
    site.expect("SELECT country_code FROM dwh.t", &["HR"]);
    // The new routing column's values are known to a change of the countries.
    site.write("keybridge.toml", routed("b"));
    site.import("countries", "country,action\nHR,remove\n", "--accept-warnings").ok();
    site.expect("SELECT id, _causes FROM dwh.t_held", &["1|no_country"]);
}

fn configured_currency_decimals_reach_new_and_stored_amounts(engine: Engine) {
    let columns = "id = \"text\"\nwaers = \"text\"\nnet = { type = \"decimal\", sap_currency = \"waers\" }";
    let feed = one_feed("mode = \"delta\"", columns);
    let site = Site::new(engine, &feed, "DE");
    site.load("t", "id,waers,net\n1,HUF,10.25\n2,JPY,10.25\n", "--as-of 2025-01-01").ok();
    site.load("t", "id,waers,net\n1,HUF,20.25\n", "--as-of 2025-01-02").ok();
    site.write("keybridge.toml", format!("sap_currency_decimals = {{ huf = 2 }}\n{feed}"));
    site.run("apply").refused(&["restates"]);
    site.run("apply --accept-warnings").ok();
    site.load("t", "id,waers,net\n1,HUF,20.25\n3,HUF,7.50\n", "").ok().counts("unchanged=1 inserted=1");
    site.expect("SELECT id, net FROM dwh.t_versions", &["1|10.25", "1|20.25", "2|1025", "3|7.5"]);
    site.verify();
}

fn a_misplaced_password_is_neither_shown_nor_stored(engine: Engine) {
    let site = Site::new(engine, &one_feed("", "id = \"text\""), "DE");
    for command in ["load t postgres://etl:madeup@localhost/erp", "import rules odbc:DSN=erp;PWD=madeup -m test"] {
        assert!(!site.run(command).exits(2).said.contains("madeup"), "{command}");
    }
    site.expect("SELECT COUNT(*) FROM keybridge.runs", &["0"]);
    site.write("keybridge.toml", one_feed("source = \"odbc:DSN=erp;PWD=madeup\"", "id = \"text\""));
    assert!(!site.run("apply").exits(2).says("url_env").said.contains("madeup"));
}
