//! From format 1 to today's: nothing is lost, and today's rules reach the rows that were stored.
//!
//! keybridge 0.1.0 wrote the fixture `1-look-alikes`. It placed the new article AB100 beside the historic ab100, held
//! a sale for a no-break space after its plant, and stored two short lines whole, with an undeclared column.

use std::collections::BTreeMap;

use keybridge::backend::{FORMAT, Workspace};

use crate::support::{Engine, Site, postgres, postgres_server, restored, stored_format};

on_both_engines!(
    every_row_comes_through,
    a_dry_run_previews_and_leaves_the_format,
    todays_rules_place_the_stored_rows_again,
    a_newer_format_is_refused,
);

const RECORDS: [&str; 9] =
    ["changes", "change_rows", "runs", "rejects", "decisions", "waits", "adoptions", "historic_ids", "stand_ins"];

/// By statement, the rows of everything that the manual names, of the user's own objects, and of the records.
fn contents(site: &Site) -> BTreeMap<String, Vec<String>> {
    let columns = match site.db.engine {
        Engine::Sqlite => {
            "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type IN ('table', 'view')"
        }
        Engine::Postgres => {
            "SELECT table_schema || '.' || table_name, column_name FROM information_schema.columns \
             WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY ordinal_position"
        }
    };
    let mut tables: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for row in site.db.sql(columns) {
        let (table, column) = row.split_once('|').unwrap();
        tables.entry(table.into()).or_default().push(format!("\"{column}\""));
    }
    let statement = |(table, columns): (String, Vec<String>)| match table.strip_prefix("keybridge") {
        Some(own) => RECORDS.contains(&&own[1..]).then(|| format!("SELECT {} FROM {table}", columns.join(", "))),
        // `ref.ranges` has gained columns.
        None if table.ends_with("_past") || table.ends_with("ranges") => {
            Some(format!("SELECT {} FROM {table}", columns.join(", ")))
        }
        None => Some(format!("SELECT * FROM {table}")),
    };
    tables.into_iter().filter_map(statement).map(|statement| (statement.clone(), site.db.sql(&statement))).collect()
}

fn every_row_comes_through(engine: Engine) {
    let site = restored("1", engine);
    site.db.sql("CREATE VIEW mine AS SELECT * FROM ods.supplier");
    site.db.sql("CREATE VIEW totals AS SELECT supplier_global, SUM(amount) AS amount FROM dwh.purchase GROUP BY 1");
    let before = contents(&site);
    assert!(before.len() > 40 && before.values().flatten().count() > 100, "{before:?}");
    site.run("status").ok().says(&format!("from format 1 to format {FORMAT}"));
    for (statement, rows) in before {
        // A master's earlier versions move into its journal.
        let statement = match statement.strip_suffix("_past").and_then(|start| start.split_once(" FROM ods")) {
            Some((select, feed)) => format!("{select} FROM keybridge.journal_{} WHERE _run < 0", &feed[1..]),
            None => statement,
        };
        site.expect(&statement, &rows.iter().map(String::as_str).collect::<Vec<_>>());
    }
    assert!(!site.run("verify").ok().said.contains("format"));
    // The user's view goes on following the feed.
    site.load("supplier", "id,name\n700001,Aspen Ltd\n", "").ok();
    site.expect("SELECT id, name FROM mine", &["700001|Aspen Ltd"]);
}

fn a_dry_run_previews_and_leaves_the_format(engine: Engine) {
    let site = restored("1", engine);
    let before = contents(&site);
    site.load("supplier", "id,name\n700001,Aspen Ltd\n", "--dry-run").ok().counts("updated=1").says("will upgrade");
    site.import("countries", "country\nFR\n", "--dry-run").ok();
    site.run("export supplier --dry-run").ok();
    assert_eq!((stored_format(&site), contents(&site)), ("1".into(), before));
}

fn todays_rules_place_the_stored_rows_again(engine: Engine) {
    let site = restored("1-look-alikes", engine);
    site.run("verify").ok().says("sale: 1 row (10.00) from DE to held").says("sale: 1 row (200.00) from held to DE");
    site.expect("SELECT doc, article FROM dwh.sale", &["S2|7", "S3|cd200"]);
    site.expect("SELECT id, _causes FROM dwh.article_held", &["AB100|collision"]);
    assert!(!format!("{:?}", contents(&site)).contains("SECRET"));
    site.expect("SELECT value FROM keybridge.held_totals WHERE cause = 'invalid'", &[""]);
    site.run("runs 2").ok().says("SECRET2");

    // What was stored still answers to changes.
    site.run("held same --feed article -m test --accept-warnings").ok();
    site.import("mappings", "domain,country,new_id,action\narticle,DE,n2,remove\n", "--accept-warnings").ok();
    site.expect("SELECT doc, article FROM dwh.sale", &["S1|ab100", "S2|7", "S3|n2"]);
    site.import("rules", "attribute,value,action\nplant,1000,remove\n", "--accept-warnings").ok();
    site.expect("SELECT doc FROM dwh.sale_held", &["S1", "S2", "S3"]);
    site.run("undo 5 -m test").ok();
    site.verify();
    let mut backend = Workspace::open(site.path(), site.db.url()).unwrap().connect().unwrap();
    let request = backend.confirmation(3).unwrap();
    assert_eq!((request.files, request.allow_deletes), (Some(vec!["e.csv".into()]), true));
}

