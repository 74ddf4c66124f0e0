//! The target's tables: their types and indexes, how they follow the definition, and those that are not ours.

use crate::shop::{SUPPLIERS, Shop};
use crate::support::published::{Bi, PUBLISH};
use crate::support::{Engine, Site, one_feed};

on_every_pair!(
    values_arrive_exactly,
    columns_follow_the_definition,
    a_feed_is_dropped_and_added,
    a_table_of_somebody_elses_is_never_touched,
    keys_that_reports_take_for_one_are_warned_of,
);

const KEYS: [&str; 5] = ["_group", "_row", "id", "id_key", "id_sid"];

fn with_one_feed(warehouse: Engine, target: Engine, definition: &str) -> Shop {
    Shop { site: Site::new(warehouse, &format!("{definition}{PUBLISH}"), "DE"), bi: Bi::new(target) }
}

fn values_arrive_exactly(warehouse: Engine, target: Engine) {
    let columns =
        "id = 'text'\nselect = 'text'\nn = 'integer'\nnet = 'decimal'\nday = 'date'\nat = 'timestamp'\nok = 'boolean'";
    let shop = with_one_feed(warehouse, target, &one_feed("", columns));
    let file = "id,select,n,net,day,at,ok\n\
        a,Žito 🌾 '; DROP TABLE t --,-9223372036854775807,1234567890123456789.123456789,1900-01-01,2026-01-05 10:00:00.123456,true\n\
        b,,,,,,\n\
        c,\\N,0,-0.00000001,9999-12-31,2026-01-05 00:00:00,false\n";
    // The first rows go straight in, and later ones by way of the staging tables.
    for (lines, day) in [(file.to_owned(), "2026-01-01"), (file.replace("\na,", "\nd,"), "2026-01-02")] {
        shop.site.load("t", &lines, &format!("--as-of {day} --allow-deletes")).ok();
        shop.publish("").ok();
        shop.publish("--verify").ok();
    }
    let first = "Žito 🌾 '; DROP TABLE t --|-9223372036854775807|1234567890123456789.123456789|1900-01-01|2026-01-05 10:00:00.123456|1";
    shop.bi.expect("SELECT \"select\", n, net, day, at, ok FROM bi.t WHERE id IN ('a', 'd')", &[first, first]);
    shop.bi.expect("SELECT n, net, day, ok FROM bi.t WHERE id = 'c'", &["0|-0.00000001|9999-12-31|0"]);
    shop.bi.expect("SELECT id FROM bi.t WHERE \"select\" IS NULL AND net IS NULL AND at IS NULL", &["b"]);
    if target == Engine::Postgres {
        shop.bi.expect(
            "SELECT pg_typeof(n), pg_typeof(net), pg_typeof(day), pg_typeof(at) FROM bi.t WHERE id = 'a'",
            &["bigint|numeric|date|timestamp without time zone"],
        );
    }
}

fn indexed(bi: &Bi, table: &str) -> Vec<String> {
    let mut columns = bi.sql(&match bi.db.engine {
        Engine::Sqlite => format!("SELECT i.name FROM pragma_index_list('bi.{table}') l, pragma_index_info(l.name) i"),
        Engine::Postgres => format!(
            "SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY(indkey) \
             WHERE indrelid = to_regclass('bi.{table}')"
        ),
    });
    columns.sort();
    columns
}

fn columns_follow_the_definition(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    assert_eq!(
        shop.bi.columns()["supplier"].join(" "),
        "_group _row _hash country_code id name id_source id_global id_key id_sid _deleted_fg _inferred"
    );
    assert_eq!(indexed(&shop.bi, "supplier"), KEYS);
    let altered = ["supplier", "supplier_versions", "supplier_held"].map(|table| format!("{table} +0 ~0 -0 altered"));
    let altered = altered.each_ref().map(String::as_str);

    shop.edit("name = \"text\"", "name = \"text\"\ntown = \"text\"\nspare = \"text\"");
    // Until it is applied, the warehouse has no such column.
    shop.sends(&[]);
    shop.change("apply");
    shop.sends(&altered);
    shop.suppliers("id,name,town,spare\n500,Birch Logistics,Ulm,\n501,Cedar,,\n", "2026-02-01");
    shop.sends(&["supplier +0 ~2 -0", "supplier_versions +2 ~2 -0"]);
    shop.bi.expect("SELECT town FROM bi.supplier WHERE id_key = 'HR:500'", &["Ulm"]);

    shop.edit("spare = \"text\"", "");
    shop.change("apply");
    shop.sends(&altered);
    assert!(!shop.bi.columns()["supplier"].contains(&"spare".to_owned()));

    shop.edit("stored_as = \"integer\"", "stored_as = \"text\"\nwidth = 8");
    shop.change("apply");
    shop.publish("").ok();
    shop.assert_clean();
    shop.bi.expect("SELECT supplier FROM bi.purchase WHERE doc = 10", &["00000500"]);
    assert_eq!(indexed(&shop.bi, "supplier"), KEYS);
}

