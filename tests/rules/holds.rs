//! Missing masters, held rows, and a steward's decisions on them.

use crate::support::{Answer, Engine, PURCHASE, RETAIL, Site};
use crate::{NONE, fields};

on_both_engines!(
    a_row_waits_for_its_master,
    stand_ins_last_until_the_master_comes,
    decisions_bind_to_a_version,
    manual_release_waits_for_a_steward
);

fn purchases(site: &Site, rows: &str) -> Answer {
    let rows: String = rows.split(' ').map(|row| format!("{row},2026-01-05\n")).collect();
    site.load("purchase", &format!("doc,supplier,plant,amount,day\n{rows}"), "--allow-deletes").ok()
}

fn a_row_waits_for_its_master(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    purchases(&site, "10,7,1000,0.1 11,7,1000,0.2 2,7,1000,5 12,,1000,1").counts("held=3");
    let held = site.run("held --feed purchase").ok().json;
    assert_eq!(fields(&held["groups"], "cause value rows amounts")[1], r#"missing_master 7 3 {"":"5.3"}"#);
    assert!(held["held"] == 3 && held["rejected"] == 0);
    let causes = ["10|missing_master", "11|missing_master", "2|collision, missing_master"];
    site.expect("SELECT doc, _causes FROM dwh.purchase_held WHERE _since IS NOT NULL", &causes);
    assert_eq!(site.load("supplier", "id,name\n7,Elm\n", "").ok().json["runs"][0]["preview"]["released"], 2);

    // A deleted master is present, a new version withdraws the placed one, and a delete drops the held one.
    site.load("supplier", "id,name\n8,Fir\n", "--allow-deletes").ok();
    purchases(&site, "10,7,1000,0.1 11,9,1000,0.2").counts("held=1");
    site.expect("SELECT doc FROM dwh.purchase WHERE doc > 9", &["10"]);
    assert_eq!(site.held(), ["purchase missing_master 9 DE 1"]);
    site.run("held --feed purchse").exits(2).says("did you mean");
}

fn stand_ins_last_until_the_master_comes(engine: Engine) {
    let masters = "SELECT id_key, name, _inferred FROM dwh.supplier WHERE id < 99";
    let facts = "SELECT supplier_key, supplier_source FROM dwh.purchase WHERE doc > 9";
    let site = Site::retail(engine, &RETAIL.replace("\"hold\"", "\"unassigned\""));
    site.history("supplier", "HR", "id,name\n-1,Unknown\n", "").ok();
    purchases(&site, "10,7,1000,1 11,8,1000,1 12,7,2000,1 13,65934,1000,1").counts("held=1");
    site.expect(facts, &["DE:-1|7", "DE:-1|8", "HR:-1|7"]);
    site.expect(masters, &["DE:-1||0", "HR:-1|Unknown|0"]);

    site.write("keybridge.toml", RETAIL.replace("\"hold\"", "\"infer\""));
    site.run("apply --accept-warnings").ok();
    site.expect(masters, &["DE:7||1", "DE:8||1", "HR:7||1", "HR:-1|Unknown|0"]);
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    purchases(&site, "10,7,1000,1");
    site.expect(facts, &["DE:7|7"]);
    site.expect(&masters.replace("supplier", "supplier_versions"), &["DE:7|Elm|0", "HR:7|Elm|0", "HR:-1|Unknown|0"]);
    site.verify();
}

fn decisions_bind_to_a_version(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let decide = |decision: &str| site.run(&format!("held {decision} --feed purchase -m why"));
    purchases(&site, "10,7,1000,1 11,8,1000,1 12,9,1000,1 13,,3000,1 2,7,1000,1");
    decide("release").exits(1).says("--as unassigned");
    decide("discard --cause colision").exits(2).says("collision");
    decide("release --value 7 --as unassigned").ok().says("1 row passed over");
    decide("release --value 8 --as inferred").ok();
    let discard = decide("discard --value 9").ok().change();
    decide("discard --cause no_country").ok();
    let placed = "SELECT doc, supplier FROM dwh.purchase WHERE doc > 9";
    site.expect(placed, &["10|-1", "11|8"]);
    assert_eq!(site.run("held").json["discarded"], 2);

    // Discarded rows stay so when their causes go, and an inferred master serves no other row.
    site.import("rules", "attribute,value,country\nplant,3000,DE\n", "").ok();
    site.load("supplier", "id,name\n9,Gum\n", "").ok();
    purchases(&site, "10,7,1000,1 11,8,1000,1 12,9,1000,1 13,,3000,1 14,8,1000,1");
    site.expect("SELECT doc, _causes FROM dwh.purchase_held", &["12|discarded", "13|discarded", "14|missing_master"]);
    site.run(&format!("undo {discard} -m back")).ok();
    purchases(&site, "10,7,1000,2 11,8,1000,1 12,9,1000,1 13,,3000,2");
    site.expect(placed, &["11|8", "12|9", "13|"]);
    assert_eq!(site.held(), ["purchase missing_master 7 DE 1"]);
    site.verify();
}

fn manual_release_waits_for_a_steward(engine: Engine) {
    let site = Site::retail(engine, &RETAIL.replace("window =", "release = 'manual'\nwindow ="));
    purchases(&site, "10,7,1000,1 11,,1000,1").counts("held=1");
    site.load("supplier", "id,name\n7,Elm\n", "").ok();
    purchases(&site, "10,7,1000,2 11,,1000,1 12,7,1000,1").counts("held=1");
    assert_eq!(site.held(), ["purchase ready - DE 1"]);
    site.run("rebuild").ok();
    let release = site.run("held release --feed purchase -m checked").ok().change();
    site.expect("SELECT amount FROM dwh.purchase WHERE doc = 10", &["2"]);
    site.run(&format!("undo {release} -m early --accept-warnings")).ok();
    assert_eq!(site.held(), ["purchase ready - DE 1"]);
    site.load("purchase", &format!("{PURCHASE}12,7,1000,2026-01-05,1\n"), "").ok();
    assert_eq!(site.held(), NONE);
    site.verify();
}
