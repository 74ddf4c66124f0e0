//! Every kind of change in the warehouse reaches the target, and nothing else is sent.

use crate::shop::{PURCHASES, SUPPLIERS, Shop};
use crate::support::published::{Bi, PUBLISH};
use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};

on_every_pair!(
    only_differences_are_read_and_sent,
    masters_have_versions_and_release_held_rows,
    a_mapping_reaches_legacy_rows,
    an_inferred_master_keeps_its_surrogate_key,
    a_replaced_document_takes_its_legacy_row_along,
    undone_runs_mends_and_purges,
    erased_values_leave_the_target,
    a_restored_backup_is_compared_in_full,
    an_adopted_table_changes_without_a_commit,
    rows_without_a_key_may_repeat,
);

fn only_differences_are_read_and_sent(warehouse: Engine, target: Engine) {
    let shop = Shop::unpublished(warehouse, target);
    shop.sends(&[
        "countries +2 ~0 -0 created",
        "supplier +8 ~0 -0 created",
        "supplier_versions +8 ~0 -0 created",
        "supplier_held +0 ~0 -0 created",
        "purchase +6 ~0 -0 created",
        "purchase_held +1 ~0 -0 created",
    ]);
    assert_eq!(shop.sends(&[]).total("compared"), 0);
    shop.purchases(PURCHASES);
    assert_eq!(shop.sends(&[]).total("compared"), 0);

    shop.purchases("10,500,1000,2026-01-05,41.5\n12,999,1000,2026-01-07,9\n13,500,2000,2026-01-08,1\n");
    let answer = shop.sends(&["purchase +1 ~1 -1", "purchase_held +0 ~1 -0"]);
    // The three purchases that are left, and the countries.
    assert_eq!(answer.total("compared"), 5);
    shop.bi.expect("SELECT doc, amount FROM bi.purchase WHERE doc > 9", &["10|41.5", "13|1"]);

    shop.site.import("countries", "country,name\nAT,Österreich\n", "").ok();
    shop.sends(&["countries +1 ~0 -0", "supplier +2 ~0 -0", "supplier_versions +2 ~0 -0"]);
    shop.bi.expect("SELECT name FROM bi.countries WHERE country = 'AT'", &["Österreich"]);
}

fn masters_have_versions_and_release_held_rows(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    shop.bi.expect("SELECT doc, _causes FROM bi.purchase_held", &["12|missing_master"]);
    shop.suppliers("id,name\n500,Birch SE\n501,Cedar\n999,Larch\n", "2026-02-01");
    shop.sends(&["supplier +2 ~2 -0", "supplier_versions +4 ~2 -0", "purchase +1 ~0 -0", "purchase_held +0 ~0 -1"]);
    shop.bi.expect(
        "SELECT name, date(_valid_from), date(_valid_to) FROM bi.supplier_versions WHERE id_key = 'DE:500'",
        &["Birch Logistics|1900-01-01|2026-02-01", "Birch SE|2026-02-01|9999-12-31"],
    );
    shop.bi.expect(
        "SELECT p.doc, s.name, s.id_sid FROM bi.purchase p JOIN bi.supplier s ON s.id_sid = p.supplier_sid \
         WHERE p.doc IN (1, 12)",
        &["1|Aspen Foods|830000000000001001", "1|Jadran Vino|2000000000000001001", "12|Larch|830000000000000999"],
    );
}

fn a_mapping_reaches_legacy_rows(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    let globals = "SELECT doc, supplier, supplier_global FROM bi.purchase WHERE country_code = 'DE' AND doc <> 3";
    let map = |old_id: u32| {
        shop.site.write("map.csv", format!("{MAPPING}supplier,DE,500,{old_id},main\n"));
        let change = shop.change("import mappings map.csv");
        shop.publish("").ok();
        shop.assert_clean();
        change
    };
    map(1001);
    shop.bi.expect(globals, &["1|1001|500", "2|65934|DE:65934", "10|1001|500"]);
    let correction = map(65934);
    shop.bi.expect(globals, &["1|1001|DE:1001", "2|65934|500", "10|65934|500"]);
    shop.change(&format!("undo {correction}"));
    shop.publish("").ok();
    shop.assert_clean();

    // No loaded row has this ID.
    shop.site.import("mappings", &format!("{MAPPING}supplier,DE,777,61200,main\n"), "--accept-warnings").ok();
    shop.sends(&["purchase +0 ~1 -0"]);
    shop.site.history("purchase", "HR", &format!("{PURCHASE}1,1001,20,2019-05-01,71\n"), "--accept-warnings").ok();
    shop.sends(&["purchase +0 ~1 -0"]);
}

