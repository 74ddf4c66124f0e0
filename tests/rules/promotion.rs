//! From test to production: `import --replace` and `export definition`.

use keybridge::model::steward::StewardTable;

use crate::support::{Engine, MAPPING, RANGE, RETAIL, Site};

on_both_engines!(replace_removes_what_the_file_lacks, the_exported_definition_makes_the_same_workspace);

fn replace_removes_what_the_file_lacks(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    let kept = format!("{MAPPING}supplier,de,007,1001,\n");
    site.import("mappings", &format!("{kept}supplier,DE,7,1002,alias\nsupplier,HR,8,1001,\n"), "").ok();
    site.import("ranges", &format!("{RANGE}supplier,new,700000,799999\n"), "--accept-warnings").ok();
    for table in StewardTable::ALL {
        site.run(&format!("export {table} all.csv --force")).ok();
        assert_eq!(site.run(&format!("import {table} all.csv --replace -m same")).ok().json["removed"], 0);
    }
    site.import("mappings", &kept, "--replace --where country=de").exits(2).says("either");
    for faulty in ["supplier,HR,8,1001,,surplus,cells\n", "supplier,XX,8,1001,\n"] {
        assert_eq!(site.import("mappings", &format!("{kept}{faulty}"), "--replace").exits(1).json["removed"], 0);
    }
    let change = site.import("mappings", &kept, "--replace --accept-warnings").ok().says("remove 2 rows").change();
    site.expect("SELECT new_id, old_id FROM ref.mappings", &["7|1001"]);
    site.run(&format!("undo {change} -m back --accept-warnings")).ok();
    site.expect("SELECT COUNT(*) FROM ref.mappings", &["3"]);
    site.import("countries", "country\nDE\n", "--replace --accept-warnings").exits(1);
    site.import("ranges", RANGE, "--replace --accept-warnings").ok().says("remove 1 row");
    site.verify();
}

fn the_exported_definition_makes_the_same_workspace(engine: Engine) {
    let site = Site::new(engine, &format!("{RETAIL}[feeds.supplier.read]\ndecimal = ','\n"), "DE");
    site.run("export definition out.toml").ok();
    site.run("export definition out.toml").exits(1).says("already there");
    site.run("export definition keybridge.toml --force").exits(2);
    site.run("export definition --filter a=b").exits(2);
    let text = std::fs::read_to_string(site.path().join("out.toml")).unwrap();
    assert!(text.contains("[feeds.purchase.columns]\ndoc = "), "{text}");
    assert_eq!(site.run("export definition").ok().json["text"], text);
    site.write("keybridge.toml", &text);
    assert_eq!(site.run("status").ok().json["needs_apply"], false);
    assert_eq!(Site::new(engine, &text, "DE").run("export definition").ok().json["text"], text);
}