fn a_feed_is_dropped_and_added(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    shop.edit(PUBLISH, &format!("{PUBLISH}feeds = [\"supplier\"]\n"));
    shop.sends(&["purchase +0 ~0 -0 dropped", "purchase_held +0 ~0 -0 dropped"]);
    assert_eq!(
        Vec::from_iter(shop.bi.columns().keys()),
        ["countries", "supplier", "supplier_held", "supplier_versions"]
    );
    shop.purchases("10,500,1000,2026-01-05,1\n");
    shop.suppliers(SUPPLIERS, "2026-02-01");
    shop.sends(&[]);
    shop.edit("feeds = [\"supplier\"]", "");
    shop.sends(&["purchase +5 ~0 -0 created", "purchase_held +0 ~0 -0 created"]);

    shop.edit(PUBLISH, &format!("{PUBLISH}feeds = [\"suplier\"]\n"));
    shop.publish("").exits(2).says("supplier");
}

fn a_table_of_somebody_elses_is_never_touched(warehouse: Engine, target: Engine) {
    let shop = Shop::unpublished(warehouse, target);
    if target == Engine::Postgres {
        shop.bi.sql("CREATE SCHEMA bi");
    }
    let make_theirs = |table: &str| shop.bi.sql(&format!("CREATE TABLE bi.{table} AS SELECT 42 AS theirs"));
    make_theirs("purchase");
    make_theirs("budget");
    let before = shop.bi.contents();
    shop.publish("").exits(1).says("bi.purchase").says("did not make");
    assert_eq!(shop.bi.contents(), before);
    shop.bi.sql("DROP TABLE bi.purchase");
    shop.publish("").ok();

    // One that has taken the place of ours is neither filled nor dropped.
    shop.bi.sql("DROP TABLE bi.purchase");
    make_theirs("purchase");
    shop.publish("").exits(1).says("did not make");
    shop.edit(PUBLISH, &format!("{PUBLISH}feeds = [\"supplier\"]\n"));
    shop.publish("").ok().sent(&["purchase_held +0 ~0 -0 dropped"]);
    shop.bi.expect("SELECT theirs FROM bi.purchase UNION ALL SELECT theirs FROM bi.budget", &["42", "42"]);

    // Nor are those of another target's name.
    shop.edit("[publish.bi]", "[publish.other]");
    shop.publish("").exits(1).says("publish.other did not make").says("publish.bi made it");
    shop.edit("[publish.other]", "[publish.other]\nschema = \"mart\"");
    assert_eq!(shop.publish("").ok().total("inserted"), 18);
}

fn keys_that_reports_take_for_one_are_warned_of(warehouse: Engine, target: Engine) {
    let domain = "[domains.code]\nleading_zeros = 'keep'\nrenumbered = false\n";
    let shop = with_one_feed(warehouse, target, &format!("{domain}{}", one_feed("", "id = { domain = 'code' }")));
    shop.site.load("t", "id\nab\n007\n7\n", "").ok();
    assert_eq!(shop.publish("").ok().json["targets"][0]["warnings"], serde_json::json!([]));
    shop.site.load("t", "id\nab\n007\n7\nAB\n", "").ok();
    shop.publish("").ok().says("differ only in case").says("join on id_sid");
    shop.bi.expect("SELECT COUNT(DISTINCT id_sid) FROM bi.t", &["4"]);
}