fn an_inferred_master_keeps_its_surrogate_key(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    let master = "SELECT s.id_sid, s._inferred FROM bi.supplier s JOIN bi.purchase p ON p.supplier_sid = s.id_sid \
        WHERE p.doc = 12";
    shop.change("held release --feed purchase --as inferred");
    shop.sends(&["supplier +1 ~0 -0", "supplier_versions +1 ~0 -0", "purchase +1 ~0 -0", "purchase_held +0 ~0 -1"]);
    shop.bi.expect(master, &["830000000000000999|1"]);
    shop.suppliers(&format!("{SUPPLIERS}999,Larch\n"), "2026-02-01");
    shop.sends(&["supplier +2 ~0 -1", "supplier_versions +2 ~0 -1"]);
    shop.bi.expect(master, &["830000000000000999|0"]);
}

fn a_replaced_document_takes_its_legacy_row_along(warehouse: Engine, target: Engine) {
    let shop = Shop::unpublished(warehouse, target);
    shop.edit("window =", "replaces_legacy = true\nwindow =");
    shop.change("apply");
    shop.site.import("mappings", &format!("{MAPPING}document,DE,20,2,main\n"), "--accept-warnings").ok();
    shop.publish("").ok();
    let amount = "SELECT amount FROM bi.purchase WHERE doc = 2";
    let run = shop.purchases(&format!("{PURCHASES}20,500,1000,2026-01-09,499\n"));
    shop.sends(&["purchase +1 ~0 -1"]);
    shop.bi.expect(amount, &["499"]);
    shop.change(&format!("runs undo {run}"));
    shop.sends(&["purchase +1 ~0 -1"]);
    shop.bi.expect(amount, &["500"]);
}

fn undone_runs_mends_and_purges(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    let run = shop.purchases("10,500,1000,2026-01-05,1\n12,999,1000,2026-01-07,2\n13,500,2000,2026-01-08,3\n");
    shop.publish("").ok();
    shop.change(&format!("runs undo {run}"));
    shop.sends(&["purchase +1 ~1 -1", "purchase_held +0 ~1 -0"]);

    let mend = shop.change("held mend --feed purchase --key 12 --set supplier=500");
    shop.sends(&["purchase +1 ~0 -0", "purchase_held +0 ~0 -1"]);
    shop.change(&format!("undo {mend}"));
    shop.sends(&["purchase +0 ~0 -1", "purchase_held +1 ~0 -0"]);

    let shop = Shop { site: Site::retail(warehouse, &kept_for_a_day()), bi: Bi::new(target) };
    shop.suppliers(SUPPLIERS, "2020-01-01");
    shop.site.load("purchase", &format!("{PURCHASE}{PURCHASES}"), "--as-of 2020-01-01").ok();
    shop.publish("").ok();
    assert_eq!(shop.site.run("purge").ok().json["feeds"][0]["rows"], 2);
    assert_eq!(shop.sends(&[]).total("compared"), 0);
    shop.site.write("rule.csv", "attribute,value,country\nplant,2000,DE\n");
    shop.change("import rules rule.csv");
    shop.sends(&["purchase +1 ~0 -1"]);
}

fn kept_for_a_day() -> String {
    RETAIL.replace("window =", "keep = \"1 day\"\nwindow =") + PUBLISH
}

fn erased_values_leave_the_target(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    // Supplier 1002 is held for a collision.
    shop.suppliers(&format!("{SUPPLIERS}502,Zzprivate One\n1002,Zzprivate Held\n"), "2026-02-01");
    shop.suppliers(&format!("{SUPPLIERS}502,Zzprivate Two\n1002,Zzprivate Held\n"), "2026-03-01");
    shop.site.history("supplier", "HR", "id,name\n7,Zzprivate Old\n", "").ok();
    shop.publish("").ok();
    let tables_with_it = || {
        let tables = shop.bi.contents().into_iter().filter(|(_, rows)| rows.concat().contains("Zzprivate"));
        tables.map(|(name, _)| name).collect::<Vec<_>>()
    };
    assert_eq!(tables_with_it(), ["supplier", "supplier_held", "supplier_versions"]);
    for record in ["502", "1002", "--country HR --old 7"] {
        shop.change(&format!("erase supplier {record} --column name"));
    }
    shop.publish("").ok();
    if target == Engine::Sqlite {
        for ending in ["", "-wal"] {
            let bytes = std::fs::read(format!("{}{ending}", shop.bi.db.url().unwrap())).unwrap_or_default();
            assert!(!String::from_utf8_lossy(&bytes).contains("Zzprivate"), "{ending}");
        }
    }
    assert_eq!(tables_with_it(), [""; 0]);
    let own = [shop.site.db.sql("SELECT * FROM keybridge.commits"), shop.bi.sql("SELECT * FROM bi._keybridge_publish")];
    assert!(own.iter().all(|rows| !rows.is_empty() && !rows.concat().contains("Zzprivate")));
    shop.assert_clean();
}

