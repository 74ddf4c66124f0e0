//! The commands around the rules: a first workspace, exit statuses, `explain`, `status` and `export`.

use crate::support::{Engine, MAPPING, PURCHASE, RANGE, RETAIL, Site};
use crate::{NONE, fields};

on_both_engines!(
    from_nothing_to_a_view,
    one_refused_feed_stops_no_other,
    explain_says_why,
    status_says_what_needs_a_steward,
    exports_import_again
);

fn from_nothing_to_a_view(engine: Engine) {
    let site = Site::new(engine, "", "");
    std::fs::remove_file(site.path().join("keybridge.toml")).unwrap();
    assert_eq!(site.run("init --dry-run").ok().json["created"], false);
    assert_eq!(site.run("init").ok().json["created"], true);
    site.run("load").exits(2).says("feed add");
    site.write("Stores.csv", "Store No;Name;Opened;Area\n1;Nord;01.02.2020;120,5\n2;Süd;15.03.2021;80\n");
    site.run("feed add Stores.csv --country DE --key nr").exits(2).says("no column");
    assert_eq!(site.run("feed add Stores.csv --country DE").ok().json["applied"], true);
    site.run("feed add Stores.csv").exits(2).says("--name");
    assert_eq!(site.run("init").ok().json["created"], false);
    site.run("load").ok().counts("inserted=2 held=0");
    site.expect("SELECT name, opened, area FROM dwh_de.stores", &["Nord|2020-02-01|120.5", "Süd|2021-03-15|80"]);
}

fn one_refused_feed_stops_no_other(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    assert_eq!(fields(&site.run("load").exits(2).json["runs"], "feed"), ["supplier", "purchase"]);
    site.write("supplier.csv", "id,name\n");
    site.write("purchase.csv", format!("{PURCHASE}10,7,1000,2026-01-05,1\n"));
    assert_eq!(fields(&site.run("load").exits(4).json["runs"], "inserted held"), ["0 0", "1 1"]);
    site.write("supplier.csv", "id,name\n7,Elm\n");
    let runs = site.run("load").ok().json;
    let counts = fields(
        &runs["runs"],
        "feed read inserted updated restored unchanged superseded filtered rejected deleted held",
    );
    assert_eq!(counts, ["supplier 1 1 0 0 0 0 0 0 0 0", "purchase 1 0 0 0 1 0 0 0 0 0"]);
    assert_eq!(fields(&site.run("load suplier").exits(2).says("did you mean").json["runs"], "feed"), NONE);
    site.run("lod").exits(2).says("load");
}

fn explain_says_why(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    site.import(
        "mappings",
        &format!("{MAPPING}supplier,DE,7,1001,\nsupplier,DE,7,1002,alias\nsupplier,HR,7,900,rekey\n"),
        "",
    )
    .ok();
    site.import("ranges", &format!("{RANGE}supplier,new,700000,799999\n"), "").ok();
    site.load("supplier", "id,name\n7,Aspen Group\n65934,Newcomer\n", "").ok();
    let explain = |id: &str| {
        fields(&site.run(&format!("explain {id}")).ok().json["meanings"], "country side stored_as name because")
    };
    let collision = [
        "DE old 65934 Alder Packaging historic: supplier master, 1 in purchase",
        "DE new  Newcomer held: its number is taken, and it has no mapping",
        "HR new 65934 Newcomer passes through, in no range",
    ];
    assert_eq!(explain("0000065934"), collision);
    let mapped = [
        "DE new 1001 Aspen Group the same thing as the historic 1001, by a main mapping; merged with 1002",
        "HR new 900 Aspen Group a new thing, stored under 900 by a rekey mapping",
    ];
    assert_eq!(explain("7"), mapped);
    assert_eq!(explain("hr:900"), ["HR old 900 Aspen Group taken: rekey target of 7"]);
    assert!(explain("DE:700005")[0].contains("in the range new (700000–799999); not seen in any load yet"));
    assert_eq!(explain("02000"), ["HR new 2000  the rule plant 2000 → HR"]);
    assert_eq!(explain("nobody"), NONE);
}

fn status_says_what_needs_a_steward(engine: Engine) {
    let site = Site::retail(engine, RETAIL);
    assert_eq!(site.run("status").ok().says("supplier: never loaded").json["needs_steward"], false);
    site.import("ranges", &format!("{RANGE}supplier,few,1,5\n"), "").ok();
    site.load("supplier", "id,name\n1,A\n2,B\n3,C\n4,D\n88,E\n", "--as-of 2026-01-01").ok();
    site.load("purchase", &format!("{PURCHASE}10,7,1000,2026-01-05,1200.5\n11,,1000,never,1\n"), "--as-of 2026-01-06")
        .exits(3);
    let items = fields(&site.run("status").ok().json["items"], "topic needs_steward text");
    let expected = [
        "Loads false supplier: loaded 2026-01-01 00:00, 5 read, 5 changed",
        "Loads true purchase: loaded 2026-01-06 00:00, 2 read, 1 changed, 1 rejected",
        "Held true purchase: 1 row held, 1,200.50, for ",
        "IDs false supplier: 5 new IDs passed through: 1, 2, 3, 4, 88",
        "IDs true supplier: 1 ID outside every range: 88",
        "Ranges true supplier: few (1–5) is 80% used",
    ];
    assert!(items.len() == 6 && items.iter().zip(expected).all(|(item, start)| item.starts_with(start)), "{items:#?}");
    site.load("supplier", "id,name\n", "").exits(1);
    site.run("status").says("supplier: refused");
}

fn exports_import_again(engine: Engine) {
    let site = Site::retail(engine, &format!("{RETAIL}[domains.code]\nleading_zeros = 'keep'\n"));
    let notes = "domain,country,new_id,old_id,role,note\ncode,DE,007,-08,rekey,=1+1\nsupplier,DE,7,1001,,\"a, \"\"b\"\"\nc\"\n\
                 supplier,DE,7,1002,alias,''@home\n";
    site.import("mappings", notes, "--accept-warnings").ok();
    site.import("ranges", &format!("{RANGE}code,+new,0100,0199\n"), "--accept-warnings").ok();
    site.import("rules", "attribute,value,country,valid_from\nplant,A1,DE,2026-02-01\n", "").ok();
    let copy = Site::new(engine, &std::fs::read_to_string(site.path().join("keybridge.toml")).unwrap(), "");
    for table in ["countries", "rules", "mappings", "ranges"] {
        for file in ["out.csv", "out.xlsx"] {
            site.run(&format!("export {table} {file} --force")).ok();
            assert_eq!(
                site.run(&format!("import {table} {file} -m same")).ok().json["committed"],
                false,
                "{table} {file}"
            );
        }
        copy.import(table, &std::fs::read_to_string(site.path().join("out.csv")).unwrap(), "--accept-warnings").ok();
        let all = format!("SELECT * FROM ref.{table}");
        copy.expect(&all, &site.db.sql(&all).iter().map(String::as_str).collect::<Vec<_>>());
    }
    site.run_args(&["export", "mappings"]).ok().says("'=1+1");
    site.load("purchase", &format!("{PURCHASE}10,8,1000,2026-01-05,1.5\n"), "").ok();
    assert_eq!(
        fields(&site.run("export held").ok().json["rows"], "feed source_key causes amount"),
        ["purchase 10 missing_master 1.5"]
    );
    assert_eq!(site.run("export purchase out.csv --force --filter country_code=DE").ok().json["rows"], 3);
    site.run("export log").ok().says("Jadran Vino");
    site.run("export purchse").exits(2).says("did you mean");
}