fn a_newer_format_is_refused(engine: Engine) {
    let site = restored("1", engine);
    site.db.sql(&format!("UPDATE keybridge.meta SET value = '{}' WHERE name = 'format'", FORMAT + 1));
    site.run("status").exits(2).says("written by a newer keybridge");
}

/// The rights that `keybridge grants` gave in format 1, and one of the user's own.
fn grant_as_in_format_1(site: &Site, [reader, loader, steward]: &[String; 3]) {
    let mut script =
        vec![format!("GRANT CREATE ON DATABASE {} TO {steward}", site.db.sql("SELECT current_database()")[0])];
    for schema in ["keybridge", "ods", "ref", "dwh", "dwh_de"] {
        script.push(format!(
            "GRANT USAGE ON SCHEMA {schema} TO {reader}, {loader}; GRANT ALL ON SCHEMA {schema} TO {steward}"
        ));
        for table in
            site.db.sql(&format!("SELECT table_name FROM information_schema.tables WHERE table_schema = '{schema}'"))
        {
            let is_written = schema == "ods"
                || ["_loaded", "_past"].iter().any(|end| table.ends_with(end))
                || ["holds_", "revision", "runs", "rejects", "held_totals", "stand_ins", "waits"]
                    .iter()
                    .any(|start| table.starts_with(start));
            script.push(format!("ALTER TABLE {schema}.{table} OWNER TO {steward}; GRANT SELECT ON {schema}.{table} TO {reader}, {loader}"));
            if is_written {
                script.push(format!("GRANT INSERT, UPDATE, DELETE ON {schema}.{table} TO {loader}"));
            }
        }
    }
    script.push("GRANT SELECT (doc) ON ods.sale TO PUBLIC; GRANT SELECT ON dwh.sale TO PUBLIC".into());
    site.db.sql(&script.join("; "));
}

#[test]
fn on_postgres_the_owner_upgrades_and_all_keep_their_rights() {
    let site = restored("1-look-alikes", Engine::Postgres);
    let database = site.db.sql("SELECT current_database()").concat();
    let roles = ["reader", "loader", "steward"].map(|role| format!("{database}_{role}"));
    let url = |role: &String| {
        let mut url = url::Url::parse(site.db.url().unwrap()).unwrap();
        url.set_username(role).and_then(|()| url.set_password(Some("test"))).unwrap();
        url.to_string()
    };
    for role in &roles {
        site.db.sql(&format!("CREATE ROLE {role} LOGIN PASSWORD 'test'"));
    }
    grant_as_in_format_1(&site, &roles);
    let [reader, loader, steward] = &roles;
    for role in [reader, loader] {
        site.run(&format!("status --database {}", url(role)))
            .exits(2)
            .says(&format!("a login with the role {steward} must run"));
    }
    assert_eq!(stored_format(&site), "1");
    site.run(&format!("status --database {}", url(steward))).ok().says("upgraded");

    site.load("sale", "doc,plant,article,net\nS9,2000,7,1\nS10,SECRET3\n", &format!("--database {}", url(loader)))
        .exits(3);
    for command in ["runs 2", "runs 4", "export held", "export log", "held", "verify"] {
        assert!(!site.run(&format!("{command} --database {}", url(reader))).ok().said.contains("SECRET"), "{command}");
    }
    site.run(&format!("runs 4 --database {}", url(steward))).ok().says("SECRET3");
    assert!(postgres(&url(reader), "SELECT * FROM keybridge.reject_lines").unwrap_err().contains("permission denied"));
    site.expect(
        "SELECT has_column_privilege('public', 'ods.sale', 'doc', 'SELECT'), has_table_privilege('public', 'dwh.sale', 'SELECT')",
        &["t|t"],
    );
    for (role, rights) in [(reader, "t|f"), (loader, "t|f"), (steward, "t|t")] {
        let may = |right: &str| format!("has_table_privilege('{role}', 'keybridge.codes', '{right}')");
        site.expect(&format!("SELECT {}, {}", may("SELECT"), may("INSERT, UPDATE, DELETE")), &[rights]);
    }
    let server = postgres_server();
    drop(site);
    postgres(&server, &format!("DROP ROLE {}", roles.join(", "))).unwrap();
}
