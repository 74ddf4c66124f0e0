//! A publish among other people and programs: approval, roles, writers, and a second publish.

use std::fs::File;
use std::sync::mpsc::Receiver;

use keybridge::db::{Access, Database, Store};

use crate::shop::{PURCHASES, SUPPLIERS, Shop};
use crate::support::deadline::{in_background, receive, wait_until};
use crate::support::published::PUBLISH;
use crate::support::{Answer, Engine, Scratch, Site};
use crate::team::{Team, because};

on_every_pair!(two_publishes_at_once_send_each_row_once, a_publish_waits_for_no_writer);
on_both_engines!(with_approval_on_a_target_must_be_approved);

fn connect(db: &Scratch) -> Store {
    let url = db.url().unwrap();
    let database = match db.engine {
        Engine::Sqlite => Database::Sqlite(url.into()),
        Engine::Postgres => Database::Postgres(url.parse().unwrap()),
    };
    Store::open(&database, true, Default::default()).unwrap()
}

/// A transaction that has run these statements, and stays open.
fn holding(db: &Scratch, statements: &str) -> Store {
    let mut store = connect(db);
    store.begin(Access::Write).and_then(|()| store.script(statements)).unwrap();
    store
}

fn start(shop: &Shop) -> Receiver<Answer> {
    let command = shop.bi.command(&shop.site, "");
    in_background(move || Site::answer(command))
}

fn wait_for_waiters(db: &Scratch, count: usize) {
    let waiters = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    wait_until("the publish waits", || db.sql(waiters).len() == count);
}

/// Holds a publish to PostgreSQL up after it has taken its snapshot, and before it reads any feed.
fn publish_around(shop: &Shop, meanwhile: impl FnOnce()) -> Answer {
    let mut gate = holding(&shop.bi.db, "LOCK TABLE bi.countries");
    let publish = start(shop);
    wait_for_waiters(&shop.bi.db, 1);
    meanwhile();
    gate.rollback();
    receive("the publish ends", &publish).ok()
}

fn two_publishes_at_once_send_each_row_once(warehouse: Engine, target: Engine) {
    let shop = Shop::unpublished(warehouse, target);
    let inserted = |publishes: [Receiver<Answer>; 2]| {
        let mut counts = publishes.map(|publish| receive("the publish ends", &publish).ok().total("inserted"));
        counts.sort_unstable();
        counts
    };
    assert_eq!(inserted([start(&shop), start(&shop)]), [0, 25]);
    shop.assert_clean();

    // The one that waits must not bring an older moment than the one that it waited for.
    shop.purchases(&format!("{PURCHASES}13,500,1000,2026-01-08,1\n"));
    let gate = match target {
        Engine::Sqlite => {
            let lock = File::open(format!("{}.lock", shop.bi.db.url().unwrap())).unwrap();
            lock.lock().unwrap();
            (Some(lock), None)
        }
        Engine::Postgres => (None, Some(holding(&shop.bi.db, "LOCK TABLE bi.countries"))),
    };
    let publishes = [start(&shop), start(&shop)];
    if target == Engine::Postgres {
        wait_for_waiters(&shop.bi.db, 2);
    }
    shop.purchases(&format!("{PURCHASES}13,500,1000,2026-01-08,1\n14,500,1000,2026-01-08,1\n"));
    drop(gate);
    assert_eq!(inserted(publishes), if target == Engine::Postgres { [1, 1] } else { [0, 2] });
    shop.assert_clean();
}

fn a_publish_waits_for_no_writer(warehouse: Engine, target: Engine) {
    let shop = Shop::unpublished(warehouse, target);
    let table = if warehouse == Engine::Sqlite { "dwh_de_purchase_loaded" } else { "dwh_de.purchase_loaded" };
    let mut writer = holding(&shop.site.db, &format!("DELETE FROM {table}"));
    writer.lock(&keybridge::db::Locks::All, "a load").unwrap();
    shop.publish("").ok();
    shop.bi.expect("SELECT amount FROM bi.purchase WHERE doc = 10", &["40.25"]);
}

