//! The roles that `keybridge grants` prints, each tried with a login of its own.

use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};
use crate::team::Team;

fn team(definition: &str) -> Team {
    let team = Team::of(Site::retail(Engine::Postgres, definition));
    team.write("supplier.csv", "id,name\n500,Aspen AG\n");
    team.write(
        "purchase.csv",
        format!("{PURCHASE}9,500,1000,2026-01-05,100\n10,501,1000,2026-01-05,5\n11,500,1000,2026-01-05,x\n"),
    );
    team.write("mapping.csv", format!("{MAPPING}supplier,DE,500,1001,main\n"));
    team.write("at.csv", "country\nAT\n");
    team
}

/// The tables and views in which the login may change rows.
fn writable(team: &Team, who: &str) -> Vec<String> {
    let statement = "SELECT CAST(CAST(oid AS regclass) AS text) FROM pg_class WHERE relkind IN ('r', 'v') \
        AND relnamespace <> 'pg_catalog'::regnamespace AND has_table_privilege(oid, 'INSERT, UPDATE, DELETE, TRUNCATE')";
    team.sql_as(who, statement).unwrap()
}

#[test]
fn a_reader_sees_everything_and_changes_nothing() {
    let team = team(RETAIL);
    team.run("load").exits(3);
    for command in [
        "status",
        "held",
        "log",
        "runs",
        "verify",
        "explain 1001",
        "range check supplier 1 9",
        "export purchase out.csv",
    ] {
        team.run_as("bi", command).ok();
    }
    for command in ["load supplier", "import countries at.csv -m x", "apply", "rebuild", "proposal reject 1"] {
        team.run_as("bi", command).exits(2).says("may only read");
    }
    assert_eq!(team.sql_as("bi", "SELECT SUM(amount) FROM dwh.purchase").unwrap(), ["1677"]);
    assert_eq!(writable(&team, "bi"), [""; 0]);
    assert!(team.backend("bi").catalog().unwrap().read_only);
    assert!(!team.backend("anna").catalog().unwrap().read_only);
}

#[test]
fn a_reader_sees_no_line_with_undeclared_columns() {
    let team = team(RETAIL);
    team.write("supplier.csv", "id,name,iban\n500,Aspen,\n501,Birch, Steel,SECRET\n");
    team.run_as("cron", "load supplier").exits(3).says("SECRET");
    team.run_as("anna", "export held").ok().says("SECRET");
    team.run_as("anna", "held discard --feed supplier -m known").ok();
    let tables =
        "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_schema = 'keybridge'";
    let tables = team.sql_as("bi", tables).unwrap();
    assert!(tables.contains(&"keybridge.rejects".to_owned()));
    for table in tables {
        assert!(!team.sql_as("bi", &format!("SELECT * FROM {table}")).unwrap().concat().contains("SECRET"), "{table}");
    }
    assert!(!team.run_as("bi", "runs 1").ok().says("the header has 3").said.contains("SECRET"));
}

#[test]
fn a_loader_loads_and_changes_nothing_else() {
    for definition in
        [RETAIL.replace("window =", "release = \"manual\"\nwindow ="), RETAIL.replace("\"hold\"", "\"infer\"")]
    {
        let team = team(&definition);
        team.run_as("cron", "load").exits(3);
        team.write("supplier.csv", "id,name\n500,Aspen SE\n501,Birch\n");
        team.write("purchase.csv", format!("{PURCHASE}10,501,1000,2026-01-05,6\n11,500,1000,2026-01-05,1\n"));
        team.run_as("cron", "load").ok();
        team.run_as("cron", "verify").ok();
        for command in ["import countries at.csv -m x", "undo 1 -m x", "apply", "rebuild", "proposal approve 1"] {
            team.run_as("cron", command).exits(2).says("may load, but not make changes");
        }
        let own = [
            "revision",
            "commits",
            "known_lines",
            "runs",
            "run_files",
            "run_coverage",
            "slices",
            "purges",
            "journal_supplier",
            "journal_purchase",
            "current_supplier",
            "current_purchase",
            "rejects",
            "reject_lines",
            "emptied_cells",
            "routing_values",
            "held_totals",
            "stand_ins",
            "waits",
            "rights_of_loaded",
            "holds_supplier",
            "holds_purchase",
        ];
        for table in writable(&team, "cron") {
            let is_generated = table.ends_with("_loaded") || table.ends_with("_past");
            assert!(is_generated || own.contains(&table.trim_start_matches("keybridge.")), "{table}");
        }
    }
}

