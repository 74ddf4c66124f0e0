//! Partners' codes.

use crate::NONE;
use crate::support::{Engine, MAPPING, RANGE, RETAIL, Site, one_feed};

on_both_engines!(
    codes_lead_to_ids,
    edits_of_codes_place_rows_again,
    rows_follow_the_id_behind_their_code,
    a_code_is_never_taken_for_an_id,
    ranges_reach_coded_rows,
    two_spellings_of_a_code_are_one_key,
    faulty_codes_are_refused,
    apply_keeps_codes_and_ids_apart
);

const CODES: &str = "domain,partner,code,id\n";
const SALES: &str = "id,shop,supplier\n";
const SHOWN: &str = "SELECT id, supplier, supplier_source, supplier_code FROM dwh.t";

fn definition(supplier: &str) -> String {
    let columns = format!("id = 'text'\nshop = 'text'\nsupplier = {supplier}");
    RETAIL.to_owned() + one_feed("kind = 'fact'\nmode = 'delta'", &columns).as_str()
}

fn shops(engine: Engine) -> Site {
    Site::retail(engine, &definition("{ references = 'supplier', codes = 'shop' }"))
}

/// Each row is a partner, a code and a supplier's ID.
fn add(site: &Site, rows: &[&str]) -> i64 {
    let rows: String = rows.iter().map(|row| format!("supplier,{row}\n")).collect();
    site.import("codes", &format!("{CODES}{rows}"), "--accept-warnings").ok().change()
}

fn codes_lead_to_ids(engine: Engine) {
    let site = shops(engine);
    site.load("supplier", "id,name\n500,Elm\n501,Fir\n", "").ok();
    add(&site, &["North,N-1,0500", "North,007,500", "South,N-1,501", "North,\"1,000\",501"]);
    let rows = "a,North,N-1\nb,North,00007\nc,South,N-1\nd,South,7\ne,North,\nf,,N-1\ng,North,\"1,000\"\n";
    site.load("t", &format!("{SALES}{rows}"), "").counts("inserted=6 held=1 rejected=1");
    site.expect(SHOWN, &["a|500|500|N-1", "b|500|500|00007", "c|501|501|N-1", "e|||", "g|501|501|1,000"]);
    site.expect("SELECT supplier FROM ods.t WHERE id = 'b'", &["00007"]);
    assert!(site.held().contains(&"t unknown_code South|7 DE 1".to_owned()));
    site.expect(
        "SELECT code, id FROM ref.codes WHERE partner = 'South' OR id = '500'",
        &["7|500", "N-1|500", "N-1|501"],
    );
    site.run("export codes codes.csv").ok();
    assert!(site.run("import codes codes.csv -m again").ok().json["change"].is_null());
    site.verify();
}

fn edits_of_codes_place_rows_again(engine: Engine) {
    let site = shops(engine);
    site.load("supplier", "id,name\n500,Elm\n501,Fir\n", "").ok();
    site.load("t", &format!("{SALES}a,North,007\nb,North,7\nc,South,7\n"), "").ok().counts("held=3");
    add(&site, &["North,07,500"]);
    site.import("codes", &format!("{CODES}supplier,North,7,501\n"), "").refused(&["restates"]);
    let change = add(&site, &["North,7,501"]);
    site.expect(SHOWN, &["a|501|501|007", "b|501|501|7"]);
    site.run(&format!("undo {change} -m wrong --accept-warnings")).ok();
    site.expect(SHOWN, &["a|500|500|007", "b|500|500|7"]);
    site.verify();
    site.import("codes", "domain,partner,code,action\nsupplier,North,0007,remove\n", "--accept-warnings").ok();
    assert_eq!(site.held(), ["t unknown_code North|7 DE 2", "t unknown_code South|7 DE 1"]);
    site.verify();
}