fn a_restored_backup_is_compared_in_full(warehouse: Engine, target: Engine) {
    let mut shop = Shop::new(warehouse, target);
    let (backup, target_backup) = (shop.site.duplicate(), shop.bi.duplicate());
    shop.purchases(&PURCHASES.replace("40.25", "1"));
    shop.sends(&["purchase +0 ~1 -0"]);

    // The restored warehouse reaches the same revision by another way.
    let revision = "SELECT MAX(revision) FROM keybridge.commits";
    let lost = std::mem::replace(&mut shop.site, backup);
    shop.purchases(&PURCHASES.replace(",5\n", ",6\n"));
    assert_eq!(shop.site.db.sql(revision), lost.db.sql(revision));
    shop.sends(&["purchase +0 ~2 -0"]);

    shop.bi = target_backup;
    shop.sends(&["purchase +0 ~1 -0"]);

    // So is a target that is further behind than commits are kept.
    shop.purchases(&PURCHASES.replace(",5\n", ",7\n"));
    shop.site.db.sql("UPDATE keybridge.commits SET at = '2001-01-01 00:00:00'");
    shop.suppliers(SUPPLIERS, "2026-02-01");
    shop.site.expect("SELECT 1 FROM keybridge.commits WHERE at < '2002'", &[]);
    shop.sends(&["purchase +0 ~1 -0"]);
}

fn an_adopted_table_changes_without_a_commit(warehouse: Engine, target: Engine) {
    let shop = Shop::new(warehouse, target);
    shop.adopt();
    shop.sends(&["countries +1 ~0 -0", "supplier +4 ~0 -0", "supplier_versions +4 ~0 -0"]);
    assert_eq!(shop.sends(&[]).total("compared"), 0);
    shop.site.db.sql("UPDATE theirs SET name = 'Alpenmilch' WHERE id = 1");
    shop.sends(&["supplier +0 ~1 -0", "supplier_versions +0 ~1 -0"]);
    shop.site.db.sql("UPDATE theirs SET id = 3 WHERE id = 2");
    shop.sends(&["supplier +1 ~0 -1", "supplier_versions +1 ~0 -1"]);
    shop.site.db.sql("DELETE FROM theirs");
    shop.sends(&["supplier +0 ~0 -2", "supplier_versions +0 ~0 -2"]);
}

fn rows_without_a_key_may_repeat(warehouse: Engine, target: Engine) {
    let feed = one_feed("kind = 'fact'\nmode = 'slice'\nslice = ['shop']", "shop = 'text'\nnet = 'decimal'");
    let site = Site::new(warehouse, &(feed.replace("key = [\"id\"]", "") + PUBLISH), "DE");
    let shop = Shop { site, bi: Bi::new(target) };
    shop.site.db.sql("CREATE TABLE theirs (shop VARCHAR(9), net NUMERIC(9, 2))");
    shop.site.db.sql("INSERT INTO theirs VALUES ('old', 1.50), ('old', 1.50)");
    shop.change("history adopt t theirs --country DE");
    shop.site.load("t", "shop,net\nN,5\nN,5\nN,5\nS,5\n", "").ok();
    shop.sends(&["countries +1 ~0 -0 created", "t +6 ~0 -0 created", "t_held +0 ~0 -0 created"]);
    shop.site.load("t", "shop,net\nN,5\nN,5\nN,6\n", "--allow-deletes").ok();
    shop.sends(&["t +1 ~0 -1"]);
    shop.site.db.sql("INSERT INTO theirs VALUES ('old', 1.50)");
    shop.sends(&["t +1 ~0 -0"]);
}