#[test]
fn a_load_goes_on_beside_a_publish_to_postgres() {
    for warehouse in [Engine::Sqlite, Engine::Postgres] {
        let shop = Shop::new(warehouse, Engine::Postgres);
        shop.purchases(&PURCHASES.replace("40.25", "1"));
        publish_around(&shop, || {
            shop.purchases(&PURCHASES.replace("40.25", "2"));
        });
        shop.bi.expect("SELECT amount FROM bi.purchase WHERE doc = 10", &["1"]);
        shop.sends(&["purchase +0 ~1 -0"]);
    }
}

#[test]
fn tables_that_are_made_anew_meanwhile_empty_no_target_on_postgres() {
    // The old statements find no row in the first case, and fail in the second.
    for storage in ["stored_as = \"bigint\"", "stored_as = \"text\"\nwidth = 8"] {
        let shop = Shop::new(Engine::Postgres, Engine::Postgres);
        shop.site.run("rebuild").ok();
        let answer = publish_around(&shop, || {
            shop.edit("stored_as = \"integer\"", storage);
            shop.change("apply");
        });
        shop.assert_clean();
        answer.says("tried again");
    }
}

#[test]
fn an_adopted_table_that_is_refilled_meanwhile_empties_no_target_on_postgres() {
    let shop = Shop::new(Engine::Postgres, Engine::Postgres);
    shop.adopt();
    shop.publish("").ok();
    let mut owner = holding(&shop.site.db, "TRUNCATE theirs; INSERT INTO theirs VALUES (1, 'Alpen'), (2, 'Inn')");
    let publish = start(&shop);
    wait_for_waiters(&shop.site.db, 1);
    owner.commit().unwrap();
    receive("the publish ends", &publish).ok().sent(&["supplier +0 ~1 -0", "supplier_versions +0 ~1 -0"]);
    shop.assert_clean();
}

fn with_approval_on_a_target_must_be_approved(engine: Engine) {
    let shop = Shop::unpublished(engine, engine);
    shop.edit("[domains.supplier]", "approval = true\n[domains.supplier]");
    shop.change("apply");
    shop.publish("").ok();
    let (bi, team) = (shop.bi, Team::of(shop.site));
    let approved = std::fs::read_to_string(team.path().join("keybridge.toml")).unwrap();
    let (before, fewer) = (bi.contents(), format!("{approved}feeds = [\"supplier\"]\n"));
    let second = format!("{approved}{}schema = \"mine\"\n", PUBLISH.replace(".bi", ".mine"));
    for edited in [&second, &fewer.replace("approval = true", ""), &fewer] {
        team.write("keybridge.toml", edited);
        bi.publish(&team, "").exits(2).says("approved");
    }
    let proposal = team.run("apply -m fewer").ok().json["proposal"].as_i64().unwrap();
    bi.publish(&team, "").exits(2).says("approved");
    assert_eq!(bi.contents(), before);
    assert!(team.backend("bea").approve(proposal, &because("checked")).unwrap().committed);
    bi.publish(&team, "").ok().sent(&["purchase +0 ~0 -0 dropped", "purchase_held +0 ~0 -0 dropped"]);
}

#[test]
fn a_reader_and_a_loader_may_publish_on_postgres() {
    let shop = Shop::unpublished(Engine::Postgres, Engine::Sqlite);
    shop.adopt();
    let (bi, team) = (shop.bi, Team::of(shop.site));
    let publish_as = |who: &str, options: &str| bi.publish(&team, &format!("{options} --database {}", team.url(who)));
    publish_as("bi", "").ok();
    team.write("supplier.csv", format!("{SUPPLIERS}502,Larch\n"));
    team.run_as("cron", "load supplier").ok();
    publish_as("cron", "").ok().sent(&["supplier +3 ~0 -0", "supplier_versions +3 ~0 -0"]);
    // Neither may read the adopted table itself, as a steward may. All must see the same rows in it.
    assert_eq!(publish_as("anna", "").ok().total("compared"), 0);
    team.db.sql("UPDATE theirs SET name = 'Inn' WHERE id = 2");
    publish_as("bi", "").ok().sent(&["supplier +0 ~1 -0", "supplier_versions +0 ~1 -0"]);
    publish_as("bi", "--verify").ok();
    bi.assert_shows(&team.db);
}