fn rows_follow_the_id_behind_their_code(engine: Engine) {
    let site = shops(engine);
    add(&site, &["North,1,500", "North,2,501", "North,3,502"]);
    site.load("t", &format!("{SALES}a,North,01\nb,North,02\nc,North,03\n"), "").ok();
    assert_eq!(site.held(), ["t missing_master 500 DE 1", "t missing_master 501 DE 1", "t missing_master 502 DE 1"]);
    site.load("supplier", "id,name\n500,Elm\n", "").ok();
    site.import("mappings", &format!("{MAPPING}supplier,DE,501,1001,\n"), "").ok();
    site.run("held release --feed t --as inferred -m early").ok();
    site.expect(SHOWN, &["a|500|500|01", "b|1001|501|02", "c|502|502|03"]);
    site.expect("SELECT id_source FROM dwh.supplier WHERE _inferred = 1", &["502"]);
    site.import("mappings", &format!("{MAPPING}supplier,DE,600,502,rekey\n"), "").refused(&["target_in_use"]);
    site.verify();
    site.history("supplier", "DE", "id,name\n502,Oak\n", "--accept-warnings").ok();
    assert_eq!(site.held(), ["t collision 502 DE 1"]);
    site.verify();
}

fn a_code_is_never_taken_for_an_id(engine: Engine) {
    let site = shops(engine);
    site.load("supplier", "id,name\n500,Elm\n", "").ok();
    add(&site, &["North,1001,500", "North,800,500"]);
    site.load("t", &format!("{SALES}a,North,1001\nb,North,500\nc,North,800\n"), "").ok();
    site.expect(SHOWN, &["a|500|500|1001", "c|500|500|800"]);
    assert_eq!(site.held(), ["t unknown_code North|500 DE 1"]);
    assert!(!site.run("explain 800").said.contains("passes through"));
    site.history("t", "DE", &format!("{SALES}z,North,01002\n"), "").ok();
    site.expect("SELECT supplier, supplier_code FROM dwh.t WHERE id = 'z'", &["1002|"]);
    site.verify();
}

fn ranges_reach_coded_rows(engine: Engine) {
    let enforced = definition("{ domain = 'supplier', codes = 'shop' }").replacen(
        "stored_as",
        "enforce_ranges = true\nstored_as",
        1,
    );
    let site = Site::retail(engine, &enforced);
    add(&site, &["North,X,500"]);
    site.load("t", &format!("{SALES}a,North,X\n"), "").ok();
    assert_eq!(site.held(), ["t outside_range 500 DE 1"]);
    site.import("ranges", &format!("{RANGE}supplier,new,500,599\n"), "").ok();
    assert_eq!(site.held(), NONE);
    site.verify();
}

fn faulty_codes_are_refused(engine: Engine) {
    let site = shops(engine);
    for (rows, finding) in [
        ("supplier,North,7,500\nsupplier,North,007,501\n", "two_targets"),
        ("supplier,North,7,\n", "invalid"),
        ("supplier,,7,500\n", "invalid"),
        ("supplier,North,4.00001E+12,500\n", "invalid"),
        ("vendor,North,7,500\n", "unknown_domain"),
    ] {
        site.import("codes", &format!("{CODES}{rows}"), "").refused(&[finding]);
    }
    site.verify();
}

fn apply_keeps_codes_and_ids_apart(engine: Engine) {
    let (plain, coded) = (definition("{ domain = 'supplier' }"), definition("{ domain = 'supplier', codes = 'shop' }"));
    let site = Site::retail(engine, &plain);
    site.history("t", "DE", &format!("{SALES}z,North,1002\n"), "").ok();
    site.write("keybridge.toml", &coded);
    site.run("apply").ok();
    add(&site, &["North,X,500"]);
    site.load("t", &format!("{SALES}a,North,X\n"), "").ok();
    site.expect(SHOWN, &["a|500|500|X", "z|1002||"]);
    site.write("keybridge.toml", &plain);
    site.run("apply --accept-warnings").exits(1).says("partners' codes");
    site.write(
        "keybridge.toml",
        coded.replace("key = [\"id\"]\ncountry = \"DE\"", "key = ['id', 'supplier']\ncountry = 'DE'"),
    );
    site.run("apply").exits(2).says("two partners");
    site.write("keybridge.toml", &coded);
    site.verify();
}

fn two_spellings_of_a_code_are_one_key(engine: Engine) {
    let coded = definition("{ domain = 'supplier', codes = 'shop' }");
    let keyed = coded.replace("key = [\"id\"]\ncountry = \"DE\"", "key = ['shop', 'supplier']\ncountry = 'DE'");
    let site = Site::retail(engine, &keyed);
    add(&site, &["12,7,500"]);
    site.load("t", &format!("{SALES}a,012,007\n"), "").ok();
    site.load("t", &format!("{SALES}b,12,7\n"), "").ok().counts("updated=1");
    site.expect(SHOWN, &["b|500|500|7"]);
}
