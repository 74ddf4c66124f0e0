//! `--dry-run`, `--verify` and the mending after it, and calls that are wrong.

use std::path::Path;
use std::process::Command;

use keybridge::backend::{PublishRequest, Workspace};

use crate::shop::{PURCHASES, Shop};
use crate::support::published::{Bi, PUBLISH};
use crate::support::{Engine, RETAIL, Site};

on_every_pair!(a_dry_run_counts_and_changes_nothing, verify_finds_what_was_changed_and_a_publish_mends_it);
on_both_engines!(
    an_empty_warehouse_empties_no_target,
    one_target_that_fails_stops_no_other,
    a_target_says_how_far_behind_it_is,
    the_warehouses_own_database_can_be_the_target
);

fn a_dry_run_counts_and_changes_nothing(warehouse: Engine, target: Engine) {
    let shop = Shop::unpublished(warehouse, target);
    assert_eq!(shop.publish("--dry-run").ok().total("inserted"), 25);
    assert_eq!(shop.publish("--verify").exits(1).json["clean"], false);
    match target {
        Engine::Sqlite => assert!(!Path::new(shop.bi.db.url().unwrap()).exists()),
        Engine::Postgres => shop.bi.expect("SELECT 1 FROM pg_namespace WHERE nspname = 'bi'", &[]),
    }
    shop.publish("").ok();
    shop.purchases(&PURCHASES.replace("40.25", "1"));
    shop.edit("name = \"text\"", "name = \"text\"\ntown = \"text\"");
    shop.change("apply");
    let stored = || (shop.bi.contents(), shop.bi.columns(), shop.bi.sql("SELECT * FROM bi._keybridge_publish"));
    let (before, due) = (
        stored(),
        [
            "supplier +0 ~0 -0 altered",
            "supplier_versions +0 ~0 -0 altered",
            "supplier_held +0 ~0 -0 altered",
            "purchase +0 ~1 -0",
        ],
    );
    shop.publish("--dry-run").ok().sent(&due);
    shop.publish("--dry-run --verify").exits(1).sent(&due);
    assert_eq!(stored(), before);
    shop.sends(&due);
}

fn verify_finds_what_was_changed_and_a_publish_mends_it(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    for (damage, repair) in [
        ("UPDATE bi.purchase SET amount = '1001' WHERE amount = '1000'", "purchase +0 ~1 -0"),
        ("UPDATE bi.purchase SET supplier_sid = NULL WHERE doc = 10", "purchase +0 ~1 -0"),
        ("UPDATE bi.supplier SET _hash = 0 WHERE id = 500", "supplier +0 ~2 -0"),
        ("DELETE FROM bi.countries", "countries +2 ~0 -0"),
        ("INSERT INTO bi.purchase (_group, _row, _hash, amount) VALUES ('mine', -1, 0, '5')", "purchase +0 ~0 -1"),
    ] {
        shop.bi.sql(damage);
        let damaged = shop.bi.contents();
        assert_eq!(shop.publish("--verify").exits(1).sent(&[repair]).json["clean"], false);
        assert_eq!(shop.bi.contents(), damaged);
        shop.sends(&[repair]);
    }
    assert_eq!(shop.publish("").ok().total("compared"), 0);

    // These a publish notices by itself.
    shop.bi.sql("ALTER TABLE bi.purchase DROP COLUMN amount");
    shop.bi.sql("DROP TABLE bi.purchase_held");
    shop.sends(&["purchase +0 ~6 -0 altered", "purchase_held +1 ~0 -0 created"]);
}

fn an_empty_warehouse_empties_no_target(engine: Engine) {
    let shop = Shop::new(engine, engine);
    let empty = Site::new(engine, &format!("{RETAIL}{PUBLISH}"), "");
    shop.bi.publish(&empty, "").exits(1).says("is this the right database?");
    shop.assert_clean();
}

fn one_target_that_fails_stops_no_other(engine: Engine) {
    let shop = Shop::unpublished(engine, engine);
    shop.edit(PUBLISH, &format!("[publish.first]\nurl_env = \"KEYBRIDGE_NO_SUCH_URL\"\n{PUBLISH}"));
    let answer = shop.publish("").exits(4).says("KEYBRIDGE_NO_SUCH_URL is not set");
    assert!(answer.json["targets"][1]["error"].is_null());
    shop.bi.assert_shows(&shop.site.db);
    shop.publish("bi").ok().sent(&[]);
    shop.publish("first").exits(2);
    shop.publish("bj").exits(2).says("there is no target");
}

fn a_target_says_how_far_behind_it_is(engine: Engine) {
    // A test cannot set a variable of its own process, so it starts itself again with one.
    if std::env::var("BI_URL").as_deref() != Ok("sqlite:bi.db") {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", std::thread::current().name().unwrap()]).env("BI_URL", "sqlite:bi.db");
        Site::answer(again).ok().says("1 passed");
        return;
    }
    let shop = Shop::unpublished(engine, Engine::Sqlite);
    let connect = || Workspace::open(shop.site.path(), shop.site.db.url()).unwrap().connect().unwrap();
    let lag = || connect().targets().unwrap()[0].lag.to_string();
    let publish = |verify| connect().publish(&PublishRequest { verify, ..PublishRequest::default() }).unwrap();
    assert_eq!(lag(), "never published");
    publish(false);
    shop.purchases(PURCHASES);
    assert_eq!(lag(), "up to date");
    shop.purchases(&PURCHASES.replace("40.25", "1"));
    assert_eq!(lag(), "1 update behind");
    publish(true);
    assert_eq!(lag(), "differs");
    publish(false);
    assert_eq!(lag(), "up to date");
    shop.edit(PUBLISH, &format!("{PUBLISH}feeds = [\"supplier\"]\n"));
    assert_eq!(lag(), "to be compared in full");
}

fn the_warehouses_own_database_can_be_the_target(engine: Engine) {
    let Shop { site, bi } = Shop::unpublished(engine, engine);
    let mut command = bi.command(&site, "");
    command.env("BI_URL", bi.url().replace(bi.db.url().unwrap(), site.db.url().unwrap()));
    Site::answer(command).ok();
    site.expect(&bi.named("SELECT amount FROM bi.purchase WHERE doc = 10"), &["40.25"]);
    site.verify();
}

#[test]
fn a_url_is_never_repeated() {
    let (site, bi) = (Site::new(Engine::Sqlite, &format!("{RETAIL}{PUBLISH}"), "DE"), Bi::new(Engine::Sqlite));
    // None of these is read as a place, so nothing is connected to.
    for url in ["mysql://ann:Zzsecret@host/db", "postgres://ann:1/Zzsecret@host/db", "Server=host;Password=Zzsecret"] {
        let mut command = bi.command(&site, "");
        command.env("BI_URL", url);
        assert!(!Site::answer(command).exits(2).says("BI_URL").said.contains("Zzsecret"), "{url}");
    }
    for key in ["url_env", "folder"] {
        site.write("keybridge.toml", format!("{RETAIL}[publish.bi]\n{key} = \"postgres://ann:Zzsecret@host/db\"\n"));
        assert!(!bi.publish(&site, "").exits(2).says("environment variable").said.contains("Zzsecret"), "{key}");
    }
}