#[test]
fn a_steward_needs_only_the_url() {
    let team = team(RETAIL);
    team.run("load").exits(3);
    std::fs::remove_file(team.path().join("keybridge.toml")).unwrap();
    let change = team.run_as("anna", "import mappings mapping.csv -m same --accept-warnings").change();
    team.expect(&format!("SELECT author FROM keybridge.changes WHERE change = {change}"), &[&team.role("anna")]);
    for command in
        [&format!("undo {change} -m no --accept-warnings"), "held discard --feed purchase -m test", "rebuild", "verify"]
    {
        team.run_as("bea", command).ok();
    }
}

#[test]
fn later_objects_get_the_rights_that_the_script_would_give() {
    let team = team(RETAIL);
    team.run_as("anna", "import countries at.csv -m new").change();
    team.write(
        "keybridge.toml",
        format!("{}{}", RETAIL.replace("\"integer\"", "\"bigint\""), one_feed("", "id = \"text\"")),
    );
    team.run_as("bea", "apply").change();
    team.import("countries", "country\nCH\n", "").change();
    team.db.sql("DROP VIEW dwh.t");
    team.run_as("anna", "rebuild").ok();
    team.run_as("cron", "load supplier").ok();
    team.run_as("cron", &format!("load t {}", team.write("t.csv", "id\na\n"))).ok();
    assert_eq!(
        team.sql_as("bi", "SELECT name FROM dwh_at.supplier UNION ALL SELECT id FROM dwh.t").unwrap(),
        ["Aspen AG", "a"]
    );

    let rights = || {
        team.db.sql(
            "SELECT c.oid::regclass, c.relowner::regrole, a.grantee::regrole, a.privilege_type \
             FROM pg_class c, aclexplode(c.relacl) a ORDER BY 1, 2, 3, 4",
        )
    };
    let copied = rights();
    team.grant();
    assert_eq!(copied, rights());
    team.run_as(
        "bea",
        &format!("import countries {} -m gone --accept-warnings", team.write("at.csv", "country,action\nAT,remove\n")),
    )
    .change();
}

#[test]
fn adopting_needs_select_for_stewards_and_nothing_for_the_others() {
    let team = team(RETAIL);
    team.run_as("anna", "import countries at.csv -m new").change();
    team.db.sql("CREATE SCHEMA old; CREATE TABLE old.k AS SELECT 500 AS id, 'Tanne' AS name");
    let adopt = "history adopt supplier old.k --country AT";
    let grant = |to: &str| {
        team.db.sql(&format!("GRANT USAGE ON SCHEMA old TO {0}; GRANT SELECT ON old.k TO {0}", team.role(to)))
    };
    // Her own right would not serve the views.
    grant("anna");
    team.run_as("anna", adopt).refused(&["invalid"]).says("GRANT SELECT");
    grant("steward");
    team.run_as("anna", adopt).change();

    team.run_as("cron", "load supplier").ok().counts("held=1");
    for command in ["verify", "export supplier out.csv"] {
        team.run_as("bi", command).ok();
    }
    assert_eq!(team.sql_as("bi", "SELECT name FROM dwh_at.supplier").unwrap(), ["Tanne"]);
    assert!(team.sql_as("bi", "SELECT * FROM old.k").is_err());
    team.db.sql("INSERT INTO old.k VALUES (2, 'Fichte')");
    team.run_as("cron", "verify").exits(1).says("history adopt");
}

#[test]
fn grants_are_refused_where_they_make_no_sense() {
    Site::new(Engine::Sqlite, RETAIL, "").run("grants").exits(2).says("SQLite has no roles");
    let site = Site::new(Engine::Postgres, RETAIL, "");
    site.run("grants").exits(2).says("keybridge apply");
    site.run("apply").ok();
    site.run("grants --reader same --loader same").exits(2).says("one name");
    site.run("grants --steward public").exits(2);
    site.run_args(&["grants", "--reader", "BI \"team\""]).ok().says("CREATE ROLE \"BI \"\"team\"\"\" NOLOGIN;");
}
