//! Another job's file gets the countries and IDs that a load would give it.

use std::fs;

use crate::fields;
use crate::support::{Answer, Engine, MAPPING, PURCHASE, RETAIL, Site, one_feed};

on_both_engines!(
    agrees_with_a_load,
    years_ranges_and_types,
    an_id_added_to_an_adopted_table_is_refused,
    many_rows_keep_their_order
);

fn mapped(engine: Engine) -> Site {
    let site = Site::retail(engine, RETAIL);
    site.import("mappings", &format!("{MAPPING}supplier,DE,700001,1001,\n"), "").ok();
    site
}

fn translate(site: &Site, domain: &str, content: &str, options: &str) -> Answer {
    site.run(&format!("translate {domain} {} {options}", site.write("other.csv", content)))
}

fn added(answer: Answer) -> Vec<String> {
    fields(&answer.json["rows"], "country_code warehouse_id cause").iter().map(|row| row.replace(' ', "|")).collect()
}

fn agrees_with_a_load(engine: Engine) {
    let site = mapped(engine);
    let rules = "attribute,value,country,valid_from,valid_to\nplant,3000,DE,,2025-12-31\nplant,3000,HR,2026-01-01,\n";
    site.import("rules", rules, "").ok();
    let rows = [
        ("0000700001,1000,2026-01-05", "DE|1001|"),
        ("700001,2000,2026-01-05", "HR|700001|"),
        ("700001,03000,31.12.2025", "DE|1001|"),
        ("700001,3000,2026-01-01", "HR|700001|"),
        (",1000,2026-01-05", "DE||"),
        ("65934,1000,2026-01-05", "DE||collision"),
        ("A7,1000,2026-01-05", "DE||does_not_fit"),
        ("700001,9999,2026-01-05", "||no_country"),
        ("7.00001E+11,1000,2026-01-05", "||invalid"),
        ("700001,1000,never", "||invalid"),
    ];
    let lines: String = (101..).zip(rows).map(|(doc, (row, _))| format!("{doc},{row},1\n")).collect();
    let file = format!("{PURCHASE}{lines}");
    let before = site.db.sql("SELECT * FROM keybridge.commits");
    let answer = translate(&site, "supplier", &file, "--column supplier --rule Plant=plant --date-column day");
    assert_eq!(answer.json["causes"]["invalid"], 2);
    assert_eq!(added(answer.exits(3).says("line 11: day:")), rows.map(|(_, expected)| expected));
    assert_eq!(site.db.sql("SELECT * FROM keybridge.commits"), before);

    site.load("supplier", "id,name\n700001,Aspen Foods\n", "").ok();
    site.load("purchase", &file, "").exits(3).counts("held=3 rejected=2");
    let placed = "SELECT doc, country_code, supplier FROM dwh.purchase WHERE doc > 100";
    site.expect(placed, &["101|DE|1001", "102|HR|700001", "103|DE|1001", "104|HR|700001", "105|DE|"]);
    site.expect("SELECT doc, _causes FROM dwh.purchase_held", &["106|collision", "107|does_not_fit", "108|no_country"]);

    let undated = translate(&site, "supplier", "id,plant\n700001,3000\n", "--column id --rule plant=plant");
    assert_eq!(added(undated.ok().says("without --date-column")), ["HR|700001|"]);
    let by_column = translate(&site, "supplier", "id,land\n700001,de\n7,FR\n", "--column id --country-column land");
    assert_eq!(added(by_column.ok()), ["DE|1001|", "||no_country"]);
}

fn years_ranges_and_types(engine: Engine) {
    let columns = "id = { domain = 'd', year = 'year' }\nyear = 'integer'";
    let feed = one_feed("kind = 'fact'\nwindow = 'all'\nkey = ['id', 'year']", columns);
    let domains = "[domains.d]\nleading_zeros = 'ignore'\nyearly = true\n\
                   [domains.e]\nleading_zeros = 'ignore'\nenforce_ranges = true\n";
    let site = Site::new(engine, &format!("{domains}{feed}"), "DE");
    site.history("t", "DE", "id,year\n100,2019\n101,2019\n", "").ok();
    site.import("mappings", "domain,country,year,new_id,old_id\nd,DE,2019,900,101\n", "--accept-warnings").ok();
    let file = "nr,gjahr\n100,2019\n100,2026\n900,2019.0\n900,2026\n900,\nTotal,10090\n";
    let answer = translate(&site, "d", file, "--column nr --country DE --year-column gjahr").exits(3);
    assert_eq!(added(answer), ["DE||collision", "DE|100|", "DE|101|", "DE|900|", "||invalid", "||invalid"]);
    assert_eq!(added(translate(&site, "d", "nr\n900\n", "--column nr --country DE --year 2019").ok()), ["DE|101|"]);
    translate(&site, "d", file, "--column nr --country DE").exits(2).says("--year-column");
    translate(&site, "e", file, "--column nr --country DE --year 2019").exits(2).says("have no year");

    site.import("ranges", "domain,name,from,to,type\ne,invoices,800,899,RE\ne,others,100,199,\n", "--accept-warnings")
        .ok();
    let answer = translate(&site, "e", "nr,art\n801,RE\n101,RE\n500,\n", "--column nr --country DE --type-column art");
    assert_eq!(added(answer.ok()), ["DE|801|", "DE||outside_range", "DE||outside_range"]);
}

