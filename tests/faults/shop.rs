//! A warehouse with work waiting in it, and all that it holds in a form that can be compared.

use crate::support::deadline::wait_until;
use crate::support::published::{Bi, PUBLISH};
use crate::support::{Engine, PURCHASE, RETAIL, Scratch, Site};

pub const ROWS: u32 = 1500;

pub fn suppliers(count: u32, name: &str) -> String {
    (0..count).fold("id,name\n".to_owned(), |file, id| file + format!("{},{name} {id}\n", 700_000 + id).as_str())
}

/// Every third purchase waits for a supplier that `next.csv` brings; every tenth is supplier 700000's.
pub fn shop(engine: Engine) -> Site {
    let site = Site::retail(engine, RETAIL);
    site.load("supplier", &suppliers(ROWS * 2 / 3, "Birch"), "--as-of 2026-01-01").ok();
    let purchase = |id: u32| {
        format!(
            "{},{},{}000,2026-01-05,{id}.25\n",
            100 + id,
            700_000 + id * u32::from(!id.is_multiple_of(10)),
            1 + id % 2
        )
    };
    site.load(
        "purchase",
        &(0..ROWS).fold(PURCHASE.to_owned(), |file, id| file + purchase(id).as_str()),
        "--as-of 2026-01-01",
    )
    .ok();
    site.write("next.csv", suppliers(ROWS, "Cedar"));
    site
}

pub const NEXT_LOAD: &str = "load supplier next.csv --as-of 2026-01-02";

/// The shop, one load ahead of this target.
pub fn ahead_of(bi: &Bi, engine: Engine) -> Site {
    let site = shop(engine);
    site.write("keybridge.toml", format!("{RETAIL}{PUBLISH}"));
    bi.publish(&site, "").ok();
    site.run(NEXT_LOAD).ok();
    site
}

/// Without the times of the clock, and without runs that did not load.
pub fn contents(site: &Site) -> Vec<Vec<String>> {
    let objects = match site.db.engine {
        Engine::Sqlite => "SELECT name FROM sqlite_master",
        Engine::Postgres => {
            "SELECT table_schema, table_name, column_name FROM information_schema.columns WHERE table_schema NOT IN ('pg_catalog', 'information_schema')"
        }
    };
    let statements = [
        objects,
        "SELECT id, name, _dcr, _dmr, _deleted_fg, _update_hash FROM ods.supplier",
        "SELECT doc, supplier, amount, _dmr, _update_hash FROM ods.purchase",
        "SELECT * FROM dwh.supplier_versions",
        "SELECT * FROM dwh.purchase",
        "SELECT country_code, doc, _causes FROM dwh.purchase_held",
        "SELECT * FROM ref.mappings",
        "SELECT * FROM keybridge.decisions",
        "SELECT change, summary FROM keybridge.changes",
        "SELECT value FROM keybridge.meta WHERE name = 'definition'",
        "SELECT feed, as_of FROM keybridge.runs WHERE status = 'loaded'",
    ];
    let sorted = |statement: &str| {
        let mut rows = site.db.try_sql(statement).unwrap_or_else(|_| vec!["not there".into()]);
        rows.sort();
        rows
    };
    statements.map(sorted).into()
}

/// A server goes on with what it was sent, a commit included, until it notices that its client is gone.
pub fn wait_for_the_server(site: &Site) {
    wait_for_the_server_of(&site.db);
}

pub fn wait_for_the_server_of(db: &Scratch) {
    let others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'";
    wait_until("the server ends the session", || db.engine == Engine::Sqlite || db.sql(others).is_empty());
}

pub fn last_run(site: &Site) -> String {
    site.run("runs").ok().json["runs"][0]["status"].as_str().unwrap_or_default().to_owned()
}

/// Nothing has changed, and the same load works without any repair.
#[track_caller]
pub fn assert_unharmed(site: &Site, before: &[Vec<String>]) {
    wait_for_the_server(site);
    assert!(contents(site) == before, "the database has changed");
    site.verify();
    site.run(NEXT_LOAD).ok().counts("inserted=500 updated=1000");
}
