//! What SQL sees: versions, types, and what `verify` and `rebuild` do about edits by hand.

use crate::support::{Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};

on_both_engines!(
    versions_follow_their_row,
    a_master_that_moves_stays_flagged,
    source_rows_are_shown_by_country,
    values_keep_their_types,
    edits_by_hand_are_found
);

fn versions(site: &Site, key: &str, expected: &[&str]) {
    let day = |column: &str| format!("substr(CAST({column} AS text), 1, 10)");
    let columns = format!("name, _deleted_fg, {}, {}", day("_valid_from"), day("_valid_to"));
    site.expect(&format!("SELECT {columns} FROM dwh.supplier_versions WHERE id_key = '{key}'"), expected);
}

fn versions_follow_their_row(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    // It is held at first, and its versions are kept all the same.
    for (day, row) in [(1, "65934,A\n"), (2, "65934,B\n"), (3, ""), (4, "65934,B\n")] {
        site.load("supplier", &format!("id,name\n1,Other\n{row}"), &format!("--as-of 2026-01-0{day}")).ok();
    }
    let later = ["B|0|2026-01-02|2026-01-03", "B|1|2026-01-03|2026-01-04", "B|0|2026-01-04|9999-12-31"];
    site.import("mappings", &format!("{MAPPING}supplier,DE,65934,1001,main\n"), "").ok();
    versions(
        &site,
        "DE:1001",
        &[&["Aspen Foods|0|1900-01-01|2026-01-01", "A|0|2026-01-01|2026-01-02"], &later[..]].concat(),
    );
    site.load("purchase", &format!("{PURCHASE}10,65934,1000,2026-01-02,1\n"), "").ok();
    let as_of = "SELECT p.doc, s.name FROM dwh.purchase p JOIN dwh.supplier_versions s ON s.id_key = p.supplier_key \
                 AND s._valid_from <= p.day AND p.day < s._valid_to WHERE p.supplier_key = 'DE:1001'";
    site.expect(as_of, &["1|Aspen Foods", "10|B"]);

    site.import("mappings", &format!("{MAPPING}supplier,DE,65934,900,rekey\n"), "--accept-warnings").ok();
    versions(&site, "DE:1001", &["Aspen Foods|0|1900-01-01|9999-12-31"]);
    versions(&site, "DE:900", &[&["A|0|1900-01-01|2026-01-02"], &later[..]].concat());
}

fn a_master_that_moves_stays_flagged(engine: Engine) {
    let by_land =
        RETAIL.replacen("\"all\"", "{ column = 'land' }", 1).replace("name = \"text\"", "name = 'text'\nland = 'text'");
    let site = Site::retail(engine, &by_land);
    site.load("supplier", "id,name,land\n7,Elm,DE\n", "--as-of 2026-01-01").ok();
    site.load("supplier", "id,name,land\n7,Brijest,HR\n", "--as-of 2026-02-01").ok();
    site.load("purchase", &format!("{PURCHASE}10,7,1000,2026-01-05,1\n"), "").ok().counts("held=0");
    versions(&site, "DE:7", &["Elm|0|1900-01-01|2026-02-01", "Elm|1|2026-02-01|9999-12-31"]);
    versions(&site, "HR:7", &["Brijest|0|1900-01-01|9999-12-31"]);
    site.expect("SELECT country_code, name FROM ods.supplier_by_country", &["HR|Brijest"]);
}

fn source_rows_are_shown_by_country(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    // The first is held in Germany alone, and the second is stored there under its old ID.
    site.import("mappings", &format!("{MAPPING}supplier,DE,500,1001,main\n"), "").ok();
    site.load("supplier", "id,name\n65934,Collides\n500,Aspen\n", "").ok();
    site.expect("SELECT country_code, id FROM ods.supplier_by_country", &["DE|65934", "HR|65934", "DE|500", "HR|500"]);

    // Placed; held for two causes; held in Croatia; without a country.
    let lines = "10,500,1000,2026-01-05,1\n1,99,1000,2026-01-05,2\n12,99,2000,2026-01-05,4\n13,500,9,2026-01-05,8\n";
    site.load("purchase", &format!("{PURCHASE}{lines}14,500,2000,2026-01-05,16\n"), "").ok();
    let totals = "SELECT country_code, SUM(amount) FROM ods.purchase_by_country GROUP BY 1";
    site.expect(totals, &["DE|3", "HR|20", "|8"]);
    site.load("purchase", &format!("{PURCHASE}{lines}"), "--allow-deletes").ok();
    site.import("countries", "country\nAT\n", "").ok();
    site.import("rules", "attribute,value,country\nplant,9,AT\n", "").ok();
    site.expect(totals, &["DE|3", "HR|4", "AT|8"]);
}

fn values_keep_their_types(engine: Engine) {
    let columns = "id = 'text'\nn = 'decimal'\nday = 'date'\nat = 'timestamp'\nyes = 'boolean'\n'order' = 'text'";
    let site = Site::new(engine, &one_feed("", columns), "DE");
    let rows = "a,9,31.12.2026,20261231235959,true,'); --\nb,10.5,,,false,\nc,12345678901234567890.12,,,,\n";
    site.load("t", &format!("id,n,day,at,yes,order\n{rows}"), "").ok();
    assert_eq!(site.db.sql("SELECT id FROM dwh.t WHERE n > 8 ORDER BY n"), ["a", "b", "c"]);
    site.expect(
        "SELECT day, at, yes, \"order\" FROM dwh.t WHERE id = 'a'",
        &["2026-12-31|2026-12-31 23:59:59|1|'); --"],
    );
    site.expect("SELECT n FROM ods.t WHERE id = 'c'", &["12345678901234567890.12"]);
    site.run("export t").ok().says("12345678901234567890.12");
}

fn edits_by_hand_are_found(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.load("purchase", &format!("{PURCHASE}10,,1000,2026-01-05,1\n11,,1000,2026-01-05,2\n"), "").ok();
    for (edit, found) in [
        ("UPDATE dwh_de.purchase_loaded SET amount = 99 WHERE doc = 10", "not as placed"),
        ("DELETE FROM dwh_de.purchase_loaded", "2 source keys"),
        ("INSERT INTO dwh_hr.purchase_loaded (_source_key, amount, _deleted_fg) VALUES ('x', 5, 0)", "no source row"),
        ("DROP VIEW dwh.purchase", "is missing"),
    ] {
        site.db.sql(edit);
        site.run("rebuild --dry-run").ok();
        assert_eq!(site.run("verify").exits(1).says(found).json["clean"], false);
        site.run("rebuild").ok();
        site.verify();
        site.expect("SELECT SUM(amount) FROM dwh.purchase", &["1580"]);
    }
    site.db.sql("UPDATE keybridge.journal_purchase SET amount = 7");
    site.db.sql("DELETE FROM dwh_de.supplier_legacy WHERE id = 1002");
    site.run("verify").exits(1).says("2 rows edited by hand").says("legacy table was edited");
}