fn an_id_added_to_an_adopted_table_is_refused(engine: Engine) {
    let site = Site::new(engine, RETAIL, "DE");
    site.db.sql("CREATE TABLE theirs (id INTEGER, name VARCHAR(35))");
    site.db.sql("INSERT INTO theirs VALUES (1, 'Alpen')");
    site.run("history adopt supplier theirs --country DE").ok();
    let (file, options) = ("id\n1\n2\n", "--column id --country DE");
    assert_eq!(added(translate(&site, "supplier", file, options).ok()), ["DE||collision", "DE|2|"]);
    site.db.sql("INSERT INTO theirs VALUES (2, 'Birke')");
    translate(&site, "supplier", file, &format!("{options} --out out.csv")).exits(1).says("adopt the table again");
    assert!(!site.path().join("out.csv").exists());
}

fn many_rows_keep_their_order(engine: Engine) {
    let (site, ids) = (mapped(engine), (695_000..705_000).rev());
    let file: String = ids.clone().map(|id| format!("{id}\n")).collect();
    let answer = translate(&site, "supplier", &format!("id\n{file}"), "--column id --country DE --memory 1").ok();
    let expected: Vec<_> = ids.map(|id| format!("{id} {}", if id == 700_001 { 1001 } else { id })).collect();
    assert_eq!(fields(&answer.json["rows"], "id warehouse_id"), expected);
}

#[test]
fn cells_are_copied_as_they_are() {
    let site = mapped(Engine::Sqlite);
    let file = "Ratings\n\nnr;Cause;;net\n0700001;=1+1;'=2;-1.234,50\n7;\" a \"\"b\"\"\";-;-A1\n8;x;y;z;more\n";
    site.write("other.csv", file);
    let arguments = ["translate", "supplier", "other.csv", "--column", "nr", "--country", "DE"];
    site.run_args(&arguments).exits(3).says("\"Cause\" is written as \"Cause_2\"").says(
        "nr,Cause_2,column_3,net,country_code,warehouse_id,cause\n\
         0700001,'=1+1,'=2,\"-1.234,50\",DE,1001,\n7,\" a \"\"b\"\"\",-,'-A1,DE,7,\n8,x,y,z\tmore,,,invalid\n",
    );
    for name in ["out.xlsx", "out.parquet"] {
        assert_eq!(site.run(&format!("{} --out {name}", arguments.join(" "))).exits(3).json["rows"], 3);
        let again = site.run(&format!("translate supplier {name} --column nr --country HR")).ok();
        let rows = fields(&again.json["rows"], "nr Cause_2 net warehouse_id_2 warehouse_id");
        assert_eq!(rows[0], "0700001 =1+1 -1.234,50 1001 700001");
    }
    let empty = translate(&site, "supplier", "nr,name\n", "--column nr --country DE --out empty.csv").ok();
    assert_eq!(empty.json["rows"], 0);
    let written = fs::read_to_string(site.path().join("empty.csv")).unwrap();
    assert_eq!(written, "\u{feff}nr,name,country_code,warehouse_id,cause\n");
}

#[test]
fn no_file_is_overwritten_unasked() {
    let site = mapped(Engine::Sqlite);
    let to = |out: &str| translate(&site, "supplier", "id\n7\n", &format!("--column id --country DE --out {out}"));
    let content = |name: &str| fs::read_to_string(site.path().join(name)).unwrap();
    to(site.write("kept.csv", "mine")).exits(1).says("--force");
    assert_eq!(content("kept.csv"), "mine");
    to("kept.csv --force").ok();
    assert!(content("kept.csv").ends_with("7,DE,7,\n"));
    fs::hard_link(site.path().join("other.csv"), site.path().join("hard.csv")).unwrap();
    std::os::unix::fs::symlink("other.csv", site.path().join("soft.csv")).unwrap();
    for name in ["other.csv", "./other.csv", "hard.csv", "soft.csv"] {
        to(&format!("{name} --force")).exits(2).says("the file that is to be translated");
    }
    assert_eq!(content("other.csv"), "id\n7\n");
    to("keybridge.toml --force").exits(2).says("the definition");
    to("supplier.csv").exits(2).says("what supplier is loaded from");
}

#[test]
fn a_wrong_call_says_what_is_meant() {
    let site = mapped(Engine::Sqlite);
    let call = |domain, options| translate(&site, domain, "lifnr,werks\n7,1000\n", options);
    call("suplier", "--column lifnr --country DE").exits(2).says("did you mean");
    call("supplier", "--column lifnr --country FR").exits(2).says("there is no country");
    call("supplier", "--column lifnr --rule plnt=werks").exits(2).says("did you mean");
    call("supplier", "--column lifnr").exits(2).says("--country");
    call("supplier", "--column lifnr --country DE --rule plant=werks").exits(2).says("cannot be used with");
    call("supplier", "--column lifn --country DE").exits(1).says("the nearest");
}
